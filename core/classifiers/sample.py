"""The rows that models are compared on, with their gaps left open."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from ..base.notices import Notice, merged
from ..base.wording import listed
from ..data.checks import check
from ..data.dataset import Dataset
from ..data.encoding import Column, require_room
from ..data.order import content_order
from ..data.roles import Roles
from ..data.text_type import TEXT
from .panel import Estimator
from .pipelines import MAX_CATEGORIES, Preparation, preparation_for

Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Sample:
    """`table` has float and categorical columns, with its gaps still open. `labels` index `classes`.

    `nameless` is the table with its categories named after their rows, since coding sorts them by name.
    `targets` are the classes as models see them, which matters to settings such as class_weight.
    `strata` are the labels, likewise nameless. Rows of one of the `units` are a subject's, or copies.
    The table ends with the `texts`, and with a column for each number of the `vectors`.
    """

    table: pd.DataFrame
    nameless: pd.DataFrame
    labels: Rows
    strata: Rows
    classes: tuple[str, ...]
    targets: NDArray[Any]
    notices: tuple[Notice, ...] = ()
    units: Ints | None = None
    time: Floats | None = None
    group_column: str | None = None
    time_column: str | None = None
    texts: tuple[str, ...] = ()
    vectors: tuple[str, ...] = ()

    def preparation(self, model: Estimator) -> Preparation:
        return preparation_for(model, bool(self.texts))

    @property
    def counts(self) -> Rows:
        return np.bincount(self.labels, minlength=len(self.classes))


def make_sample(data: Dataset) -> Sample:
    """In an order that follows from the rows' content, so that units, names and order have no say."""
    encoded = data.encoded()
    order = content_order(encoded)
    columns = [encoded.column(at) for at in range(len(encoded.features))]
    marks = sum(min(len(levels), MAX_CATEGORIES) for levels in encoded.levels.values())
    require_room(len(encoded.labels), marks, "One-hot coding")
    renamed = [_renamed(column, order.codes.get(at)) for at, column in enumerate(columns)]
    table, wide = _table(columns, order.rows), _wide(data, encoded.rows[order.rows])
    units = Roles.of(encoded, np.arange(len(table)))._replace(subjects=encoded.groups).units
    whole = _whole_numbers(data.y, encoded.rows, len(encoded.classes))
    first = np.unique(encoded.labels, return_index=True)[1]
    notices = merged(
        encoded.notices, check(encoded, "standard", data.trusted), _filled(table), _pooled(columns)
    )
    nameless = _table(renamed, order.rows) if order.codes else table
    if wide:
        table, nameless = (pd.concat([each, *wide], axis=1) for each in (table, nameless))
    return Sample(
        table,
        nameless,
        encoded.labels[order.rows],
        order.labels[order.rows],
        encoded.classes,
        np.array(encoded.classes) if whole is None else whole[first],
        tuple(notice for notice in notices if notice.code != "categories-coded"),  # Models get them one-hot.
        None if units is None else units[order.rows],
        None if encoded.time is None else encoded.time[order.rows],
        data.group or None,
        data.time or None,
        data.worded,
        tuple(data.vectors),
    )


def _wide(data: Dataset, rows: Ints) -> list[pd.DataFrame]:
    if any(map(sparse.issparse, data.vectors.values())):
        raise InputError(
            "Compare takes no sparse matrix of this size; give it the texts, or reduce it first."
        )
    return [
        *(pd.DataFrame({name: data.text(name)[rows]}, dtype=TEXT) for name in data.worded),
        *(
            pd.DataFrame(each[rows], dtype=float).add_prefix(f"{name} ")
            for name, each in data.vectors.items()
        ),
    ]


def _table(columns: list[Column], rows: Ints) -> pd.DataFrame:
    table = pd.DataFrame({at: _cells(column)[rows] for at, column in enumerate(columns)}, range(len(rows)))
    # scikit-learn refuses repeated names.
    if len({column.name for column in columns}) == len(columns):
        table.columns = pd.Index([column.name for column in columns])
    return table


def _renamed(column: Column, codes: Ints | None) -> Column:
    if codes is None:
        return column
    names = tuple(f"{code:09}" for code in range(codes.max() + 1))
    return Column(column.name, np.where(np.isnan(column.values), np.nan, codes), names)


def _cells(column: Column) -> Any:
    if column.levels is None:
        return column.values
    texts = np.array([*column.levels, None], dtype=object)
    return pd.Categorical(texts[np.nan_to_num(column.values, nan=-1).astype(int)])


def _whole_numbers(y: Any, rows: NDArray[np.intp], classes: int) -> NDArray[Any] | None:
    """Labels that are whole numbers or booleans, which models then see as such. Others they see as text."""
    given = np.array(np.asarray(y, dtype=object).ravel()[rows].tolist())
    whole = given.dtype.kind in "iub" or (given.dtype.kind == "f" and (given % 1 == 0).all())
    return given if whole and len(np.unique(given)) == classes else None


def _filled(table: pd.DataFrame) -> list[Notice]:
    if not (gaps := int(table.isna().to_numpy().sum())):
        return []
    cells = "1 missing cell takes" if gaps == 1 else f"{gaps:,} missing cells take"
    message = f"{cells} the median or most common category of each fold's training rows."
    return [
        Notice(
            "cells-filled",
            "info",
            message,
            "Fill them yourself if being missing means something.",
            "measures",
        )
    ]


def _pooled(columns: list[Column]) -> list[Notice]:
    crowded = [
        column.name for column in columns if column.levels and len(np.unique(column.values)) > MAX_CATEGORIES
    ]
    if not crowded:
        return []
    message = f"In {listed(crowded)}, all but the {MAX_CATEGORIES - 1} most common categories count as one."
    return [
        Notice("categories-pooled", "info", message, "Group them yourself if rare ones matter.", "compare")
    ]
