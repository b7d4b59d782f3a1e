"""The few features that make a problem simplest, judged on rows that the search did not see."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import rankdata

from ..base.arrays import Bools, Floats, Ints
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..data.folds import Fold
from ..data.roles import Roles
from ..data.samples import leading, repeated_rows
from ..engine.coding import CategoryMeans, Filled
from ..engine.learner import quickly
from ..engine.metrics import guesses
from ..engine.table import Table
from .class_pair import ClassPair
from .judging import as_loss, by_neighbours, coded_points, folds_if_any, row_weights, score, score_se

MAX_PAIRED = 500
MAX_CHOSEN = 5
MIN_CLASS_ROWS = 6
_BINS = 3
_SHORTLIST = 10
_ROWS_FOR_A_VIEW = 600
_STRETCHES = 10

Columns = tuple[int, ...]


class Space(NamedTuple):
    """The rows that are searched, and the standardised points of those and then of any held-out rows."""

    seen: Table
    points: Floats

    def votes(self, metric: str, columns: Columns, held_out: bool = False) -> Floats:
        own = self.points[:, np.isin(Filled.of(self.seen).sources, columns)]
        points, asked = np.split(own, [len(self.seen)])
        if held_out:
            return by_neighbours(metric, points, self.seen.labels == 1, asked)
        return by_neighbours(metric, points, self.seen.labels == 1, groups=_kin(self.seen))

    def best(self, metric: str, candidates: Iterable[Columns]) -> Columns:
        """By the squared error, which is smoother than any score."""
        labels, weights = self.seen.labels, row_weights(metric, self.seen.labels == 1)
        return min((weights @ (self.votes(metric, each) - labels) ** 2, each) for each in candidates)[1]


def search_features(pair: ClassPair, progress: Progress = silent) -> pd.DataFrame:
    """The best set of each size from one to five, and last all the features, apart from suspected leaks.

    `chosen` is the smallest set within one standard error of the best, on the search's own rows.
    """
    names = [name for name in pair.encoded.features if name not in pair.leaking]
    if not names:
        raise InputError("Every feature is a suspected leak, so the search has none to choose from.")
    sample = _sample(pair).without(pair.inputs(pair.leaking))
    seen, held_out = map(sample.take, _split(sample, pair.seed))
    with quickly():
        space = Space(seen, coded_points("standard", seen, held_out))
        sets = _grow(space, pair.metric, min(MAX_CHOSEN, len(names) - 1), progress)
        sets.append(tuple(range(len(names))))
        by_metric = {
            metric: pd.DataFrame([_judged(space, held_out, metric, each) for each in sets])
            for metric in {"error", pair.metric}
        }
    errors, scores = by_metric["error"], by_metric[pair.metric]
    losses = as_loss(pair.metric, scores["search"])
    chosen = (losses <= losses.min() + scores["search_se"][losses.idxmin()]).idxmax()
    return pd.DataFrame(
        {
            "features": [[names[column] for column in each] for each in sets],
            "chosen": scores.index == chosen,
            "search_error": errors["search"],
            "held_out_error": errors["held_out"],
            "held_out_se": errors["held_out_se"],
            "search_rows": len(seen),
            "held_out_rows": len(held_out),
            "metric": pair.metric,
            "search_score": scores["search"],
            "held_out_score": scores["held_out"],
            "held_out_score_se": scores["held_out_se"],
            "guess": guesses(held_out.labels)[pair.metric],
            "passed_over": [list(pair.leaking) for _ in sets],
        }
    )


def best_pair(pair: ClassPair) -> Columns:
    """The two features in whose plane neighbours agree most; the only feature twice, if there is one."""
    if (features := len(pair.encoded.features)) <= 2:
        return 0, features - 1
    sample = _sample(pair)
    few = sample.take(leading(sample.labels == 1, _ROWS_FOR_A_VIEW))
    with quickly():
        return Space(few, coded_points("standard", few)).best(pair.metric, _promising(sample)[1])


def _sample(pair: ClassPair) -> Table:
    return pair.table.take(leading(pair.table.labels == 1, repeated_rows(pair.problem)))


def _judged(space: Space, held_out: Table, metric: str, columns: Columns) -> dict[str, float]:
    found: dict[str, float] = {}
    for name, rows in (("search", space.seen), ("held_out", held_out)):
        votes = space.votes(metric, columns, rows is held_out)
        found |= {name: score(metric, votes, rows.labels), f"{name}_se": score_se(metric, votes, rows)}
    return found


def _grow(space: Space, metric: str, largest: int, progress: Progress) -> list[Columns]:
    """Adds one feature at a time, but tries whole pairs too: a pair may work only together."""
    progress("Trying every pair of features", 0.0)
    singles, pairs = _promising(space.seen)
    shortlist = list(dict.fromkeys([*singles, *(column for pair in pairs for column in pair)]))
    sets: list[Columns] = [()]
    for size in range(1, largest + 1):
        progress(f"Choosing {size} of the features", size / (largest + 1))
        candidates = [(*sets[-1], column) for column in shortlist if column not in sets[-1]]
        sets.append(space.best(metric, [*candidates, *pairs] if size == 2 else candidates))
    return sets[1:]


def promising(values: Floats, in_b: Bools, count: int) -> tuple[list[int], list[tuple[int, int]]]:
    """The `count` best features and pairs, by how well cells of their thirds sort the classes.

    Two features can decide the class together while neither says anything alone, so all pairs are tried;
    of more than 500 features, all pairs of the 500 that do best alone.
    """
    thirds = _thirds(values)
    bins = int(thirds.max()) + 1
    cells = thirds[:, :, None] == np.arange(bins)
    alone = _gain(cells.sum(axis=0), cells[in_b].sum(axis=0), in_b).sum(axis=1)
    ranked = np.argsort(-alone, kind="stable")[:MAX_PAIRED]
    marks = cells[:, ranked].reshape(len(values), -1).astype(np.float32)
    gains = _gain(marks.T @ marks, marks[in_b].T @ marks[in_b], in_b)
    together = gains.reshape(len(ranked), bins, len(ranked), bins).sum(axis=(1, 3))
    pairs = np.triu_indices(len(ranked), 1)
    best = np.transpose(pairs)[np.argsort(-together[pairs], kind="stable")[:count]]
    return ranked[:count].tolist(), [(one, other) for one, other in ranked[best].tolist()]


def _promising(rows: Table) -> tuple[list[int], list[tuple[int, int]]]:
    """Categories have no order of their own, so they take that of their shares of a class."""
    values, means = rows.values.copy(), CategoryMeans.of(rows)
    for at in np.flatnonzero(rows.is_category):
        codes = values[:, at].astype(np.intp)
        shares = np.bincount(codes, rows.labels) / np.bincount(codes).clip(1)
        values[:, at] = rankdata(shares, "ordinal")[codes]
    values[:, means.sources] = means(rows)
    return promising(values, rows.labels == 1, _SHORTLIST)


def _thirds(values: Floats) -> Ints:
    """Each value's third by rank, or a fourth cell if it is missing. Up to three values are kept apart."""
    cells = pd.DataFrame(values)
    distinct, by_rank = cells.rank(method="dense") - 1, (cells.rank() - 0.5) * _BINS // cells.count()
    return np.nan_to_num(np.where(distinct.max() < _BINS, distinct, by_rank), nan=_BINS).astype(np.intp)


