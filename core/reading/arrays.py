"""What callers hold in memory, such as arrays, lists of texts and sparse matrices, in the reader's forms."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types
from scipy import sparse

from ..base.errors import InputError
from ..data.encoding import as_table
from .cells.frames import index_columns
from .roles.features import NINES

# The names of a list of texts, of a sparse matrix among the vectors, and of labels that bring none.
TEXTS, SPARSE, LABELS = "text", "X", "y"
# A sparse matrix of more cells and columns than this stays sparse.
_DENSE_CELLS, _DENSE_COLUMNS = 4_000_000, 200


def is_texts(X: Any) -> bool:
    if sparse.issparse(X) or not (isinstance(X, list | tuple) or len(getattr(X, "shape", ())) == 1):
        return False
    return types.infer_dtype(pd.Series(list(X), dtype=object).dropna()) == "string"


def stays_sparse(X: Any) -> bool:
    return bool(sparse.issparse(X) and X.shape[-1] > _DENSE_COLUMNS and np.prod(X.shape) > _DENSE_CELLS)


def sparse_vectors(X: Any) -> Any:
    matrix = sparse.csr_matrix(X, dtype=np.float32, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if not np.isfinite(matrix.data).all():
        raise InputError("The sparse matrix holds a value that is missing or infinite.")
    return matrix


def in_memory(X: Any, text_name: str = TEXTS) -> pd.DataFrame | pa.Table:
    if is_texts(X):
        return pd.DataFrame({text_name: X if isinstance(X, pd.Series) else np.asarray(X, object)})
    if not isinstance(X, pd.DataFrame) and hasattr(X, "__arrow_c_stream__") and hasattr(X, "columns"):
        return pa.table(X)
    frame = as_table(X)
    return frame.infer_objects() if isinstance(X, list | tuple) else frame


def is_unnamed(X: Any) -> bool:
    """Whether only their positions tell the columns apart."""
    if isinstance(X, pd.DataFrame):
        return types.is_integer_dtype(X.columns)
    return not hasattr(X, "columns") and not is_texts(X)


def are_plain_numbers(frame: pd.DataFrame | pa.Table) -> bool:
    """Whether reading the cells would neither change nor remark on any, so that it can be spared."""
    if not isinstance(frame, pd.DataFrame) or index_columns(frame) or frame.columns.has_duplicates:
        return False
    if not all(isinstance(kind, np.dtype) and kind.kind in "fiu" for kind in set(frame.dtypes)):
        return False
    cells = frame.to_numpy()
    # In a narrow matrix, one pass over all cells is far quicker than a column's ends, and often enough.
    if -min(map(abs, NINES)) < cells.min() and cells.max() < min(map(abs, NINES)):
        return True
    ends = np.array([np.fmin.reduce(cells), np.fmax.reduce(cells)])
    return bool(np.isfinite(ends).all() and not np.isin(ends, NINES).any())


def require_one_order(**given: Any) -> None:
    """Rows are paired by position, so refuse where the indexes say that they pair otherwise.

    Indexes of other values or names say nothing: one was reset after a split, or set from a column. An index
    that was reset after a mere shuffle looks just like one that was not sorted along, so that is refused too.
    """
    indexed: list[tuple[str, Any]] = [
        (name, each) for name, each in given.items() if isinstance(each, pd.Series | pd.DataFrame)
    ]
    for name, other in indexed[1:]:
        first, index = indexed[0][0], indexed[0][1].index
        if len(index) != len(other) or index.names != other.index.names or index.equals(other.index):
            continue
        ours, theirs = np.split(index.append(other.index).factorize(use_na_sentinel=False)[0], 2)
        by_ours, by_theirs = np.argsort(ours, kind="stable"), np.argsort(theirs, kind="stable")
        if not np.array_equal(ours[by_ours], theirs[by_theirs]):
            continue
        one_way, other_way = (other.iloc[order].reset_index(drop=True) for order in (by_ours, by_theirs))
        if not one_way.equals(other_way):
            raise InputError(
                f"The indexes of {first} and {name} hold the same values but differ in order; pass "
                f"{name}.loc[{first}.index] to pair the rows by index, or {name}.to_numpy() to pair them by "
                "position."
            )
