"""The few features that make a problem simplest, judged on rows that the search did not see."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from ..base.arrays import Bools, Floats, Ints
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..base.threads import serial_blas
from ..data.problem import Problem, scaled
from ..data.samples import at_most, leading, repeated_rows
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


class Trial(NamedTuple):
    """Leave-one-out results of the neighbours' vote. The squared error is smoother, and so ranks trials."""

    squared_error: float
    columns: tuple[int, ...]
    error: float
    standard_error: float


def search_features(problem: Problem, names: Sequence[str], progress: Progress = silent) -> pd.DataFrame:
    """The best set of each size from one to five, and last all the features.

    `chosen` is the smallest set within one standard error of the best, on the search's own rows.
    """
    sample = _standardised_sample(problem)
    if min(sample.in_b.sum(), (~sample.in_b).sum()) < MIN_CLASS_ROWS:
        raise InputError(f"The search needs {MIN_CLASS_ROWS} rows of each class, to hold some of them out.")
    is_seen = leading(sample.in_b, round(len(sample.points) * 2 / 3))
    seen, held_out = sample.take(is_seen), sample.take(~is_seen)
    with serial_blas:
        trials = _grow(seen, min(MAX_CHOSEN, len(names) - 1), progress)
        trials.append(_try(seen, tuple(range(len(names)))))
        judged = [_errors(_votes(seen, trial.columns, held_out), held_out.in_b) for trial in trials]
    best = min(trials, key=lambda trial: trial.error)
    chosen = next(trial for trial in trials if trial.error <= best.error + best.standard_error)
    return pd.DataFrame(
        {
            "features": [[names[column] for column in trial.columns] for trial in trials],
            "chosen": [trial is chosen for trial in trials],
            "search_error": [trial.error for trial in trials],
            "held_out_error": [errors.mean() for errors in judged],
            "held_out_se": [_standard_error(errors) for errors in judged],
            "search_rows": len(seen.points),
            "held_out_rows": len(held_out.points),
        }
    )


def best_pair(problem: Problem) -> tuple[int, ...]:
    """The two features in whose plane neighbours agree most; the only feature twice, if there is one."""
    if problem.points.shape[1] <= 2:
        return 0, problem.points.shape[1] - 1
    sample = _standardised_sample(problem)
    _, pairs = promising(sample.points, sample.in_b, _SHORTLIST)
    return _best(at_most(sample, _ROWS_FOR_A_VIEW), pairs).columns


def _standardised_sample(problem: Problem) -> Problem:
    """Whatever the problem's scale: beside a feature in thousands, one in tenths would change nothing."""
    sample = at_most(problem, repeated_rows(problem))
    return replace(sample, points=scaled(sample.unscaled, "standard"))


def _grow(seen: Problem, largest: int, progress: Progress) -> list[Trial]:
    """Adds one feature at a time, but tries whole pairs too: a pair may work only together."""
    progress("Trying every pair of features", 0.0)
    singles, pairs = promising(seen.points, seen.in_b, _SHORTLIST)
    shortlist = list(dict.fromkeys([*singles, *(column for pair in pairs for column in pair)]))
    trials: list[Trial] = []
    for size in range(1, largest + 1):
        progress(f"Choosing {size} of the features", size / (largest + 1))
        kept = trials[-1].columns if trials else ()
        candidates = [(*kept, column) for column in shortlist if column not in kept]
        trials.append(_best(seen, [*candidates, *pairs] if size == 2 else candidates))
    return trials


def _best(seen: Problem, candidates: Iterable[tuple[int, ...]]) -> Trial:
    return min(_try(seen, columns) for columns in candidates)


def _try(seen: Problem, columns: tuple[int, ...]) -> Trial:
    votes = _votes(seen, columns)
    errors = _errors(votes, seen.in_b)
    squared = float(((votes - seen.in_b) ** 2).mean())
    return Trial(squared, columns, float(errors.mean()), _standard_error(errors))


def _votes(seen: Problem, columns: tuple[int, ...], asked: Problem | None = None) -> Floats:
    queries = None if asked is None else asked.points[:, columns]
    return share_of_b(seen.points[:, columns], seen.in_b, voters_for(seen.in_b), queries)


def _errors(votes: Floats, in_b: Bools) -> Floats:
    return np.where(np.isclose(votes, 0.5), 0.5, (votes > 0.5) != in_b)


def _standard_error(errors: Floats) -> float:
    return float(errors.std() / np.sqrt(len(errors)))