def _gain(rows: NDArray[Any], rows_of_b: NDArray[Any], in_b: Bools) -> Floats:
    """Each cell's part of the chi-squared statistic, less what it would have by luck."""
    excess = (rows_of_b - float(in_b.mean()) * rows) ** 2 / np.maximum(rows, 1)
    return np.asarray(excess / float(in_b.var()) - (rows > 0))


def _split(sample: Table, seed: int) -> tuple[Ints, Ints]:
    """The rows to search, and about a third to judge by: other subjects, or the latest."""
    if sample.counts.min() < MIN_CLASS_ROWS:
        raise InputError(f"The search needs {MIN_CLASS_ROWS} rows of each class, to hold some of them out.")
    if sample.groups is None and sample.time is None:
        is_seen = _as_first_copy(leading(sample.labels == 1, round(len(sample) * 2 / 3)), sample)
        folds = [Fold(0, np.flatnonzero(is_seen), np.flatnonzero(~is_seen))]
    else:
        folds = folds_if_any(sample, seed, 3)
    if len(folds) == 3 and sample.time is not None and np.isin(folds[1].test, folds[2].train).all():
        folds = [replace(folds[1], test=np.concatenate([folds[1].test, folds[2].test]))]
    for fold in folds:
        if len(fold.test) and len(np.unique(sample.labels[fold.train])) == 2:
            return np.sort(fold.train), fold.test
    raise InputError("The search needs more subjects, times or different rows, to hold some of them out.")


def _as_first_copy(values: NDArray[Any], rows: Table) -> NDArray[Any]:
    if rows.copies is None:
        return values
    _, first, codes = np.unique(rows.copies, return_index=True, return_inverse=True)
    return np.asarray(values[first][codes])


def _kin(rows: Table) -> Ints | None:
    """Who may not vote for a row: its subject and its copies, or else its stretch of time."""
    if rows.groups is not None or rows.time is None:
        return Roles(rows.groups, rows.copies).units
    return _as_first_copy((rankdata(rows.time, "min").astype(np.intp) - 1) * _STRETCHES // len(rows), rows)
