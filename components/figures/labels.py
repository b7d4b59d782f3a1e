"""Places for labels where they cover nothing. Everything is in pixels, right and up."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.base.arrays import Floats

Offset = tuple[int, int]
# Of a letter's width, as a share of the font's size. The widest of the usual fonts decides.
LETTER = 0.58


def nearest_first(gaps: Sequence[int], rises: Sequence[int]) -> list[Offset]:
    """A label starts at its offset and leads away from its point."""
    offsets = [(side * gap, rise) for side in (1, -1) for gap in gaps for rise in rises]
    return sorted(offsets, key=lambda offset: abs(offset[0]) + 1.2 * abs(offset[1]))


def boxes_around(points: Floats, half: Floats | float) -> Floats:
    return np.hstack([points - half, points + half])


def clearest(
    point: Floats, size: tuple[float, float], offsets: Sequence[Offset], taken: Floats, area: Sequence[float]
) -> tuple[dict[str, Any], Floats, float]:
    """The first offset that covers least: its annotation's settings, its box, and the area that is lost.

    What covers a `taken` box is lost, and so is what lies outside the plot's `area`.
    """
    (width, height), shifts = size, np.array(offsets)
    x, y = (point + shifts).T
    left = np.where(shifts[:, 0] > 0, x, x - width)
    boxes = np.column_stack([left, y - height / 2, left + width, y + height / 2])
    outside = width * height - _shared_area(boxes, np.array([[0, 0, *area]]))
    lost = (_shared_area(boxes, taken) + outside).round()
    best = int(lost.argmin())
    right, up = offsets[best]
    return {"ax": right, "ay": -up, "xanchor": "left" if right > 0 else "right"}, boxes[best], lost[best]


def _shared_area(boxes: Floats, others: Floats) -> Floats:
    sides = np.minimum(boxes[:, None, 2:], others[:, 2:]) - np.maximum(boxes[:, None, :2], others[:, :2])
    area: Floats = sides.clip(min=0).prod(axis=2).sum(axis=1)
    return area
