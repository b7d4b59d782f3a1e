"""The what-if tab: change the data, and see where the problem moves."""

from dataclasses import asdict
from functools import partial
from typing import Any

import pandas as pd
from dash import Dash, Input, Output, State, dcc, html

from ....core.base.params import Params
from ....core.explain.gain import gain_in_words
from ....core.explain.what_if import Change
from ...figures.moves import arrow_map
from ...server.address import ADDRESS
from ...server.queue import Queue
from ...server.view import View
from ...widgets.filling import Parts, fill_in_after, fill_in_from
from ...widgets.frame import card
from ...widgets.job_panel import JobPanel
from . import what_if_form as form
from .common import answered, answering, map_frame, once_answered, side_by_side, whole_problem
from .tasks import FeatureList

MAP, OUTCOME, APPLIED = "why-arrow", "why-changed", "why-applied"
# Its end fills in the outcome alone, since the user may be typing the next change by then.
CHANGING, FILLING = JobPanel("why-change"), "why-filling"
OTHER_ROWS = (
    "The two columns describe different rows. Leaving hard rows out improves the measures without making "
    "new rows any easier, so judge the change by the held-out score."
)
ARROW_HELP = (
    "The simple model is the better of a plane and a vote of the nearest rows. "
    "Where a change rescales or projects the features, both ends are taken as data that came "
    "that way, and stand on the map of the unscaled reference."
)


@answering("features")
def layout(view: View, features: FeatureList) -> list[Any]:
    change = form.change_in(view, features)
    outcome = _outcome_of(change, view)
    cards = [form.layout(view, features, change), html.Div(outcome, id=OUTCOME, className="stack")]
    applied = dcc.Store(id=APPLIED, data=form.written(view.params, view.scale))
    return [html.Div(cards, className="columns narrow-wide"), applied, dcc.Store(id=FILLING)]


def register(app: Dash, queue: Queue) -> None:
    CHANGING.register(app, queue)
    fill_in_from(app, FILLING, {OUTCOME: "children"})
    fill_in_after(app, queue, FILLING, CHANGING.finished, _once_changed)
    app.clientside_callback(
        f"(clicks, ...values) => separatrix.applyChange(clicks, {list(form.CONTROLS)}, values)",
        Input(form.APPLY, "n_clicks"),
        *(State(control, "value") for control in form.CONTROLS.values()),
        prevent_initial_call=True,
    )

    app.clientside_callback(
        """(applied, ...values) => separatrix.isUnapplied(values, applied)
            ? ["stack unapplied", "Not applied yet."] : ["stack", ""]""",
        Output(OUTCOME, "className"),
        Output(form.UNAPPLIED, "children"),
        Input(APPLIED, "data"),
        *(Input(control, "value") for control in form.CONTROLS.values()),
    )

    @app.callback(
        Output(form.LIMITS, "children"),
        Input(form.CONTROLS["column"], "value"),
        State(ADDRESS, "data"),
        prevent_initial_call=True,
    )
    def offer_limits(value: Any, address: Any) -> list[Any]:
        features: FeatureList = answered(View(queue, address), "features")
        column = Params({"column": value}).number("column", 0, len(features.names) - 1, form.NO_COLUMN)
        return form.limits(features, column, Params({}))


def _once_changed(view: View) -> Parts:
    return {OUTCOME: _outcome_of(form.change_in(view, answered(view, "features")), view)}


def _outcome_of(change: Change, view: View) -> list[Any]:
    if view.params.problems or change == Change():
        step = "Correct the form" if view.params.problems else "Apply a change"
        return [_map(view, whole_problem(view), view.scale, f"{step} to see where the problem moves.")]
    return once_answered(view, "what-if", partial(_outcome, change), CHANGING, **asdict(change))


def _outcome(change: Change, view: View, ends: pd.DataFrame) -> list[Any]:
    same_rows = change.rows is None and not change.within
    table = side_by_side(("Before", "After"), ends, directions=same_rows)
    caution = None if same_rows else html.P(OTHER_ROWS, className="muted small")
    return [
        _map(view, ends, change.map_scale(view.scale), gain_in_words(ends)),
        card("Measure by measure", None, caution, table),
    ]


def _map(view: View, ends: pd.DataFrame, scale: str, summary: str) -> html.Section:
    figure = arrow_map(ends, ("As it is", "After the change"), scale, view.place_of(view.upload))
    words = html.Span(summary, id="why-gain")
    return map_frame(MAP, "On the map", ARROW_HELP, figure, height=380, controls=[words])
