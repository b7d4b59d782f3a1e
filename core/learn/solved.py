"""A playground problem, measured and placed among the reference problems."""

from functools import lru_cache
from typing import NamedTuple

import pandas as pd

from ..data.problem import problem_from
from ..geometry.geometry import Geometry
from ..measures.catalogue import PAPER
from ..measures.compute import pair_row
from ..reference.placing import percentiles
from ..reference.projection import projection
from .recipe import ShapeRecipe


class Solved(NamedTuple):
    geometry: Geometry
    values: dict[str, float]
    percentiles: dict[str, float]
    place: tuple[float, float]  # PC1 and PC2


# A class that follows a lesson asks for the same few problems again and again.
@lru_cache(maxsize=256)
def solve(recipe: ShapeRecipe) -> Solved | None:
    """None until both classes have a row."""
    sample = recipe.sample()
    if not sample.has_both_classes:
        return None
    geometry = Geometry(problem_from(*sample))
    row = pair_row(geometry)
    values = {name: row[name] for name in PAPER}
    position = projection().project(pd.DataFrame([row])).iloc[0]
    return Solved(geometry, values, percentiles(values), (float(position["PC1"]), float(position["PC2"])))
