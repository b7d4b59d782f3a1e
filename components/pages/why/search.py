"""The tab that looks for the few features that make the problem simplest."""

from typing import Any

import pandas as pd
from dash import html

from ....core.base.wording import listed
from ....core.engine.scores import in_a_sentence, shown
from ....core.explain.judging import beats_guess
from ...figures.stability import search_errors
from ...server.address import link
from ...server.view import View
from ...widgets.frame import card, plot_frame
from ...widgets.tables import plain_table
from .common import answering

HELP = (
    "The search tries single features and all pairs, then adds one feature at a time. A set's score is that "
    "of a vote of the nearest rows, in those features alone, standardised. The set that is chosen is the "
    "smallest within one standard error of the best, on the search's own rows. The held-out rows only judge."
)
PLOT_HELP = (
    "The star is the chosen set, and the bars are one standard error. A wide gap between the lines is luck."
)


@answering("search")
def layout(view: View, found: pd.DataFrame) -> list[Any]:
    lines = found.to_dict("records")
    chosen, everything = next(line for line in lines if line["chosen"]), lines[-1]
    metric, value, leaks = chosen["metric"], chosen["held_out_score"], chosen["passed_over"]
    rival = f"{shown(metric, chosen['guess'])} for a guess"
    if not beats_guess(metric, chosen):
        headline = "No set clearly beats guessing"
    elif chosen is everything:
        headline = "No smaller set does as well"
    else:
        headline, count = f"Keep {listed(chosen['features'])}", len(everything["features"])
        rival = f"{shown(metric, everything['held_out_score'])} with all {count:,} features"
    words = (
        f"On {chosen['held_out_rows']:,} rows that the search did not see, the chosen set's "
        f"{in_a_sentence(metric)} is {shown(metric, value)}, against {rival}."
    )
    if leaks:
        words += f" The search passed over {listed(leaks)}, since a suspected leak may not be known in time."
    rows = [_line(line, line is everything) for line in lines]
    table = plain_table(("Features", "Search", "Held out", ""), rows, "numbers why-sets")
    answer = card("The simplest few features", HELP, html.H1(headline, id="why-found"), html.P(words), table)
    plot = plot_frame("why-search", "Score by size of set", PLOT_HELP, search_errors(found), buttons=())
    return [html.Div([answer, plot], className="columns wide-narrow")]


def _line(line: dict[Any, Any], is_everything: bool) -> tuple[Any, ...]:
    names = "All" if is_everything else ", ".join(line["features"])
    keep = ",".join(map(str, line["columns"]))
    return (
        html.Strong(names) if line["chosen"] else names,
        shown(line["metric"], line["search_score"]),
        shown(line["metric"], line["held_out_score"]),
        None if is_everything else link("On the map", "/why", tab="what-if", keep=keep, rescale="standard"),
    )
