"""The reference data sets most like the user's. For saved results and text, the nearest pairs instead."""

from dash import html

from ....core.classifiers.picking import picking_advice
from ...report.similar import (
    HEADERS,
    HELP,
    OF_COMPONENTS,
    PAIRS_HEADERS,
    PAIRS_HELP,
    PAIRS_TITLE,
    TARGETS_HEADERS,
    TITLE,
    Line,
    nearest_lines,
    similar_lines,
)
from ...server.view import View
from ...widgets.frame import card
from ...widgets.tables import plain_table

SIMILAR = "overview-similar"


def is_of_pair(view: View) -> bool:
    if view.is_regression or not view.has_rows:
        return True
    return (found := view.results.follow_up) is not None and found.similar is None


def layout(view: View) -> html.Section | None:
    if is_of_pair(view):
        return _pairs_card(view)
    if (found := view.results.follow_up) is None or found.similar is None:
        return None
    rows = [(_about(line), *line.cells) for line in similar_lines(view.assessed.scores, found.similar)]
    first = html.P(picking_advice(found.first_to_try), className="small") if found.first_to_try else None
    return card(TITLE, HELP, plain_table(HEADERS, rows, className="numbers similar"), first)


def _about(line: Line) -> html.Div:
    return html.Div(
        [html.Strong(line.name), f" {line.description}", html.Div(line.facts, className="muted small")]
    )


def _pairs_card(view: View) -> html.Section:
    rows = nearest_lines(view.pair.to_dict(), view.scale)
    if view.is_regression:
        return card(PAIRS_TITLE, PAIRS_HELP, plain_table(TARGETS_HEADERS, rows, className="numbers"))
    caution = html.P(OF_COMPONENTS, className="muted") if view.has_rows else None
    return card(PAIRS_TITLE, PAIRS_HELP, caution, plain_table(PAIRS_HEADERS, rows, className="numbers"))
