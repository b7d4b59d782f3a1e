"""What every format is read into: named columns of cells, before any role is guessed."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...base.notices import Notice

Declared = Literal["number", "category", "date", "id", "label", "nested", "meta", "unused"]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Integers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class RawColumn:
    """`cells` is an Arrow array of text or, where the format has types, of numbers."""

    name: str
    cells: pa.Array
    declared: Declared | None = None
    categories: tuple[str, ...] = ()
    # One row for each cell, where the cells are lists of numbers of one length.
    vectors: NDArray[np.float32] | None = None


@dataclass(frozen=True, eq=False)
class Table:
    format: str
    columns: list[RawColumn]
    row_numbers: Integers
    notices: list[Notice] = field(default_factory=list)
    header: bool | None = None
    separator: str | None = None
    sheet: str | None = None


def as_mask(flags: pa.Array) -> Mask:
    return np.asarray(pc.fill_null(flags, False).to_numpy(zero_copy_only=False))


def matches(cells: pa.Array, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(cells, pattern))


def rewritten(cells: pa.Array, replacements: dict[str, str]) -> pa.Array:
    for pattern, replacement in replacements.items():
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells
