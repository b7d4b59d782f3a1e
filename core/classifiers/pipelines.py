"""Filling, coding and scaling, as pipeline steps that are fitted on a fold's training rows alone."""

from typing import Literal

import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.compose import ColumnTransformer, make_column_selector, make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils import get_tags

from .panel import Estimator

Preparation = Literal["none", "coded", "scaled"]

# The rarest categories share a column, so that a column of names cannot blow up the table.
MAX_CATEGORIES = 32


def preparation_for(model: Estimator) -> Preparation:
    """The least that a model needs, since every step counts towards its response time."""
    parts = [model, *model.get_params().values()] if hasattr(model, "get_params") else [model]
    if isinstance(model, DummyClassifier) or any(isinstance(part, ColumnTransformer) for part in parts):
        return "none"
    # Whoever builds a pipeline has chosen its scaling. Trees and forests do need it: they work in single
    # precision, which loses tiny values and large offsets. Histogram boosting works in double.
    if isinstance(model, HistGradientBoostingClassifier) or any(isinstance(part, Pipeline) for part in parts):
        return "coded"
    counts_only = isinstance(model, BaseEstimator) and get_tags(model).input_tags.positive_only
    return "coded" if counts_only else "scaled"


def preparation_steps(preparation: Preparation, table: pd.DataFrame) -> list[Estimator]:
    """Unfitted steps that turn this table's rows into numbers without gaps."""
    if preparation == "none":
        return []
    numbers = table.select_dtypes("number")
    categories = table.select_dtypes(exclude="number")
    number_steps = _filling(numbers, "median") + ([StandardScaler()] if preparation == "scaled" else [])
    if not categories.shape[1]:
        return number_steps
    coder = OneHotEncoder(handle_unknown="ignore", max_categories=MAX_CATEGORIES, sparse_output=False)
    category_steps = [*_filling(categories, "most_frequent"), coder]
    if not numbers.shape[1]:
        return category_steps
    return [
        make_column_transformer(
            (_chained(category_steps), make_column_selector(dtype_exclude="number")),
            remainder=_chained(number_steps) if number_steps else "passthrough",
        )
    ]


def pipeline_for(model: Estimator, table: pd.DataFrame) -> Pipeline:
    """A fresh copy of the model behind the steps it needs."""
    return make_pipeline(*preparation_steps(preparation_for(model), table), clone(model, safe=False))


def _filling(columns: pd.DataFrame, strategy: str) -> list[Estimator]:
    return [SimpleImputer(strategy=strategy)] if columns.isna().any(axis=None) else []


def _chained(steps: list[Estimator]) -> Estimator:
    return steps[0] if len(steps) == 1 else make_pipeline(*steps)
