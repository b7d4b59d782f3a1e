"""The weekday, month and hour of the dates beside X, which the diagnosis's models take as categories."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from ..base.arrays import Floats, Ints
from ..base.wording import listed, quoted
from .dataset import Dataset
from .encoding import Encoded


class Cycle(NamedTuple):
    """A missing date gets the code after the `last`."""

    field: str
    days: float
    last: int


CYCLES = {
    "weekday": Cycle("day_of_week", 7, 6),
    "month": Cycle("month", 365, 12),
    "hour": Cycle("hour", 1, 23),
}
# Until it has come round again, a part only says how late a row is.
_FEWEST_TURNS = 1.9
# The labels choose the parts, so luck must hardly ever choose one. The others would only add noise.
_LUCK = 0.001
# Where the classes differ so much in how often a date is missing or holds a stand-in, the outcome wrote it.
_UNEVEN = 0.2
_FEWEST_CLASS_ROWS, _FEWEST_DATES = 10, 30


def with_date_parts(data: Dataset, barred: Collection[str] = ()) -> Dataset:
    """With those that go with the label, of the dates that the user's table holds."""
    barred, found = {*barred, data.group or "", "(time)"}, list[tuple[str, str]]()
    for name, cells in data.beside.items():
        if cells.dtype.kind != "M" or name in barred:
            continue
        dates, labels = cells.iloc[data.encoded().rows], data.encoded().labels
        if not _follows_the_outcome(dates, labels):
            found += [(str(name), part) for part in CYCLES if _tells(dates, part, labels)]
    return data if tuple(found) == data.date_parts else replace(data, date_parts=tuple(found))


def date_codes(data: Dataset) -> Floats:
    """Rows of X × date parts."""
    codes = [_codes(data.beside[name], part) for name, part in data.date_parts]
    return np.array(codes, float).reshape(len(codes), len(data.X)).T


def encoded_with_dates(data: Dataset) -> Encoded:
    """Each part comes after the features, under its date's name."""
    encoded, names = data.encoded(), [name for name, _ in data.date_parts]
    if not names:
        return encoded
    return replace(
        encoded,
        matrix=np.hstack([encoded.matrix, date_codes(data)[encoded.rows]]),
        features=(*encoded.features, *names),
        is_category=np.pad(encoded.is_category, (0, len(names)), constant_values=True),
    )


def dates_in_words(data: Dataset) -> str:
    """Such as "the weekday and hour of 'sold'"."""
    parts = {name: [part for own, part in data.date_parts if own == name] for name in data.dates}
    return listed(f"the {listed(own)} of {quoted(name)}" for name, own in parts.items())


def _codes(dates: "pd.Series[Any]", part: str) -> Ints:
    return np.asarray(getattr(dates.dt, CYCLES[part].field).fillna(CYCLES[part].last + 1), np.intp)


def _tells(dates: "pd.Series[Any]", part: str, labels: Ints) -> bool:
    known = dates.notna().to_numpy()
    if not known.any() or (dates.max() - dates.min()) / pd.Timedelta(days=CYCLES[part].days) < _FEWEST_TURNS:
        return False
    rows = known & (np.bincount(labels, known)[labels] >= _FEWEST_CLASS_ROWS)
    counts = pd.crosstab(_codes(dates, part)[rows], labels[rows])
    return min(counts.shape) > 1 and bool(stats.chi2_contingency(counts).pvalue < _LUCK)


def _follows_the_outcome(dates: "pd.Series[Any]", labels: Ints) -> bool:
    marks = [dates.isna(), *([dates == dates.mode().iloc[0]] if dates.nunique() >= _FEWEST_DATES else [])]
    shares = pd.concat(marks, axis=1).groupby(labels).mean()[np.bincount(labels) >= _FEWEST_CLASS_ROWS]
    return bool((shares.max() - shares.min() >= _UNEVEN).any())
