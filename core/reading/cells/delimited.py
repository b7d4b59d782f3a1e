"""Delimited text becomes a grid of cells."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice

import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ...base.errors import InputError
from ...base.wording import counted
from ..choices import SEPARATORS, Choices, Limits
from .grid import Grid, table_from_grid
from .table import Table, as_mask, matches, rewritten

_HEAD_ROWS = 100
_SNIFFED_LINES, _SNIFFED_CHARACTERS, _LONGEST_QUOTE = 25, 300, 30_000
_LONG_QUOTE = re.compile(r'(?<![^,;\t| \n])"(?:[^"]|""){40,}+"(?![^,;\t| \n])')
_OPEN_QUOTE = re.compile(rb'(?<![^,;\t|\n])"(?:[^"]|""){40,}+\Z')
_LONGEST_CELL = 2**31 - 1
_LARGEST_BLOCK = 1 << 30
# In the start of a file, which may end before the closing quote.
QUOTATION = re.compile(rb'"[^"]*+"?')
# Cells are alike if they differ only in their numbers.
_SHAPE, _SHAPED_ROWS = {r"[-+]?\d[\d.,]*": "0", r"^\s+|\s+$": ""}, 10_000
# The share of a cell's lines that must look like rows, since the swallowed rows have their gaps too.
_MOST = 0.7
_NEIGHBOURS = 5
# A shorter opening comment is left to the search for the header, which says what it skipped.
_LONG_COMMENT_LINES = 4
_SPACES = bytes.maketrans(b"\t\v\f", b"   ")


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str
    escape: str | None

    def rows(self, text: str, count: int) -> list[list[str]]:
        csv.field_size_limit(_LONGEST_CELL)
        lines = io.StringIO(text)
        rows = csv.reader(lines, delimiter=self.separator, quotechar=self.quote, escapechar=self.escape)
        return list(islice(rows, count))


def read_delimited(content: bytes, choices: Choices, limits: Limits, *, unwrap: bool = True) -> Table:
    skipped = _comment_lines(content) if choices.skip is None else min(choices.skip, len(content))
    if skipped:
        content = b"".join(content.split(b"\n", skipped)[skipped:])
    if not content or content.isspace():
        raise InputError("No rows are left below the skipped lines.")
    dialect = _sniff(_head(content, limits), choices.separator)
    if dialect.separator == " ":
        lines = QUOTATION.sub(b"x", _head(content, limits)).split(b"\n", _HEAD_ROWS)[:_HEAD_ROWS]
        limits.check_columns(max(len(line.split()) for line in lines))
    content = _without_padding(content, dialect)
    head = dialect.rows(_head(content, limits).decode(errors="ignore"), _HEAD_ROWS)
    lengths = [len(row) for row in head if any(row)] or [1]
    limits.check_columns(max(lengths))
    # Empty and short rows are filled up. A file that leaves nothing out has a byte for each cell.
    if (height := content.count(b"\n")) * max(lengths) > len(content):
        limits.check_cells(height, max(lengths))
    grid = _grid(content, dialect, lengths, skipped + 1, limits)
    return read_grid(grid, choices, limits, dialect.separator, unwrap=unwrap)


def read_grid(
    grid: Grid, choices: Choices, limits: Limits, separator: str | None = None, *, unwrap: bool = True
) -> Table:
    if unwrap and (lines := grid.as_lines()):
        return read_delimited(lines, choices, limits, unwrap=False)
    return replace(table_from_grid(grid, choices), separator=separator)


def _comment_lines(content: bytes) -> int:
    """How many lines of a long opening comment can go unread. Its last line may be the header."""
    comment = re.match(rb"(?:#(?:[ #][^\n]*+)?+\n)*+", content)
    count = comment[0].count(b"\n") if comment else 0
    return count - 1 if count >= _LONG_COMMENT_LINES else 0


def _head(content: bytes, limits: Limits) -> bytes:
    """The start. A line too long to fit in it says nothing of the others, so what follows takes its place."""
    size = limits.head_bytes
    start, end = content.rfind(b"\n", 0, size) + 1, content.find(b"\n", size) + 1
    if end - start > size and end < len(content):
        return content[:start] + content[end : end + size - start]
    return content[:size]


def _sniff(head: bytes, chosen: str | None) -> Dialect:
    """The sniffer is slow, so it sees only the start of the first lines, with long quotations cut out."""
    start = b""
    for line in head.split(b"\n", _HEAD_ROWS)[:_HEAD_ROWS]:
        start += line[:_LONGEST_QUOTE] + (b'"\n' if line.count(b'"', _LONGEST_QUOTE) % 2 else b"\n")
    if start.count(b'"') % 2:
        start = _OPEN_QUOTE.sub(b'"text"', start)
    lines = list(filter(str.strip, _LONG_QUOTE.sub('"text"', start.decode(errors="ignore")).split("\n")))
    sample = "\n".join(line[:_SNIFFED_CHARACTERS].strip(" ") for line in lines[:_SNIFFED_LINES])
    likely = [SEPARATORS.get(chosen, chosen)] if chosen else _even_separators(lines[:_SNIFFED_LINES])
    found = clevercsv.Detector().detect(sample, delimiters=likely or [*SEPARATORS.values()])
    if not likely and not found:
        raise InputError("The file has no clear separator between its columns; name one.", "separator")
    separator = (found and found.delimiter) or (likely[0] if likely else ",")
    quote = "'" if found and found.quotechar == "'" != separator else '"'
    return Dialect(separator, quote, "\\" if found and found.escapechar == "\\" != separator else None)


def _even_separators(lines: list[str]) -> list[str]:
    """Those that cut most lines into equally many cells, and do so from highest up: the header has its say.

    The sniffer goes by the look of the cells, so the spaces and commas of long texts mislead it.
    """
    lines = [re.sub(r'"[^"]*"', "x", line).strip(" ") for line in reversed(lines)]

    def reach(separator: str) -> int:
        counts = [line.count(separator) for line in lines]
        even = next((at for at, count in enumerate(counts) if count != counts[0]), len(lines))
        is_even = even > max(len(lines) / 2, 1) and counts[0]
        return even if is_even and not (separator == "," and re.search(r"\d,\d", lines[even - 1])) else 0

    reaches = {separator: reach(separator) for separator in "\t;|, "}
    return [sign for sign in "\t;|," if reaches[sign] == max(reaches.values()) > 0]


def _without_padding(content: bytes, dialect: Dialect) -> bytes:
    if dialect.separator == " ":
        content = content.translate(_SPACES)
        while b"  " in content:
            content = content.replace(b"  ", b" ")
        return content.replace(b" \n", b"\n").replace(b"\n ", b"\n").strip(b" ")
    separator, quote = dialect.separator.encode(), dialect.quote.encode()
    if b" " + quote not in content:
        return content
    # A quotation is matched whole, so that a separator inside one is left alone.
    quotation = rb'("[^"]*(?:""[^"]*)*")'.replace(b'"', quote)
    return re.sub(rb"(?m)(?:^|(?<=%b)) *%b" % (re.escape(separator), quotation), rb"\1", content)


def _grid(content: bytes, dialect: Dialect, head_lengths: list[int], first_row: int, limits: Limits) -> Grid:
    """Arrow reads the rows of the usual length; the few others are read one by one and put back in place."""
    usual = max(Counter(head_lengths).most_common(), key=lambda pair: (pair[0] > 1, pair[1], pair[0]))[0]
    regular, odd_lines = _parse(content, dialect, usual, limits)
    count = regular.num_rows + len(odd_lines)
    odd = {at: _trimmed(dialect.rows(line, 1)[0], usual, dialect) for at, line in odd_lines.items()}
    lengths = np.full(count, usual)
    lengths[list(odd)] = [len(row) for row in odd.values()]
    width = max(head_lengths)
    columns = [*regular.columns, *[pa.chunked_array([pa.repeat("", regular.num_rows)])] * (width - usual)]
    if odd:
        columns = _with_odd_rows(columns, odd, count)
    grid = Grid([c.combine_chunks() for c in columns], first_row, lengths, usual, content.endswith(b"\n"))
    _check_quotes(grid, content, dialect)
    return grid


def _parse(content: bytes, dialect: Dialect, width: int, limits: Limits) -> tuple[pa.Table, dict[int, str]]:
    # A block must hold whole rows, and many of them, or a wide table is cut into slivers.
    block = max(1 << 22, 2000 * width)
    while True:
        try:
            return _parse_blocks(content, dialect, width, min(block, _LARGEST_BLOCK), limits)
        except pa.ArrowInvalid as error:
            if block >= len(content):
                raise InputError(
                    "The text cannot be split into rows; check its quotes and separator."
                ) from error
            if block >= _LARGEST_BLOCK:
                raise InputError("A row is longer than 1 GB, or a quote in it is never closed.") from error
        _check_long_lines(content, dialect, limits)
        block *= 8


def _check_long_lines(content: bytes, dialect: Dialect, limits: Limits) -> None:
    """A row that did not fit a block may have one long cell, which is fine, or too many cells."""
    separator, quote = dialect.separator.encode(), dialect.quote.encode()
    is_quoted, at = False, 0
    for start in range(0, len(content), limits.head_bytes):
        end = start + limits.head_bytes
        if content.find(b"\n", start, end) < 0 and content.find(quote, start, end) < 0:
            is_quoted, at = is_quoted != bool(content.count(quote, at, start) % 2), start
            limits.check_columns(0 if is_quoted else content.count(separator, start, end))


def _parse_blocks(
    content: bytes, dialect: Dialect, width: int, block: int, limits: Limits
) -> tuple[pa.Table, dict[int, str]]:
    odd_lines: dict[int, str] = {}
    refusals: list[InputError] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd_lines[row.number - 1] = row.text
        try:
            limits.check_columns(row.actual_columns)
            limits.check_objects(len(odd_lines), "or more rows of another length")
        except InputError as error:  # Arrow would print it and go on with an error of its own.
            refusals.append(error)
            return "error"
        return "skip"

    names = [str(index) for index in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=block),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char=dialect.quote,
                escape_char=dialect.escape or False,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        if refusals:
            raise refusals[0] from None
        raise
    return table, odd_lines


def _trimmed(row: list[str], usual: int, dialect: Dialect) -> list[str]:
    """A long row without its surplus of empty cells: at the end, or from tabs doubled to align columns."""
    # A spreadsheet that saves whole rows as cells quotes those that hold a quote.
    if len(row) == 1 and dialect.quote in row[0] and len(inner := dialect.rows(row[0], 1)[0]) == usual:
        return inner
    if dialect.separator == "\t" and len(filled := list(filter(None, row))) == usual:
        return filled
    while len(row) > usual and not row[-1].strip():
        row.pop()
    return row


def _with_odd_rows(columns: list[pa.ChunkedArray], odd: dict[int, list[str]], count: int) -> list[pa.Array]:
    is_odd = np.zeros(count, bool)
    is_odd[list(odd)] = True
    order = pa.array(np.argsort(np.argsort(is_odd, kind="stable")))
    additions = ([row[at] if at < len(row) else "" for row in odd.values()] for at in range(len(columns)))
    return [
        pa.chunked_array([*column.chunks, pa.array(cells, pa.string())]).take(order)
        for column, cells in zip(columns, additions, strict=True)
    ]


def _check_quotes(grid: Grid, content: bytes, dialect: Dialect) -> None:
    """A stray quote at the start of a cell swallows the rows up to the next quote, or to the end."""
    last = grid.height - 1
    cell = grid.columns[min(grid.lengths[last], len(grid.columns)) - 1][last].as_py()
    if "\n" in cell and not content.rstrip().endswith(dialect.quote.encode()):
        raise InputError(f"A quote opened in row {grid.first_row + last} is never closed.")
    if grid.usual < 2 or content.count(b"\n", 0, -1) < grid.height:
        return
    for at, cells in enumerate(grid.columns[: grid.usual]):
        breaks = np.asarray(pc.count_substring(cells, "\n"))
        signs = np.asarray(pc.count_substring(cells, dialect.separator)) if breaks.any() else breaks
        roomy = np.flatnonzero((breaks > 0) & (signs >= _MOST * breaks * (grid.usual - 1)))
        for row in roomy[np.argsort(-breaks[roomy], kind="stable")[:_HEAD_ROWS]]:
            # Where texts often run over several lines, one or two of these may look like rows by chance.
            is_telling = breaks[row] > 2 or np.count_nonzero(breaks) <= 2
            if is_telling and _are_rows(cells[row].as_py().split("\n"), grid, at, dialect.separator):
                raise InputError(
                    f"A quote opened in row {grid.first_row + row} swallows the next "
                    f"{counted(breaks[row], 'row')}; remove it, or put its cell in quotes and double it."
                )


def _are_rows(lines: list[str], grid: Grid, at: int, separator: str) -> bool:
    """Whether a cell's lines, cut at the separator, hold cells like those of another column."""
    rows = [line.split(separator) for line in lines[:_HEAD_ROWS]]
    for other in range(max(at - _NEIGHBOURS, 0), min(at + _NEIGHBOURS + 1, grid.usual)):
        # The text itself may hold separators, so the cells after it are counted from the end.
        place, whole = (other, rows[1:]) if other < at else (other - grid.usual, rows[:-1])
        own = pa.array([row[place] if -len(row) <= place < len(row) else "" for row in whole])
        shapes = rewritten(grid.columns[other][:_SHAPED_ROWS], _SHAPE)
        fitting = as_mask(pc.is_in(rewritten(own, _SHAPE), shapes)) & matches(own, r"\S")
        if other != at and fitting.mean() >= _MOST:
            return True
    return False
