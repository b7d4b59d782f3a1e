"""A finished comparison. Nothing here refits a model."""

from dataclasses import replace
from typing import Any

from dash import Dash, Input, Output, State, ctx, dcc, get_relative_path, html, no_update

from ....core.base.errors import InputError
from ....core.classifiers.comparison import Comparison, default_t, snippet_for
from ....core.classifiers.outcomes import best_first
from ....core.classifiers.scores import Scores
from ....core.classifiers.wording import metric_table
from ...figures.trade_off import trade_off_figure
from ...server.address import ADDRESS
from ...server.comparing import Request
from ...server.queue import Queue
from ...server.store import Upload
from ...server.view import View
from ...widgets.controls import dropdown, segments
from ...widgets.frame import card
from ...widgets.notices import notice_list
from ...widgets.tables import csv_button, csv_download, plain_table
from . import cost_editor
from .decision import Decision, confusion_table, own_cells, remarks, standings, undecided, verdict

DECISION = Decision("compare")
TIMING, TABLE, NOTICES = "compare-timing", "compare-table", "compare-notices"
MODEL, CONFUSION, SNIPPET = "compare-model", "compare-confusion", "compare-snippet"
SAVE_TABLE, SAVE_CONFUSION, DOWNLOAD = "compare-save-table", "compare-save-confusion", "compare-download"
THE_CHOICE = "choice"
# The address's parameters, and the controls that set them without drawing the page again.
LIVE = {
    **dict(zip(("compare_t", "compare_limit"), DECISION.inputs, strict=True)),
    "timing": Input(TIMING, "value"),
    "costs": Input(cost_editor.COSTS, "data"),
    "inspect": Input(MODEL, "value"),
}
DEFAULTS, FILE = "compare-defaults", "compare-file"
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
    t, limit, model = map(request.params.text, ("compare_t", "compare_limit", "inspect"))
    timing = segments(TIMING, "Rows arrive", {"batch": "In batches", "single": "One by one"}, request.timing)
    models = {THE_CHOICE: "The choice"} | {name: name for name in scores.recipes}
    inspected = dropdown(MODEL, "Model", models, model if model in models else THE_CHOICE)
    matrix = html.Div(inspected, className="controls"), html.Div(id=CONFUSION)
    confusion = card("Confusion matrix", CONFUSION_HELP, *matrix, tools=[csv_button(SAVE_CONFUSION)])
    return [
        DECISION.layout(t, default_t(scores.split.units), limit, timing),
        card("All models", TABLE_HELP, html.Div(id=TABLE), tools=[csv_button(SAVE_TABLE)]),
        card("Scores beside the guess", METRICS_HELP, _metrics(scores, request.metric)),
        html.Div(id=NOTICES),
        html.Div([cost_editor.layout(request), confusion], className="columns"),
        cost_editor.weighted_layout(request),
        _snippet_card(request.job.upload),
        dcc.Store(id=DEFAULTS, data={"timing": "batch", "costs": request.usual_costs, "inspect": THE_CHOICE}),
        dcc.Download(id=DOWNLOAD),
    ]


def register(app: Dash, queue: Queue) -> None:
    cost_editor.register(app, queue)
    DECISION.register(app)
    app.clientside_callback(
        f"(...values) => separatrix.rememberComparison({list(LIVE)}, values, values.pop())",
        Output(DEFAULTS, "data"),  # Only a callback with an output runs when its inputs are first drawn.
        *LIVE.values(),
        State(DEFAULTS, "data"),
    )

    def look_up(*values: Any) -> Request:
        """From the live controls' values, and then the address."""
        controls = dict(zip(LIVE, values[:-1], strict=True))
        return Request(View(queue, values[-1]), **controls, t=None, limit=None)

    @app.callback(
        *DECISION.outputs,
        *(Output(part, "children") for part in (NOTICES, TABLE, cost_editor.WEIGHTED, CONFUSION, SNIPPET)),
        *LIVE.values(),
        State(ADDRESS, "data"),
    )
    def show(*values: Any) -> tuple[Any, ...]:
        request = look_up(*values)
        remark, weighted = remarks(request.params, request.t), cost_editor.weighted_table(request)
        if request.params.problems:
            return remark, *undecided(), None, None, weighted, None, ""
        comparison, scores = _finished(request)
        about = html.Strong(request.job.upload.name), f" · {request.settings['Classes']} · {scores.split}"
        return (
            remark,
            verdict(comparison, *about),
            trade_off_figure(comparison, f"Response time {request.settings['Response time']}"),
            notice_list(comparison.notices) if comparison.notices else None,
            standings(comparison.table, own_cells(len(scores.by_repeat), comparison.metric)),
            weighted,
            *_details(request, comparison),
        )

    @app.callback(
        Output(DOWNLOAD, "data"),
        Input(SAVE_TABLE, "n_clicks"),
        Input(SAVE_CONFUSION, "n_clicks"),
        *(State(each.component_id, each.component_property) for each in LIVE.values()),
        State(ADDRESS, "data"),
        prevent_initial_call=True,
    )
    def save(*values: Any) -> Any:
        request = look_up(*values[2:])
        comparison, _ = _finished(request)
        if ctx.triggered_id == SAVE_TABLE:
            return csv_download(comparison.table, "comparison.csv")
        if (name := _inspected(request, comparison)) is None:
            return no_update
        matrix = comparison.confusion[name].reset_index(allow_duplicates=True)
        return csv_download(matrix, "confusion.csv")


def _metrics(scores: Scores, leading: str) -> html.Div:
    table = metric_table(scores.table.join(scores.metrics), scores.guess, leading)
    return plain_table(list(table.columns), table.to_numpy().tolist(), "numbers compare-metrics")


def _finished(request: Request) -> tuple[Comparison, Scores]:
    if request.params.problems:
        raise InputError(" ".join(request.params.problems.values()))
    if request.comparison is None or request.scores is None:
        raise InputError("This comparison has expired; reload the page to run it again.")
    return request.comparison, request.scores


def _inspected(request: Request, comparison: Comparison) -> str | None:
    """The model asked for, else the choice, else the one that came nearest."""
    finished = [name for name in best_first(comparison.table)["model"] if name in comparison.confusion]
    asked = request.params.text("inspect")
    return asked if asked in finished else next(iter(finished), None)


def _details(request: Request, comparison: Comparison) -> tuple[Any, str]:
    if (model := _inspected(request, comparison)) is None:
        return None, ""
    upload = request.job.upload
    choices = (
        replace(upload.choices, classes=tuple(request.counts)) if request.scope == "pair" else upload.choices
    )
    code = snippet_for(comparison, model, (upload.file_name, choices))
    return [html.H3(model), *confusion_table(comparison.confusion[model])], f"# {model}\n{code}"


def _snippet_card(upload: Upload) -> html.Section:
    """An example, a pasted table and a subproblem are in no file of the user's, so the file is offered."""
    href = get_relative_path(f"/file/{upload.token}")
    file = html.A(f"download {upload.file_name}", href=href, download=upload.file_name, id=FILE)
    return card(
        "That model in Python",
        None,
        html.P(["To run this code, first ", file, " into its folder."], className="small"),
        html.Pre(id=SNIPPET, tabIndex=0),
        tools=[dcc.Clipboard(target_id=SNIPPET, title="Copy the code", className="copy")],
    )
