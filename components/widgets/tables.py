"""Tables: a plain one for a few rows, and a sortable grid for many."""

from collections.abc import Iterable, Sequence
from typing import Any

import dash_ag_grid
import numpy as np
import pandas as pd
from dash import html
from pandas.api.types import is_float_dtype, is_numeric_dtype

from ...core.base.cells import to_csv

# JSON has no infinity, and the grid has to sort it last.
INFINITE = 1e308
FORMAT = f"params.value == null ? '' : params.value >= {INFINITE} ? '∞' : d3.format('.4~g')(params.value)"


class Grid(dash_ag_grid.AgGrid):  # type: ignore[misc]
    """assets/lazy.js loads its scripts when it comes into view, and `seen=False` then turns true."""

    _namespace, _type = "separatrix", "Grid"

    def __init__(self, seen: bool = True, **props: Any) -> None:
        super().__init__(**props)
        self._prop_names: list[str] = [*self._prop_names, "seen"]
        self.available_properties = self._prop_names
        self.seen = seen


def plain_table(headers: Sequence[Any], rows: Iterable[Sequence[Any]], className: str = "") -> html.Div:
    head = html.Thead(html.Tr([html.Th(header, scope="col") for header in headers]))
    body = html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows])
    return html.Div(html.Table([head, body], className=className), className="scrolls")


def grid_columns(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Fields are named by position, since the grid blanks one whose name has a dot."""
    return [
        {"field": f"c{at}", "headerName": str(name), "headerTooltip": str(name), "cellDataType": False}
        | ({"type": "rightAligned", "minWidth": 92} if is_numeric_dtype(dtype) else {"minWidth": 130})
        | ({"valueFormatter": {"function": FORMAT}} if is_float_dtype(dtype) else {})
        for at, (name, dtype) in enumerate(frame.dtypes.items())
    ]


def grid_rows(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    """Each row also carries its index label, as `id`."""
    fields = frame.set_axis([f"c{at}" for at in range(frame.shape[1])], axis=1).replace(np.inf, INFINITE)
    return fields.assign(id=frame.index).to_dict("records")


def grid(grid_id: str, frame: pd.DataFrame, height: int = 380, **options: Any) -> Any:
    return Grid(
        id=grid_id,
        columnDefs=grid_columns(frame),
        rowData=grid_rows(frame),
        getRowId="'' + params.data.id",
        defaultColDef={"sortable": True, "resizable": True, "flex": 1},
        dashGridOptions={"rowHeight": 30, "headerHeight": 34, "animateRows": False, **options},
        style={"height": height},
        className="grid",
    )


def csv_button(button_id: str, title: str = "Download as CSV") -> html.Button:
    return html.Button("CSV", id=button_id, className="quiet", title=title)


def csv_download(frame: pd.DataFrame, filename: str) -> dict[str, str]:
    """For a dcc.Download's data."""
    return {"content": to_csv(frame), "filename": filename, "type": "text/csv"}
