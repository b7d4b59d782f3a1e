"""A table's columns get their final names and their numbers, and can be looked up as users name them."""

import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...base.errors import InputError
from ...base.wording import listed, quoted
from ..cells.table import RawColumn, Table, as_mask
from ..choices import DECIMAL_MARKS, Choices
from ..names import ROW_NAMES
from ..spellings import fold, tidy
from .column import ParsedColumn
from .numbers import parse_numbers


def parsed_columns(table: Table, choices: Choices) -> list[ParsedColumn]:
    if not len(table.row_numbers) or not table.columns:
        raise InputError("The table has no rows of data.")
    textual = [raw for raw in table.columns if pa.types.is_string(raw.cells.type)]
    chosen = DECIMAL_MARKS.get(choices.decimal or "", choices.decimal)
    mark = chosen or ("." if table.format == "ARFF" else None)
    parsed = {column.raw: column for column in parse_numbers(textual, mark, strict=bool(chosen))}
    columns = [parsed.get(raw) or _from_numbers(raw) for raw in table.columns]
    kept = [column for column in columns if tidy(column.name) or column.filled_count]
    if not kept:
        raise InputError("The table has no values.")
    return [replace(c, name=name) for c, name in zip(kept, _names(kept, table.header), strict=True)]


def _from_numbers(raw: RawColumn) -> ParsedColumn:
    numbers = raw.cells.to_numpy(zero_copy_only=False).astype(float, copy=False)
    return ParsedColumn(raw.name, raw, numbers, np.zeros(len(numbers), bool))


def _names(columns: list[ParsedColumn], has_header: bool | None) -> list[str]:
    wanted = [tidy(column.name) or f"column{at}" for at, column in enumerate(columns, 1)]
    if has_header and not tidy(columns[0].name):
        wanted[0] = ROW_NAMES
    taken, uses = set(wanted), dict.fromkeys(wanted, 0)
    names = []
    for name in wanted:
        unique = name
        while uses[name] and unique in taken:
            unique = f"{name}.{uses[name]}"
            uses[name] += unique in taken
        uses[name] += 1
        taken.add(unique)
        names.append(unique)
    return names


def without_values(columns: list[ParsedColumn], missing: tuple[str, ...]) -> list[ParsedColumn]:
    """With the cells that hold one of the user's values for missing emptied."""
    if not missing:
        return columns
    words = pa.array([tidy(part).lower() for value in missing for part in value.split(",")], pa.string())
    numbers = next(parse_numbers([RawColumn("", words)], ".", strict=True)).numbers

    def emptied(column: ParsedColumn) -> ParsedColumn:
        gaps = np.isin(column.numbers, numbers)
        if column.number_count < len(gaps):
            gaps |= as_mask(pc.is_in(pc.utf8_lower(pc.utf8_trim_whitespace(column.text)), words))
        if not gaps.any():
            return column
        # The cells may be a slice, of which if_else makes an invalid array in pyarrow 20.
        raw = replace(column.raw, cells=column.raw.cells.take(pa.array(np.arange(len(gaps)), mask=gaps)))
        if column.unit_mix:  # A code for missing, such as -999, has no unit.
            return replace(next(parse_numbers([raw], column.decimal, strict=False)), name=column.name)
        return replace(
            column, raw=raw, numbers=np.where(gaps, np.nan, column.numbers), is_word=column.is_word & ~gaps
        )

    return [emptied(column) for column in columns]


class Finder:
    """Finds columns by name in any letter case, as first or last, or by position."""

    def __init__(self, names: list[str], filled: Sequence[str] = ()) -> None:
        self._names, self._exact, filled = names, set(names), filled or names
        self._loose = {"first": filled[0], "last": filled[-1]} | {fold(n): n for n in reversed(names)}

    @classmethod
    def of(cls, columns: list[ParsedColumn]) -> "Finder":
        return cls([c.name for c in columns], [c.name for c in columns if c.filled_count])

    def one(self, wanted: str | int) -> str:
        found = self.match(wanted)
        if found is None:
            close = difflib.get_close_matches(str(wanted)[:100], self._names[:5000], n=1)
            hint = f"the columns are {listed(map(quoted, self._names), most=6)}."
            raise InputError(
                f"There is no column {quoted(str(wanted))}; "
                + (f"did you mean {quoted(close[0])}?" if close else hint)
            )
        return found

    def many(self, wanted: Iterable[str | int]) -> list[str]:
        """An item that names no column may list several, separated by commas."""
        parts = ([item] if isinstance(item, int) or self.match(item) else item.split(",") for item in wanted)
        return [self.one(part) for group in parts for part in group if part != ""]

    def match(self, wanted: str | int) -> str | None:
        if isinstance(wanted, int):
            return self._names[wanted] if -len(self._names) <= wanted < len(self._names) else None
        if wanted in self._exact:
            return wanted
        if fold(wanted) not in self._loose and re.fullmatch(r"-?[1-9]\d{0,8}", wanted):
            return self.match(int(wanted) - (int(wanted) > 0))
        return self._loose.get(fold(wanted))
