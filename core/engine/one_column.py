"""The best single column, chosen anew in each fold so that the choice does not flatter its score."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse, stats
from sklearn.tree import DecisionTreeRegressor

from ..base.arrays import Floats, Ints
from ..data.folds import Fold
from .holding_out import Answer, HeldOut, assembled, tested_rows
from .learner import quickly
from .table import Table

_PULL = 2  # rows' worth of the overall mean in each bin's mean


def by_one_column(table: Table, folds: Sequence[Fold]) -> HeldOut:
    """Of a table of numbers and categories. `importance` is the share of the folds that chose each column."""
    truth, answers = table.task.truth(table), []
    ranks = stats.rankdata(np.nan_to_num(table.values), "min", axis=0).astype(np.intp) - 1
    ranks[table.gaps] = len(table)  # beyond all others, and in a bin of their own
    steps = max(round(len(table) ** (1 / 3)), truth.shape[1])
    codes = np.where(table.is_category, table.values, ranks * steps // len(table)).astype(np.intp)
    bins, owners = _bins(codes)
    with quickly():
        for fold in folds:
            usual, halves = truth[fold.train].mean(axis=0), table.units[fold.train] % 2 == 0
            parts = [
                _totals(bins[rows], truth[rows] - usual) for rows in (fold.train[halves], fold.train[~halves])
            ]
            at = int(np.bincount(owners, _gain(*parts[0], *parts[1]) + _gain(*parts[1], *parts[0])).argmax())
            if table.is_category[at]:
                sums, sizes = np.add(parts[0][0], parts[1][0]), np.add(parts[0][1], parts[1][1])
                said = usual + (sums / (sizes + _PULL))[owners == at][codes[fold.test, at]]
            else:
                tree = DecisionTreeRegressor(
                    max_leaf_nodes=steps,
                    min_samples_leaf=max(len(fold.train) // (8 * steps), 1),
                    random_state=0,
                ).fit(ranks[fold.train, at, None], truth[fold.train])
                said = tree.predict(ranks[fold.test, at, None]).reshape(len(fold.test), -1)
            if table.groups is not None and table.time is None:
                said = table.task.for_new_subjects(said, table.take(fold.train), table)
            answers.append(Answer(said.astype(np.float32), 1.0 * (np.arange(len(table.names)) == at), 0.0))
    return assembled(table.take(tested_rows(folds)), folds, answers)


def _bins(codes: Ints) -> tuple[sparse.csr_array, Ints]:
    """Which rows lie in which bin, for the bins of all columns side by side, and each bin's column."""
    counts, (rows, columns) = codes.max(axis=0) + 1, codes.shape
    places = (codes + counts.cumsum() - counts).ravel()
    marks = np.ones(len(places), np.float32), places, np.arange(rows + 1) * columns
    return sparse.csr_array(marks, (rows, counts.sum())), np.arange(columns).repeat(counts)


def _totals(bins: sparse.csr_array, centred: Floats) -> tuple[Floats, Floats]:
    return bins.T @ centred, bins.sum(axis=0)[:, None]


def _gain(sums: Floats, sizes: Floats, other_sums: Floats, other_sizes: Floats) -> Floats:
    """The squared error that each bin's mean in one half of the rows saves in the other half."""
    means = sums / (sizes + _PULL)
    return np.asarray((means * (2 * other_sums - other_sizes * means)).sum(axis=1))
