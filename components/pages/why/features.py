"""The features tab: what each feature does alone."""

from typing import Any

from dash import Dash, Input, Output, State, dcc, html, no_update

from ....core.engine.metrics import TITLES
from ...figures.class_histograms import class_histograms
from ...figures.theme import CLASSES, Figure
from ...server.address import ADDRESS
from ...server.queue import Queue
from ...server.view import View
from ...widgets.frame import card, plot_frame
from ...widgets.tables import csv_download, grid
from .common import answered, once_answered, pair_of
from .tasks import FeatureList, job_for

TABLE, PLOT, EXPORT, DOWNLOAD = (f"why-features-{part}" for part in ("table", "plot", "export", "download"))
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


def layout(view: View) -> list[Any]:
    def draw(features: FeatureList) -> list[Any]:
        about = "Of the feature that is picked in the table. Each class sums to 100%, with its missing cells."
        best = features.names.index(features.table.index[0])
        picked = features.names[view.params.number("feature", 0, len(features.names) - 1, best)]
        rank = list(features.table.index).index(picked)
        plot = plot_frame(PLOT, "Class histograms", about, _figure(view, features, rank), height=420)
        return [html.Div([_table_card(features, rank), plot], className="columns wide-narrow")]

    return once_answered(view, job_for(view, "features"), draw)


def register(app: Dash, queue: Queue) -> None:
    address = State(ADDRESS, "data")
    app.clientside_callback(
        "picked => { if (picked?.length) separatrix.remember(['feature'], [picked[0].position]); }",
        Input(TABLE, "selectedRows"),
        prevent_initial_call=True,
    )

    @app.callback(Output(PLOT, "figure"), Input(TABLE, "selectedRows"), address, prevent_initial_call=True)
    def show_picked(picked: Any, at: Any) -> Any:
        view = View(queue, at)
        features: FeatureList = answered(view, "features")
        match picked:
            case [{"id": int(rank)}] if 0 <= rank < len(features.table):
                return _figure(view, features, rank)
        return no_update

    @app.callback(Output(DOWNLOAD, "data"), Input(EXPORT, "n_clicks"), address, prevent_initial_call=True)
    def export(clicks: Any, at: Any) -> Any:
        if not clicks:
            return no_update
        table = answered(View(queue, at), "features").table.reset_index()
        return csv_download(table.drop(columns=["edges", "histogram_a", "histogram_b"]), "features.csv")


def _table_card(features: FeatureList, picked: int) -> html.Section:
    lines = features.table.head(MOST_LISTED).reset_index()
    selection = {"mode": "singleRow", "checkboxes": False, "enableClickSelection": True}
    headers = HEADERS | {"score": f"{TITLES[lines['metric'][0]]} alone"}
    table = grid(
        TABLE, lines[list(HEADERS)].rename(columns=headers), 420, rowSelection=selection, rowHeight=36
    )
    table.columnDefs[0]["flex"] = 2
    # assets/why.js draws the small histograms.
    drawn = {
        "cellRenderer": "ClassHistograms",
        "cellRendererParams": {"colours": [c.colour for c in CLASSES]},
    }
    column = {
        "field": "counts",
        "headerName": "Histograms",
        "minWidth": 150,
        "flex": 2,
        "cellDataType": False,
    }
    table.columnDefs.append(column | drawn | {"sortable": False})
    positions = {name: at for at, name in enumerate(features.names)}
    for row, line in zip(table.rowData, lines.to_dict("records"), strict=True):
        counts = [line[f"histogram_{side}"] for side in "ab"]
        if line["missing_a"] or line["missing_b"]:
            counts = [[*each, line[f"missing_{side}"]] for each, side in zip(counts, "ab", strict=True)]
        row |= {"counts": counts, "position": positions[line["feature"]]}
    table.selectedRows = table.rowData[picked : picked + 1]
    if picked and table.selectedRows:
        table.scrollTo = {"rowId": str(picked), "rowPosition": "middle"}
    export = html.Button("CSV", id=EXPORT, className="quiet", title="Download all the features")
    title = "Each feature alone, best first"
    if len(lines) < len(features.table):
        title = f"The best {MOST_LISTED:,} of {len(features.table):,} features"
    return card(title, HELP, table, dcc.Download(id=DOWNLOAD), tools=[export])


def _figure(view: View, features: FeatureList, rank: int) -> Figure:
    line = features.table.iloc[rank]
    return class_histograms(line, pair_of(view), features.levels.get(str(line.name), ()))
