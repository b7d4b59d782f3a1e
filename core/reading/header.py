"""Find the header among the first rows of a grid, and the row where the data begins."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from .names import names_a_role
from .spellings import MISSING_NUMBER

_NUMBER = re.compile(r"[-+−($€£ ]*(?:[.,]?\d[\d.,'’\s]*(?:e[-+]?\d+)?|inf)[-%)$€£\s]*", re.IGNORECASE)
_UNIT_ROWS = 2


@dataclass(frozen=True)
class Layout:
    header: int | None
    start: int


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
        for cell, counts, numeric, repetitive in zip(
            row, self.counts, self.numeric, self.repetitive, strict=True
        ):
            if _is_missing(cell):
                continue
            if is_number(cell) if numeric else counts[cell] > 1:
                data += 1
            else:
                against += 1 if numeric else 0.5 * repetitive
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
        return _is_a_run(row) and not any(_is_a_run(other) for other in self.rows[-10:] if other is not row)

    def fit(self, row: list[str]) -> int:
        """How well a row names the columns: its different names, less those with nothing beneath them."""
        named = {cell for cell, used in zip(row, self.used, strict=True) if cell and used}
        return len(named) - sum(bool(cell) for cell, used in zip(row, self.used, strict=True) if not used)


def _numbers(row: list[str]) -> list[float]:
    return [float(cell) for cell in row if re.fullmatch(r"\d{1,9}(\.\d+)?", cell)]


def _are_years(numbers: list[float]) -> bool:
    return len(set(numbers)) == len(numbers) > 1 and all(1800 <= n <= 2200 and n % 1 == 0 for n in numbers)


def _is_a_run(row: list[str]) -> bool:
    numbers = _numbers(row)
    steps = [after - before for before, after in pairwise(numbers)]
    if len(steps) >= 9:
        return min(steps) > 0 or max(steps) < 0
    return len(steps) >= 2 and set(steps) == {1} and numbers[0] == 0 and len(numbers) == _filled(row)


def find_layout(rows: list[list[str]], has_header: bool | None, has_titles: bool) -> Layout:
    """`rows` are the first rows that are not empty, trimmed and of one length."""
    head = _Head(rows)
    top = _below_titles(head) if has_titles else 0
    if has_header is False:
        return Layout(None, top)
    full_data = (at for at, row in enumerate(rows) if head.is_data(row) and _filled(row) >= head.usual_fill)
    above_data = range(top, next(full_data, top + 1) if has_titles else 1)
    candidates = [at for at in above_data if not head.is_data(rows[at]) and _could_name(head, rows[at])]
    if not candidates:
        return Layout(top, top + 1) if has_header else Layout(None, top)
    header = max(candidates, key=lambda at: head.fit(rows[at]))
    if not any(head.numeric):
        return Layout(header, header + 1)
    start = header + 1
    while start < min(len(rows) - 1, header + 1 + _UNIT_ROWS) and _holds_units(head, rows[start]):
        start += 1
    return Layout(header, start)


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
