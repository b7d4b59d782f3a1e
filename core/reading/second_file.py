"""Read a second table, in any form, with the columns, categories and classes of its training set."""

import os
import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types
from scipy import sparse

from ..base.errors import InputError
from ..base.notices import Notice, merged
from ..base.options import REGRESSION
from ..base.wording import counted, listed, quoted
from ..data.dataset import Dataset
from ..data.encoding import as_labels, as_text
from ..data.text_type import text_series
from . import arrays
from .cells.frames import column_of, read_frame
from .cells.table import RawColumn, Table
from .choices import Choices, Limits
from .columns.column import ParsedColumn
from .columns.numbers import parse_numbers
from .columns.parsing import Finder, parsed_columns, without_values
from .columns.units import in_unit
from .reader import as_source, noting_file, table_of
from .roles.features import FeatureBuilder, matched
from .roles.guess import Guess, Role
from .roles.labels import as_values, excluded, split_levels, too_many_classes
from .roles.look_alikes import look_alikes
from .roles.plan import ColumnRoles
from .roles.targets import targets_of
from .spellings import MISSING_CATEGORY, fold

_LIMITS = Limits()


def read_like(train: Dataset, given: Any, limits: Limits = _LIMITS) -> Dataset:
    """`given` is a data set, anything that `read` takes, any X, or (X, y). Its columns may be in any order.

    `X` and `beside` get the columns and kinds of `train`, whose rows are not needed. `y` has the training
    set's own labels, any others as they are spelled, and a gap wherever there is none.
    """
    try:
        return _read_like(train, given, Choices.from_dict(train.choices), limits)
    except InputError as error:
        raise about_the_test_set(error) from error


def about_the_test_set(error: InputError) -> InputError:
    """The reader speaks of "the file" or of X, and here there are two."""
    said = str(error)
    named = said if "test set" in said else f"The test set cannot be used: {_continued(said)}"
    return InputError(named, *error.settings)


def _continued(sentence: str) -> str:
    return sentence if sentence.startswith("X ") else sentence[0].lower() + sentence[1:]


def _read_like(train: Dataset, given: Any, choices: Choices, limits: Limits) -> Dataset:
    is_pair = isinstance(given, tuple | list) and len(given) == 2
    # A list of two may also be two rows or two texts.
    X, y = given if is_pair and (isinstance(given, tuple) or _is_table(given[0])) else (given, None)
    arrays.require_one_order(X=X, y=y)
    data, label = _features(train, X, choices, limits)
    threshold = train.threshold
    if isinstance(X, Dataset):
        y, threshold = X.y, threshold if X.threshold is None else None
    if y is not None:
        raw = column_of(arrays.LABELS, as_labels(y, len(data.X)))
        (label,) = parsed_columns(Table("DataFrame", [raw], data.row_numbers), choices)
    if train.task == REGRESSION:
        targets = pd.Series(np.nan, range(len(data.X)))
        if label:
            targets = targets_of(_in_notation(replace(label, name=str(train.y.name)), train, {}))
        return _labelled(data, train, targets, _unlabelled(targets))
    classes = {as_text(value): value for value in _classes(train)}
    names = _class_names(label, list(classes), threshold, choices, len(data.X))
    is_new = (names.notna() & ~names.isin(list(classes))).to_numpy()
    kept = np.flatnonzero(~is_new) if choices.classes else np.arange(len(names))
    if not len(kept):
        raise InputError("The test set has no row of the chosen classes.", "classes")
    if label and (count := names.iloc[kept].nunique()) > max(limits.max_classes, len(classes)):
        raise too_many_classes(label, count, limits)
    about_classes = excluded(int(is_new.sum())) if choices.classes else _new_classes(names[is_new], train)
    data = data.take(kept) if len(kept) < len(names) else data
    y = as_values(names.iloc[kept].reset_index(drop=True), classes)
    return _labelled(data, train, y, [*_unlabelled(names), *about_classes])


def _is_table(given: Any) -> bool:
    return len(getattr(given, "shape", ())) == 2


def _labelled(data: Dataset, train: Dataset, y: "pd.Series[Any]", notices: list[Notice]) -> Dataset:
    labelled = f"label {train.y.name}" if y.notna().any() else "no labels"
    return replace(
        data,
        X=data.X.reset_index(drop=True),
        y=y.rename(str(train.y.name)),
        ids=None if data.ids is None else data.ids.reset_index(drop=True),
        beside=data.beside.reset_index(drop=True),
        notices=merged(data.notices, notices),
        summary=f"{counted(len(y), 'row')}, {counted(data.X.shape[1], 'feature')}, {labelled}",
    )


