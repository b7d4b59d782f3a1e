"""The few features that make a problem simplest, judged on rows that the search did not see."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import rankdata

from ..base.arrays import Bools, Floats, Ints
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..base.threads import serial_blas
from ..data.folds import Fold, standard_error
from ..data.problem import Problem
from ..data.samples import at_most, leading, repeated_rows, strata
from .even import MAX_CATEGORIES, evened
from .holding_out import folds_of, vote_errors
from .votes import share_of_b, voters_for

MAX_PAIRED = 500
_BINS = 3


def promising(points: Floats, in_b: Bools, count: int) -> tuple[list[int], list[tuple[int, int]]]:
    """The `count` best features and pairs, by how well cells of their thirds sort the classes.

    Two features can decide the class together while neither says anything alone, so all pairs are tried;
    of more than 500 features, all pairs of the 500 that do best alone.
    """
    cells = _thirds(points)[:, :, None] == np.arange(_BINS)
    alone = _gain(cells.sum(axis=0), cells[in_b].sum(axis=0), float(in_b.mean())).sum(axis=1)
    ranked = np.argsort(-alone, kind="stable")[:MAX_PAIRED]
    marks = cells[:, ranked].reshape(len(points), -1).astype(np.float32)
    gains = _gain(marks.T @ marks, marks[in_b].T @ marks[in_b], float(in_b.mean()))
    together = gains.reshape(len(ranked), _BINS, len(ranked), _BINS).sum(axis=(1, 3))
    first, second = np.triu_indices(len(ranked), 1)
    best = np.argsort(-together[first, second], kind="stable")[:count]
    return ranked[:count].tolist(), list(
        zip(ranked[first[best]].tolist(), ranked[second[best]].tolist(), strict=True)
    )


def _thirds(points: Floats) -> Ints:
    """Each value's third by rank. A feature with at most three values keeps them apart, however rare."""
    distinct = rankdata(points, method="dense", axis=0) - 1
    by_rank = (rankdata(points, axis=0) - 0.5) * _BINS // len(points)
    return np.asarray(np.where(distinct.max(axis=0) < _BINS, distinct, by_rank), dtype=np.intp)


def _gain(rows: np.ndarray, rows_of_b: np.ndarray, share_of_b: float) -> Floats:
    """Each cell's part of the chi-squared statistic, less what it would have by luck."""
    excess = (rows_of_b - share_of_b * rows) ** 2 / np.maximum(rows, 1)
    return np.asarray(excess / (share_of_b * (1 - share_of_b)) - (rows > 0))


MAX_CHOSEN = 5
MIN_CLASS_ROWS = 6
_SHORTLIST = 10
_ROWS_FOR_A_VIEW = 600
_STRETCHES = 10


class TriedSet(NamedTuple):
    """Leave-one-out results of the neighbours' vote. The squared error is smoother, and so ranks trials."""

    squared_error: float
    columns: tuple[int, ...]
    error: float
    standard_error: float


class Space(NamedTuple):
    """Rows with their features evened out. `places` has each feature's columns among the points."""

    rows: Problem
    places: list[Ints]

    def take(self, chosen: Ints | Bools) -> "Space":
        return Space(self.rows.take(chosen), self.places)

    def points(self, features: Sequence[int]) -> Floats:
        return self.rows.points[:, np.concatenate([self.places[at] for at in features])]

    def promising(self) -> tuple[list[int], list[tuple[int, int]]]:
        """Categories have no order of their own, so they take that of their shares of a class."""
        values, kinds = self.rows.unscaled.copy(), strata(self.rows.in_b)
        for at in np.flatnonzero(self.rows.is_category):
            codes = np.minimum(values[:, at], MAX_CATEGORIES - 1).astype(np.intp)
            shares = np.bincount(codes, kinds) / np.maximum(np.bincount(codes), 1)
            values[:, at] = rankdata(shares, method="ordinal")[codes]
        return promising(values, self.rows.in_b, _SHORTLIST)


def search_features(problem: Problem, names: Sequence[str], progress: Progress = silent) -> pd.DataFrame:
    """The best set of each size from one to five, and last all the features, of a pair's `nameless`.

    `chosen` is the smallest set within one standard error of the best, on the search's own rows.
    """
    sample = _evened_sample(problem)
    seen, held_out = map(sample.take, _split(sample.rows))
    with serial_blas:
        trials = _grow(seen, min(MAX_CHOSEN, len(names) - 1), progress)
        trials.append(_try(seen, tuple(range(len(names)))))
        judged = [vote_errors(_votes(seen, trial.columns, held_out), held_out.rows.in_b) for trial in trials]
    best = min(trials, key=lambda trial: trial.error)
    chosen = next(trial for trial in trials if trial.error <= best.error + best.standard_error)
    return pd.DataFrame(
        {
            "features": [[names[column] for column in trial.columns] for trial in trials],
            "chosen": [trial is chosen for trial in trials],
            "search_error": [trial.error for trial in trials],
            "held_out_error": [errors.mean() for errors in judged],
            "held_out_se": [standard_error(errors, held_out.rows.roles.units) for errors in judged],
            "search_rows": len(seen.rows.points),
            "held_out_rows": len(held_out.rows.points),
        }
    )


