"""Read a file into a data set: bytes, table, column roles, features and classes."""

import hashlib
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, Literal, Protocol, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from ..base.errors import InputError
from ..base.notices import merged
from ..base.options import REGRESSION
from ..base.wording import listed, quoted
from ..data.checks import check
from ..data.dataset import Dataset
from ..data.encoding import LEFT_BESIDE
from ..data.subjects import noting_subjects
from .cells.formats import load, read_table, stored_bytes
from .cells.frames import index_columns, read_arrow, read_frame
from .cells.table import Table
from .choices import MEGABYTE, Choices, Limits
from .columns.parsing import Finder
from .content.unpacking import read_stream
from .roles.features import FeatureBuilder
from .roles.guess import FEATURES
from .roles.labels import threshold_of
from .roles.plan import LEFT_OUT_AS, ReadingPlan, make_plan
from .roles.targets import read_labels

Readable: TypeAlias = Path | bytes | pd.DataFrame | pa.Table


class ArrowTable(Protocol):
    """A table of Polars, Arrow or any other library that can hand its columns to Arrow."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


def read(
    file: str | os.PathLike[str] | IO[bytes] | pd.DataFrame | ArrowTable,
    label: str | int | None = None,
    ignore: str | Iterable[str | int] = (),
    *,
    roles: Mapping[str, str] | None = None,
    group: str | int | None = None,
    time: str | int | None = None,
    trust: str | Iterable[str | int] = (),
    missing: str | float | Iterable[str | float] = (),
    classes: str | Iterable[object] = (),
    split: float | Literal["median"] | None = None,
    task: str | None = None,
    merge_labels: bool | None = None,
    keep_shared: bool | None = None,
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
    """Read a path, an open binary file or a table in memory into features `.X`, labels `.y` and `.notices`.

    Whatever is not given is guessed. A column is given by its name or its position from 0. `roles` maps
    names to "number", "category", "id", "group", "time", "text", "prediction" or "ignore". `group` names
    the column of subjects and `time` the one that orders the rows; False says that there is none. `trust`
    names columns that are no leaks, and `missing` values that mean missing in any column but the label.

    `classes` keeps only those classes, and `split` cuts a numeric label in two at a number or the "median".
    `task` is "classification" or "regression"; by default, a label of too many numbers is a regression's.
    `merge_labels` says whether labels such as Y and Yes are one class, and `keep_shared` that test rows
    which equal training rows are cases of their own.

    `header` says whether a row names the columns, and `skip` how many lines stand above the table.
    `separator` is "comma", "semicolon", "tab", "bar", "space" or one character, and `decimal` is "point" or
    "comma". `encoding` is any of Python's, and `sheet` a sheet's name or its number from 1.

    >>> import io
    >>> read(io.BytesIO(b"id;height;class\\n1;1,5;a\\n2;1,7;b\\n3;1,6;a\\n"))
    <Dataset: 3 rows, 1 feature, label class, id ignored>
    """
    choices, limits = settings_of(**locals())
    data = read_dataset(as_source(file, limits), choices, limits)
    if not data.X.shape[1]:
        return data
    encoded = data.encoded()
    return data.with_notices(merged(data.notices, encoded.notices, check(encoded, "none", data.trusted)))


def settings_of(file: object, **arguments: Any) -> tuple[Choices, Limits]:
    """From any of `read`'s arguments."""
    limits = Limits.of(**{name: value for name, value in arguments.items() if name.startswith("max_")})
    plain: dict[str, Callable[[Any], Any]] = {
        **dict.fromkeys(("label", "group", "time"), lambda wanted: _column(wanted, file)),
        **dict.fromkeys(
            ("ignore", "trust"), lambda wanted: tuple(_column(c, file) for c in _several(wanted))
        ),
        **dict.fromkeys(("missing", "classes"), lambda values: tuple(map(str, _several(values)))),
        "roles": lambda roles: {str(name): role for name, role in (roles or {}).items()},
        "split": lambda split: split.item() if isinstance(split, np.generic) else split,
    }
    chosen = {name: value for name, value in arguments.items() if not name.startswith("max_")}
    return Choices(**chosen | {name: plain[name](chosen[name]) for name in plain.keys() & chosen}), limits


def read_dataset(source: Readable, choices: Choices, limits: Limits) -> Dataset:
    """As `read`, but with only the notices about the reading; measuring adds those about the data."""
    data = assemble(make_plan(table_of(source, choices, limits), choices, limits), choices, limits)[0]
    return noting_subjects(noting_file(replace(data, choices=choices.to_dict()), source))


