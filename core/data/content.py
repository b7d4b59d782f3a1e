"""One hash for all the text and vectors of a row, which orders the rows and finds their copies."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from ..base.arrays import Hashes

_BLOCK_ROWS = 5_000


def content_hashes(texts: Iterable[NDArray[np.object_]], vectors: Iterable[Any]) -> Hashes:
    """Capitals and spacing do not count. A row with nothing in it has the hash 0."""
    columns = np.array([*map(_of_texts, texts), *map(_of_vectors, vectors)])
    return np.asarray((columns * _factors(len(columns))[:, None]).sum(axis=0), np.uint64)


def _of_texts(texts: NDArray[np.object_]) -> Hashes:
    plain = np.array([" ".join(text.lower().split()).encode(errors="replace") for text in texts], object)
    return np.asarray(pd.util.hash_array(plain, categorize=False) * (plain != b""), np.uint64)


def _of_vectors(matrix: Any) -> Hashes:
    factors = _factors(matrix.shape[1])
    if sparse.issparse(matrix):
        sums = np.append(np.uint64(0), np.cumsum(_bits(matrix.data) * factors[matrix.indices]))
        return np.asarray(np.diff(sums[matrix.indptr]), np.uint64)
    blocks = np.array_split(matrix, len(matrix) // _BLOCK_ROWS + 1)
    return np.concatenate([np.asarray(_bits(block) @ factors, np.uint64) for block in blocks])


def _bits(values: NDArray[Any]) -> Hashes:
    return np.asarray((values.astype(np.float32) + np.float32(0)).view(np.uint32), np.uint64)  # −0 is 0


def _factors(count: int) -> Hashes:
    return np.random.default_rng(0).integers(2**64, size=count, dtype=np.uint64) | np.uint64(1)
