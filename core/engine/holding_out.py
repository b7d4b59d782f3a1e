"""Cross-validation: what a learner says of each row that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, Singles
from ..base.progress import Progress, silent
from ..data.folds import Fold, make_folds
from .learner import Fitted, Learner, quickly
from .table import Table

# With so many rows a class, a model hardly misses those held out, and there are four folds, or three.
_AMPLE_ROWS, _PLENTY_OF_ROWS = 400, 2_000
# With fewer independent rows than these, the luck of the split matters, so it is made twice, or three times.
_FEW_UNITS, _VERY_FEW_UNITS = 300, 150


class Answer(NamedTuple):
    """One learner's on one fold."""

    predictions: Singles
    importance: Floats
    seconds: float


@dataclass(frozen=True, eq=False)
class HeldOut:
    """`table` has the rows that were tested, and `predictions` are repeats × rows × outputs.

    `folds` numbers the fold that tested each row in each repeat. `importance` is by the table's columns.
    """

    table: Table
    predictions: Singles
    folds: Ints
    importance: Floats
    seconds: float

    def take(self, rows: Bools) -> "HeldOut":
        return HeldOut(
            self.table.take(rows),
            self.predictions[:, rows],
            self.folds[:, rows],
            self.importance,
            self.seconds,
        )


def folds_of(table: Table, seed: int, repeats: int | None = None, count: int | None = None) -> list[Fold]:
    """Subjects and copies stay together. With a time, only later rows are tested."""
    per_class, units = len(table) / len(table.classes), table.units.max() + 1
    count = count or (5 if per_class < _AMPLE_ROWS else 4 if per_class < _PLENTY_OF_ROWS else 3)
    if table.time is not None and (table.groups is None or not repeats):
        repeats = 1  # Time alone leaves one way to split the rows.
    repeats = repeats or (3 if units < _VERY_FEW_UNITS else 2 if units < _FEW_UNITS else 1)
    has_units = table.groups is not None or table.copies is not None
    return make_folds(table.labels, count, repeats, seed, table.units if has_units else None, table.time)


def hold_out(
    table: Table, folds: Sequence[Fold], learners: Sequence[Learner], seed: int, progress: Progress = silent
) -> dict[Learner, HeldOut]:
    answers = []
    with quickly():
        for done, fold in enumerate(folds):
            progress(f"Fitting models, fold {done + 1} of {len(folds)}", done / len(folds))
            train, test = table.take(fold.train), table.take(fold.test)
            answers.append([answer(learner, train, test, table, seed + done)[0] for learner in learners])
    by_learner = zip(learners, zip(*answers, strict=True), strict=True)
    tested = table.take(tested_rows(folds))
    return {learner: assembled(tested, folds, own) for learner, own in by_learner}


def answer(learner: Learner, train: Table, test: Table, whole: Table, seed: int) -> tuple[Answer, Fitted]:
    started = perf_counter()
    fitted = Fitted(learner, train, seed)
    seconds, predictions = perf_counter() - started, fitted.predict(test)
    if whole.groups is not None and whole.time is None:
        predictions = whole.task.for_new_subjects(predictions, train, whole)
    return Answer(predictions, fitted.importance, seconds), fitted


def squared_errors(table: Table, predictions: Floats | Singles) -> Floats:
    """Each row's squared distance from the truth, which for classes is the Brier score."""
    return np.asarray(np.square(predictions - table.task.truth(table)).sum(axis=-1))


def tested_rows(folds: Sequence[Fold]) -> Ints:
    """Those that every repeat tests, in order."""
    times = np.bincount(np.concatenate([fold.test for fold in folds]))
    return np.flatnonzero(times == times.max())


def assembled(tested: Table, folds: Sequence[Fold], answers: Sequence[Answer]) -> HeldOut:
    """`tested` holds the `tested_rows` of the folds."""
    rows, shape = tested_rows(folds), (folds[-1].repeat + 1, len(tested))
    predictions = np.zeros((*shape, answers[0].predictions.shape[1]), np.float32)
    numbers = np.zeros(shape, np.intp)
    for number, (fold, own) in enumerate(zip(folds, answers, strict=True)):
        counts = np.isin(fold.test, rows)
        places = fold.repeat, np.searchsorted(rows, fold.test[counts])
        predictions[places], numbers[places] = own.predictions[counts], number
    importance = np.mean([own.importance for own in answers], axis=0)
    return HeldOut(tested, predictions, numbers, importance, sum(own.seconds for own in answers))
