"""The ways to turn a data set into numbers, side by side: each one's scores, measures and cost."""

from collections.abc import Iterator
from dataclasses import replace
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..base.arrays import Bools, Floats, Singles
from ..base.progress import Progress, within
from ..base.wording import quoted
from ..data.problem import problem_from, stratified
from ..data.reduction import COMPONENTS, components, spread
from ..engine.blend import blend_of
from ..engine.catalogue import PROBES, VOTERS
from ..engine.coding import Coding, Standardised
from ..engine.learner import Size, quickly
from ..engine.table import Table, with_wide
from ..engine.word_coding import Weighed
from ..geometry.geometry import Geometry
from ..measures.catalogue import FINITE_F1, PAPER
from ..measures.compute import Row, pair_row
from ..reference.projection import projection
from .embedding import Keeper, embeddings_of
from .reasons import SET_SIZES, importance_of
from .sentence_model import title_of
from .study import Study

_MOST_ROWS, _MEASURED_ROWS, _TRIED_ROWS = 6_000, 2_000, 1_000


class Representation(NamedTuple):
    """`seconds` were spent before the folds."""

    name: str
    table: Table
    coding: type[Coding]
    seconds: float = 0.0


def own_lines(study: Study) -> tuple[list[Row], str]:
    """Of the representations that need no download, and the method."""
    table, ways = _rows(study), list(_own(study))
    parts = (within(study.progress, at / len(ways), (at + 1) / len(ways)) for at in range(len(ways)))
    ties = {f"by {table.group_noun}": table.groups, "forward in time": table.time}
    split = "".join(f", {words}" for words, values in ties.items() if values is not None)
    method = (
        f"Each representation is fitted inside the same folds of {len(table):,} rows{split}. "
        f"Its scores are those of a blend of logistic regression and {VOTERS} nearest neighbours, which "
        "take the numbers as they are, so they can be worse than the diagnosis's. The measures are of "
        f"{quoted(study.pair[0])} against {quoted(study.pair[1])}, on at most {_MEASURED_ROWS:,} rows, with "
        f"words and vectors reduced to {COMPONENTS} components of those rows."
    )
    return [_line(study, way, part) for way, part in zip(ways, parts, strict=True)], method


def embedded_line(study: Study, model: str, keeper: Keeper) -> Row:
    found = embeddings_of(study.data, model, keeper, study.progress)
    table = with_wide(
        _rows(study).only([]), study.data, (), {name: each.vectors for name, each in found.items()}
    )
    seconds = sum(each.seconds for each in found.values())
    return _line(study, Representation(title_of(model), table, _AsGiven, seconds), study.progress)


def table_of(lines: list[Row], scale: str) -> pd.DataFrame:
    """With each one's place on the map of this scale."""
    table = pd.DataFrame(lines).set_index("representation")
    return table.drop(columns=FINITE_F1).join(projection(scale).project(table)[["PC1", "PC2"]])


class _AsGiven(Coding):
    def transform(self, rows: Table) -> Floats:
        return rows.values


class _Selected(Coding):
    """As many of the features that trees use most as let neighbours do best on a third of the rows."""

    def __init__(self, train: Table) -> None:
        self._coding, sampled = Standardised.of(train), stratified(train.labels, _TRIED_ROWS)
        sources, sample, points = self._coding.sources, train.take(sampled), self._coding(train)[sampled]
        ranked = np.argsort(-importance_of(train, 0).round(9), kind="stable")
        ranked, out = ranked[np.isin(ranked, sources)], sample.units % 3 == 0
        sets = [np.isin(sources, ranked[:size]) for size in SET_SIZES if size < len(ranked)]
        sets.append(np.ones(len(sources), bool))

        def loss(kept: Bools) -> float:
            truth, known = sample.task.truth(sample), points[~out][:, kept]
            model = (
                PROBES[1]
                .build(Size(len(known), int(kept.sum()), truth.shape[1], 0))
                .fit(known, sample.targets[~out])
            )
            said = sample.task.predict(model, points[out][:, kept], truth.shape[1])
            return float(np.square(said - truth[out]).sum())

        self._kept = min(sets, key=loss) if 0 < out.sum() < len(out) and len(sets) > 1 else sets[-1]

    def transform(self, rows: Table) -> Singles:
        return np.asarray(self._coding(rows)[:, self._kept])


