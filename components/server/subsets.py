"""Some rows of a data set as an upload of their own."""

import io
from dataclasses import replace
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from ...core.base.arrays import Ints
from ...core.base.errors import InputError
from ...core.base.options import REGRESSION
from ...core.data.dataset import Dataset
from ...core.reading.choices import Choices
from ...core.reading.reader import table_of
from ...core.reading.roles.plan import make_plan
from .address import navigate
from .job import Source
from .store import Store, Upload
from .tasks import settled
from .view import View


def open_rows(view: View, positions: Ints, rule: str, path: str) -> None:
    """Adds the rows that the rule picks from the focused upload, and shows them on the page at `path`."""
    rows = settled(Source(view.store, view.upload), view.seed).data.take(positions)
    if rows.y.nunique() < 2:
        raise InputError("All these rows have one label, so they are no problem of their own.")
    navigate(path, **view.data_with(as_upload(view.store, rows, f"{view.upload.name}: {rule}")))


def as_upload(store: Store, dataset: Dataset, name: str) -> Upload:
    """As Parquet, which keeps missing cells, categories and their order. Subjects and time go along."""
    label = str(dataset.y.name or "class")
    beside = [*dataset.texts, *(column for column in (dataset.group, dataset.time) if column)]
    wide: dict[str, Any] = {column: dataset.beside[column].array for column in beside}
    wide |= {column: pd.Series(list(matrix)).array for column, matrix in dataset.vectors.items()}
    while label in dataset.X or label in wide:
        label += "_"
    content = dataset.X.assign(**wide, **{label: dataset.y.array}).to_parquet(index=False)
    choices = Choices(label, group=dataset.group or False, time=dataset.time or False)
    if dataset.task == REGRESSION:  # A subset may have so few values that they would pass for classes.
        choices = replace(choices, task=REGRESSION)

    # In a subset, a feature may look like an id or be constant. Its role is then named, as code can repeat.
    limits = store.config.limits
    guesses = make_plan(table_of(content, choices, limits), choices, limits).guesses
    roles = {
        str(at): "number" if is_numeric_dtype(kind) else "category" for at, kind in dataset.X.dtypes.items()
    }
    roles |= dict.fromkeys(dataset.texts, "text")
    roles = {column: role for column, role in roles.items() if guesses[column].role not in (role, "empty")}
    added = store.add(name, io.BytesIO(content), len(content))
    return store.revise(added, replace(choices, roles=roles))
