"""The rule's controls, verdict, plot and tables: the same for our own trials and for loaded results."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from dash import Dash, Input, Output, State, dcc, html

from ....core.base.params import Params
from ....core.classifiers.outcomes import FAILED, best_first
from ....core.classifiers.selection import Selection
from ....core.classifiers.wording import duration, file_size, steps_of, with_se
from ....core.engine.metrics import TITLES
from ....core.engine.scores import shown
from ...figures.theme import Figure, layout
from ...figures.trade_off import LOOKS
from ...server.address import manual_link
from ...widgets.controls import field, number_box, problem_line
from ...widgets.frame import plot_frame
from ...widgets.tables import plain_table

MOST_SHOWN = 200
Cells = dict[str, Callable[[Any], Any]]


def own_cells(repeats: int, metric: str) -> Cells:
    return {
        "Cost ± SE": lambda row: with_se(row.cost, row.se),
        TITLES[metric]: lambda row: shown(metric, getattr(row, metric)),
        "Response": lambda row: duration(row.time),
        "Its quartiles": lambda row: html.Span(
            f"{duration(row.time_low)} – {duration(row.time_high)}", className="muted"
        ),
        "Fit": lambda row: duration(row.fit_time),
        "Size": lambda row: file_size(row.size),
        "Wins": lambda row: f"{round(row.wins * repeats)} of {repeats}" if row.wins else "–",
    }


LOADED_CELLS: Cells = {
    "Cost": lambda row: f"{row.cost:g}",
    "SE": lambda row: f"{row.se:g}",
    "Time": lambda row: f"{row.time:g}",
}


def standings(table: pd.DataFrame, cells: Cells) -> html.Div:
    head = html.Tr([html.Th(name, scope="col") for name in ("Model", "Outcome", *cells)])
    rows = [_row(row, cells) for row in best_first(table).head(MOST_SHOWN).itertuples()]
    more = html.Caption(f"The first {MOST_SHOWN} of {len(table):,}") if len(table) > MOST_SHOWN else None
    drawn = html.Table([more, html.Thead(head), html.Tbody(rows)], className="numbers standings")
    return html.Div(drawn, className="scrolls")


def _row(row: Any, cells: Cells) -> html.Tr:
    if row.outcome == FAILED:
        title, values = "Failed", [html.Td(row.failure, colSpan=len(cells), className="reason")]
    else:
        title, values = LOOKS[row.outcome].title, [html.Td(cell(row)) for cell in cells.values()]
    outcome = html.Td(html.Span(title, className="outcome"))
    return html.Tr([html.Td(row.model), outcome, *values], className=row.outcome.replace(" ", "-"))


def confusion_table(confusion: pd.DataFrame, most_classes: int = 12) -> list[Any]:
    """The whole matrix if it fits a card, and otherwise the commonest mistakes."""
    if len(confusion) <= most_classes:
        rows = ([true, *_shaded(counts, at)] for at, (true, counts) in enumerate(confusion.iterrows()))
        return [plain_table(["True ↓  Predicted →", *confusion.columns], rows, "numbers confusion")]
    cells = confusion.stack().rename("rows").reset_index()  # type: ignore[call-overload]
    mistakes = cells[(cells["true"] != cells["predicted"]) & (cells["rows"] > 0)].nlargest(8, "rows")
    listed = ([true, predicted, _count(rows)] for true, predicted, rows in mistakes.to_numpy())
    return [
        html.P("The commonest mistakes. The download has the whole matrix.", className="muted small"),
        plain_table(["True", "Predicted", "Rows"], listed, "numbers"),
    ]


def _shaded(counts: "pd.Series[float]", right: int) -> list[html.Span]:
    return [
        html.Span(
            _count(count),
            className="right" if at == right else "wrong",
            style={"--share": f"{(count / counts.sum()) ** 0.5:.0%}"},
        )
        for at, count in enumerate(counts)
    ]


def _count(rows: float) -> str:
    return f"{rows:,.1f}".removesuffix(".0")


HELP = (
    "Each point is a model: lower is better and further left is faster. The green band runs from the lowest "
    "cost to t standard errors above it, so the data cannot tell the models in it from the best. The choice "
    "is the fastest of them. A model far above the rest waits at the edge as a triangle, "
    "with its true cost and time. "
)


SLIDER_END = 4


class Decision:
    """The box holds t, and the slider only writes into it, so the two cannot disagree with the result."""

    def __init__(self, name: str) -> None:
        self.verdict, self.plot, self.problem = f"{name}-verdict", f"{name}-plot", f"{name}-rule-problem"
        self.t, self.slider, self.limit = f"{name}-t", f"{name}-slider", f"{name}-limit"

    @property
    def inputs(self) -> list[Input]:
        return [Input(self.t, "value"), Input(self.limit, "value")]

    @property
    def outputs(self) -> list[Output]:
        return [
            Output(self.problem, "children"),
            Output(self.verdict, "children"),
            Output(self.plot, "figure"),
        ]

    def layout(self, t: str, usual_t: float, limit: str, *controls: Any) -> html.Div:
        """`t` and `limit` are as they were typed."""
        slider = dcc.Slider(
            0,
            SLIDER_END,
            0.01,
            value=usual_t,
            marks=None,
            allow_direct_input=False,
            updatemode="drag",
            id=self.slider,
        )
        plot = plot_frame(
            self.plot,
            "Cost against response time",
            [HELP, manual_link("The rule", "compare.md#the-rule")],
            height=345,
            controls=[
                field("Width of the band, in standard errors", slider, "wide"),
                number_box(self.t, "t", t, "short", placeholder=f"{usual_t:.3g}", debounce=0.25),
                number_box(self.limit, "Cost limit", limit, "short", placeholder="none", debounce=0.25),
                *controls,
                problem_line(self.problem),
            ],
            className="trade-off",
        )
        verdict = html.Section(id=self.verdict, className="frame verdict", role="status")
        return html.Div([verdict, plot], className="columns narrow-wide")

    def register(self, app: Dash) -> None:
        app.clientside_callback(
            "(...values) => separatrix.linkSlider(...values)",
            Output(self.t, "value"),
            Output(self.slider, "value"),
            Input(self.t, "value"),
            Input(self.slider, "value"),
            State(self.t, "placeholder"),
            State(self.slider, "max"),
        )


def remarks(params: Params, t: float | None) -> str | None:
    """For the line below the rule's boxes."""
    beyond = [f"t = {t:g} applies, though the slider ends at {SLIDER_END}."] if t and t > SLIDER_END else []
    return " ".join([*params.problems.values(), *beyond]) or None


def undecided(reason: Any = "Correct the value above the plot.") -> tuple[list[Any], Figure]:
    """The verdict and the plot while an input has a problem. The earlier ones would pass for its result."""
    blank = layout(xaxis={"visible": False}, yaxis={"visible": False})
    return [html.H1("No choice yet"), html.P(reason, className="lead")], {"data": [], "layout": blank}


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
