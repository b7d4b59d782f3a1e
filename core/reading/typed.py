"""Tables that come with types: Parquet, Feather, Stata, NumPy's .npz, and tables in memory."""

import io
import math
import re
import struct
import warnings
import zipfile
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ..base.errors import InputError
from ..base.notices import Notice
from ..base.wording import listed, quoted
from .choices import Limits
from .table import RawColumn, Table, as_mask

_BATCH_ROWS = 1 << 14
_UNPACKED = "The unpacked file"
# What starts a frame of LZ4 or Zstandard, the two ways in which Feather is compressed.
_FRAME_STARTS = (0x184D2204, 0xFD2FB528)
_DAMAGE = (
    *(pa.ArrowException, OSError, EOFError, ValueError, LookupError, TypeError, OverflowError),
    *(AttributeError, struct.error, StopIteration, MemoryError, zipfile.BadZipFile),
)


def typed_format(start: bytes) -> str | None:
    return next((name for name, magic in _MAGIC.items() if re.match(magic, start)), None)


def read_typed(content: bytes, format_name: str, limits: Limits) -> Table:
    try:
        return _READERS[format_name](content, limits)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"The {format_name} file is truncated or damaged.") from error


def _read_parquet(content: bytes, limits: Limits) -> Table:
    plain = pq.ParquetFile(pa.BufferReader(content))
    facts, schema = plain.metadata, plain.schema_arrow
    limits.check_columns(facts.num_columns)
    limits.check_cells(facts.num_rows, facts.num_columns)
    groups = [facts.row_group(at) for at in range(facts.num_row_groups)]
    limits.check_bytes(sum(group.total_byte_size for group in groups), _UNPACKED)
    lists = [at for at in range(facts.num_columns) if facts.schema.column(at).max_repetition_level]
    limits.check_bytes(4 * sum(group.column(at).num_values for group in groups for at in lists), _UNPACKED)
    # Repeated text is stored once, and is kept so until its true size is known.
    texts = [each.name for each in schema if _is_text(each.type)]
    batches, size = [], 0
    for batch in pq.ParquetFile(pa.BufferReader(content), read_dictionary=texts).iter_batches(_BATCH_ROWS):
        size += sum(map(_unpacked_size, batch.columns))
        limits.check_bytes(size, _UNPACKED)
        batches.append(
            pa.record_batch(
                [_as_type(c, f.type) for c, f in zip(batch.columns, schema, strict=True)], schema=schema
            )
        )
    return read_arrow(pa.Table.from_batches(batches, schema), limits, "Parquet")


def _as_type(cells: pa.Array, kind: pa.DataType) -> pa.Array:
    return cells if cells.type == kind else cells.dictionary_decode().cast(kind)


def _read_feather(content: bytes, limits: Limits) -> Table:
    reader = (pa.ipc.open_file if content.startswith(b"ARROW1") else pa.ipc.open_stream)(content)
    limits.check_columns(len(reader.schema))
    # The library cannot say how far a buffer unpacks, but the 8 bytes before its frame do.
    words = np.frombuffer(content, "<u8", len(content) // 8)
    sizes = words[:-1][np.isin(words.view("<u4")[2::2], _FRAME_STARTS)]
    limits.check_bytes(int(sizes[sizes < 1 << 44].sum()), _UNPACKED)
    table = reader.read_all()
    limits.check_cells(*table.shape)
    table.validate(full=True)
    limits.check_bytes(
        sum(_unpacked_size(cells) for column in table.columns for cells in column.chunks), _UNPACKED
    )
    return read_arrow(table, limits, "Feather")


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())


def _unpacked_size(cells: pa.Array) -> int:
    if pa.types.is_dictionary(cells.type) and _is_text(cells.type.value_type):
        return int(pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0)
    return int(cells.nbytes)


def _read_stata(content: bytes, limits: Limits) -> Table:
    with warnings.catch_warnings(action="ignore"):
        try:
            frame = pd.read_stata(io.BytesIO(content))
        except ValueError:  # Stata lets two values share a label, and pandas does not.
            frame = pd.read_stata(io.BytesIO(content), convert_categoricals=False)
    limits.check_cells(*frame.shape)
    for name, cells in frame.select_dtypes("category").items():
        limits.check_bytes(
            int(np.dot(cells.cat.categories.astype(str).str.len(), cells.value_counts(sort=False))), _UNPACKED
        )
        # A measurement with a label on a few of its values, such as "refused", is no column of categories.
        if not all(isinstance(value, str) for value in cells.cat.categories):
            frame[name] = cells.astype(object)
    return replace(read_frame(frame, limits), format="Stata")


def _read_npz(content: bytes, limits: Limits) -> Table:
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:
        limits.check_columns(len(archive.files))
        if "indptr" in archive.files or {"row", "col", "format"} <= set(archive.files):
            raise InputError("The file is a sparse matrix, which has no labels; save it as LIBSVM with them.")
        shapes = {name.removesuffix(".npy"): _shape(archive.zip, name) for name in archive.zip.namelist()}
        limits.check_bytes(
            4 * sum(math.prod(max(n, 1) for n in shape) for shape in shapes.values()), _UNPACKED
        )
        rows = max(shapes.values(), key=math.prod)[:1]
        kept = [name for name, shape in shapes.items() if shape and shape[:1] == rows]
        columns = [_array_column(name, archive[name]) for name in kept]
    others = [name for name in shapes if name not in kept]
    message = f"Arrays of another length than the largest one's were left out: {listed(map(quoted, others))}."
    notices = [
        Notice("arrays-left-out", "warning", message, "Save them in a file of their own if they are data.")
    ]
    return Table("NumPy", columns, np.arange(sum(rows)) + 1, notices * bool(others))


