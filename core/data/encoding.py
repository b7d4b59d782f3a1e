"""Whatever the caller has for X and y, as one filled matrix of numbers and one array of class codes."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types
from scipy import sparse

from ..base.arrays import Bools, Floats, Hashes, Ints
from ..base.errors import InputError
from ..base.notices import Notice
from ..base.options import CLASSIFICATION, REGRESSION
from ..base.wording import listed, quoted

_NUMBER_KINDS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_TIME_KINDS = {"datetime64", "datetime", "date", "period", "timedelta64", "timedelta"}
_TEXT_KINDS = {"string", "bytes", "mixed", "mixed-integer"}


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Floats  # NaN where the cell is missing
    levels: tuple[str, ...] | None = None  # the categories, in the order of their codes
    is_time: bool = False

    def filled(self) -> "Column":
        """With the median, or the first of the most common categories, in each missing cell."""
        missing = np.isnan(self.values)
        if not missing.any():
            return self
        known = self.values[~missing]
        usual = np.median(known) if self.levels is None else np.bincount(known.astype(np.intp)).argmax()
        return Column(self.name, np.where(missing, usual, self.values), self.levels)


def as_text(value: object) -> str:
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def text_codes(cells: pd.Series) -> tuple[Floats, tuple[str, ...]]:
    """Each cell's position among the distinct texts in sorted order (NaN if missing), and those texts."""
    if cells.dtype == object:
        # 1, 1.0 and True are equal, so whichever came first would otherwise name them all.
        cells = cells.map(as_text, na_action="ignore")
    codes, distinct = pd.factorize(cells)
    texts = [as_text(value) for value in distinct]
    position = {text: code for code, text in enumerate(sorted(set(texts)))}
    return np.array([*(position[text] for text in texts), np.nan])[codes], tuple(position)


def read_column(name: str, cells: pd.Series) -> Column:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        codes = cells.cat.codes.to_numpy()
        return Column(name, np.where(codes < 0, np.nan, codes), tuple(map(as_text, cells.cat.categories)))
    if isinstance(cells.dtype, pd.SparseDtype):
        cells = cells.astype(cells.dtype.subtype)
    kind = types.infer_dtype(cells)
    if kind == "boolean":
        return Column(name, _numbers(cells), ("False", "True"))
    if kind in _NUMBER_KINDS:
        return Column(name, _numbers(cells))
    if kind in _TIME_KINDS:
        return Column(name, _days(cells, kind), is_time=True)
    if kind not in _TEXT_KINDS or (cells.dtype == object and not all(map(types.is_scalar, cells))):
        held = "lists or other objects" if kind in _TEXT_KINDS else f"{kind} values"
        raise InputError(f"Feature {name!r} holds {held}: turn them into numbers or leave it out.")
    try:
        return Column(name, _numbers(cells))
    except (ValueError, TypeError):
        return Column(name, *text_codes(cells))


def _days(cells: pd.Series, kind: str) -> Floats:
    """Of dates since the start of 1970, and of durations their length."""
    if kind.startswith("timedelta"):
        return _numbers(pd.to_timedelta(cells) / pd.Timedelta(days=1))
    moments = pd.to_datetime(
        pd.Series(pd.PeriodIndex(cells).start_time) if kind == "period" else cells, utc=True
    )
    return _numbers((moments - pd.Timestamp("1970-01-01", tz="UTC")) / pd.Timedelta(days=1))


def _numbers(cells: pd.Series) -> Floats:
    try:
        return cells.to_numpy(dtype=np.float64, na_value=np.nan)
    except OverflowError:  # a Python integer beyond float64, refused with the other huge values
        return np.full(len(cells), np.inf)


_FEW_CATEGORIES = 10
MAX_CLASSES = 1_000
TARGET_BINS = 5
MAX_EXPANDED_CELLS = 500_000_000  # 4 GB; for what one-hot coding or a sparse matrix expands to
# Of those, for features of many categories. Measuring takes several copies, and these cells are nearly all 0.
_MOST_WASTED_CELLS, _MANY_CATEGORIES = 25_000_000, 100
MAX_MAGNITUDE = 1e100  # sums of squares stay finite
# The key, among the `attrs` of X, of the columns of text and vectors that `read` kept beside it.
LEFT_BESIDE = "separatrix_beside"


