"""A regression's one view: the targets that are likeliest to be wrong."""

from typing import Any

import pandas as pd
from dash import Dash, html

from ....core.base.errors import InputError
from ....core.base.wording import pair_name
from ....core.diagnosis.suspects import as_in_file
from ...figures.predicted import predicted_figure
from ...server.queue import Queue
from ...server.tasks import ranking_job
from ...server.view import View
from ...widgets.frame import card, plot_frame
from ...widgets.notices import callout
from ...widgets.tables import grid
from .common import EXPIRED, PANEL, export_tools, register_export
from .rows import count_of, listed_lines

MOST_PLOTTED = 2_000
HELP = (
    "“Suggested” is what models that never saw the row predict, after learning without the wildest targets. "
    "The doubt grows with the miss, against the misses of rows with like predictions. Rows are numbered as "
    "in your file. A doubted target may be a slip, or just unusual."
)


def layout(view: View) -> list[Any]:
    job = ranking_job(view.upload, view.seed, view.effort)
    if (ranking := view.queue.result(job)) is None:
        return [PANEL.layout(view.queue.offer(job))]
    if ranking.refusal:
        return [callout(f"The rows are not ranked. {ranking.refusal}")]
    ranked = ranking.table.dropna(subset="label").rename(
        columns={"label": "actual", "suggested": "predicted"}
    )
    # Every so many of the ranking are a fair sample of it.
    is_drawn = ranked["likely_wrong"] | (pd.RangeIndex(len(ranked)) % (len(ranked) // MOST_PLOTTED + 1) == 0)
    some = "" if is_drawn.all() else f" ({is_drawn.sum():,} of {len(ranked):,} rows)"
    figure = predicted_figure(ranked[is_drawn], pair_name(view.pair))
    plot = plot_frame("targets-plot", f"Suggested against given{some}", HELP, figure, height=420)
    lines = grid("targets-table", listed_lines(ranking, None), 400)
    for column in lines.columnDefs:  # A slip is in the digits, so none is rounded away.
        column.pop("valueFormatter", None)
    table = card(
        "Likeliest wrong targets",
        HELP,
        html.Span(count_of(ranking.table), id="targets-count", className="why-count"),
        lines,
        tools=export_tools("targets", "Download all rows"),
    )
    return [html.Div([plot, table], className="columns")]


def register(app: Dash, queue: Queue) -> None:
    register_export(app, queue, "targets", "rows.csv", _exported)


def _exported(view: View) -> pd.DataFrame:
    if (ranking := view.queue.result(ranking_job(view.upload, view.seed, view.effort))) is None:
        raise InputError(EXPIRED)
    return as_in_file(ranking.table, ranking.table)
