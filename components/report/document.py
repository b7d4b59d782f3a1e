"""One HTML file that holds everything it shows, and asks no server for anything."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd
from plotly.io.json import to_json_plotly

from ...core.base.files import replace_text, writing
from ...core.base.wording import pair_name
from ...core.classifiers.comparison import Comparison
from ...core.diagnosis.results import Results
from ...core.engine.scores import value_of
from ...core.measures.catalogue import CATALOGUE
from ...core.measures.summary import HARDEST_RULE
from ...core.reading.choices import Choices
from ...core.reference.placing import percentiles
from ...core.reference.projection import projection
from ..figures.diagnosis import (
    confusion_figure,
    curve_figure,
    prepared_close_up,
    shows_prepared,
    with_prepared,
)
from ..figures.predicted import PREDICTED, PREDICTED_HELP, predicted_figure
from ..figures.script import plotly_script
from ..figures.theme import Figure, kinds_of
from ..figures.trade_off import trade_off_figure
from . import recipe, similar
from .figures import profile_figures
from .parts import PREPARED, asks_for_label
from .templates import filled, shipped

MOST_LISTED_PAIRS = 45
# Of the doubts, and of the reasons: more would not fit on the first screen.
_MOST_SHOWN = 2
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
    """`focus` is a position among the measured pairs.

    `file` and `test` are the names of files, and empty for data that was in memory.
    """

    file: str
    checksum: str | None
    choices: Choices
    results: Results
    focus: int
    compared: Compared | None = None
    test: str | None = None
    is_example: bool = False


def render(contents: Contents) -> str:
    measurement, assessment = contents.results.measurement, contents.results.assessment
    ranked, name = measurement.pairs, contents.file or "Your data"
    pairs, pair = measurement.profile.pairs, measurement.profile.pairs.iloc[contents.focus].to_dict()
    figures = profile_figures(name, ranked, contents.focus) | _diagnosis_figures(contents.results)
    figures["map"] = with_prepared(figures["map"], assessment.reasons if assessment else None, ranked)
    if contents.compared:
        figures["trade-off"] = trade_off_figure(contents.compared.comparison)
    usual = ranked.position(assessment.pair if assessment else None)
    notices, twelve = contents.results.notices, projection(ranked.scale).measures
    return filled(
        "report.html",
        contents=contents,
        name=name,
        assessment=assessment,
        follow_up=contents.results.follow_up,
        summary=measurement.summary,
        similar=similar,
        label_doubts=[each for each in notices if asks_for_label(each)],
        notices=[each for each in notices if not asks_for_label(each)],
        most_shown=_MOST_SHOWN,
        prepared=PREPARED,
        predicted=(PREDICTED, PREDICTED_HELP),
        pair=pair,
        is_regression=measurement.profile.is_regression,
        map_scale=ranked.scale,
        is_confused_most=bool(assessment) and usual == contents.focus,
        hardest_rule=HARDEST_RULE,
        measures=[CATALOGUE[name] for name in twelve],
        kinds=kinds_of(pair).values(),
        shares=percentiles({name: pair[name] for name in twelve}, ranked.scale),
        pairs=pairs,
        listed=pairs.iloc[ranked.order[:MOST_LISTED_PAIRS]].to_dict("records"),
        summaries=ranked.summaries(twelve),
        drawn=list(figures),
        # This encoder spells out <, > and /, so no name can end the script or open a comment in it.
        figures=to_json_plotly(figures),
        style=shipped(*_SHEETS),
        plotly=plotly_script(),
        **_reproduction(contents, usual),
    )


def write(contents: Contents, path: Path) -> None:
    with writing("The report"):
        replace_text(path, render(contents))


def _diagnosis_figures(results: Results) -> dict[str, Figure]:
    if (assessment := results.assessment) is None:
        return {}
    figures, ranked = {}, results.measurement.pairs
    if assessment.reasons and shows_prepared(assessment.reasons, ranked):
        figures["prepared"] = prepared_close_up(assessment.reasons, ranked)
    if results.follow_up:
        guess = value_of(assessment.scores, assessment.metric, "guess")
        figures["curve"] = curve_figure(results.follow_up.curve, assessment.metric, guess)
    if assessment.fitted is not None:
        figures["predicted"] = predicted_figure(assessment.fitted, pair_name(ranked.table.iloc[0]))
    if assessment.confusion is not None and len(assessment.confusion) > 2:
        figures["confusion"] = confusion_figure(assessment.confusion)
    return figures


def _reproduction(contents: Contents, usual: int) -> dict[str, Any]:
    measurement, assessment = contents.results.measurement, contents.results.assessment
    profile = measurement.profile
    # A limit on rows that no pair reached changes nothing.
    settings = profile.settings if measurement.is_sampled else replace(profile.settings, max_rows=None)
    pair = profile.pairs.iloc[contents.focus]
    extra = [] if contents.focus == usual else ["--pair", pair["class_a"], pair["class_b"]]
    extra += ["--compare"] if contents.compared and not contents.compared.address else []
    steps = recipe.Reproduction(contents.file, contents.test, contents.choices, settings, assessment)
    return {
        "settings": settings,
        "choices": recipe.choices_made(contents.choices),
        "command": steps.command_line(extra),
        "python": steps.python_lines(),
    }
