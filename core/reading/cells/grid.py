"""A grid of text cells, from a file or a sheet, becomes a table: titles, totals and empty rows go."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...base.errors import InputError
from ...base.notices import Notice
from ...base.wording import counted, rows_named
from ..choices import Choices
from ..names import names_a_role
from ..spellings import MISSING_NUMBER
from . import orange
from .table import Integers, RawColumn, Table, as_mask, matches

_NUMBER = re.compile(r"[-+−($€£ ]*(?:[.,]?\d[\d.,'’\s]*(?:e[-+]?\d+)?|inf)[-%)$€£\s]*", re.IGNORECASE)
_UNIT_ROWS = 2
_FIRST_YEAR, _LAST_YEAR = 1800, 2200
# So many numbers hardly rise or fall throughout by luck, unless the last rows of the data do so too.
_LONG_RUN, _LAST_ROWS = 10, 10


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def _is_missing(cell: str) -> bool:
    return cell.lower() in MISSING_NUMBER


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


class _Head:
    """The first rows, and what the lower ones among them show about each column."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = rows
        body = rows[len(rows) // 2 :]
        self.usual_fill = median(map(_filled, body))
        # Of different rows, so that a repeated header does not vouch for itself as data.
        self.counts = [Counter(cells) for cells in zip(*set(map(tuple, rows)), strict=True)]
        present = [[c for c in cells if not _is_missing(c)] for cells in zip(*body, strict=True)]
        self.used = [any(cells) for cells in zip(*body, strict=True)]
        self.numeric = [2 * sum(map(is_number, cells)) > len(cells) for cells in present]
        self.repetitive = [2 * len(set(cells)) <= len(cells) for cells in present]

    def votes(self, row: list[str]) -> tuple[float, float]:
        """How much speaks for the row being data, and how much against."""
        data = against = 0.0
        columns = zip(row, self.counts, self.numeric, self.repetitive, strict=True)
        for cell, counts, numeric, repetitive in columns:
            if _is_missing(cell):
                continue
            if is_number(cell) if numeric else counts[cell] > 1:
                data += 1
            else:
                against += 1 if numeric else 0.5 if repetitive else 0
        return data, against

    def is_data(self, row: list[str]) -> bool:
        data, against = self.votes(row)
        return data > 0 and data >= against and not self._has_numbers_for_names(row)

    def is_thin(self, row: list[str]) -> bool:
        return _filled(row) < self.usual_fill and _filled(row) <= max(1, self.usual_fill / 2)

    def _has_numbers_for_names(self, row: list[str]) -> bool:
        """Years, wavelengths or pandas' 0, 1, 2 as names: a word like 'class', or a run that data lacks."""
        if any(names_a_role(c) and counts[c] == 1 for c, counts in zip(row, self.counts, strict=True)):
            return len(set(filter(None, row))) == _filled(row) and row is not self.rows[-1]
        numbers = _numbers(row)
        if self.votes(row)[1] and _are_years(numbers):
            return True
        return _is_a_run(row) and not any(_is_a_run(r) for r in self.rows[-_LAST_ROWS:] if r is not row)

    def fit(self, row: list[str]) -> int:
        """How well a row names the columns: its different names, less those with nothing beneath them."""
        named = {cell for cell, used in zip(row, self.used, strict=True) if cell and used}
        return len(named) - sum(bool(cell) for cell, used in zip(row, self.used, strict=True) if not used)


def _numbers(row: list[str]) -> list[float]:
    return [float(cell) for cell in row if re.fullmatch(r"\d{1,9}(\.\d+)?", cell)]


def _are_years(numbers: list[float]) -> bool:
    years = {n for n in numbers if _FIRST_YEAR <= n <= _LAST_YEAR and n.is_integer()}
    return len(years) == len(numbers) > 1


def _is_a_run(row: list[str]) -> bool:
    numbers = _numbers(row)
    steps = [after - before for before, after in pairwise(numbers)]
    if len(numbers) >= _LONG_RUN:
        return min(steps) > 0 or max(steps) < 0
    return len(steps) >= 2 and set(steps) == {1} and numbers[0] == 0 and len(numbers) == _filled(row)


def _layout(rows: list[list[str]], has_header: bool | None, has_titles: bool) -> tuple[int | None, int]:
    """The places of the header and of the first data among the first rows that are not empty."""
    head = _Head(rows)
    top = _below_titles(head) if has_titles else 0
    if has_header is False:
        return None, top
    full_data = (at for at, row in enumerate(rows) if head.is_data(row) and _filled(row) >= head.usual_fill)
    above_data = range(top, next(full_data, top + 1) if has_titles else 1)
    candidates = [at for at in above_data if not head.is_data(rows[at]) and _could_name(head, rows[at])]
    if not candidates:
        return (top, top + 1) if has_header else (None, top)
    header = max(candidates, key=lambda at: head.fit(rows[at]))
    start, latest = header + 1, min(len(rows) - 1, header + 1 + _UNIT_ROWS)
    while any(head.numeric) and start < latest and _holds_units(head, rows[start]):
        start += 1
    return header, start


def _below_titles(head: _Head) -> int:
    def is_title(row: list[str]) -> bool:
        is_remark = row[0].startswith(("# ", "sep=")) and _filled(row) != sum(head.used)
        return is_remark or (head.is_thin(row) and not (head.is_data(row) and not head.votes(row)[1]))

    return next((at for at, row in enumerate(head.rows) if not is_title(row)), 0)


def _could_name(head: _Head, row: list[str]) -> bool:
    return not head.is_thin(row) and not all(map(_is_missing, row))


def _holds_units(head: _Head, row: list[str]) -> bool:
    under_numbers = [cell for cell, numeric in zip(row, head.numeric, strict=True) if numeric]
    others = [cell for cell, numeric in zip(row, head.numeric, strict=True) if not numeric]
    has_words = any(not _is_missing(cell) for cell in under_numbers)
    return not head.votes(row)[0] and (has_words or all(map(_is_missing, others)))


_HEAD_ROWS, _FOOT_ROWS = 120, 10
_PROBED_AT_EACH_END = 30
_ORANGE_ROWS = 8
_SUMMARY_COLUMNS = 3  # A word such as Total stands at the left, perhaps after an id or two.
_UNSPLIT_SHARE = 0.9  # of the lines that must hold a separator; titles and footnotes may lack it
_SUMMARY = re.compile(r"(grand |sub)?(totals?|totale|sum|summe|gesamt|mean|average|avg|median)\W*", re.I)


@dataclass(frozen=True, eq=False)
class Grid:
    """`lengths` holds how many cells each row had in the file, and `usual` the commonest length."""

    columns: list[pa.Array]
    first_row: int
    lengths: Integers
    usual: int
    ends_cleanly: bool = True

    @property
    def height(self) -> int:
        return len(self.lengths)

    @cached_property
    def _probed(self) -> list[pa.Array]:
        ends = _PROBED_AT_EACH_END
        return self.columns if len(self.columns) <= 2 * ends else self.columns[:ends] + self.columns[-ends:]

    def probe(self, rows: Integers) -> list[list[str]]:
        """Some rows as trimmed text; of a wide grid, only the columns at both ends."""
        columns = [pc.utf8_trim_whitespace(column.take(rows)).to_pylist() for column in self._probed]
        return [list(row) for row in zip(*columns, strict=True)]

    def as_lines(self) -> bytes | None:
        """The text again, if a spreadsheet that expected another separator put each row in one cell."""
        if not self.columns or any(not _is_blank(column).all() for column in self.columns[1:]):
            return None
        lines = self.columns[0].take(self.filled_rows()[:_HEAD_ROWS])
        # Lone numbers with a decimal comma are one column after all.
        lines = pc.if_else(pc.match_substring_regex(lines, r"^\s*-?\d+,\d+\s*$"), "", lines)
        unsplit = max(pc.match_substring(lines, sign).true_count for sign in ",;\t|")
        if unsplit < max(_UNSPLIT_SHARE * len(lines), 2):
            return None
        return ("\n" * (self.first_row - 1) + "\n".join(self.columns[0].to_pylist()) + "\n").encode()

    def filled_rows(self) -> Integers:
        empty = np.arange(self.height)
        for column in self.columns:
            empty = empty[_is_blank(column.take(empty))]
            if not len(empty):
                break
        return np.delete(np.arange(self.height), empty)


def _is_blank(cells: pa.Array) -> np.ndarray:
    return as_mask(pc.equal(pc.utf8_trim_whitespace(cells), ""))


def table_from_grid(grid: Grid, choices: Choices) -> Table:
    filled = grid.filled_rows()
    if not len(filled):
        raise InputError("The file is empty.")
    declaring = None if choices.header is False else _orange_rows(grid, filled[:_ORANGE_ROWS])
    if declaring is not None:
        filled = np.setdiff1d(filled, declaring, assume_unique=True)
        start = int(np.searchsorted(filled, declaring[0]))
        place: int | None = start - 1
    else:
        place, start = _layout(
            grid.probe(filled[:_HEAD_ROWS]), choices.header, has_titles=choices.skip is None
        )
    header = None if place is None else int(filled[place])
    rows = _without_footer(grid, filled[start:])
    if header is not None:
        rows = _without_repeats(grid, rows, header)
    if not len(rows):
        raise InputError("The file has a header but no rows of data.")
    names = _names(grid, header, rows)
    skipped = np.setdiff1d(filled, rows, assume_unique=True)
    notices = [*_skipped(skipped[skipped != header] + grid.first_row), *_check_lengths(grid, header, rows)]
    is_run = rows[-1] - rows[0] + 1 == len(rows)
    kept = pa.array(rows)
    columns = [
        RawColumn(name, column.slice(rows[0], len(rows)) if is_run else column.take(kept))
        for name, column in zip(names, grid.columns, strict=True)
    ]
    if declaring is not None:
        declarations = (map(str.strip, cells.take(declaring).to_pylist()) for cells in grid.columns)
        columns = [orange.declared(column, *said) for column, said in zip(columns, declarations, strict=True)]
    else:
        columns = orange.with_prefixes(columns)
    return Table("delimited text", columns, rows + grid.first_row, notices, header=header is not None)


def _orange_rows(grid: Grid, filled: Integers) -> Integers | None:
    """The rows of types and of flags, if Orange's header is among these rows. That of flags may be empty."""
    for types, below in pairwise(filled[1:]):
        for flags in dict.fromkeys((below, types + 1)):
            if orange.is_header(*grid.probe(rows := np.array([types, flags]))):
                return rows
    return None


def _names(grid: Grid, header: int | None, rows: Integers) -> list[str]:
    if header is None:
        return [""] * len(grid.columns)
    names, length = [column[header].as_py() for column in grid.columns], grid.lengths[header]
    # NumPy writes its header as a comment.
    if names[0] == "#" and length == grid.usual + 1:
        return [*names[1:], ""]
    names[0] = re.sub(r"^#\s+(?=\S)(?!of\b)", "", names[0])
    if all(_is_blank(column.take(rows)).all() for column in grid.columns[length : grid.usual]):
        return names
    if length == grid.usual - 1 and _starts_unnamed(grid, rows):
        return ["", *names[:-1]]
    raise InputError(
        f"The header has {length:,} names but the rows have {grid.usual:,} cells; quote any cell that holds "
        f"the separator, or skip {counted(header + grid.first_row, 'line')} and read no header.",
        "skip",
        "header",
    )


def _starts_unnamed(grid: Grid, rows: Integers) -> bool:
    """R leaves its row names out of the header, and some files a label that comes before the measurements."""
    first, last = (grid.columns[at].take(rows) for at in (0, grid.usual - 1))
    if _has_decimals(first):
        return False
    is_word = not is_number(first[0].as_py().strip())
    return pc.count_distinct(first).as_py() == len(first) or (is_word and _has_decimals(last))


def _has_decimals(cells: pa.Array) -> bool:
    return bool(matches(cells, r"^\s*-?\d*[.,]\d{2,}\s*$").any())


def _without_footer(grid: Grid, rows: Integers) -> Integers:
    end = len(rows)
    for row in reversed(grid.probe(rows[1:][-_FOOT_ROWS:])):
        is_apart = rows[end - 1] - rows[end - 2] > 1
        if not any(row) or not (_is_footnote(grid, row, is_apart) or _is_summary(grid, row)):
            break
        end -= 1
    return rows[:end]


def _is_footnote(grid: Grid, row: list[str], is_apart: bool) -> bool:
    cells = list(filter(None, row))
    if cells == ["```"] or (cells[0].startswith(("```", "# ")) and _is_lone_word(grid.columns[0], cells[0])):
        return True
    is_thin = len(cells) < grid.usual and (len(cells) == 1 or (is_apart and not any(map(is_number, cells))))
    return is_thin and bool(row[0]) and _is_lone_word(grid.columns[0], row[0])


def _is_summary(grid: Grid, row: list[str]) -> bool:
    at, first = next((at, cell) for at, cell in enumerate(row) if cell)
    return (
        at < _SUMMARY_COLUMNS and bool(_SUMMARY.fullmatch(first)) and _is_lone_word(grid.columns[at], first)
    )


def _is_lone_word(column: pa.Array, cell: str) -> bool:
    return not is_number(cell) and pc.equal(pc.utf8_trim_whitespace(column), cell).true_count <= 1


def _without_repeats(grid: Grid, rows: Integers, header: int) -> Integers:
    """Files joined end to end repeat their header."""
    if all(is_number(cell) or not cell for cell in grid.probe(np.array([header]))[0]):
        return rows
    repeats = rows
    for column in grid.columns:
        repeats = repeats[as_mask(pc.equal(column.take(repeats), column[header]))]
        if not len(repeats):
            return rows
    return np.setdiff1d(rows, repeats, assume_unique=True)


def _check_lengths(grid: Grid, header: int | None, rows: Integers) -> list[Notice]:
    lengths = grid.lengths[rows]
    expected = max(grid.usual, 0 if header is None else grid.lengths[header])
    if len(long := rows[lengths > expected]):
        raise InputError(
            f"Row {long[0] + grid.first_row} has {grid.lengths[long[0]]:,} cells where {expected:,} are "
            "expected; quote any cell that holds the separator, name the separator "
            "or skip the lines above the table.",
            "separator",
            "skip",
        )
    short = rows[lengths < grid.usual]
    if not len(short):
        return []
    if short[0] == grid.height - 1 and not grid.ends_cleanly:
        raise InputError(
            f"The file seems truncated: its last row has {lengths[-1]:,} of {grid.usual:,} cells."
        )
    where = rows_named(short + grid.first_row)
    message = f"The last cells of {counted(len(short), 'short row')} count as missing ({where})."
    return [Notice("short-rows", "warning", message, "Check that no cell in the middle was left out.")]


def _skipped(numbers: Integers) -> list[Notice]:
    if not len(numbers):
        return []
    message = f"Titles, units, totals or a repeated header were skipped ({rows_named(numbers)})."
    advice = "If that is data, say how many lines to skip and whether there is a header."
    return [Notice("rows-skipped", "info", message, advice, settings=("skip", "header"))]