def best_pair(problem: Problem) -> tuple[int, ...]:
    """The two features in whose plane neighbours agree most; the only feature twice, if there is one."""
    if problem.points.shape[1] <= 2:
        return 0, problem.points.shape[1] - 1
    sample = _evened_sample(problem)
    return _best(sample._replace(rows=at_most(sample.rows, _ROWS_FOR_A_VIEW)), sample.promising()[1]).columns


def _evened_sample(problem: Problem) -> Space:
    """Whatever the problem's scale: beside a feature in thousands, one in tenths would change nothing."""
    sample = at_most(problem, repeated_rows(problem))
    points, places = evened(sample.unscaled, sample.is_category)
    return Space(replace(sample, points=points), places)


def _split(sample: Problem) -> tuple[Ints, Ints]:
    """The rows to search, and about a third to judge by: other subjects, or the latest."""
    if min(sample.in_b.sum(), (~sample.in_b).sum()) < MIN_CLASS_ROWS:
        raise InputError(f"The search needs {MIN_CLASS_ROWS} rows of each class, to hold some of them out.")
    if sample.roles.subjects is None and sample.roles.time is None:
        is_seen = _as_first_copy(leading(sample.in_b, round(len(sample.points) * 2 / 3)), sample)
        folds = [Fold(0, np.flatnonzero(is_seen), np.flatnonzero(~is_seen))]
    else:
        folds = folds_of(sample, 3)
    if len(folds) == 3 and sample.roles.time is not None and np.isin(folds[1].test, folds[2].train).all():
        folds = [replace(folds[1], test=np.concatenate([folds[1].test, folds[2].test]))]
    for fold in folds:
        if len(fold.test) and sample.in_b[fold.train].any() and not sample.in_b[fold.train].all():
            return np.sort(fold.train), fold.test
    raise InputError("The search needs more subjects, times or different rows, to hold some of them out.")


def _as_first_copy(values: NDArray[Any], rows: Problem) -> NDArray[Any]:
    if rows.roles.copies is None:
        return values
    _, first, codes = np.unique(rows.roles.copies, return_index=True, return_inverse=True)
    return np.asarray(values[first][codes])


def _grow(seen: Space, largest: int, progress: Progress) -> list[TriedSet]:
    """Adds one feature at a time, but tries whole pairs too: a pair may work only together."""
    progress("Trying every pair of features", 0.0)
    singles, pairs = seen.promising()
    shortlist = list(dict.fromkeys([*singles, *(column for pair in pairs for column in pair)]))
    trials: list[TriedSet] = []
    for size in range(1, largest + 1):
        progress(f"Choosing {size} of the features", size / (largest + 1))
        kept = trials[-1].columns if trials else ()
        candidates = [(*kept, column) for column in shortlist if column not in kept]
        trials.append(_best(seen, [*candidates, *pairs] if size == 2 else candidates))
    return trials


def _best(seen: Space, candidates: Iterable[tuple[int, ...]]) -> TriedSet:
    return min(_try(seen, columns) for columns in candidates)


def _try(seen: Space, columns: tuple[int, ...]) -> TriedSet:
    rows, groups = seen.rows, _kin(seen.rows)
    votes = np.nan_to_num(
        share_of_b(seen.points(columns), rows.in_b, voters_for(rows.in_b), None, groups), nan=0.5
    )
    errors, squared = vote_errors(votes, rows.in_b), float(((votes - rows.in_b) ** 2).mean())
    return TriedSet(squared, columns, float(errors.mean()), standard_error(errors, rows.roles.units))


def _kin(rows: Problem) -> Ints | None:
    """Who may not vote for a row: its subject and its copies, or else its stretch of time."""
    subjects, _, time = rows.roles
    if subjects is not None or time is None:
        return rows.roles.units
    stretch = (rankdata(time, method="min").astype(np.intp) - 1) * _STRETCHES // len(time)
    return _as_first_copy(stretch, rows)


def _votes(seen: Space, columns: tuple[int, ...], asked: Space) -> Floats:
    return share_of_b(seen.points(columns), seen.rows.in_b, voters_for(seen.rows.in_b), asked.points(columns))
