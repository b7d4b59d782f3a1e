"""Measure every pair of classes of a data set."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .arrays import Floats
from .checks import check
from .effort import pair_seconds
from .encoding import Encoded, encode
from .geometry.geometry import Geometry
from .measures import remarks
from .measures.catalogue import SURVEY, resolve
from .measures.compute import compute
from .measures.paper import NEED_NEIGHBOURS
from .notices import Notice, merged
from .problem import check_settings, class_pairs, make_problem
from .progress import Progress, silent, within
from .threads import in_threads, serial_blas

Pair = tuple[str, str]

# Pairs that take about this many seconds run side by side. A shorter one is mostly interpreted, so threads
# only get in each other's way; a longer one uses the threads itself, and reports its steps.
_SIDE_BY_SIDE = (0.02, 0.2)
_PAPER_SHARE_BESIDE_SURVEY = 0.1


@dataclass(frozen=True)
class Settings:
    measures: tuple[str, ...]
    scale: str
    seed: int
    categories: str
    max_rows: int | None


@dataclass(frozen=True, eq=False)
class Profile:
    """The measures of a data set: `pairs` has one row for each pair of classes."""

    pairs: pd.DataFrame
    notices: list[Notice]
    settings: Settings
    class_counts: dict[str, int]
    _finite_f1: Floats = field(repr=False)


class _Measured(NamedTuple):
    row: dict[str, object]
    finite_f1: float
    proven: bool


def measure(
    X: Any,
    y: Any,
    measures: str | Iterable[str] = "paper",
    scale: str = "none",
    seed: int = 0,
    *,
    categories: str = "codes",
    max_rows: int | None = None,
    progress: Progress = silent,
) -> Profile:
    """Measure how hard it is to tell each pair of classes apart.

    `X` is an array, a DataFrame, a list of rows or a sparse matrix, and `y` holds one label for each row.
    `measures` is "paper", "survey", "all" or a list of names; `scale` is "none", "range" or "standard";
    `categories` is "codes" or "one-hot". A pair with more than `max_rows` rows is measured on a seeded
    stratified sample. `progress` is called with a step's name and the share of the work that is done.

    >>> measure([[0], [1], [2], [10], [11], [12]], list("aaabbb")).pairs[["separable", "F3", "N3"]]
       separable   F3   N3
    0       True  1.0  0.0
    """
    check_settings(scale, seed, max_rows)
    settings = Settings(resolve(measures), scale, int(seed), categories, max_rows and int(max_rows))
    progress("Checking the data", 0.0)
    with serial_blas:
        encoded = encode(X, y, categories)
        warnings = check(encoded, scale)
        counts = dict(zip(encoded.classes, np.bincount(encoded.labels).tolist(), strict=True))
        measured = _measure_pairs(encoded, counts, settings, progress)
    pairs = pd.DataFrame([one.row for one in measured])
    about_values = remarks.odd_values(pairs) + remarks.sampling(pairs, counts, max_rows)
    about_values += remarks.graph_sampling(pairs)
    about_values += remarks.unproven(pairs[[not one.proven for one in measured]])
    notices = merged(encoded.notices, warnings, about_values)
    progress("Done", 1.0)
    return Profile(pairs, notices, settings, counts, np.array([one.finite_f1 for one in measured]))


def _measure_pairs(
    encoded: Encoded, counts: dict[str, int], settings: Settings, progress: Progress
) -> list[_Measured]:
    pairs = class_pairs(encoded)
    rows = {(a, b): min(counts[a] + counts[b], settings.max_rows or len(encoded.labels)) for a, b in pairs}
    seconds = {pair: pair_seconds(rows[pair], len(encoded.features)) for pair in pairs}
    total, done = sum(seconds.values()), 0.0
    short = [pair for pair in pairs if len(pairs) > 1 and _SIDE_BY_SIDE[0] < seconds[pair] < _SIDE_BY_SIDE[1]]
    measured: dict[Pair, _Measured] = {}
    for at, result in enumerate(in_threads(partial(_measure_pair, encoded, settings, silent), short)):
        measured[short[at]] = result
        done += seconds[short[at]]
        progress(f"Measuring pair {len(measured):,} of {len(pairs):,}", min(done / total, 1))
    for pair in (pair for pair in pairs if pair not in measured):
        part = within(progress, min(done / total, 1), min((done + seconds[pair]) / total, 1))
        if len(pairs) > 1:
            part = _noting(part, f"pair {len(measured) + 1:,} of {len(pairs):,}")
        measured[pair] = _measure_pair(encoded, settings, part, pair)
        done += seconds[pair]
    return [measured[pair] for pair in pairs]


def _noting(progress: Progress, note: str) -> Progress:
    return lambda step, done: progress(f"{step}, {note}", done)


def _measure_pair(encoded: Encoded, settings: Settings, progress: Progress, pair: Pair) -> _Measured:
    progress("Ordering the rows", 0.0)
    problem = make_problem(encoded, *pair, settings.scale, settings.seed, settings.max_rows)
    paper_share = 1.0 if set(settings.measures).isdisjoint(SURVEY) else _PAPER_SHARE_BESIDE_SURVEY
    geometry = Geometry(problem, within(progress, 0, paper_share))
    if NEED_NEIGHBOURS.intersection(settings.measures):
        geometry.prepare()
    rows, features = problem.points.shape
    facts = {"rows": rows, "features": features, "separable": geometry.plane.separable}
    values = compute(geometry, settings.measures, within(progress, paper_share, 1))
    row = {"class_a": pair[0], "class_b": pair[1], **facts, **values}
    return _Measured(row, geometry.features.finite_fisher, geometry.plane.proven)
