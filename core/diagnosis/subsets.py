"""Fewer training rows, as a smaller table would have them."""

import numpy as np

from ..base.arrays import Ints
from ..data.folds import numbered
from ..data.problem import stratified
from ..engine.table import Table


def part_of(table: Table, train: Ints, share: float) -> Ints:
    """A smaller table has fewer subjects, not fewer rows of each. The training rows are already shuffled."""
    size = max(round(share * len(train)), 2)
    if table.groups is None:
        return train[stratified(table.labels[train], size)]
    subjects = numbered(table.groups[train])
    return train[subjects <= np.searchsorted(np.bincount(subjects).cumsum(), size)]
