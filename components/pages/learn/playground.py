"""The playground: make a problem, watch its measures and its place on the map, and take it away as a file."""

import io
import math
from dataclasses import asdict
from functools import cache
from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, no_update

from ....core.base.cells import to_csv
from ....core.base.errors import InputError
from ....core.base.params import Params
from ....core.learn.overlays import NOTES
from ....core.learn.recipe import BRUSH_RADIUS, DIALS, MAX_LENGTH, SHAPES, TOOLS, ShapeRecipe
from ....core.learn.solved import solve
from ....core.measures.catalogue import CATALOGUE, PAPER
from ...figures.journeys import backdrop
from ...figures.scene import empty_scene, thumbnail
from ...server.address import ADDRESS, link, navigate
from ...server.queue import Queue
from ...server.view import View
from ...widgets.frame import card
from ...widgets.tables import csv_download
from .live import Frame, attributes, choices, control_id, dial_control, live_plot, slot, stores
from .scenes import MAP_HELP, MAP_TITLE, SCENE_HELP, brief, scene, star_with_trail

DOWNLOAD, OPEN, FILE = "learn-download", "learn-open", "learn-file"


def takeaway_buttons() -> html.Div:
    buttons = [html.Button("Download CSV", id=DOWNLOAD), html.Button("Open as if uploaded", id=OPEN)]
    return html.Div([*buttons, dcc.Download(id=FILE)], className="row")


def register(app: Dash, queue: Queue) -> None:
    @app.callback(
        Output(FILE, "data"),
        Input(DOWNLOAD, "n_clicks"),
        Input(OPEN, "n_clicks"),
        State(ADDRESS, "data"),
        State(control_id(ALL), "value"),
        prevent_initial_call=True,
    )
    def take_away(downloads: Any, openings: Any, address: Any, values: Any) -> Any:
        if not (downloads or openings):
            return no_update
        controls = {control["id"]["learn"]: control.get("value") for control in ctx.states_list[1]}
        recipe = ShapeRecipe().updated(Params(controls))
        sample, name = recipe.sample(), f"playground-{recipe.shape}.csv"
        if not sample.has_both_classes:
            raise InputError("Paint at least one row of each class first.")
        if ctx.triggered_id == DOWNLOAD:
            return csv_download(sample.table(), name)
        file = to_csv(sample.table()).encode()
        upload = queue.store.add(name, io.BytesIO(file), len(file))
        # The playground measures with the default settings, and the same values should show there.
        navigate("/", **View(queue, address).data_with(upload), scale=None, seed=None)
        return no_update


PATH = "/learn"
DEFAULTS = asdict(ShapeRecipe()) | {"show": "N1", "tool": "a"}
MEASURES_HELP = (
    "Choose a measure to draw what it counts. "
    "Each bar is the share of the 944 reference problems that are easier by that measure."
)


def frame(params: Params) -> Frame:
    recipe = ShapeRecipe().updated(params)
    figure, overlay = scene(recipe, params.choice("show", PAPER, DEFAULTS["show"]))
    texts, bars = dict.fromkeys(PAPER, "–"), dict.fromkeys(PAPER, 0.0)
    if solved := solve(recipe):
        texts = {name: brief(value) for name, value in solved.values.items()}
        bars = {
            name: 0 if math.isnan(share) else round(share, 3) for name, share in solved.percentiles.items()
        }
    # A brush would miss rows that are not drawn at their x and y.
    idle = [*recipe.idle_dials, "tool"] if overlay.view else recipe.idle_dials
    brush = "Choose another measure to paint." if overlay.view else ""
    texts |= {"tally": overlay.tally, "brush": brush, "instead": overlay.instead}
    return Frame([figure, star_with_trail(recipe)], texts, bars, idle)


def layout(params: Params) -> html.Div:
    recipe = ShapeRecipe().updated(params)
    shown = params.choice("show", PAPER, DEFAULTS["show"])
    tiles = choices("show", "Measure to draw", {name: _tile(name) for name in PAPER}, shown, "tiles")
    notes = html.Div([_note(name) for name in PAPER], className="notes")
    return html.Div(
        [
            _controls(recipe),
            _canvas(recipe, params.choice("tool", TOOLS, DEFAULTS["tool"])),
            card("Its twelve measures", MEASURES_HELP, tiles, notes, className="readings"),
            live_plot(1, MAP_TITLE, MAP_HELP, backdrop(), className="place"),
            *stores(PATH, frame(params), DEFAULTS),
        ],
        className="playground",
    )


def _controls(recipe: ShapeRecipe) -> html.Section:
    shapes = choices("shape", "Shape", {name: _shape(name) for name in SHAPES}, recipe.shape, "shapes")
    dials = [dial_control(dial, getattr(recipe, name)) for name, dial in DIALS.items()]
    return html.Section([shapes, *dials], className="frame recipe")


@cache
def _shape(name: str) -> html.Span:
    return html.Span([html.Img(src=thumbnail(ShapeRecipe(name).sample()), alt=""), SHAPES[name].title])


def _canvas(recipe: ShapeRecipe, tool: str) -> html.Section:
    limits = attributes(data_radius=BRUSH_RADIUS, data_longest=MAX_LENGTH)
    tools = [
        choices("tool", "Brush", TOOLS, tool, "segments brushes"),
        slot("brush", "no-brush muted"),
        html.Button("Undo", id="learn-undo"),
        html.Button("Clear", id="learn-clear", title="Remove all that was painted"),
        html.Data(id=control_id("paint"), value=recipe.paint, className="paint", **limits),
    ]
    footer = html.Div([html.P(slot("tally"), className="tally", role="status"), takeaway_buttons()])
    return live_plot(
        0,
        "Your problem: paint on it",
        SCENE_HELP,
        empty_scene(),
        controls=tools,
        footer=footer,
        className="canvas",
    )


def _tile(name: str) -> html.Span:
    bar = html.Span(className="bar", **attributes(data_bar=name))
    return html.Span([html.B(name), slot(name), bar], title=CATALOGUE[name].title, className="tile")


def _note(name: str) -> html.Div:
    measure, note = CATALOGUE[name], NOTES[name]
    case = link("Show me", PATH, show=name, **note.case.params())
    return html.Div(
        [
            html.H3(
                [f"{name} · {measure.title} ", html.Span(f"{measure.harder} is harder", className="muted")]
            ),
            html.P(measure.formula, className="formula"),
            html.P([f"{measure.meaning} ", slot("instead", "instead"), html.Span(note.picture)]),
            html.P([html.B("Where it misleads. "), note.misleads, " ", case]),
        ],
        className="note",
        **attributes(data_note=name),
    )
