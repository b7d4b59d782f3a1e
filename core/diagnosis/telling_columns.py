"""Columns that nearly give the label away, by their values or by where they are missing."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from ..base.arrays import Ints
from ..data.folds import Fold
from ..data.leaks import FEWEST_ROWS, separating_columns
from ..engine.holding_out import folds_of
from ..engine.table import Table
from .runs import Runs

# Balanced errors of one column alone, as shares of guessing's: worth holding rows out for, and telling.
_WORTH_TESTING, _NEARLY = 0.35, 0.15
_BINS = 48
# A class that has one value in this share of its rows was not measured there.
_ONE_VALUE = 0.8
# A mark of one class: at least this share of its rows have it, and at most this share of the others.
_MARKED, _STRAY = 0.4, 0.01


class TellingColumn(NamedTuple):
    """`error` is balanced. Where the sign is a column's missing or filled cells, `mark` says which.

    No measurement is as good as one that `is_certain`, so that is asked about whatever the others can do.
    """

    column: str
    error: float
    is_certain: bool
    mark: str = ""
    label: str = ""
    marked: tuple[float, float] = (0.0, 0.0)  # the shares of that class's rows, and of the others'


def telling_columns(runs: Runs) -> list[TellingColumn]:
    """The most telling first."""
    table = replace(runs.table(runs.given).plain, time=None).without(runs.data.trusted)
    if np.sort(table.counts)[-2] < FEWEST_ROWS:
        return []
    guess, found, folds = 1 - 1 / len(table.judged), [], folds_of(table, runs.seed, 1)
    separating = separating_columns(runs.data.encoded())
    for name, values, is_category, gaps in zip(
        table.names, table.values.T, table.is_category, table.gaps.T, strict=True
    ):
        if gaps.any() and (by_gaps := _by_gaps(table, name, gaps)):
            found.append(by_gaps)
            continue
        codes = values.astype(np.intp) if is_category else np.unique(values, return_inverse=True)[1]
        seen = _balanced_error(table, _commonest(table, codes if is_category else _binned(table, codes)))
        error = _held_out_error(table, codes, is_category, folds) if seen <= _WORTH_TESTING * guess else seen
        if error <= _NEARLY * guess or name in separating:
            found.append(TellingColumn(name, error, name in separating))
    # Two measurements that each part the classes well, as an iris's petals do, vouch for each other.
    measured = [
        each for each in found if not (each.is_certain or each.mark) and _is_measured(table, each.column)
    ]
    if len(measured) > 1:
        found = [each for each in found if each not in measured]
    return sorted(found, key=lambda each: each.error)


def _is_measured(table: Table, name: str) -> bool:
    """Whether it is a number that varies within every class, where a leak is mostly 0 for one of them."""
    column = table.only([name])
    by_class = (column.values[table.labels == label, 0] for label in table.judged)
    shares = (np.unique(values, return_counts=True)[1].max() / len(values) for values in by_class)
    return not column.is_category.any() and max(shares) < _ONE_VALUE


def _by_gaps(table: Table, name: str, gaps: np.ndarray) -> TellingColumn | None:
    for mark, marked in (("filled", ~gaps), ("missing", gaps)):
        counts = np.bincount(table.labels[marked], minlength=len(table.classes))
        label = int((counts / np.maximum(table.counts, FEWEST_ROWS)).argmax())
        own, stray = (
            counts[label] / table.counts[label],
            (counts.sum() - counts[label]) / (len(table) - table.counts[label]),
        )
        # The others must be enough rows for the mark's absence among them to be no luck.
        is_sure = counts[label] >= FEWEST_ROWS and own * (len(table) - table.counts[label]) >= FEWEST_ROWS
        if is_sure and own >= _MARKED and stray <= max(_STRAY, own - 0.95):
            error = _balanced_error(table, _commonest(table, gaps.astype(np.intp)))
            return TellingColumn(
                name, error, stray == 0, mark, table.classes[label], (float(own), float(stray))
            )
    return None


def _binned(table: Table, ranks: Ints) -> Ints:
    """Bins that hold equal shares of the classes taken alike, so that a rare class gets bins of its own."""
    weight = np.bincount(ranks, 1 / table.counts[table.labels])
    bins = max(min(_BINS, len(table) // 8), 4 * len(table.judged))
    return np.asarray((weight.cumsum() - weight / 2) / weight.sum() * bins, np.intp)[ranks]


def _commonest(table: Table, codes: Ints, seen: Ints | slice = slice(None)) -> Ints:
    """For each row, the class with the largest share of its own rows under that row's code."""
    classes, labels = len(table.classes), table.labels[seen]
    weights = np.isin(labels, table.judged) / table.counts[labels]
    shares = np.bincount(codes[seen] * classes + labels, weights, (codes.max() + 1) * classes)
    return np.asarray(shares.reshape(-1, classes).argmax(axis=1))[codes]


def _held_out_error(table: Table, codes: Ints, is_category: bool, folds: list[Fold]) -> float:
    predictions = table.labels.copy()
    for fold in folds:
        if is_category:
            predictions[fold.test] = _commonest(table, codes, fold.train)[fold.test]
            continue
        tree = DecisionTreeClassifier(max_leaf_nodes=2 * len(table.judged) + 1, class_weight="balanced")
        tree.fit(codes[fold.train, None], table.labels[fold.train])
        predictions[fold.test] = tree.predict(codes[fold.test, None])
    return _balanced_error(table, predictions)


def _balanced_error(table: Table, predictions: Ints) -> float:
    missed = np.bincount(table.labels, predictions != table.labels, len(table.classes))
    return float((missed[table.judged] / table.counts[table.judged]).mean())
