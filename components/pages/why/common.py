"""What the tabs share."""

from collections.abc import Callable, Container, Sequence
from typing import Any

import pandas as pd
from dash import Dash, Input, Output, State, dcc, html, no_update

from ....core.base.errors import InputError
from ....core.base.wording import number
from ....core.measures.catalogue import CATALOGUE, PAPER
from ...figures.theme import Figure
from ...server.address import ADDRESS, link
from ...server.queue import Queue
from ...server.view import View
from ...widgets.frame import ZOOMS, plot_frame
from ...widgets.job_panel import JobPanel
from ...widgets.notices import notice_list
from ...widgets.tables import csv_button, csv_download, grid, plain_table
from .tasks import Answer, job_for

PANEL = JobPanel("why")
EXPIRED = "These results have expired; reload the page."
MAP_HELP = (
    "The faded points are the reference problems, placed by the first two principal components. "
    "The map opens close up; Autoscale shows all of it."
)


Draw = Callable[[View, Any], list[Any]]


def answering(question: str) -> Callable[[Draw], Callable[[View], list[Any]]]:
    """Makes a tab's layout of a function that draws the answer to this question."""
    return lambda draw: lambda view: once_answered(view, question, draw)


def once_answered(
    view: View, question: str, draw: Draw, panel: JobPanel = PANEL, **details: Any
) -> list[Any]:
    """The job's answer as drawn, or the panel that runs the job. PANEL then draws the page again."""
    job = job_for(view, question, **details)
    found: Answer | None = view.queue.result(job)
    if found is None:
        return [panel.layout(view.queue.offer(job))]
    remedies = {"explained-sample": link("Use every row", exact=1)}
    return [notice_list(found.notices, remedies) if found.notices else None, *draw(view, found.value)]


def answered(view: View, question: str, **details: Any) -> Any:
    """For a callback of a tab that is on screen, so the job has run."""
    found: Answer | None = view.queue.result(job_for(view, question, **details))
    if found is None:
        raise InputError(EXPIRED)
    return found.value


def export_tools(name: str, title: str) -> list[Any]:
    return [csv_button(f"{name}-export", title), dcc.Download(id=f"{name}-download")]


def register_export(
    app: Dash, queue: Queue, name: str, file: str, table: Callable[..., Any], *more: State
) -> None:
    """`table` is called with the view and the values of any `more` states."""
    click = Output(f"{name}-download", "data"), Input(f"{name}-export", "n_clicks")

    @app.callback(*click, State(ADDRESS, "data"), *more, prevent_initial_call=True)
    def export(clicks: Any, address: Any, *values: Any) -> Any:
        return csv_download(table(View(queue, address), *values), file) if clicks else no_update


def picking_grid(grid_id: str, lines: pd.DataFrame, picked: int, height: int, **options: Any) -> Any:
    """One line can be picked at a time. It opens on the one whose index is `picked`, if there is one."""
    selection = {"mode": "singleRow", "checkboxes": False, "enableClickSelection": True}
    table = grid(grid_id, lines, height, rowSelection=selection, **options)
    table.selectedRows = [line for line in table.rowData if line["id"] == picked]
    if table.selectedRows:
        table.scrollTo = {"rowId": str(picked), "rowPosition": "middle"}
    return table


def picked_among(selected: Any, lines: Container[int]) -> int | None:
    match selected:
        case [{"id": int(line)}] if line in lines:
            return line
    return None


def map_frame(graph_id: str, title: str, about: str, figure: Figure, **options: Any) -> html.Section:
    return plot_frame(
        graph_id, title, f"{about} {MAP_HELP}", figure, buttons=[*ZOOMS, "autoScale2d"], **options
    )


def measure_title(name: str, kind: Any = html.Span) -> Any:
    return kind([html.Strong(name), f" {CATALOGUE[name].title}"], title=CATALOGUE[name].meaning)


def pair_of(view: View) -> tuple[str, str]:
    return view.pairs.classes(view.pair_position)


def whole_problem(view: View) -> pd.DataFrame:
    """The focused pair's measures, as a table of one row."""
    return view.pairs.table.iloc[[view.pair_position]]


def side_by_side(headers: Sequence[str], problems: pd.DataFrame, directions: bool = True) -> html.Div:
    """Two problems' measures, and which way each moved from the first to the second."""
    rows: list[Sequence[Any]] = [
        ("Rows × features", *(f"{n:,} × {d:,}" for n, d in problems[["rows", "features"]].to_numpy()), ""),
        ("Separable", *("yes" if each else "no" for each in problems["separable"]), ""),
    ]
    for name in PAPER:
        direction = _direction(name, *problems[name]) if directions else None
        rows.append((measure_title(name), *map(number, problems[name]), direction))
    return plain_table(("Measure", *headers, ""), rows, className="numbers tight")


def _direction(name: str, first: float, second: float) -> html.Span | None:
    if number(first) == number(second) or pd.isna([first, second]).any():
        return None
    word = "harder" if (second > first) == (CATALOGUE[name].harder == "higher") else "easier"
    return html.Span(word, className=f"why-{word}")
