"""Inputs for a model that stands alone: all the columns, and the words beside them.

Each coding can also say itself as scikit-learn's steps, which work on the user's own table.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import Normalizer, OneHotEncoder, StandardScaler, TargetEncoder

from ..base.arrays import Floats
from ..data.words import RUN, Sparse
from .coding import MARKED_CATEGORIES, CategoryMeans, Coding, Filled
from .table import Table
from .task import Estimator
from .word_coding import Weighed

TEXT_COMPONENTS = 100
# Among fewer texts than these, too little would be left if a term had to occur twice.
_MANY_TEXTS = 200


class Unread(Coding):
    """For a guess, whose response time must not pay for columns that it does not read."""

    takes_words = True

    def transform(self, rows: Table) -> Floats:
        return np.zeros((len(rows), 1))


class Unscaled(Coding):
    """The numbers in their own units, so that counts stay counts."""

    takes_words, is_scaled, is_dense = True, False, False

    def __init__(self, train: Table) -> None:
        self._filled, self._words, self._reduction = Filled.of(train), None, None
        numbers, _ = self._filled(train)
        if self.is_scaled:
            self._zero, self._unit = numbers.mean(axis=0), np.where(numbers.std(0) > 0, numbers.std(0), 1)
        else:
            shares = train.task.truth(train).mean(axis=0)[-1 if len(train.classes) == 2 else 0 :]
            means = np.resize(shares, numbers.shape[1] - len(self._filled.usual))
            self._zero, self._unit = -np.append(self._filled.usual, means), np.ones(numbers.shape[1])
        if train.sparse:
            self._words = Weighed.of(train)
            if self.is_dense:
                self._reduction = _reduction(*self._words(train).shape).fit(self._words(train))

    def transform(self, rows: Table) -> Floats | Sparse:
        numbers, marks = self._filled(rows)
        columns = np.hstack([(numbers - self._zero) / self._unit, marks])
        if self._words is None:
            return columns
        if self._reduction is None:
            return sparse.hstack([self._words(rows), sparse.csr_matrix(columns)], "csr")
        return np.hstack([self._reduction.transform(self._words(rows)), columns])

    @classmethod
    def steps(cls, table: Table, texts: pd.DataFrame) -> list[Estimator]:
        """Unfitted, and only those that this table needs. `texts` has the cells of its texts."""
        scaling = [StandardScaler()] if cls.is_scaled else []
        numbers = scaling
        if table.gaps[:, ~table.is_category].any():
            filling = _chained([SimpleImputer(strategy="median"), *scaling])
            numbers = [make_union(filling, MissingIndicator(error_on_new=False))]
        has_numbers, has_categories = not table.is_category.all(), table.is_category.any()
        if not (has_categories or table.texts):
            return numbers
        parts: list[tuple[Estimator, object]] = [(_terms(texts[n], cls.is_dense), n) for n in table.texts]
        if has_categories:
            marks = OneHotEncoder(
                drop="if_binary",
                sparse_output=False,
                handle_unknown="ignore",
                max_categories=MARKED_CATEGORIES,
            )
            names = np.compress(table.is_category, table.names).tolist()
            parts += [(marks, names if table.texts else make_column_selector(dtype_exclude="number"))]
        if crowded := crowded_columns(table):
            parts += [(_chained([TargetEncoder(), *scaling]), crowded)]
        rest = "drop" if not has_numbers else _chained(numbers) if numbers else "passthrough"
        share = 1.0 if table.texts and not cls.is_dense else 0
        return [make_column_transformer(*parts, remainder=rest, sparse_threshold=share)]


class Scaled(Unscaled):
    """Trees need this too: they work in single precision, which loses tiny values and large offsets."""

    is_scaled = True


class DenseUnscaled(Unscaled):
    """For a model that takes no sparse matrix, the words are reduced to a few components."""

    is_dense = True


class DenseScaled(Scaled):
    is_dense = True


def crowded_columns(table: Table) -> list[str]:
    """Those with too many categories to mark each."""
    return [table.columns[at] for at in np.unique(CategoryMeans.of(table).sources)]


def _reduction(rows: int, terms: int) -> Estimator:
    return TruncatedSVD(max(min(TEXT_COMPONENTS, rows // 4, terms // 2), 1), random_state=0)


def _terms(texts: "pd.Series[str]", is_dense: bool) -> Estimator:
    """Words and their pairs, and runs of characters."""
    probe, least = texts.iloc[:_MANY_TEXTS], 2 if len(texts) >= _MANY_TEXTS else 1
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=least)
    runs = TfidfVectorizer(analyzer="char_wb", ngram_range=(RUN, RUN), sublinear_tf=True, min_df=least)
    # Where no spaces part the words, each text would be one word.
    terms = make_union(words, runs) if probe.str.contains(" ").any() else runs.set_params(ngram_range=(1, 2))
    reduction = [_reduction(len(texts), terms.fit_transform(probe).shape[1])] if is_dense else []
    return make_pipeline(terms, Normalizer(), *reduction)


def _chained(steps: list[Estimator]) -> Estimator:
    return steps[0] if len(steps) == 1 else make_pipeline(*steps)
