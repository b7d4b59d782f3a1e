"""Rows held out of a pair's problem by subject and by time, and the errors of a vote on them."""

import numpy as np

from ..base.arrays import Bools, Floats
from ..base.errors import InputError
from ..data.folds import Fold, make_folds
from ..data.problem import Problem
from ..data.samples import strata

FOLDS = 5


def folds_of(problem: Problem, count: int = FOLDS) -> list[Fold]:
    """None at all where the subjects and times leave nothing to hold out."""
    try:
        return make_folds(
            strata(problem.in_b), count, 1, problem.seed, problem.roles.units, problem.roles.time
        )
    except InputError:
        return []


def vote_errors(share_of_b: Floats, in_b: Bools) -> Floats:
    """An even vote is half wrong."""
    return np.where(np.isclose(share_of_b, 0.5), 0.5, (share_of_b > 0.5) != in_b)
