"""Where to cut: a threshold's counts and cost, calibration, and what a person's help would leave."""

from typing import Any

import numpy as np
import pandas as pd
from dash import Dash, Input, Output, State, dcc, html, no_update

from ....core.base.params import Params
from ....core.base.wording import number, percent, quoted, short
from ....core.diagnosis.using.deciding import Decisions
from ....core.diagnosis.using.usage import Usage
from ...figures.deciding import calibration_figure, referral_figure
from ...server.address import ADDRESS, link, remember
from ...server.comparing import Request
from ...server.queue import Queue
from ...server.view import View
from ...widgets.controls import field
from ...widgets.frame import card, plot_frame
from ...widgets.tables import plain_table
from .tasks import stored_usage

SLIDER, COUNTS = "model-threshold", "model-counts"
HELP = (
    "A row is flagged if its held-out probability reaches the threshold. Precision is the share of flagged "
    "rows that are right, and recall the share of the class that is flagged. The cost is a mean by row."
)
CALIBRATION_HELP = (
    "The rows are sorted by their probability into bins of equal size. On the dotted line, a probability of "
    "30% comes true 30% of the time."
)
REFERRAL_HELP = (
    "The rows whose probability is nearest to a half go to a person, and the others get their likelier class."
)


def layout(view: View, usage: Usage) -> list[Any]:
    if (decisions := usage.decisions) is None:
        return []
    request = Request(view)
    lines = _thresholds(request, decisions)
    steps = lines["threshold"]
    cheapest = float(steps[np.lexsort(((steps - 0.5).abs(), lines["cost"].round(12)))[0]])
    chosen = view.params.number("threshold", 0.0, 1.0, cheapest)
    slider = dcc.Slider(
        0,
        1,
        float(steps[1]),
        value=chosen,
        marks=None,
        allow_direct_input=False,
        updatemode="drag",
        id=SLIDER,
    )
    about_costs: list[Any] = [
        "With ",
        link("Compare's costs", "/compare"),
        f" ({request.settings['Costs']}), a threshold of {number(cheapest)} is the cheapest on these rows.",
    ]
    cut = card(
        decisions.title,
        HELP,
        field("Threshold", slider, "wide"),
        html.Div(_counts(decisions, lines, chosen), id=COUNTS),
        html.P(about_costs, className="muted small"),
    )
    figures = {
        "calibration": (
            "Calibration",
            CALIBRATION_HELP,
            calibration_figure(decisions.calibration, decisions.positive),
        ),
        "referral": ("If a person helps", REFERRAL_HELP, referral_figure(decisions.referral)),
    }
    plots = [plot_frame(f"model-{name}", *parts, height=240, buttons=()) for name, parts in figures.items()]
    return [html.Div([cut, html.Div(plots, className="columns")], className="columns narrow-wide")]


def register(app: Dash, queue: Queue) -> None:
    remember(app, {"threshold": Input(SLIDER, "value")})

    @app.callback(
        Output(COUNTS, "children"), Input(SLIDER, "value"), State(ADDRESS, "data"), prevent_initial_call=True
    )
    def count(threshold: Any, address: Any) -> Any:
        view = View(queue, address)
        if (decisions := stored_usage(view).decisions) is None:
            return no_update
        chosen = Params({"threshold": threshold}).number("threshold", 0.0, 1.0, 0.5)
        return _counts(decisions, _thresholds(Request(view), decisions), chosen)


def _thresholds(request: Request, decisions: Decisions) -> pd.DataFrame:
    return decisions.thresholds(request.costs.matrix(dict(sorted(request.all_counts.items()))))


def _counts(decisions: Decisions, lines: pd.DataFrame, chosen: float) -> list[Any]:
    at = int((lines["threshold"] - chosen).abs().argmin())
    line, sizes = lines.iloc[at], decisions.class_counts
    flagged = {
        decisions.positive: decisions.counts["hits"][at],
        decisions.other: decisions.counts["alarms"][at],
    }
    rows = [
        (f"Really {short(name)}", f"{count:,}", f"{sizes[name] - count:,}") for name, count in flagged.items()
    ]
    precision = (
        f"precision {percent(line['precision'])}"
        if line["flagged"]
        else f"no row is called {quoted(decisions.positive)}"
    )
    scores = f"{precision}, recall {percent(line['recall'])}, cost {number(line['cost'])}"
    said = f"At {number(line['threshold'])}: {scores}."
    return [
        plain_table(["", *(f"Called {short(name)}" for name in flagged)], rows, "numbers tight"),
        html.P(said),
    ]
