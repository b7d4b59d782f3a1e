"""The order of the file: whether neighbouring rows are alike, and blocks of them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..base.arrays import Bools, Floats, Ints
from .encoding import Encoded

BLOCKS = 10
# What a data set calls its group where that is the blocks.
BLOCK = "(block)"
_MOST_COLUMNS, _MOST_ROWS = 80, 50_000
# Rows are alike where a column's correlation with the next row's is this, and so many standard errors.
_ALIKE, _SURE = 0.25, 5
# A file that is sorted by a column of so few values may still have an order within each of them.
_FEW_VALUES = 5
_SORTED = 0.99  # rank correlation with the place in the file
# A column wanders if it rises and falls in this share of its steps each, and a step is at most this share
# of its move over half a block.
_EACH_WAY, _SMALL_STEP = 0.3, 0.5
_WANDERED_ROWS = 5_000


class FileOrder(NamedTuple):
    """`starts` are the labelled rows at which a sorted class or category begins."""

    starts: tuple[int, ...]
    are_alike: bool
    sorted_by: str | None = None


def file_order(encoded: Encoded) -> FileOrder:
    order = _order_of_neighbours(encoded)
    # The blocks of a file that is sorted by a category would only test unseen categories.
    if order.are_alike or order.sorted_by in [encoded.features[at] for at in encoded.levels]:
        return order
    return FileOrder(order.starts or (0,), True) if _wanders(encoded) else order


def _order_of_neighbours(encoded: Encoded) -> FileOrder:
    labels, rows = encoded.labels, len(encoded.labels)
    is_start = np.arange(rows) == 0
    # Such neighbours are alike by the sorting alone, and a block of them would be a range of the target.
    if encoded.targets is not None and _is_sorted(encoded.targets, np.zeros(rows, np.intp), False):
        return FileOrder((), False)
    if _is_sorted_by_class(encoded):
        is_start[1:] |= np.diff(labels) != 0
    if not _are_alike(encoded, labels):
        return FileOrder((), False)
    by_class = np.cumsum(is_start)
    for at, name in enumerate(encoded.features):
        values = encoded.column(at).values
        if not _is_sorted(values, by_class, at in encoded.levels):
            continue
        codes = pd.factorize(values)[0]
        if codes.max() >= _FEW_VALUES or np.count_nonzero(np.diff(codes)) > _FEW_VALUES * by_class[-1]:
            return FileOrder((), False, name)
        is_start[1:] |= np.diff(codes) != 0
    strata = np.cumsum(is_start) * len(encoded.classes) + labels
    return FileOrder(tuple(np.flatnonzero(is_start).tolist()), _are_alike(encoded, strata))


def blocks_of(starts: tuple[int, ...], is_labelled: Bools) -> Ints:
    """Each row's block. Every sorted stretch is cut alike, so that no block is one class."""
    edges = np.array([*starts, is_labelled.sum()])
    sizes = np.diff(edges)
    blocks = (np.arange(edges[-1]) - np.repeat(edges[:-1], sizes)) * BLOCKS // np.repeat(sizes, sizes)
    return np.asarray(blocks[(is_labelled.cumsum() - 1).clip(0)])


def _is_sorted_by_class(encoded: Encoded) -> bool:
    """Two sorted files, one after the other, still are."""
    return bool(np.count_nonzero(np.diff(encoded.labels)) < 2 * len(encoded.classes))


def _wanders(encoded: Encoded) -> bool:
    """No sorting leaves such a column, so a number that rises beside it is a counter or a clock."""
    if _is_sorted_by_class(encoded):
        return False
    values = encoded.matrix[:_WANDERED_ROWS, ~encoded.is_category]
    steps, far = np.diff(values, axis=0), len(values) // (2 * BLOCKS)
    turns = np.minimum((steps > 0).mean(axis=0), (steps < 0).mean(axis=0)) >= _EACH_WAY
    is_smooth = np.abs(steps).mean(axis=0) < _SMALL_STEP * np.abs(values[far:] - values[:-far]).mean(axis=0)
    return bool((turns & is_smooth).any())


def _is_sorted(values: Floats, stretch: Ints, is_category: bool) -> bool:
    """Within each stretch. Categories may come in any order, as long as each comes once."""
    known = ~np.isnan(values)
    values, stretch = values[known], stretch[known]
    steps = np.diff(values)[np.diff(stretch) == 0]
    if not steps.any():
        return False
    if (steps >= 0).all() or (steps <= 0).all():
        return True
    if is_category:
        runs = np.count_nonzero(steps) + len(np.unique(stretch))
        return bool(runs == len(pd.MultiIndex.from_arrays([stretch, values]).unique()))
    ranks = pd.DataFrame({"value": values, "place": np.arange(len(values))}).groupby(stretch).rank(pct=True)
    return bool(abs(ranks["value"].corr(ranks["place"])) >= _SORTED)


def _are_alike(encoded: Encoded, strata: Ints) -> bool:
    """Whether a row is more like the next row of its stratum than like any other of them."""
    rows = np.argsort(strata[:_MOST_ROWS], kind="stable")
    strata, least = strata[rows], max(_ALIKE, _SURE / len(rows) ** 0.5)
    is_pair = np.diff(strata) == 0
    for at, values in enumerate(encoded.matrix[rows, :_MOST_COLUMNS].T):
        cells = pd.Series(values)
        if at in encoded.levels:
            sizes = cells.groupby(strata).transform("size")
            usual = (1 - cells.groupby([strata, values]).transform("size") / sizes).mean()
            apart = np.diff(values)[is_pair] != 0
        else:
            ranks = cells.rank()
            usual = 2 * ((ranks - ranks.groupby(strata).transform("mean")) ** 2).mean()
            apart = np.diff(ranks)[is_pair] ** 2
        if is_pair.any() and apart.mean() < (1 - least) * usual:
            return True
    return False
