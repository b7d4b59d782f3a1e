"""Where the model fails: the rules, their places on the map, and the way into each."""

from typing import Any

from dash import ALL, Dash, Input, State, ctx, html

from ....core.base.params import Params
from ...figures.moves import branch_map
from ...server.address import ADDRESS
from ...server.queue import Queue
from ...server.subsets import open_rows
from ...server.view import View
from ...widgets.frame import ZOOMS, card, plot_frame
from ...widgets.pair_picker import pair_picker
from .tasks import Placed, stored_usage

OPEN = "model-open"
HELP = (
    "Each rule was found in one half of the rows and confirmed in the other. A segment is hard for one model "
    "only if our blend, or the nearest row within the segment, closes half of its gap to the other rows. "
    "Open makes a segment a data set of its own."
)
MAP_HELP = (
    "Each segment is measured as a problem of its own, among the faded reference problems. One that lacks a "
    "class of the pair has no place here. The map opens close up; Autoscale shows all of it."
)


def layout(view: View, found: Placed) -> Any:
    usage = found.usage
    if usage.segments.empty:
        return card(usage.title, HELP, html.P(usage.sentences[0], id="model-segments"))
    lines = [_line(at, sentence) for at, sentence in enumerate(usage.sentences)]
    rules = card(usage.title, HELP, html.Ol(lines, id="model-segments"))
    whole, picker = view.pairs.table.iloc[[view.pair_position]], pair_picker(view)
    if found.on_map.empty:
        return html.Div([rules, picker], className="stack")
    the_map = plot_frame(
        "model-map",
        "Segments on the map",
        MAP_HELP,
        branch_map(whole, found.on_map, view.scale, view.place_of(view.upload), "Segments"),
        height=300,
        controls=[picker] if picker else (),
        buttons=[*ZOOMS, "autoScale2d"],
    )
    return html.Div([rules, the_map], className="columns")


def register(app: Dash, queue: Queue) -> None:
    @app.callback(
        Input({"type": OPEN, "segment": ALL}, "n_clicks"), State(ADDRESS, "data"), prevent_initial_call=True
    )
    def open_segment(clicks: list[Any], address: Any) -> None:
        if not any(clicks):
            return
        view = View(queue, address)
        segments = stored_usage(view).segments
        segment = segments.iloc[Params(ctx.triggered_id).number("segment", 0, len(segments) - 1, 0)]
        open_rows(view, segment["positions"], segment["rule"], "/")


def _line(at: int, sentence: str) -> html.Li:
    button = html.Button(
        "Open", id={"type": OPEN, "segment": at}, title=f"Open segment {at + 1} as a data set"
    )
    return html.Li([html.Span(at + 1, className="why-number"), html.Span(sentence), button])
