"""The score of each period. Pooled, a model also gets credit for telling one period from another."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..base.arrays import Ints
from ..base.wording import listed, quoted
from ..data.blocks import BLOCK
from ..data.dataset import Dataset
from ..data.encoding import time_ranks
from ..engine.scores import in_a_sentence, shown, value_of

if TYPE_CHECKING:
    from .study import Study

_PERIODS = 5
_POOLING_CREDIT = 0.03  # of the ranking metric, beyond which it is told
# A class comes late where luck would leave out so many first rows less often than this.
_LATE_BY_LUCK, _LEAST_WAIT = 1e-4, 0.25


def period_scores(study: "Study") -> pd.DataFrame | None:
    """One line for each period or block that was tested, with its `rows` and each metric."""
    if not (study.basis.time or study.basis.blocks):
        return None
    held = study.blend.held
    cells, periods = _clock(study).iloc[held.table.places], _periods(study)
    lines = {}
    for period in np.unique(periods):
        own, times = held.take(periods == period), cells[periods == period]
        table = own.table
        scores = pd.DataFrame(
            [table.task.scores(table, each, table.weights, held.table) for each in own.predictions]
        )
        if not np.ptp(table.targets):  # With one class, only the share of mistakes means anything.
            scores = scores.filter([table.task.error]).reindex(columns=scores.columns)
        name = f"Block {period + 1}" if study.basis.blocks else _span(times, table.time)
        lines[name] = {"rows": len(table), **scores.mean()}
    return pd.DataFrame.from_dict(lines, "index").rename_axis("period")


def pooling_credit(study: "Study") -> str:
    """A sentence, where the pooled score is clearly better than that within a period."""
    periods, metric = study.periods, study.table.task.ranking
    if periods is None or len(known := periods.dropna(subset=metric)) < 2:
        return ""
    pooled, within = value_of(study.blend.scores, metric), np.average(known[metric], weights=known["rows"])
    if pooled - within < _POOLING_CREDIT:
        return ""
    period = "block" if study.basis.blocks else "period"
    level = "base rate" if study.table.has_classes else "level"
    return (
        f"Within a {period} the {in_a_sentence(metric)} is only {shown(metric, within)}; the pooled "
        f"{shown(metric, pooled)} also takes credit for a {level} that changes between {period}s."
    )


def late_classes(data: Dataset, column: str) -> str:
    """A sentence on the classes that first appear long after the others by this column, if there are any."""
    if (encoded := data.encoded()).targets is not None:
        return ""
    cells = data.with_role("time", column).beside[column].iloc[encoded.rows]
    time = time_ranks(cells)
    late = {}
    for label, name in enumerate(encoded.classes):
        own = np.flatnonzero((encoded.labels == label) & (time >= 0))
        if len(own):
            first = own[time[own].argmin()]
            wait = float((time[time >= 0] < time[first]).mean())
            if wait >= _LEAST_WAIT and (1 - wait) ** len(own) < _LATE_BY_LUCK:
                late[name] = (wait, cells.iloc[first])
    if not late:
        return ""
    wait, moment = min(late.values(), key=lambda each: each[0])
    subject = "The class {} first appears" if len(late) == 1 else "The classes {} first appear"
    return (
        f"{subject.format(listed(map(quoted, late)))} late: not before {_written(moment)} "
        f"in {quoted(column)}, after {wait:.0%} of the rows."
    )


def _clock(study: "Study") -> "pd.Series[Any]":
    return study.data.beside[study.basis.time or BLOCK].iloc[study.data.encoded().rows]


def _periods(study: "Study") -> Ints:
    held = study.blend.held
    if held.table.time is None:
        return np.asarray(_clock(study).iloc[held.table.places], np.intp)
    ranks = pd.Series(held.table.time).rank(method="min").to_numpy(np.intp) - 1
    return np.asarray(ranks * _PERIODS // len(ranks), np.intp)


def _span(cells: "pd.Series[Any]", time: np.ndarray | None) -> str:
    assert time is not None
    return " to ".join(dict.fromkeys(_written(cells.iloc[at]) for at in (time.argmin(), time.argmax())))


def _written(moment: object) -> str:
    return f"{moment:.12g}" if isinstance(moment, float) else str(moment).removesuffix(" 00:00:00")
