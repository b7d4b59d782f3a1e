"""The table of models, and one model's confusion matrix."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from dash import html

from ....core.classifiers.outcomes import FAILED, best_first
from ....core.classifiers.wording import duration, file_size, with_se
from ...figures.trade_off import LOOKS
from ...widgets.tables import plain_table

MOST_SHOWN = 200
Cells = dict[str, Callable[[Any], Any]]


def own_cells(repeats: int) -> Cells:
    return {
        "Cost ± SE": lambda row: with_se(row.cost, row.se),
        "Accuracy": lambda row: f"{row.accuracy:.1%}",
        "Balanced": lambda row: f"{row.balanced_accuracy:.1%}",
        "Response": lambda row: duration(row.time),
        "Its quartiles": lambda row: html.Span(
            f"{duration(row.time_low)} – {duration(row.time_high)}", className="muted"
        ),
        "Fit": lambda row: duration(row.fit_time),
        "Size": lambda row: file_size(row.size),
        "Wins": lambda row: f"{round(row.wins * repeats)} of {repeats}" if row.wins else "–",
    }


LOADED_CELLS: Cells = {
    "Cost": lambda row: f"{row.cost:g}",
    "SE": lambda row: f"{row.se:g}",
    "Time": lambda row: f"{row.time:g}",
}


def standings(table: pd.DataFrame, cells: Cells) -> html.Div:
    head = html.Tr([html.Th(name, scope="col") for name in ("Model", "Outcome", *cells)])
    rows = [_row(row, cells) for row in best_first(table).head(MOST_SHOWN).itertuples()]
    more = html.Caption(f"The first {MOST_SHOWN} of {len(table):,}") if len(table) > MOST_SHOWN else None
    return html.Div(
        html.Table([more, html.Thead(head), html.Tbody(rows)], className="numbers standings"),
        className="scrolls",
    )


def _row(row: Any, cells: Cells) -> html.Tr:
    failed = row.outcome == FAILED
    outcome = html.Span("Failed" if failed else LOOKS[row.outcome].title, className="outcome")
    values = (
        [html.Td(row.failure, colSpan=len(cells), className="reason")]
        if failed
        else [html.Td(cell(row)) for cell in cells.values()]
    )
    return html.Tr([html.Td(row.model), html.Td(outcome), *values], className=row.outcome.replace(" ", "-"))


def confusion_table(confusion: pd.DataFrame, most_classes: int = 12) -> list[Any]:
    """The whole matrix if it fits a card, and otherwise the commonest mistakes."""
    if len(confusion) <= most_classes:
        rows = ([true, *_shaded(counts, at)] for at, (true, counts) in enumerate(confusion.iterrows()))
        return [plain_table(["True ↓  Predicted →", *confusion.columns], rows, "numbers confusion")]
    cells = confusion.stack().rename("rows").reset_index()  # type: ignore[call-overload]
    mistakes = cells[(cells["true"] != cells["predicted"]) & (cells["rows"] > 0)].nlargest(8, "rows")
    listed = ([true, predicted, _count(rows)] for true, predicted, rows in mistakes.to_numpy())
    return [
        html.P("The commonest mistakes. The download has the whole matrix.", className="muted small"),
        plain_table(["True", "Predicted", "Rows"], listed, "numbers"),
    ]


def _shaded(counts: "pd.Series[float]", right: int) -> list[html.Span]:
    return [
        html.Span(
            _count(count),
            className="right" if at == right else "wrong",
            style={"--share": f"{(count / counts.sum()) ** 0.5:.0%}"},
        )
        for at, count in enumerate(counts)
    ]


def _count(rows: float) -> str:
    return f"{rows:,.1f}".removesuffix(".0")
