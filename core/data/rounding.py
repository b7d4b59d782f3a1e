"""Rows that equal others but for rounding, as when one file went through a spreadsheet."""

from collections.abc import Iterator

import numpy as np

from ..base.arrays import Bools, Floats
from .encoding import Encoded
from .folds import equal_rows, with_content

_DECIMALS = range(7)
# Rounding also makes rows equal by luck, which the originals show among themselves.
_TIMES_LUCK = 20


def rounded_copies(encoded: Encoded, is_asked: Bools) -> Bools:
    """Those of the asked rows that one of the others gives when it is rounded."""
    cells, found = encoded.matrix.copy(), np.zeros_like(is_asked)
    for at, gaps in encoded.gaps.items():
        cells[gaps, at] = np.inf
    originals = np.flatnonzero(~is_asked)
    originals = originals[np.unique(equal_rows(cells[originals]), return_index=True)[1]]
    for rounded in _roundings(cells, is_asked):
        is_same = (rounded == cells).all(axis=1)
        if not (asked := is_asked & is_same).any() or is_same[originals].all():
            continue
        equal = equal_rows(with_content(rounded, encoded.content))
        matches = asked & np.isin(equal, equal[originals[~is_same[originals]]])
        luck = (np.count_nonzero(np.bincount(equal[originals])[equal[originals]] > 1) + 1) / len(originals)
        if matches.sum() >= _TIMES_LUCK * luck * asked.sum():
            found |= matches
    return found


def _roundings(cells: Floats, is_asked: Bools) -> Iterator[Floats]:
    """To each number of decimals, to those of each of the asked rows' columns, and to single precision."""
    by_column = cells.copy()
    for decimals in reversed(_DECIMALS):
        yield (rounded := cells.round(decimals))
        fits = (rounded == cells)[is_asked].all(axis=0)
        by_column[:, fits] = rounded[:, fits]
    yield by_column
    with np.errstate(over="ignore"):
        single = cells.astype(np.float32).astype(float)
    yield single
