"""The scores, the choice of the one that leads, and the test set."""

from dash import html

from ....core.engine.metrics import TITLES
from ...report.parts import meaning_of, score_cells
from ...server.address import link, manual_link
from ...server.view import View
from ...widgets.frame import card
from ...widgets.tables import plain_table
from ...widgets.workspace import delete_button

TEST_OFFER = (
    "Add a second file with the same columns, with or without labels. It is checked for columns that moved "
    "and for rows that both files hold, and scored if it has labels."
)


def layout(view: View) -> html.Div:
    assessment = view.assessed
    cells = score_cells(assessment)
    rows = [
        [html.Strong(cell) for cell in line] if metric == assessment.metric else line
        for metric, *line in cells.itertuples()
    ]
    choices = [
        link(TITLES[metric], metric=metric, className="current" if metric == assessment.metric else "")
        for metric in assessment.scores.index
    ]
    meanings = [html.P(meaning_of(metric)) for metric in assessment.scores.index]
    scores = card(
        "The scores",
        [*meanings, manual_link("More", "diagnosis.md#the-scores")],
        html.Div(plain_table(list(cells), rows, "numbers tight unbroken"), id="scores"),
        html.P(assessment.method, className="muted small"),
        html.Nav([html.Span("Lead with", className="muted"), *choices], id="metric", className="tabs small"),
    )
    return html.Div([scores, _test_card(view)], className="columns wide-narrow")


def _test_card(view: View) -> html.Section:
    test, tested = view.assessing.test, view.assessed.test
    if not (test and tested):
        # assets/upload.js gives the button life.
        add = html.Button("Add a test set", id="choose-test")
        return card("A test set", None, html.P(TEST_OFFER, className="muted"), add)
    actions = [
        html.Button("Choose another", id="choose-test"),
        link("Go on without it", className="button", test=None),
        delete_button("Delete the test set", view, test),
    ]
    return card(
        "The test set",
        None,
        html.P([html.Strong(test.name), f": {tested.summary}."], id="test-set"),
        html.P(view.assessed.test_outcome, id="test-outcome"),
        html.Div(actions, className="row"),
    )
