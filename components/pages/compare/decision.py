"""The rule's controls, its verdict and its plot: the same for our own trials and for loaded results."""

import math
from typing import Any

from dash import Input, Output, dcc, html

from ....core.classifiers.selection import Selection
from ....core.classifiers.wording import steps_of
from ...server.address import manual_link
from ...widgets.controls import field
from ...widgets.frame import plot_frame

HELP = (
    "Each point is a model: lower is better and further left is faster. The green band runs from the lowest "
    "cost to t standard errors above it, so the data cannot tell the models in it from the best. The choice "
    "is the fastest of them. A model far above the rest waits at the edge as a triangle, "
    "with its true cost and time. "
)


class Decision:
    def __init__(self, name: str) -> None:
        self.verdict, self.plot = f"{name}-verdict", f"{name}-plot"
        self.t, self.limit = f"{name}-t", f"{name}-limit"

    @property
    def inputs(self) -> dict[str, Input]:
        return {"t": Input(self.t, "value"), "limit": Input(self.limit, "value")}

    @property
    def outputs(self) -> list[Output]:
        return [Output(self.verdict, "children"), Output(self.plot, "figure")]

    def layout(self, t: float, max_cost: float | None, *controls: Any) -> html.Div:
        slider = dcc.Slider(0, max(4, math.ceil(t)), 0.01, value=t, marks=None, updatemode="drag", id=self.t)
        limit = dcc.Input(
            max_cost, "text", id=self.limit, placeholder="none", inputMode="numeric", debounce=0.25
        )
        plot = plot_frame(
            self.plot,
            "Cost against response time",
            [HELP, manual_link("The rule", "compare.md#the-rule")],
            height=345,
            controls=[
                field("t, in standard errors", slider, "wide"),
                field("Cost limit", limit, "short"),
                *controls,
            ],
            className="trade-off",
        )
        verdict = html.Section(id=self.verdict, className="frame verdict", role="status")
        return html.Div([verdict, plot], className="columns narrow-wide")


def verdict(selection: Selection, *subject: Any) -> list[Any]:
    failed = selection.table["cost"].isna().all()
    headline = selection.choice or ("Every model failed" if failed else "No model meets the limit")
    steps = steps_of(selection.table, selection.t, selection.max_cost)
    return [
        html.Div(list(subject), className="muted small"),
        html.H1(headline),
        html.P(selection.summary, className="lead"),
        html.Ol([html.Li([html.Strong(asks), html.Span(said)]) for asks, said in steps], className="steps"),
    ]
