"""One HTML file that holds everything it shows, and asks no server for anything."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd
from plotly.io.json import to_json_plotly

from ...core.base.files import replace_text, writing
from ...core.classifiers.comparison import Comparison
from ...core.diagnosis.diagnosis import Diagnosis
from ...core.diagnosis.scores import value_of
from ...core.measures.catalogue import CATALOGUE, PAPER
from ...core.measures.summary import HARDEST_RULE
from ...core.reading.choices import Choices
from ...core.reference.placing import percentiles
from ..figures.diagnosis import (
    confusion_figure,
    curve_figure,
    prepared_close_up,
    shows_prepared,
    with_prepared,
)
from ..figures.script import plotly_script
from ..figures.theme import KINDS, Figure
from ..figures.trade_off import trade_off_figure
from . import recipe, similar
from .figures import profile_figures
from .parts import PREPARED, other_notices
from .templates import filled, shipped

MOST_LISTED_PAIRS = 45
_SHEETS = (
    *(f"assets/{name}.css" for name in ("base", "widgets", "overview", "evidence")),
    "components/report/report.css",
)


@dataclass(frozen=True, eq=False)
class Compared:
    """`address` is the page that repeats the comparison; without one, the command's defaults do."""

    comparison: Comparison
    settings: dict[str, str]
    costs: pd.DataFrame
    address: str | None = None


@dataclass(frozen=True, eq=False)
class Contents:
    """`focus` is a position among the diagnosis's pairs. The report holds what the diagnosis `knows`.

    `file` and `test` are the names of files, and empty for data that was in memory.
    """

    file: str
    checksum: str | None
    choices: Choices
    found: Diagnosis
    focus: int
    compared: Compared | None = None
    test: str | None = None
    is_example: bool = False


def render(contents: Contents) -> str:
    found, name = contents.found, contents.file or "Your data"
    pairs, pair = found.profile.pairs, found.profile.pairs.iloc[contents.focus].to_dict()
    reasons = found.assessment.reasons if found.knows("findings") else None
    figures = profile_figures(name, found.pairs, contents.focus) | _diagnosis_figures(found)
    figures["map"] = with_prepared(figures["map"], reasons, found.pairs)
    if contents.compared:
        figures["trade-off"] = trade_off_figure(contents.compared.comparison)
    order = found.pairs.order
    return filled(
        "report.html",
        contents=contents,
        name=name,
        found=found,
        summary=found.summary,
        similar=similar,
        notices=other_notices(found),
        prepared=PREPARED,
        pair=pair,
        is_hardest=order[0] == contents.focus,
        hardest_rule=HARDEST_RULE,
        measures=[CATALOGUE[name] for name in PAPER],
        kinds=KINDS.values(),
        shares=percentiles({name: pair[name] for name in PAPER}, found.pairs.scale),
        pairs=pairs,
        listed=pairs.iloc[order[:MOST_LISTED_PAIRS]].to_dict("records"),
        summaries=found.pairs.summaries(PAPER),
        drawn=list(figures),
        # This encoder spells out <, > and /, so no name can end the script or open a comment in it.
        figures=to_json_plotly(figures),
        style=shipped(*_SHEETS),
        plotly=plotly_script(),
        **_reproduction(contents, order[0]),
    )


def write(contents: Contents, path: Path) -> None:
    with writing("The report"):
        replace_text(path, render(contents))


def _diagnosis_figures(found: Diagnosis) -> dict[str, Figure]:
    if not found.knows("findings"):
        return {}
    assessment, figures = found.assessment, {}
    if assessment.reasons and shows_prepared(assessment.reasons, found.pairs):
        figures["prepared"] = prepared_close_up(assessment.reasons, found.pairs)
    if found.knows("curve"):
        guess = value_of(assessment.scores, assessment.metric, "guess")
        figures["curve"] = curve_figure(found.curve(), assessment.metric, guess)
    if assessment.confusion is not None and len(assessment.confusion) > 2:
        figures["confusion"] = confusion_figure(assessment.confusion)
    return figures


def _reproduction(contents: Contents, hardest: int) -> dict[str, Any]:
    found, profile = contents.found, contents.found.profile
    # A limit on rows that no pair reached changes nothing.
    settings = profile.settings if found.is_sampled else replace(profile.settings, max_rows=None)
    assessment = found.assessment if found.knows("findings") else None
    pair = profile.pairs.iloc[contents.focus]
    extra = [] if contents.focus == hardest else ["--pair", pair["class_a"], pair["class_b"]]
    extra += ["--compare"] if contents.compared and not contents.compared.address else []
    steps = recipe.Reproduction(contents.file, contents.test, contents.choices, settings, assessment)
    return {
        "settings": settings,
        "choices": recipe.choices_made(contents.choices),
        "command": steps.command_line(extra),
        "python": steps.python_lines(),
    }
