"""A numeric target as the user knows it: their predictions of it, and their model's view of it."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...base.arrays import Floats, Singles
from ...base.errors import InputError
from ...data.dataset import Dataset
from ...engine.regression import Regression
from ...engine.table import Table
from ...engine.task import Estimator


class OwnValues(Regression):
    """The user's model learns the targets in their own units, since it may count on their sign or size."""

    def truth(self, table: Table) -> Floats:
        return self.standardised(table.targets[:, None])

    def predict(self, model: Estimator, inputs: Any, outputs: int) -> Singles:
        if not np.isfinite(said := self.standardised(np.asarray(model.predict(inputs), float))).all():
            raise ValueError("its predictions are not numbers")
        return said.astype(np.float32).reshape(inputs.shape[0], 1)


def with_own_values(table: Table, data: Dataset) -> Table:
    targets = _targets(data)
    return replace(table, task=OwnValues(targets), targets=targets[table.places])


def read_values(data: Dataset) -> Floats:
    """The data set's column of predictions, as our models would give it. NaN marks a row without one."""
    cells = data.predictions
    if cells.shape[1] != 1 or not pd.api.types.is_numeric_dtype(cells.iloc[:, 0]):
        raise InputError("The predictions of a regression must be one column of numbers.", "predictions")
    if np.isinf(values := cells.to_numpy(float, na_value=np.nan)).any():
        raise InputError("The predictions hold an infinite value.", "predictions")
    return Regression(_targets(data)).standardised(values)


def _targets(data: Dataset) -> Floats:
    targets = data.encoded().targets
    assert targets is not None
    return targets
