"""Rows of one subject are alike, so shuffled folds flatter the score."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...base.errors import InputError
from ...base.wording import quoted
from ...engine.scores import in_words, shown_score
from ..basis import Basis
from ..findings import Action, Finding
from ..runs import Runs
from .check import PAGE, Check, Scope
from .split_cost import FEWEST_ROWS, MOST_TRIED, costs_clearly, reported_cost, split_cost

if TYPE_CHECKING:
    from ..study import Study


def _settle(runs: Runs, basis: Basis) -> Basis:
    """An ordinary category also scores worse on new values. So the loss counts only where the name says that
    these are subjects, or where it remains without the column, because the others recognise its rows."""
    if basis.group and runs.table(basis).has_classes:
        _refuse_classes_as_subjects(runs, basis)
    if len(runs.table(basis)) < FEWEST_ROWS:
        return basis
    for candidate in [each for each in runs.candidates if not each.is_ordinary][:MOST_TRIED]:
        trial = replace(basis, group=candidate.name, keeps_group=candidate.is_measured)
        if costs_clearly(runs, trial, "group") and (
            candidate.is_named or costs_clearly(runs, replace(trial, keeps_group=False), "group", True)
        ):
            return trial
    return basis


def _refuse_classes_as_subjects(runs: Runs, basis: Basis) -> None:
    table = runs.table(basis)
    assert table.groups is not None
    subjects = [len(np.unique(table.groups[table.labels == label])) for label in table.judged]
    if max(subjects) == 1 and np.ptp(table.groups):
        raise InputError(
            f"Each subject in {quoted(str(basis.group))} is a whole class, so no model could be tested on a "
            "class that it has seen; name another column as the group, or none.",
            "group",
        )


def _report(study: "Study") -> Iterator[Finding]:
    if not study.basis.group:
        yield from _new_values(study)
        return
    cost, is_given = reported_cost(study.runs, study.basis, "group"), bool(study.runs.given.group)
    part = study.data.id_part
    if is_given and not (cost.is_clear or part):
        return
    column, groups, metric = str(study.basis.group), study.data.encoded().groups, cost.showing(study.metric)
    assert groups is not None
    source = f"values of {quoted(column)}"
    if part:
        source = f"subjects, named by a part of {quoted(column)} ({' has '.join(map(quoted, part.example))})"
    flattered = ""
    if (second := study.second_set) and second.scores is not None and (known := second.of_known_subjects):
        flattered = (
            f" The test set shares subjects with the training set in {known:,} of its "
            f"{len(second.test.y):,} rows, which flatters its score too."
        )
    fate = "kept as a feature" if study.basis.keeps_group else "left out"
    yield Finding(
        "repeated-subjects",
        "info" if is_given else "warning",
        f"The {len(groups):,} rows come from {len(np.unique(groups)):,} {source}, and rows "
        f"that share one are alike. New subjects give {in_words(metric, cost.honest)}, where shuffled rows "
        f"give {shown_score(metric, cost.shuffled)}.{flattered}",
        f"The scores here are for new subjects, with that column {fate}. Split your own data by it too, "
        "unless you will only predict for subjects that you have seen.",
        PAGE,
        ("group",),
        [column],
        title="The same subjects come back",
        evidence=cost.evidence(metric, "New subjects"),
        actions=(Action("These are not subjects", {"group": False}),),
    )


def _new_values(study: "Study") -> Iterator[Finding]:
    """Of a column such as a product's name, only the user knows whether new values will come."""
    runs, features = study.runs, study.table.columns
    column = next(
        (each.name for each in runs.candidates[:1] if each.is_ordinary and each.name in features), None
    )
    trial = replace(study.basis, group=column)
    if column is None or len(study.table) < FEWEST_ROWS or not costs_clearly(runs, trial, "group"):
        return
    cost = split_cost(runs, trial, "group", runs.quick)
    metric = cost.showing(study.metric)
    yield Finding(
        "unseen-values",
        "info",
        f"Will you predict for values of {quoted(column)} that are not in this table? Quick models get "
        f"{in_words(metric, cost.honest)} on those, and {shown_score(metric, cost.shuffled)} on known ones.",
        "The scores here are for known values. For new ones, name the column as the group.",
        PAGE,
        ("group",),
        [column],
        title="Will new values come?",
        actions=(Action("Score new values", {"group": column}), Action("Only known ones", {"group": False})),
    )


def _scope(study: "Study") -> Scope | None:
    if study.basis.group:
        return None
    obstacle = "" if study.runs.candidates else "no column seems to name them"
    if study.given.group is False:
        obstacle = "you said that no rows belong together"
    return Scope("repeated subjects", "too few rows" if len(study.table) < FEWEST_ROWS else obstacle)


CHECK = Check(("repeated-subjects", "unseen-values"), 7, _report, _settle, _scope)
