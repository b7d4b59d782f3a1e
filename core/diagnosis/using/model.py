"""The diagnosis's blend as a scikit-learn estimator, which reads the user's own table."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import cloudpickle
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from ...base.arrays import Floats
from ...base.errors import InputError
from ...base.options import CLASSIFICATION, REGRESSION
from ...base.progress import silent
from ...data.dataset import Dataset
from ...engine.blend import FittedBlend
from ...engine.layout import Layout
from ...engine.table import Table, make_table
from ...reading import arrays
from ...reading.arguments import dataset_of
from ...reading.second_file import read_like
from ..embedding import embedded, on_disk
from .classes import Outputs

if TYPE_CHECKING:
    from ..study import Study

_CELL_CHOICES = ("missing", "decimal")


@dataclass(frozen=True, eq=False, repr=False)
class Recipe:
    """What the diagnosis settled on. `given` names the columns of the user's table, and `used` those that
    the models read. `blend` is pickled by value, since a learner is built by a function without a name."""

    blend: bytes
    given: list[str]
    used: list[str]
    reading: dict[str, Any]
    embedding: tuple[str, ...]
    seed: int
    date_parts: tuple[tuple[str, str], ...]

    def __repr__(self) -> str:
        return f"<blend of {len(self.used):,} columns>"

    def columns_of(self, X: Any) -> Any:
        """Only those that the models read, by name. A table without names is taken to be like the given."""
        if sparse.issparse(X) or arrays.is_texts(X) or np.ndim(X) != 2:
            return X
        frame = arrays.in_memory(X)
        frame = frame if isinstance(frame, pd.DataFrame) else frame.to_pandas()
        names = list(map(str, frame.columns))
        if arrays.is_unnamed(X) and not (isinstance(X, pd.DataFrame) and set(self.used) <= set(names)):
            names = next((each for each in (self.given, self.used) if len(each) == len(names)), [])
        if not set(self.used) <= set(names):
            return X
        return frame.iloc[:, [names.index(name) for name in self.used]].set_axis(self.used, axis=1)


class Blended(BaseEstimator):  # type: ignore[misc]
    """`fit` keeps the diagnosis's columns, learners and weights, and learns all else anew."""

    task = CLASSIFICATION

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe

    def fit(self, X: Any, y: Any) -> Self:
        X, reading = self.recipe.columns_of(X), self.recipe.reading
        data = dataset_of(
            X, y, False, False, task=self.task, **(reading if isinstance(X, pd.DataFrame) else {})
        )
        data = embedded(data, self.recipe.embedding, on_disk, silent)
        data = replace(data, date_parts=self.recipe.date_parts)
        return self._fit(data, make_table(data, self.recipe.seed), None)

    def _fit(self, data: Dataset, table: Table, own_labels: "pd.Series[Any] | None") -> Self:
        self.blend_ = FittedBlend(cloudpickle.loads(self.recipe.blend), table, self.recipe.seed)
        self._layout, self._task, self._order = Layout(data, table), table.task, np.zeros(1, np.intp)
        if table.has_classes:
            self._outputs = Outputs.of(data, own_labels)
            self._order = self._outputs.among(table.classes)
        # No label is read from new rows, so none of them is left out for its class.
        like = data.take(np.arange(0))
        choices = {name: value for name, value in data.choices.items() if name in _CELL_CHOICES}
        beside = like.beside.loc[:, like.beside.columns.isin(self.recipe.used)]
        self._like = replace(like, y=like.y.rename(""), ids=None, beside=beside, notices=[], choices=choices)
        return self

    def _predict(self, X: Any) -> Floats:
        check_is_fitted(self)
        try:
            data = read_like(self._like, self.recipe.columns_of(X))
        except InputError as error:
            raise InputError(str(error).replace("test set", "table to predict")) from error
        data = embedded(data, self.recipe.embedding, on_disk, silent)
        return self.blend_.predict(self._layout.table_of(data))[:, self._order].astype(float)


class BlendedClassifier(ClassifierMixin, Blended):  # type: ignore[misc]
    @property
    def classes_(self) -> NDArray[Any]:
        return self._outputs.values

    def predict_proba(self, X: Any) -> Floats:
        said = self._predict(X)
        return np.asarray(said / said.sum(axis=1, keepdims=True))

    def predict(self, X: Any) -> NDArray[Any]:
        likeliest = self._predict(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy. A file's classes are text, which the same file read by pandas may hold as numbers."""
        likeliest = self._predict(X).argmax(axis=1)
        return float(
            np.average(likeliest == self._outputs.places(pd.Series(np.ravel(y))), None, sample_weight)
        )


class BlendedRegressor(RegressorMixin, Blended):  # type: ignore[misc]
    task = REGRESSION

    def predict(self, X: Any) -> Floats:
        said = self._predict(X)[:, 0]
        return self._task.in_units(said)


def model_of(study: "Study", embedding: tuple[str, ...]) -> Blended:
    data = study.data
    roles = {
        str(name): "number" if kind.kind in "fiu" else "category" for name, kind in data.X.dtypes.items()
    }
    roles |= dict.fromkeys(data.texts, "text")
    reading = {name: value for name, value in data.choices.items() if name in _CELL_CHOICES}
    recipe = Recipe(
        cloudpickle.dumps(study.blend.weights),
        study.brought.columns(study.given),
        [*roles, *data.own_vectors, *data.dates],
        reading | {"roles": roles},
        embedding,
        study.seed,
        data.date_parts,
    )
    kind = BlendedClassifier if study.table.has_classes else BlendedRegressor
    return kind(recipe)._fit(data, study.blend.table, study.brought.y)
