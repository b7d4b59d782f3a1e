"""The learners of a comparison: the catalogue's panel, or the user's own estimators."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.compose import ColumnTransformer, make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import InputTags, get_tags

from ..base.errors import InputError
from ..data.dataset import Dataset
from ..data.encoding import Column
from ..data.text_type import TEXT
from ..engine.catalogue import PANEL
from ..engine.coding import Coding
from ..engine.learner import Learner
from ..engine.table import Table
from ..engine.task import Estimator
from ..engine.whole_coding import DenseScaled, DenseUnscaled, Scaled, Unread, Unscaled

Models = Mapping[str, Estimator] | Iterable[Estimator | Learner]


def panel_names() -> list[str]:
    return list(dict.fromkeys(learner.name for learner in PANEL))


def learners_of(models: Models | None, data: Dataset, table: Table) -> list[Learner]:
    """A list of estimators is named after their classes, numbered where those repeat."""
    models = PANEL if models is None else models
    if isinstance(models, Mapping):
        named = {str(name): model for name, model in models.items()}
    else:
        given: list[Any] = (
            [*models] if isinstance(models, Iterable) and not hasattr(models, "fit") else [models]
        )
        if given and all(isinstance(each, Learner) for each in given):
            return [learner for learner in given if learner.suits(table)]
        named = _named_after_classes(given)
    if not named:
        raise InputError("There is no model to compare.")
    return [_learner(name, model, data) for name, model in named.items()]


def _learner(name: str, model: Estimator, data: Dataset) -> Learner:
    """With the least coding that the model needs, since every step counts towards its response time."""
    if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise InputError(f"Model {name!r} is not an estimator with fit and predict, such as SVC().")
    parts = _parts(model)
    takes = get_tags(model).input_tags if isinstance(model, BaseEstimator) else InputTags()
    inputs: type[Coding]
    if isinstance(model, DummyClassifier):
        inputs = Unread
    elif picks_columns(model):
        inputs = _as_given(data)
    elif data.worded and any(isinstance(part, CountVectorizer | HashingVectorizer) for part in parts):
        first = make_column_transformer(("passthrough", [data.worded[0]]))
        inputs = _as_given(data, is_reader=True)
        model = make_pipeline(first, FunctionTransformer(np.ravel), model)
    # Whoever builds a pipeline has chosen its scaling, and histogram boosting needs none.
    elif takes.positive_only or any(isinstance(p, Pipeline | HistGradientBoostingClassifier) for p in parts):
        inputs = Unscaled if takes.sparse else DenseUnscaled
    else:
        inputs = Scaled if takes.sparse else DenseScaled
    return Learner(name, "other", inputs, lambda _: clone(model, safe=False))


def picks_columns(model: Estimator) -> bool:
    return any(isinstance(part, ColumnTransformer) for part in _parts(model))


def _parts(model: Estimator) -> list[Any]:
    return [model, *model.get_params().values()] if hasattr(model, "get_params") else [model]


def _as_given(data: Dataset, is_reader: bool = False) -> type[Coding]:
    """The user's own table, with its names, categories and gaps."""
    encoded = data.encoded()
    frame = pd.DataFrame({at: _cells(encoded.column(at)) for at in range(len(encoded.features))})
    if len(set(encoded.features)) == len(encoded.features):  # scikit-learn refuses repeated names.
        frame.columns = pd.Index(encoded.features)
    vectors = (pd.DataFrame(each[encoded.rows]).add_prefix(f"{name} ") for name, each in data.vectors.items())
    frame = pd.concat([frame, texts_of(data), *vectors], axis=1)

    class AsGiven(Coding):
        takes_words, reads_one_text = True, is_reader

        def transform(self, rows: Table) -> pd.DataFrame:
            return frame.iloc[rows.places]

    return AsGiven


def texts_of(data: Dataset) -> pd.DataFrame:
    """Of the labelled rows, so that a table's `places` index them."""
    return pd.DataFrame({name: data.text(name)[data.encoded().rows] for name in data.worded}, dtype=TEXT)


def _cells(column: Column) -> Any:
    if column.levels is None:
        return column.values
    texts = np.array([*column.levels, None], dtype=object)
    return pd.Categorical(texts[np.nan_to_num(column.values, nan=-1).astype(int)])


def _named_after_classes(models: list[Estimator]) -> dict[str, Estimator]:
    lasts = (model[-1] if isinstance(model, Pipeline) else model for model in models)
    kinds = [str(getattr(last, "__name__", type(last).__name__)) for last in lasts]
    totals = Counter(kinds)
    return {
        kind if totals[kind] == 1 else f"{kind} {kinds[: place + 1].count(kind)}": model
        for place, (kind, model) in enumerate(zip(kinds, models, strict=True))
    }
