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
import pyarrow.csv

from ..base.errors import InputError
from .choices import SEPARATORS, Choices, Limits
from .grid import Grid, table_from_grid
from .table import Table

_HEAD_ROWS = 100
_SNIFFED_LINES, _SNIFFED_CHARACTERS, _LONGEST_QUOTE = 25, 300, 30_000
_LONG_QUOTE = re.compile(r'(?<![^,;\t| \n])"(?:[^"]|""){40,}+"(?![^,;\t| \n])')
_LONGEST_CELL = 2**31 - 1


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
    limits.check_cells(content.count(b"\n"), 1)
    skipped = _comment_lines(content) if choices.skip is None else min(choices.skip, len(content))
    if skipped:
        content = b"".join(content.split(b"\n", skipped)[skipped:])
    if not content or content.isspace():
        raise InputError("No rows are left below the skipped lines.")
    dialect = _sniff(content[: limits.head_bytes], choices.separator)
    if dialect.separator == " ":
        unquoted = re.sub(rb'"[^"]*"', b"x", content[: limits.head_bytes])
        limits.check_columns(
            max(len(line.split()) for line in unquoted.split(b"\n", _HEAD_ROWS)[:_HEAD_ROWS])
        )
    content = _without_padding(content, dialect)
    head = dialect.rows(content[: limits.head_bytes].decode(errors="ignore"), _HEAD_ROWS)
    lengths = [len(row) for row in head if any(row)] or [1]
    limits.check_columns(max(lengths))
    grid = _grid(content, dialect, lengths, skipped + 1)
    if unwrap and (lines := grid.as_lines()):
        return read_delimited(lines, choices, limits, unwrap=False)
    table = table_from_grid(grid, "delimited text", choices)
    return replace(table, separator=dialect.separator)


def _comment_lines(content: bytes) -> int:
    """How many lines of a long opening comment can go unread. Its last line may be the header."""
    comment = re.match(rb"(?:#(?:[ #][^\n]*)?\n)*", content)
    count = comment[0].count(b"\n") if comment else 0
    return count - 1 if count > 3 else 0


def _sniff(head: bytes, chosen: str | None) -> Dialect:
    """The sniffer is slow, so it sees only the start of the first lines, with long quotations cut out."""
    start = b"\n".join(line[:_LONGEST_QUOTE] for line in head.split(b"\n", _HEAD_ROWS)[:_HEAD_ROWS])
    lines = list(filter(str.strip, _LONG_QUOTE.sub('"text"', start.decode(errors="ignore")).split("\n")))
    sample = "\n".join(line[:_SNIFFED_CHARACTERS].strip(" ") for line in lines[:_SNIFFED_LINES])
    separator = SEPARATORS.get(chosen, chosen) if chosen else None
    found = clevercsv.Detector().detect(
        sample, delimiters=[separator] if separator else [*SEPARATORS.values()]
    )
    if not separator and not found:
        raise InputError("The file has no clear separator between its columns; name one.", "separator")
    separator = separator or found.delimiter or ","
    quote = "'" if found and found.quotechar == "'" != separator else '"'
    return Dialect(separator, quote, "\\" if found and found.escapechar == "\\" != separator else None)


def _without_padding(content: bytes, dialect: Dialect) -> bytes:
    if dialect.separator == " ":
        return b"\n".join(b" ".join(line.split()) for line in content.split(b"\n"))
    separator, quote = dialect.separator.encode(), dialect.quote.encode()
    if b" " + quote not in content:
        return content
    # A quotation is matched whole, so that a separator inside one is left alone.
    padded = rb"(?:^|(?<=%s)) *(%s[^%s]*(?:%s[^%s]*)*%s)" % (
        *(re.escape(separator), quote, quote),
        *(quote * 2, quote, quote),
    )
    return re.sub(padded, rb"\1", content, flags=re.MULTILINE)


def _grid(content: bytes, dialect: Dialect, head_lengths: list[int], first_row: int) -> Grid:
    """Arrow reads the rows of the usual length; the few others are read one by one and put back in place."""
    usual = max(Counter(head_lengths).most_common(), key=lambda pair: (pair[0] > 1, pair[1], pair[0]))[0]
    regular, odd_lines = _parse(content, dialect, usual)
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


def _parse(content: bytes, dialect: Dialect, width: int) -> tuple[pa.Table, dict[int, str]]:
    odd_lines: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd_lines[row.number - 1] = row.text
        return "skip"

    names = [str(index) for index in range(width)]
    # A block must hold whole rows, and many of them, or a wide table is cut into slivers.
    block = min(max(1 << 22, 2000 * width), 1 << 30)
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
    except pa.ArrowInvalid as error:
        raise InputError("The text cannot be split into rows; check its quotes and separator.") from error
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
    """A quote that is never closed swallows the rest of the file into the last row."""
    last = grid.height - 1
    cell = grid.columns[min(grid.lengths[last], len(grid.columns)) - 1][last].as_py()
    if "\n" in cell and not content.rstrip().endswith(dialect.quote.encode()):
        raise InputError(f"A quote opened in row {grid.first_row + last} is never closed.")
