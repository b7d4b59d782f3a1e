"""A playground problem: a shape, the sliders' values and what was painted on top.

A shape turns uniform draws into one class's points, on a canvas from −1 to 1. What was painted is text short
enough for an address, written by assets/learn-paint.js. Strokes are joined by dots. Each is a tool's letter
and then four base-36 digits for every dab: two for x and two for y, from one edge of the canvas to the other.
"""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.constants import golden
from scipy.spatial.distance import cdist
from scipy.special import ndtri

from ..base.arrays import Bools, Floats
from ..base.params import Params


@dataclass(frozen=True)
class Dial:
    name: str
    title: str
    low: float
    high: float
    step: float
    default: float
    unit: str = ""
    # Words for the positions from 0 up, where the dial is a choice and not an amount.
    stops: tuple[str, ...] = ()
    playable: bool = False

    def read(self, params: Params, default: float | None = None) -> float:
        """A whole number if the step is one."""
        kind, default = type(self.step), self.default if default is None else default
        return params.number(self.name, kind(self.low), kind(self.high), kind(default))


def choice_dial(name: str, title: str, stops: tuple[str, ...]) -> Dial:
    return Dial(name, title, 0, len(stops) - 1, 1, 0, stops=stops)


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


TOOLS = {"a": "Paint a", "b": "Paint b", "e": "Erase", "f": "Flip"}
BRUSH_RADIUS = 0.08
MAX_LENGTH = 1500

_STROKE = f"[{''.join(TOOLS)}](?:[0-9a-z]{{4}})+"
_STROKES = re.compile(rf"(?:{_STROKE}(?:\.{_STROKE})*)?")
_LAST_STEP = 36**2 - 1


class Painted(NamedTuple):
    points: Floats
    in_b: Bools
    kept: Bools


def are_strokes(text: object) -> bool:
    return isinstance(text, str) and len(text) <= MAX_LENGTH and bool(_STROKES.fullmatch(text))


def paint(points: Floats, in_b: Bools, strokes: str) -> Painted:
    """Erased rows stay in place, unmarked in `kept`, so that the others keep their positions."""
    kept = np.ones(len(points), dtype=bool)
    for stroke in filter(None, strokes.split(".")):
        tool, dabs = stroke[0], _dabs(stroke[1:])
        if tool == "e":
            kept = kept & ~_under(points, dabs)
        elif tool == "f":
            in_b = in_b ^ _under(points, dabs)
        else:
            points = np.concatenate([points, dabs])
            in_b = np.concatenate([in_b, np.full(len(dabs), tool == "b")])
            kept = np.concatenate([kept, np.full(len(dabs), True)])
    return Painted(points, in_b, kept)


def _dabs(digits: str) -> Floats:
    steps = np.array([int(digits[at : at + 2], 36) for at in range(0, len(digits), 2)], dtype=float)
    return np.asarray(2 * steps.reshape(-1, 2) / _LAST_STEP - 1)


def _under(points: Floats, dabs: Floats) -> Bools:
    return np.asarray((cdist(points, dabs) <= BRUSH_RADIUS).any(axis=1))


MAX_ROWS = 600
MAX_EXTRA = 20
# Points are rounded once, here, so that the picture, the measures and the download hold the same numbers.
DECIMALS = 4


class ShapeRows(NamedTuple):
    points: Floats
    in_b: Bools

    @property
    def has_both_classes(self) -> bool:
        return bool(self.in_b.any() and not self.in_b.all())

    def table(self) -> pd.DataFrame:
        names = [feature_name(column) for column in range(self.points.shape[1])]
        return pd.DataFrame(self.points, columns=names).assign(label=np.where(self.in_b, "b", "a"))


