"""What a check is."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from ...base.wording import listed
from ..basis import Basis
from ..findings import Finding
from ..runs import Runs

if TYPE_CHECKING:
    from ..study import Study

PAGE = "trust"


class Scope(NamedTuple):
    """What a check looks for, in words that follow "no sign of", and the `obstacle`, if it could not look."""

    trap: str
    obstacle: str = ""


class Check(NamedTuple):
    """`settle` may change the folds or the columns. Then `report` gives findings with these `codes`.

    Those of greater `gravity` are shown first. Where it finds nothing, `scope` says what that is worth.
    """

    codes: tuple[str, ...]
    gravity: int
    report: Callable[["Study"], Iterable[Finding]]
    settle: Callable[[Runs, Basis], Basis] = lambda runs, basis: basis
    scope: Callable[["Study"], Scope | None] = lambda study: None


def what_was_checked(study: "Study", checks: Iterable[Check]) -> str:
    """Of the checks that found nothing, since silence is not a clean bill."""
    raised = {finding.code for finding in study.doubts}
    scopes = [scope for check in checks if raised.isdisjoint(check.codes) and (scope := check.scope(study))]
    passed = [scope.trap for scope in scopes if not scope.obstacle]
    by_obstacle: dict[str, list[str]] = {}
    for scope in scopes:
        if scope.obstacle:
            by_obstacle.setdefault(scope.obstacle, []).append(scope.trap)
    others = [f"{listed(traps, len(traps))} ({obstacle})" for obstacle, traps in by_obstacle.items()]
    unchecked = "; ".join([*others, "whether each column is known in time, which only you can tell"])
    found_none = f"We found no sign of {listed(passed, len(passed), 'or')}. " if passed else ""
    return f"{found_none}Not checked: {unchecked}."
