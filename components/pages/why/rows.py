"""The rows tab: the data itself, linked to the list of the likeliest wrong labels."""

from dataclasses import replace
from typing import Any

import pandas as pd
from dash import Dash, Input, Output, State, ctx, dcc, html, no_update

from ....core.base.errors import InputError
from ....core.base.params import Params
from ....core.diagnosis.suspects import as_in_file
from ...report.parts import suspect_cells
from ...server.address import ADDRESS, navigate, remember
from ...server.queue import Queue
from ...server.tasks import Ranking, ranking_job
from ...server.view import View
from ...widgets.frame import card
from ...widgets.notices import callout
from ...widgets.tables import grid_rows
from . import brushes, row_plot
from .common import (
    EXPIRED,
    PANEL,
    answered,
    answering,
    export_tools,
    pair_of,
    picked_among,
    picking_grid,
    register_export,
)
from .tasks import Rows

TABLE, BRUSHED, COUNT = "why-table", "why-brushed", "why-count"
RESET, CONFINE, NAMED = "why-reset", "why-confine", "why-brush-name"
MOST_LISTED = 500
WIDTHS = {"Row": 62, "Id": 90, "Label": 90, "Suggested": 100}
HELP = (
    "One ranking of the rows of all classes. The doubt is one minus the probability that models which never "
    "saw the row give to its label, and “Suggested” is the label that they would give it. Friend and enemy "
    "are the nearest rows of its own and of another class, and a row is on the boundary when the spanning "
    "tree joins it to another class. Rows are numbered as in your file. Click one to see it in the plot. "
    "A doubted row may be mislabelled, or just unusual."
)


@answering("rows")
def layout(view: View, rows: Rows) -> list[Any]:
    job, brushed = ranking_job(view.upload, view.seed, view.effort), brushes.named_by(view)
    if (ranking := view.queue.result(job)) is None:
        return [PANEL.layout(view.queue.offer(job))]
    focus = view.params.number("row", -1, 2**31, -1)
    if focus not in ranking.table.index or _pair_to_show(view, ranking, focus) != view.pair_position:
        focus = -1  # Or its line, drawn as picked, would lead away from the pair that was asked for.
    plot = row_plot.layout(view, _with_kin(rows, ranking), brushed, focus)
    return [html.Div([plot, _table_card(rows, ranking, brushed, focus)], className="columns why-linked")]


def register(app: Dash, queue: Queue) -> None:
    controls = {name: Input(control, "value") for name, control in row_plot.CONTROLS.items()}
    brush, address = State(BRUSHED, "data"), State(ADDRESS, "data")
    remember(app, controls)
    register_export(app, queue, "why", "rows.csv", _exported, brush)
    app.clientside_callback(
        "picked => separatrix.remember(['row'], [picked?.[0]?.id])",
        Input(TABLE, "selectedRows"),
        prevent_initial_call=True,
    )
    app.clientside_callback(
        "named => { if (named) separatrix.remember(Object.keys(named), Object.values(named)); }",
        Input(NAMED, "data"),
        prevent_initial_call=True,
    )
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
    def redraw(values: dict[str, Any], picked: Any, _reset: Any, brushed: Any, at: Any) -> Any:
        view = View(queue, at)
        rows, ranking = _answers(view)
        focus = picked_among(picked, ranking.table.index)
        if ctx.triggered_id == TABLE and focus is not None:
            pair = _pair_to_show(view, ranking, focus)
            if pair != view.pair_position:
                navigate(pair=pair, row=focus, brushed=None)
                return no_update
        kept = None if ctx.triggered_id == RESET else brushes.checked(brushed)
        chosen = row_plot.settings(Params(values), rows)
        return row_plot.figure(view, _with_kin(rows, ranking), chosen, kept, focus)

    @app.callback(
        Output(TABLE, "rowData"),
        Output(COUNT, "children"),
        Output(NAMED, "data"),
        Input(BRUSHED, "data"),
        address,
        prevent_initial_call=True,
    )
    def list_brushed(brushed: Any, at: Any) -> tuple[Any, ...]:
        view = View(queue, at)
        (rows, ranking), positions = _answers(view), brushes.checked(brushed)
        lines = grid_rows(listed_lines(ranking, positions))
        return lines, _count(rows, ranking, positions), _named(view, positions)

    @app.callback(Input(CONFINE, "n_clicks"), brush, address, prevent_initial_call=True)
    def confine(clicks: Any, brushed: Any, at: Any) -> None:
        if clicks and (positions := brushes.checked(brushed)):
            navigate(tab="what-if", **_named(View(queue, at), positions))