@dataclass(frozen=True)
class ShapeRecipe:
    """The fields are the address's parameters. Overlap, noise and imbalance are percentages."""

    shape: str = "moons"
    rows: int = 200
    overlap: int = 0
    noise: int = 0
    imbalance: int = 50
    rotation: int = 0
    extra: int = 0
    draw: int = 0
    paint: str = ""

    def updated(self, params: Params) -> "ShapeRecipe":
        """This recipe with whatever allowed values `params` holds."""
        numbers: dict[str, Any] = {
            name: dial.read(params, getattr(self, name)) for name, dial in DIALS.items()
        }
        strokes = params.values.get("paint", self.paint)
        if not are_strokes(strokes):
            params.rejected.add("paint")
            strokes = self.paint
        return ShapeRecipe(params.choice("shape", SHAPES, self.shape), paint=strokes, **numbers)

    def dial(self, name: str) -> Dial:
        return replace(DIALS[name], default=getattr(self, name))

    @property
    def idle_dials(self) -> list[str]:
        """Those that would change nothing. Painted rows stay put, and only gain irrelevant features."""
        if self.shape != "blank":
            return []
        working = {"extra": self.paint, "draw": self.paint and self.extra}
        return [name for name in DIALS if not working.get(name)]

    def params(self) -> dict[str, Any]:
        """For an address, with None where the default will do."""
        return {
            name: None if value == getattr(ShapeRecipe, name) else value
            for name, value in asdict(self).items()
        }

    def sample(self) -> ShapeRows:
        """Each class has its own draws, so a slider moves, adds or removes rows and deals none anew."""
        rows_a = min(round(self.rows * self.imbalance / 100), self.rows - 1)
        a, b = self._class_rows(-1, rows_a), self._class_rows(1, self.rows - rows_a)
        points, in_b, kept = paint(
            np.concatenate([a.points, b.points]), np.concatenate([a.in_b, b.in_b]), self.paint
        )
        if self.extra:
            counts = {-1: len(a.points), 1: len(b.points), 0: len(points) - len(a.points) - len(b.points)}
            points = np.hstack([points, np.vstack([self._irrelevant(*each) for each in counts.items()])])
        return ShapeRows(points[kept].round(DECIMALS), in_b[kept])

    def _class_rows(self, side: int, rows: int) -> ShapeRows:
        draws = _draws(self.draw, side, rows)
        points = turned(SHAPES[self.shape].points(draws, side, self.overlap / 100), self.rotation)
        # Steps of the golden ratio fill 0 to 1 evenly, so the share that is flipped is the share asked for.
        flipped = (np.arange(len(points)) * golden + 0.5) % 1 < self.noise / 100
        return ShapeRows(_folded(points), flipped ^ (side > 0))

    def _irrelevant(self, side: int, rows: int) -> Floats:
        """Painted rows have the side 0."""
        generator = np.random.default_rng([self.draw, side + 1, 1])
        return generator.uniform(-HALF_SIDE, HALF_SIDE, (rows, MAX_EXTRA))[:, : self.extra]


@lru_cache(maxsize=256)
def _draws(seed: int, side: int, rows: int) -> Floats:
    """Most sliders leave these as they are."""
    return np.random.default_rng([seed, side + 1]).random((rows, DRAWS_PER_ROW))


DIALS = {
    dial.name: dial
    for dial in (
        Dial("rows", "Rows", 10, MAX_ROWS, 10, ShapeRecipe.rows),
        Dial("overlap", "Overlap", 0, 100, 1, ShapeRecipe.overlap, "%"),
        Dial("noise", "Label noise", 0, 50, 1, ShapeRecipe.noise, "%"),
        Dial("imbalance", "Imbalance: share of a", 50, 95, 1, ShapeRecipe.imbalance, "%"),
        Dial("rotation", "Rotation", 0, 180, 1, ShapeRecipe.rotation, "°"),
        Dial("extra", "Irrelevant features", 0, MAX_EXTRA, 1, ShapeRecipe.extra),
        Dial("draw", "Seed", 0, 99, 1, ShapeRecipe.draw),
    )
}


def feature_name(column: int) -> str:
    return "xy"[column] if column < 2 else f"irrelevant{column - 1}"


def _folded(points: Floats) -> Floats:
    """Whatever strays over the canvas's edge is mirrored back, so that every row can be seen."""
    return np.asarray(1 - np.abs((points + 1) % 4 - 2))
