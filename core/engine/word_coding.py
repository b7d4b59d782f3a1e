"""How words and other sparse columns become a learner's inputs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge

from ..base.arrays import Ints, Singles
from ..data.words import Sparse, TermWeights, picked, used_columns
from .coding import Coding
from .table import Table
from .task import Estimator

# Columns × classes. The solver keeps some 25 numbers for each.
_MOST_WEIGHTS = 2_000_000
_INNER_FOLDS = 3
_READERS_STRENGTH = 10
_LEAST_PROBABILITY = 1e-3


def linear_model(strength: float = 30) -> Estimator:
    """For rows whose length is about 1."""
    return LogisticRegression(C=strength, max_iter=60, tol=1e-3)


def ridge_on_words(strength: float = 3) -> Estimator:
    return Ridge(1 / strength, solver="lsqr", max_iter=60, tol=1e-3)


def _reader(train: Table) -> Estimator:
    return linear_model(_READERS_STRENGTH) if train.has_classes else ridge_on_words()


class EachWeighed(Coding):
    """Each sparse column as rows of about length 1."""

    def __init__(self, train: Table) -> None:
        most = _MOST_WEIGHTS // (len(train.classes) * len(train.sparse))
        self._weights = {
            name: TermWeights(matrix, most) if name in train.texts else _evened(matrix, most)
            for name, matrix in train.sparse.items()
        }

    def transform(self, rows: Table) -> list[Sparse]:
        # A column of zeros lets the models fit where no word occurs twice.
        blank = sparse.csr_matrix((len(rows), 1), dtype=np.float32)
        return [sparse.hstack([weigh(rows.sparse[n]), blank], "csr") for n, weigh in self._weights.items()]


class Weighed(Coding):
    """All the sparse columns together."""

    takes_words = True

    def __init__(self, train: Table) -> None:
        self._each = EachWeighed.of(train)

    def transform(self, rows: Table) -> Sparse:
        parts = self._each(rows)
        return sparse.hstack(parts, "csr") * np.float32(len(parts) ** -0.5)


class Counted(Weighed):
    """For naive Bayes, which would count each word twice, since its runs of characters say the same again."""

    def __init__(self, train: Table) -> None:
        super().__init__(train)
        train.coded[self] = abs(super().transform(train))

    def transform(self, rows: Table) -> Sparse:
        return abs(super().transform(rows)) / 2


class SummedUp(Coding):
    """The table with what a linear model makes of each sparse column in its place, for the other learners."""

    def __init__(self, train: Table) -> None:
        self._each, self._outputs = EachWeighed.of(train), train.task.truth(train).shape[1]
        parts = self._each(train)
        self._readers = [_reader(train).fit(part, train.targets) for part in parts]
        train.coded[self] = _with_odds(train, [self._held_out(part, train) for part in parts])

    def transform(self, rows: Table) -> Table:
        parts = zip(self._readers, self._each(rows), strict=True)
        return _with_odds(rows, [rows.task.predict(reader, part, self._outputs) for reader, part in parts])

    def _held_out(self, inputs: Sparse, train: Table) -> Singles:
        predictions = np.tile(train.task.truth(train).mean(axis=0, dtype=np.float32), (len(train), 1))
        for fold in range(_INNER_FOLDS):
            out = train.units % _INNER_FOLDS == fold
            if out.any() and len(np.unique(train.targets[~out])) > 1:
                model = _reader(train).fit(inputs[~out], train.targets[~out])
                predictions[out] = train.task.predict(model, inputs[out], self._outputs)
        return predictions


def _with_odds(rows: Table, predictions: list[Singles]) -> Table:
    """Each sparse column becomes a vector of log odds, one for each class, or one for two classes.

    In a regression, it becomes the prediction.
    """
    first = int(len(rows.classes) == 2)
    odds = {
        name: np.log((said[:, first:] + _LEAST_PROBABILITY) / (1 + _LEAST_PROBABILITY - said[:, first:]))
        if rows.has_classes
        else said
        for name, said in zip(rows.sparse, predictions, strict=True)
    }
    return replace(rows.with_vectors(odds), sparse={})


def _evened(train: Sparse, most: int) -> Callable[[Sparse], Sparse]:
    """Each column is divided by its largest value, so that its units have no say."""
    columns = used_columns(train, most, 1)[0]
    used = picked(train, columns)
    largest = np.zeros(len(columns), np.float32)
    np.maximum.at(largest, used.indices, np.abs(used.data))
    length = np.sqrt(np.square(used.data / largest[used.indices]).sum() / used.shape[0])
    return partial(_divided, columns, largest * length)


def _divided(columns: Ints, divisors: Singles, matrix: Sparse) -> Sparse:
    own = picked(matrix, columns)
    own.data /= divisors[own.indices]
    return own
