"""The arguments of a public function become a data set."""

import os
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from ..base.errors import InputError
from ..base.notices import merged
from ..base.options import REGRESSION
from ..base.wording import counted
from ..data.dataset import Dataset, carried_notices
from ..data.encoding import MAX_CLASSES, as_labels, as_text
from . import arrays
from .cells.frames import column_of
from .cells.table import RawColumn, Table
from .choices import Choices, Limits
from .columns.column import ParsedColumn
from .columns.dates import are_dates
from .columns.parsing import Finder, parsed_columns
from .reader import as_source, assemble, read_dataset, settings_of, table_of
from .roles.features import FeatureBuilder
from .roles.guess import Guess, plain_role
from .roles.labels import as_values, threshold_of
from .roles.look_alikes import about_look_alikes, look_alikes
from .roles.plan import ColumnRoles, make_plan
from .roles.targets import TASK_CODES, is_target, read_as_regression, read_labels
from .second_file import read_like

# What becomes of a caller's X: read as its file would be, read with every column a feature, or not read.
Columns = Literal["guessed", "kept", "untouched"]
_ONLY_FOR_FILES = ("label", "header", "skip", "separator", "encoding", "sheet")


def dataset_of(
    data: Any,
    y: Any = None,
    groups: Any = None,
    time: Any = None,
    *,
    columns: Columns = "guessed",
    **reading: Any,
) -> Dataset:
    """Of what `read` gave, of anything that it takes, or of X and y. `reading` holds `read`'s arguments.

    With `y`, the data set has every row of X in its place, and one that is left out has no label.
    """
    groups = reading.pop("group", groups)
    if isinstance(data, Dataset):
        return _read_already(data, y, groups, time, **reading)
    arrays.require_one_order(X=data, y=y, groups=groups, time=time)
    if y is None and arrays.is_texts(data):
        raise InputError("Texts need their labels too: pass them as y.")
    if columns != "guessed" and not arrays.is_texts(data):
        given = _trusting(Dataset.of(data, y), reading.get("trust", ()))
        return _with_task(_as_given(given, groups, time, read_cells=columns == "kept"), reading.get("task"))
    # A column's name is for the reader, and values for each row are for the data set.
    roles = {"group": groups, "time": time}
    named = {role: given for role, given in roles.items() if isinstance(given, str | int)}
    if y is None:
        choices, limits = settings_of(data, **named, **reading)
        found = read_dataset(as_source(data, limits), choices, limits)
    else:
        found = _labelled_apart(data, y, named | reading)
    groups, time = (None if role in named else _of_kept_rows(roles[role], data, found) for role in roles)
    return found.with_role("group", groups).with_role("time", time)


def second_dataset(train: Dataset, test: Any, **reading: Any) -> Dataset:
    """The test set, under the limits among `read`'s arguments."""
    limits = {name: value for name, value in reading.items() if name.startswith("max_")}
    return read_like(train, test, Limits.of(**limits))


def _read_already(data: Dataset, y: Any, groups: Any, time: Any, trust: Any = (), **reading: Any) -> Dataset:
    if task := reading.pop("task", None):
        data = _with_task(data, task)
    if "keep_shared" in reading:
        data = replace(data, choices=data.choices | {"keep_shared": reading.pop("keep_shared")})
    if reading:
        raise InputError(
            f"The argument {next(iter(reading))} is for reading a file, and this data is read already."
        )
    return _trusting(Dataset.of(data, y, groups, time), trust)


def _trusting(data: Dataset, trust: Any) -> Dataset:
    """Columns are found as the reader finds them, so a misspelt name is refused."""
    if not (wanted := settings_of(data.X.iloc[:0].reset_index(drop=True), trust=trust)[0].trust):
        return data
    known = dict.fromkeys([*data.X, *data.beside, *data.vectors, *data.ignored, *data.X.index.names])
    names = [str(name) for name in known if name is not None]
    return replace(data, trusted=(*data.trusted, *Finder(names).many(wanted)))


def _with_task(data: Dataset, task: str | None) -> Dataset:
    """Of labels that the reader does not get to see, or has seen already."""
    choices = Choices(task=task)
    kind = data.y.infer_objects().dtype.kind
    if task == REGRESSION or (task is None and kind in "fiu"):
        label, limits = _parsed(_label_column(data.y), choices), Limits(max_classes=MAX_CLASSES)
        if task:
            y = read_labels(label, data.row_numbers, choices, limits).y
            data = replace(data, y=pd.Series(y.to_numpy(), data.y.index, name=data.y.name))
        # Integers may name many small classes, as long as most of them have a second row.
        elif is_target(label, choices, limits) and (
            kind == "f" or len(label.distinct_numbers) > min(len(data.y) / 2, MAX_CLASSES)
        ):
            return replace(data, task=REGRESSION, notices=[*data.notices, read_as_regression(label)])
    if task is None:
        return data
    notices = [notice for notice in data.notices if notice.code not in TASK_CODES]
    return replace(data, task=task, notices=notices, choices=data.choices | {"task": task})


def _label_column(y: "pd.Series[Any]") -> RawColumn:
    return column_of(arrays.LABELS if y.name is None else str(y.name), y)


def _parsed(label: RawColumn, choices: Choices) -> ParsedColumn:
    return parsed_columns(Table("DataFrame", [label], np.arange(len(label.cells)) + 1), choices)[0]


def _of_kept_rows(values: Any, data: Any, found: Dataset) -> Any:
    """Values for each row of a DataFrame, without those of the rows that the reader left out."""
    if isinstance(data, pd.DataFrame) and np.ndim(values) == 1 and len(values) == len(data):
        return pd.Series(values).iloc[found.row_numbers - 1]
    return values