def _named(view: View, positions: list[int] | None) -> dict[str, Any]:
    """For the address. It names the pair too, since another scale or sample can make another the hardest."""
    if not positions:
        return {"brushed": None}
    return {"brushed": brushes.keep(view, positions), "pair": view.pair_position}


def _exported(view: View, brushed: Any) -> pd.DataFrame:
    _, ranking = _answers(view)
    return as_in_file(ranking.table, _among(ranking, brushes.checked(brushed)))


def _answers(view: View) -> tuple[Rows, Ranking]:
    if (ranking := view.queue.result(ranking_job(view.upload, view.seed, view.effort))) is None:
        raise InputError(EXPIRED)
    return answered(view, "rows"), ranking


def _with_kin(rows: Rows, ranking: Ranking) -> Rows:
    """The plot points at the friend and enemy that the list names."""
    if ranking.refusal:
        return rows
    kin = ranking.table[["friend", "enemy"]].reindex(rows.table.index)
    return replace(rows, table=rows.table.assign(**kin))


def _pair_to_show(view: View, ranking: Ranking, position: int) -> int:
    """The row's own class, with the one that it is taken for or else lies nearest to."""
    table, shown = ranking.table, pair_of(view)
    label, suggested, enemy = (table[name][position] for name in ("label", "suggested", "enemy"))
    suggested = label if pd.isna(suggested) else suggested
    if pd.isna(label) or (label == suggested and label in shown):
        return view.pair_position
    if label == suggested:
        suggested = shown[0] if pd.isna(enemy) else table["label"][enemy]
    return view.pairs.position((label, suggested))


def _table_card(rows: Rows, ranking: Ranking, brushed: list[int] | None, focus: int) -> html.Section:
    table = picking_grid(TABLE, listed_lines(ranking, brushed), focus, height=385)
    for column in table.columnDefs:
        column["minWidth"] = WIDTHS.get(column["headerName"], 32 + 6.3 * len(column["headerName"]))
        column |= {"minWidth": 260, "flex": 4} if column["headerName"] == "Text" else {}
        if column["headerName"] in ("Label", "Suggested", "Text"):
            column["tooltipField"] = column["field"]
    actions = [
        html.Span(_count(rows, ranking, brushed), id=COUNT, className="why-count", role="status"),
        html.Button("What if only these?", id=CONFINE, disabled=True),
        html.Button("Reset", id=RESET, disabled=True),
    ]
    return card(
        "Likeliest wrong labels",
        HELP,
        callout(f"The rows are not ranked. {ranking.refusal}") if ranking.refusal else None,
        html.Div(actions, className="row why-actions"),
        table,
        dcc.Store(id=BRUSHED, data=brushed),
        dcc.Store(id=NAMED),
        tools=export_tools("why", "Download the brushed rows, or all"),
    )


def _among(ranking: Ranking, brushed: list[int] | None) -> pd.DataFrame:
    return ranking.table if brushed is None else ranking.table[ranking.table.index.isin(brushed)]


def listed_lines(ranking: Ranking, brushed: list[int] | None) -> pd.DataFrame:
    return suspect_cells(as_in_file(ranking.table, _among(ranking, brushed).head(MOST_LISTED)))


def _count(rows: Rows, ranking: Ranking, brushed: list[int] | None) -> str:
    return count_of(_among(ranking, brushed), None if brushed is None else len(rows.table))


def count_of(lines: pd.DataFrame, brushed_among: int | None = None) -> str:
    words = (
        f"{len(lines):,} rows"
        if brushed_among is None
        else f"{len(lines):,} of {brushed_among:,} rows brushed"
    )
    if wrong := int(lines["likely_wrong"].sum()):
        words += f", {wrong:,} likely wrong"
    return words + (f"; the first {MOST_LISTED} are listed" if len(lines) > MOST_LISTED else "")
