"""Why the focused pair is hard, how sure that is, and what would make it easier."""

from collections.abc import Callable
from typing import Any

from dash import Dash, Input, html

from ....core.base.wording import pair_name
from ...server.address import link
from ...server.queue import Queue
from ...server.view import View
from ...widgets.notices import notice_list
from ...widgets.pair_picker import pair_picker
from ..page import Page
from . import chance, features, representations, rows, search, stability, subproblems, targets, what_if, words
from .common import PANEL

# Each tab's views, by their value of `tab` in the address. A tab opens on its first view.
TABS: dict[str, dict[str, tuple[str, Callable[[View], list[Any]]]]] = {
    "Rows": {"rows": ("Rows", rows.layout)},
    "Features": {
        "words": ("Telling words", words.layout),
        "features": ("Each alone", features.layout),
        "search": ("Feature search", search.layout),
    },
    "How sure": {
        "sure": ("Spread of the measures", stability.layout),
        "chance": ("Better than chance?", chance.layout),
    },
    "What if": {
        "what-if": ("Change the data", what_if.layout),
        "subproblems": ("Subproblems", subproblems.layout),
    },
    "Representations": {"representations": ("Representations", representations.layout)},
}
TAB_OF_VIEW = {name: title for title, views in TABS.items() for name in views}


def layout(view: View) -> list[Any]:
    if view.is_regression:
        return targets.layout(view)
    hidden = () if view.measurement.texts else ("words",)
    offered = {title: {n: v for n, v in each.items() if n not in hidden} for title, each in TABS.items()}
    current = view.params.choice("tab", TAB_OF_VIEW, "rows")
    current = "features" if current in hidden else current
    views = offered[TAB_OF_VIEW[current]]
    tabs = [
        link(title, tab=next(iter(each)), className="current" if each is views else "")
        for title, each in offered.items()
    ]
    within = [
        link(title, tab=name, className="current" if name == current else "")
        for name, (title, _) in views.items()
    ]
    head: list[Any] = [
        html.Nav(tabs, className="tabs"),
        html.Nav(within, className="why-views") if len(views) > 1 else None,
    ]
    if current != "representations":  # These are of all the classes.
        head.append(pair_picker(view) or html.Span(f"Classes {pair_name(view.pair)}", className="muted"))
    _, draw = views[current]
    doubts = [each for each in view.assessed.doubts if each.code == "possible-leak"]
    return [html.Div(head, className="why-head"), notice_list(doubts) if doubts else None, *draw(view)]


def register(app: Dash, queue: Queue) -> None:
    PANEL.register(app, queue)
    app.clientside_callback(
        "() => separatrix.refresh()", Input(PANEL.finished, "data"), prevent_initial_call=True
    )
    for tab in (rows, features, what_if, subproblems, representations, targets):
        tab.register(app, queue)


PAGE = Page("/why", "Why", layout, register)
