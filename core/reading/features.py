"""The feature columns become a DataFrame of floats and categoricals."""

from collections import Counter
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..base.errors import InputError
from ..base.notices import Notice
from ..base.wording import counted, listed, quoted
from .plan import ReadingPlan
from .roles import FEATURES
from .spellings import MAYBE_MISSING, MISSING_CATEGORY, Levels, Spellings, as_written, fold, tidy
from .table import Floats, Integers, ParsedColumn

# Below this share of a column, a spelling is a slip or a gap and not a category of its own.
_RARE = 0.1
_SEARCHED_COLUMNS = 50


class FeatureBuilder:
    """Builds the frame of the rows in `kept`, and gathers what is worth saying about it."""

    def __init__(self, plan: ReadingPlan, kept: Integers) -> None:
        self._plan, self._kept = plan, kept
        self._row_numbers = plan.table.row_numbers[kept]
        self._findings: dict[str, dict[str, str]] = {code: {} for code in _SENTENCES}

    def frame(self) -> pd.DataFrame:
        numeric, categorical = (self._plan.with_role(role) for role in FEATURES)
        if not numeric and not categorical:
            raise InputError(self._why_none(), "roles")
        matrix = np.empty((len(numeric), len(self._kept)))
        for values, column in zip(matrix, numeric, strict=True):
            values[:] = self._numbers(column)
        if np.isinf(matrix).any():
            at, row = np.argwhere(np.isinf(matrix))[0]
            raise InputError(
                f"The column {quoted(numeric[at].name)} has an infinite value in row "
                f"{self._row_numbers[row]}; empty that cell or ignore the column.",
                "ignore",
            )
        frame = pd.DataFrame(matrix.T, columns=[column.name for column in numeric], copy=False)
        if not categorical:
            return frame
        categories = pd.DataFrame({column.name: self._categories(column) for column in categorical})
        return pd.concat([frame, categories], axis=1)[[c.name for c in self._plan.with_role(*FEATURES)]]

    def notices(self) -> list[Notice]:
        return [
            replace(notice, message=notice.message.format(listed(found.values())), columns=list(found))
            for code, notice in _SENTENCES.items()
            if (found := self._findings[code])
        ]

    def _why_none(self) -> str:
        others = [f"{quoted(n)} ({g.role})" for n, g in self._plan.guesses.items() if g.role != "label"]
        return f"There are no features besides the label, only {listed(others)}; change a role."

    def _numbers(self, column: ParsedColumn) -> Floats:
        if column.doubtful_cell:
            self._settle_decimal_mark(column, column.doubtful_cell)
        if column.word_count and not column.number_count:
            return _days(column)[self._kept]
        if column.word_count and len(strays := np.flatnonzero(column.is_word[self._kept])):
            example = quoted(column.text[self._kept[strays[0]]].as_py())
            self._findings["stray-words"][column.name] = (
                f"{counted(len(strays), 'cell')} of {quoted(column.name)} "
                f"({example} in row {self._row_numbers[strays[0]]})"
            )
        return column.numbers[self._kept]

    def _settle_decimal_mark(self, column: ParsedColumn, cell: str) -> None:
        """With no other sign of the decimal mark, the separator is the last hint."""
        separator, where = self._plan.table.separator, f"{quoted(cell)} in {quoted(column.name)}"
        if "," in cell and separator != ",":
            raise InputError(
                f"The comma of {where} could mark decimals or thousands; choose the decimal mark.", "decimal"
            )
        if "," in cell or separator == ";":
            self._findings["decimal-assumed"][column.name] = where

    def _categories(self, column: ParsedColumn) -> "pd.Categorical[Any]":
        if not column.word_count and not column.raw.categories:
            return pd.Categorical(column.numbers[self._kept])
        levels = self._levels(column)
        name = quoted(column.name)
        if levels.merged:
            self._findings["categories-merged"][column.name] = (
                f"{' = '.join(map(quoted, levels.merged[0][:3]))} in {name}"
            )
        if levels.missing_spellings:
            self._findings["read-as-missing"][column.name] = (
                f"{quoted(levels.missing_spellings[0])} in {name}"
            )
        is_guessed = not column.raw.categories and column.name not in self._plan.chosen
        if is_guessed and column.number_count >= column.word_count:
            self._findings["mixed-column"][column.name] = (
                f"{name} ({quoted(column.distinct_words[0].as_py())})"
            )
        return pd.Categorical.from_codes(levels.codes[self._kept], dtype=_dtype(tuple(levels.names)))

    def _levels(self, column: ParsedColumn) -> Levels:
        spellings = Spellings(column.text)
        if column.raw.categories:
            return spellings.levels(str, column.raw.categories)
        if column.name in self._plan.chosen:
            return spellings.levels(as_written)
        common = Counter[str]()
        for spelling, count in spellings.counts.items():
            common[tidy(spelling)] += count
        common = Counter({name: n for name, n in common.items() if n >= _RARE * len(column.numbers)})
        # Short codes such as the genotypes AA, Aa and aa differ by letter case on purpose.
        codes = Counter(fold(name) for name in common if len(name) <= 2)

        def key(spelling: str) -> str | None:
            name = tidy(spelling)
            if name.lower() in MISSING_CATEGORY or self._marks_a_gap(name, is_rare=name not in common):
                return None
            return name if codes[fold(name)] > 1 else fold(name)

        return spellings.levels(key)

    def _marks_a_gap(self, name: str, *, is_rare: bool) -> bool:
        if name.lower() not in MAYBE_MISSING:
            return False
        return name in self._gap_marks or (is_rare and name != "none")

    @cached_property
    def _gap_marks(self) -> set[str]:
        """How this file writes a missing number."""
        gappy = [c for c in self._plan.with_role("number") if c.number_count < len(c.numbers)]
        gaps = (pc.unique(c.text.filter(np.isnan(c.numbers))) for c in gappy[:_SEARCHED_COLUMNS])
        return {tidy(cell) for cells in gaps for cell in cells.drop_null().to_pylist()}


