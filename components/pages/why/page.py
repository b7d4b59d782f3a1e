"""Why the focused pair is hard, how sure that is, and what would make it easier."""

from typing import Any

from dash import Dash, Input, html

from ....core.base.wording import pair_name
from ...server.address import link
from ...server.queue import Queue
from ...server.view import View
from ...widgets.pair_picker import pair_picker
from ..page import Page
from . import chance, features, rows, search, stability, subproblems, what_if
from .common import PANEL

TABS = {
    "rows": ("Rows", rows.layout),
    "features": ("Features", features.layout),
    "sure": ("How sure", stability.layout),
    "chance": ("Better than chance?", chance.layout),
    "what-if": ("What if", what_if.layout),
    "search": ("Feature search", search.layout),
    "subproblems": ("Subproblems", subproblems.layout),
}


def layout(view: View) -> list[Any]:
    current = view.params.choice("tab", TABS, "rows")
    links = [link(title, tab=tab, className="current" * (tab == current)) for tab, (title, _) in TABS.items()]
    subject = pair_picker(view) or html.Span(f"Classes {pair_name(view.pair)}", className="muted")
    _, draw = TABS[current]
    return [html.Div([html.Nav(links, className="tabs"), subject], className="why-head"), *draw(view)]


def register(app: Dash, queue: Queue) -> None:
    PANEL.register(app, queue)
    app.clientside_callback(
        "() => separatrix.refresh()", Input(PANEL.finished, "data"), prevent_initial_call=True
    )
    for tab in (rows, features, what_if, subproblems):
        tab.register(app, queue)


PAGE = Page("/why", "Why", layout, register)
