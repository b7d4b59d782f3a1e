"""The selected problems: their count, their table, and the one that was clicked."""

from typing import Any

import pandas as pd
from dash import Dash, Input, Output, State, dcc, html, no_update

from ....core.base.wording import number
from ....core.measures.catalogue import CATALOGUE, symbol
from ....core.reference.placing import OWN
from ....core.reference.tables import DESCRIPTION, REGRESSION_DESCRIPTION
from ...figures.points import clicked_problem
from ...figures.theme import kinds_of
from ...server.address import ADDRESS, link
from ...server.queue import Queue
from ...widgets.frame import card
from ...widgets.tables import csv_download, grid, grid_rows
from .plots import PAIR_CHANGED, PLOTS, SELECTION, Exploration, graph

TABLE, ROWS, IDS, CLICKED, PROBLEM = "problem-table", "problem-rows", "problem-ids", "clicked", "problem"


def bar(state: Exploration) -> html.Div:
    buttons = [
        html.Button("Reset", id="reset", disabled=True),
        html.Button("Download CSV", id="download-selection"),
    ]
    stores = [
        dcc.Store(id=SELECTION),
        dcc.Store(id=IDS, data=state.table.index.tolist()),
        dcc.Store(id=CLICKED),
        dcc.Download(id="selection-file"),
    ]
    count = html.Strong(id="selection-count", role="status")
    hint = html.Span("Drag in any plot to select; click a point to see it.", className="muted small")
    row = html.Div([count, *buttons], className="row")
    return html.Div([row, html.Div(hint, id=PROBLEM), *stores], className="selection-bar")


def table_card(state: Exploration) -> html.Section:
    table = grid(TABLE, _listed(state).iloc[:0], height=420)
    table.seen, table.rowClassRules = False, {"focused": "params.data.focused"}
    table.columnDefs[0] |= {"headerName": "Problem", "pinned": "left", "width": 220, "tooltipField": "c0"}
    return card(
        "Problems",
        "The selected problems, or all. The focused pair is marked, and your others follow it. "
        "Click a heading to sort, or a row to see it.",
        table,
        dcc.Store(id=ROWS),
    )


def register(app: Dash, queue: Queue) -> None:
    app.clientside_callback(
        "(rows, selection) => separatrix.selectedRows(rows, selection)",
        Output(TABLE, "rowData"),
        Input(ROWS, "data"),
        Input(SELECTION, "data"),
        prevent_initial_call=True,
    )
    app.clientside_callback(
        "(ids, selection) => separatrix.countSelected(ids, selection)",
        Output("selection-count", "children"),
        Output("reset", "disabled"),
        Input(IDS, "data"),
        Input(SELECTION, "data"),
    )
    app.clientside_callback(
        "clicks => separatrix.resetOrRestore(clicks)", Output(SELECTION, "data"), Input("reset", "n_clicks")
    )
    for name in PLOTS:
        app.clientside_callback(
            f"click => click && separatrix.set('{CLICKED}', {{data: click}})",
            Input(graph(name), "clickData"),
            prevent_initial_call=True,
        )
    app.clientside_callback(
        f"c => c && separatrix.set('{CLICKED}', {{data: {{points: [{{customdata: [c.rowId]}}]}}}})",
        Input(TABLE, "cellClicked"),
        prevent_initial_call=True,
    )

    @app.callback(
        Output(ROWS, "data"),
        Input(TABLE, "seen"),
        Input(PAIR_CHANGED, "data"),
        State(ADDRESS, "data"),
        prevent_initial_call=True,
    )
    def list_rows(is_seen: bool, _: Any, address: Any) -> Any:
        if not is_seen:
            return no_update
        state = Exploration.at(queue, address)
        focused = set(state.table.index[state.table["focused"]])
        return [row | {"focused": row["id"] in focused} for row in grid_rows(_listed(state))]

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
        facts = REGRESSION_DESCRIPTION if state.view.is_regression else DESCRIPTION
        listed = problems[[*facts, *state.available]].assign(upload=problems["owner_name"])
        return csv_download(listed, "problems.csv")


def selected(table: pd.DataFrame, selection: Any) -> pd.DataFrame:
    match selection:
        case {"ids": list(ids)}:
            return table[table.index.isin([each for each in ids if isinstance(each, str)])]
    return table


def _own_first(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values(["focused", "owner"], ascending=False, kind="stable")


def _listed(state: Exploration) -> pd.DataFrame:
    return _own_first(state.table)[["name", *state.available, "kind", "rows", "features"]].rename(
        columns=symbol
    )


def _problem(problem: "pd.Series[Any]", state: Exploration) -> list[Any]:
    is_own = problem["kind"] == OWN
    kind = (
        link(
            "Focus on this" if state.view.is_regression else "Focus on this pair",
            "/",
            **state.view.focus_on(problem),
        )
        if is_own
        else kinds_of(problem)[problem["kind"]].title
    )
    size = f" · {problem['rows']:,.0f} rows, {problem['features']:,.0f} features · "
    values = [
        html.Span(
            [html.Span(symbol(name), className="muted"), f" {number(problem[name])}"],
            title=CATALOGUE[name].title,
        )
        for name in state.available
    ]
    heading = [html.Div([html.Strong(problem["name"]), size, kind])]
    if pd.notna(problem["description"]):
        heading.append(html.Div(f"{problem['description']}. From {problem['credit']}.", className="small"))
    return [*heading, html.Div(values, className="row small")]
