"""Users' names, cut to fit a legend or an axis."""

from .theme import as_text


def shortened(name: object, longest: int = 32) -> str:
    text = str(name)
    return as_text(text if len(text) <= longest else text[: longest - 1] + "…")
