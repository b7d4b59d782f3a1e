"""Samples of a problem, for work that is repeated many times."""

import numpy as np

from ..base.arrays import Bools
from .problem import Problem, stratified

MAX_REPEATED_ROWS = 2_000
MIN_REPEATED_ROWS = 200
MAX_REPEATED_CELLS = 400_000


def repeated_rows(problem: Problem) -> int:
    """The most rows that repeated work takes: all of a small problem, and fewer of a wide one."""
    rows, features = problem.points.shape
    return min(rows, MAX_REPEATED_ROWS, max(MAX_REPEATED_CELLS // features, MIN_REPEATED_ROWS))


def leading(in_b: Bools, size: int) -> Bools:
    """A problem's first rows of each class. Rounding follows the first row's class, not a class's name."""
    return stratified(in_b != in_b[0], size)


def at_most(problem: Problem, size: int) -> Problem:
    """A problem's rows are already shuffled, so its leading rows are a seeded sample."""
    return problem if size >= len(problem.points) else problem.take(leading(problem.in_b, size))


def drawn(problem: Problem, size: int, rng: np.random.Generator) -> Problem:
    """A stratified sample without replacement: a repeated row would be its own nearest neighbour."""
    order = rng.permutation(len(problem.points))
    return problem.take(order[leading(problem.in_b[order], size)])
