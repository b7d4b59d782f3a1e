"""The ways to turn a data set into numbers, side by side: each one's scores, measures and cost."""

from collections.abc import Callable, Iterator, Mapping
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier

from ..base.arrays import Bools, Floats, Singles
from ..base.progress import Progress
from ..base.wording import quoted
from ..data.dataset import Dataset
from ..data.problem import problem_from, stratified
from ..data.reduction import COMPONENTS, components, spread
from ..engine.metrics import scores
from ..geometry.geometry import Geometry
from ..measures.catalogue import FINITE_F1, PAPER
from ..measures.compute import Row, pair_row
from ..reference.projection import projection
from .cases import Cases, with_wide
from .embedding import Embedded
from .models import Preparer, blend_of, folds_of, importance_of, quickly
from .reasons import SET_SIZES
from .scores import score_table
from .word_models import Weigher, beliefs_of, linear_model

_VOTERS = 10
_MOST_ROWS, _MEASURED_ROWS, _TRIED_ROWS = 6_000, 2_000, 1_000

# Fitted to the training rows, it gives the function that turns any rows into numbers.
Fit = Callable[[Cases], Callable[[Cases], Any]]


class Way(NamedTuple):
    """`seconds` were spent before the folds. The measures take the components of one that `is_wide`."""

    name: str
    cases: Cases
    fit: Fit
    is_wide: bool = False
    seconds: float = 0.0


def compared_rows(cases: Cases) -> Cases:
    return cases.take(stratified(cases.labels, _MOST_ROWS, 2 * _VOTERS)) if len(cases) > _MOST_ROWS else cases


def own_ways(data: Dataset, cases: Cases, seed: int) -> Iterator[Way]:
    """Those that need no download."""
    plain, matrix = cases.plain, data.encoded().matrix
    if plain.names:
        yield Way("as given", plain, lambda train: lambda rows: matrix[rows.places])
        yield Way("standardised", plain, lambda train: _standardised(matrix, train))
    if plain.is_category.any() and np.ptp(matrix, axis=0).any():
        yield Way("one-hot", plain, lambda train: Preparer(train).standardised)
    if np.count_nonzero(np.ptp(matrix, axis=0)) > 2:
        yield Way("selected features", plain, lambda train: _selected(train, seed))
    if data.texts:
        started, worded = perf_counter(), with_wide(cases.only([]), data, data.texts, {})
        yield Way("words", worded, Weigher, True, perf_counter() - started)
    for name, vectors in data.own_vectors.items():
        own = with_wide(cases.only([]), data, (), {name: vectors})
        yield Way(f"vectors in {name}", own, Weigher if own.sparse else _as_they_are, True)


def embedded_way(data: Dataset, cases: Cases, title: str, found: Mapping[str, Embedded]) -> Way:
    own = with_wide(cases.only([]), data, (), {name: each.vectors for name, each in found.items()})
    return Way(title, own, _as_they_are, True, sum(each.seconds for each in found.values()))


def line_of(way: Way, pair: tuple[str, str], seed: int, progress: Progress) -> Row:
    cases, folds = way.cases, folds_of(way.cases, seed)
    started, parts = perf_counter(), []
    with quickly():
        for done, fold in enumerate(folds):
            progress(f"Trying {way.name}, fold {done + 1} of {len(folds)}", done / len(folds))
            parts.append(_beliefs(way.fit, cases.take(fold.train), cases.take(fold.test), cases))
        seconds = way.seconds + perf_counter() - started
        points = way.fit(cases)(cases)
    given = [p[:, np.arange(len(f.test)), cases.labels[f.test]] for p, f in zip(parts, folds, strict=True)]
    tested = np.unique(np.concatenate([fold.test for fold in folds]))
    # The blend, then each of the two models.
    beliefs = np.zeros((3, folds[-1].repeat + 1, len(tested), len(cases.classes)), np.float32)
    for at, (fold, part) in enumerate(zip(folds, parts, strict=True)):
        others = [given[k] for k, other in enumerate(folds) if other.repeat == fold.repeat and k != at]
        blended = np.tensordot(blend_of(others, 2), part, 1)
        beliefs[:, fold.repeat][:, np.searchsorted(tested, fold.test)] = [blended, *part]
    held = cases.take(tested)
    table = score_table(held, beliefs[0], seed)
    linear, neighbours = (
        float(np.mean([scores(held.labels, repeat, held.weights)["error"] for repeat in own]))
        for own in beliefs[1:]
    )
    return {
        "representation": way.name,
        **{str(name): value for name, value in table["value"].items()},
        "low": table["low"]["error"],
        "high": table["high"]["error"],
        "linear_error": linear,
        "neighbours_error": neighbours,
        "dimensions": points.shape[1] - len(cases.sparse),  # Each sparse part ends in a blank column.
        "seconds": seconds,
        **_measures(way, points, pair, seed),
    }


