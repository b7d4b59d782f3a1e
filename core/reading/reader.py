"""Read a file into a data set: bytes, table, column roles, features and classes."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..base.errors import InputError
from ..base.notices import merged
from ..base.wording import counted, listed, short
from ..data.checks import check
from ..data.dataset import Dataset
from .choices import MEGABYTE, Choices, Limits
from .features import FeatureBuilder
from .formats import load, read_table
from .labels import choose_classes, label_levels
from .plan import ReadingPlan, make_plan
from .roles import FEATURES
from .spellings import Levels
from .table import Integers
from .typed import read_frame
from .unpacking import read_stream


def read(
    file: str | os.PathLike[str] | IO[bytes] | pd.DataFrame,
    label: str | int | None = None,
    ignore: str | Iterable[str | int] = (),
    *,
    roles: Mapping[str, str] | None = None,
    classes: str | Iterable[object] = (),
    split: float | Literal["median"] | None = None,
    header: bool | None = None,
    skip: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    max_megabytes: float = Limits.max_bytes // MEGABYTE,
    max_columns: int = Limits.max_columns,
    max_classes: int = Limits.max_classes,
) -> Dataset:
    """Read a path, an open binary file or a DataFrame into features `.X`, labels `.y` and `.notices`.

    Whatever is not given is guessed. A column is given by its name or its position from 0. `roles` maps
    names to "number", "category", "id" or "ignore"; `classes` keeps only those classes; `split` cuts a
    numeric label in two. Raises InputError, with one sentence, where the input cannot be used.

    >>> import io
    >>> read(io.BytesIO(b"id;height;class\\n1;1,5;a\\n2;1,7;b\\n3;1,6;a\\n"))
    <Dataset: 3 rows, 1 feature, label class, id ignored>
    """
    choices = Choices(
        label=None if label is None else _column(label, file),
        ignore=tuple(_column(name, file) for name in ([ignore] if isinstance(ignore, str | int) else ignore)),
        roles={str(name): role for name, role in (roles or {}).items()},
        classes=tuple(map(str, [classes] if isinstance(classes, str) else classes)),
        split=split.item() if isinstance(split, np.generic) else split,
        header=header,
        skip=skip,
        separator=separator,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
    )
    limits = Limits(int(max_megabytes * MEGABYTE), max_columns, max_classes)
    data = read_dataset(_source(file, limits), choices, limits)
    encoded = data.encoded()
    return replace(data, notices=merged(data.notices, encoded.notices, check(encoded, "none")))


def read_dataset(source: Path | bytes | pd.DataFrame, choices: Choices, limits: Limits) -> Dataset:
    """As `read`, but with only the notices about the reading; measuring adds those about the data."""
    if isinstance(source, pd.DataFrame):
        table = read_frame(source, limits)
    else:
        table = read_table(load(source, choices, limits), choices, limits)
    return assemble(make_plan(table, choices), choices, limits)


def _column(wanted: str | int, file: object) -> str | int:
    """A number is a position, unless a DataFrame has a column of that name."""
    if not isinstance(wanted, int | np.integer):
        return wanted
    return str(wanted) if isinstance(file, pd.DataFrame) and wanted in file.columns else int(wanted)


def _source(file: object, limits: Limits) -> Path | bytes | pd.DataFrame:
    if isinstance(file, pd.DataFrame | bytes):
        return file
    if isinstance(file, str | os.PathLike):
        return Path(file).expanduser()
    if hasattr(file, "read"):
        return read_stream(file, limits)  # type: ignore[arg-type]
    raise InputError(f"A path, an open binary file or a DataFrame is needed, not {type(file).__name__}.")


def class_levels(plan: ReadingPlan, choices: Choices, limits: Limits) -> Levels:
    verbatim = plan.chosen.get(plan.label.name) == "category"
    return label_levels(plan.label, choices, limits, verbatim=verbatim)


def assemble(plan: ReadingPlan, choices: Choices, limits: Limits) -> Dataset:
    if len(plan.columns) == 1:
        raise InputError(
            "The table has one column and so no features; if it has more, name the separator.", "separator"
        )
    rows = plan.table.row_numbers
    classes = choose_classes(plan.label, class_levels(plan, choices, limits), rows, choices, limits)
    kept = np.flatnonzero(classes.codes >= 0)
    features = FeatureBuilder(plan, kept)
    X = features.frame()
    y = _text_series(pa.array(classes.names, pa.string()).take(classes.codes[kept]), plan.label.name)
    notices = merged(plan.table.notices, plan.notices, classes.notices, features.notices())
    return Dataset(X, y, notices, rows[kept], _ids(plan, kept), _summary(plan, X))


def _text_series(cells: pa.Array, name: str) -> "pd.Series[str]":
    return pd.Series(pd.array(cells, dtype="str"), name=name)


def _ids(plan: ReadingPlan, kept: Integers) -> "pd.Series[str] | None":
    columns = sorted(plan.with_role("id"), key=lambda column: column.name not in plan.chosen)
    if not columns:
        return None
    return _text_series(pc.utf8_trim_whitespace(columns[0].text.take(kept).fill_null("")), columns[0].name)


def _summary(plan: ReadingPlan, X: pd.DataFrame) -> str:
    ignored = [short(name) for name, guess in plan.guesses.items() if guess.role not in (*FEATURES, "label")]
    parts = [counted(len(X), "row"), counted(X.shape[1], "feature"), f"label {short(plan.label.name)}"]
    if not ignored:
        return ", ".join(parts)
    return f"{', '.join(parts)}{';' if len(ignored) > 1 else ','} {listed(ignored, most=3)} ignored"
