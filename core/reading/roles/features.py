"""The columns become a DataFrame of float and categorical features, and one of what stands beside them."""

from collections import Counter
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...base.errors import InputError
from ...base.notices import Notice
from ...base.wording import counted, listed, quoted, rows_named
from ...data.dataset import Dataset
from ...data.encoding import MAX_MAGNITUDE
from ...data.text_type import text_series
from ..cells.table import Floats, Integers, Mask
from ..columns.column import ParsedColumn
from ..columns.dates import Moments, are_dates, numbering, parse_dates
from ..columns.levels import Levels, Spellings, as_written
from ..spellings import MAYBE_MISSING, MISSING_CATEGORY, fold, tidy
from .guess import BESIDE, FEATURES, guess_role
from .look_alikes import loosely
from .plan import ColumnRoles

# Below this share of a column, a spelling is a slip or a gap and not a category of its own.
_RARE = 0.1
_SEARCHED_COLUMNS = 50
_MOST_SLIPS = 5
NINES = [
    float(f"{sign}{'9' * digits}{tail}")
    for sign in "-+"
    for digits in range(2, 10)
    for tail in ("", ".9", ".99")
]
# A run of nines is a code if it lies this many times the other values' range away from them.
_SENTINEL_GAP = 3
# Below values that are never negative, a run this long is a code however wide their range is.
_PLAIN_SENTINEL = -999


