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
    r"(?:z|utc|gmt|(?P<sign>[-+])(?P<east>\d\d):?(?P<east_minute>\d\d))?)?$"
)
# Other spellings, in lower case, become one of those above.
_RESPELLINGS = {
    r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일] ?": r"\1-\2-\3 ",
    r"^(\d{4}) ?(?:/|[年년] ?)(0?[1-9]|1[0-2]) ?[月월]?$": r"\1-\2-1",
    r"^(0?[1-9]|1[0-2])/((?:19|20)\d\d)$": r"\2-\1-1",
    r"(\d)(?:st|nd|rd|th)\b(?: of)?": r"\1",
    rf"^(\d\d?)({_MONTH})(\d\d(?:\d\d)?)\b:?": r"\1 \2 \3 ",
    rf"^(\d{{4}})[-/ ]({_MONTH})[-/ ](\d\d?)\b": r"\3 \2 \1",
    rf"^({_MONTH})(?:[-/']|\s'|/?(\d\d))(\d\d)$": r"1 \1 \2\3",
    r"\s+$": "",
    **{r"mär\w*": "mar", "mai": "may", r"okt\w*": "oct", r"dez\w*": "dec"},
}
_YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.](\d+)$"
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
    # None where no cell depends on it.
    day_first: bool | None = None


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


def parse_dates(column: ParsedColumn, day_first: bool | None = None) -> Dates:
    """`day_first` is the order of a training set, which holds unless a day above 12 shows the other."""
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
    first, second = (written.str.extract(_YEAR_LAST)[at].astype(float) for at in (0, 1))

    def read(day_first: bool) -> Moments:
        return np.asarray(_days(written, day_first)[days.indices] + clock)

    doubtful, doubtful_cell = written[first.notna() & (first != second)], None
    if days_lead := (first > 12).sum() - (second > 12).sum():
        day_first = bool(days_lead > 0)
    elif day_first is None and written[first.notna()].str.contains(r"\.").any():
        day_first = True  # Only those who put the day first write dots.
    elif day_first is None and len(doubtful):
        day_first, doubtful_cell = _is_sorted(read(True)) or not _is_sorted(read(False)), doubtful.iloc[0]
    moments[rest] = read(day_first is not False)
    return Dates(moments, doubtful_cell, day_first)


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


def _days(written: "pd.Series[str]", day_first: bool) -> Moments:
    """A time of day without a day falls on the first day of 1970."""
    written = written.str.replace(_YEAR_LAST, r"\2/\1/\3" if day_first else r"\1/\2/\3", regex=True)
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
