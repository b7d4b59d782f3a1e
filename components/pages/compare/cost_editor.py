"""The editable cost matrix, and the summary of measures that it weights."""

from typing import Any

from dash import Dash, Input, Output, State, ctx, dcc, html, no_update

from ....core.base.errors import InputError
from ....core.base.params import typed_number
from ....core.base.wording import number
from ....core.classifiers.costs import PRESETS, CostChoice, cost_weighted_summary
from ....core.measures.catalogue import CATALOGUE, PAPER
from ...server.address import ADDRESS
from ...server.comparing import Request
from ...server.queue import Queue
from ...server.view import View
from ...widgets.controls import problem_line, segments
from ...widgets.frame import card
from ...widgets.tables import Grid, plain_table

COSTS, PRESET, GRID, PROBLEM = "compare-costs", "compare-preset", "compare-matrix", "compare-costs-problem"
WEIGHTED = "compare-weighted"
HELP = (
    "What it costs to call a row of the class on the left by the class on top. Models that give "
    "probabilities predict the class of least expected cost, so they adapt at once, with no refit. "
    "Class-balanced costs make the mean cost the balanced error."
)
WEIGHTED_HELP = (
    "Each measure's mean over all pairs of classes. The weighted mean counts a pair by what is at stake in "
    "it: the cost of mistaking all its rows for the other class."
)
ROW_HEIGHT = 34


def layout(request: Request) -> html.Section:
    first = {"field": "true", "headerName": "True ↓  Predicted →", "pinned": "left", "width": 160}
    editable = {"editable": True, "flex": 1, "minWidth": 76, "type": "rightAligned", "cellClass": "cost-cell"}
    columns = [
        {"field": f"c{at}", "headerName": name, "headerTooltip": name, **editable}
        for at, name in enumerate(request.counts)
    ]
    options = {"singleClickEdit": True, "stopEditingWhenCellsLoseFocus": True, "suppressMovableColumns": True}
    grid = Grid(
        id=GRID,
        columnDefs=[first, *columns],
        rowData=_rows(request.costs, request),
        getRowId="'' + params.data.id",
        defaultColDef={"sortable": False, "resizable": False, "cellDataType": False},
        dashGridOptions={"rowHeight": ROW_HEIGHT, "headerHeight": ROW_HEIGHT, **options},
        style={"height": ROW_HEIGHT * (min(len(columns), 7) + 1) + 4},
        className="grid",
    )
    presets = {"equal": "Equal", "balanced": "Class-balanced"}
    preset = segments(PRESET, "Pick a preset or edit a cell", presets, _preset(request.costs))
    return card(
        "What mistakes cost",
        HELP,
        html.Div(preset, className="controls"),
        grid,
        problem_line(PROBLEM, request.costs_remark),
        dcc.Store(id=COSTS, data=request.written(request.costs)),
    )


def weighted_layout(request: Request) -> html.Section:
    shown = "" if len(request.all_counts) > 2 else "absent"
    return card(
        "The measures, weighted by these costs", WEIGHTED_HELP, html.Div(id=WEIGHTED), className=shown
    )


def weighted_table(request: Request) -> html.Div:
    pairs = request.view.pairs.table
    weighted = cost_weighted_summary(pairs, request.all_counts, request.costs.matrix(request.all_counts))
    rows = [
        ["Plain mean", *(number(pairs[name].mean()) for name in PAPER)],
        ["Weighted by cost", *(number(weighted[name]) for name in PAPER)],
    ]
    names = [html.Abbr(name, title=CATALOGUE[name].title) for name in PAPER]
    return plain_table([f"Over {len(pairs):,} pairs{request.view.sample_remark}", *names], rows, "numbers")


def register(app: Dash, queue: Queue) -> None:
    @app.callback(
        Output(COSTS, "data"),
        Output(GRID, "rowData"),
        Output(PRESET, "value"),
        Output(PROBLEM, "children"),
        Input(PRESET, "value"),
        Input(GRID, "cellValueChanged"),
        State(COSTS, "data"),
        State(ADDRESS, "data"),
        prevent_initial_call=True,
    )
    def edit(preset: Any, changes: Any, costs: Any, address: Any) -> tuple[Any, ...]:
        request = Request(View(queue, address), costs=costs)
        choice = request.costs
        try:
            if ctx.triggered_id == PRESET and preset in PRESETS:
                choice = CostChoice(choice.classes, preset)
            elif ctx.triggered_id == GRID:
                choice = _with_changes(request, changes)
            return request.written(choice), _rows(choice, request), _preset(choice), None
        except InputError as error:
            return no_update, _rows(request.costs, request), no_update, str(error)


def _with_changes(request: Request, changes: Any) -> CostChoice:
    names, choice = {f"c{at}": name for at, name in enumerate(request.counts)}, request.costs
    for change in changes or []:
        true, predicted = names.get(f"c{change.get('rowId')}"), names.get(change.get("colId"))
        if true is not None and predicted is not None:
            choice = choice.edited(true, predicted, typed_number(change.get("value"), "A cost", 0))
    return choice


def _preset(choice: CostChoice) -> str | None:
    return None if choice.edits else choice.preset


def _rows(choice: CostChoice, request: Request) -> list[dict[str, Any]]:
    return [
        {"id": place, "true": name, **{f"c{at}": f"{cost:.6g}" for at, cost in enumerate(costs)}}
        for place, (name, costs) in enumerate(zip(request.counts, choice.matrix(request.counts), strict=True))
    ]
