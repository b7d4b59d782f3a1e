"""The saved formats, written a file's result at a time. Changing either calls for a new `FORMAT_VERSION`."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from ..profile import Settings
from ..version import VERSION
from .cells import to_csv
from .results import FACTS, Result

FORMAT_NAME = "separatrix-results"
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
