"""Why the problem is as hard as it is: the reasons, beside the confused classes or the telling columns."""

from typing import Any

from dash import html

from ....core.diagnosis.findings import Finding
from ...figures.diagnosis import confusion_figure, shows_prepared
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
    assessment = view.diagnosed.assessment
    reasons, confusion = assessment.reasons, assessment.confusion
    assert reasons is not None
    onward = link("Explore the rows and features →", "/why", pair=view.pairs.position(reasons.pair))
    moved = html.P(PREPARED, className="small") if shows_prepared(reasons, view.pairs) else None
    why = card("Why", None, *map(_reason, reasons.findings), moved, html.Div(onward, className="small"))
    picture = feature_picture(assessment)
    if confusion is not None and len(confusion) > 2:
        why.children.insert(-1, picture and html.Div(bars(picture), className="reason"))
        figure, height = confusion_figure(confusion), 300 if len(confusion) < 10 else 440
        beside = plot_frame(
            "confusion", "Classes that get confused", CONFUSION_HELP, figure, height=height, buttons=()
        )
    elif picture:
        beside = card("The telling columns", None, bars(picture))
    else:
        return html.Div(why)
    return html.Div([why, beside], className="columns wide-narrow")


def _reason(finding: Finding) -> html.Article:
    words: list[Any] = [
        finding.message,
        " ",
        html.Span(finding.advice, className="muted"),
        " ",
        manual_link("More", finding.anchor),
    ]
    return html.Article(
        [html.H3(finding.title), html.P(words)], id=f"finding-{finding.code}", className="reason"
    )
