"""The rows that models are compared on, with their gaps left open, and the folds that all models share."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..base.notices import Notice, merged
from ..base.wording import listed
from ..data.checks import check
from ..data.dataset import Dataset
from ..data.encoding import Column
from .pipelines import MAX_CATEGORIES

Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Sample:
    """`table` has float and categorical columns, with its gaps still open. `labels` index `classes`.

    `targets` are the classes as models see them, which matters to settings such as class_weight.
    """

    table: pd.DataFrame
    labels: Rows
    classes: tuple[str, ...]
    targets: NDArray[Any]
    notices: tuple[Notice, ...] = ()

    @property
    def counts(self) -> Rows:
        return np.bincount(self.labels, minlength=len(self.classes))


@dataclass(frozen=True, eq=False)
class Fold:
    repeat: int
    train: Rows
    test: Rows


def sample_of(table: pd.DataFrame, names: NDArray[Any], targets: NDArray[Any] | None = None) -> Sample:
    """Sorts the rows by their content, so that the order of a file has no say in the result."""
    classes, first, labels = np.unique(names.astype(str), return_index=True, return_inverse=True)
    order = np.lexsort((pd.util.hash_pandas_object(table, index=False).to_numpy(), labels))
    seen_as = classes if targets is None else targets[first]
    return Sample(table.iloc[order].reset_index(drop=True), labels[order], tuple(classes.tolist()), seen_as)


def stratified_folds(labels: Rows, folds: int, repeats: int, seed: int) -> Iterator[Fold]:
    """Deals each class's shuffled rows round the folds, which also serves classes with fewer rows."""
    generator = np.random.default_rng(seed)
    for repeat in range(repeats):
        dealt = np.lexsort((generator.random(len(labels)), labels))
        for fold in range(folds):
            test = dealt[fold::folds]
            yield Fold(repeat, generator.permutation(np.setdiff1d(dealt, test)), test)


def make_sample(data: Dataset) -> Sample:
    encoded = data.encoded()
    columns = [encoded.column(at) for at in range(len(encoded.features))]
    table = pd.DataFrame(dict(enumerate(map(_cells, columns))))
    # scikit-learn refuses repeated names.
    if len({column.name for column in columns}) == len(columns):
        table.columns = pd.Index([column.name for column in columns])
    names = np.array(encoded.classes)[encoded.labels]
    sample = sample_of(table, names, _whole_numbers(data.y, encoded.rows, len(encoded.classes)))
    notices = merged(encoded.notices, check(encoded, "standard"), _filled(table), _pooled(columns))
    return replace(sample, notices=tuple(notices))


def _cells(column: Column) -> Any:
    if column.levels is None:
        return column.values
    texts = np.array([*column.levels, None], dtype=object)
    return pd.Categorical(texts[np.nan_to_num(column.values, nan=-1).astype(int)])


def _whole_numbers(y: Any, rows: NDArray[np.intp], classes: int) -> NDArray[Any] | None:
    """Labels that are whole numbers or booleans, which models then see as such. Others they see as text."""
    given = np.array(np.asarray(y, dtype=object).ravel()[rows].tolist())
    whole = given.dtype.kind in "iub" or (given.dtype.kind == "f" and (given % 1 == 0).all())
    return given if whole and len(np.unique(given)) == classes else None


def _filled(table: pd.DataFrame) -> list[Notice]:
    if not (gaps := int(table.isna().to_numpy().sum())):
        return []
    cells = "1 missing cell takes" if gaps == 1 else f"{gaps:,} missing cells take"
    message = f"{cells} the median or most common category of each fold's training rows."
    return [
        Notice(
            "cells-filled",
            "info",
            message,
            "Fill them yourself if being missing means something.",
            "measures",
        )
    ]


def _pooled(columns: list[Column]) -> list[Notice]:
    crowded = [
        column.name for column in columns if column.levels and len(np.unique(column.values)) > MAX_CATEGORIES
    ]
    if not crowded:
        return []
    message = f"In {listed(crowded)}, all but the {MAX_CATEGORIES - 1} most common categories count as one."
    return [
        Notice("categories-pooled", "info", message, "Group them yourself if rare ones matter.", "compare")
    ]
