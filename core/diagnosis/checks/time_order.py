"""The problem changes with time, so a model that has seen the future is flattered."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import stats

from ...base.arrays import Floats, Ints
from ...base.wording import quoted
from ...engine.scores import in_words, shown_score
from ..basis import Basis
from ..findings import Action, Finding
from ..periods import late_classes, pooling_credit
from ..runs import Runs
from .check import PAGE, Check, Scope
from .split_cost import FEWEST_ROWS, MOST_TRIED, costs_clearly, reported_cost

if TYPE_CHECKING:
    from ..study import Study

_TIME_NAMES = re.compile(r"(?i)(.*[\W_])?(date|datetime|timestamp)|time|year|period")
# Dates of a life before the row, and dates that are filled in after its outcome.
_OTHER_NAMES = re.compile(
    r"(?i)birth|born|dob|built|manufactur|cancel|churn|death|died|discharg|resol[uv]|closed|closing|terminat"
    r"|updated|modified|(^|[\W_])(last|end|exit)([\W_]|date|$)"
)
# A time with fewer values is a duration or the number of a visit, unless they are years.
_FEWEST_TIMES = 30
_FIRST_YEAR, _LAST_YEAR = 1900, 2100
# Few old things are still about, so the older half of years of manufacture spans this many times the newer.
_LONG_TAIL = 2.5
# A number that is only called time or period is a duration, unless it is in order, or counts seconds since
# 1970, or is this near to evenly spread.
_BARE_NAMES, _EPOCH, _EVEN = ("time", "period"), 1e8, 0.15
_UNEVEN = 0.2  # the gap between the classes' shares of rows that lack a date, or have the commonest one


def _settle(runs: Runs, basis: Basis) -> Basis:
    if runs.data.time is not None or len(runs.table(basis)) < FEWEST_ROWS:
        return basis
    for name in _tried(runs, basis):
        trial = replace(basis, time=name)
        if costs_clearly(runs, trial, "time") and np.ptp(runs.quick(trial).held.table.targets):
            return trial
    return basis


def _tried(runs: Runs, basis: Basis) -> list[str]:
    return [name for name in runs.once(_candidates) if name != basis.group][:MOST_TRIED]


def _candidates(runs: Runs) -> list[str]:
    data, encoded = runs.data, runs.data.encoded()
    found = {
        str(name): cells.iloc[encoded.rows] for name, cells in data.beside.items() if cells.dtype.kind == "M"
    }
    if len(encoded.features) > 1 or encoded.content is not None:
        for at, name in enumerate(encoded.features):
            if (
                at not in encoded.levels
                and _TIME_NAMES.fullmatch(name)
                and _is_clock(name, encoded.matrix[:, at])
            ):
                found[name] = pd.Series(encoded.column(at).values)
    return [
        name
        for name, cells in found.items()
        if not (_OTHER_NAMES.search(name) or _follows_the_outcome(cells, encoded.labels))
    ]


def _is_clock(name: str, values: Floats) -> bool:
    distinct, middle = np.unique(values), np.median(values)
    is_in_order = pd.Series(values).is_monotonic_increasing or pd.Series(values).is_monotonic_decreasing
    if len(distinct) > 2 and distinct[0] >= _FIRST_YEAR and distinct[-1] <= _LAST_YEAR:
        return bool(is_in_order or middle - distinct[0] <= _LONG_TAIL * (distinct[-1] - middle + 1))
    if len(distinct) < _FEWEST_TIMES:
        return False
    if is_in_order or name.lower() not in _BARE_NAMES or distinct[0] >= _EPOCH:
        return True
    return bool(
        stats.kstest(values, "uniform", (distinct[0], np.ptp(distinct)), method="asymp").statistic <= _EVEN
    )


def _follows_the_outcome(cells: "pd.Series[Any]", labels: Ints) -> bool:
    """Where the outcome has not come, such a date is missing, or holds a stand-in such as the export's."""
    marks = [cells.isna()]
    if cells.nunique() >= _FEWEST_TIMES:
        marks.append(cells == cells.mode().iloc[0])
    shares = pd.concat(marks, axis=1).groupby(labels).mean()[np.bincount(labels) >= FEWEST_ROWS // 3]
    return bool(((shares.max() - shares.min()) >= _UNEVEN).any())


def _report(study: "Study") -> Iterator[Finding]:
    if study.basis.time:
        yield from _drift(study)
    if column := study.basis.time or next(iter(_tried(study.runs, study.basis)), None):
        yield from _late(study, column)


def _drift(study: "Study") -> Iterator[Finding]:
    cost, is_given = reported_cost(study.runs, study.basis, "time"), bool(study.runs.given.time)
    pooling = pooling_credit(study)
    if is_given and not (cost.is_clear or pooling):
        return
    column, metric = str(study.basis.time), cost.showing(study.metric)
    yield Finding(
        "time-order",
        "info" if is_given else "warning",
        f"The problem changes with {quoted(column)}. The later rows get {in_words(metric, cost.honest)} "
        f"from a model of the past, and {shown_score(metric, cost.shuffled)} when all rows are shuffled. "
        f"{pooling}".strip(),
        "The scores here are forward in time, with that column left out. Test your own model on later rows "
        "too, and expect to refit it.",
        PAGE,
        ("time",),
        [column],
        title="The future is harder than the past",
        evidence=cost.evidence(metric, "Forward in time"),
        actions=(Action("The order does not matter", {"time": False}),),
    )


def _late(study: "Study", column: str) -> Iterator[Finding]:
    if study.given.time is False or not (message := late_classes(study.given, column)):
        return
    yield Finding(
        "late-class",
        "info",
        message,
        "No model of the time before could have named such a class. Check whether the labels changed.",
        PAGE,
        columns=[column],
        title="A class first appears late",
    )


def _scope(study: "Study") -> Scope | None:
    if study.basis.time:
        return None
    obstacle = "" if _tried(study.runs, study.basis) else "no date"
    if study.given.time is False:
        obstacle = "you said that it does not matter"
    return Scope("drift in time", "too few rows" if len(study.table) < FEWEST_ROWS else obstacle)


CHECK = Check(("time-order", "late-class"), 6, _report, _settle, _scope)
