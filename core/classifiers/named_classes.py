"""Classes as the user names them, since costs and settings such as class_weight go by those names."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Singles
from ..data.dataset import Dataset
from ..engine.classification import Classification
from ..engine.table import Table
from ..engine.task import Estimator


class NamedClasses(Classification):
    """`targets` has each class as the models see it. A model needs no more than `predict`."""

    def __init__(self, targets: NDArray[Any]) -> None:
        self.targets, self._labels = targets, {target: at for at, target in enumerate(targets.tolist())}

    def predict(self, model: Estimator, inputs: Any, outputs: int) -> Singles:
        """A model without probabilities puts everything on its prediction."""
        probabilities = np.zeros((inputs.shape[0], outputs), np.float32)
        if hasattr(model, "predict_proba"):
            probabilities[:, self._places(model.classes_)] = model.predict_proba(inputs)
        else:
            probabilities[np.arange(len(probabilities)), self._places(model.predict(inputs))] = 1
        if not np.isfinite(probabilities).all():
            raise ValueError("its probabilities are not numbers")
        return probabilities

    def margins(self, model: Estimator, inputs: Any) -> Singles | None:
        """Of a model that has only those to rank the rows by."""
        if hasattr(model, "predict_proba") or not hasattr(model, "decision_function"):
            return None
        margins = np.asarray(model.decision_function(inputs))
        margins = np.column_stack([-margins, margins]) if margins.ndim == 1 else margins
        by_pair = getattr(model, "decision_function_shape", "ovr") == "ovo" and len(model.classes_) > 2
        if by_pair or margins.shape[1] != len(getattr(model, "classes_", ())):
            return None
        by_class = np.full((len(margins), len(self.targets)), margins.min() - 1, np.float32)
        by_class[:, self._places(model.classes_)] = margins
        return by_class

    def _places(self, targets: Any) -> list[int]:
        try:
            return [self._labels[target] for target in np.ravel(targets).tolist()]
        except KeyError:
            raise ValueError("it predicts values that are not among the classes") from None


def with_named_classes(table: Table, data: Dataset) -> Table:
    """In the order of their names. Whole numbers and booleans stay so, and other names are text."""
    encoded = data.encoded()
    given = np.array(np.asarray(data.y, dtype=object)[encoded.rows].tolist())
    is_whole = given.dtype.kind in "iub" or (given.dtype.kind == "f" and (given % 1 == 0).all())
    targets = np.array(encoded.classes)
    if is_whole and len(np.unique(given)) == len(targets):
        targets = given[np.unique(encoded.labels, return_index=True)[1]]
    labels = encoded.labels[table.places]
    return replace(
        table, task=NamedClasses(targets), targets=targets[labels], labels=labels, classes=encoded.classes
    )
