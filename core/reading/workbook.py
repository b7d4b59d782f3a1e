"""A sheet of a workbook becomes a grid of cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ..base.errors import InputError
from ..base.notices import Notice
from ..base.wording import listed, quoted
from .choices import Choices, Limits
from .grid import Grid, table_from_grid
from .table import Table
from .unpacking import ZIP

MAGIC = (ZIP, b"\xd0\xcf\x11\xe0")
# A sheet this many times smaller than the largest holds notes, not data.
_NOTES_RATIO = 5
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')


@contextmanager
def _opened(content: bytes) -> Iterator[CalamineWorkbook]:
    try:
        yield CalamineWorkbook.from_filelike(io.BytesIO(content))
    except InputError:
        raise
    except BaseException as error:
        # A panic in the library's Rust code arrives as a BaseException that cannot be imported.
        is_panic = type(error).__name__ == "PanicException"
        if not is_panic and not isinstance(error, CalamineError | OverflowError | ValueError):
            raise
        raise InputError("The workbook is damaged, protected by a password, or no workbook.") from error


def sheet_names(content: bytes) -> list[str]:
    """The worksheets, hidden ones last."""
    with _opened(content) as book:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return [sheet.name for sheet in sorted(sheets, key=lambda s: s.visible != SheetVisibleEnum.Visible)]


def read_workbook(content: bytes, choices: Choices, limits: Limits) -> Table:
    names = sheet_names(content)
    wanted = names if choices.sheet is None else [_find_sheet(names, choices.sheet)]
    if content.startswith(ZIP):
        _check_extent(content, limits)
    with _opened(content) as book:
        sheet, others = _likeliest([book.get_sheet_by_name(name) for name in wanted])
        limits.check_columns(sheet.width)
        grid = _grid(sheet, choices.skip or 0)
    table = table_from_grid(grid, "workbook", choices)
    return replace(table, sheet=sheet.name, notices=[*_other_sheets(sheet.name, others), *table.notices])


def _find_sheet(names: list[str], wanted: str) -> str:
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    known = by_number | {name.strip().casefold(): name for name in names}
    if wanted.strip().casefold() not in known:
        raise InputError(
            f"There is no sheet {quoted(wanted)}; the workbook has {listed(map(quoted, names))}."
        )
    return known[wanted.strip().casefold()]


def _check_extent(content: bytes, limits: Limits) -> None:
    """The library lays a sheet out in full, so one stray cell in a far corner would exhaust the memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
            rows = columns = 0
            with archive.open(name) as part:
                while chunk := part.read(1 << 22):
                    cells = _FILLED_CELL.findall(chunk)
                    rows = max([rows, *map(int, {row for _, row in cells})])
                    columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
            limits.check_cells(rows, columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _likeliest(sheets: list[CalamineSheet]) -> tuple[CalamineSheet, list[str]]:
    sizes = [sheet.height * sheet.width if sheet.width > 1 else min(sheet.height, 1) for sheet in sheets]
    if not any(sizes):
        raise InputError("The sheet is empty.")
    chosen = next(s for s, size in zip(sheets, sizes, strict=True) if size * _NOTES_RATIO > max(sizes))
    return chosen, [s.name for s, size in zip(sheets, sizes, strict=True) if size and s is not chosen]


def _grid(sheet: CalamineSheet, skip: int) -> Grid:
    top = sheet.start[0] if sheet.start else 0
    rows = sheet.to_python()[max(skip - top, 0) :]
    columns = [pa.array(list(map(_as_text, cells)), pa.string()) for cells in zip(*rows, strict=True)]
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
