"""LIBSVM's format: a label, then index:value pairs, with zeros left out."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...base.errors import InputError
from ..choices import Limits
from .table import Integers, RawColumn, Table, as_mask, matches

_VALUE = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:inf(?:inity)?|nan))"
_HEAD_ROWS = 100
_ROW = rf"^[^\s:]+(?:\s+\d{{1,15}}:{_VALUE})*$"
# Rows of nothing but zeros, which are a bare label, may come first. A value with no index beside a
# pair makes that pair a time of day.
_START = re.compile(
    r"(?:\s*+(?:#[^\n]*+|[-+]?[\d.]++[ \t]*+\n))*+"
    rf"\s*+[^\s:;]++[ \t]++(?:qid:\d+\s+)?\d++:{_VALUE}(?:[ \t]++[^\s:#]++:\S*+)*+[ \t]*+[#\n]".encode()
)


def is_libsvm(content: bytes) -> bool:
    return bool(_START.match(content))


def read_libsvm(content: bytes, limits: Limits) -> Table:
    limits.check_unpacked(8 * content.count(b":"))
    lines = pc.split_pattern(pa.array([content], pa.large_string()), "\n").flatten()
    lines = pc.utf8_trim_whitespace(pc.replace_substring_regex(lines, r"#.*|\sqid:\d+", ""))
    kept = np.flatnonzero(as_mask(pc.not_equal(lines, "")))
    lines = lines.take(kept)
    if len(broken := kept[~matches(lines, _ROW)]):
        raise InputError(f"Row {broken[0] + 1} is truncated or is not a label followed by index:value pairs.")
    # The first rows usually show that a file is too wide, before all of it is split into pairs.
    _pairs(pc.list_slice(pc.ascii_split_whitespace(lines[:_HEAD_ROWS]), 1), len(lines), limits)
    tokens = pc.ascii_split_whitespace(lines)
    labels = pc.list_element(tokens, 0).cast(pa.string())
    if pc.any(pc.match_substring(labels, ",")).as_py():
        raise InputError("The rows of this LIBSVM file have several labels each, and one is needed.")
    columns = [RawColumn("label", labels, "label"), *_features(pc.list_slice(tokens, 1), limits)]
    return Table("LIBSVM", columns, kept + 1)


def _pairs(entries: pa.Array, rows: int, limits: Limits) -> tuple[pa.Array, Integers, range]:
    """The pairs of index and value, their indices, and the range of all indices."""
    pairs = pc.split_pattern(entries.flatten(), ":")
    indices: Integers = pc.list_element(pairs, 0).cast(pa.int64()).to_numpy()
    span = range(indices.min(initial=1), indices.max(initial=0) + 1)
    limits.check_columns(len(span) + 1)
    limits.check_cells(rows, len(span))
    return pairs, indices, span


def _features(entries: pa.Array, limits: Limits) -> list[RawColumn]:
    pairs, indices, span = _pairs(entries, len(entries), limits)
    matrix, first = np.zeros((len(span), len(entries))), span.start
    values = pc.list_element(pairs, 1).cast(pa.float64()).to_numpy()
    matrix[indices - first, pc.list_parent_indices(entries).to_numpy()] = values
    return [RawColumn(f"feature{at}", pa.array(cells), "number") for at, cells in enumerate(matrix, first)]
