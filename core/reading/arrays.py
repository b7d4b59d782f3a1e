"""A caller's X and y as a data set, with any text and vectors in X given their roles."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types
from scipy import sparse

from ..base.errors import InputError
from ..base.notices import Notice
from ..base.wording import counted, listed, quoted
from ..data.dataset import Dataset
from ..data.encoding import as_labels, as_table, as_text
from .plan import about_text
from .roles import Guess, are_sentences, too_varied

# A sparse matrix of more cells and columns than this stays sparse.
_DENSE_CELLS, _DENSE_COLUMNS = 4_000_000, 200
_SAMPLED_TEXTS = 500


def dataset_of(X: Any, y: Any = None, groups: Any = None, time: Any = None, *, guess: bool = True) -> Dataset:
    """As `Dataset.of`, but X may be a list of texts. With `guess`, a table may hold text and vectors too."""
    if isinstance(X, Dataset):
        return Dataset.of(X, y, groups, time)
    if is_texts(X):
        data = _split(pd.DataFrame({"text": np.asarray(X, object)}), y, ["text"])
    elif guess and sparse.issparse(X) and X.shape[-1] > _DENSE_COLUMNS and np.prod(X.shape) > _DENSE_CELLS:
        data = _sparse(X, y)
    else:
        table = as_table(X)
        if not guess or (kinds := _kinds(table, (groups, time))) is None:
            return Dataset.of(table, y, groups, time)
        data = _split(table, y, *kinds)
    return Dataset.of(data, None, groups, time)


def dataset_like(train: Dataset, X: Any, y: Any = None) -> Dataset:
    """Its text and vectors are where the training set has them. Without `y`, X may hold the labels."""
    if sparse.issparse(X) and sparse.issparse(train.vectors.get("X")):
        return _sparse(X, [None] * X.shape[0] if y is None else y)
    is_list = len(train.texts) == 1 and is_texts(X)
    table = pd.DataFrame({train.texts[0]: np.asarray(X, object)}) if is_list else as_table(X)
    y = table.get(train.y.name, [None] * len(table)) if y is None else y
    names = set(map(str, table.columns))
    texts, vectors = ([name for name in own if name in names] for own in (train.texts, train.own_vectors))
    return _split(table, y, texts, vectors).with_notices([]) if texts or vectors else Dataset.of(table, y)


def is_texts(X: Any) -> bool:
    if sparse.issparse(X) or not (isinstance(X, list | tuple) or len(getattr(X, "shape", ())) == 1):
        return False
    return types.infer_dtype(pd.Series(list(X), dtype=object).dropna()) == "string"


def _kinds(table: pd.DataFrame, roles: tuple[Any, Any]) -> tuple[list[str], list[str], list[str]] | None:
    """The columns of text, of vectors and of names; None for a table with neither text nor vectors."""
    texts, vectors, names = [], [], []
    for label, cells in table.select_dtypes(["object", "string", "category"]).items():
        name, filled = str(label), cells.dropna()
        if not len(filled) or name in [role for role in roles if isinstance(role, str)]:
            continue
        if types.is_list_like(filled.iloc[0]):
            vectors.append(name)
        elif filled.dtype != object or types.infer_dtype(filled) == "string":
            distinct = np.asarray(filled.unique(), object)
            if not too_varied(len(distinct), len(filled), isinstance(cells.dtype, pd.CategoricalDtype)):
                continue
            # Drawn by their hashes, so that the rows' order has no say.
            sample = [
                as_text(each) for each in distinct[pd.util.hash_array(distinct).argsort()[:_SAMPLED_TEXTS]]
            ]
            if are_sentences(name, pa.array(sample)):
                texts.append(name)
            elif pd.to_numeric(pd.Series(sample), "coerce").isna().any():
                names.append(name)
    return (texts, vectors, names) if texts or vectors else None


def _split(table: pd.DataFrame, y: Any, texts: list[str], vectors: Any = (), names: Any = ()) -> Dataset:
    table = table.rename(columns=str).reset_index(drop=True)
    if table.columns.has_duplicates:
        raise InputError("In a table with text or vectors, each column needs a name of its own.")
    X = table.drop(columns=[*texts, *vectors, *names])
    beside = table[[*texts, *names]].astype(object).map(as_text, na_action="ignore")
    roles = dict.fromkeys(X.columns, Guess("number", "")) | dict.fromkeys(texts, Guess("text", ""))
    notices = about_text(roles | dict.fromkeys(vectors, Guess("vector", "")), [])
    if names:
        message = f"Left out as names or ids, whose values hardly repeat: {listed(map(quoted, names))}."
        notices.append(Notice("columns-ignored", "info", message, "Use read to set roles.", columns=names))
    parts = [counted(len(X), "row"), *[counted(X.shape[1], "feature")] * bool(X.shape[1])]
    parts += [
        f"{kind} in {listed(found)}" for kind, found in (("text", texts), ("vectors", vectors)) if found
    ]
    matrices = {name: _vectors(name, table[name]) for name in vectors}
    numbers, labels = np.arange(len(X)) + 1, as_labels(y, len(X))
    return Dataset(
        X, labels, notices, numbers, None, ", ".join(parts), beside, None, None, (*texts,), matrices
    )


def _vectors(name: str, cells: "pd.Series[Any]") -> Any:
    try:
        matrix = np.array(cells.tolist(), np.float32)
    except (ValueError, TypeError):
        matrix = np.empty(0, np.float32)
    if matrix.ndim != 2 or not matrix.size or not np.isfinite(matrix).all():
        raise InputError(f"Each cell of {quoted(name)} must be a list of finite numbers, all of one length.")
    return matrix


def _sparse(X: Any, y: Any) -> Dataset:
    matrix, rows = sparse.csr_matrix(X, dtype=np.float32, copy=True), X.shape[0]
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if not np.isfinite(matrix.data).all():
        raise InputError("The sparse matrix holds a value that is missing or infinite.")
    summary = f"{counted(rows, 'row')}, {counted(X.shape[1], 'sparse feature')}"
    empty = pd.DataFrame(index=range(rows))
    return Dataset(empty, as_labels(y, rows), [], np.arange(rows) + 1, None, summary, vectors={"X": matrix})
