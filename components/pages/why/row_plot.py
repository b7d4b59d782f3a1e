"""The plot of the rows tab, and the controls that choose its axes and colours."""

from typing import Any

import pandas as pd
from dash import html

from ....core.base.params import Params
from ....core.data.encoding import read_column
from ...figures.data_view import data_view, plane_line
from ...figures.theme import Figure
from ...server.job import Source
from ...server.view import View
from ...widgets.controls import dropdown, segments
from ...widgets.frame import BRUSHES, ZOOMS, plot_frame
from .common import pair_of
from .tasks import Levels, Rows

PLOT = "why-rows"
# The address's parameters, and the controls that set them.
CONTROLS = {name: f"why-{name}" for name in ("axes", "x", "y", "colour")}
CHOSEN = "why-chosen-features"
VIEWS = {"best": "Best pair", "pca": "PCA", "plane": "Plane", "features": "Choose"}
COLOURS = {"class": "Class", "hardness": "Hardness"}
MOST_DRAWN, ALWAYS_DRAWN = 20_000, 500
HELP = (
    "Each point is a row of the focused pair. Drag to brush rows and list them; click a line of the table to "
    "see that row with its nearest friend and enemy, which are found in all the features, not these two. "
    "Hardness, from 0 to 1, blends how far a row's neighbours and the best plane disagree with its label. "
    "“Best pair” shows the two features in which neighbours agree most. “Plane” shows the distance from the "
    "best straight boundary."
)


def settings(params: Params, rows: Rows) -> dict[str, Any]:
    last = len(rows.columns) - 1
    axes = params.choice("axes", VIEWS, "best")
    return {
        "axes": axes if axes in (*rows.views, "features") else "best",  # Not every pair has a plane to show.
        "x": params.number("x", 0, last, 0),
        "y": params.number("y", 0, last, min(1, last)),
        "colour": params.choice("colour", COLOURS, "class"),
    }


def layout(view: View, rows: Rows, brushed: list[int] | None, focus: int) -> html.Section:
    chosen, columns = settings(view.params, rows), dict(enumerate(rows.columns))
    views = {key: title for key, title in VIEWS.items() if key in (*rows.views, "features")}
    two_features = [
        dropdown(CONTROLS["x"], "Across", columns, chosen["x"]),
        dropdown(CONTROLS["y"], "Up", columns, chosen["y"]),
    ]
    controls = [
        segments(CONTROLS["axes"], "View", views, chosen["axes"]),
        segments(CONTROLS["colour"], "Colour", COLOURS, chosen["colour"]),
        html.Div(two_features, id=CHOSEN, className="controls", hidden=chosen["axes"] != "features"),
    ]
    drawn = figure(view, rows, chosen, brushed, focus)
    title = "The rows"
    if len(rows.table) > MOST_DRAWN:
        title = f"The {ALWAYS_DRAWN} hardest rows, and a sample of the rest"
    return plot_frame(PLOT, title, HELP, drawn, height=370, controls=controls, buttons=BRUSHES + ZOOMS)


def figure(
    view: View, rows: Rows, chosen: dict[str, Any], brushed: list[int] | None, focus: int | None = None
) -> Figure:
    if chosen["axes"] == "features":
        places, levels = _two_columns(view, rows, (chosen["x"], chosen["y"]))
    else:
        places, levels = rows.views[chosen["axes"]], rows.levels
    drawn = data_view(
        places, _drawable(rows, focus), pair_of(view), levels, chosen["colour"] == "hardness", brushed, focus
    )
    # The zoom lasts while the axes do. The brush's outline never does: it would overrule the brushed rows.
    revision = f"{view.upload.token} {view.pair_position} {view.scale} {list(places)}"
    for axis in ("xaxis", "yaxis"):
        drawn["layout"][axis]["uirevision"] = revision
    drawn["layout"] |= {"selections": [], "shapes": [plane_line()] if chosen["axes"] == "plane" else []}
    return drawn


def _drawable(rows: Rows, focus: int | None) -> pd.DataFrame:
    """A view's rows are in shuffled order, so its first ones are a sample."""
    sample = rows.views["pca"].index[:MOST_DRAWN].union(rows.table.index[:ALWAYS_DRAWN])
    return rows.table[rows.table.index.isin(sample) | (rows.table.index == focus)]


def _two_columns(view: View, rows: Rows, positions: tuple[int, int]) -> tuple[pd.DataFrame, Levels]:
    """Read afresh, so that the job's result need not hold a copy of the data."""
    data = Source(view.store, view.upload).dataset()
    X = data.X
    if not X.shape[1]:
        X = pd.DataFrame(data.reduced.points, data.encoded().rows).reindex(range(len(X)))
    columns = [read_column(rows.columns[at], X.iloc[:, at]).filled() for at in positions]
    places = pd.concat([pd.Series(column.values, name=column.name) for column in columns], axis=1)
    return places.iloc[rows.table.index], {column.name: column.levels for column in columns if column.levels}
