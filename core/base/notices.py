"""Things a user should know about their data or a result."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Notice:
    code: str
    severity: Literal["info", "warning"]
    message: str
    advice: str
    page: str = "notices"

    @property
    def anchor(self) -> str:
        """Where the manual explains this notice, relative to docs/."""
        return f"{self.page}.md#{self.code}"

    def __str__(self) -> str:
        return f"{self.message} {self.advice} [{self.code}]"


def merged(*groups: Iterable[Notice]) -> list[Notice]:
    """The groups' notices, warnings first. Where groups share a code, the last one speaks."""
    by_code: dict[str, list[Notice]] = {}
    for group in map(list, groups):
        by_code |= {
            code: [n for n in group if n.code == code] for code in dict.fromkeys(n.code for n in group)
        }
    return sorted((n for same in by_code.values() for n in same), key=lambda n: n.severity != "warning")
