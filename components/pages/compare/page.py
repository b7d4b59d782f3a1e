"""Which classifier is enough: runs the panel in the background, then shows the rule at work."""

from typing import Any

from dash import Dash, Input, Output, State, html

from ....core.base.params import Params
from ....core.classifiers.trials import MAX_REPEATS
from ...server.address import ADDRESS, link, navigate
from ...server.comparing import MAX_BUDGET, MAX_FOLDS, Request
from ...server.queue import Queue
from ...server.view import View
from ...widgets.controls import number_box, problem_line
from ...widgets.frame import card
from ...widgets.job_panel import JobPanel
from ...widgets.pair_picker import pair_picker
from ..page import Page
from . import elsewhere, results

PATH, ELSEWHERE = "/compare", "/compare/elsewhere"
PANEL = JobPanel("compare")
RUN, PROBLEM = "compare-run", "compare-plan-problem"
# The address's parameter, then the control's label and range.
PLAN = {
    "folds": ("Folds", 2, MAX_FOLDS),
    "repeats": ("Repeats", 1, MAX_REPEATS),
    "budget": ("Seconds for each model", 1, MAX_BUDGET),
}
PLAN_HELP = (
    "All models share the same stratified folds, and filling, coding and scaling are fitted inside each. "
    "A subject's rows and exact copies stay in one fold, and with a time column only later rows are tested. "
    "More repeats steady the costs but do not shrink their standard errors. A model that passes its time is "
    "stopped, and the others go on."
)
WAITING = (
    "Eleven classifiers, from the majority guess to a neural network, are cross-validated on the same folds "
    "and then timed on this machine. The answer is the fastest one that is about as good as the best. "
    "You can leave this page and come back."
)


def layout(view: View) -> list[Any]:
    if view.path == ELSEWHERE:
        return [_tabs(view, "elsewhere"), *elsewhere.layout(view.params)]
    request = Request(view)
    if request.scores:
        body = [*results.layout(request, request.scores), PANEL.layout()]
    else:
        words = [html.H1("Which classifier is enough?"), html.P(WAITING, className="muted")]
        panel = PANEL.layout(view.queue.offer(request.job))
        body = [html.Section([*words, panel], className="frame verdict")]
    return [_tabs(view, request.scope), *body, _plan_card(request)]


def _tabs(view: View, current: str) -> html.Div:
    has_pairs = len(view.pairs.table) > 1
    current = "all" if current == "pair" and not has_pairs else current
    here = PATH if current == "elsewhere" else None
    tabs: dict[str, tuple[str, str | None, dict[str, Any]]] = {
        "all": ("All classes" if has_pairs else "This data set", here, {"classes": None}),
        "pair": ("One pair", here, {"classes": "pair"}),
        "elsewhere": ("Results from elsewhere", ELSEWHERE, {}),
    }
    links = [
        link(title, path, className="current" if name == current else "", **params)
        for name, (title, path, params) in tabs.items()
        if name != "pair" or has_pairs
    ]
    picker = pair_picker(view) if current == "pair" else None
    return html.Div([html.Nav(links, className="tabs"), picker], className="row compare-scope")


def _plan_card(request: Request) -> html.Section:
    values = (request.plan.folds, request.plan.repeats, request.plan.time_budget)
    fields = [
        number_box(f"compare-{name}", label, value, inputMode="numeric")
        for (name, (label, _, _)), value in zip(PLAN.items(), values, strict=True)
    ]
    run = html.Button("Run with these", id=RUN)
    controls = html.Div([*fields, run, problem_line(PROBLEM)], className="controls compare-plan")
    done = html.P(f"These results are from {request.settings['Cross-validation']}.", className="muted")
    return card("How the models are tested", PLAN_HELP, done if request.scores else None, controls)


def register(app: Dash, queue: Queue) -> None:
    PANEL.register(app, queue)
    results.register(app, queue)
    elsewhere.register(app)
    app.clientside_callback(
        "ticket => { if (ticket) separatrix.refresh(); }",
        Input(PANEL.finished, "data"),
        prevent_initial_call=True,
    )

    @app.callback(
        Output(PROBLEM, "children"),
        Input(RUN, "n_clicks"),
        State(ADDRESS, "data"),
        *(State(f"compare-{name}", "value") for name in PLAN),
        prevent_initial_call=True,
    )
    def run(clicks: Any, address: Any, *values: Any) -> str | None:
        if not clicks:
            return None
        typed = Params(dict(zip(PLAN, values, strict=True)))
        plan = {name: typed.typed(name, *rule, whole=name != "budget") for name, rule in PLAN.items()}
        if typed.problems:
            return " ".join(typed.problems.values())
        before, after = Request(View(queue, address)), Request(View(queue, address), **plan)
        if before.job.ticket != after.job.ticket:
            queue.cancel(before.job.ticket)
        navigate(None, **plan)
        return None


PAGE = Page(PATH, "Compare", layout, register, needs_classes=True)
