"""Domains of competence on the linked views: colours by classifier, and how each does in a brushed region."""

from typing import Any

import pandas as pd
from dash import Dash, Input, Output, State, html

from ....core.base.wording import percent
from ....core.classifiers.competence import panel_models, region_report
from ....core.reference.placing import OWN
from ...server.address import ADDRESS
from ...server.queue import Queue
from ...widgets.controls import dropdown
from ...widgets.frame import card
from ...widgets.tables import plain_table
from .plots import SELECTION, Exploration, control
from .selection import TABLE, selected

REGION = "region"
HELP = (
    "Cross-validated errors of the default panel on the selected reference problems that have at least ten "
    "rows a class. Each source counts equally. A classifier is as good as the best where its error is within "
    "one standard error of the lowest."
)


def model_controls(state: Exploration) -> list[html.Div]:
    """Shown only for the colourings that use them."""
    models = dict(zip(panel_models(), panel_models(), strict=True))
    return [
        html.Div(
            dropdown(control(param), label, models, value),
            id=f"{param}-field",
            className="optional",
            hidden=True,
        )
        for param, label, value in zip(
            ("model", "rival"), ("Classifier", "Against"), state.models, strict=True
        )
    ]


def region_card() -> html.Section:
    return card("How the classifiers do here", HELP, html.Div(id=REGION))


def register(app: Dash, queue: Queue) -> None:
    app.clientside_callback(
        "colour => [!['error', 'competence', 'difference'].includes(colour), colour !== 'difference']",
        Output("model-field", "hidden"),
        Output("rival-field", "hidden"),
        Input(control("colour"), "value"),
    )

    @app.callback(
        Output(REGION, "children"),
        Input(SELECTION, "data"),
        Input(TABLE, "seen"),
        State(ADDRESS, "data"),
        prevent_initial_call=True,
    )
    def report(selection: Any, is_seen: bool, address: Any) -> list[Any]:
        """Once the table beside it has come into view."""
        return _report(selected(Exploration.at(queue, address).table, selection)) if is_seen else []


def _report(problems: pd.DataFrame) -> list[Any]:
    report = region_report(problems[problems["kind"] != OWN])
    if report.empty:
        return [html.P("No selected reference problem has ten rows in each class.", className="muted")]
    rows = [
        (each["model"], percent(each["error"]), f"{100 * each['regret']:.1f}", percent(each["competent"]))
        for each in report.to_dict("records")
    ]
    extent = f"On {report['problems'].max():,} problems; number of sources: {report['sources'].max()}."
    headers = ("Classifier", "Error", "Points above the best", "As good as the best")
    return [html.P(extent, className="muted small"), plain_table(headers, rows, className="numbers tight")]
