"""Features on an even footing: standardised, with any two categories equally far apart."""

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..data.problem import scaled

MAX_CATEGORIES = 32


def evened(values: Floats, is_category: Bools) -> tuple[Floats, list[Ints]]:
    """The points, and each feature's columns in them, whose variances add up to 1.

    Categories are numbered from the commonest down, and the rarest count as one.
    """
    standard = scaled(values, "standard")
    parts = list(standard.T[:, None, :])
    for at in np.flatnonzero(is_category):
        codes = np.minimum(values[:, at], MAX_CATEGORIES - 1)
        if len(present := np.unique(codes)) > 2:
            marks = codes == present[:, None]
            parts[at] = marks / np.sqrt(marks.var(axis=1).sum())
    ends = np.cumsum([len(part) for part in parts])
    return np.ascontiguousarray(np.concatenate(parts).T), np.split(np.arange(ends[-1]), ends[:-1])
