"""Columns that each flag some rows of one class, such as the kinds of a failure, and so give it together."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from ..base.arrays import Bools, Ints
from ..data.leaks import FEWEST_ROWS
from ..engine.table import Table

# A flag's rows hold at most this share of the strays that as many random rows would, and not by luck.
_STRAYS, _LUCK = 0.1, 1e-4
# More flags than this, beyond one for each class, are the words of a text or the pixels of a picture.
_MOST_FLAGS = 12
_NEEDED = 0.01  # of balanced error


class Flags(NamedTuple):
    """`error` is the balanced error of going by the flags alone."""

    columns: list[str]
    error: float


def flags_of(table: Table) -> Flags | None:
    """A column is raised where it differs from a value that half of the rows have. A gap is a value too."""
    values = np.nan_to_num(table.values, nan=np.inf)
    raised = values != np.quantile(values, 0.5, axis=0, method="lower")
    counts = np.array([raised[table.labels == label].sum(axis=0) for label in range(len(table.classes))])
    sizes, own, labels = counts.sum(axis=0), counts.max(axis=0), counts.argmax(axis=0)
    base, is_flag = table.counts[labels] / len(table), (sizes > 0) & (sizes <= len(table) / 2)
    is_pure = (own >= FEWEST_ROWS) & (sizes - own <= _STRAYS * (1 - base) * sizes)
    flags = np.flatnonzero(is_flag & is_pure & (stats.binom.sf(own - 1, sizes, base) < _LUCK))
    if not 1 < len(flags) <= _MOST_FLAGS + len(table.classes):
        return None
    error, rest = _going_by(table, raised[:, flags], labels[flags])
    # A flag of the class that unflagged rows get anyway adds nothing, and may be an honest column.
    needed = flags[labels[flags] != rest]
    if len(needed) and _going_by(table, raised[:, needed], labels[needed])[0] <= error + _NEEDED:
        flags = needed
    flags = _with_other_levels(raised, flags, np.flatnonzero(is_flag))
    if len(flags) < 2:
        return None
    codes = [
        at for at, column in enumerate(values.T) if _sums_up(column, raised[:, flags], len(table.classes))
    ]
    return Flags([table.names[at] for at in sorted({*flags, *codes})], error)


def _going_by(table: Table, raised: Bools, labels: Ints) -> tuple[float, int]:
    """The balanced error, and the class that rows without a flag get."""
    is_flagged, judged = raised.any(axis=1), table.judged
    left = np.bincount(table.labels[~is_flagged], minlength=len(table.classes))[judged] / table.counts[judged]
    rest = int(judged[left.argmax()])
    is_wrong = np.where(is_flagged, labels[raised.argmax(axis=1)], rest) != table.labels
    return float((np.bincount(table.labels, is_wrong)[judged] / table.counts[judged]).mean()), rest


def _with_other_levels(raised: Bools, flags: Ints, others: Ints) -> Ints:
    """Where the flags are levels of a one-hot category, its other levels give them away in turn."""
    covered, levels = raised[:, flags].any(axis=1), list(flags)
    apart = others[~raised[covered][:, others].any(axis=0)]
    for at in apart[np.argsort(-raised[:, apart].sum(axis=0), kind="stable")]:
        if not (raised[:, at] & covered).any():
            covered = covered | raised[:, at]
            levels.append(at)
    return np.array(levels) if covered.all() else flags


def _sums_up(column: np.ndarray, raised: Bools, classes: int) -> bool:
    """Whether the column is a code that says which flags are raised."""
    distinct, first, codes = np.unique(column, return_index=True, return_inverse=True)
    return len(distinct) <= _MOST_FLAGS + classes and np.array_equal(raised[first][codes], raised)
