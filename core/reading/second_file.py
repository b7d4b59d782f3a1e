"""Read a test set with the roles, categories and classes of its training set."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..base.errors import InputError
from ..base.notices import Notice, merged
from ..base.wording import counted, listed, quoted
from ..data.dataset import Dataset
from .choices import Choices, Limits
from .columns import Finder, parsed_columns, without_values
from .features import FeatureBuilder, matched, text_series
from .labels import excluded, split_levels, too_many_classes
from .plan import ColumnRoles
from .reader import as_source, table_of
from .roles import Guess, Role
from .spellings import MISSING_CATEGORY, fold
from .table import ParsedColumn, RawColumn, Table


def read_like(train: Dataset, source: Any, choices: Choices, limits: Limits) -> Dataset:
    """`source` is anything that `read` takes, and `choices` are those that `train` was read with.

    `X` and `beside` get the columns and dtypes of `train`. `y` is missing wherever the file has no label.
    """
    source = as_source(source, limits)
    table = table_of(source, choices, limits)
    roles, label_name = _roles(train), str(train.y.name)
    columns = _named_as(train, table, parsed_columns(table, choices), [*roles, label_name])
    _check_complete(train, columns)
    y, about_labels = _labels(train, columns.get(label_name), len(table.row_numbers))
    is_new = (y.notna() & ~y.isin(train.y.unique())).to_numpy()
    kept = np.flatnonzero(~is_new) if choices.classes else np.arange(len(y))
    if not len(kept):
        raise InputError("The test set has no row of the chosen classes.", "classes")
    if (count := y.iloc[kept].nunique()) > max(limits.max_classes, train.y.nunique()):
        raise too_many_classes(columns[label_name], count, limits)
    present = without_values([columns[name] for name in roles if name in columns], choices.missing)
    guesses = {name: Guess(role, "the training set has this role") for name, role in roles.items()}
    known = {
        str(name): kind for name, kind in train.X.dtypes.items() if isinstance(kind, pd.CategoricalDtype)
    }
    features = FeatureBuilder(ColumnRoles(table, present, guesses, {}), kept, known)
    X, beside, vectors = features.frame(), features.beside(), features.vectors()
    for name, kind in train.beside.dtypes.items():
        if name not in beside:
            beside[name] = pd.Series(index=beside.index, dtype=kind)
        elif beside[name].dtype != kind:
            raise InputError(
                f"The column {quoted(str(name))} holds dates in one file and numbers in the other."
            )
    about_classes = excluded(int(is_new.sum())) if choices.classes else _new_classes(y[is_new])
    extra = _extra(train, choices, list(columns.values()), {*roles, label_name})
    about_reading = [_of_test_set(notice) for notice in (*table.notices, *features.notices())]
    labelled = f"label {label_name}" if y.notna().any() else "no labels"
    return replace(
        train,
        X=X.set_axis(train.X.columns, axis=1),
        y=y.iloc[kept].reset_index(drop=True),
        notices=merged(about_reading, about_labels, about_classes, extra),
        row_numbers=table.row_numbers[kept],
        ids=features.ids(),
        summary=f"{counted(len(kept), 'row')}, {counted(X.shape[1], 'feature')}, {labelled}",
        beside=beside[train.beside.columns],
        vectors=vectors,
        label_candidates=(),
        name=source.name if isinstance(source, Path) else "",
    )


def _roles(train: Dataset) -> dict[str, Role]:
    roles: dict[str, Role] = {
        str(name): "number" if pd.api.types.is_numeric_dtype(kind) else "category"
        for name, kind in train.X.dtypes.items()
    }
    for name, kind in train.beside.dtypes.items():
        roles[str(name)] = "time" if name == train.time else "date" if kind.kind == "M" else "names"
    if train.ids is not None:
        roles[str(train.ids.name)] = "id"
    for name in (*train.texts, *train.vectors):
        roles[name] = "vector" if name in train.vectors else "text"
    return roles


def _named_as(
    train: Dataset, table: Table, columns: list[ParsedColumn], wanted: list[str]
) -> dict[str, ParsedColumn]:
    names = [column.name for column in columns]
    places = [int(name[6:]) for name in wanted if re.fullmatch(r"column\d+", name)]
    if table.header is False and len(places) == len(wanted) and len(columns) == max(places) - 1:
        # Without a header, the columns after an absent label have moved up by one.
        names = [f"column{at}" for at in range(1, max(places) + 1) if at != places[-1]]
    exact, loose = set(wanted), {fold(name): name for name in set(wanted) - set(names)}
    names = [name if name in exact else loose.pop(fold(name), name) for name in names]
    found = {name: replace(column, name=name) for name, column in zip(names, columns, strict=True)}
    if table.format == "LIBSVM":
        # A feature that is zero in every row is never written.
        zeros = np.zeros(len(table.row_numbers))
        for name in set(train.X.columns) - set(found):
            found[name] = ParsedColumn(name, RawColumn(name, pa.array(zeros), "number"), zeros, zeros > 0)
    return found


def _check_complete(train: Dataset, columns: dict[str, ParsedColumn]) -> None:
    if absent := [str(name) for name in (*train.X, *train.texts, *train.vectors) if str(name) not in columns]:
        raise InputError(
            f"The test set lacks {counted(len(absent), 'column')} of the training set: "
            f"{listed(map(quoted, absent), most=8)}."
        )
    for name, matrix in train.vectors.items():
        vectors = columns[name].raw.vectors
        if vectors is None or vectors.shape[1] != matrix.shape[1]:
            raise InputError(
                f"The test set's column {quoted(name)} does not hold vectors of "
                f"{counted(matrix.shape[1], 'number')}."
            )


def _labels(train: Dataset, label: ParsedColumn | None, rows: int) -> tuple["pd.Series[str]", list[Notice]]:
    if label is None:
        return text_series(pa.nulls(rows, pa.string()), str(train.y.name)), []
    if train.threshold is None:
        y = matched(label, [str(name) for name in train.y.dropna().unique()], MISSING_CATEGORY)
    else:
        levels = split_levels(label, train.threshold)
        y = text_series(pa.array([*levels.names, None]).take(levels.codes % 3), label.name)
    if y.isna().all() or y.notna().all():
        return y, []
    message = f"The test set has no label in {counted(int(y.isna().sum()), 'row')}, which no score can count."
    return y, [Notice("test-rows-unlabelled", "info", message, "Fill in their labels to have them scored.")]


def _new_classes(new: "pd.Series[str]") -> list[Notice]:
    if new.empty:
        return []
    message = (
        f"The test set has classes that the training set lacks: {listed(map(quoted, new.unique()))}, in "
        f"{counted(len(new), 'row')}."
    )
    advice = "No model can get those rows right; check the spelling, or add such rows to the training set."
    return [Notice("new-classes", "warning", message, advice, columns=[str(new.name)])]


def _extra(train: Dataset, choices: Choices, columns: list[ParsedColumn], used: set[str]) -> list[Notice]:
    """Columns that the training set had and left out are no surprise."""
    ignored = [*choices.ignore, *(name for name, role in choices.roles.items() if role == "ignore")]
    ignored += [part for name in ignored if isinstance(name, str) for part in name.split(",")]
    expected = {
        *used,
        *map(Finder(columns).match, ignored),
        *(name for n in train.notices for name in n.columns),
    }
    extra = [column.name for column in columns if column.name not in expected]
    if not extra:
        return []
    message = f"The test set has columns that the training set lacks: {listed(map(quoted, extra))}."
    return [Notice("extra-columns", "info", message, "They are not used.", columns=extra)]


def _of_test_set(notice: Notice) -> Notice:
    if notice.code == "new-categories":
        return notice
    return replace(notice, message=f"In the test set, {notice.message[0].lower()}{notice.message[1:]}")
