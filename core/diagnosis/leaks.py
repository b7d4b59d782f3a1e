"""Columns that nearly give the label away, by their values or by where they are missing."""

from typing import NamedTuple

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from ..base.arrays import Ints
from ..data.folds import Fold
from .cases import Cases

# Balanced errors of one column alone, as shares of guessing's.
_WORTH_TESTING, _NEARLY, _TOO_FEW_TO_MEND, _EXACTLY = 0.35, 0.15, 0.04, 0.01
# Fewer rows of a class than this are too easily split by luck.
_FEWEST_ROWS = 10
_BINS = 48
# A mark of one class: at least this share of its rows have it, and at most this share of the others.
_MARKED, _STRAY = 0.4, 0.01


class Giveaway(NamedTuple):
    """`error` is balanced. Where the sign is a column's missing or filled cells, `mark` says which."""

    column: str
    error: float
    mark: str = ""
    label: str = ""
    marked: tuple[float, float] = (0.0, 0.0)  # the shares of that class's rows, and of the others'


def giveaways(cases: Cases, folds: list[Fold]) -> list[Giveaway]:
    """The most telling first."""
    if np.sort(cases.counts)[-2] < _FEWEST_ROWS:
        return []
    guess, found = 1 - 1 / len(cases.judged), []
    for name, values, is_category, gaps in zip(
        cases.names, cases.values.T, cases.is_category, cases.gaps.T, strict=True
    ):
        if gaps.any() and (by_gaps := _by_gaps(cases, name, gaps)):
            found.append(by_gaps)
            continue
        codes = values.astype(np.intp) if is_category else np.unique(values, return_inverse=True)[1]
        if (
            _balanced_error(cases, _commonest(cases, codes if is_category else _binned(cases, codes)))
            > _WORTH_TESTING * guess
        ):
            continue
        error = _held_out_error(cases, codes, is_category, folds)
        if error <= _NEARLY * guess:
            found.append(Giveaway(name, error))
    return sorted(found, key=lambda each: each.error)


def is_exact(giveaway: Giveaway, guess: float) -> bool:
    """No measurement is that good, so this is worth asking about whatever the other columns can do."""
    return giveaway.marked[1] == 0 if giveaway.mark else giveaway.error <= _EXACTLY * guess


def stands_out(giveaway: Giveaway, others_error: float, joint_error: float, guess: float) -> bool:
    """A strong column is no sign of a leak where the others come close to it, or mend most of its errors."""
    is_mended = giveaway.error > _TOO_FEW_TO_MEND * guess and joint_error < giveaway.error / 2
    return bool(giveaway.mark) or (others_error >= 2.5 * giveaway.error + 0.1 * guess and not is_mended)


def _by_gaps(cases: Cases, name: str, gaps: np.ndarray) -> Giveaway | None:
    for mark, marked in (("filled", ~gaps), ("missing", gaps)):
        counts = np.bincount(cases.labels[marked], minlength=len(cases.classes))
        label = int((counts / np.maximum(cases.counts, _FEWEST_ROWS)).argmax())
        own, stray = (
            counts[label] / cases.counts[label],
            (counts.sum() - counts[label]) / (len(cases) - cases.counts[label]),
        )
        # The others must be enough rows for the mark's absence among them to be no luck.
        is_sure = counts[label] >= _FEWEST_ROWS and own * (len(cases) - cases.counts[label]) >= _FEWEST_ROWS
        if is_sure and own >= _MARKED and stray <= max(_STRAY, own - 0.95):
            error = _balanced_error(cases, _commonest(cases, gaps.astype(np.intp)))
            return Giveaway(name, error, mark, cases.classes[label], (float(own), float(stray)))
    return None


def _binned(cases: Cases, ranks: Ints) -> Ints:
    """Bins that hold equal shares of the classes taken alike, so that a rare class gets bins of its own."""
    weight = np.bincount(ranks, 1 / cases.counts[cases.labels])
    bins = max(min(_BINS, len(cases) // 8), 4 * len(cases.judged))
    return np.asarray((weight.cumsum() - weight / 2) / weight.sum() * bins, np.intp)[ranks]


def _commonest(cases: Cases, codes: Ints, seen: Ints | slice = slice(None)) -> Ints:
    """For each row, the class with the largest share of its own rows under that row's code."""
    classes, labels = len(cases.classes), cases.labels[seen]
    weights = np.isin(labels, cases.judged) / cases.counts[labels]
    table = np.bincount(codes[seen] * classes + labels, weights, (codes.max() + 1) * classes)
    return np.asarray(table.reshape(-1, classes).argmax(axis=1))[codes]


def _held_out_error(cases: Cases, codes: Ints, is_category: bool, folds: list[Fold]) -> float:
    predictions = cases.labels.copy()
    for fold in folds:
        if is_category:
            predictions[fold.test] = _commonest(cases, codes, fold.train)[fold.test]
            continue
        tree = DecisionTreeClassifier(max_leaf_nodes=2 * len(cases.judged) + 1, class_weight="balanced")
        tree.fit(codes[fold.train, None], cases.labels[fold.train])
        predictions[fold.test] = tree.predict(codes[fold.test, None])
    return _balanced_error(cases, predictions)


def _balanced_error(cases: Cases, predictions: Ints) -> float:
    missed = np.bincount(cases.labels, predictions != cases.labels, len(cases.classes))
    return float((missed[cases.judged] / cases.counts[cases.judged]).mean())