@dataclass(frozen=True, eq=False)
class Encoded:
    """`rows` are positions in X. `gaps` has the filled rows of each feature that had missing cells."""

    matrix: Floats
    labels: Ints
    classes: tuple[str, ...]
    features: tuple[str, ...]
    is_category: Bools
    rows: Ints
    notices: list[Notice]
    # By the feature's position: its categories in the order of their codes.
    levels: dict[int, tuple[str, ...]] = field(default_factory=dict)
    gaps: dict[int, Bools] = field(default_factory=dict)
    # Each row's subject, and its place in time, where the data set has these roles.
    groups: Ints | None = None
    time: Floats | None = None
    # The same rows before one-hot coding, where these have had it.
    coded: "Encoded | None" = None
    # A hash of each row's text and vectors, where the data set has any.
    content: Hashes | None = None
    # The features that were left out, which still tell rows apart, and each row's family of near copies.
    left_out: Floats | None = None
    families: Ints | None = None
    group_noun: str = "subject"
    # A regression's numbers. `labels` and `classes` are then their bins, which balance folds and samples.
    targets: Floats | None = None

    @property
    def class_counts(self) -> dict[str, int]:
        return dict(zip(self.classes, np.bincount(self.labels).tolist(), strict=True))

    def column(self, at: int) -> Column:
        """A feature with its missing cells open again."""
        values = (
            np.where(self.gaps[at], np.nan, self.matrix[:, at]) if at in self.gaps else self.matrix[:, at]
        )
        return Column(self.features[at], values, self.levels.get(at))

    def with_left_out(self, cells: Floats, rows: Ints | slice = slice(None)) -> Floats:
        """These rows' `cells`, and those that were left out, so that leaving them out makes no copies."""
        return cells if self.left_out is None else np.hstack([cells, self.left_out[rows]])

    def one_hot(self) -> "Encoded":
        """With one feature of 0 and 1 for each category that occurs."""
        if not self.levels:
            return self
        codes = {at: np.unique(self.matrix[:, at]).tolist() for at in self.levels}
        many = {self.features[at]: len(own) for at, own in codes.items() if len(own) > _MANY_CATEGORIES}
        if (cells := len(self.labels) * sum(many.values())) > _MOST_WASTED_CELLS:
            raise InputError(
                f"One-hot coding of the many categories of {listed(map(quoted, many))} would fill {cells:,} "
                f"cells, and the limit is {_MOST_WASTED_CELLS:,}; merge the rare ones, or keep them as codes."
            )
        parts = [(at, code) for at in range(len(self.features)) for code in codes.get(at, [None])]
        require_room(len(self.labels), len(parts), "One-hot coding")
        matrix, names = self.matrix.take([at for at, _ in parts], axis=1), []
        for place, (at, code) in enumerate(parts):
            names.append(self.features[at] + ("" if code is None else f"={self.levels[at][int(code)]}"))
            if code is not None:
                matrix[:, place] = matrix[:, place] == code
        return replace(
            self,
            matrix=matrix,
            features=tuple(names),
            is_category=np.array([code is not None for _, code in parts]),
            levels={},
            coded=self,
            gaps={place: self.gaps[at] for place, (at, _) in enumerate(parts) if at in self.gaps},
        )


def encode(table: pd.DataFrame, y: "pd.Series[Any]", task: str = CLASSIFICATION) -> Encoded:
    targets = _read_targets(y) if task == REGRESSION else None
    codes, classes = _read_labels(y) if targets is None else _binned(targets)
    rows = np.flatnonzero(~np.isnan(codes))
    notices = []
    if len(rows) < len(table):
        notices.append(_unlabelled(len(table) - len(rows)))
        table = table.iloc[rows]
    matrix, columns, features = _complete_numbers(table), [], tuple(map(str, table.columns))
    if matrix is None:
        columns = _read_columns(table, notices)
        matrix = np.column_stack([column.filled().values for column in columns])
        features = tuple(column.name for column in columns)
    _require_finite(matrix, features)
    levels = {at: column.levels for at, column in enumerate(columns) if column.levels is not None}
    gaps = {at: gap for at, column in enumerate(columns) if (gap := np.isnan(column.values)).any()}
    is_category = np.isin(np.arange(len(features)), list(levels))
    labels = codes[rows].astype(np.intp)
    encoded = Encoded(matrix, labels, classes, features, is_category, rows, notices, levels, gaps)
    return encoded if targets is None else replace(encoded, targets=targets[rows])


