"""What the tabs share."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
from dash import html

from ....core.base.errors import InputError
from ....core.base.wording import number
from ....core.measures.catalogue import CATALOGUE, PAPER
from ...figures.theme import Figure
from ...server.address import link
from ...server.job import Job
from ...server.view import View
from ...widgets.frame import ZOOMS, plot_frame
from ...widgets.job_panel import JobPanel
from ...widgets.notices import notice_list
from ...widgets.tables import plain_table
from .tasks import Answer, job_for

PANEL = JobPanel("why")
EXPIRED = "These results have expired; reload the page."
MAP_HELP = (
    "The faded points are the reference problems, placed by the first two principal components. "
    "The map opens close up; Autoscale shows all of it."
)


def once_answered(
    view: View, job: Job, draw: Callable[[Any], list[Any]], panel: JobPanel = PANEL
) -> list[Any]:
    """The job's answer as drawn, or the panel that runs the job. PANEL then draws the page again."""
    found: Answer | None = view.queue.result(job)
    if found is None:
        return [panel.layout(view.queue.offer(job))]
    remedies = {"explained-sample": link("Use every row", exact=1)}
    return [notice_list(found.notices, remedies) if found.notices else None, *draw(found.value)]


def answered(view: View, question: str, **details: Any) -> Any:
    """For a callback of a tab that is on screen, so the job has run."""
    found: Answer | None = view.queue.result(job_for(view, question, **details))
    if found is None:
        raise InputError(EXPIRED)
    return found.value


def map_frame(graph_id: str, title: str, about: str, figure: Figure, **options: Any) -> html.Section:
    return plot_frame(
        graph_id, title, f"{about} {MAP_HELP}", figure, buttons=[*ZOOMS, "autoScale2d"], **options
    )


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
        title = html.Span([html.Strong(name), f" {CATALOGUE[name].title}"], title=CATALOGUE[name].meaning)
        rows.append(
            (title, *map(number, problems[name]), _direction(name, *problems[name]) if directions else None)
        )
    return plain_table(("Measure", *headers, ""), rows, className="numbers tight")


def _direction(name: str, first: float, second: float) -> html.Span | None:
    if number(first) == number(second) or pd.isna([first, second]).any():
        return None
    word = "harder" if (second > first) == (CATALOGUE[name].harder == "higher") else "easier"
    return html.Span(word, className=f"why-{word}")
