"""The selected problems: their count, their table, and the one that was clicked."""

from typing import Any

import pandas as pd
from dash import Dash, Input, Output, State, dcc, html, no_update

from ....core.base.wording import number
from ....core.measures.catalogue import CATALOGUE
from ....core.reference.placing import OWN
from ....core.reference.tables import DESCRIPTION
from ...figures.points import clicked_problem
from ...figures.theme import KINDS
from ...server.address import ADDRESS, link
from ...server.queue import Queue
from ...widgets.frame import card
from ...widgets.tables import csv_download, grid, grid_rows
from .plots import PLOTS, SELECTION, Exploration, graph

TABLE, ROWS, CLICKED, PROBLEM = "problem-table", "problem-rows", "clicked", "problem"


def bar() -> html.Div:
    buttons = [
        html.Button("Reset", id="reset", disabled=True),
        html.Button("Download CSV", id="download-selection"),
    ]
    stores = [dcc.Store(id=SELECTION), dcc.Store(id=CLICKED), dcc.Download(id="selection-file")]
    count = html.Strong(id="selection-count", role="status")
    hint = html.Span("Drag in any plot to select; click a point to see it.", className="muted small")
    row = html.Div([count, *buttons], className="row")
    return html.Div([row, html.Div(hint, id=PROBLEM), *stores], className="selection-bar")


def table_card(state: Exploration) -> html.Section:
    listed = _own_first(state.table)[["name", *state.available, "kind", "rows", "features"]]
    table = grid(TABLE, listed.iloc[:0], height=420)
    table.columnDefs[0] |= {"headerName": "Problem", "pinned": "left", "width": 220, "tooltipField": "c0"}
    return card(
        "Problems",
        "The selected problems, or all, with yours first. Click a heading to sort, or a row to see it.",
        table,
        dcc.Store(id=ROWS, data=grid_rows(listed)),
    )


def register(app: Dash, queue: Queue) -> None:
    app.clientside_callback(
        "(rows, selection) => separatrix.selectedRows(rows, selection)",
        Output(TABLE, "rowData"),
        Output("selection-count", "children"),
        Output("reset", "disabled"),
        Input(ROWS, "data"),
        Input(SELECTION, "data"),
    )
    app.clientside_callback(
        "() => ({ids: null, at: Date.now()})",
        Output(SELECTION, "data"),
        Input("reset", "n_clicks"),
        prevent_initial_call=True,
    )
    for name in PLOTS:
        app.clientside_callback(
            f"click => click && separatrix.set('{CLICKED}', {{data: click}})",
            Input(graph(name), "clickData"),
            prevent_initial_call=True,
        )
    app.clientside_callback(
        f"c => c && separatrix.set('{CLICKED}', {{data: {{points: [{{customdata: [Number(c.rowId)]}}]}}}})",
        Input(TABLE, "cellClicked"),
        prevent_initial_call=True,
    )

    @app.callback(
        Output(PROBLEM, "children"), Input(CLICKED, "data"), State(ADDRESS, "data"), prevent_initial_call=True
    )
    def show(click: Any, address: Any) -> Any:
        state = Exploration.at(queue, address)
        problem = clicked_problem(click, state.table)
        return no_update if problem is None else _problem(problem, state)

    @app.callback(
        Output("selection-file", "data"),
        Input("download-selection", "n_clicks"),
        State(SELECTION, "data"),
        State(ADDRESS, "data"),
        prevent_initial_call=True,
    )
    def download(_: int, selection: Any, address: Any) -> Any:
        state = Exploration.at(queue, address)
        problems = selected(_own_first(state.table), selection)
        return csv_download(problems[[*DESCRIPTION, *state.available]], "problems.csv")


def selected(table: pd.DataFrame, selection: Any) -> pd.DataFrame:
    match selection:
        case {"ids": list(ids)}:
            return table[table.index.isin([each for each in ids if isinstance(each, int)])]
    return table


def _own_first(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values("owner", ascending=False, kind="stable")


def _problem(problem: "pd.Series[Any]", state: Exploration) -> list[Any]:
    is_own = problem["kind"] == OWN
    kind = (
        link("Focus on this pair", "/", **state.view.focus_on(problem))
        if is_own
        else KINDS[problem["kind"]].title
    )
    size = f" · {problem['rows']:,.0f} rows, {problem['features']:,.0f} features · "
    values = [
        html.Span(
            [html.Span(name, className="muted"), f" {number(problem[name])}"], title=CATALOGUE[name].title
        )
        for name in state.available
    ]
    heading = [html.Div([html.Strong(problem["name"]), size, kind])]
    if pd.notna(problem["description"]):
        heading.append(html.Div(f"{problem['description']}. From {problem['credit']}.", className="small"))
    return [*heading, html.Div(values, className="row small")]
