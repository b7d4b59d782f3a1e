"""What the score rests on, with a click to leave a column out."""

from typing import Any

from dash import ALL, Dash, Input, State, ctx, html

from ...report.parts import reliance_picture
from ...server.address import ADDRESS
from ...server.queue import Queue
from ...server.view import View
from ...widgets.bars import bars
from ...widgets.workspace import revise
from .doubts import changed

RELIANCE = "overview-reliance"


def layout(view: View) -> html.Section | None:
    if not (view.has_rows and (follow_up := view.results.follow_up)):
        return None
    if not (picture := reliance_picture(follow_up.reliance, view.assessed)):
        return None
    buttons = [_button(at, columns) for at, columns in enumerate(follow_up.reliance["columns"])]
    return html.Section(bars(picture, [html.I(), *buttons]), className="frame reliance")


def _button(at: int, columns: list[str]) -> html.Button:
    label: dict[str, Any] = {"aria-label": f"Leave out {', '.join(columns)}"}
    return html.Button("Leave out", id={"leave-out": at}, className="quiet", **label)


def register(app: Dash, queue: Queue) -> None:
    @app.callback(Input({"leave-out": ALL}, "n_clicks"), State(ADDRESS, "data"), prevent_initial_call=True)
    def leave_out(clicks: list[int | None], address: Any) -> None:
        view = View(queue, address)
        if any(clicks) and (follow_up := view.results.follow_up):
            columns = dict(enumerate(follow_up.reliance["columns"])).get(ctx.triggered_id["leave-out"], [])
            revise(view, changed(view.upload.choices, {"ignore": columns}))