class FeatureBuilder:
    """Builds the frames of the rows in `kept`, and gathers what is worth saying about them.

    A test set takes its categories, and its order of day and month, from its training set `train`.
    """

    def __init__(self, plan: ColumnRoles, kept: Integers, train: Dataset | None = None) -> None:
        self._plan, self._kept, self._row_numbers = plan, kept, plan.table.row_numbers[kept]
        self._known = {str(name): kind for name, kind in train.X.dtypes.items()} if train else {}
        self.date_orders = dict(train.date_orders) if train else {}
        self._findings: dict[str, dict[str, str]] = {code: {} for code in _SENTENCES}
        # By column: a value that looks like a code for missing.
        self.sentinels: dict[str, str] = {}

    def frame(self) -> pd.DataFrame:
        numeric, categorical = (self._plan.with_role(role) for role in FEATURES)
        matrix = np.empty((len(numeric), len(self._kept)))
        for values, column in zip(matrix, numeric, strict=True):
            values[:] = self._numbers(column)
        self._check_extremes(matrix, numeric)
        frame = pd.DataFrame(matrix.T, columns=[column.name for column in numeric], copy=False)
        if not categorical:
            return frame
        categories = pd.DataFrame({column.name: self._categories(column) for column in categorical})
        return pd.concat([frame, categories], axis=1)[self._plan.names(*FEATURES)]

    def beside(self) -> pd.DataFrame:
        columns = {column.name: self._beside(column) for column in self._plan.with_role(*BESIDE)}
        return pd.DataFrame(columns, index=pd.RangeIndex(len(self._kept)))

    def predictions(self) -> pd.DataFrame:
        """In the order that the user named them in."""
        columns = {column.name: column for column in self._plan.with_role("prediction")}
        ordered = (columns[name] for name in self._plan.chosen if name in columns)
        return pd.DataFrame(
            {c.name: self._beside(c) if c.word_count else c.numbers[self._kept] for c in ordered}
        )

    def left_out(self) -> Floats | None:
        """The features that the user ignores, as numbers that are equal where their cells are."""
        first, columns = self._plan.columns[0], []
        for column in self._plan.with_role("ignore"):
            role = guess_role(column, is_first=column is first, is_named=True).role
            if role == "number":
                columns.append(
                    np.nan_to_num(column.numbers, posinf=0, neginf=0).clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)
                )
            elif role == "category":
                columns.append(pc.rank(column.text, tiebreaker="dense").to_numpy().astype(float))
        return np.column_stack(columns)[self._kept] if columns else None

    def ids(self) -> "pd.Series[str] | None":
        columns = sorted(self._plan.with_role("id"), key=lambda column: column.name not in self._plan.chosen)
        if not columns:
            return None
        return text_series(
            pc.utf8_trim_whitespace(columns[0].text.take(self._kept).fill_null("")), columns[0].name
        )

    def vectors(self) -> dict[str, NDArray[np.float32]]:
        columns = self._plan.with_role("vector")
        return {
            c.name: self._complete(c, c.raw.vectors[self._kept]) for c in columns if c.raw.vectors is not None
        }

    def _complete(self, column: ParsedColumn, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        gaps = ~np.isfinite(vectors)
        if gaps.any():
            means = vectors.sum(axis=0, where=~gaps, dtype=float) / np.maximum((~gaps).sum(axis=0), 1)
            np.copyto(vectors, means, where=gaps)
            self._note_rows("vectors-filled", column, np.asarray(gaps.any(axis=1)))
        return vectors

    def notices(self) -> list[Notice]:
        return [
            replace(notice, message=notice.message.format(listed(found.values())), columns=list(found))
            for code, notice in _SENTENCES.items()
            if (found := self._findings[code])
        ]

    def _note(self, code: str, column: ParsedColumn, before: str = "", after: str = "") -> None:
        """This column's part of a notice: its name, between these words."""
        self._findings[code][column.name] = " ".join(filter(None, [before, quoted(column.name), after]))

    def _note_rows(self, code: str, column: ParsedColumn, among_kept: Mask) -> None:
        self._note(code, column, after=f"({rows_named(self._row_numbers[among_kept])})")

    def _note_cells(self, code: str, column: ParsedColumn, among_all: Mask) -> None:
        if len(rows := self._kept[among_all[self._kept]]):
            self._note(code, column, f"{counted(len(rows), 'cell')} of", f"({self._cell(column, rows[0])})")

    def _cell(self, column: ParsedColumn, at: int) -> str:
        return f"{quoted(column.text[at].as_py())} in row {self._plan.table.row_numbers[at]}"

    def _numbers(self, column: ParsedColumn) -> Floats:
        if column.doubtful_cell:
            self.settle_decimal_mark(column, column.doubtful_cell)
        if column.unit_mix:
            one, other = (self._cell(column, at) for at in column.unit_mix)
            raise InputError(
                f"The column {quoted(column.name)} mixes units that do not convert, {one} and {other}; "
                "write it in one unit, or give it another role.",
                "roles",
            )
        if column.converted:
            self._note("units-converted", column, f"{listed(column.converted)} to {column.unit} in")
        # A few rows of a second table may hold nothing but slips.
        may_be_slips = column.name in self._known and column.word_count <= _MOST_SLIPS
        if column.word_count and not column.number_count and (not may_be_slips or are_dates(column)):
            return np.asarray((self._moments(column) - np.datetime64(0, "us")) / np.timedelta64(1, "D"))
        if column.word_count:
            self._note_cells("stray-words", column, column.is_word)
        return column.numbers[self._kept]

    def _check_extremes(self, matrix: Floats, columns: list[ParsedColumn]) -> None:
        """Infinite cells become missing; codes such as -999 stay, since only the user can know."""
        for at in np.flatnonzero(np.isinf(matrix).any(axis=1)):
            self._note_rows("infinite-cells", columns[at], is_infinite := np.isinf(matrix[at]))
            matrix[at, is_infinite] = np.nan
        for ends in (np.fmin.reduce(matrix, axis=1), np.fmax.reduce(matrix, axis=1)):
            for at in np.flatnonzero(np.isin(ends, NINES)):
                values, end, column = matrix[at], ends[at], columns[at]
                others = values[~np.isin(values, NINES) & ~np.isnan(values)]
                if not len(others) or not np.ptp(others):
                    continue
                gap = max(others.min() - end, end - others.max()) / np.ptp(others)
                if gap > _SENTINEL_GAP or (end < 0 <= others.min() and (gap > 1 or end <= _PLAIN_SENTINEL)):
                    self.sentinels[column.name] = f"{end:.12g}"
                    cells = counted(int(np.count_nonzero(values == end)), "cell")
                    self._note("sentinel", column, f"{end:.12g} in {cells} of")

    def _beside(self, column: ParsedColumn) -> Any:
        role = self._plan.guesses[column.name].role
        if role == "time" and column.number_count > column.word_count and not numbering(column):
            numbers = self._numbers(column)
            return np.where(np.isinf(numbers), np.nan, numbers)
        if role in ("time", "date") or (role == "id" and are_dates(column)):
            return self._moments(column)
        cells = pc.utf8_trim_whitespace(column.text)
        # In a sentence, "none" or "unknown" is an answer and not a gap.
        is_filled = pc.not_equal(cells, "") if role == "text" else column.is_word | ~np.isnan(column.numbers)
        return text_series(pc.if_else(is_filled, cells, None).take(self._kept), column.name)

    def _moments(self, column: ParsedColumn) -> Moments:
        dates, name = parse_dates(column, self.date_orders.get(column.name)), quoted(column.name)
        unread = np.isnat(dates.moments) & (column.is_word | ~np.isnan(column.numbers))
        is_used = self._plan.guesses[column.name].role in ("time", "number")
        if is_used and 2 * unread.sum() > column.filled_count:
            raise InputError(
                f"The column {name} holds neither numbers nor dates like 2024-01-31; give it another role.",
                "roles",
            )
        self._note_cells("unread-dates", column, unread)
        if dates.order:
            self.date_orders[column.name] = dates.order
        if dates.doubtful_cell:
            order = f"was read with the {dates.order} first"
            self._note("date-order-assumed", column, f"{quoted(dates.doubtful_cell)} in", order)
        return dates.moments[self._kept]

    def settle_decimal_mark(self, column: ParsedColumn, cell: str) -> None:
        """With no other sign of the decimal mark, the separator is the last hint."""
        separator, where = self._plan.table.separator, f"{quoted(cell)} in {quoted(column.name)}"
        if "," in cell and separator != ",":
            raise InputError(
                f"The comma of {where} could mark decimals or thousands; choose the decimal mark.", "decimal"
            )
        if "," in cell or separator == ";":
            self._note("decimal-assumed", column, f"{quoted(cell)} in")

    def _categories(self, column: ParsedColumn) -> "pd.Categorical[Any]":
        if isinstance(self._known.get(column.name), pd.CategoricalDtype):
            return self._known_categories(column, self._known[column.name])
        if not (column.word_count or column.unit or column.raw.categories):
            return pd.Categorical(column.numbers[self._kept])
        levels = self._levels(column)
        if levels.merged:
            self._note("categories-merged", column, f"{' = '.join(map(quoted, levels.merged[0][:3]))} in")
        if levels.missing_spellings:
            self._note("read-as-missing", column, f"{quoted(levels.missing_spellings[0])} in")
        is_guessed = not column.raw.categories and column.name not in self._plan.chosen
        if is_guessed and column.number_count >= column.word_count:
            self._note("mixed-column", column, after=f"({quoted(column.distinct_words[0].as_py())})")
        return pd.Categorical.from_codes(levels.codes[self._kept], dtype=_dtype(tuple(levels.names)))

    def _known_categories(self, column: ParsedColumn, dtype: pd.CategoricalDtype) -> "pd.Categorical[Any]":
        if dtype.categories.dtype == float:
            cells = pd.Series(column.numbers, dtype=object).mask(column.is_word, column.text.to_pandas())
        else:
            cells = matched(column, list(dtype.categories), MISSING_CATEGORY | MAYBE_MISSING)
        cells = cells.iloc[self._kept]
        codes = dtype.categories.get_indexer(pd.Index(cells))
        if len(new := cells[(codes < 0) & cells.notna()]):
            shown = listed((quoted(str(value).removesuffix(".0")) for value in new.unique()), most=2)
            self._note("new-categories", column, after=f"has {shown} in {counted(len(new), 'row')}")
        return pd.Categorical.from_codes(codes, dtype=dtype)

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


def matched(column: ParsedColumn, known: list[str], missing: frozenset[str]) -> "pd.Series[str]":
    """Each cell as the known name that it spells, however loosely; the others stay as they are."""

    exact, loose = {tidy(name): name for name in known}, {loosely(name): name for name in known}

    def name_of(cell: str) -> str | None:
        name = exact.get(tidy(cell), loose.get(loosely(cell)))
        return tidy(cell) if name is None and tidy(cell).lower() not in missing else name

    cells = column.text.dictionary_encode()
    return text_series(
        pa.array(map(name_of, cells.dictionary.to_pylist()), pa.string()).take(cells.indices), column.name
    )


_SENTENCES = {
    notice.code: notice
    for notice in (
        Notice(
            "vectors-filled",
            "warning",
            "Missing numbers in vectors took the mean of the other rows: {}.",
            "Compute those vectors again, or remove their rows.",
        ),
        Notice(
            "sentinel",
            "warning",
            "A value far from all others looks like a code for missing, yet was read as a number: {}.",
            "If it means missing, say so.",
            settings=("missing",),
        ),
        Notice(
            "infinite-cells",
            "warning",
            "Infinite values count as missing: {}.",
            "Replace them if they mean more than that.",
        ),
        Notice(
            "date-order-assumed",
            "warning",
            "The order of day, month and year is open to doubt, so {}.",
            "If that is wrong, write the dates like 2024-01-31.",
        ),
        Notice(
            "unread-dates",
            "warning",
            "What is no date among dates counts as missing: {}.",
            "Write those dates like 2024-01-31.",
        ),
        Notice(
            "new-categories",
            "warning",
            "Categories that the training set lacks count as missing in the test set: {}.",
            "Check their spelling, since no model has learnt anything about them.",
        ),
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
            "units-converted",
            "info",
            "Numbers were converted to the commonest unit of their column: {}.",
            "If they are not amounts, give the column the role category.",
            settings=("roles",),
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
