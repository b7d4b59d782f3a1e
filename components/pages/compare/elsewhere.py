"""Results that were measured elsewhere, put through the same rule."""

import base64
import json
from typing import Any

from dash import Dash, Input, Output, dcc, html, no_update

from ....core.base.cells import to_csv
from ....core.base.errors import InputError, refusing
from ....core.base.params import Params
from ....core.classifiers.elsewhere import LIMITS, read_results_table
from ....core.classifiers.selection import DEFAULT_T, choose
from ....core.reading.choices import Choices
from ...figures.trade_off import trade_off_figure
from ...server.address import remember
from ...server.comparing import rule_from
from ...widgets.frame import card
from .decision import LOADED_CELLS, Decision, remarks, standings, undecided, verdict

DECISION = Decision("elsewhere")
TEXT, FILE = "elsewhere-text", "elsewhere-file"
TABLE, PROBLEM = "elsewhere-table", "elsewhere-problem"
EXAMPLE = """model,cost,se,time
Rules,0.19,0.012,0.02
Small network,0.115,0.010,0.4
Large network,0.108,0.010,6
Ensemble,0.104,0.010,35
"""
HELP = (
    "One row a model, with the columns model, cost, se (the cost's standard error) and time, in any unit. "
    "An optional size column breaks exact ties. The table stays in this tab of your browser, and the "
    "server does not store it."
)


def layout(params: Params) -> list[Any]:
    # Half the limit, since the table grows when it is written out for the text box.
    wiring = {"store": FILE, "problem": PROBLEM, "maxBytes": LIMITS.max_bytes // 2}
    opens: dict[str, Any] = {"data-small-file": json.dumps(wiring)}
    source = card(
        "Your results",
        HELP,
        html.Label(
            "Paste a table with the columns model, cost, se and time.", htmlFor=TEXT, className="muted small"
        ),
        dcc.Textarea(
            EXAMPLE,
            id=TEXT,
            className="results-text",
            spellCheck=False,
            persistence=True,
            persistence_type="session",
        ),
        html.P(id=PROBLEM, className="callout warning", role="alert"),
        dcc.Store(id=FILE),
        tools=[html.Button("Open a table…", **opens)],
    )
    return [
        DECISION.layout(params.text("t"), DEFAULT_T, params.text("limit")),
        html.Div([source, card("All models", None, html.Div(id=TABLE))], className="columns narrow-wide"),
    ]


def register(app: Dash) -> None:
    DECISION.register(app)
    remember(app, dict(zip(("t", "limit"), DECISION.inputs, strict=True)))

    @app.callback(
        Output(TEXT, "value"), Output(PROBLEM, "children"), Input(FILE, "data"), prevent_initial_call=True
    )
    def open_file(data: Any) -> tuple[Any, Any]:
        try:
            with refusing("The file did not arrive whole.", ValueError):
                content = base64.b64decode(str(data).rpartition(",")[2])
                return to_csv(read_results_table(content, Choices())), None
        except InputError as error:
            return no_update, str(error)

    @app.callback(*DECISION.outputs, Output(TABLE, "children"), *DECISION.inputs, Input(TEXT, "value"))
    def show(t: Any, limit: Any, text: Any) -> tuple[Any, ...]:
        params = Params({"t": t, "limit": limit})
        t, max_cost = rule_from(params)
        if params.problems:
            return remarks(params, t), *undecided(), None
        try:
            table = read_results_table(str(text or "").encode(errors="replace"), Choices(header=True))
        except InputError as error:
            return remarks(params, t), *undecided(str(error)), None
        selection = choose(table, DEFAULT_T if t is None else t, max_cost)
        subject = "Made-up figures: replace them below" if text == EXAMPLE else "Results measured elsewhere"
        figure = trade_off_figure(selection, "Time", in_seconds=False)
        return (
            remarks(params, t),
            verdict(selection, subject),
            figure,
            standings(selection.table, LOADED_CELLS),
        )
