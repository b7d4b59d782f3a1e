"""A problem as a small picture, for a button."""

from itertools import compress
from urllib.parse import quote

from ...core.learn.recipe import Sample
from .theme import CLASSES


def thumbnail(sample: Sample) -> str:
    """An SVG image as a data address."""
    dots = [f"M{x:.0f} {-y:.0f}h0" for x, y in 50 * sample.points]
    paths = "".join(
        f"<path stroke='{look.colour}' d='{''.join(compress(dots, members))}'/>"
        for look, members in zip(CLASSES, (~sample.in_b, sample.in_b), strict=True)
    )
    frame = (
        "xmlns='http://www.w3.org/2000/svg' viewBox='-50 -50 100 100' stroke-width='6' stroke-linecap='round'"
    )
    return "data:image/svg+xml," + quote(f"<svg {frame}>{paths}</svg>", safe=" '=/:")
