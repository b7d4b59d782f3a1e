"""What measuring one file gave, in plain values that can be saved or sent between processes."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from ..notices import Notice

if TYPE_CHECKING:
    from ..profile import Profile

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
    def of(cls, file: str, profile: "Profile", summary: str = "") -> "Result":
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
            "notices": [asdict(notice) for notice in self.notices],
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