def noting_file(data: Dataset, source: Readable) -> Dataset:
    return replace(data, name=source.name, path=source.resolve()) if isinstance(source, Path) else data


def read_with_checksum(source: Path | bytes, choices: Choices, limits: Limits) -> tuple[Dataset, str]:
    """The checksum is of the very bytes that were read, since a file may change and a pipe empties."""
    content = stored_bytes(source, choices, limits)
    data = noting_file(read_dataset(content, choices, limits), source)
    return data, hashlib.sha256(content).hexdigest()


def table_of(source: Readable, choices: Choices, limits: Limits) -> Table:
    if isinstance(source, pd.DataFrame):
        return read_frame(source, limits)
    if isinstance(source, pa.Table):
        return read_arrow(source, limits)
    return read_table(load(source, choices, limits), choices, limits)


def _several(given: Any) -> Iterable[Any]:
    return given if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _column(wanted: Any, file: object) -> Any:
    """A number is a position, unless a DataFrame has a column of that name. Its index is not counted."""
    if isinstance(wanted, bool) or not isinstance(wanted, int | np.integer):
        return wanted
    if not isinstance(file, pd.DataFrame):
        return int(wanted)
    if wanted in file.columns:
        return str(wanted)
    place = int(wanted) + file.shape[1] if -file.shape[1] <= wanted < 0 else int(wanted)
    return place + len(index_columns(file)) if place >= 0 else place


def as_source(file: object, limits: Limits) -> Readable:
    if isinstance(file, pd.DataFrame | bytes):
        return file
    if isinstance(file, str | os.PathLike):
        return Path(file).expanduser()
    if hasattr(file, "__arrow_c_stream__"):
        with suppress(pa.ArrowInvalid):  # a single column
            return pa.table(file)
    elif hasattr(file, "read"):
        return read_stream(file, limits)  # type: ignore[arg-type]
    kind = f"{type(file).__module__.partition('.')[0]}.{type(file).__name__}".removeprefix("builtins.")
    raise InputError(
        f"A path, an open binary file, or a table of pandas, Polars or Arrow is needed, not {kind}."
    )


def assemble(
    plan: ReadingPlan, choices: Choices, limits: Limits, *, labelled_apart: bool = False
) -> tuple[Dataset, FeatureBuilder]:
    """Where the labels came apart from the features, rows without a class keep their places."""
    if len(plan.columns) == 1:
        raise InputError(
            "The table has one column and so no features; if it has more, name the separator.", "separator"
        )
    if not plan.names(*FEATURES, "text", "vector"):
        others = [
            f"{quoted(name)} ({each.role})" for name, each in plan.guesses.items() if each.role != "label"
        ]
        raise InputError(
            f"There are no features besides the label, only {listed(others)}; change a role.", "roles"
        )
    rows = plan.table.row_numbers
    labels = read_labels(plan.label, rows, choices, limits, plan.is_verbatim)
    kept = np.arange(len(rows)) if labelled_apart else np.flatnonzero(labels.y.notna())
    features = FeatureBuilder(plan, kept)
    if labels.task == REGRESSION and plan.label.doubtful_cell:
        features.settle_decimal_mark(plan.label, plan.label.doubtful_cell)
    X, beside, vectors = features.frame(), features.beside(), features.vectors()
    if left_beside := [*plan.names("text"), *vectors]:
        X.attrs[LEFT_BESIDE] = left_beside
    numbers = plan.with_role("number", *(["label"] if labels.task == REGRESSION else []))
    data = Dataset(
        X,
        labels.y.iloc[kept].reset_index(drop=True),
        merged(plan.table.notices, plan.notices, labels.notices, features.notices()),
        rows[kept],
        features.ids(),
        "",
        beside=beside,
        group=plan.single("group", choices),
        time=plan.single("time", choices),
        texts=tuple(plan.names("text")),
        vectors=vectors,
        trusted=tuple(Finder.of(plan.columns).many(choices.trust)) if choices.trust else (),
        label_candidates=plan.label_candidates,
        notation={c.name: (c.unit, c.decimal) for c in numbers if c.unit or c.decimal},
        date_orders=features.date_orders,
        threshold=None if choices.split is None else threshold_of(plan.label, choices.split),
        task=labels.task,
        ignored=tuple(plan.names(*LEFT_OUT_AS)),
        predictions=features.predictions(),
        kept=None if labelled_apart else labels.y.notna().to_numpy(),
        left_out=features.left_out(),
    )
    return data.summed_up(), features