@lru_cache(maxsize=64)
def _dtype(names: tuple[str, ...]) -> pd.CategoricalDtype:
    """Slow to make, and the columns of a wide table share a few."""
    return pd.CategoricalDtype(list(names))


def _days(column: ParsedColumn) -> Floats:
    """Dates that the user wants as numbers: days since 1970."""
    dates = pd.to_datetime(column.text.to_pandas(), format="ISO8601", errors="coerce", utc=True)
    if dates.count() < column.word_count / 2:
        raise InputError(
            f"The column {quoted(column.name)} holds neither numbers nor dates like 2024-01-31; "
            "give it another role.",
            "roles",
        )
    return np.asarray((dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1), float)


_SENTENCES = {
    notice.code: notice
    for notice in (
        Notice(
            "stray-words",
            "warning",
            "Text among numbers counts as missing: {}.",
            "Correct those cells, or give the column the role category.",
            settings=("roles",),
        ),
        Notice(
            "mixed-column",
            "warning",
            "Numbers mixed with words were read as categories: {}.",
            "If the words are slips, give the column the role number.",
            settings=("roles",),
        ),
        Notice(
            "decimal-assumed",
            "warning",
            "Nothing shows the decimal mark, so a point was assumed for {}.",
            "If it is a comma, say so.",
            settings=("decimal",),
        ),
        Notice(
            "categories-merged",
            "info",
            "Categories that differ only in spacing, letter case or a full stop were merged: {}.",
            "If letter case tells them apart, give the column the role category.",
            settings=("roles",),
        ),
        Notice(
            "read-as-missing",
            "info",
            "Among categories, these count as missing: {}.",
            "If one is a category of its own, give the column the role category.",
            settings=("roles",),
        ),
    )
}
