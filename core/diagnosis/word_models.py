"""The small models for words and other sparse columns, which take the whole sparse matrix."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB

from ..base.arrays import Singles
from ..classifiers.panel import Estimator
from ..data.words import Sparse, TermWeights, picked, used_columns
from .cases import Cases

WORDS, SHRUNK_WORDS, BAYES = (
    "logistic regression on words",
    "shrunk logistic regression on words",
    "naive Bayes",
)
_MOST_SHRUNK_CLASSES = 10
# Columns × classes. The solver keeps some 25 numbers for each.
_MOST_WEIGHTS = 2_000_000
_INNER_FOLDS = 3


def word_model_names(cases: Cases) -> list[str]:
    return (
        [WORDS, BAYES, *[SHRUNK_WORDS] * (len(cases.classes) <= _MOST_SHRUNK_CLASSES)] if cases.sparse else []
    )


def linear_model(strength: float = 30) -> Estimator:
    """For rows whose length is about 1."""
    return LogisticRegression(C=strength, max_iter=60, tol=1e-3)


def beliefs_of(model: Estimator, inputs: Sparse, classes: int) -> Singles:
    beliefs = np.zeros((inputs.shape[0], classes), np.float32)
    beliefs[:, model.classes_] = model.predict_proba(inputs)
    return beliefs


class Weigher:
    """The sparse columns as rows of about length 1, by weights that are fitted to the training rows."""

    def __init__(self, train: Cases) -> None:
        most = _MOST_WEIGHTS // (len(train.classes) * len(train.sparse))
        self._weights = {
            name: TermWeights(matrix, most) if name in train.texts else _evened(matrix, most)
            for name, matrix in train.sparse.items()
        }

    def each(self, cases: Cases) -> list[Sparse]:
        # A column of zeros lets the models fit where no word occurs twice.
        blank = sparse.csr_matrix((len(cases), 1), dtype=np.float32)
        return [sparse.hstack([weigh(cases.sparse[n]), blank], "csr") for n, weigh in self._weights.items()]

    def __call__(self, cases: Cases) -> Sparse:
        return _joined(self.each(cases))


class WordPanel:
    """`summed_up` is the training rows with what each sparse column says of them, for the other models.

    That comes from models which did not see the row, or it would look far surer than it is of new rows.
    """

    def __init__(self, train: Cases) -> None:
        self._weigher, self._classes = Weigher(train), len(train.classes)
        parts, labels = self._weigher.each(train), train.labels
        inputs = _joined(parts)
        self._models = {
            name: MultinomialNB(alpha=0.03).fit(abs(inputs), labels)
            if name == BAYES
            else linear_model(30 if name == WORDS else 2).fit(inputs, labels)
            for name in word_model_names(train)
        }
        self._readers: list[Estimator] = []
        self.summed_up = train
        if train.names or len(parts) > 1:
            self._readers = [linear_model(10).fit(part, labels) for part in parts]
            self.summed_up = self._with(train, [self._held_out(part, train) for part in parts])

    def beliefs(self, cases: Cases) -> tuple[list[Singles], Cases]:
        """Each model's, and the rows summed up."""
        parts = self._weigher.each(cases)
        inputs = _joined(parts)
        # Naive Bayes would count each word twice, since its runs of characters say the same again.
        beliefs = [
            beliefs_of(model, abs(inputs) / 2 if name == BAYES else inputs, self._classes)
            for name, model in self._models.items()
        ]
        said = [beliefs_of(one, part, self._classes) for one, part in zip(self._readers, parts, strict=False)]
        return beliefs, self._with(cases, said) if said else cases

    def _held_out(self, inputs: Sparse, train: Cases) -> Singles:
        beliefs = np.tile((train.counts / len(train)).astype(np.float32), (len(train), 1))
        for fold in range(_INNER_FOLDS):
            out = train.units % _INNER_FOLDS == fold
            if out.any() and len(np.unique(train.labels[~out])) > 1:
                model = linear_model(10).fit(inputs[~out], train.labels[~out])
                beliefs[out] = beliefs_of(model, inputs[out], self._classes)
        return beliefs

    def _with(self, cases: Cases, said: list[Singles]) -> Cases:
        """Each sparse column becomes a vector of log odds, one for each class, or one for two classes."""
        first = int(self._classes == 2)
        odds = [np.log((beliefs[:, first:] + 1e-3) / (1 + 1e-3 - beliefs[:, first:])) for beliefs in said]
        names = tuple(name for name in cases.sparse for _ in range(self._classes - first))
        return replace(
            cases,
            values=np.hstack([cases.values, *odds]),
            names=cases.names + names,
            is_category=np.pad(cases.is_category, (0, len(names))),
            vectors=(*cases.vectors, *cases.sparse),
        )


def _joined(parts: list[Sparse]) -> Sparse:
    return sparse.hstack(parts, "csr") * np.float32(len(parts) ** -0.5)


def _evened(train: Sparse, most: int) -> Callable[[Sparse], Sparse]:
    """Each column is divided by its largest value, so that its units have no say."""
    columns = used_columns(train, most, 1)[0]
    used = picked(train, columns)
    largest = np.zeros(len(columns), np.float32)
    np.maximum.at(largest, used.indices, np.abs(used.data))
    length = np.sqrt(np.square(used.data / largest[used.indices]).sum() / used.shape[0])

    def evened(matrix: Sparse) -> Sparse:
        own = picked(matrix, columns)
        own.data /= largest[own.indices] * length
        return own

    return evened
