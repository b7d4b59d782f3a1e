"""The tab that looks for the few features that make the problem simplest."""

from typing import Any

import pandas as pd
from dash import html

from ....core.base.wording import percent
from ...figures.stability import search_errors
from ...server.address import link
from ...server.view import View
from ...widgets.frame import card, plot_frame
from ...widgets.tables import plain_table
from .common import once_answered, pair_of
from .tasks import job_for

HELP = (
    "The search tries single features and all pairs, then adds one feature at a time. A set's error is that "
    "of a vote of the ten nearest rows, in those features alone, standardised. The set that is chosen is the "
    "smallest within one standard error of the best, on the search's own rows. The held-out rows only judge."
)
PLOT_HELP = (
    "The star is the chosen set, and the bars are one standard error. A wide gap between the lines is luck."
)


def layout(view: View) -> list[Any]:
    sizes = [view.diagnosis.profile.class_counts[name] for name in pair_of(view)]
    return once_answered(view, job_for(view, "search"), lambda found: _draw(found, min(sizes) / sum(sizes)))


def _draw(found: pd.DataFrame, guessing: float) -> list[Any]:
    lines = found.to_dict("records")
    chosen, everything = next(line for line in lines if line["chosen"]), lines[-1]
    judged = f"On {chosen['held_out_rows']:,} rows that the search did not see, "
    if chosen is everything:
        headline = "No smaller set does as well"
        words = f"{judged}all the features together get {percent(chosen['held_out_error'])} wrong."
    elif chosen["held_out_error"] + 2 * chosen["held_out_se"] >= guessing:
        headline = "No small set clearly beats guessing"
        words = (
            f"{judged}the best set gets {percent(chosen['held_out_error'])} wrong, and always naming the "
            f"larger class {percent(guessing)}."
        )
    else:
        headline = f"Keep {_listed(chosen['features'])}"
        words = (
            f"{judged}the neighbours' vote then gets {percent(chosen['held_out_error'])} wrong, against "
            f"{percent(everything['held_out_error'])} with all {len(everything['features']):,} features."
        )
    table = plain_table(
        ("Features", "Search", "Held out", ""),
        [_line(line, line is everything) for line in lines],
        "numbers why-sets",
    )
    answer = card("The simplest few features", HELP, html.H1(headline, id="why-found"), html.P(words), table)
    plot = plot_frame("why-search", "Error by size of set", PLOT_HELP, search_errors(found), buttons=())
    return [html.Div([answer, plot], className="columns wide-narrow")]


def _line(line: dict[Any, Any], is_everything: bool) -> tuple[Any, ...]:
    names = "All" if is_everything else ", ".join(line["features"])
    keep = ",".join(map(str, line["columns"]))
    return (
        html.Strong(names) if line["chosen"] else names,
        percent(line["search_error"]),
        percent(line["held_out_error"]),
        None if is_everything else link("On the map", "/why", tab="what-if", keep=keep, rescale="standard"),
    )


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
