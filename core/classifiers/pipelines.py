"""Filling, coding and scaling, as pipeline steps that are fitted on a fold's training rows alone."""

from typing import Literal

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.compose import ColumnTransformer, make_column_selector, make_column_transformer
from sklearn.decomposition import TruncatedSVD
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer, TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.utils import InputTags, get_tags

from ..data.words import RUN
from .panel import Estimator

# "reduced" is for a model that takes no sparse matrix, and "text" for one that reads the text itself.
Preparation = Literal["none", "coded", "scaled", "coded and reduced", "scaled and reduced", "text"]

# The rarest categories share a column, so that a column of names cannot blow up the table.
MAX_CATEGORIES = 32
TEXT_COMPONENTS = 100
_PROBED_TEXTS = 200


def text_columns(table: pd.DataFrame) -> list[str]:
    """Categories are categorical, so only text has the type of strings."""
    return [str(name) for name, kind in table.dtypes.items() if isinstance(kind, pd.StringDtype)]


def preparation_for(model: Estimator, has_text: bool = False) -> Preparation:
    """The least that a model needs, since every step counts towards its response time."""
    parts = [model, *model.get_params().values()] if hasattr(model, "get_params") else [model]
    if isinstance(model, DummyClassifier) or any(isinstance(part, ColumnTransformer) for part in parts):
        return "none"
    if has_text and any(isinstance(part, CountVectorizer | HashingVectorizer) for part in parts):
        return "text"
    # Whoever builds a pipeline has chosen its scaling. Trees and forests do need it: they work in single
    # precision, which loses tiny values and large offsets. Histogram boosting works in double.
    takes = get_tags(model).input_tags if isinstance(model, BaseEstimator) else InputTags()
    is_coded = takes.positive_only or isinstance(model, HistGradientBoostingClassifier)
    is_coded = is_coded or any(isinstance(part, Pipeline) for part in parts)
    if has_text and not takes.sparse:
        return "coded and reduced" if is_coded else "scaled and reduced"
    return "coded" if is_coded else "scaled"


def preparation_steps(preparation: Preparation, table: pd.DataFrame) -> list[Estimator]:
    """Unfitted steps that turn this table's rows into numbers without gaps."""
    if preparation == "none":
        return []
    texts = text_columns(table)
    if preparation == "text":
        return [make_column_transformer(("passthrough", texts[:1])), FunctionTransformer(np.ravel)]
    numbers = table.select_dtypes("number")
    categories = table.select_dtypes("category")
    number_steps = _filling(numbers, "median") + [StandardScaler()] * preparation.startswith("scaled")
    coder = OneHotEncoder(handle_unknown="ignore", max_categories=MAX_CATEGORIES, sparse_output=False)
    category_steps = [*_filling(categories, "most_frequent"), coder]
    remainder = _chained(number_steps) if number_steps else "passthrough"
    if texts:
        is_reduced = preparation.endswith("reduced")
        parts: list[tuple[Estimator, object]] = [(_words(table[name], is_reduced), name) for name in texts]
        parts += [(_chained(category_steps), list(categories))] if categories.shape[1] else []
        rest = {"remainder": remainder} if numbers.shape[1] else {}
        return [make_column_transformer(*parts, **rest, sparse_threshold=0 if is_reduced else 1.0)]
    if not categories.shape[1]:
        return number_steps
    if not numbers.shape[1]:
        return category_steps
    return [
        make_column_transformer(
            (_chained(category_steps), make_column_selector(dtype_exclude="number")), remainder=remainder
        )
    ]


def pipeline_for(model: Estimator, table: pd.DataFrame) -> Pipeline:
    """A fresh copy of the model behind the steps it needs."""
    preparation = preparation_for(model, bool(text_columns(table)))
    return make_pipeline(*preparation_steps(preparation, table), clone(model, safe=False))


def _words(texts: "pd.Series[str]", is_reduced: bool) -> Estimator:
    """Words and their pairs, and runs of characters. Among many texts, those of only one are left out."""
    rare = {"min_df": 2} if len(texts) >= _PROBED_TEXTS else {}
    runs = TfidfVectorizer(analyzer="char_wb", ngram_range=(RUN, RUN), sublinear_tf=True, **rare)
    probe = texts.iloc[:_PROBED_TEXTS]
    words = [TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, **rare)]
    # Where no spaces part the words, each text would be one word.
    union = make_union(*words, runs) if probe.str.contains(" ").any() else runs.set_params(ngram_range=(1, 2))
    if not is_reduced:
        return union
    terms = clone(union).fit_transform(probe).shape[1]
    count = max(min(TEXT_COMPONENTS, len(texts) // 4, terms // 2), 1)
    return make_pipeline(union, TruncatedSVD(count, random_state=0))


def _filling(columns: pd.DataFrame, strategy: str) -> list[Estimator]:
    return [SimpleImputer(strategy=strategy)] if columns.isna().any(axis=None) else []


def _chained(steps: list[Estimator]) -> Estimator:
    return steps[0] if len(steps) == 1 else make_pipeline(*steps)