def _shape(archive: zipfile.ZipFile, name: str) -> tuple[int, ...]:
    with archive.open(name) as member:
        is_first = np.lib.format.read_magic(member) == (1, 0)
        read_header = np.lib.format.read_array_header_1_0 if is_first else np.lib.format.read_array_header_2_0
        shape, _, kind = read_header(member)
    if kind.hasobject:
        raise InputError(
            f"The array {quoted(name.removesuffix('.npy'))} is a pickle, which is never opened because it "
            "can run code; save it as numbers or with astype(str)."
        )
    return tuple(shape)


def _array_column(name: str, array: NDArray[Any]) -> RawColumn:
    array = array.reshape(len(array), math.prod(array.shape[1:])).astype(
        array.dtype.newbyteorder("="), copy=False
    )
    if array.shape[1] == 1 and not array.dtype.names:
        return column_of(name, pd.Series(array[:, 0]))
    return _nested(name, len(array), array if array.dtype.kind in "biuf" and array.size else None)


_READERS = {"Parquet": _read_parquet, "Feather": _read_feather, "Stata": _read_stata, "NumPy": _read_npz}
_MAGIC = {
    # With the first byte of a page header, since a column may be called PAR1.
    "Parquet": rb"PAR1\x15",
    "Feather": rb"ARROW1\0\0|\xff\xff\xff\xff",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01[\0\x01]",
    # A zip, by the name of its first member.
    "NumPy": rb"PK\x03\x04(?s:.{26})[^\0-\x1f]*\.npy",
}


def read_arrow(table: pa.Table, limits: Limits, format_name: str = "Arrow") -> Table:
    limits.check_columns(table.num_columns)
    table.validate(full=True)
    index = [
        name
        for name in (table.schema.pandas_metadata or {}).get("index_columns", ())
        if isinstance(name, str)
    ]
    columns = [
        _index(name, cells) if name in index or name.startswith("__index_level_") else _column(name, cells)
        for name, cells in zip(table.column_names, table.columns, strict=True)
    ]
    if not table.schema.pandas_metadata and format_name != "Parquet":
        # Polars and Arrow list categories as the rows bring them, which is no order that the user gave.
        columns = [
            column
            if getattr(kind, "ordered", True)
            else replace(column, categories=tuple(sorted(column.categories)))
            for column, kind in zip(columns, table.schema.types, strict=True)
        ]
    return Table(format_name, columns, np.arange(table.num_rows) + 1)


def read_frame(frame: pd.DataFrame, limits: Limits) -> Table:
    limits.check_columns(frame.shape[1])
    columns = [column_of(_name(name), series) for name, series in frame.items()]
    if frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index):
        name = _name(frame.index.name or "index")
        columns.insert(0, RawColumn(name, pa.array(map(_name, frame.index), pa.string()), "id"))
    return Table("DataFrame", columns, np.arange(len(frame)) + 1)


def column_of(name: str, series: "pd.Series[Any]") -> RawColumn:
    if series.dtype == object and len(series) and isinstance(series.iloc[0], np.ndarray):
        series = series.map(np.ravel, na_action="ignore")
    try:
        cells = pa.array(series, from_pandas=True)
    except (pa.ArrowException, TypeError, OverflowError):
        cells = pa.array(series.astype(object).map(str, na_action="ignore"), pa.string(), from_pandas=True)
    return _column(name, cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells]))


def _name(key: object) -> str:
    return " ".join(map(str, key)) if isinstance(key, tuple) else str(key)


def _index(name: str, chunks: pa.ChunkedArray) -> RawColumn:
    name = "index" if name.startswith("__index_level_") else name
    return RawColumn(name, _as_text(_column(name, chunks).cells), "id")


def _column(name: str, chunks: pa.ChunkedArray) -> RawColumn:
    cells, kind = chunks.combine_chunks(), chunks.type
    if getattr(kind, "extension_name", "") == "pandas.period":
        return RawColumn(name, _as_text(pa.array(chunks.to_pandas().dt.start_time)), "date")
    if isinstance(kind, pa.BaseExtensionType) and pa.types.is_nested(kind.storage_type):
        return _nested(name, len(cells), _vectors(cells.storage))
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
        return _nested(name, len(cells), _vectors(cells))
    return RawColumn(name, _as_text(cells), "date" if pa.types.is_temporal(kind) else None)


def _nested(name: str, rows: int, vectors: NDArray[Any] | None) -> RawColumn:
    with np.errstate(over="ignore"):
        singles = None if vectors is None else vectors.astype(np.float32, copy=False)
    return RawColumn(name, pa.nulls(rows, pa.string()), "nested", vectors=singles)


def _vectors(cells: pa.Array) -> NDArray[Any] | None:
    """If most cells are lists of numbers of one shape, a row for each; NaN where there is no list."""
    if not _is_list(cells.type):
        return None
    is_filled = as_mask(pc.greater(pc.list_value_length(cells), 0))
    values = cells if is_filled.all() else cells.filter(is_filled)
    while _is_list(values.type):
        if values.null_count or pc.count_distinct(pc.list_value_length(values)).as_py() != 1:
            return None
        values = values.flatten()
    if _is_text(values.type):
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


def _is_list(kind: pa.DataType) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind))


def _as_text(cells: pa.Array) -> pa.Array:
    if pa.types.is_boolean(cells.type):
        return pc.if_else(cells, "True", "False")
    try:
        return cells.cast(pa.string())
    except pa.ArrowException:
        return pa.array([None if cell is None else str(cell) for cell in cells.to_pylist()], pa.string())
