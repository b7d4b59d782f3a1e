"""Every view of the reference problems, linked by one selection."""

from typing import Any

from dash import Dash, Input, Output, State, html

from ....core.reference.projection import projection
from ...figures.loadings import loadings_figure
from ...server.address import ADDRESS, drive
from ...server.queue import Queue
from ...server.view import View
from ...widgets.controls import dropdown, segments
from ...widgets.frame import plot_frame
from ...widgets.pair_picker import pair_follower, pair_picker
from ...widgets.workspace import SCALINGS
from ..page import Page
from . import classifiers, plots, selection
from .plots import COLLECTIONS, PAIR_CHANGED, Exploration, control

# Which cards go first, for a link that is about one view.
LEADS = {
    "matrix": ["matrix", "pair"],
    "pair": ["pair", "second"],
    "histograms": ["histograms", "matrix"],
    "pca": ["pca", "pca2"],
}


def layout(view: View) -> list[Any]:
    state = Exploration(view, view.params)
    second = ["second"] if "x2" in view.params else []
    names = ["matrix", "pair", *second, "pca", "pca2", "histograms"]
    first = [name for name in LEADS[view.params.choice("view", LEADS, "matrix")] if name in names]
    loadings = plot_frame(
        "loadings-plot",
        "Loadings and variance",
        "How much each measure weighs in each component. Under its name is its share of the variance.",
        loadings_figure(projection(view.scale)),
        buttons=(),
    )
    frames = [plots.frame(name, state, name in first) for name in dict.fromkeys(first + names)]
    table = selection.table_card(state)
    return [
        _controls(state),
        selection.bar(state),
        html.Div([*frames, loadings], className="columns linked-views"),
        table
        if view.is_regression
        else html.Div([table, classifiers.region_card()], className="columns wide-narrow"),
        pair_follower(PAIR_CHANGED),
    ]


def register(app: Dash, queue: Queue) -> None:
    plots.register(app, queue)
    selection.register(app, queue)
    classifiers.register(app, queue)
    for param in ("collection", "scale", "measures"):
        drive(app, param, Input(control(param), "value"))

    @app.callback(
        Output(control("pair"), "children"),
        Input(PAIR_CHANGED, "data"),
        State(ADDRESS, "data"),
        prevent_initial_call=True,
    )
    def show_pair(_: Any, address: Any) -> Any:
        """For Back. Setting the picker's value would count as a new choice."""
        return pair_picker(View(queue, address))


def _controls(state: Exploration) -> html.Div:
    view = state.view
    controls = [
        dropdown(control("colour"), "Colour by", state.colour_options, state.colour),
        *classifiers.model_controls(state),
        html.Div(pair_picker(view), id=control("pair"), style={"display": "contents"}),
        segments(control("log"), "Axes", {"1": "Log", "0": "Linear"}, str(int(state.log))),
    ]
    if not view.is_regression:
        controls += [
            dropdown(control("scale"), "Features", SCALINGS, view.scale),
            segments(control("collection"), "Collection", COLLECTIONS, state.collection),
            segments(control("measures"), "Measures", {"paper": "12", "all": "+ survey's 22"}, view.measures),
        ]
    return html.Div(controls, className="controls")


PAGE = Page("/explore", "Explore", layout, register, needs="pairs")
