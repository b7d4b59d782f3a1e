"""What a check is."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from ..basis import Basis
from ..findings import Finding
from ..runs import Runs

if TYPE_CHECKING:
    from ..study import Study

PAGE = "trust"


class Check(NamedTuple):
    """`settle` may change the folds or the columns. Then `report` gives findings with these `codes`.

    Those of greater `gravity` are shown first.
    """

    codes: tuple[str, ...]
    gravity: int
    report: Callable[["Study"], Iterable[Finding]]
    settle: Callable[[Runs, Basis], Basis] = lambda runs, basis: basis
