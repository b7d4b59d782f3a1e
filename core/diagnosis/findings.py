"""What the diagnosis has to say: notices that can also show their evidence, and be overruled."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ..base.notices import Notice
from ..base.wording import listed, quoted

# These make the score itself doubtful. The most serious comes first.
TRUST_CODES = ("possible-leak", "repeated-subjects", "time-order", "shared-rows", "shift")
PAGE = "trust"


@dataclass(frozen=True)
class Evidence:
    """A few bars. `kind` is a metric, or "share" or "count"; `guess` is drawn across them."""

    title: str
    bars: dict[str, float]
    kind: str
    guess: float | None = None


@dataclass(frozen=True)
class Finding(Notice):
    """`overruling` holds the arguments that undo it, and `rows` the file's numbers of the rows concerned."""

    title: str = ""
    evidence: Evidence | None = field(default=None, hash=False)
    overruling: dict[str, Any] = field(default_factory=dict, hash=False)
    rows: list[int] = field(default_factory=list, hash=False, repr=False)


def named(columns: Iterable[str], most: int = 3) -> str:
    return listed(map(quoted, columns), most)
