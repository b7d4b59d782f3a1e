"""A playground problem, measured and placed among the reference problems."""

import threading
from functools import lru_cache
from typing import NamedTuple

from ..data.problem import problem_from
from ..geometry.geometry import Geometry
from ..measures.catalogue import PAPER
from ..measures.compute import pair_row
from ..reference.placing import percentiles
from ..reference.projection import projection
from .recipe import ShapeRecipe

# Measuring lets go of the interpreter dozens of times. Threads that take turns spare each other those waits.
_TURN = threading.Lock()


class Solved(NamedTuple):
    geometry: Geometry
    values: dict[str, float]
    percentiles: dict[str, float]
    place: tuple[float, float]  # PC1 and PC2


# A class that follows a lesson asks for the same few problems again and again. One holds up to 4 MB.
@lru_cache(maxsize=64)
def solve(recipe: ShapeRecipe) -> Solved | None:
    """None until both classes have a row."""
    sample = recipe.sample()
    if not sample.has_both_classes:
        return None
    geometry = Geometry(problem_from(*sample))
    with _TURN:
        row = pair_row(geometry)
    values = {name: row[name] for name in PAPER}
    across, up = projection().place(row)[:2].tolist()
    return Solved(geometry, values, percentiles(values), (across, up))
