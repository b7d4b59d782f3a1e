"""Why the problem is as hard as it is: the reasons, beside the confused classes or the telling columns."""

from typing import Any

from dash import html

from ....core.base.wording import pair_name
from ....core.diagnosis.findings import Finding
from ...figures.diagnosis import confusion_figure, prepared_close_up, shows_prepared
from ...figures.predicted import PREDICTED, PREDICTED_HELP, predicted_figure
from ...report.parts import PREPARED, feature_picture
from ...server.address import link, manual_link
from ...server.view import View
from ...widgets.bars import bars
from ...widgets.frame import card, plot_frame

CONFUSION_HELP = (
    "The share of each class's held-out rows that the models take for another class, where all classes count "
    "alike. The rows that they get right are left out."
)


def layout(view: View) -> html.Div:
    assessment = view.assessed
    reasons, confusion = assessment.reasons, assessment.confusion
    assert reasons is not None
    onward = link("Explore the rows and features →", "/why", pair=None)
    words: list[Any] = [_reason(each, each is reasons.findings[0]) for each in reasons.findings]
    picture, beside = feature_picture(assessment), []
    if assessment.fitted is not None:
        words.append(picture and html.Div(bars(picture), className="reason"))
        figure = predicted_figure(assessment.fitted, pair_name(view.pair))
        beside.append(plot_frame("predicted", PREDICTED, PREDICTED_HELP, figure, height=340))
    elif confusion is not None and len(confusion) > 2:
        words.append(picture and html.Div(bars(picture), className="reason"))
        figure, height = confusion_figure(confusion), 300 if len(confusion) < 10 else 440
        title = "Classes that get confused"
        beside.append(plot_frame("confusion", title, CONFUSION_HELP, figure, height=height, buttons=()))
    elif picture:
        beside.append(card("The telling columns", None, bars(picture)))
    if shows_prepared(reasons, view.pairs):
        figure = prepared_close_up(reasons, view.pairs, view.place_of(view.upload))
        title = "As given, and once prepared"
        beside.append(plot_frame("prepared", title, PREPARED, figure, height=220, buttons=()))
    why = card(
        "Why",
        None,
        *words,
        html.P(reasons.method, className="muted small"),
        None if view.is_regression else html.Div(onward, className="small"),
    )
    return html.Div(
        [why, html.Div(beside, className="stack even")], className="columns wide-narrow" if beside else ""
    )


def _reason(finding: Finding, is_first: bool) -> html.Article:
    """The first one's advice is the first of the next steps."""
    advice = None if is_first else html.Span(f"{finding.advice} ", className="muted")
    words: list[Any] = [finding.message, " ", advice, manual_link("More", finding.anchor)]
    return html.Article(
        [html.H3(finding.title), html.P(words)], id=f"finding-{finding.code}", className="reason"
    )