def _labelled_apart(X: Any, y: Any, reading: dict[str, Any]) -> Dataset:
    if isinstance(X, str | os.PathLike):
        raise InputError("A file has its own labels, so leave y out and name the label.", "label")
    if misplaced := [name for name in _ONLY_FOR_FILES if reading.get(name) is not None]:
        raise InputError(f"The argument {misplaced[0]} is for reading a file, and has no use with X and y.")
    if arrays.is_texts(X):
        reading = reading | {"roles": {arrays.TEXTS: "text", **(reading.get("roles") or {})}}
    source = None if arrays.stays_sparse(X) else arrays.in_memory(X)
    rows, width = X.shape if source is None else source.shape
    choices, limits = settings_of(source, **{"max_classes": MAX_CLASSES, **reading})
    y = as_labels(y, rows)
    label = _label_column(y)
    about_columns = choices.about_columns()
    if source is None:
        if about_columns:
            raise InputError(f"A sparse matrix of this size takes no {about_columns[0]} by name or value.")
        summary = f"{counted(rows, 'row')}, {counted(width, 'sparse feature')}"
        data = _unread(pd.DataFrame(index=range(rows)), label, summary, choices, limits)
        data = replace(data, vectors={arrays.SPARSE: arrays.sparse_vectors(X)})
    elif not about_columns and arrays.is_unnamed(X) and arrays.are_plain_numbers(source):
        numbers = source.reset_index(drop=True).set_axis(source.columns.astype(str), axis=1)
        summary = f"{counted(rows, 'row')}, {counted(width, 'feature')}"
        data = _unread(numbers, label, summary, choices, limits)
    else:
        data = _read_with(source, label, choices, replace(limits, max_columns=max(limits.max_columns, width)))
    given = {name: value for name, value in choices.to_dict().items() if name != "label"}
    is_recoded = choices.split is not None or data.task == REGRESSION
    return replace(data, y=data.y if is_recoded else _in_own_values(y, data.y), choices=given)


def _read_with(
    source: pd.DataFrame | pa.Table, label: RawColumn, choices: Choices, limits: Limits
) -> Dataset:
    notices = []
    if isinstance(source, pd.DataFrame):
        notices = carried_notices(source)
        if label.name in source.index.names:  # as grouping by the label leaves it
            source = source.reset_index(label.name, drop=True)
    table = table_of(source, choices, limits)
    table = replace(table, columns=[*table.columns, label], notices=[*table.notices, *notices])
    choices = replace(choices, label=-1)
    return assemble(make_plan(table, choices, limits), choices, limits, labelled_apart=True)[0]


def _unread(X: pd.DataFrame, label: RawColumn, summary: str, choices: Choices, limits: Limits) -> Dataset:
    """Only the labels need reading."""
    rows = np.arange(len(X)) + 1
    column = _parsed(label, choices)
    labels = read_labels(column, rows, choices, limits)
    return Dataset(
        X,
        labels.y,
        labels.notices,
        rows,
        None,
        summary,
        group=False if choices.group is False else None,
        time=False if choices.time is False else None,
        threshold=None if choices.split is None else threshold_of(column, choices.split),
        task=labels.task,
    )


def _in_own_values(y: "pd.Series[Any]", read: "pd.Series[str]") -> "pd.Series[Any]":
    """Labels that are not text stay the caller's numbers or truth values, which models should answer in."""
    if types.is_numeric_dtype(y) and np.array_equal(y.isna(), read.isna()):
        return y.reset_index(drop=True).rename(str(read.name))
    firsts = read.dropna().drop_duplicates()
    classes = dict(zip(firsts, y.iloc[firsts.index].tolist(), strict=True))
    is_text = any(isinstance(value, str | bytes) for value in classes.values())
    return read if is_text else as_values(read, classes)


def _as_given(data: Dataset, groups: Any, time: Any, *, read_cells: bool) -> Dataset:
    if read_cells:
        data = _with_cells_read(data)
    if not types.is_numeric_dtype(data.y):
        alike = look_alikes(sorted(set(map(as_text, data.y.dropna().astype(object).drop_duplicates()))))
        asked = [
            replace(n, advice="If so, spell them alike in y.", settings=()) for n in about_look_alikes(alike)
        ]
        data = replace(data, notices=merged(data.notices, asked))
    index = data.X.index
    levels = [name for name in (groups, time) if isinstance(name, str) and name in index.names]
    beside = pd.DataFrame({name: index.get_level_values(name) for name in levels}, index)
    return replace(data, beside=beside).with_role("group", groups).with_role("time", time)


def _with_cells_read(data: Dataset) -> Dataset:
    """Columns of text become numbers, dates or categories, as in a file."""
    X = data.X
    places = [
        at for at, kind in enumerate(X.dtypes) if types.is_string_dtype(kind) and _is_text(X.iloc[:, at])
    ]
    if not places:
        return data
    raw = [column_of(str(X.columns[at]).strip() or f"x{at}", X.iloc[:, at]) for at in places]
    table = Table("DataFrame", raw, data.row_numbers)
    columns = parsed_columns(table, Choices())
    guesses = {c.name: Guess("date", "") if are_dates(c) else plain_role(c) for c in columns}
    features = FeatureBuilder(ColumnRoles(table, columns, guesses, {}), np.arange(len(X)))
    read, X = pd.concat([features.frame(), features.beside()], axis=1), X.copy(deep=False)
    for at, column in zip(places, columns, strict=True):
        X.isetitem(at, read[column.name].array)
    return replace(data, X=X, notices=merged(data.notices, features.notices()))


def _is_text(cells: "pd.Series[Any]") -> bool:
    kind = types.infer_dtype(cells)
    return kind == "string" or (kind in ("mixed", "mixed-integer") and all(map(types.is_scalar, cells)))