def _features(
    train: Dataset, X: Any, choices: Choices, limits: Limits
) -> tuple[Dataset, ParsedColumn | None]:
    """The data set without its labels, and the column that holds them, if one does."""
    if sparse.issparse(train.vectors.get(arrays.SPARSE)):
        known = train.vectors[arrays.SPARSE]
        matrix: Any = X.vectors.get(arrays.SPARSE) if isinstance(X, Dataset) else X
        if np.ndim(matrix) != 2 or np.shape(matrix)[1:] != np.shape(known)[1:]:
            raise InputError(f"The test set must be a matrix of {np.shape(known)[1]:,} columns too.")
        empty = pd.DataFrame(index=range(np.shape(matrix)[0]))
        return replace(_like(train, empty), vectors={arrays.SPARSE: arrays.sparse_vectors(matrix)}), None
    if isinstance(X, Dataset):
        units = {name: unit for name, (unit, _) in X.notation.items()}
        data, _ = _read(train, _table_of_dataset(X, limits), choices, units)
        return replace(data, name=X.name, path=X.path), None
    if isinstance(X, str | os.PathLike | bytes) or (hasattr(X, "read") and not hasattr(X, "columns")):
        source = as_source(X, limits)
        data, label = _read(train, table_of(source, choices, limits), choices)
        return noting_file(data, source), label
    frame = arrays.in_memory(X, next(iter(train.texts), arrays.TEXTS))
    if arrays.is_unnamed(X):
        frame = _with_names(train, frame, choices, is_array=not isinstance(X, pd.DataFrame))
        is_all = list(map(str, frame.columns)) == list(_roles(train)) == list(map(str, train.X.columns))
        are_numbers = all(map(types.is_numeric_dtype, set(train.X.dtypes)))
        if is_all and are_numbers and not choices.missing and arrays.are_plain_numbers(frame):
            return _like(train, frame.set_axis(train.X.columns, axis=1).reset_index(drop=True)), None
    wide_enough = replace(limits, max_columns=max(limits.max_columns, frame.shape[1]))
    return _read(train, table_of(frame, choices, wide_enough), choices)


def _like(train: Dataset, X: pd.DataFrame) -> Dataset:
    """With the training set's description, and nothing of its rows."""
    return replace(
        train,
        X=X,
        y=pd.Series(None, X.index, object),
        notices=[],
        row_numbers=np.arange(len(X)) + 1,
        ids=None,
        beside=train.beside.iloc[:0].reset_index(drop=True).reindex(X.index),
        vectors={},
        embeddings=(),
        label_candidates=(),
        predictions=pd.DataFrame(),
        kept=None,
        name="",
        left_out=None,
        families=None,
        path=None,
    )


def _table_of_dataset(data: Dataset, limits: Limits) -> Table:
    beside = {str(name): cells.array for name, cells in data.beside.items()}
    frame = pd.concat([data.X.reset_index(drop=True), pd.DataFrame(beside)], axis=1)
    nulls = pa.nulls(len(frame), pa.string())
    vectors = [RawColumn(name, nulls, "nested", vectors=each) for name, each in data.own_vectors.items()]
    notices = [notice for notice in data.notices if not notice.of_measures]
    return Table("DataFrame", [*read_frame(frame, limits).columns, *vectors], data.row_numbers, notices)


def _with_names(train: Dataset, frame: pd.DataFrame, choices: Choices, *, is_array: bool) -> pd.DataFrame:
    """Columns without names are those that the training set was given, or else its features."""
    names, features = list(map(str, frame.columns)), list(map(str, train.X.columns))
    needed = {*features, *train.texts, *train.own_vectors}
    has_spare = len(names) > len(needed) and not (choices.about_columns() or _left_out(train))
    if needed <= set(names) and not (is_array and has_spare):
        return frame
    if len(names) != len(features):
        raise InputError(
            f"The test set has {counted(len(names), 'column')} without names, and the training set has "
            f"{counted(len(features), 'feature')}."
        )
    return frame.set_axis(features, axis=1)


def _read(
    train: Dataset, table: Table, choices: Choices, own_units: dict[str, str] | None = None
) -> tuple[Dataset, ParsedColumn | None]:
    roles, label_name = _roles(train), str(train.y.name)
    columns = _named_as(train, table, parsed_columns(table, choices), [*roles, label_name])
    _check_complete(train, columns)
    present = without_values([columns[name] for name in roles if name in columns], choices.missing)
    present = [_in_notation(column, train, own_units or {}) for column in present]
    guesses = {name: Guess(role, "the training set has this role") for name, role in roles.items()}
    features = FeatureBuilder(
        ColumnRoles(table, present, guesses, {}), np.arange(len(table.row_numbers)), train
    )
    X, found, vectors = features.frame(), features.beside(), features.vectors()
    data = _like(train, X[list(map(str, train.X))].set_axis(train.X.columns, axis=1))
    filled = [column.name for column in present if column.name in data.beside and column.filled_count]
    beside = data.beside.assign(**{name: (found if name in found else X)[name] for name in filled})
    for name, kind in train.beside.dtypes.items():
        if (kind.kind == "M") != (beside[name].dtype.kind == "M"):
            raise InputError(f"The column {quoted(str(name))} holds dates in only one of the two tables.")
    notices = merged(
        map(_of_test_set, (*table.notices, *features.notices())),
        _extra(train, choices, list(columns.values()), {*roles, label_name}),
    )
    data = replace(
        data,
        notices=notices,
        row_numbers=table.row_numbers,
        ids=features.ids(),
        beside=beside,
        vectors=vectors,
    )
    return data, None if label_name in roles else columns.get(label_name)


