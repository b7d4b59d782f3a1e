"""Text cells become numbers, many at a time, each column with its own decimal mark and unit."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..cells.table import Floats, Mask, RawColumn, as_mask, matches, rewritten
from ..spellings import MISSING_NUMBER
from .column import ParsedColumn
from .units import BARE, Unit, in_one_unit, split_units

Marks = NDArray[np.int8]
# The decimal mark that a cell shows. It counts double in a cell such as 1,234, where it may mark thousands.
_POINT, _COMMA, _DOUBTFUL = 1, -1, 2
# Short columns are parsed side by side, so that a wide table costs no more than a tall one.
_BLOCK_CELLS = 200_000
_PROBES = 64
_PLAIN = r"^[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:inf|infinity))$"
_GROUPED = r"^[-+]?[1-9]\d{0,2}(?:[GROUP '’]\d{2,3})*[GROUP '’]\d{3}(?:[MARK]\d*)?$"
_MAY_BE_A_NUMBER = r"^\PN{0,9}(?:[\pN∞]|(?i:inf)).{0,60}$"
_COMMON_MISSING = pa.array(["", "?", "NA", "N/A", "null", "NULL"])
_MISSING = pa.array(sorted(MISSING_NUMBER))
_ORNAMENTS = {
    r"[\x{200b}\x{feff}]|^='?|^['\"]+|['\"]+$|/-$": "",
    "[−–]": "-",
    "∞": "inf",
    r"(\d[.,])[-—]+( ?\D*)$": r"\100\2",  # The price 12,- has no cents, and is not negative.
}
# Made plain, the power 10⁴ or the footnote of 12¹ would become one more digit.
_RAISED_DIGIT = r"\d\p{No}"
_SIGNS = {r"^\((.+)\)$": r"-\1", r"^(.+)-$": r"-\1", r"^([-+])\s+": r"\1"}


@dataclass(frozen=True, eq=False)
class _Written:
    """A column whose numbers take a lone point or comma for the decimal mark, and have any unit."""

    column: ParsedColumn
    marks: Marks
    unit_codes: NDArray[np.int32]
    units: list[Unit]

    @property
    def lead(self) -> int:
        """How many more cells show a decimal point than a decimal comma."""
        return int(np.count_nonzero(self.marks == _POINT) - np.count_nonzero(self.marks == _COMMA))


def parse_numbers(
    columns: list[RawColumn], mark: str | None, *, strict: bool, unit: str = ""
) -> Iterator[ParsedColumn]:
    """Without a `mark`, all of a column's cells decide; where they cannot, the other columns do.

    Unless `strict`, a cell that only makes sense with the other decimal mark is read with that one.
    `unit` is the one that the column has in a training set.
    """
    step = max(1, _BLOCK_CELLS // len(columns[0].cells)) if columns else 1
    written = [each for at in range(0, len(columns), step) for each in _written(columns[at : at + step])]
    leads = [each.lead for each in written]
    file_lead = sum(leads)
    for each, lead in zip(written, leads, strict=True):
        evidence = {".": _POINT, ",": _COMMA}[mark] if mark else lead or file_lead
        column = _with_mark(each.column, each.marks, evidence, strict)
        yield in_one_unit(column, each.unit_codes, each.units, unit) if each.unit_codes.any() else column


def _with_mark(column: ParsedColumn, marks: Marks, evidence: int, strict: bool) -> ParsedColumn:
    other = _POINT if evidence < 0 else _COMMA
    if len(thousands := np.flatnonzero(marks == _DOUBTFUL * other)):
        column.numbers[thousands] = np.round(1000 * column.numbers[thousands])
    if strict:
        column.numbers[marks == other], column.is_word[marks == other] = np.nan, True
    if evidence:
        return replace(column, decimal="," if evidence < 0 else ".")
    doubtful = thousands if len(thousands) else np.flatnonzero(marks)
    doubtful = doubtful[abs(marks[doubtful]) == _DOUBTFUL]
    return replace(column, doubtful_cell=column.text[doubtful[0]].as_py()) if len(doubtful) else column


def _written(columns: list[RawColumn]) -> Iterator[_Written]:
    cells = pc.ascii_trim_whitespace(pa.concat_arrays([raw.cells for raw in columns]))
    if (gaps := pc.is_in(cells, _COMMON_MISSING)).true_count:
        cells = pc.if_else(gaps, None, cells)
    values, marks = _plain(cells)
    is_word, codes, units = np.zeros(len(cells), bool), np.zeros(len(cells), np.int32), [BARE]
    if len(rest := np.flatnonzero(np.isnan(values) & as_mask(cells.is_valid()))):
        encoded = cells.take(rest).dictionary_encode()
        *found, units = _ornate(encoded.dictionary)
        values[rest], is_word[rest], marks[rest], codes[rest] = (np.take(f, encoded.indices) for f in found)
    by_column = (each.reshape(len(columns), -1) for each in (values, is_word, marks, codes))
    for raw, numbers, words, own_marks, own_codes in zip(columns, *by_column, strict=True):
        yield _Written(ParsedColumn(raw.name, raw, numbers, words), own_marks, own_codes, units)


def _plain(cells: pa.Array) -> tuple[Floats, Marks]:
    """Cells of digits with at most one point or comma; NaN for the others."""
    validity, offsets, data = cells.buffers()
    swapped = pa.py_buffer(data.to_pybytes().replace(b",", b"."))
    pointed = pa.Array.from_buffers(cells.type, len(cells), [validity, offsets, swapped], offset=cells.offset)
    try:
        # A cast that fails is slow, so a few cells go first.
        pointed[:: len(pointed) // _PROBES + 1].cast(pa.float64())
        values = np.array(pointed.cast(pa.float64()))
    except pa.ArrowInvalid:
        values = np.array(pc.if_else(matches(pointed, _PLAIN), pointed, None).cast(pa.float64()))
    place = np.asarray(pc.find_substring(pointed, ".").fill_null(-1))
    marks = ((place >= 0) & ~np.isnan(values)).astype(np.int8)
    if swapped != data:
        marks[as_mask(pc.not_equal(pointed, cells))] *= _COMMA
    has_three_decimals = np.asarray(pc.binary_length(pointed).fill_null(0)) - place == len(".234")
    marks[has_three_decimals & (abs(values) >= 1) & (abs(values) < 1000)] *= _DOUBTFUL
    return values, marks


def _ornate(cells: pa.Array) -> tuple[Floats, Mask, Marks, NDArray[np.int32], list[Unit]]:
    """Numbers with thousands separators, units or an accountant's minus, and which cells are words."""
    values, marks = np.full(len(cells), np.nan), np.zeros(len(cells), np.int8)
    codes, units = np.zeros(len(cells), np.int32), [BARE]
    is_missing = as_mask(pc.is_in(pc.utf8_lower(pc.utf8_trim_whitespace(cells)), _MISSING))
    is_hopeful = matches(cells, _MAY_BE_A_NUMBER) & ~matches(cells, _RAISED_DIGIT)
    if len(hopeful := np.flatnonzero(is_hopeful & ~is_missing)):
        bare = pc.utf8_trim_whitespace(pc.utf8_normalize(cells.take(hopeful), "NFKC"))
        bare, durations, codes[hopeful], units = split_units(rewritten(bare, _ORNAMENTS))
        numbers, marks[hopeful] = _ungrouped(rewritten(bare, _SIGNS))
        values[hopeful] = np.where(np.isnan(durations), numbers, durations)
    return values, np.isnan(values) & ~is_missing, marks, np.where(np.isnan(values), 0, codes), units


def _ungrouped(cells: pa.Array) -> tuple[Floats, Marks]:
    values, marks = _plain(cells)
    for mark, group, shown in ((".", ",", _POINT), (",", ".", _COMMA)):
        pattern = _GROUPED.replace("GROUP", group).replace("MARK", mark)
        if len(rows := np.flatnonzero(np.isnan(values) & matches(cells, pattern))):
            grouped = cells.take(rows)
            values[rows] = _plain(pc.replace_substring_regex(grouped, f"[{group} '’]", ""))[0]
            marks[rows] = np.where(matches(grouped, "[.,]"), shown, 0)
    return values, marks
