"""A finished comparison. Nothing here refits a model."""

from dataclasses import replace
from typing import Any

from dash import Dash, Input, Output, State, ctx, dcc, html, no_update

from ....core.base.errors import InputError
from ....core.classifiers.comparison import Comparison, default_t, snippet_for
from ....core.classifiers.outcomes import best_first
from ....core.classifiers.scores import Scores
from ....core.classifiers.wording import metric_table
from ...figures.trade_off import trade_off_figure
from ...server.address import ADDRESS, remember
from ...server.comparing import Request
from ...server.queue import Queue
from ...server.view import View
from ...widgets.controls import dropdown, segments
from ...widgets.frame import card
from ...widgets.notices import callout, notice_list
from ...widgets.tables import csv_download, plain_table
from . import cost_editor
from .decision import Decision, confusion_table, own_cells, standings, verdict

DECISION = Decision("compare")
TIMING, TABLE, NOTICES = "compare-timing", "compare-table", "compare-notices"
MODEL, CONFUSION, SNIPPET = "compare-model", "compare-confusion", "compare-snippet"
SAVE_TABLE, SAVE_CONFUSION, DOWNLOAD = "compare-save-table", "compare-save-confusion", "compare-download"
LIVE = DECISION.inputs | {"timing": Input(TIMING, "value"), "costs": Input(cost_editor.COSTS, "data")}
THE_CHOICE = "choice"
TABLE_HELP = (
    "Cost is the mean cost of a row that the model had not seen. Response is the median time per row on this "
    "machine, warm and on one thread, with filling, coding and scaling. Fit and size are for one fold. "
    "Wins counts the repeats in which the rule, given that repeat alone, picks the model."
)
METRICS_HELP = (
    "These do not depend on the costs. Lower errors are better, and so are a higher AUC and average "
    "precision. Balanced error counts each class alike, and lets a model lean towards the rare ones. AUC is "
    "how often a row of a class is ranked above a row of another, and average precision is how pure the top "
    "of that ranking is."
)
CONFUSION_HELP = (
    "Rows of each true class by the class they were given when held out, as a mean over the repeats."
)


def layout(request: Request, scores: Scores) -> list[Any]:
    t = round(default_t(scores.split.units), 2) if request.t is None else request.t
    timing = segments(TIMING, "Rows arrive", {"batch": "In batches", "single": "One by one"}, request.timing)
    models = {THE_CHOICE: "The choice"} | {name: name for name in scores.recipes}
    inspected = [
        html.Div(dropdown(MODEL, "Model", models, THE_CHOICE), className="controls"),
        html.Div(id=CONFUSION),
    ]
    copy = dcc.Clipboard(target_id=SNIPPET, title="Copy the code", className="copy")
    return [
        DECISION.layout(t, request.max_cost, timing),
        card("All models", TABLE_HELP, html.Div(id=TABLE), tools=[_save(SAVE_TABLE)]),
        card("Scores beside the guess", METRICS_HELP, _metrics(request)),
        html.Div(id=NOTICES),
        html.Div(
            [
                cost_editor.layout(request),
                card("Confusion matrix", CONFUSION_HELP, *inspected, tools=[_save(SAVE_CONFUSION)]),
            ],
            className="columns",
        ),
        cost_editor.weighted_layout(request),
        card("That model in Python", None, html.Pre(id=SNIPPET, tabIndex=0), tools=[copy]),
        dcc.Download(id=DOWNLOAD),
    ]


def register(app: Dash, queue: Queue) -> None:
    cost_editor.register(app, queue)
    remember(app, LIVE)
    current = [
        *(State(each.component_id, each.component_property) for each in LIVE.values()),
        State(MODEL, "value"),
    ]

    def look_up(t: Any, limit: Any, timing: Any, costs: Any, address: Any) -> Request:
        return Request(View(queue, address), t=t, limit=limit, timing=timing, costs=costs)

    @app.callback(
        *DECISION.outputs,
        *(Output(part, "children") for part in (NOTICES, TABLE, cost_editor.WEIGHTED, CONFUSION, SNIPPET)),
        *LIVE.values(),
        Input(MODEL, "value"),
        State(ADDRESS, "data"),
    )
    def show(t: Any, limit: Any, timing: Any, costs: Any, model: Any, address: Any) -> tuple[Any, ...]:
        request = look_up(t, limit, timing, costs, address)
        if "limit" in request.params.rejected:
            return callout("The cost limit must be a number, zero or more.", warning=True), *[no_update] * 6
        comparison, scores = _finished(request)
        request.note_as_latest()
        return (
            verdict(
                comparison,
                html.Strong(request.job.upload.name),
                f" · {request.settings['Classes']} · {scores.split}",
            ),
            trade_off_figure(comparison, f"Response time {request.settings['Response time']}"),
            notice_list(comparison.notices) if comparison.notices else None,
            standings(comparison.table, own_cells(len(scores.by_repeat))),
            cost_editor.weighted_table(request),
            *_details(request, _inspected(comparison, model)),
        )

    @app.callback(
        Output(DOWNLOAD, "data"),
        Input(SAVE_TABLE, "n_clicks"),
        Input(SAVE_CONFUSION, "n_clicks"),
        *current,
        State(ADDRESS, "data"),
        prevent_initial_call=True,
    )
    def save(*values: Any) -> Any:
        t, limit, timing, costs, model, address = values[2:]
        comparison, _ = _finished(look_up(t, limit, timing, costs, address))
        if ctx.triggered_id == SAVE_TABLE:
            return csv_download(comparison.table, "comparison.csv")
        if (name := _inspected(comparison, model)) is None:
            return no_update
        matrix = comparison.confusion[name].reset_index(allow_duplicates=True)
        return csv_download(matrix, "confusion.csv")


def _metrics(request: Request) -> html.Div:
    comparison, _ = _finished(request)
    table = metric_table(comparison.table, comparison.guess)
    return plain_table(list(table.columns), table.to_numpy().tolist(), "numbers compare-metrics")


def _save(button_id: str) -> html.Button:
    return html.Button("CSV", id=button_id, className="quiet", title="Download as CSV")


def _finished(request: Request) -> tuple[Comparison, Scores]:
    if request.comparison is None or request.scores is None:
        raise InputError("This comparison has expired; reload the page to run it again.")
    return request.comparison, request.scores


def _inspected(comparison: Comparison, asked: Any) -> str | None:
    """The model asked for, else the choice, else the one that came nearest."""
    finished = [name for name in best_first(comparison.table)["model"] if name in comparison.confusion]
    return asked if asked in finished else next(iter(finished), None)


def _details(request: Request, model: str | None) -> tuple[Any, str]:
    if model is None:
        return None, ""
    comparison, _ = _finished(request)
    upload = request.job.upload
    choices = (
        replace(upload.choices, classes=tuple(request.counts)) if request.scope == "pair" else upload.choices
    )
    read = None if upload.is_example else (upload.name, choices)
    heading = f"# {model}" + (", for your features X and labels y\n" if upload.is_example else "\n")
    return [html.H3(model), *confusion_table(comparison.confusion[model])], heading + snippet_for(
        comparison, model, read
    )
