"""What measuring one file gave, and the formats that save it. A change to one needs a new version."""

import json
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import pandas as pd

from ..base.cells import to_csv
from ..base.notices import Notice
from ..base.version import VERSION
from ..measures.profile import Profile, Settings
from ..reading.formats import RESULTS_NAME

FACTS = ("class_a", "class_b", "rows", "features", "separable")
_INFINITY = "Infinity"


@dataclass(frozen=True)
class Result:
    """A file's pairs of classes, or the `error` that stood in the way."""

    file: str
    summary: str = ""
    class_counts: dict[str, int] = field(default_factory=dict)
    pairs: list[dict[str, Any]] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    error: str | None = None

    @classmethod
    def of(cls, file: str, profile: Profile, summary: str = "") -> "Result":
        pairs = [
            {str(name): value for name, value in row.items()} for row in profile.pairs.to_dict("records")
        ]
        return cls(file, summary, dict(profile.class_counts), pairs, list(profile.notices))

    def to_json(self) -> dict[str, Any]:
        """Strict JSON has no infinity and no NaN: they become "Infinity" and null."""
        if self.error is not None:
            return {"file": self.file, "error": self.error}
        return {
            "file": self.file,
            "summary": self.summary,
            "class_counts": self.class_counts,
            "pairs": [{name: _strict(value) for name, value in pair.items()} for pair in self.pairs],
            "notices": [notice.to_json() for notice in self.notices],
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Result":
        if "error" in saved:
            return cls(saved["file"], error=saved["error"])
        pairs = [
            {name: value if name in FACTS else _lenient(value) for name, value in pair.items()}
            for pair in saved["pairs"]
        ]
        notices = [Notice(**notice) for notice in saved["notices"]]
        return cls(saved["file"], saved["summary"], saved["class_counts"], pairs, notices)


def _strict(value: object) -> object:
    if not isinstance(value, float) or math.isfinite(value):
        return value
    return None if math.isnan(value) else _INFINITY


def _lenient(value: float | str | None) -> float:
    return math.nan if value is None else float(value)


FORMAT_NAME = RESULTS_NAME
FORMAT_VERSION = 1
# An error row keeps the CSV's columns: its class_a is this and the message, and the rest is empty.
ERROR_MARK = "error: "


@dataclass(frozen=True)
class Format:
    name: str
    head: str
    entry: Callable[[Result], str]
    between: str = ""
    tail: str = ""

    def text(self, results: Iterable[Result]) -> str:
        return self.head + self.between.join(map(self.entry, results)) + self.tail


def csv_format(settings: Settings) -> Format:
    """A column is added only where values would be misread without it: under a scale or a row limit."""
    extra = {"scale": settings.scale != "none", "all_rows": settings.max_rows is not None}
    columns = ["file", *FACTS, *settings.measures, *(name for name, wanted in extra.items() if wanted)]

    def entry(result: Result) -> str:
        counts = result.class_counts
        rows = [
            {**pair, "scale": settings.scale, "all_rows": counts[pair["class_a"]] + counts[pair["class_b"]]}
            for pair in result.pairs
        ]
        if result.error is not None:
            rows = [{"class_a": ERROR_MARK + result.error}]
        return to_csv(pd.DataFrame(rows).assign(file=result.file).reindex(columns=columns), header=False)

    return Format("csv", to_csv(pd.DataFrame(columns=columns)), entry)


def json_format(settings: Settings) -> Format:
    """One document, with each file on a line of its own."""
    about = {"format": FORMAT_NAME, "version": FORMAT_VERSION, "separatrix": VERSION}
    empty = _dumps({**about, "settings": asdict(settings), "files": []})
    return Format(
        "json", empty.removesuffix("]}") + "\n", lambda result: _dumps(result.to_json()), ",\n", "\n]}\n"
    )


def _dumps(value: Any) -> str:
    return json.dumps(value, allow_nan=False)


def profile_csv(file: str, profile: Profile) -> str:
    """What `separatrix measure --format csv` writes for this file."""
    return csv_format(profile.settings).text([Result.of(file, profile)])


def profile_json(file: str, profile: Profile, summary: str = "") -> str:
    """What `separatrix measure --format json` writes for this file."""
    return json_format(profile.settings).text([Result.of(file, profile, summary)])
