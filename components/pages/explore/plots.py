"""The linked plots. The server draws each without a selection; assets/brushing.js paints that on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from dash import Dash, Input, Output, State, dcc, html

from ....core.base.params import Params
from ....core.measures.catalogue import PAPER
from ...figures.histograms import histograms_figure, histograms_height
from ...figures.maps import map_figure
from ...figures.matrix import FEW_MEASURES, matrix_figure
from ...figures.theme import Figure
from ...server.address import ADDRESS, remember
from ...server.queue import Queue
from ...server.view import View
from ...widgets.controls import dropdown
from ...widgets.frame import BRUSHES, ZOOMS, plot_frame
from .state import MAPS, Exploration

SELECTION = "selection"
HEIGHT = 440
COLOURS = ("colour", "model", "rival")
MATRIX_CELL_PIXELS = 80
BRUSHING = "Drag a box or a lasso to select problems in every plot; click a point to see that problem. "
LOG_AXES = "On a log axis, zeros have a place of their own, left of the smallest value."
PCA = "Principal components of the twelve standardised measures, fitted on the paper's 944 problems alone."


def control(param: str) -> str:
    return f"explore-{param}"


@dataclass(frozen=True)
class Plot:
    title: str
    help: str
    params: tuple[str, ...]
    draw: Callable[[Exploration], Figure]


def _map(name: str, state: Exploration) -> Figure:
    x, y = state.axes(name)
    return map_figure(state.table, state.view.scale, x, y, state.colouring, state.log)


def _map_plot(name: str, title: str, help_text: str) -> Plot:
    return Plot(title, help_text, (*MAPS[name], *COLOURS, "log"), partial(_map, name))


PLOTS = {
    "matrix": Plot(
        "Scatter matrix",
        LOG_AXES,
        ("m", *COLOURS, "log"),
        lambda state: matrix_figure(state.table, state.measures, state.colouring, state.log),
    ),
    "histograms": Plot(
        "Histograms",
        "These are the measures of the scatter matrix. Your problems stand on the baseline.",
        ("m", "log"),
        lambda state: histograms_figure(state.table, state.measures, state.log),
    ),
    "pair": _map_plot("pair", "Any two measures", LOG_AXES),
    "second": _map_plot("second", "Two more", LOG_AXES),
    "pca": _map_plot("pca", "Principal components", PCA),
    "pca2": _map_plot("pca2", "Further components", PCA),
}


def graph(name: str) -> str:
    return f"{name}-plot"


def frame(name: str, state: Exploration) -> html.Section:
    plot = PLOTS[name]
    controls: list[Any] = []
    if name in MAPS:
        for param, label, value in zip(MAPS[name], ("Across", "Up"), state.axes(name), strict=True):
            controls.append(dropdown(control(param), label, state.axis_options, value))
    elif name == "matrix":
        options = dict(zip(state.available, state.available, strict=True))
        measures = dropdown(control("m"), "Measures (2 to 12)", options, state.measures, True, "wide")
        controls = [measures, html.Button("All twelve", id="all-twelve")]
    return plot_frame(
        graph(name),
        plot.title,
        BRUSHING + plot.help,
        height=HEIGHT,
        controls=controls,
        footer=dcc.Store(id=f"{graph(name)}-figure", data=_drawn(name, state)),
        buttons=BRUSHES + ZOOMS,
        className=f"linked {name}",
    )


def register(app: Dash, queue: Queue) -> None:
    for param in dict.fromkeys(param for plot in PLOTS.values() for param in plot.params):
        remember(app, {param: Input(control(param), "value")})
    for name in PLOTS:
        _register_plot(app, queue, name)
    app.clientside_callback(
        f"() => {list(PAPER)}",
        Output(control("m"), "value"),
        Input("all-twelve", "n_clicks"),
        prevent_initial_call=True,
    )


def _register_plot(app: Dash, queue: Queue, name: str) -> None:
    plot, bare = graph(name), f"{graph(name)}-figure"

    @app.callback(
        Output(bare, "data"),
        inputs={
            "values": {param: Input(control(param), "value") for param in PLOTS[name].params},
            "address": State(ADDRESS, "data"),
        },
        prevent_initial_call=True,
    )
    def redraw(values: dict[str, Any], address: Any) -> Figure:
        return _drawn(name, Exploration(View(queue, address), Params(values)))

    app.clientside_callback(
        f"(figure, selection) => separatrix.paint('{plot}', figure, selection)",
        Output(plot, "figure"),
        Input(bare, "data"),
        Input(SELECTION, "data"),
    )
    app.clientside_callback(
        f"(event, figure) => separatrix.brushed('{SELECTION}', '{plot}', event, figure)",
        Input(plot, "selectedData"),
        State(bare, "data"),
        prevent_initial_call=True,
    )
    if name not in MAPS:
        app.clientside_callback(
            "({layout}) => [{height: layout.meta.height}, layout.meta.crowded ? 'plot crowded' : 'plot']",
            Output(plot, "style"),
            Output(plot, "className"),
            Input(bare, "data"),
        )


def _drawn(name: str, state: Exploration) -> Figure:
    figure = PLOTS[name].draw(state)
    crowded = name == "matrix" and len(state.measures) > FEW_MEASURES
    height = MATRIX_CELL_PIXELS * len(state.measures) if crowded else HEIGHT
    room = {
        "height": histograms_height(state.measures) if name == "histograms" else height,
        "crowded": crowded,
    }
    # The zoom lasts for as long as the axes mean the same.
    axes = state.axes(name) if name in MAPS else state.measures
    figure["layout"] |= {"dragmode": "select", "uirevision": f"{axes}{state.log}", "meta": room}
    return figure
