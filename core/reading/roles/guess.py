"""Guess what each column is, and say why."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...base.wording import counted
from .. import names
from ..columns.column import ParsedColumn
from ..columns.dates import are_dates, numbering

Role = Literal[
    "label",
    "number",
    "category",
    "id",
    "group",
    "time",
    "text",
    "prediction",
    "vector",
    "names",
    "date",
    "empty",
    "constant",
    "nested",
    "ignore",
]
FEATURES = ("number", "category")
# Kept beside the features. "names" are words that are neither categories nor sentences.
BESIDE = ("id", "group", "time", "text", "names", "date")

_SAMPLED_WORDS, _SAMPLED_CHARACTERS = 500, 1000
# Scripts that put no space between words.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
# Up to so many whole numbers may be codes, and more than so many values are seldom categories.
_FEW_CODES, _MANY_VALUES = 10, 20
# The shares of words that are slips: among codes, where a word is more often meant, and among measurements.
_SLIPS_AMONG_CODES, _SLIPS, _FEW_SLIPS = 0.02, 0.1, 3
# A few remarks, such as "below the limit", may recur in far more of the cells.
_FEW_REMARKS, _REMARKED_SHARE = 5, 0.6
# The shares of different values in a column that hardly repeats, and in one that names its rows.
_HARDLY_REPEATING, _OWN_VALUES = 0.9, 0.95
# Fewer numbers or words than these all differ by luck, and fewer rows count up by luck.
_FEWEST_IDS, _FEWEST_NAMES, _FEWEST_COUNTED = 10, 8, 20
_LONG_NUMBER = 100_000  # more like a serial number than a measurement
# Stock phrases repeat, yet among so many their words say more than each would as a category.
_MANY_PHRASES, _VERY_MANY_PHRASES, _USES_OF_A_PHRASE = 100, 1000, 5
# The mean words of a text, by what the column's name says. Fewer do if enough are not capitalised.
_WORDS_IF_CALLED_TEXT, _WORDS_IF_CALLED_NAME, _WORDS = 1.5, 10, 6
_LOWER_CASE_WORDS, _LOWER_CASE_SHARE = 2.5, 0.4


@dataclass(frozen=True)
class Guess:
    role: Role
    reason: str
    counts_rows: bool = False


def guess_role(column: ParsedColumn, *, is_first: bool, is_named: bool) -> Guess:
    declared = column.raw.declared
    if column.raw.vectors is not None:
        return Guess("vector", f"each cell is a list of {column.raw.vectors.shape[1]:,} numbers")
    if declared == "nested":
        return Guess("nested", "its cells hold records, or lists that are not vectors of one length")
    if declared == "unused":
        return Guess("ignore", "the file declares that it is no feature")
    if not column.filled_count and not (column.raw.categories and column.text.null_count < len(column.text)):
        return Guess("empty", "it has no values")
    if is_named and not column.raw.name.strip() and 2 * column.filled_count < len(column.numbers):
        return Guess("names", "it has no name and few cells, like remarks in a margin")
    if declared == "date":
        return Guess("date", "the file declares it a date")
    if declared == "id":
        return Guess("id", "it is the table's index")
    if declared == "meta":
        is_text = column.word_count and are_sentences(column.name, column.distinct_words[:_SAMPLED_WORDS])
        return Guess("text" if is_text else "names", "the file declares that it only describes the rows")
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
    if len(column.distinct_numbers) > _FEW_CODES or not column.is_whole:
        return share <= (_REMARKED_SHARE if len(column.distinct_words) <= _FEW_REMARKS else _SLIPS)
    return column.word_count == 1 or share <= (
        _SLIPS if column.word_count <= _FEW_SLIPS else _SLIPS_AMONG_CODES
    )


def _numeric_id(column: ParsedColumn, is_first: bool, is_named: bool) -> Guess | None:
    name = column.name
    says_so = names.says_id(name) or names.says_row_names(name)
    if not (says_so or is_first or names.hints_at_id(name)) or not column.is_whole:
        return None
    values, count = column.distinct_numbers, column.number_count
    if says_so and (len(values) > count / 2 or (names.says_id(name) and len(values) > _MANY_VALUES)):
        return Guess("id", "its name says so, and its values seldom repeat")
    if (
        count < _FEWEST_IDS
        or len(values) < _HARDLY_REPEATING * count
        or names.says_feature(name)
        or name.isdigit()
    ):
        return None
    counts_rows = len(values) == count and values[0] >= 0 and np.ptp(values) == count - 1
    if counts_rows and (count >= _FEWEST_COUNTED or names.hints_at_id(name)):
        return Guess("id", "it counts the rows", counts_rows=True)
    if names.hints_at_id(name) and name != "X":
        return Guess("id", "its name suggests it, and its whole numbers hardly repeat")
    if is_first and not is_named and np.median(values) >= _LONG_NUMBER:
        return Guess("id", "it comes first and holds long whole numbers that hardly repeat")
    return None


def _numeric_date(column: ParsedColumn) -> Guess | None:
    reason = "its name and its range are those of dates stored as numbers"
    return Guess("date", reason) if numbering(column) else None


def _textual(column: ParsedColumn) -> Guess | None:
    distinct, count = column.distinct_count, column.filled_count
    is_declared = bool(column.raw.categories)
    sample = column.distinct_words[:_SAMPLED_WORDS]
    if not is_declared and are_dates(column):
        return Guess("date", "its cells are dates or times")
    if distinct == 1 and count == len(column.numbers) > 1 and not is_declared:
        return Guess("constant", "every row has the same text")
    says_id = names.says_id(column.name) or names.says_row_names(column.name)
    if says_id and distinct > min(count / 2, _MANY_VALUES):
        return Guess("id", "its name says so, and its values seldom repeat")
    nearly_all_differ = distinct >= max(_FEWEST_NAMES, _HARDLY_REPEATING * count)
    hardly_repeat = nearly_all_differ or distinct > max(_MANY_VALUES, count / 2)
    are_many = not is_declared and distinct > np.clip(
        count / _USES_OF_A_PHRASE, _MANY_PHRASES, _VERY_MANY_PHRASES
    )
    is_worded = column.word_count > column.number_count
    if (hardly_repeat or are_many) and is_worded and are_sentences(column.name, sample):
        return Guess("text", "its cells are sentences or phrases")
    if not hardly_repeat:
        return None
    has_spaces = pc.any(pc.match_substring(sample, " ")).as_py()
    if distinct >= _OWN_VALUES * len(column.numbers) and not has_spaces:
        return Guess("id", "nearly every row has its own value")
    return Guess("names", f"{distinct:,} different values in {count:,} cells hardly repeat")


def are_sentences(name: str, sample: pa.Array) -> bool:
    """Names and addresses are a few words with capitals, and codes hardly hold words at all."""

    def mean_count(pattern: str) -> float:
        return float(pc.mean(pc.count_substring_regex(sample, pattern)).as_py() or 0)

    sample = pc.utf8_slice_codeunits(pc.binary_join_element_wise("", sample, " "), 0, _SAMPLED_CHARACTERS)
    unspaced = mean_count(_UNSPACED) / 2
    words = mean_count(r"\s[\pP\pS]?\pL{2}") + unspaced
    if names.says_text(name):
        return words >= _WORDS_IF_CALLED_TEXT
    if names.says_name(name):
        return words >= _WORDS_IF_CALLED_NAME
    lower_case = mean_count(r"\s\p{Ll}{2}|\s\p{Lo}{2}") + unspaced
    return words >= (_LOWER_CASE_WORDS if lower_case >= _LOWER_CASE_SHARE * words else _WORDS)
