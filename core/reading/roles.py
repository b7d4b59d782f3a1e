"""Guess what each column is, and say why."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from ..base.wording import counted
from . import names
from .table import ParsedColumn

Role = Literal["label", "number", "category", "id", "text", "date", "empty", "constant", "ignore"]
FEATURES = ("number", "category")

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[ap]m)?\s*(?:z|utc|gmt|[-+]\d\d:?\d\d)?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}|(?:19|20)\d\d-[01]\d"
    rf"|\d\d?\.?[-/ ]{_MONTH}[-/ ,]+\d{{2,4}}|{_MONTH}[- ](?:\d\d?,? )?\d{{4}}"
)
_DATE = rf"(?i)^(?:(?:[a-z]{{3,9}},? )?(?:{_DAY})(?:[t, ]+{_TIME})?|{_TIME})$"
# Spreadsheet day numbers, yyyymmdd, and Unix seconds and milliseconds.
_DATE_RANGES = ((20_000, 60_000), (19_000_101, 21_001_231), (5e8, 4e9), (5e11, 4e12))
_SAMPLED_WORDS = 500


@dataclass(frozen=True)
class Guess:
    role: Role
    reason: str
    counts_rows: bool = False


def guess_role(column: ParsedColumn, *, is_first: bool, is_named: bool) -> Guess:
    declared = column.raw.declared
    if declared == "nested":
        return Guess("ignore", "its cells hold lists or records")
    if not column.filled_count and not (column.raw.categories and column.text.null_count < len(column.text)):
        return Guess("empty", "it has no values")
    if is_named and not column.raw.name.strip() and 2 * column.filled_count < len(column.numbers):
        return Guess("text", "it has no name and few cells, like remarks in a margin")
    if declared == "date":
        return Guess("date", "the file declares it a date")
    if declared == "id":
        return Guess("id", "it is the table's index")
    if plain_role(column).role == "number":
        return _numeric_id(column, is_first, is_named) or _numeric_date(column) or plain_role(column)
    return _textual(column) or plain_role(column)


def plain_role(column: ParsedColumn) -> Guess:
    """The column as a feature: numbers or categories."""
    if column.raw.categories:
        return Guess("category", f"the file declares {counted(len(column.raw.categories), 'value')}")
    if not column.word_count:
        missing = len(column.numbers) - column.number_count
        return Guess("number", f"numbers, {missing:,} missing" if missing else "every cell is a number")
    if column.raw.declared == "number" or _has_stray_words(column):
        return Guess("number", f"numbers, apart from {counted(column.word_count, 'cell')} of text")
    return Guess("category", counted(column.distinct_count, "different value"))


def _has_stray_words(column: ParsedColumn) -> bool:
    """Words among measurements are slips or remarks; among a few codes, as in 2, 4, more, they are codes."""
    if column.number_count < 2:
        return False
    share = column.word_count / column.filled_count
    if len(column.distinct_numbers) > 10 or not column.is_whole:
        return share <= 0.1 or (len(column.distinct_words) <= 5 and share <= 0.6)
    return column.word_count == 1 or share <= 0.02 or (column.word_count <= 3 and share <= 0.1)


def _numeric_id(column: ParsedColumn, is_first: bool, is_named: bool) -> Guess | None:
    name = column.name
    says_so = names.says_id(name) or names.says_row_names(name)
    if not (says_so or is_first or names.hints_at_id(name)) or not column.is_whole:
        return None
    values, count = column.distinct_numbers, column.number_count
    if says_so and (len(values) > count / 2 or (names.says_id(name) and len(values) > 20)):
        return Guess("id", "its name says so, and its values seldom repeat")
    if count < 10 or names.says_feature(name) or len(values) < 0.9 * count:
        return None
    counts_rows = len(values) == count and values[0] >= 0 and np.ptp(values) == count - 1
    if counts_rows and (count >= 20 or names.hints_at_id(name)):
        return Guess("id", "it counts the rows", counts_rows=True)
    if names.hints_at_id(name) and name != "X":
        return Guess("id", "its name suggests it, and its whole numbers hardly repeat")
    if is_first and not is_named and np.median(values) >= 100_000:
        return Guess("id", "it comes first and holds long whole numbers that hardly repeat")
    return None


def _numeric_date(column: ParsedColumn) -> Guess | None:
    if not names.says_date(column.name):
        return None
    low, high = column.distinct_numbers[[0, -1]]
    if any(start <= low and high <= end for start, end in _DATE_RANGES):
        return Guess("date", "its name and its range are those of dates stored as numbers")
    return None


def _textual(column: ParsedColumn) -> Guess | None:
    distinct, count = column.distinct_count, column.filled_count
    is_declared = bool(column.raw.categories)
    sample = column.distinct_words[:_SAMPLED_WORDS]
    if not is_declared and _are_dates(column):
        return Guess("date", "its cells are dates or times")
    if distinct == 1 and count == len(column.numbers) > 1 and not is_declared:
        return Guess("constant", "every row has the same text")
    says_id = names.says_id(column.name) or names.says_row_names(column.name)
    if says_id and (distinct > count / 2 or distinct > 20):
        return Guess("id", "its name says so, and its values seldom repeat")
    if not _too_varied(distinct, count, is_declared):
        return None
    has_spaces = pc.any(pc.match_substring(sample, " ")).as_py()
    if distinct >= 0.95 * len(column.numbers) and not has_spaces:
        return Guess("id", "nearly every row has its own value")
    return Guess("text", f"{distinct:,} different values in {count:,} cells are too many for categories")


def _are_dates(column: ParsedColumn) -> bool:
    sample = column.distinct_words[:_SAMPLED_WORDS]
    if not len(sample) or not any(c.isdigit() for c in sample[len(sample) // 2].as_py()):
        return False
    return bool(pc.mean(pc.match_substring_regex(sample, _DATE)).as_py() >= 0.8)


def _too_varied(distinct: int, count: int, is_declared: bool) -> bool:
    if (distinct >= 8 and distinct >= 0.9 * count) or (distinct > 20 and distinct > count / 2):
        return True
    return not is_declared and (distinct > 1000 or (distinct > 100 and distinct > count / 5))
