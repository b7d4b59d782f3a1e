"""The features tab: what each feature does alone."""

from typing import Any

import pandas as pd
from dash import Dash, Input, Output, State, html, no_update

from ....core.engine.metrics import TITLES
from ...figures.class_histograms import class_histograms
from ...figures.theme import CLASSES, Figure
from ...server.address import ADDRESS
from ...server.queue import Queue
from ...server.view import View
from ...widgets.frame import card, plot_frame
from .common import answered, answering, export_tools, pair_of, picked_among, picking_grid, register_export
from .tasks import FeatureList

TAB, TABLE, PLOT = "why-features", "why-features-table", "why-features-plot"
HEADERS = {name: name.title() for name in ("feature", "score", "fisher", "overlap", "efficiency")}
MOST_LISTED = 2_000
HELP = (
    "The features are ranked by the score of a rule on each alone, on held-out rows. Missing cells count as "
    "a value of their own, and are the last bar of a small histogram. "
    "The Fisher ratio is the squared gap between the class means over the sum of their variances. Overlap is "
    "the share of the feature's range that both classes cover. Efficiency is the share of rows outside that "
    "overlap. F1 is the largest ratio, F2 the product of the overlaps and F3 the largest efficiency. "
    "Features that only work together look useless here; the feature search finds them."
)


@answering("features")
def layout(view: View, features: FeatureList) -> list[Any]:
    about = "Of the feature that is picked in the table. Each class sums to 100%, with its missing cells."
    best = features.names.index(features.table.index[0])
    picked = features.names[view.params.number("feature", 0, len(features.names) - 1, best)]
    rank = list(features.table.index).index(picked)
    plot = plot_frame(PLOT, "Class histograms", about, _figure(view, features, rank), height=420)
    return [html.Div([_table_card(features, rank), plot], className="columns wide-narrow")]


def register(app: Dash, queue: Queue) -> None:
    address = State(ADDRESS, "data")
    register_export(app, queue, TAB, "features.csv", _exported)
    app.clientside_callback(
        "picked => { if (picked?.length) separatrix.remember(['feature'], [picked[0].position]); }",
        Input(TABLE, "selectedRows"),
        prevent_initial_call=True,
    )

    @app.callback(Output(PLOT, "figure"), Input(TABLE, "selectedRows"), address, prevent_initial_call=True)
    def show_picked(picked: Any, at: Any) -> Any:
        view = View(queue, at)
        features: FeatureList = answered(view, "features")
        rank = picked_among(picked, range(len(features.table)))
        return no_update if rank is None else _figure(view, features, rank)


def _exported(view: View) -> pd.DataFrame:
    features: FeatureList = answered(view, "features")
    return features.table.reset_index().drop(columns=["edges", "histogram_a", "histogram_b"])


def _table_card(features: FeatureList, picked: int) -> html.Section:
    lines = features.table.head(MOST_LISTED).reset_index()
    headers = HEADERS | {"score": f"{TITLES[lines['metric'][0]]} alone"}
    table = picking_grid(TABLE, lines[list(HEADERS)].rename(columns=headers), picked, 420, rowHeight=36)
    table.columnDefs[0]["flex"] = 2
    column = {"field": "counts", "headerName": "Histograms", "minWidth": 150, "flex": 2, "sortable": False}
    # assets/why.js draws the small histograms.
    drawn = {
        "cellRenderer": "ClassHistograms",
        "cellRendererParams": {"colours": [c.colour for c in CLASSES]},
    }
    table.columnDefs.append(column | drawn | {"cellDataType": False})
    positions = {name: at for at, name in enumerate(features.names)}
    for row, line in zip(table.rowData, lines.to_dict("records"), strict=True):
        counts = [line[f"histogram_{side}"] for side in "ab"]
        if line["missing_a"] or line["missing_b"]:
            counts = [[*each, line[f"missing_{side}"]] for each, side in zip(counts, "ab", strict=True)]
        row |= {"counts": counts, "position": positions[line["feature"]]}
    title = "Each feature alone, best first"
    if len(lines) < len(features.table):
        title = f"The best {MOST_LISTED:,} of {len(features.table):,} features"
    return card(title, HELP, table, tools=export_tools(TAB, "Download all the features"))


def _figure(view: View, features: FeatureList, rank: int) -> Figure:
    line = features.table.iloc[rank]
    return class_histograms(line, pair_of(view), features.levels.get(str(line.name), ()))