def as_table(X: Any) -> pd.DataFrame:
    if hasattr(X, "to_pandas"):
        X = X.to_pandas()
    if sparse.issparse(X):
        require_room(X.shape[0], X.shape[-1], "The sparse matrix")
        X = X.toarray()
    if isinstance(X, list | tuple):
        X = np.array(X, dtype=object)  # rows of unequal length come out one-dimensional
    if np.ndim(X) != 2:
        raise InputError("X must be a table with one row for each example, all rows of the same length.")
    table = X if isinstance(X, pd.DataFrame) else _with_names(X)
    if len(table) and not table.shape[1] and LEFT_BESIDE in table.attrs:
        raise InputError("X has no features, since text and vectors are not in it; pass all that read gave.")
    if 0 in table.shape:
        raise InputError(f"X has no {'rows' if len(table) == 0 else 'features'}.")
    return table


def _with_names(X: Any) -> pd.DataFrame:
    return pd.DataFrame(X, columns=[f"x{at}" for at in range(np.shape(X)[1])], copy=False)


def as_labels(y: Any, rows: int) -> "pd.Series[Any]":
    if not isinstance(y, pd.Series):
        name = getattr(y, "name", None) or None
        y = np.array(y, dtype=object) if isinstance(y, list | tuple) else np.asarray(y)
        if y.ndim == 0 or y.size != len(y):
            raise InputError("y must be one column with one label for each row.")
        y = pd.Series(y.ravel(), name=name)
    if len(y) != rows:
        raise InputError(f"X has {rows:,} rows but y has {len(y):,} labels.")
    labels: pd.Series[Any] = y
    return labels


def _read_labels(y: "pd.Series[Any]") -> tuple[Floats, tuple[str, ...]]:
    codes, classes = text_codes(y)
    if len(classes) < 2:
        found = f"every label is {classes[0]!r}" if classes else "no row has a label"
        raise InputError(f"At least two classes are needed, but {found}.")
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"The label has {len(classes):,} different values, and the limit is {MAX_CLASSES:,} classes."
        )
    return codes, classes


def _read_targets(y: "pd.Series[Any]") -> Floats:
    column = read_column("y", y.astype(object) if isinstance(y.dtype, pd.CategoricalDtype) else y)
    known = column.values[~np.isnan(column.values)]
    if column.levels is not None or (np.abs(known) > MAX_MAGNITUDE).any():
        raise InputError(f"The target of a regression must hold only numbers, within ±{MAX_MAGNITUDE:g}.")
    if not len(known) or not np.ptp(known):
        raise InputError("The target of a regression needs at least two different values.")
    return column.values


