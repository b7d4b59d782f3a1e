"""Files that come with types: Parquet, Feather, Stata and NumPy's .npz."""

import io
import math
import re
import struct
import warnings
import zipfile
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, chain
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray
from pandas.io.stata import StataReader

from ...base.errors import InputError, refusing
from ...base.notices import Notice
from ...base.wording import listed, quoted
from ..choices import Limits
from .frames import as_text, column_of, is_list, is_text, nested_column, read_arrow, read_frame
from .table import RawColumn, Table

_FEW_ROWS = 64
_DELTAS = {"DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"}
# What starts a frame of LZ4 or Zstandard, the two ways in which Feather is compressed.
_FRAME_STARTS = (0x184D2204, 0xFD2FB528)
_DAMAGE = (
    *(pa.ArrowException, OSError, EOFError, ValueError, LookupError, TypeError, OverflowError),
    *(AttributeError, struct.error, StopIteration, MemoryError, zipfile.BadZipFile),
)


def typed_format(start: bytes) -> str | None:
    return next((name for name, magic in _MAGIC.items() if re.match(magic, start)), None)


def read_typed(content: bytes, format_name: str, limits: Limits) -> Table:
    with refusing(f"The {format_name} file is truncated or damaged.", *_DAMAGE):
        return _READERS[format_name](content, limits)


def _read_parquet(content: bytes, limits: Limits) -> Table:
    file = pq.ParquetFile(pa.BufferReader(content))
    facts = file.metadata
    limits.check_columns(facts.num_columns)
    limits.check_cells(facts.num_rows, facts.num_columns)
    groups = [facts.row_group(at) for at in range(facts.num_row_groups)]
    limits.check_unpacked(sum(group.total_byte_size for group in groups))
    leaves = [facts.schema.column(at) for at in range(facts.num_columns)]
    # Numbers in lists, and values of a fixed length, take as much room whether or not they repeat.
    sizes = {at: max(leaf.length, 4 if leaf.max_repetition_level else 0) for at, leaf in enumerate(leaves)}
    limits.check_unpacked(
        sum(size * group.column(at).num_values for at, size in sizes.items() if size for group in groups)
    )
    texts = {at: leaf.path for at, leaf in enumerate(leaves) if leaf.physical_type == "BYTE_ARRAY"}
    used = {at: {name for group in groups for name in group.column(at).encodings} for at in texts}
    prefixed = [path for at, path in texts.items() if "DELTA_BYTE_ARRAY" in used[at]]
    listed_once = [path for at, path in texts.items() if not used[at] & _DELTAS]
    # Repeated text is stored once, and is kept so until its true size is known. Where only the starts of
    # texts are shared, the library cannot keep them so, and they are measured a few at a time.
    coded = pq.ParquetFile(pa.BufferReader(content), metadata=facts, read_dictionary=listed_once)
    parts = chain(
        (coded.read_row_group(at, listed_once) for at in range(len(groups)) if listed_once),
        (pa.table(batch) for batch in (file.iter_batches(_FEW_ROWS, columns=prefixed) if prefixed else ())),
    )
    for size in accumulate(map(_table_size, parts)):
        limits.check_unpacked(size)
    return read_arrow(file.read(), limits, "Parquet")


