"""What the diagnosis has to say: notices that can also show their evidence, and be overruled."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..base.notices import Notice
from ..base.wording import listed, quoted


@dataclass(frozen=True)
class Evidence:
    """A few bars. `kind` is a metric, or "share" or "count"; `guess` is drawn across them."""

    title: str
    bars: dict[str, float]
    kind: str
    guess: float | None = None


class Action(NamedTuple):
    """The words on a button, and the arguments that it sets. A list adds to the columns named before."""

    words: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Finding(Notice):
    """The last of the `actions` overrules it. `rows` has the file's numbers of the rows concerned."""

    title: str = ""
    evidence: Evidence | None = field(default=None, hash=False)
    actions: tuple[Action, ...] = field(default=(), hash=False)
    rows: list[int] = field(default_factory=list, hash=False, repr=False)


def named(columns: Iterable[str], most: int = 3) -> str:
    return listed(map(quoted, columns), most)


def leave_out_or_trust(columns: list[str], why_trust: str) -> tuple[Action, Action]:
    them = "it" if len(columns) == 1 else "them"
    return Action(f"Leave {them} out", {"ignore": columns}), Action(
        f"{why_trust}: trust {them}", {"trust": columns}
    )
