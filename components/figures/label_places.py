"""Places for the labels of a few points, so that they cover neither each other nor the points."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.base.arrays import Floats

# Pixels. The plot's true size is known only in the browser, and labels that fit this one fit a larger one.
AREA = np.array([600.0, 260.0])
LETTER, HEIGHT, MARKER = 6.2, 14, 7
# Right and up from the point, the nearest first.
OFFSETS = sorted(
    ((side * gap, rise) for side in (1, -1) for gap in (11, 26, 46) for rise in range(-56, 57, 7)),
    key=lambda offset: abs(offset[0]) + 1.2 * abs(offset[1]),
)


def spread_labels(shares: Floats, bars: Floats, texts: Sequence[str]) -> list[dict[str, Any]]:
    """Annotations' settings, given points and error bars as shares of the axes. First come, first served."""
    points = shares * AREA
    reach = np.column_stack([np.ones(len(bars)), bars * AREA[1]])
    taken = np.vstack([np.hstack([points - half, points + half]) for half in (MARKER, reach)])
    places = []
    for point, text in zip(points, texts, strict=True):
        boxes = np.array([_box(point, offset, LETTER * len(text)) for offset in OFFSETS])
        inside = _shared_area(boxes, np.array([[0, 0, *AREA]]))
        best = int((_shared_area(boxes, taken) - 2 * inside).round().argmin())
        taken = np.vstack([taken, boxes[best]])
        right, up = OFFSETS[best]
        places.append({"ax": right, "ay": -up, "xanchor": "left" if right > 0 else "right"})
    return places


def _box(point: Floats, offset: tuple[int, int], width: float) -> list[float]:
    x, y = point + offset
    left = x if offset[0] > 0 else x - width
    return [left, y - HEIGHT / 2, left + width, y + HEIGHT / 2]


def _shared_area(boxes: Floats, others: Floats) -> Floats:
    sides = np.minimum(boxes[:, None, 2:], others[:, 2:]) - np.maximum(boxes[:, None, :2], others[:, :2])
    area: Floats = sides.clip(min=0).prod(axis=2).sum(axis=1)
    return area
