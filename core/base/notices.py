"""Things a user should know about their data or a result."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from .wording import with_arguments, with_flags


@dataclass(frozen=True)
class Notice:
    """`settings` names the arguments that the advice speaks of, and `columns` the columns concerned.

    One that is `of_measures` does not hold for fitted models. It `replaces` one that it says better.
    """

    code: str
    severity: Literal["info", "warning"]
    message: str
    advice: str
    page: str = "notices"
    settings: tuple[str, ...] = ()
    columns: list[str] = field(default_factory=list, hash=False)
    of_measures: bool = field(default=False, kw_only=True, repr=False)
    of_test_set: bool = field(default=False, kw_only=True, repr=False)
    replaces: str = field(default="", kw_only=True, repr=False)

    @property
    def anchor(self) -> str:
        """Where the manual explains this notice, relative to docs/."""
        return f"{self.page}.md#{self.code}"

    def to_json(self) -> dict[str, Any]:
        """As the command saves it, with the settings as flags in the advice."""
        said = {"message": self.message, "advice": with_flags(self.advice, self.settings)}
        return {"code": self.code, "severity": self.severity, **said, "page": self.page}

    def __str__(self) -> str:
        return f"{self.message} {with_arguments(self.advice, self.settings)} [{self.code}]"


def merged(*groups: Iterable[Notice]) -> list[Notice]:
    """The groups' notices, warnings first. A notice hides those of earlier groups with its own code,
    or with the one that it `replaces`."""
    by_code: dict[str, list[Notice]] = {}
    for group in map(list, groups):
        for notice in group:
            by_code.pop(notice.replaces, None)
        by_code |= {
            code: [n for n in group if n.code == code] for code in dict.fromkeys(n.code for n in group)
        }
    return sorted((n for same in by_code.values() for n in same), key=lambda n: n.severity != "warning")
