"""The tab that sets the problem against its twin with shuffled labels."""

from typing import Any

import pandas as pd
from dash import html

from ....core.explain.chance import SIGNIFICANT, Chance
from ...figures.moves import arrow_map
from ...figures.stability import shuffle_histograms
from ...server.view import View
from ...widgets.frame import card, plot_frame
from .common import map_frame, once_answered, side_by_side
from .tasks import job_for

TWIN_HELP = "The twin has the same rows, with the labels dealt out at random."
SHUFFLE_HELP = (
    "Each p-value is the share of labellings, the real one included, that look at least as easy as the real "
    "one. Harder is to the right. The overall p-value allows for looking at four statistics."
)


def layout(view: View) -> list[Any]:
    return once_answered(view, job_for(view, "chance"), lambda chance: _draw(view, chance))


def _draw(view: View, chance: Chance) -> list[Any]:
    both = pd.DataFrame([chance.real, chance.twin])
    twins = arrow_map(both, ("Real labels", "Shuffled twin"), view.scale)
    shuffles = shuffle_histograms(chance)
    title = f"{len(chance.shuffled)} shuffles of the labels"
    cards = [
        html.Div(
            [
                _answer(chance),
                plot_frame("why-shuffles", title, SHUFFLE_HELP, shuffles, height=440, buttons=()),
            ],
            className="stack why-sticky",
        ),
        html.Div(
            [
                map_frame("why-twin", "The twin on the map", TWIN_HELP, twins, height=340),
                card("Measure by measure", None, side_by_side(("Real", "Twin"), both)),
            ],
            className="stack",
        ),
    ]
    return [html.Div(cards, className="columns")]


def _answer(chance: Chance) -> html.Section:
    shuffles, rows = len(chance.shuffled), chance.real["rows"]
    rivals = round(chance.p_value * (shuffles + 1)) - 1
    words = [
        f"The labels of {rows:,} rows were shuffled {shuffles} times.",
        f"{rivals or 'None'} of the shuffles looked as easy as the real labels.",
    ]
    if chance.p_value < SIGNIFICANT:
        headline = "Better than chance"
    else:
        headline = "No better than chance"
        words.append("A few features together may still hold a signal; the feature search looks for one.")
    if chance.real["separable"] and chance.twin["separable"]:
        words.append("A plane separates the classes, but one separates the twin too, so that proves nothing.")
    heading = html.H1(f"{headline}: p = {chance.p_value:.2g}", id="why-chance")
    return html.Section([heading, html.P(" ".join(words))], className="frame")
