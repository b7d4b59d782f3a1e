"""The rows that models are compared on, and the folds that all models share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..notices import Notice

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