def table_of(lines: list[Row], scale: str) -> pd.DataFrame:
    """With each one's place on the map of this scale."""
    table = pd.DataFrame(lines).set_index("representation")
    return table.drop(columns=FINITE_F1).join(projection(scale).project(table)[["PC1", "PC2"]])


def method_of(cases: Cases, pair: tuple[str, str]) -> str:
    split = " by subject" * (cases.groups is not None) + " forward in time" * (cases.time is not None)
    return (
        f"Each representation is fitted inside the same folds of {len(cases):,} rows{split and ','}{split}. "
        f"Its scores are those of a blend of logistic regression and {_VOTERS} nearest neighbours, which "
        "take the numbers as they are, so they can be worse than the diagnosis's. The measures are of "
        f"{quoted(pair[0])} against {quoted(pair[1])}, on at most {_MEASURED_ROWS:,} rows, with "
        f"words and vectors reduced to {COMPONENTS} components of those rows."
    )


def _beliefs(fit: Fit, train: Cases, test: Cases, everyone: Cases) -> Singles:
    """Models × rows × classes."""
    classes = len(train.classes)
    if np.count_nonzero(train.counts) < 2:
        return np.tile((train.counts / len(train)).astype(np.float32), (2, len(test), 1))
    turn = fit(train)
    known, asked = turn(train), turn(test)
    if not sparse.issparse(known):
        # One shift and one factor for all the numbers keep the geometry, and let one penalty suit them all.
        centre, size = known.mean(axis=0), spread(known)
        known, asked = (known - centre) / size, (asked - centre) / size
    models = linear_model(), _neighbours(train)
    beliefs = np.array([beliefs_of(model.fit(known, train.labels), asked, classes) for model in models])
    if train.groups is not None and train.time is None:  # as in the diagnosis's own folds
        beliefs *= everyone.counts / train.counts.clip(1)
        beliefs /= beliefs.sum(axis=2, keepdims=True)
    return beliefs


def _neighbours(train: Cases) -> Any:
    voters = int(np.clip(np.median(train.counts[train.counts > 0]) // 2, 1, _VOTERS))
    return KNeighborsClassifier(voters, algorithm="brute")


def _as_they_are(train: Cases) -> Callable[[Cases], Floats]:
    return lambda rows: rows.values


def _standardised(matrix: Floats, train: Cases) -> Callable[[Cases], Floats]:
    centre, deviation = matrix[train.places].mean(axis=0), matrix[train.places].std(axis=0)
    return lambda rows: (matrix[rows.places] - centre) / np.where(deviation > 0, deviation, 1)


def _selected(train: Cases, seed: int) -> Callable[[Cases], Singles]:
    """As many of the features that trees use most as let neighbours do best on a third of the rows."""
    preparer, sample = Preparer(train), train.take(stratified(train.labels, _TRIED_ROWS))
    ranked = np.argsort(-importance_of(train, seed).round(9), kind="stable")
    ranked = ranked[np.isin(ranked, preparer.sources)]
    points, out = preparer.standardised(sample), sample.units % 3 == 0
    sets = [np.isin(preparer.sources, ranked[:size]) for size in SET_SIZES if size < len(ranked)]
    sets.append(np.ones(points.shape[1], bool))

    def loss(kept: Bools) -> float:
        model = _neighbours(sample.take(~out)).fit(points[~out][:, kept], sample.labels[~out])
        beliefs = beliefs_of(model, points[out][:, kept], len(train.classes))
        return float(np.square(beliefs - np.eye(len(train.classes))[sample.labels[out]]).sum())

    best = min(sets, key=loss) if 0 < out.sum() < len(out) and len(sets) > 1 else sets[-1]
    return lambda rows: preparer.standardised(rows)[:, best]


def _measures(way: Way, points: Any, pair: tuple[str, str], seed: int) -> Row:
    cases = way.cases
    a, b = map(cases.classes.index, pair)
    rows = np.flatnonzero(np.isin(cases.labels, (a, b)))
    rows = rows[stratified(cases.labels[rows], _MEASURED_ROWS)]
    points = components(points[rows], np.arange(len(rows)))[0] if way.is_wide else points[rows]
    found = pair_row(Geometry(problem_from(points, cases.labels[rows] == b, seed=seed)))
    return {name: found[name] for name in (*PAPER, FINITE_F1)}
