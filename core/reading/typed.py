"""Tables that come with types: Parquet files and DataFrames."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..base.errors import InputError
from .choices import Limits
from .table import RawColumn, Table

# With the first byte of a page header, since a column may be called PAR1.
PARQUET = b"PAR1\x15"
_BATCH_ROWS = 1 << 14


def read_parquet(content: bytes, limits: Limits) -> Table:
    try:
        table = _parquet_table(pq.ParquetFile(pa.BufferReader(content)), limits)
        table.validate(full=True)
        columns = [
            _column(name, cells) for name, cells in zip(table.column_names, table.columns, strict=True)
        ]
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError("The Parquet file is truncated or damaged.") from error
    return Table("Parquet", columns, np.arange(table.num_rows) + 1)


def _parquet_table(file: pq.ParquetFile, limits: Limits) -> pa.Table:
    facts = file.metadata
    limits.check_columns(facts.num_columns)
    limits.check_cells(facts.num_rows, facts.num_columns)
    stated = sum(facts.row_group(at).total_byte_size for at in range(facts.num_row_groups))
    limits.check_bytes(stated, "The unpacked file")
    # Repeated text is stored once, so its true size only shows while it is read.
    batches, size = [], 0
    for batch in file.iter_batches(_BATCH_ROWS):
        size += batch.nbytes
        limits.check_bytes(size, "The unpacked file")
        batches.append(batch)
    return pa.Table.from_batches(batches, file.schema_arrow)


def read_frame(frame: pd.DataFrame, limits: Limits) -> Table:
    limits.check_columns(frame.shape[1])
    columns = [_column(_name(name), _cells(series)) for name, series in frame.items()]
    if frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index):
        name = _name(frame.index.name or "index")
        columns.insert(0, RawColumn(name, pa.array(map(_name, frame.index), pa.string()), "id"))
    return Table("DataFrame", columns, np.arange(len(frame)) + 1)


def _name(key: object) -> str:
    return " ".join(map(str, key)) if isinstance(key, tuple) else str(key)


def _cells(series: pd.Series) -> pa.ChunkedArray:
    try:
        cells = pa.array(series, from_pandas=True)
    except (pa.ArrowException, TypeError, OverflowError):
        cells = pa.array(series.astype(object).map(str, na_action="ignore"), pa.string(), from_pandas=True)
    return cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])


def _column(name: str, chunks: pa.ChunkedArray) -> RawColumn:
    cells, kind = chunks.combine_chunks(), chunks.type
    if name.startswith("__index_level_"):
        return RawColumn("index", _as_text(cells), "id")
    if pa.types.is_dictionary(kind):
        names = _as_text(cells.dictionary)
        categories = tuple(dict.fromkeys(names.drop_null().to_pylist()))
        return RawColumn(name, names.take(cells.indices), "category", categories)
    if pa.types.is_integer(kind) or pa.types.is_float64(kind):
        return RawColumn(name, cells, "number")
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind) or pa.types.is_duration(kind):
        exact = cells.cast(pa.int64()) if pa.types.is_duration(kind) else cells
        return RawColumn(name, exact.cast(pa.float64(), safe=False), "number")
    if pa.types.is_nested(kind):
        return RawColumn(name, pa.nulls(len(cells), pa.string()), "nested")
    return RawColumn(name, _as_text(cells), "date" if pa.types.is_temporal(kind) else None)


def _as_text(cells: pa.Array) -> pa.Array:
    if pa.types.is_boolean(cells.type):
        return pc.if_else(cells, "True", "False")
    try:
        return cells.cast(pa.string())
    except pa.ArrowException:
        return pa.array([None if cell is None else str(cell) for cell in cells.to_pylist()], pa.string())