def _binned(targets: Floats) -> tuple[Floats, tuple[str, ...]]:
    """By rank, lowest first. Equal targets share a bin, and there are always two bins or more."""
    ranks = pd.Series(targets).rank()
    codes = ((ranks - 0.5) * TARGET_BINS // ranks.count()).rank(method="dense") - 1
    return np.asarray(codes, np.float64), tuple(f"bin {at + 1}" for at in range(int(codes.max()) + 1))


def _complete_numbers(table: pd.DataFrame) -> Floats | None:
    """The table itself where it needs no coding or filling, which spares wide tables a loop over columns."""
    if not all(isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in set(table.dtypes)):
        return None
    matrix = np.ascontiguousarray(table.to_numpy(dtype=np.float64))
    return None if np.isnan(matrix).any() else matrix


def _read_columns(table: pd.DataFrame, notices: list[Notice]) -> list[Column]:
    columns = [read_column(str(name), cells) for name, cells in table.items()]
    gaps = {column: int(np.isnan(column.values).sum()) for column in columns}
    empty = [column.name for column in columns if gaps[column] == len(table)]
    if len(empty) == len(columns):
        raise InputError("Every cell of X is missing.")
    if empty:
        notices.append(_empty(empty))
    columns = [column for column in columns if gaps[column] < len(table)]
    if gappy := [column for column in columns if gaps[column]]:
        notices.append(_filled(sum(gaps[column] for column in gappy), [column.name for column in gappy]))
    notices += _about_kinds(columns, len(table))
    return columns


def _about_kinds(columns: list[Column], rows: int) -> list[Notice]:
    notices = []
    if times := [column.name for column in columns if column.is_time]:
        message = f"Dates and durations were measured as numbers of days: {listed(times)}."
        advice = "Leave out a date that only says when a row was recorded."
        notices.append(Notice("dates-as-days", "info", message, advice, "measures", columns=times))
    worded = (column for column in columns if column.levels and len(column.levels) > _FEW_CATEGORIES)
    if varied := [c.name for c in worded if len(np.unique(c.values)) > max(_FEW_CATEGORIES, rows / 2)]:
        message = f"The values of {listed(varied)} hardly repeat, so as categories they mean nothing."
        advice = "Leave out names and ids, and give sentences to diagnose, which reads their words."
        notices.append(Notice("text-as-categories", "warning", message, advice, "measures", columns=varied))
    return notices


def require_room(rows: int, features: int, what: str) -> None:
    if rows * features > MAX_EXPANDED_CELLS:
        raise InputError(
            f"{what} would fill {rows:,} × {features:,} cells, and the limit is {MAX_EXPANDED_CELLS:,}."
        )


def _require_finite(matrix: Floats, features: tuple[str, ...]) -> None:
    if not matrix.size or max(matrix.max(), -matrix.min()) <= MAX_MAGNITUDE:
        return  # Over all cells at once, this is several times quicker than by column.
    usable = np.maximum(matrix.max(axis=0), -matrix.min(axis=0)) <= MAX_MAGNITUDE
    if not usable.all():
        raise InputError(
            f"Feature {features[usable.argmin()]!r} holds a value that is infinite or beyond "
            f"±{MAX_MAGNITUDE:g}: replace it or mark it as missing."
        )


def _unlabelled(count: int) -> Notice:
    said = "1 row has no label and was" if count == 1 else f"{count:,} rows have no label and were"
    return Notice("unlabelled-rows", "info", f"{said} left out.", "Label them to include them.", "measures")


def _empty(names: list[str]) -> Notice:
    message = f"Left out for having no values: {listed(names)}."
    return Notice("empty-feature", "info", message, "Check that the data is complete.", "measures")


def _filled(count: int, names: list[str]) -> Notice:
    cells = "1 missing cell" if count == 1 else f"{count:,} missing cells"
    message = f"{cells} in {listed(names)} took the column's median or most common category."
    advice = "Fill them yourself if being missing means something."
    return Notice("cells-filled", "info", message, advice, "measures", of_measures=True)


def subject_codes(cells: "pd.Series[Any]") -> Ints:
    """A row that names no subject is one of its own."""
    codes = pd.factorize(cells.replace("", None) if types.is_string_dtype(cells) else cells)[0]
    return with_gaps_apart(codes)


def with_gaps_apart(codes: Ints) -> Ints:
    """Each missing cell, which is −1, gets a new code of its own."""
    return np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)


def time_ranks(cells: "pd.Series[Any]") -> Floats:
    """A row without a time counts as the earliest, so that it is learnt from and never tested."""
    if isinstance(cells.dtype, pd.CategoricalDtype) and not cells.dtype.ordered:
        cells = cells.astype(cells.dtype.categories.dtype)
    if types.infer_dtype(cells) in _TEXT_KINDS:
        try:
            cells = pd.to_datetime(cells, format="ISO8601", utc=True)
        except (ValueError, TypeError):
            raise InputError("The time must hold numbers, or dates like 2024-01-31.", "time") from None
    return np.asarray(pd.factorize(cells, sort=True)[0], float)