def _in_notation(column: ParsedColumn, train: Dataset, own_units: dict[str, str]) -> ParsedColumn:
    """A few rows may not show their decimal mark, or may favour another unit than the training set's."""
    unit, decimal = train.notation.get(column.name, ("", None))
    if (column.doubtful_cell and decimal) or (column.word_count and unit):
        mark = column.decimal or decimal
        column = replace(next(parse_numbers([column.raw], mark, strict=False, unit=unit)), name=column.name)
    own = own_units.get(column.name, column.unit)
    is_written = pa.types.is_string(column.raw.cells.type) and column.number_count > 0
    if not unit or own == unit or not (own or is_written):
        return column
    if (converted := in_unit(replace(column, unit=own), unit)) is None:
        raise InputError(
            f"The column {quoted(column.name)} is in {unit} in the training set, and "
            f"{f'in {own}' if own else 'has no unit'} in the test set."
        )
    return replace(converted, converted=tuple(sorted({*column.converted, own} - {unit, ""})))


def _roles(train: Dataset) -> dict[str, Role]:
    roles: dict[str, Role] = {
        str(name): "number" if kind.kind in "fiuMm" else "category" for name, kind in train.X.dtypes.items()
    }
    for name, kind in train.beside.dtypes.items():
        if kind.kind in "fiuM":
            roles[str(name)] = "time" if name == train.time else "date" if kind.kind == "M" else "number"
        else:
            roles[str(name)] = "names"
    if train.ids is not None and roles.get(str(train.ids.name)) != "time":
        roles[str(train.ids.name)] = "id"
    for name in (*train.texts, *train.own_vectors):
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
    if absent := [
        str(name)
        for name in (*train.X, *train.texts, *train.own_vectors, *train.dates)
        if str(name) not in columns
    ]:
        raise InputError(
            f"The test set lacks {counted(len(absent), 'column')} of the training set: "
            f"{listed(map(quoted, absent), most=8)}."
        )
    for name, matrix in train.own_vectors.items():
        vectors = columns[name].raw.vectors
        if vectors is None or vectors.shape[1] != matrix.shape[1]:
            raise InputError(
                f"The test set's column {quoted(name)} does not hold vectors of "
                f"{counted(matrix.shape[1], 'number')}."
            )


def _classes(train: Dataset) -> list[Any]:
    if isinstance(train.y.dtype, pd.CategoricalDtype):
        return list(train.y.dtype.categories)
    return train.y.dropna().drop_duplicates().tolist()


def _class_names(
    label: ParsedColumn | None, classes: list[str], threshold: float | None, choices: Choices, rows: int
) -> "pd.Series[str]":
    if label is None:
        return text_series(pa.nulls(rows, pa.string()), "")
    if threshold is not None:
        levels = split_levels(label, threshold)
        return text_series(pa.array([*levels.names, None]).take(levels.codes % 3), "")
    names = matched(label, classes, MISSING_CATEGORY)
    if choices.merge_labels:
        for group in look_alikes([*classes, *sorted(set(names.dropna()) - set(classes))]):
            if known := [name for name in group if name in classes]:
                names = names.mask(names.isin(group) & ~names.isin(known), known[0])
    return names


def _unlabelled(names: "pd.Series[Any]") -> list[Notice]:
    if (count := int(names.isna().sum())) in (0, len(names)):
        return []
    message = f"The test set has no label in {counted(count, 'row')}, which no score can count."
    return [Notice("test-rows-unlabelled", "info", message, "Fill in their labels to have them scored.")]


def _new_classes(new: "pd.Series[str]", train: Dataset) -> list[Notice]:
    if new.empty:
        return []
    message = (
        f"The test set has classes that the training set lacks: {listed(map(quoted, new.unique()))}, in "
        f"{counted(len(new), 'row')}."
    )
    advice = "No model can get those rows right; check the spelling, or add such rows to the training set."
    return [Notice("new-classes", "warning", message, advice, columns=[str(train.y.name)])]


def _left_out(train: Dataset) -> set[str]:
    return {name for notice in train.notices if notice.code == "columns-ignored" for name in notice.columns}


def _extra(train: Dataset, choices: Choices, columns: list[ParsedColumn], used: set[str]) -> list[Notice]:
    """Columns that the training set had and left out are no surprise, and neither is an index."""
    ignored = [*choices.ignore, *(name for name, role in choices.roles.items() if role == "ignore")]
    ignored += [part for name in ignored if isinstance(name, str) for part in name.split(",")]
    expected = {*used, *map(Finder.of(columns).match, ignored), *_left_out(train), *train.predictions}
    extra = [column.name for column in columns if column.name not in expected and column.raw.declared != "id"]
    if not extra:
        return []
    message = f"The test set has columns that the training set lacks: {listed(map(quoted, extra))}."
    return [Notice("extra-columns", "info", message, "They are not used.", columns=extra)]


def _of_test_set(notice: Notice) -> Notice:
    if "test set" in notice.message:
        return notice
    return replace(notice, message=f"In the test set, {_continued(notice.message)}")
