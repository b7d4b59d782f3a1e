"""The problem changes with time, so a model that has seen the future is flattered."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...base.wording import quoted
from ...data.dataset import Dataset
from ...engine.scores import in_words, shown_score
from ..basis import Basis
from ..findings import Action, Finding
from ..runs import Runs
from .check import PAGE, Check
from .split_cost import FEWEST_ROWS, MOST_TRIED, costs_clearly, reported_cost

if TYPE_CHECKING:
    from ..study import Study

_TIME_NAMES = re.compile(r"(?i)(.*[\W_])?(date|datetime|timestamp)|time|year|period")
_BIRTH_NAMES = re.compile(r"(?i)birth|born|dob")
# A time with fewer values is a duration or the number of a visit, unless they are years.
_FEWEST_TIMES = 30
_FIRST_YEAR, _LAST_YEAR = 1900, 2100


def _settle(runs: Runs, basis: Basis) -> Basis:
    if runs.data.time is not None or len(runs.table(basis)) < FEWEST_ROWS:
        return basis
    for name in [each for each in _candidates(runs.data) if each != basis.group][:MOST_TRIED]:
        trial = replace(basis, time=name)
        if costs_clearly(runs, trial, "time") and np.ptp(runs.quick(trial).held.table.targets):
            return trial
    return basis


def _candidates(data: Dataset) -> Iterator[str]:
    dates = [str(name) for name, cells in data.beside.items() if cells.dtype.kind == "M"]
    yield from (name for name in dates if not _BIRTH_NAMES.search(name))
    encoded = data.encoded()
    if len(encoded.features) < 2 and encoded.content is None:
        return
    for at, name in enumerate(encoded.features):
        if at not in encoded.levels and _TIME_NAMES.fullmatch(name) and not _BIRTH_NAMES.search(name):
            distinct = np.unique(encoded.matrix[:, at])
            are_years = len(distinct) > 2 and distinct[0] >= _FIRST_YEAR and distinct[-1] <= _LAST_YEAR
            if are_years or len(distinct) >= _FEWEST_TIMES:
                yield name


def _report(study: "Study") -> Iterator[Finding]:
    if not study.basis.time:
        return
    cost, is_given = reported_cost(study.runs, study.basis, "time"), bool(study.runs.given.time)
    if is_given and not cost.is_clear:
        return
    column, metric = str(study.basis.time), cost.showing(study.metric)
    yield Finding(
        "time-order",
        "info" if is_given else "warning",
        f"The problem changes with {quoted(column)}. The later rows get {in_words(metric, cost.honest)} "
        f"from a model of the past, but {shown_score(metric, cost.shuffled)} when all rows are shuffled.",
        "The scores here are forward in time, with that column left out. Test your own model on later rows "
        "too, and expect to refit it.",
        PAGE,
        ("time",),
        [column],
        title="The future is harder than the past",
        evidence=cost.evidence(metric, "Forward in time"),
        actions=(Action("The order does not matter", {"time": False}),),
    )


CHECK = Check(("time-order",), 6, _report, _settle)
