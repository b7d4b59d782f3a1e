"""What to do next: collect rows, check labels, and choose a classifier."""

from typing import Any

from dash import Dash, Input, Output, html

from ....core.engine.scores import value_of
from ...figures.diagnosis import curve_figure
from ...report.parts import next_steps
from ...server.address import link
from ...server.queue import Queue
from ...server.view import View
from ...widgets.frame import card, plot_frame
from ...widgets.job_panel import JobPanel
from .verdict import is_judged

COMPLETING = JobPanel("completing")
OFFERED = "completing-offered"
COMPARE = "Compare finds the fastest model that is about as good as the best."
CURVE_HELP = (
    "The same models, fitted to a part of the rows. If the line has not levelled off, more rows should help."
)


def layout(view: View) -> Any:
    if not is_judged(view):
        return None
    found = view.results.follow_up
    onward = {"labels": link("See the most doubted rows →", "/why", tab="rows")}
    later = next_steps(view.assessed, found)
    later.pop("effort", None)  # The first screen has it.
    steps = [_step(*step, onward.get(topic)) for topic, step in later.items()]
    if not view.is_regression:
        compare = link("Find the classifier that is enough →", "/compare")
        steps.append(_step("Choose a classifier", COMPARE, compare))
    if found is None:
        offered = html.Data(id=OFFERED, value=view.queue.offer(view.completing), hidden=True)
        return card("What next", None, *steps, COMPLETING.layout(), offered)
    curve, metric = found.curve, view.assessed.metric
    figure = curve_figure(curve, metric, value_of(view.assessed.scores, metric, "guess"))
    plot = plot_frame("curve", "Would more rows help?", CURVE_HELP, figure, height=250, buttons=())
    return html.Div([card("What next", None, *steps), plot], className="columns wide-narrow")


def register(app: Dash, queue: Queue) -> None:
    app.clientside_callback(
        f"ticket => separatrix.startIfStaying('{OFFERED}', ticket, '{COMPLETING.request}')",
        Output(OFFERED, "title"),  # Only a callback with an output runs when its input is first drawn.
        Input(OFFERED, "value"),
    )


def _step(title: str, words: str, onward: Any = None) -> html.Article:
    return html.Article([html.H3(title), html.P([words, " ", onward])], className="reason")
