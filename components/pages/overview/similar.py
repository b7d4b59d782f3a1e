"""The reference data sets most like the user's. Saved results have no rows, so theirs is a list of pairs."""

from dash import html

from ....core.base.wording import percent
from ....core.reference.placing import nearest
from ...figures.theme import KINDS
from ...report.similar import HEADERS, HELP, TITLE, Line, similar_lines
from ...server.view import View
from ...widgets.frame import card
from ...widgets.tables import plain_table

SIMILAR = "overview-similar"


def layout(view: View) -> html.Section | None:
    if not view.has_rows:
        return _pairs_card(view)
    if (found := view.results.follow_up) is None or found.similar is None:
        return None
    rows = [(_about(line), *line.cells) for line in similar_lines(view.assessed.scores, found.similar)]
    return card(TITLE, HELP, plain_table(HEADERS, rows, className="numbers similar"))


def _about(line: Line) -> html.Div:
    return html.Div(
        [html.Strong(line.name), f" {line.description}", html.Div(line.facts, className="muted small")]
    )


def _pairs_card(view: View) -> html.Section:
    closest = nearest(view.pair.to_dict(), view.scale).to_dict("records")
    rows = [
        (
            each["name"],
            KINDS[each["kind"]].title,
            percent(each["L2"]),
            percent(each["N3"]),
            f"{each['distance']:.2f}",
        )
        for each in closest
    ]
    return card(
        "Most similar reference problems",
        "By Euclidean distance over the twelve measures, each in standard deviations of the reference.",
        plain_table(("Problem", "Kind", "L2", "N3", "Distance"), rows, className="numbers"),
    )
