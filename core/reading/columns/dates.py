"""Dates and times as people write them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .. import names
from ..cells.table import as_mask, matches, rewritten
from .column import ParsedColumn

Moments = NDArray[np.datetime64]

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}|(?:19|20)\d\d-[01]\d"
    rf"|\d\d?\.?[-/ ]{_MONTH}[-/ ,]+\d{{2,4}}|{_MONTH}[- ](?:\d\d?,? )?\d{{4}}"
)
_PARTS = (
    rf"^(?:(?:[a-z]{{3,9}},? )??(?P<day>{_DAY}|\d{{4}}-?q[1-4]))?[t, ]*"
    r"(?:(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?\s*(?P<half>[ap]m)?\s*"
    r"(?:z|utc|[a-z]{2,3}t)?(?:(?P<sign>[-+])(?P<east>\d\d?):?(?P<east_minute>\d\d)?)?)?$"
)
# Other spellings, in lower case, become one of those above.
_RESPELLINGS = {
    r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일] ?": r"\1-\2-\3 ",
    r"^(\d{4}) ?(?:/|[年년] ?)(0?[1-9]|1[0-2]) ?[月월]?$": r"\1-\2-1",
    r"^(0?[1-9]|1[0-2])/((?:19|20)\d\d)$": r"\2-\1-1",
    r"^((?:19|20)\d\d)([01]\d)([0-3]\d)t([0-2]\d)([0-5]\d)([0-5]\d)": r"\1-\2-\3 \4:\5:\6",
    r"(\d)(?:st|nd|rd|th)\b(?: of)?": r"\1",
    rf"^(\d\d?)({_MONTH})(\d\d(?:\d\d)?)\b:?": r"\1 \2 \3 ",
    rf"^(\d{{4}})[-/ ]({_MONTH})[-/ ](\d\d?)\b": r"\3 \2 \1",
    rf"^({_MONTH})(?:[-/']|\s'|/?(\d\d))(\d\d)$": r"1 \1 \2\3",
    rf"^({_MONTH})[-/](\d\d?)[-/](\d{{2,4}})\b": r"\2 \1 \3",
    rf"^(?:[a-z]{{3}} )?({_MONTH}) +(\d\d?) (\d\d:.*) (\d{{4}})$": r"\2 \1 \4 \3",
    r"^(\d{1,4})\. ?(\d\d?)\. ?(\d{1,4})\.?( |$)": r"\1.\2.\3\4",
    r"(\d{4})(?::|,? at | - )(\d\d?:\d\d)": r"\1 \2",
    r"\s+$": "",
    **{r"mär\w*": "mar", "mai": "may", r"okt\w*": "oct", r"dez\w*": "dec"},
}
_YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.](\d+)$"
_MONTH_FIRST = {"day": r"\2/\1/\3", "month": r"\1/\2/\3", "year": r"\2/\3/\1"}
# Tables hold more births from 1940 on than days from 2040 on.
_LAST_CENTURY = r"([-/ ,])([4-9]\d)$"
_SAMPLED_WORDS, _LONGEST_DATE = 500, 80
_DATED_SHARE = 0.8  # of a column's different words; the rest may be remarks such as "pending"
# The ranges of spreadsheet day numbers, yyyymmdd, and Unix seconds and milliseconds.
_NUMBERED = {
    "days": (20_000, 60_000),
    "digits": (19_000_101, 21_001_231),
    "s": (5e8, 4e9),
    "ms": (5e11, 4e12),
}
_SPREADSHEET_DAYS_TO_1970 = 25_569


@dataclass(frozen=True, eq=False)
class Dates:
    """`moments` are in UTC where a cell names its zone, and NaT where it is no date."""

    moments: Moments
    # A cell such as 01/02/2024, if nothing shows whether the day or the month comes first.
    doubtful_cell: str | None = None
    # What comes first: "day", "month" or "year". None where no cell depends on it.
    order: str | None = None


def are_dates(column: ParsedColumn) -> bool:
    sample = pc.utf8_slice_codeunits(column.distinct_words[:_SAMPLED_WORDS], 0, _LONGEST_DATE)
    if not len(sample) or not any(c.isdigit() for c in sample[len(sample) // 2].as_py()):
        return False
    # Quarters serve as the time if they are chosen, but are as often a feature.
    is_date = matches(_respelt(sample), _PARTS) & matches(sample, r"^[^qQ]*\d[^qQ]*$")
    return bool(is_date.mean() >= _DATED_SHARE)


def numbering(column: ParsedColumn) -> str | None:
    """How the numbers stand for dates, if the column is called or declared a date and their range fits."""
    if not (names.says_date(column.name) or column.raw.declared == "date") or not column.number_count:
        return None
    low, high = column.distinct_numbers[[0, -1]]
    return next((unit for unit, (start, end) in _NUMBERED.items() if start <= low and high <= end), None)


def parse_dates(column: ParsedColumn, order: str | None = None) -> Dates:
    """`order` is that of a training set, which holds unless a day above 12 shows the other."""
    if column.number_count > column.word_count and (unit := numbering(column)):
        return Dates(_from_numbers(pd.Series(column.numbers), unit))
    cells = pc.utf8_trim_whitespace(column.text)
    moments = _moments(cells.to_pandas(), "ISO8601")
    rest = np.flatnonzero(np.isnat(moments) & column.is_word)
    if not len(rest):
        return Dates(moments)
    parts = pc.extract_regex(_respelt(cells.take(rest)), _PARTS)
    rest, parts = rest[as_mask(parts.is_valid())], parts.drop_null()
    # There are few different days, so the slow reading of any spelling is affordable for them.
    days = parts.field("day").dictionary_encode()
    written, clock = days.dictionary.to_pandas(), _clock(parts)
    fields = written.str.extract(_YEAR_LAST).astype(float).dropna()
    first, second = fields[0], fields[1]

    def read(order: str) -> Moments:
        return np.asarray(_days(written, order)[days.indices] + clock)

    doubtful, doubtful_cell = written[first.index[(first != second) & (first <= 12) & (second <= 12)]], None
    shown = {"day": (first > 12).sum(), "month": (second > 12).sum()}
    if order == "year" and (fields[2] > 31).any():
        order = None
    if order is None and _has_year_first(fields):
        order, doubtful_cell = "year", written[fields.index[0]]
    elif order != "year" and any(shown.values()):
        order = max(shown, key=lambda name: shown[name])
        doubtful_cell = next(iter(doubtful), None) if all(shown.values()) else None
    elif order is None and written[first.index].str.contains(r"\.").any():
        order = "day"  # Only those who put the day first write dots.
    elif order is None and len(doubtful):
        order = "day" if _is_sorted(read("day")) or not _is_sorted(read("month")) else "month"
        doubtful_cell = doubtful.iloc[0]
    moments[rest] = read(order or "day")
    return Dates(moments, doubtful_cell, order)


def _has_year_first(fields: pd.DataFrame) -> bool:
    """As in 24/01/31: the last field runs through the days of a month, and the first has far fewer values."""
    first, second, last = (fields[at] for at in range(3))
    are_days = bool(last.between(1, 31).all() and last.max() >= 28 and (second <= 12).all())
    return are_days and 2 * first.nunique() <= last.nunique() and first.min() > 1


def _respelt(cells: pa.Array) -> pa.Array:
    distinct = pc.utf8_lower(cells).dictionary_encode()
    return rewritten(distinct.dictionary, _RESPELLINGS).take(distinct.indices)


def _moments(cells: "pd.Series[str]", form: str) -> Moments:
    moments = pd.to_datetime(cells, format=form, errors="coerce", utc=True).dt.tz_localize(None)
    return moments.to_numpy().astype("datetime64[us]")


def _from_numbers(numbers: "pd.Series[float]", unit: str) -> Moments:
    if unit == "digits":
        return _moments(numbers.round().astype("Int64").astype("str"), "%Y%m%d")
    seconds = {"days": (numbers - _SPREADSHEET_DAYS_TO_1970) * 86_400, "s": numbers, "ms": numbers / 1000}
    return (seconds[unit].to_numpy() * 1000).round().astype("datetime64[ms]").astype("datetime64[us]")


def _days(written: "pd.Series[str]", order: str) -> Moments:
    """A time of day without a day falls on the first day of 1970."""
    written = written.str.replace(_YEAR_LAST, _MONTH_FIRST[order], regex=True)
    written = written.str.replace(_LAST_CENTURY, r"\g<1>19\2", regex=True)
    return _moments(written.str.replace(r"([a-z]{3})[a-z]+", r"\1", regex=True).replace("", "1970"), "mixed")


def _clock(parts: pa.StructArray) -> NDArray[np.timedelta64]:
    def number(name: str) -> NDArray[np.float64]:
        digits = pc.utf8_lpad(pc.replace_substring(parts.field(name), ",", "."), 1, "0")
        return np.asarray(digits.cast(pa.float64()))

    def holds(name: str, text: str) -> NDArray[np.bool_]:
        return as_mask(pc.equal(parts.field(name), text))

    hours = np.where(holds("half", ""), number("hour"), number("hour") % 12 + 12 * holds("half", "pm"))
    east = (60 * number("east") + number("east_minute")) * np.where(holds("sign", "-"), -1, 1)
    seconds = 60 * (60 * hours + number("minute") - east) + number("second")
    return np.asarray(seconds * 1e6).round().astype("timedelta64[us]")


def _is_sorted(moments: Moments) -> bool:
    return bool((moments[1:] >= moments[:-1]).all() or (moments[1:] <= moments[:-1]).all())
