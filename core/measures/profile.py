"""Measure every pair of classes of a data set, and say where a value is odd or is of a sample."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.lazy import lazy
from ..base.notices import Notice, merged
from ..base.options import REGRESSION
from ..base.progress import Progress, silent, within
from ..base.threads import in_threads, serial_blas
from ..base.wording import listed, quoted
from ..data.checks import check
from ..data.dataset import Dataset
from ..data.encoding import Encoded
from ..data.problem import PairMaker, check_settings, class_pairs
from ..geometry.effort import pair_seconds
from ..geometry.geometry import Geometry
from ..geometry.surface import Surface
from .catalogue import FINITE_F1, GRAPH_MEASURES, GRAPH_ROWS, PAPER, SURVEY, for_task, resolve
from .compute import Row, pair_row, paper_rows
from .paper import NEED_NEIGHBOURS
from .regression import regression_notices, regression_row
from .summary import Pairs, summary_row

Pair = tuple[str, str]

# Pairs that take about this many seconds run side by side. A shorter one is mostly interpreted, so threads
# only get in each other's way; a longer one uses the threads itself, and reports its steps.
_SIDE_BY_SIDE = (0.01, 0.2)
_TINY, _BATCH = 0.003, 16  # pairs that take fewer seconds are measured in batches of this many
_PAPER_SHARE_BESIDE_SURVEY = 0.1


@dataclass(frozen=True)
class Settings:
    measures: tuple[str, ...] = PAPER
    scale: str = "none"
    seed: int = 0
    categories: str = "codes"
    max_rows: int | None = None

    @classmethod
    def of(
        cls,
        measures: str | Iterable[str] = "paper",
        scale: str = "none",
        seed: int = 0,
        categories: str = "codes",
        max_rows: int | None = None,
    ) -> "Settings":
        """Of what a caller gave, checked."""
        check_settings(scale, seed, max_rows)
        return cls(resolve(measures), scale, int(seed), categories, max_rows and int(max_rows))


@dataclass(frozen=True, eq=False)
class Profile:
    """The measures of a data set: `pairs` has one row for each pair of classes, or one for a target."""

    pairs: pd.DataFrame
    notices: list[Notice]
    settings: Settings
    class_counts: dict[str, int]
    _finite_f1: Floats = field(repr=False)
    all_rows: int = field(default=0, repr=False)  # of a regression, before any sampling

    @property
    def is_regression(self) -> bool:
        return "target" in self.pairs

    @lazy
    def ranked(self) -> Pairs:
        if self.is_regression:
            return Pairs(self.pairs, REGRESSION)
        return Pairs(self.pairs.assign(**{FINITE_F1: self._finite_f1}), self.settings.scale)

    @property
    def summary(self) -> pd.DataFrame:
        """One finite row: the size, the class balance, and each measure's mean, median, min and max.

        A regression has one value of each measure, under the measure's own name.
        """
        if self.is_regression:
            return self.pairs.drop(columns="target")
        return summary_row(self.ranked.table, self.settings.measures, self.class_counts)


def measure(data: Dataset, settings: Settings, progress: Progress = silent) -> Profile:
    progress("Checking the data", 0.0)
    settings = replace(settings, measures=for_task(settings.measures, data.task))
    with serial_blas:
        encoded = data.measured(settings.categories)
        warnings = [each for each in data.notices if each.code in {"repeated-subjects", "read-as-regression"}]
        warnings += check(encoded, settings.scale, data.trusted)
        if data.task == REGRESSION:
            target = "y" if data.y.name is None else str(data.y.name)
            return _measure_target(target, encoded, warnings, replace(settings, scale="range"), progress)
        counts = encoded.class_counts
        table = pd.DataFrame(_measure_pairs(encoded, counts, settings, progress))
    pairs = table.drop(columns=[FINITE_F1, "proven"])
    about_values = _odd_values(pairs) + _sampling(pairs, counts, settings.max_rows) + _graph_sampling(pairs)
    notices = merged(encoded.notices, warnings, about_values + _unproven(pairs[~table["proven"]]))
    progress("Done", 1.0)
    return Profile(pairs, notices, settings, counts, table[FINITE_F1].to_numpy())


def _measure_target(
    target: str, encoded: Encoded, warnings: list[Notice], settings: Settings, progress: Progress
) -> Profile:
    surface = Surface(encoded, settings.seed, settings.max_rows)
    row = {"target": target, **regression_row(surface, settings.measures, progress)}
    sampled = [_sampled(quoted(target), row["rows"])] if row["rows"] < len(encoded.labels) else []
    notices = merged(encoded.notices, warnings, regression_notices(encoded, surface), sampled)
    progress("Done", 1.0)
    return Profile(pd.DataFrame([row]), notices, settings, {}, np.empty(0), len(encoded.labels))


def _measure_pairs(
    encoded: Encoded, counts: dict[str, int], settings: Settings, progress: Progress
) -> list[Row]:
    pairs, maker = class_pairs(encoded), PairMaker(encoded, settings.scale, settings.seed, settings.max_rows)
    rows = {(a, b): min(counts[a] + counts[b], settings.max_rows or len(encoded.labels)) for a, b in pairs}
    seconds = {pair: pair_seconds(rows[pair], len(encoded.features)) for pair in pairs}
    total, done = sum(seconds.values()), 0.0
    short = [pair for pair in pairs if len(pairs) > 1 and _SIDE_BY_SIDE[0] < seconds[pair] < _SIDE_BY_SIDE[1]]
    tiny = [pair for pair in pairs if seconds[pair] < _TINY and set(settings.measures) <= set(PAPER)]
    # The first pair goes alone, and reports its steps while the compiled code loads.
    batches = [tiny[at : at + _BATCH] for at in range(1, len(tiny), _BATCH)]
    measured: dict[Pair, Row] = {}
    grouped = {*short, *tiny[1:]}
    for pair in (pair for pair in pairs if pair not in grouped):
        part = within(progress, min(done / total, 1), min((done + seconds[pair]) / total, 1))
        if len(pairs) > 1:
            part = _noting(part, f"pair {len(measured) + 1:,} of {len(pairs):,}")
        measured[pair] = _measure_pair(maker, settings, part, pair)
        done += seconds[pair]
    results = chain(
        in_threads(partial(_measure_pair, maker, settings, silent), short),
        chain.from_iterable(_measure_batch(maker, settings, batch) for batch in batches),
    )
    for pair, row in zip(short + tiny[1:], results, strict=True):
        measured[pair] = row
        done += seconds[pair]
        progress(f"Measuring pair {len(measured):,} of {len(pairs):,}", min(done / total, 1))
    return [measured[pair] for pair in pairs]


def _noting(progress: Progress, note: str) -> Progress:
    return lambda step, done: progress(f"{step}, {note}", done)


def _measure_pair(maker: PairMaker, settings: Settings, progress: Progress, pair: Pair) -> Row:
    progress("Ordering the rows", 0.0)
    problem = maker.problem(*pair)
    paper_share = 1.0 if set(settings.measures).isdisjoint(SURVEY) else _PAPER_SHARE_BESIDE_SURVEY
    geometry = Geometry(problem, within(progress, 0, paper_share))
    if NEED_NEIGHBOURS.intersection(settings.measures):
        geometry.prepare()
    row = pair_row(geometry, settings.measures, within(progress, paper_share, 1))
    return _labelled(geometry, row)


def _measure_batch(maker: PairMaker, settings: Settings, pairs: list[Pair]) -> Iterable[Row]:
    geometries = [Geometry(maker.problem(*pair)) for pair in pairs]
    return map(_labelled, geometries, paper_rows(geometries, settings.measures))


def _labelled(geometry: Geometry, row: Row) -> Row:
    problem = geometry.problem
    return {"class_a": problem.class_a, "class_b": problem.class_b, **row, "proven": geometry.plane.proven}


# measure, which values, code, what is said of the pairs that have them, advice
_ODD_VALUES = (
    (
        "F1",
        np.isinf,
        "infinite-f1",
        "F1 is infinite for {}: a feature is constant within each class and differs between them.",
        "Check that no feature gives the label away, and that the classes have enough rows.",
    ),
    (
        "L1",
        np.isinf,
        "infinite-l1",
        "L1 is infinite for {}: all rows are the same point, so the bounding box has no diagonal.",
        "Add a feature that varies.",
    ),
    (
        "N2",
        np.isinf,
        "infinite-n2",
        "N2 is infinite for {}: every row has an identical row in the other class.",
        "These features cannot tell those rows apart; add others.",
    ),
    (
        "N2",
        np.isnan,
        "undefined-n2",
        "N2 is undefined for {}: every nearest row, in either class, is at distance 0, which gives 0/0.",
        "Read N3 instead, or add features that tell the rows apart.",
    ),
    (
        "survey_N2",
        np.isnan,
        "undefined-n2",
        "survey_N2 is undefined for {}: every nearest row, in either class, is at distance 0.",
        "Read survey_N3 instead, or add features that tell the rows apart.",
    ),
)


def _odd_values(pairs: pd.DataFrame) -> list[Notice]:
    notices = []
    for name, is_odd, code, message, advice in _ODD_VALUES:
        if name in pairs and (odd := is_odd(pairs[name].to_numpy())).any():
            notices.append(Notice(code, "warning", message.format(_named(pairs[odd])), advice, "measures"))
    return notices


def _sampling(pairs: pd.DataFrame, class_counts: dict[str, int], max_rows: int | None) -> list[Notice]:
    if max_rows is None:
        return []
    sampled = pairs[pairs["class_a"].map(class_counts) + pairs["class_b"].map(class_counts) > max_rows]
    return [] if sampled.empty else [_sampled(_named(sampled), max_rows)]


def _sampled(problems: str, rows: int) -> Notice:
    message = f"The values for {problems} are of a seeded stratified sample of {rows:,} rows."
    advice = "Several measures depend on the number of rows; measure every row for the exact values."
    return Notice("sampled", "warning", message, advice, "measures")


def _graph_sampling(pairs: pd.DataFrame) -> list[Notice]:
    names, sampled = [name for name in GRAPH_MEASURES if name in pairs], pairs[pairs["rows"] > GRAPH_ROWS]
    if not names or sampled.empty:
        return []
    message = (
        f"For {_named(sampled)}, the graph behind {', '.join(names)} "
        f"is of a seeded sample of {GRAPH_ROWS:,} rows."
    )
    advice = "Try another seed to see how much that matters."
    return [Notice("graph-sampled", "warning", message, advice, "survey")]


def _unproven(pairs: pd.DataFrame) -> list[Notice]:
    if pairs.empty:
        return []
    message = f"No solver could prove the plane optimal for {_named(pairs)}, so L1 may be too high."
    advice = "Take logarithms of features that span many orders of magnitude."
    return [Notice("unproven-plane", "warning", message, advice, "measures")]


def _named(pairs: pd.DataFrame) -> str:
    return listed([f"{a} vs {b}" for a, b in zip(pairs["class_a"], pairs["class_b"], strict=True)])
