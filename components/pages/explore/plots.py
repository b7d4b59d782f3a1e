"""The linked plots and their state. The server draws each unselected; assets/brushing.js paints the brush."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import pandas as pd
from dash import Dash, Input, Output, State, html, no_update

from ....core.base.params import Params
from ....core.classifiers.competence import colouring, colourings, panel_models
from ....core.measures.catalogue import PAPER, REGRESSION_MEASURES, resolve, symbol
from ....core.reference.projection import COMPONENTS
from ...figures.histograms import histograms_figure, histograms_height
from ...figures.maps import map_figure
from ...figures.matrix import FEW_MEASURES, matrix_figure
from ...figures.points import PointColours
from ...figures.theme import Figure
from ...server.address import ADDRESS, remember
from ...server.queue import Queue
from ...server.view import View
from ...widgets.controls import dropdown, measure_options
from ...widgets.frame import BRUSHES, ZOOMS, plot_frame

COLLECTIONS = {"paper": "The paper's", "wider": "Wider", "everyday": "Everyday"}
OPENING_MEASURES = ("F1", "L2", "N1", "T1")
# What a regression's plots open on instead.
COUNTERPARTS = {"F1": "C1", "L2": "L2", "N1": "S1", "N3": "S3", "T1": "T2"}
# Each map's two parameters, and what they are by default.
MAPS = {
    "pair": {"x": "N3", "y": "L2"},
    "second": {"x2": "F1", "y2": "T1"},
    "pca": {"px": "PC1", "py": "PC2"},
    "pca2": {"px2": "PC3", "py2": "PC4"},
}


@dataclass(frozen=True)
class Exploration:
    view: View
    params: Params

    @classmethod
    def at(cls, queue: Queue, address: Any) -> "Exploration":
        view = View(queue, address)
        return cls(view, view.params)

    @property
    def collection(self) -> str:
        return self.view.params.choice("collection", COLLECTIONS, "paper")

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.view.atlas(self.collection)

    @property
    def available(self) -> tuple[str, ...]:
        return REGRESSION_MEASURES if self.view.is_regression else resolve(self.view.measures)

    def usual(self, name: str) -> str:
        return (
            f"regression_{COUNTERPARTS[name]}" if self.view.is_regression and name in COUNTERPARTS else name
        )

    @property
    def log(self) -> bool:
        return self.params.choice("log", ("0", "1"), "1") == "1"

    @property
    def measures(self) -> list[str]:
        """Two at least, and no more than the browser draws in a second or two."""
        opening = tuple(map(self.usual, OPENING_MEASURES))
        chosen = self.params.several("m", self.available, opening)
        return list(dict.fromkeys([*chosen, *opening]))[: min(max(len(chosen), 2), len(PAPER))]

    @property
    def axis_options(self) -> dict[str, str]:
        return measure_options(self.available) | dict(zip(COMPONENTS, COMPONENTS, strict=True))

    def axes(self, map_name: str) -> list[str]:
        return [
            self.params.choice(key, self.axis_options, self.usual(default))
            for key, default in MAPS[map_name].items()
        ]

    @property
    def colour_options(self) -> dict[str, str]:
        return {
            "kind": "Kind",
            "source": "Source",
            "domain": "Domain",
            **({} if self.view.is_regression else colourings()),
            **measure_options(self.available),
        }

    @property
    def colour(self) -> str:
        return self.params.choice("colour", self.colour_options, "kind")

    @property
    def colouring(self) -> PointColours | None:
        if self.colour not in colourings():
            return None if self.colour == "kind" else PointColours(self.colour, self.table[self.colour])
        found = colouring(self.table, self.colour, *self.models)
        if found.palette == "binary":
            words = {1.0: f"{self.models[0]}: {found.high_label}", 0.0: found.low_label}
            return PointColours(found.title, found.values.map(words))
        return PointColours(found.title, found.values, diverging=found.palette == "diverging")

    @property
    def models(self) -> tuple[str, str]:
        known = panel_models()
        return self.params.choice("model", known, known[2]), self.params.choice("rival", known, known[4])


SELECTION, PAIR_CHANGED = "selection", "explore-pair-changed"
HEIGHT = 440
COLOURS = ("colour", "model", "rival")
MATRIX_CELL_PIXELS = 80
BRUSHING = "Drag a box or a lasso to select problems in every plot; click a point to see that problem. "
LOG_AXES = "On a log axis, zeros have a place of their own, and tiny values stand together at the mark ≤."
PCA = (
    "Principal components of the twelve standardised measures, fitted on the paper's 944 problems alone, or "
    "on the reference regressions."
)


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
        "These are the scatter matrix's measures. A drag takes whole bars, and your problems under them.",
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


def frame(name: str, state: Exploration, is_first: bool) -> html.Section:
    """The first plots come with the page, and the others are asked for as they come into view."""
    plot = PLOTS[name]
    controls: list[Any] = []
    if name in MAPS:
        for param, label, value in zip(MAPS[name], ("Across", "Up"), state.axes(name), strict=True):
            controls.append(dropdown(control(param), label, state.axis_options, value))
    elif name == "matrix":
        options = {name: symbol(name) for name in state.available}
        measures = dropdown(control("m"), "Measures (2 to 12)", options, state.measures, "wide", multi=True)
        controls = [measures, html.Button("All twelve", id="all-twelve")]
    return plot_frame(
        graph(name),
        plot.title,
        BRUSHING + plot.help,
        _drawn(name, state) if is_first else None,
        height=_height(name, state),
        controls=controls,
        buttons=(BRUSHES[:1] if name == "histograms" else BRUSHES) + ZOOMS,
        className=f"linked {name}",
        seen=is_first,
    )


def register(app: Dash, queue: Queue) -> None:
    for param in dict.fromkeys(param for plot in PLOTS.values() for param in plot.params):
        remember(app, {param: Input(control(param), "value")})
    for name in PLOTS:
        _register_plot(app, queue, name)
    app.clientside_callback(
        f"(clicks, options) => options.slice(0, {len(PAPER)}).map(option => option.value)",
        Output(control("m"), "value"),
        Input("all-twelve", "n_clicks"),
        State(control("m"), "options"),
        prevent_initial_call=True,
    )


def _register_plot(app: Dash, queue: Queue, name: str) -> None:
    plot = graph(name)

    @app.callback(
        Output(plot, "figure"),
        inputs={
            "values": {param: Input(control(param), "value") for param in PLOTS[name].params},
            "is_seen": Input(plot, "seen"),
            "pair_changed": Input(PAIR_CHANGED, "data"),
            "address": State(ADDRESS, "data"),
        },
        prevent_initial_call=True,
    )
    def redraw(values: dict[str, Any], is_seen: bool, pair_changed: Any, address: Any) -> Any:
        return _drawn(name, Exploration(View(queue, address), Params(values))) if is_seen else no_update

    app.clientside_callback(
        "selection => selection ?? null", Output(plot, "selection"), Input(SELECTION, "data")
    )
    app.clientside_callback(
        f"(event, figure) => separatrix.brushed('{plot}', event, figure)",
        Output(SELECTION, "data", allow_duplicate=True),
        Input(plot, "selectedData"),
        State(plot, "figure"),
        prevent_initial_call=True,
    )
    if name not in MAPS:
        app.clientside_callback(
            "figure => separatrix.roomFor(figure)",
            Output(plot, "style"),
            Output(plot, "className"),
            Input(plot, "figure"),
        )


def _is_crowded(name: str, state: Exploration) -> bool:
    return name == "matrix" and len(state.measures) > FEW_MEASURES


def _height(name: str, state: Exploration) -> int:
    if name == "histograms":
        return histograms_height(state.measures)
    return MATRIX_CELL_PIXELS * len(state.measures) if _is_crowded(name, state) else HEIGHT


def _drawn(name: str, state: Exploration) -> Figure:
    figure = PLOTS[name].draw(state)
    meta = figure["layout"].get("meta", {}) | {
        "height": _height(name, state),
        "crowded": _is_crowded(name, state),
    }
    # The zoom lasts for as long as the axes mean the same.
    axes = state.axes(name) if name in MAPS else state.measures
    figure["layout"] |= {"dragmode": "select", "uirevision": f"{axes}{state.log}", "meta": meta}
    return figure
