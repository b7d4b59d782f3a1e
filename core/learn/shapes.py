"""The playground's shapes. Each turns uniform draws into one class's points, on a canvas from −1 to 1."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from ..base.arrays import Floats

# Half the side of the largest square that stays on the canvas however it is turned.
HALF_SIDE = 0.7
BLUR = 0.25
DRAWS_PER_ROW = 5


@dataclass(frozen=True)
class Shape:
    title: str
    # From three uniform draws a row, and −1 for class a or +1 for class b.
    place: Callable[[Floats, int], Floats]
    # Overlap blurs a shape, unless the shape is drawn together by this much instead.
    approach: float = 0

    def points(self, draws: Floats, side: int, overlap: float) -> Floats:
        placed = self.place(draws[:, :3], side)
        if self.approach:
            return np.asarray(placed - [side * self.approach * overlap, 0])
        return np.asarray(placed + BLUR * overlap * ndtri(draws[: len(placed), 3:]))


def _gaussians(draws: Floats, side: int) -> Floats:
    return np.asarray(ndtri(draws[:, :2]) * [0.15, 0.25] + [0.5 * side, 0])


def _narrow_margin(draws: Floats, side: int) -> Floats:
    along, across = 1.9 * (draws[:, 0] - 0.5), side * (0.006 + 0.045 * draws[:, 1])
    return turned(np.column_stack([along, across]), 45)


def _board(squares: int) -> Callable[[Floats, int], Floats]:
    def place(draws: Floats, side: int) -> Floats:
        cells = np.argwhere(np.indices((squares, squares)).sum(axis=0) % 2 == (side > 0))
        corners = cells[(draws[:, 2] * len(cells)).astype(int)]
        return np.asarray(2 * HALF_SIDE * ((corners + 0.04 + 0.92 * draws[:, :2]) / squares - 0.5))

    return place


def _moons(draws: Floats, side: int) -> Floats:
    arc = _polar(0.48 + 0.14 * draws[:, 1], np.pi * draws[:, 0])
    return np.asarray(-side * (arc - [0.28, 0.14]))


def _rings(draws: Floats, side: int) -> Floats:
    return _polar(0.48 + 0.22 * side + 0.18 * draws[:, 1], 2 * np.pi * draws[:, 0])


def _spirals(draws: Floats, side: int) -> Floats:
    reach = 0.06 + 0.94 * draws[:, 0] ** 0.75
    return side * _polar(0.86 * reach + 0.05 * draws[:, 1], 3.5 * np.pi * reach)


def _anywhere(draws: Floats, side: int) -> Floats:
    return 2 * HALF_SIDE * (draws[:, :2] - 0.5)


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def turned(points: Floats, degrees: float) -> Floats:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.asarray(points @ np.array([[cos, sin], [-sin, cos]]))


SHAPES = {
    "gaussians": Shape("Gaussians", _gaussians, approach=0.5),
    "margin": Shape("Narrow margin", _narrow_margin),
    "xor": Shape("XOR", _board(2)),
    "checkerboard": Shape("Checkerboard", _board(4)),
    "moons": Shape("Moons", _moons),
    "rings": Shape("Rings", _rings),
    "spirals": Shape("Spirals", _spirals),
    "random": Shape("Random labels", _anywhere),
    "blank": Shape("Blank canvas", lambda draws, side: np.empty((0, 2))),
}
