"""The file is in an order that no column tells, and neighbouring rows give each other away."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...base.wording import quoted
from ...data.blocks import BLOCKS, FileOrder, file_order
from ...data.subjects import subject_candidates
from ...engine.scores import in_words, shown_score
from ..basis import Basis
from ..findings import Action, Finding
from ..periods import pooling_credit
from ..runs import Runs
from .check import PAGE, Check, Scope
from .split_cost import costs_clearly, reported_cost

if TYPE_CHECKING:
    from ..study import Study

_FEWEST_ROWS = 15 * BLOCKS


def _order(runs: Runs, made_up: tuple[int, ...]) -> FileOrder:
    return file_order(runs.dataset(replace(runs.given, made_up=made_up)).encoded())


def _obstacle(runs: Runs, basis: Basis) -> str:
    if runs.data.time is False:
        return "you said that it does not matter"
    if len(runs.table(basis)) < _FEWEST_ROWS:
        return "too few rows"
    column = runs.once(_order, basis.made_up).sorted_by
    return "" if column is None else f"they are sorted by {quoted(column)}"


def _settle(runs: Runs, basis: Basis) -> Basis:
    if basis.group or basis.time or _obstacle(runs, basis):
        return basis
    order = runs.once(_order, basis.made_up)
    if not order.are_alike or _follows_denied_subjects(runs):
        return basis
    trial = replace(basis, blocks=order.starts)
    return trial if costs_clearly(runs, trial, "blocks") else basis


def _follows_denied_subjects(runs: Runs) -> bool:
    """Blocks would bring back the split that the user has just overruled."""
    denied = subject_candidates(runs.data) if runs.data.group is False else []
    return any(np.count_nonzero(np.diff(each.codes)) < 2 * each.subjects for each in denied)


def _report(study: "Study") -> Iterator[Finding]:
    if not study.basis.blocks:
        return
    cost = reported_cost(study.runs, study.basis, "blocks")
    metric = cost.showing(study.metric)
    yield Finding(
        "row-order",
        "warning",
        "Neighbouring rows are alike, as if the file were in order of time or place. Whole blocks get "
        f"{in_words(metric, cost.honest)}, where shuffled rows give {shown_score(metric, cost.shuffled)}. "
        f"{pooling_credit(study)}".strip(),
        "The scores here are by block. Do not shuffle before you split your own data, and if the order is "
        "that of time, add the date to get a score for the future.",
        PAGE,
        ("time",),
        title="The order of the rows matters",
        evidence=cost.evidence(metric, "Whole blocks"),
        actions=(Action("The order does not matter", {"time": False}),),
    )


def _scope(study: "Study") -> Scope | None:
    if study.basis.group or study.basis.time:
        return None
    return Scope("an order in the rows", _obstacle(study.runs, study.basis))


CHECK = Check(("row-order",), 5, _report, _settle, _scope)
