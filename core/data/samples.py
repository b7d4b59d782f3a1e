"""Samples of a problem, for work that is repeated many times."""

import numpy as np

from ..base.arrays import Bools, Ints
from .folds import numbered
from .problem import Problem, stratified

MAX_REPEATED_ROWS = 2_000
MIN_REPEATED_ROWS = 200
MAX_REPEATED_CELLS = 400_000


def repeated_rows(problem: Problem) -> int:
    """The most rows that repeated work takes: all of a small problem, and fewer of a wide one."""
    return most_repeated(*problem.points.shape)


def most_repeated(rows: int, features: int) -> int:
    return min(rows, MAX_REPEATED_ROWS, max(MAX_REPEATED_CELLS // features, MIN_REPEATED_ROWS))


def strata(in_b: Bools) -> Ints:
    """0 for the first row's class and 1 for the other, so that a class's name has no say."""
    return np.asarray(in_b != in_b[0], np.intp)


def leading(in_b: Bools, size: int) -> Bools:
    """A problem's first rows of each class."""
    return stratified(strata(in_b), size)


def drawn(problem: Problem, size: int, rng: np.random.Generator) -> Problem:
    """A stratified sample without replacement: a repeated row would be its own nearest neighbour.

    It is of whole subjects, but for the last of each class; or else of one stretch of time.
    """
    subjects, _, time = problem.roles
    if subjects is not None:
        subjects = numbered(subjects)
        order = np.argsort(rng.permutation(subjects.max() + 1)[subjects], kind="stable")
    elif time is not None:
        order = np.argsort(np.abs(time - rng.choice(time)), kind="stable")
    else:
        order = rng.permutation(len(problem.points))
    return problem.take(order[leading(problem.in_b[order], size)])
