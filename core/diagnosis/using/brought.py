"""What a caller of the library brings besides the data set: a model, and the table as they hold it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ...data.dataset import Dataset
from ...data.encoding import as_table
from ...engine.task import Estimator
from ...reading import arrays


@dataclass(frozen=True, eq=False)
class Brought:
    """`X` and `y` are as the caller gave them, with a row for each of the data set's. A file has neither."""

    model: Estimator = None
    X: Any = None
    y: "pd.Series[Any] | None" = None

    @classmethod
    def of(cls, model: Estimator, given: Any, y: Any, data: Dataset) -> "Brought":
        if isinstance(given, Dataset) or (y is None and not hasattr(given, "columns")):
            return cls(model)
        if sparse.issparse(given):
            return cls(model, sparse.csr_matrix(given))
        if arrays.is_texts(given):
            return cls(model, pd.Series(given))
        if isinstance(given, np.ndarray):
            return cls(model, given)
        frame = as_table(given)
        frame = frame.infer_objects() if isinstance(given, list | tuple) else frame
        frame = frame if data.kept is None or data.kept.all() else frame.loc[data.kept]
        names = frame.columns.map(str)
        is_label = (names == str(data.y.name)) & (y is None)
        labels = frame.iloc[:, int(is_label.argmax())] if is_label.any() and data.threshold is None else None
        return cls(model, frame.loc[:, ~(is_label | names.isin(data.predictions.columns))], labels)

    def table(self, data: Dataset) -> Any:
        """The caller's X, or else the columns of their file."""
        if self.X is not None:
            return self.X
        return data.X.assign(**{str(name): cells.array for name, cells in data.beside.items()})

    def columns(self, data: Dataset) -> list[str]:
        """The names that the reader knows the columns of `table` by."""
        table = self.table(data)
        if isinstance(table, pd.DataFrame):
            return list(map(str, table.columns))
        return [f"x{at}" for at in range(table.shape[1])] if isinstance(table, np.ndarray) else []

    def index(self, data: Dataset) -> "pd.Index[Any]":
        return self.X.index if isinstance(self.X, pd.DataFrame | pd.Series) else pd.RangeIndex(len(data.y))
