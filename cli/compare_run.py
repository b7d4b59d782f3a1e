"""`separatrix compare`: its work and its output."""

import json
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import pandas as pd

from ..core.base.cells import to_csv
from ..core.base.errors import InputError
from ..core.base.notices import merged
from ..core.base.options import QUICK
from ..core.classifiers.comparison import Comparison, compare, snippet_for
from ..core.classifiers.costs import CostChoice, default_costs
from ..core.classifiers.elsewhere import REQUIRED, read_results_table
from ..core.classifiers.outcomes import FAILED, best_first
from ..core.classifiers.panel import panel_names
from ..core.classifiers.selection import DEFAULT_T, Selection, choose
from ..core.classifiers.trials import TrialPlan
from ..core.classifiers.wording import duration, file_size, metric_table, steps_of
from ..core.diagnosis.study import Study
from ..core.engine.catalogue import PANEL
from ..core.engine.learner import Learner
from ..core.reading.choices import Choices, Limits
from ..core.reading.reader import read_dataset
from .terminal import output_width, paragraph, print_table, say, show_notices, terminal_progress


def choose_from_file(
    form: str, file: Path, choices: Choices, limits: Limits, t: float | None, max_cost: float | None, **_: Any
) -> None:
    _show(choose(read_results_table(file, choices, limits), DEFAULT_T if t is None else t, max_cost), form)


def compare_file(
    form: str,
    file: Path,
    choices: Choices,
    limits: Limits,
    models: Sequence[str],
    costs: str | None,
    edits: Sequence[tuple[str, str, float]],
    folds: int,
    repeats: int | None,
    seed: int,
    time_budget: float,
    **rule: Any,
) -> None:
    plan, panel = TrialPlan(folds, repeats, seed, time_budget), _panel(models)
    study = Study(read_dataset(file, choices, limits), seed, effort=QUICK)
    study.given.require_classes("Comparing classifiers")
    data = study.data
    say(data.summary)
    counts = data.encoded().class_counts
    choice = CostChoice(list(counts), costs or default_costs(study.metric))
    for edit in edits:
        choice = choice.edited(*edit)
    rule |= {"metric": study.metric, "findings": study.doubts}
    with terminal_progress() as progress:
        comparison = compare(data, plan, panel, choice.matrix(counts), progress=progress, **rule)
    show_notices(merged(data.notices, comparison.notices))
    if form == "python":
        say(comparison.summary)
        print(snippet_for(comparison, read=(str(file), choices)), end="")
    else:
        _show(comparison, form)
    if comparison.table["cost"].isna().all():
        raise InputError("No model finished.")


def _panel(names: Sequence[str]) -> list[Learner]:
    """A name may be any part of a model's, in any case: "tree" gives both trees."""
    parts = [part.strip().lower() for name in names for part in name.split(",")] or [""]
    for part in parts:
        if not any(part in name.lower() for name in panel_names()):
            raise InputError(f"No model is called {part!r}; the panel has {', '.join(panel_names())}.")
    return [learner for learner in PANEL if any(part in learner.name.lower() for part in parts)]


def _show(selection: Selection, form: str) -> None:
    if form == "json":
        print(json.dumps(_as_json(selection), indent=1))
    elif form == "csv":
        print(to_csv(selection.table), end="")
        say(selection.summary)
    else:
        _print_for_people(selection)


def _as_json(selection: Selection) -> dict[str, Any]:
    table = selection.table.astype(object)
    found = {
        field.name: getattr(selection, field.name) for field in fields(Selection) if field.name != "table"
    }
    found["models"] = table.where(table.notna(), None).to_dict("records")
    if isinstance(selection, Comparison):
        found["confusion"] = {name: matrix.to_dict("index") for name, matrix in selection.confusion.items()}
        found["notices"] = [notice.to_json() for notice in selection.notices]
        found["guess"], found["metric"] = selection.guess, selection.metric
    return found


def _print_for_people(selection: Selection) -> None:
    table = best_first(selection.table)
    ran, failed = table[table["outcome"] != FAILED], table[table["outcome"] == FAILED]
    if len(ran):
        print_table(_readable(ran) if isinstance(selection, Comparison) else ran[[*REQUIRED, "outcome"]])
        print()
        if isinstance(selection, Comparison):
            print_table(metric_table(table, selection.guess, selection.metric))
            print()
    for row in failed.itertuples():
        _paragraph(f"{row.model} failed. {row.failure}", "  ")
    for step, (asks, said) in enumerate(steps_of(table, selection.t, selection.max_cost), 1):
        _paragraph(f"{step}. {asks}. {said}", "   ")
    print()
    _paragraph(selection.summary)
    if isinstance(selection, Comparison) and selection.choice:
        print(f"\nConfusion matrix of {selection.choice}, as a mean over the repeats:")
        matrix = selection.confusion[selection.choice].round(1)
        print_table(matrix.rename_axis("true \\ predicted").reset_index())


def _readable(ran: pd.DataFrame) -> pd.DataFrame:
    return ran[["model", "outcome", "cost", "se"]].assign(
        time=ran["time"].map(duration),
        wins=ran["wins"].map("{:.0%}".format),
        time_quartiles=ran["time_low"].map(duration) + " to " + ran["time_high"].map(duration),
        fit_time=ran["fit_time"].map(duration),
        size=ran["size"].map(file_size),
    )


def _paragraph(text: str, indent: str = "") -> None:
    print(paragraph(text, output_width(), indent=indent), end="")