def _read_feather(content: bytes, limits: Limits) -> Table:
    reader = (pa.ipc.open_file if content.startswith(b"ARROW1") else pa.ipc.open_stream)(content)
    limits.check_columns(len(reader.schema))
    # The library cannot say how far a buffer unpacks, but the 8 bytes before its frame do.
    words = np.frombuffer(content, "<u8", len(content) // 8)
    sizes = words[:-1][np.isin(words.view("<u4")[2::2], _FRAME_STARTS)]
    limits.check_unpacked(int(sizes[sizes < 1 << 44].sum()))
    table = reader.read_all()
    limits.check_cells(*table.shape)
    table.validate()
    limits.check_unpacked(_table_size(table))
    return read_arrow(table, limits, "Feather")


def _table_size(table: pa.Table) -> int:
    return sum(_unpacked_size(cells) for column in table.columns for cells in column.chunks)


def _unpacked_size(cells: pa.Array) -> int:
    """With whatever the array stores once written out for each cell."""
    kind = cells.type
    if isinstance(kind, pa.BaseExtensionType):
        return _unpacked_size(cells.storage)
    if pa.types.is_dictionary(kind):
        return int(pc.sum(pa.array(_lengths(cells.dictionary)).take(cells.indices)).as_py() or 0)
    if pa.types.is_run_end_encoded(kind):
        return int(np.diff(cells.run_ends, prepend=0).astype(float) @ _lengths(cells.values))
    if _is_view(kind):
        return int(_lengths(cells).sum())
    if pa.types.is_struct(kind):
        return sum(_unpacked_size(cells.field(at)) for at in range(kind.num_fields))
    if is_list(kind) or pa.types.is_map(kind):
        return max(_unpacked_size(cells.values), 4 * len(cells.values))
    return int(cells.nbytes)


def _lengths(cells: pa.Array) -> NDArray[np.int64]:
    """In bytes, as text."""
    if _is_view(cells.type):
        # The library has no function for it; a view is four integers, of which the first is the length.
        views = np.frombuffer(cells.buffers()[1] or b"", "<u4", 4 * len(cells), 16 * cells.offset)
        return np.where(cells.is_valid(), views[::4], 0).astype(np.int64)
    cells.validate(full=True)
    lengths = pc.binary_length(cells if is_text(cells.type) else as_text(cells))
    return np.asarray(lengths.fill_null(0), np.int64)


def _is_view(kind: pa.DataType) -> bool:
    return kind in (pa.string_view(), pa.binary_view())


def _stata_shape(content: bytes) -> tuple[int, int]:
    """The rows and columns that the header states, which pandas does not tell before it has read them."""
    tagged = re.match(rb"(?s).{0,60}<byteorder>(.)SF</byteorder><K>(.{2,4})</K><N>(.{4,8})</N>", content)
    order, columns, rows = tagged.groups() if tagged else (content[1:2], content[4:6], content[6:10])
    if not tagged and content.startswith(b"<"):
        raise ValueError("no header")
    byte_order: Literal["big", "little"] = "big" if order in (b"M", b"\x01") else "little"
    return int.from_bytes(rows, byte_order), int.from_bytes(columns, byte_order)


def _number_shared_labels(reader: StataReader) -> set[str]:
    """Stata lets two values share a label and pandas does not, so each gets its value added: Other (8)."""
    with suppress(StopIteration):
        reader.read(0)  # type: ignore[attr-defined]  # Once it has the labels, pandas skips the long texts.
    numbered: set[str] = set()
    for labels in reader.value_labels().values():
        uses = Counter(labels.values())
        shared = {value: f"{label} ({value})" for value, label in labels.items() if uses[label] > 1}
        labels.update(shared)
        numbered.update(shared.values())
    return numbered


def _read_stata(content: bytes, limits: Limits) -> Table:
    rows, columns = _stata_shape(content)
    limits.check_columns(columns)
    limits.check_cells(rows, columns)
    # A long text is stored once, and as Python's strings it stays so.
    with (
        warnings.catch_warnings(action="ignore"),
        pd.option_context("future.infer_string", False),
        StataReader(io.BytesIO(content)) as reader,
    ):
        numbered = _number_shared_labels(reader)
        frame: pd.DataFrame = reader.read()  # type: ignore[attr-defined]
    worded = frame.select_dtypes(exclude=["number", "datetime"])
    limits.check_unpacked(sum(len(str(cell)) for _, cells in worded.items() for cell in cells))
    shared = {}
    for name, cells in frame.select_dtypes("category").items():
        if own := [quoted(label) for label in cells.cat.categories if label in numbered]:
            shared[str(name)] = f"{listed(own)} in {quoted(str(name))}"
        # A measurement with a label on a few of its values, such as "refused", is no column of categories.
        if not all(isinstance(value, str) for value in cells.cat.categories):
            frame[name] = cells.astype(object)
    message = f"Values that share a label were kept apart by their numbers: {listed(shared.values())}."
    notice = Notice("labels-shared", "info", message, "Recode them if they are one.", columns=list(shared))
    return replace(read_frame(frame, limits), format="Stata", notices=[notice] if shared else [])


def _read_npz(content: bytes, limits: Limits) -> Table:
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:
        limits.check_columns(len(archive.files))
        if "indptr" in archive.files or {"row", "col", "format"} <= set(archive.files):
            raise InputError("The file is a sparse matrix, which has no labels; save it as LIBSVM with them.")
        shapes = {name.removesuffix(".npy"): _shape(archive.zip, name) for name in archive.zip.namelist()}
        limits.check_unpacked(4 * sum(math.prod(max(n, 1) for n in shape) for shape in shapes.values()))
        rows = max(shapes.values(), key=math.prod)[:1]
        kept = [name for name, shape in shapes.items() if shape and shape[:1] == rows]
        limits.check_cells(sum(rows), len(kept))
        columns = [_array_column(name, archive[name]) for name in kept]
    others = [name for name in shapes if name not in kept]
    message = f"Arrays of another length than the largest one's were left out: {listed(map(quoted, others))}."
    notice = Notice(
        "arrays-left-out", "warning", message, "Save them in a file of their own if they are data."
    )
    return Table("NumPy", columns, np.arange(sum(rows)) + 1, [notice] if others else [])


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
    native = array.astype(array.dtype.newbyteorder("="), copy=False)
    array = native.reshape(len(array), math.prod(array.shape[1:]))
    if array.shape[1] == 1 and not array.dtype.names:
        return column_of(name, pd.Series(array[:, 0]))
    return nested_column(name, len(array), array if array.dtype.kind in "biuf" and array.size else None)


_READERS = {"Parquet": _read_parquet, "Feather": _read_feather, "Stata": _read_stata, "NumPy": _read_npz}
_MAGIC = {
    # With the first byte of a page header, since a column may be called PAR1.
    "Parquet": rb"PAR1\x15",
    "Feather": rb"ARROW1\0\0|\xff\xff\xff\xff",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01[\0\x01]",
    # A zip, by the name of its first member.
    "NumPy": rb"PK\x03\x04(?s:.{26})[^\0-\x1f]*\.npy",
}