def _evened(coding: type[Coding]) -> type[Coding]:
    """One shift and one factor for all the numbers keep the geometry, and let one penalty suit them all."""

    class Evened(Coding):
        def __init__(self, train: Table) -> None:
            self._coding = coding.of(train)
            self._centre, self._size = self._coding(train).mean(axis=0), spread(self._coding(train))

        def transform(self, rows: Table) -> Any:
            return (self._coding(rows) - self._centre) / self._size

    return Weighed if coding is Weighed else Evened


def _rows(study: Study) -> Table:
    table = study.table
    return table.take(stratified(table.labels, _MOST_ROWS, 2 * VOTERS)) if len(table) > _MOST_ROWS else table


def _own(study: Study) -> Iterator[Representation]:
    data, table = study.data, _rows(study)
    plain, matrix = table.plain, data.encoded().matrix
    if matrix.shape[1]:
        given = table.only(data.encoded().features)
        given = replace(given, values=matrix[table.places], is_category=np.zeros(matrix.shape[1], bool))
        yield Representation("as given", given, _AsGiven)
        yield Representation("standardised", given, Standardised)
    if plain.is_category.any() and np.ptp(matrix, axis=0).any():
        yield Representation("one-hot", plain, Standardised)
    if np.count_nonzero(np.ptp(matrix, axis=0)) > 2:
        yield Representation("selected features", plain, _Selected)
    if data.texts:
        started, worded = perf_counter(), with_wide(table.only([]), data, data.texts, {})
        yield Representation("words", worded, Weighed, perf_counter() - started)
    for name, vectors in data.own_vectors.items():
        own = with_wide(table.only([]), data, (), {name: vectors})
        yield Representation(f"vectors in {name}", own, Weighed if own.sparse else _AsGiven)


def _line(study: Study, way: Representation, progress: Progress) -> Row:
    table, inputs, started = way.table, _evened(way.coding), perf_counter()
    learners = [replace(probe, inputs=inputs) for probe in PROBES]
    blend = blend_of(
        table, study.seed, lambda _, done: progress(f"Trying {way.name}", done), learners=learners
    )
    seconds, tested = way.seconds + perf_counter() - started, blend.held.table
    linear, neighbours = (
        float(
            np.mean(
                [tested.task.scores(tested, each, tested.weights, None)["error"] for each in held.predictions]
            )
        )
        for held in blend.members.values()
    )
    with quickly():
        whole = replace(table)  # so that the study's own table does not keep the inputs
        points = way.coding.of(whole)(whole)
    return {
        "representation": way.name,
        **{str(name): value for name, value in blend.scores["value"].items()},
        "low": blend.scores["low"]["error"],
        "high": blend.scores["high"]["error"],
        "linear_error": linear,
        "neighbours_error": neighbours,
        "dimensions": points.shape[1] - len(table.sparse),  # Each sparse part ends in a blank column.
        "seconds": seconds,
        **_measures(table, points, study.pair, study.seed),
    }


def _measures(table: Table, points: Any, pair: tuple[str, str], seed: int) -> Row:
    a, b = map(table.classes.index, pair)
    rows = np.flatnonzero(np.isin(table.labels, (a, b)))
    rows = rows[stratified(table.labels[rows], _MEASURED_ROWS)]
    points = points[rows] if table.plain.names else components(points[rows], np.arange(len(rows)))[0]
    found = pair_row(Geometry(problem_from(points, table.labels[rows] == b, seed=seed)))
    return {name: found[name] for name in (*PAPER, FINITE_F1)}
