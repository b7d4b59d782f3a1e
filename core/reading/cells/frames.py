"""Tables in memory, of pandas or Arrow, become cells."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..choices import Limits
from .table import RawColumn, Table, as_mask


def is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())


def read_arrow(table: pa.Table, limits: Limits, format_name: str = "Arrow") -> Table:
    limits.check_columns(table.num_columns)
    table.validate(full=True)
    levels = (table.schema.pandas_metadata or {}).get("index_columns", ())
    unnamed = {name for name in table.column_names if name.startswith("__index_level_")}
    index = unnamed | {name for name in levels if isinstance(name, str)}
    # Polars and Arrow list categories as the rows bring them, which is no order that the user gave.
    keeps_order = bool(table.schema.pandas_metadata) or format_name == "Parquet"
    columns = []
    # pandas saves its index last, where a label is looked for.
    for name, cells in sorted(
        zip(table.column_names, table.columns, strict=True), key=lambda c: c[0] not in index
    ):
        column = _column(name, cells)
        if not (keeps_order or getattr(cells.type, "ordered", True)):
            column = replace(column, categories=tuple(sorted(column.categories)))
        columns.append(_level(column, name not in unnamed) if name in index else column)
    return Table(format_name, columns, np.arange(table.num_rows) + 1)


def read_frame(frame: pd.DataFrame, limits: Limits) -> Table:
    limits.check_columns(frame.shape[1])
    columns = [*index_columns(frame), *(column_of(_name(name), series) for name, series in frame.items())]
    return Table("DataFrame", columns, np.arange(len(frame)) + 1)


def index_columns(frame: pd.DataFrame) -> list[RawColumn]:
    """A level that only numbers the rows, or that a column repeats, is none."""
    index = frame.index
    if index.name is None and pd.api.types.is_integer_dtype(index):
        return []
    return [
        _level(column_of(_name(name), pd.Series(index.get_level_values(at))), name is not None)
        for at, name in enumerate(index.names)
        if name is None or name not in frame.columns
    ]


def column_of(name: str, series: "pd.Series[Any]") -> RawColumn:
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "fiu" and series.dtype.isnative:
        numbers = series.to_numpy(np.float64 if series.dtype.kind == "f" else None)
        return RawColumn(name, pa.array(numbers, from_pandas=True), "number")
    if isinstance(series.dtype, pd.SparseDtype):
        series = series.astype(series.dtype.subtype)
    if series.dtype == object and len(series) and isinstance(series.iloc[0], np.ndarray):
        series = series.map(np.ravel, na_action="ignore")
    try:
        cells = pa.array(series, from_pandas=True)
    except (pa.ArrowException, TypeError, OverflowError):
        cells = pa.array(series.astype(object).map(str, na_action="ignore"), pa.string(), from_pandas=True)
    return _column(name, cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells]))


def _name(key: object) -> str:
    return " ".join(map(str, key)) if isinstance(key, tuple) else str(key)


def _level(column: RawColumn, is_named: bool) -> RawColumn:
    """A named level of an index is a column like any other, unless it tells all the rows apart."""
    if column.declared == "nested" or (is_named and len(pc.unique(column.cells)) < len(column.cells)):
        return column
    return RawColumn(column.name if is_named else "index", as_text(column.cells), "id")


def _column(name: str, chunks: pa.ChunkedArray) -> RawColumn:
    cells, kind = chunks.combine_chunks(), chunks.type
    if getattr(kind, "extension_name", "") == "pandas.period":
        return RawColumn(name, as_text(pa.array(chunks.to_pandas().dt.start_time)), "date")
    if isinstance(kind, pa.BaseExtensionType) and pa.types.is_nested(kind.storage_type):
        return nested_column(name, len(cells), _vectors(cells.storage))
    if pa.types.is_dictionary(kind):
        names = as_text(cells.dictionary)
        categories = tuple(dict.fromkeys(names.drop_null().to_pylist()))
        return RawColumn(name, names.take(cells.indices), "category", categories)
    if pa.types.is_integer(kind) or pa.types.is_float64(kind):
        return RawColumn(name, cells, "number")
    if pa.types.is_duration(kind):
        days = cells.to_numpy(zero_copy_only=False) / np.timedelta64(1, "D")
        return RawColumn(name, pa.array(days, from_pandas=True), "number")
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return RawColumn(name, cells.cast(pa.float64(), safe=False), "number")
    if pa.types.is_nested(kind):
        return nested_column(name, len(cells), _vectors(cells))
    return RawColumn(name, as_text(cells), "date" if pa.types.is_temporal(kind) else None)


def nested_column(name: str, rows: int, vectors: NDArray[Any] | None) -> RawColumn:
    with np.errstate(over="ignore"):
        singles = None if vectors is None else vectors.astype(np.float32, copy=False)
    return RawColumn(name, pa.nulls(rows, pa.string()), "nested", vectors=singles)


def _vectors(cells: pa.Array) -> NDArray[Any] | None:
    """If most cells are lists of numbers of one shape, a row for each; NaN where there is no list."""
    if not is_list(cells.type):
        return None
    is_filled = as_mask(pc.greater(pc.list_value_length(cells), 0))
    values = cells if is_filled.all() else cells.filter(is_filled)
    while is_list(values.type):
        if values.null_count or pc.count_distinct(pc.list_value_length(values)).as_py() != 1:
            return None
        values = values.flatten()
    if is_text(values.type):
        with suppress(pa.ArrowInvalid):
            values = values.cast(pa.float32())
    is_number = pa.types.is_floating(values.type) or pa.types.is_integer(values.type)
    if not is_number or len(values) < 2 * is_filled.sum() or 2 * is_filled.sum() < len(cells):
        return None
    filled: NDArray[Any] = values.to_numpy(zero_copy_only=False).reshape(is_filled.sum(), -1)
    if is_filled.all():
        return filled
    matrix = np.full((len(cells), filled.shape[1]), np.nan, np.result_type(filled, np.float32))
    matrix[is_filled] = filled
    return matrix


def is_list(kind: pa.DataType) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind))


def as_text(cells: pa.Array) -> pa.Array:
    if pa.types.is_boolean(cells.type):
        return pc.if_else(cells, "True", "False")
    if getattr(cells.type, "extension_name", "") == "pandas.interval":  # the bins of pandas.cut
        return pa.array(
            cells.to_pandas().astype(object).map(str, na_action="ignore"), pa.string(), from_pandas=True
        )
    try:
        return cells.cast(pa.string())
    except pa.ArrowException:
        return pa.array([None if cell is None else str(cell) for cell in cells.to_pylist()], pa.string())
