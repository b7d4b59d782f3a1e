"""Rows were made from other rows, so a model is tested on what it has all but seen."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...base.wording import counted
from ...data.near_copies import MOST_ROWS, Space, families, has_near_copies, made_up_points
from ...engine.scores import in_words, shown_score
from ..basis import Basis
from ..findings import Action, Finding, named
from ..runs import Runs
from .check import PAGE, Check, Scope
from .split_cost import FEWEST_ROWS, costs_clearly, reported_cost

if TYPE_CHECKING:
    from ..study import Study


def _obstacle(runs: Runs) -> str:
    rows = len(runs.data.encoded().labels)
    if runs.data.group is False:
        return "you said that no rows belong together"
    if not FEWEST_ROWS <= rows <= MOST_ROWS:
        return "too few rows" if rows < FEWEST_ROWS else f"more than {MOST_ROWS:,} rows"
    return "" if runs.once(_space).measurements else "no column of measurements"


def _space(runs: Runs) -> Space:
    return Space.of(runs.data.encoded())


def _settle(runs: Runs, basis: Basis) -> Basis:
    """For classes nothing is fitted: the neighbours' labels show the harm, and tying copies does none."""
    if _obstacle(runs):
        return basis
    space, rows = runs.once(_space), runs.data.encoded().rows
    has_classes = runs.table(basis).has_classes
    made_up = made_up_points(space)
    # A row that was made up right beside its parent shows no line, but is a near copy.
    if made_up.any() or (not basis.group and has_near_copies(space)):
        first = np.arange(len(made_up))
        first[~made_up] = first[~made_up][families(space.points[~made_up], space.labels[~made_up])]
        family = first[space.of_row]
        has_kin = (np.bincount(first) > 1)[family]
        copies = tuple(zip(rows[has_kin].tolist(), family[has_kin].tolist(), strict=True))
        found = replace(basis, made_up=tuple(rows[made_up[space.of_row]].tolist()), near_copies=copies)
        # A smooth target is alike in any close rows, so there only a loss in the score shows copies.
        return found if has_classes or costs_clearly(runs, found, "copies") else basis
    return basis


def _report(study: "Study") -> Iterator[Finding]:
    basis, given = study.basis, study.given
    if "copies" not in basis.splits:
        return
    cost = reported_cost(study.runs, basis, "copies")
    metric, rows = cost.showing(study.metric), list(basis.made_up or dict(basis.near_copies))
    count = f"{counted(len(rows), 'row')} of {len(given.encoded().labels):,}"
    honest, shuffled = in_words(metric, cost.honest), shown_score(metric, cost.shuffled)
    if basis.made_up:
        classes = named(sorted(set(map(str, given.y.iloc[rows]))))
        kin = f"of the class {classes}" if study.table.has_classes else "with a like target"
        title, split = "Rows were made up by oversampling", "Real rows"
        message = (
            f"{count} lie on a line between two others {kin}, as oversampling leaves them. "
            f"The other rows give {honest}, where all rows shuffled give {shuffled}."
        )
        advice = (
            "The scores here are without them. Oversample only after the split, within the training rows."
        )
    else:
        title, split = "Rows are near copies of others", "Copies together"
        message = (
            f"{count} differ only slightly from another row. Keeping such copies in one fold gives {honest}, "
            f"where shuffled rows give {shuffled}."
        )
        advice = "The scores here keep them together. Make changed copies only after you split your data."
    yield Finding(
        "near-copies",
        "warning" if basis.made_up or cost.is_clear else "info",
        message,
        advice,
        PAGE,
        ("group",),
        title=title,
        evidence=cost.evidence(metric, split),
        actions=(Action("Each row is a case of its own", {"group": False}),),
        rows=given.row_numbers[rows].tolist(),
    )


def _scope(study: "Study") -> Scope:
    """Near copies are not sought among subjects, whose rows are alike and kept together anyway."""
    return Scope("oversampling" if study.basis.group else "near copies", _obstacle(study.runs))


CHECK = Check(("near-copies",), 7, _report, _settle, _scope)
