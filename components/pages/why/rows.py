"""The rows tab: the data itself, linked to the list of the likeliest wrong labels."""

from typing import Any

import pandas as pd
from dash import Dash, Input, Output, State, ctx, dcc, html, no_update

from ....core.base.params import Params
from ...figures.theme import Figure
from ...server.address import ADDRESS, navigate, remember
from ...server.queue import Queue
from ...server.view import View
from ...widgets.frame import card
from ...widgets.tables import csv_download, grid, grid_rows
from . import brushes, row_plot
from .common import answered, once_answered
from .tasks import Rows, job_for

TABLE, BRUSHED, COUNT = "why-table", "why-brushed", "why-count"
RESET, CONFINE, EXPORT, DOWNLOAD = "why-reset", "why-confine", "why-export", "why-download"
MOST_LISTED = 500
HEADERS = {
    "row": "Row",
    "id": "Id",
    "label": "Label",
    "hardness": "Hardness",
    "disagreement": "Disagree",
    "wrong_side": "Wrong side",
    "boundary": "Boundary",
    "friend": "Friend",
    "enemy": "Enemy",
}
WIDTHS = {"Row": 62, "Id": 90, "Label": 90}
HELP = (
    "Hardness runs from 0 to 1. It blends the share of a row's ten nearest neighbours that disagree with its "
    "label and the doubt of the best plane, each by how well it does on this problem. “Wrong side” is the "
    "distance beyond that plane. A row is on the boundary when the spanning tree joins it to the other "
    "class. Friend and enemy are the nearest rows of its own and the other class. Rows are numbered as in "
    "your file. A hard row may be mislabelled, or just unusual."
)


def layout(view: View) -> list[Any]:
    brushed = brushes.named_by(view)

    def draw(rows: Rows) -> list[Any]:
        cards = [row_plot.layout(view, rows, brushed), _table_card(rows, brushed)]
        return [html.Div(cards, className="columns why-linked")]

    return once_answered(view, job_for(view, "rows"), draw)


def register(app: Dash, queue: Queue) -> None:
    controls = {name: Input(control, "value") for name, control in row_plot.CONTROLS.items()}
    brush, address = State(BRUSHED, "data"), State(ADDRESS, "data")
    remember(app, controls)
    app.clientside_callback(
        "axes => axes !== 'features'", Output(row_plot.CHOSEN, "hidden"), controls["axes"]
    )
    app.clientside_callback(
        "selected => separatrix.brushedRows(selected)",
        Output(BRUSHED, "data"),
        Input(row_plot.PLOT, "selectedData"),
        Input(RESET, "n_clicks"),
        prevent_initial_call=True,
    )
    app.clientside_callback(
        "rows => [!rows, !rows?.length]",
        Output(RESET, "disabled"),
        Output(CONFINE, "disabled"),
        Input(BRUSHED, "data"),
    )

    @app.callback(
        output=Output(row_plot.PLOT, "figure"),
        inputs={
            "values": controls,
            "picked": Input(TABLE, "selectedRows"),
            "_reset": Input(RESET, "n_clicks"),
        },
        state={"brushed": brush, "at": address},
        prevent_initial_call=True,
    )
    def redraw(values: dict[str, Any], picked: Any, _reset: Any, brushed: Any, at: Any) -> Figure:
        view = View(queue, at)
        rows: Rows = answered(view, "rows")
        chosen = row_plot.settings(Params(values), rows)
        kept = None if ctx.triggered_id == RESET else brushes.checked(brushed)
        return row_plot.figure(view, rows, chosen, kept, _picked_row(picked, rows))

    @app.callback(
        Output(TABLE, "rowData"),
        Output(COUNT, "children"),
        Input(BRUSHED, "data"),
        address,
        prevent_initial_call=True,
    )
    def list_brushed(brushed: Any, at: Any) -> tuple[list[dict[Any, Any]], str]:
        rows: Rows = answered(View(queue, at), "rows")
        positions = brushes.checked(brushed)
        return grid_rows(_listed(rows, positions)), _count(rows, positions)

    @app.callback(
        Output(DOWNLOAD, "data"), Input(EXPORT, "n_clicks"), brush, address, prevent_initial_call=True
    )
    def export(clicks: Any, brushed: Any, at: Any) -> Any:
        if not clicks:
            return no_update
        return csv_download(
            _as_in_file(answered(View(queue, at), "rows"), brushes.checked(brushed)), "rows.csv"
        )

    @app.callback(Input(CONFINE, "n_clicks"), brush, address, prevent_initial_call=True)
    def confine(clicks: Any, brushed: Any, at: Any) -> None:
        if clicks and (positions := brushes.checked(brushed)):
            navigate("/why", tab="what-if", brushed=brushes.keep(View(queue, at), positions))


def _table_card(rows: Rows, brushed: list[int] | None) -> html.Section:
    selection = {"mode": "singleRow", "checkboxes": False, "enableClickSelection": True}
    table = grid(TABLE, _listed(rows, brushed), height=385, rowSelection=selection)
    for column in table.columnDefs:
        column["minWidth"] = WIDTHS.get(column["headerName"], 32 + 6.3 * len(column["headerName"]))
    actions = [
        html.Span(_count(rows, brushed), id=COUNT, className="why-count", role="status"),
        html.Button("What if only these?", id=CONFINE, disabled=True),
        html.Button("Reset", id=RESET, disabled=True),
    ]
    return card(
        "Likeliest wrong labels",
        HELP,
        html.Div(actions, className="row why-actions"),
        table,
        dcc.Store(id=BRUSHED, data=brushed),
        dcc.Download(id=DOWNLOAD),
        tools=[html.Button("CSV", id=EXPORT, className="quiet", title="Download the brushed rows, or all")],
    )


def _as_in_file(rows: Rows, brushed: list[int] | None) -> pd.DataFrame:
    """With friends and enemies by the file's row numbers."""
    table = rows.table if brushed is None else rows.table[rows.table.index.isin(brushed)]
    numbers = {name: table[name].map(rows.table["row"]).astype("Int64") for name in ("friend", "enemy")}
    return table.assign(**numbers)[
        [*filter(table.__contains__, HEADERS), "friend_distance", "enemy_distance"]
    ]


def _listed(rows: Rows, brushed: list[int] | None) -> pd.DataFrame:
    table = _as_in_file(rows, brushed).head(MOST_LISTED).round({"hardness": 2, "disagreement": 2})
    table["boundary"] = table["boundary"].map({True: "yes", False: "no"})
    return table.filter(list(HEADERS)).rename(columns=HEADERS)


def _count(rows: Rows, brushed: list[int] | None) -> str:
    total = len(rows.table)
    count = total if brushed is None else int(rows.table.index.isin(brushed).sum())
    words = f"{total:,} rows" if brushed is None else f"{count:,} of {total:,} rows brushed"
    return words + (f"; the hardest {MOST_LISTED} are listed" if count > MOST_LISTED else "")


def _picked_row(picked: Any, rows: Rows) -> int | None:
    match picked:
        case [{"id": int(position)}] if position in rows.table.index:
            return position
    return None
