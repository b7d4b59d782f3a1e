"""A playground problem: a shape, the sliders' values and what was painted on top."""

from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.constants import golden

from ..base.arrays import Bools, Floats
from ..base.params import Params
from .dials import Dial
from .shapes import DRAWS_PER_ROW, HALF_SIDE, SHAPES, turned
from .strokes import MAX_DABS, are_strokes, paint

MAX_ROWS = 600
MAX_EXTRA = 20
# Points are rounded once, here, so that the picture, the measures and the download hold the same numbers.
DECIMALS = 4


class Sample(NamedTuple):
    points: Floats
    in_b: Bools

    @property
    def has_both_classes(self) -> bool:
        return bool(self.in_b.any() and not self.in_b.all())

    def table(self) -> pd.DataFrame:
        names = [feature_name(column) for column in range(self.points.shape[1])]
        return pd.DataFrame(self.points, columns=names).assign(label=np.where(self.in_b, "b", "a"))


@dataclass(frozen=True)
class Recipe:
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

    def updated(self, params: Params) -> "Recipe":
        """This recipe with whatever allowed values `params` holds."""
        numbers: dict[str, Any] = {name: self.dial(name).read(params) for name in DIALS}
        strokes = params.values.get("paint", self.paint)
        if not are_strokes(strokes):
            params.rejected.add("paint")
            strokes = self.paint
        return Recipe(params.choice("shape", SHAPES, self.shape), paint=strokes, **numbers)

    def dial(self, name: str) -> Dial:
        return replace(DIALS[name], default=getattr(self, name))

    def params(self) -> dict[str, Any]:
        """For an address, with None where the default will do."""
        return {
            name: None if value == getattr(Recipe, name) else value for name, value in asdict(self).items()
        }

    def sample(self) -> Sample:
        """Each class has its own draws, so a slider moves, adds or removes rows and deals none anew."""
        rows_a = min(round(self.rows * self.imbalance / 100), self.rows - 1)
        a, b = self._class_rows(-1, rows_a), self._class_rows(1, self.rows - rows_a)
        points, in_b, kept = paint(np.vstack([a.points, b.points])[:, :2], np.r_[a.in_b, b.in_b], self.paint)
        painted = self._irrelevant(0, MAX_DABS)[: len(points) - len(a.points) - len(b.points)]
        extra = np.vstack([a.points[:, 2:], b.points[:, 2:], painted])
        return Sample(np.hstack([points, extra])[kept].round(DECIMALS), in_b[kept])

    def _class_rows(self, side: int, rows: int) -> Sample:
        draws = np.random.default_rng([self.draw, side + 1]).random((rows, DRAWS_PER_ROW))
        points = turned(SHAPES[self.shape].points(draws, side, self.overlap / 100), self.rotation)
        # Steps of the golden ratio fill 0 to 1 evenly, so the share that is flipped is the share asked for.
        flipped = (np.arange(len(points)) * golden + 0.5) % 1 < self.noise / 100
        return Sample(np.hstack([_folded(points), self._irrelevant(side, len(points))]), flipped ^ (side > 0))

    def _irrelevant(self, side: int, rows: int) -> Floats:
        generator = np.random.default_rng([self.draw, side + 1, 1])
        return generator.uniform(-HALF_SIDE, HALF_SIDE, (rows, MAX_EXTRA))[:, : self.extra]


DIALS = {
    dial.name: dial
    for dial in (
        Dial("rows", "Rows", 10, MAX_ROWS, 10, Recipe.rows),
        Dial("overlap", "Overlap", 0, 100, 1, Recipe.overlap, "%"),
        Dial("noise", "Label noise", 0, 50, 1, Recipe.noise, "%"),
        Dial("imbalance", "Imbalance: share of a", 50, 95, 1, Recipe.imbalance, "%"),
        Dial("rotation", "Rotation", 0, 180, 1, Recipe.rotation, "°"),
        Dial("extra", "Irrelevant features", 0, MAX_EXTRA, 1, Recipe.extra),
        Dial("draw", "Seed", 0, 99, 1, Recipe.draw),
    )
}


def feature_name(column: int) -> str:
    return "xy"[column] if column < 2 else f"irrelevant{column - 1}"


def _folded(points: Floats) -> Floats:
    """Whatever strays over the canvas's edge is mirrored back, so that every row can be seen."""
    return np.asarray(1 - np.abs((points + 1) % 4 - 2))
