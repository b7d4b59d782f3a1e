"""What one file gave, and the formats that save it. A change to a format needs a new version."""

import json
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from ..base.cells import to_csv
from ..base.notices import Notice
from ..base.options import CLASSIFICATION, REGRESSION
from ..base.version import VERSION
from ..reading.cells.formats import FORMAT_COLUMN

Fields = dict[str, Any]


@dataclass(frozen=True)
class Result:
    """What was `found` in a file, or the `error` that stood in the way.

    `found` is strict JSON, so a result that comes back from the journal is the same as a fresh one.
    `checksum` is of the very bytes that were read. `attachments` go to files of their own, unsaved.
    """

    file: str
    found: Fields = field(default_factory=dict)
    error: str | None = None
    checksum: str | None = None
    attachments: dict[str, pd.DataFrame] = field(default_factory=dict, compare=False)

    @property
    def notices(self) -> list[Notice]:
        return [Notice(**notice) for notice in self.found.get("notices", [])]

    @property
    def is_regression(self) -> bool:
        return self.found.get("task") == REGRESSION

    def to_json(self) -> Fields:
        return {"file": self.file, **(self.found if self.error is None else {"error": self.error})}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any], checksum: str | None = None) -> "Result":
        found = {name: value for name, value in saved.items() if name not in ("file", "error")}
        return cls(saved["file"], found, saved.get("error"), checksum)


def strict(values: Mapping[Any, Any]) -> Fields:
    """Strict JSON has no infinity and no NaN: they become "Infinity" and null."""

    def plain(value: object) -> object:
        if not isinstance(value, float) or math.isfinite(value):
            return value
        return None if math.isnan(value) else "Infinity"

    return {str(name): plain(value) for name, value in values.items()}


@dataclass(frozen=True)
class Format:
    """`widened` has a regression's columns too, which a table of classifications is spared."""

    name: str
    head: str
    entry: Callable[[Result], str]
    between: str = ""
    tail: str = ""
    widened: "Format | None" = None

    def fitting(self, results: Iterable[Result]) -> "Format":
        return self.widened if self.widened and any(each.is_regression for each in results) else self

    def text(self, results: Collection[Result]) -> str:
        form = self.fitting(results)
        return form.head + form.between.join(map(form.entry, results)) + form.tail


def json_format(name: str, version: int, settings: Fields) -> Format:
    """One document, with each file on a line of its own."""
    empty = {"format": name, "version": version, "separatrix": VERSION, "settings": settings, "files": []}
    head = _dumps(empty).removesuffix("]}") + "\n"
    return Format("json", head, lambda result: _dumps(result.to_json()), ",\n", "\n]}\n")


def csv_format(
    columns: Sequence[str], of_regression: Sequence[str], rows: Callable[[Result], pd.DataFrame]
) -> Format:
    """The task comes after the `columns`, so that those keep the places that they were released in."""

    def with_header(header: list[str]) -> Format:
        def entry(result: Result) -> str:
            task = result.found.get("task", CLASSIFICATION) if result.error is None else None
            table = rows(result).assign(file=result.file, task=task)
            return to_csv(table.reindex(columns=list(dict.fromkeys(header))), header=False)

        return Format("csv", to_csv(pd.DataFrame(columns=list(dict.fromkeys(header)))), entry)

    return replace(with_header([*columns, "task"]), widened=with_header([*columns, "task", *of_regression]))


def row_format(
    name: str,
    version: int,
    columns: Sequence[str],
    of_regression: Sequence[str],
    row: Callable[[Fields], Fields],
) -> Format:
    """CSV with one row for each file. Every row names the format, so that tables can be cut and joined."""

    def rows(result: Result) -> pd.DataFrame:
        cells = row(result.found) if result.error is None else {}
        return pd.DataFrame(
            [cells | {FORMAT_COLUMN: name, "format_version": version, "failure": result.error}]
        )

    return csv_format([FORMAT_COLUMN, "format_version", "file", *columns, "failure"], of_regression, rows)


def _dumps(value: Any) -> str:
    return json.dumps(value, allow_nan=False)
