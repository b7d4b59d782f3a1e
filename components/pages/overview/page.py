"""The verdict and the map, and below them the profile and the pairs of classes."""

from typing import Any

from dash import Dash, Input, State, html

from ....core.reference.placing import OWN
from ...figures.maps import map_figure
from ...figures.points import clicked_problem
from ...server.address import ADDRESS, link, navigate
from ...server.queue import Queue
from ...server.view import View
from ...widgets.frame import plot_frame
from ..page import Page
from . import downloads, many_classes
from .profile import neighbours_card, profile_card
from .verdict import notices_card, verdict_card

MAP = "overview-map"
MAP_HELP = (
    "Every point is a problem of two classes, placed by the first two principal components of its twelve "
    "measures. Separable problems lie at the easy end, random labels at the hard end. Your problems are "
    "projected onto this map and never change it. Click one of them to focus on it."
)


def layout(view: View) -> list[Any]:
    table = view.atlas()
    the_map = plot_frame(
        MAP,
        f"Among {(table['kind'] != OWN).sum()} reference problems",
        MAP_HELP,
        map_figure(table, view.scale),
        height=390,
        footer=html.Div(link("Open the scatter matrix and linked views →", "/explore"), className="small"),
    )
    return [
        html.Div([verdict_card(view), the_map], className="columns narrow-wide"),
        notices_card(view),
        profile_card(view, table),
        many_classes.layout(view),
        html.Div([neighbours_card(view), downloads.layout(view)], className="columns"),
    ]


def register(app: Dash, queue: Queue) -> None:
    many_classes.register(app, queue)
    downloads.register(app, queue)

    @app.callback(Input(MAP, "clickData"), State(ADDRESS, "data"), prevent_initial_call=True)
    def focus_clicked(click: Any, address: Any) -> None:
        view = View(queue, address)
        problem = clicked_problem(click, view.atlas())
        if problem is not None and problem["kind"] == OWN:
            navigate(**view.focus_on(problem))


PAGE = Page("/", "Overview", layout, register, needs="pairs")
