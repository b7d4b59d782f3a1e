"""A sheet of a workbook becomes a grid of cells."""

import io
import re
import signal
import struct
import subprocess
import sys
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from xml.parsers import expat

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ...base.errors import InputError, refusing
from ...base.notices import Notice
from ...base.wording import counted, listed, quoted
from ..choices import MEGABYTE, Choices, Limits
from ..content.unpacking import ZIP
from .delimited import read_grid
from .grid import Grid
from .table import Table

MAGIC = (ZIP, b"\xd0\xcf\x11\xe0")
# A sheet this many times smaller than the largest holds notes, not data.
_NOTES_RATIO = 5
_DAMAGED = "The workbook is damaged, protected by a password, or no workbook."
# The row and column of the first and of the last cell that were merged.
Span = tuple[tuple[int, int], tuple[int, int]]
_FILLED_CELL = re.compile(rb"""<(?:\w++:)?c\s(?:[^<>]*?\s)??r=["']([A-Z]{1,7})(\d{1,10})[^<>]*+(?<!/)>""")
_SHARED_TEXT = re.compile(rb"<(?:\w++:)?si\b")
_USE_OF_TEXT = re.compile(rb"""t=["']s["'][^<>]*+>\s*+<(?:\w++:)?v>(\d{1,10})""")
# The record in which each sheet of an .xls file states its first and last row and column.
_XLS_EXTENT = re.compile(rb"\0\x02\x0e\0(..\0\0..[\0\x01]\0.\0.[\0\x01])\0\0", re.DOTALL)
_LEAST_MARKUP = len("<si><t></t></si>")
_CHUNK = 1 << 22
# Reads every sheet within as many bytes as its argument says. Short of memory, the library aborts.
_TRIAL = """
import io, resource, sys
from python_calamine import CalamineWorkbook
content, most = io.BytesIO(sys.stdin.buffer.read()), resource.getrlimit(resource.RLIMIT_AS)[0]
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_AS, (min(int(sys.argv[1]), most if most > 0 else sys.maxsize),) * 2)
book = CalamineWorkbook.from_filelike(content)
sheets = [book.get_sheet_by_name(name) for name in book.sheet_names]
"""
_TRIAL_BYTES = 100 * MEGABYTE


@contextmanager
def _opened(content: bytes) -> Iterator[CalamineWorkbook]:
    try:
        with refusing(_DAMAGED, CalamineError, OverflowError, ValueError):
            yield CalamineWorkbook.from_filelike(io.BytesIO(content))
    except BaseException as error:
        # A panic in the library's Rust code arrives as a BaseException that cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise InputError(_DAMAGED) from error


def sheet_names(content: bytes, limits: Limits) -> list[str]:
    _check_extent(content, limits)
    with _opened(content) as book:
        return _worksheets(book)


