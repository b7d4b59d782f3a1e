"""The argument `predictions`: the names of columns, or the user's answers for each row."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..base.wording import counted, quoted
from ..data.dataset import Dataset
from . import arrays
from .arguments import dataset_of


def predicted_dataset(data: Any, y: Any, groups: Any, time: Any, predictions: Any, **reading: Any) -> Dataset:
    """As `dataset_of`. Named columns get their role before the label is guessed."""
    names = _column_names(predictions)
    if names and not isinstance(data, Dataset):
        reading["roles"] = {**(reading.get("roles") or {}), **dict.fromkeys(names, "prediction")}
    found = dataset_of(data, y, groups, time, **reading)
    if names:
        return _with_columns(found, names) if isinstance(data, Dataset) else found
    arrays.require_one_order(X=data, predictions=predictions)
    return found if predictions is None else _with_values(found, predictions)


def _column_names(given: Any) -> list[str]:
    """Labels repeat, and the names of columns do not."""
    if isinstance(given, str):
        return [given]
    are_names = isinstance(given, list | tuple | pd.Index) and all(isinstance(each, str) for each in given)
    return list(given) if are_names and len(set(given)) == len(given) else []


def _with_columns(data: Dataset, names: list[str]) -> Dataset:
    """For a data set that was read without knowing them."""
    tables = data.X, data.beside, data.predictions
    cells = {str(name): column for table in tables for name, column in table.items()}
    if absent := [name for name in names if name not in cells]:
        what = "is the label" if absent[0] == data.y.name else "is not among the data set's columns"
        raise InputError(f"{quoted(absent[0])} {what}, so it cannot hold predictions.", "predictions")
    X, beside = (table.loc[:, ~table.columns.map(str).isin(names)] for table in tables[:2])
    predictions = pd.DataFrame({name: np.asarray(cells[name]) for name in names})
    notices = [each for each in data.notices if not (each.columns and set(each.columns) <= set(names))]
    return replace(data, X=X, beside=beside, predictions=predictions, notices=notices).summed_up()


def _with_values(data: Dataset, given: Any) -> Dataset:
    """They follow the rows of the data set, or those of the file, where the reader left some out."""
    given = given.to_pandas() if hasattr(given, "to_pandas") else given
    if not isinstance(given, pd.DataFrame | pd.Series):
        given = np.array(given, object) if isinstance(given, list | tuple) else np.asarray(given)
    if given.ndim not in (1, 2) or not given.size:
        raise InputError(
            "The predictions must be names of columns, or hold a label or probabilities for each row.",
            "predictions",
        )
    frame, rows = pd.DataFrame(given).infer_objects(), len(data.y)
    if data.kept is not None and len(frame) == len(data.kept):
        frame = frame.loc[data.kept]
    if len(frame) != rows:
        all_rows = rows if data.kept is None else len(data.kept)
        kept = f", of which {rows:,} are used" if all_rows > rows else ""
        raise InputError(
            f"There are predictions for {counted(len(frame), 'row')}, but the data has {all_rows:,}{kept}.",
            "predictions",
        )
    return replace(data, predictions=frame.reset_index(drop=True))
