"""Samples of a problem, for work that is repeated many times."""

from typing import Any

import numpy as np

from ..arrays import Bools
from ..geometry.geometry import Geometry
from ..measures.catalogue import PAPER
from ..measures.compute import compute
from ..problem import Problem
from ..reference.tables import FINITE_F1

MAX_REPEATED_ROWS = 2_000
MIN_REPEATED_ROWS = 200
MAX_REPEATED_CELLS = 400_000


def repeated_rows(problem: Problem) -> int:
    """The most rows that repeated work takes: all of a small problem, and fewer of a wide one."""
    rows, features = problem.points.shape
    return min(rows, MAX_REPEATED_ROWS, max(MAX_REPEATED_CELLS // features, MIN_REPEATED_ROWS))


def leading(in_b: Bools, size: int) -> Bools:
    """The first rows of each class, `size` in all, in the classes' shares but never none of either."""
    # By the first row's class, not by class b, so that rounding does not follow the classes' names.
    like_first = in_b == in_b[0]
    quota = min(max(round(size * float(like_first.mean())), 1), size - 1)
    return np.where(like_first, np.cumsum(like_first) <= quota, np.cumsum(~like_first) <= size - quota)


def at_most(problem: Problem, size: int) -> Problem:
    """A problem's rows are already shuffled, so its leading rows are a seeded sample."""
    return problem if size >= len(problem.points) else problem.take(leading(problem.in_b, size))


def drawn(problem: Problem, size: int, rng: np.random.Generator) -> Problem:
    """A stratified sample without replacement: a repeated row would be its own nearest neighbour."""
    order = rng.permutation(len(problem.points))
    return problem.take(order[leading(problem.in_b[order], size)])


def measured(geometry: Geometry) -> dict[str, Any]:
    """The columns of a profile's row, less the classes' names, and the F1 that the map takes."""
    rows, features = geometry.problem.points.shape
    values = compute(geometry, PAPER)
    facts = {"rows": rows, "features": features, "separable": geometry.plane.separable}
    return facts | values | {FINITE_F1: geometry.features.finite_fisher}
