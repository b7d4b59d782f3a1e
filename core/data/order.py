"""An order of the rows that follows from their content, whatever the units, names and order of the file."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..base.arrays import Hashes, Ints
from .encoding import Encoded

# A category is known by its rows, and a row by its categories, so each round tells more of them apart.
_ROUNDS = 2


class ContentOrder(NamedTuple):
    """`rows` is the order. `labels` and `codes` (by feature) number classes and categories by their rows."""

    rows: Ints
    labels: Ints
    codes: dict[int, Ints]


def content_order(encoded: Encoded) -> ContentOrder:
    numbers = (encoded.column(at).values for at in range(len(encoded.features)) if at not in encoded.levels)
    known = np.zeros(len(encoded.labels), np.uint64)
    for values in (*numbers, *(each for each in (encoded.time, encoded.targets) if each is not None)):
        known = _mixed(known + np.asarray(np.unique(values, return_inverse=True)[1], np.uint64))
    if encoded.content is not None:
        known = _mixed(known + encoded.content)
    named = [np.nan_to_num(encoded.column(at).values + 1).astype(np.intp) for at in encoded.levels]
    named = [encoded.labels, *named, *([] if encoded.groups is None else [encoded.groups])]
    for _ in range(_ROUNDS):
        for codes in named:
            known = _mixed(known + _marks(codes, known)[codes])
    labels, *renamed = (_by_size(codes, _marks(codes, known)) for codes in named)
    return ContentOrder(
        np.argsort(known, kind="stable"), labels, dict(zip(encoded.levels, renamed, strict=False))
    )


def _marks(codes: Ints, known: Hashes) -> Hashes:
    marks = np.zeros(codes.max() + 1, np.uint64)
    np.add.at(marks, codes, _mixed(known))
    return marks


def _by_size(codes: Ints, marks: Hashes) -> Ints:
    """The commonest becomes 0."""
    return np.argsort(np.lexsort((marks, -np.bincount(codes))))[codes]


def _mixed(values: NDArray[Any]) -> Hashes:
    return np.asarray(pd.util.hash_array(values + np.uint64(1), categorize=False), np.uint64)
