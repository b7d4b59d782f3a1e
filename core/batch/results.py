"""What one file gave, and the formats that save it. A change to a format needs a new version."""

import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ..base.cells import to_csv
from ..base.notices import Notice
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
    name: str
    head: str
    entry: Callable[[Result], str]
    between: str = ""
    tail: str = ""

    def text(self, results: Iterable[Result]) -> str:
        return self.head + self.between.join(map(self.entry, results)) + self.tail


def json_format(name: str, version: int, settings: Fields) -> Format:
    """One document, with each file on a line of its own."""
    empty = {"format": name, "version": version, "separatrix": VERSION, "settings": settings, "files": []}
    head = _dumps(empty).removesuffix("]}") + "\n"
    return Format("json", head, lambda result: _dumps(result.to_json()), ",\n", "\n]}\n")


def row_format(
    name: str, version: int, columns: Sequence[str], row: Callable[[Fields], Fields], added: Sequence[str]
) -> Format:
    """CSV with one row for each file. Every row names the format, so that tables can be cut and joined.

    Columns that were `added` since the format's release come last, so that the others keep their places.
    """
    header = [FORMAT_COLUMN, "format_version", "file", *columns, "failure", *added]

    def entry(result: Result) -> str:
        cells = row(result.found) if result.error is None else {}
        line = [name, version, result.file, *map(cells.get, columns), result.error, *map(cells.get, added)]
        return to_csv(pd.DataFrame([line], columns=header), header=False)

    return Format("csv", to_csv(pd.DataFrame(columns=header)), entry)


def _dumps(value: Any) -> str:
    return json.dumps(value, allow_nan=False)