def _worksheets(book: CalamineWorkbook) -> list[str]:
    """Hidden ones last."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return [sheet.name for sheet in sorted(sheets, key=lambda s: s.visible != SheetVisibleEnum.Visible)]


def read_workbook(content: bytes, choices: Choices, limits: Limits) -> Table:
    spans = _check_extent(content, limits)
    with _opened(content) as book:
        names = _worksheets(book)
        wanted = names if choices.sheet is None else [_find_sheet(names, choices.sheet)]
        sheet, others = _likeliest([book.get_sheet_by_name(name) for name in wanted])
        limits.check_columns(sheet.width)
        limits.check_cells(sheet.height, sheet.width)
        rows, start = sheet.to_python(), sheet.start or (0, 0)
        merged = _fill_merged(rows, start, sheet.merged_cell_ranges or spans.get(sheet.name, []))
        grid = _grid(rows, start[0], choices.skip or 0, limits)
    table = read_grid(grid, choices, limits)
    notices = [*_other_sheets(sheet.name, others), *merged, *table.notices]
    return replace(table, format="workbook", sheet=sheet.name, notices=notices)


def _find_sheet(names: list[str], wanted: str) -> str:
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    known = by_number | {name.strip().casefold(): name for name in names}
    if wanted.strip().casefold() not in known:
        raise InputError(
            f"There is no sheet {quoted(wanted)}; the workbook has {listed(map(quoted, names))}."
        )
    return known[wanted.strip().casefold()]


def _check_extent(content: bytes, limits: Limits) -> dict[str, list[Span]]:
    """The library lays out every sheet in full, up to a stray cell in a far corner, and copies a text into
    each cell that shares it.

    Returns, by sheet, the merged cells that the library does not report.
    """
    if content.startswith(ZIP):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if "content.xml" in archive.namelist():
                return _OpenDocument(archive.read("content.xml"), limits).spans
            if "xl/workbook.bin" not in archive.namelist():
                _check_xlsx(archive, limits)
                return {}
    _check_xls(content, limits)
    _try_binary(content, limits)
    return {}


def _check_xlsx(archive: zipfile.ZipFile, limits: Limits) -> None:
    shared = next((name for name in archive.namelist() if name.lower() == "xl/sharedstrings.xml"), None)
    xml = archive.read(shared) if shared else b""
    starts = np.fromiter(map(re.Match.start, _SHARED_TEXT.finditer(xml)), np.int64)
    lengths = np.append((np.diff(starts, append=len(xml)) - _LEAST_MARKUP).clip(0), 0)
    cells = text_bytes = 0
    for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml", re.I).fullmatch, archive.namelist()):
        rows = columns = 0
        with archive.open(name) as part:
            while chunk := part.read(_CHUNK):
                places = _FILLED_CELL.findall(chunk)
                rows = max([rows, *map(int, {row for _, row in places})])
                columns = max([columns, *map(_column_number, {letters for letters, _ in places})])
                uses = np.fromiter(map(int, _USE_OF_TEXT.findall(chunk)), np.int64)
                text_bytes += int(lengths.take(uses, mode="clip").sum())
        limits.check_cells(rows, columns)
        cells += rows * columns
        limits.check_unpacked(max(8 * cells, text_bytes))


def _check_xls(content: bytes, limits: Limits) -> None:
    stated = (struct.unpack("<2I2H", found) for found in _XLS_EXTENT.findall(content))
    shapes = [(bottom - top, right - left) for top, bottom, left, right in stated if bottom > top + 1]
    limits.check_columns(min((columns for _, columns in shapes), default=0))
    limits.check_unpacked(8 * sum(rows * columns for rows, columns in shapes))


def _try_binary(content: bytes, limits: Limits) -> None:
    """A binary workbook may state a wrong extent or none, so another process tries to lay it out first.

    Only Linux holds a process to a limit on memory.
    """
    if sys.platform != "linux":
        return
    room = _TRIAL_BYTES + 4 * limits.max_bytes  # The library's cells are four times as large as ours.
    command = [sys.executable, "-P", "-c", _TRIAL, str(room)]
    if subprocess.run(command, input=content, capture_output=True).returncode == -signal.SIGABRT:
        limits.check_unpacked(room)


class _OpenDocument:
    """Follows the rows and cells of an .ods file, each of which may say that it is repeated."""

    def __init__(self, xml: bytes, limits: Limits) -> None:
        self.spans: dict[str, list[Span]] = {}
        self._limits, self._sheet = limits, ""
        self._row = self._next_row = self._column = self._width = self._height = self._earlier_cells = 0
        self._repeats = self._text_bytes = 0
        parser = expat.ParserCreate()
        parser.CharacterDataHandler = lambda text: self._add_text(len(text))
        parser.StartElementHandler = self._enter
        with refusing(_DAMAGED, expat.ExpatError, ValueError, LookupError):
            parser.Parse(xml, True)

    def _enter(self, tag: str, facts: dict[str, str]) -> None:
        if tag == "table:table":
            self._earlier_cells += self._height * self._width
            self._sheet, self._next_row, self._width, self._height = facts.get("table:name", ""), 0, 0, 0
        elif tag == "table:table-row":
            self._row, self._column = self._next_row, 0
            self._next_row += max(int(facts.get("table:number-rows-repeated", 1)), 0)
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (spanned := int(facts.get("table:number-rows-spanned", 1))) > 1:
                span = (self._row, self._column), (self._row + spanned - 1, self._column)
                self.spans.setdefault(self._sheet, []).append(span)
            columns = max(int(facts.get("table:number-columns-repeated", 1)), 0)
            self._column, self._repeats = self._column + columns, 0
            if any(name.startswith("office:") or name == "table:formula" for name in facts):
                self._height, self._width = self._next_row, max(self._width, self._column)
                self._limits.check_unpacked(8 * (self._earlier_cells + self._height * self._width))
                self._repeats = columns * (self._next_row - self._row)
                self._add_text(len(facts.get("office:string-value", "")))
        elif tag == "text:s":  # a run of spaces
            self._add_text(max(int(facts.get("text:c", 1)), 0))

    def _add_text(self, length: int) -> None:
        self._text_bytes += length * self._repeats
        self._limits.check_unpacked(self._text_bytes)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _likeliest(sheets: list[CalamineSheet]) -> tuple[CalamineSheet, list[str]]:
    sizes = [sheet.height * sheet.width if sheet.width > 1 else min(sheet.height, 1) for sheet in sheets]
    if not any(sizes):
        raise InputError("The sheet is empty.")
    chosen = next(s for s, size in zip(sheets, sizes, strict=True) if size * _NOTES_RATIO > max(sizes))
    return chosen, [s.name for s, size in zip(sheets, sizes, strict=True) if size and s is not chosen]


def _fill_merged(rows: list[list[Any]], start: tuple[int, int], spans: Sequence[Span]) -> list[Notice]:
    """A cell merged down a column holds for each of its rows. One merged along a row is a heading."""
    filled = 0
    for (top, left), (bottom, _) in spans:
        first, at = top - start[0], left - start[1]
        if not (0 <= first < len(rows) and 0 <= at < len(rows[0])) or rows[first][at] == "":
            continue
        # Rows that hold nothing else are the lower part of a tall title.
        for row in rows[first + 1 : bottom - start[0] + 1]:
            if row[at] == "" and row.count("") < len(row):
                row[at], filled = rows[first][at], filled + 1
    message = f"Cells merged down a column gave their value to {counted(filled, 'cell')} below."
    advice = "Unmerge them if those cells are missing."
    return [Notice("merged-cells", "info", message, advice)] if filled else []


def _grid(rows: list[list[Any]], top: int, skip: int, limits: Limits) -> Grid:
    rows, columns, size = rows[max(skip - top, 0) :], [], 0
    for cells in zip(*rows, strict=True):
        texts = list(map(_as_text, cells))
        size += sum(map(len, texts))  # A merged cell's text is only now written out for each row.
        limits.check_unpacked(size)
        columns.append(pa.array(texts, pa.string()))
    return Grid(columns, max(top, skip) + 1, np.full(len(rows), len(columns)), len(columns))


def _as_text(cell: object) -> str:
    text = str(cell)
    if not isinstance(cell, float):
        return text
    # A fourth decimal keeps a true number such as 1.234 from being taken for a grouped 1234.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text.removesuffix(".0")


def _other_sheets(name: str, others: list[str]) -> list[Notice]:
    if not others:
        return []
    message = f"The sheet {quoted(name)} was read, not {listed(map(quoted, others))}."
    advice = "Choose another sheet if the data is there."
    return [Notice("sheet-guessed", "info", message, advice, settings=("sheet",))]
