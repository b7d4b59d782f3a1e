"""The tab that splits the data with a shallow tree, and sends a branch on to be compared."""

from typing import Any

import pandas as pd
from dash import ALL, Dash, Input, State, ctx, html

from ....core.base.params import Params
from ....core.base.wording import pair_name
from ....core.engine.metrics import TITLES
from ....core.engine.scores import shown
from ....core.explain.branches import MAX_DEPTH
from ...figures.moves import branch_map
from ...server.address import ADDRESS, drive
from ...server.queue import Queue
from ...server.subsets import open_rows
from ...server.view import View
from ...widgets.controls import segments
from ...widgets.frame import card
from ...widgets.tables import plain_table
from .common import answered, map_frame, once_answered, whole_problem

DEPTH, SEND = "why-depth", "why-send"
HELP = (
    "A decision tree splits the rows, and each branch is measured as a problem of its own. The tree was "
    "fitted to these rows and leaves most branches with one large class, so read a simple model's "
    "held-out score against that of a guess. Compare opens a branch as a data set of its own."
)


def layout(view: View) -> list[Any]:
    return once_answered(view, "subproblems", _draw, depth=_depth(view))


def register(app: Dash, queue: Queue) -> None:
    drive(app, "depth", Input(DEPTH, "value"))

    @app.callback(
        Input({"type": SEND, "branch": ALL}, "n_clicks"), State(ADDRESS, "data"), prevent_initial_call=True
    )
    def send(clicks: list[Any], address: Any) -> None:
        if not any(clicks):
            return
        view = View(queue, address)
        branches = answered(view, "subproblems", depth=_depth(view))
        branch = branches.iloc[Params(ctx.triggered_id).number("branch", 0, len(branches) - 1, 0)]
        open_rows(view, branch["positions"], branch["rule"], "/compare")


def _depth(view: View) -> int:
    return view.params.number("depth", 1, MAX_DEPTH, 2)


def _draw(view: View, branches: pd.DataFrame) -> list[Any]:
    lines = [_line(at, branch) for at, branch in enumerate(branches.to_dict("records"))]
    rows, metric = html.Span("Rows", title=pair_name(view.pair)), TITLES[branches["metric"][0]]
    table = plain_table(("Branch", rows, metric, "Guess", ""), lines, "numbers why-branches")
    depths = {each: str(each) for each in range(1, MAX_DEPTH + 1)}
    controls = html.Div(segments(DEPTH, "Depth of the tree", depths, _depth(view)), className="controls")
    placed = branches.dropna(subset="N1")
    figure = branch_map(whole_problem(view), placed, view.scale, view.place_of(view.upload))
    about = "A branch of one class is solved, and has no place here."
    the_map = map_frame("why-branches", "Branches on the map", about, figure, height=420)
    return [html.Div([card("Branches", HELP, controls, table), the_map], className="columns")]


def _line(at: int, branch: dict[Any, Any]) -> tuple[Any, ...]:
    sizes = branch["rows_a"], branch["rows_b"]
    rule = html.Div([html.Span(at + 1, className="why-number"), html.Span(branch["rule"])])
    start = (rule, "{:,} vs {:,}".format(*sizes))
    if not min(sizes):
        return (*start, "", "", html.Span("One class", className="muted"))
    scores = (shown(branch["metric"], branch[name]) for name in ("held_out_score", "guess"))
    send = html.Button(
        "Compare", id={"type": SEND, "branch": at}, title=f"Compare classifiers on branch {at + 1}"
    )
    return (*start, *scores, send)
