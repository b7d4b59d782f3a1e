"""The tab that sets the problem against its twin with shuffled labels."""

from typing import Any

import pandas as pd
from dash import html

from ....core.engine.chance import SIGNIFICANT
from ....core.explain.chance import Chance, ShuffleTest
from ...figures.moves import arrow_map
from ...figures.stability import shuffle_histograms
from ...server.view import View
from ...widgets.frame import card, plot_frame
from .common import answering, map_frame, pair_of, side_by_side

TWIN_HELP = "The twin has the same rows, with the labels dealt out at random."
SHUFFLE_HELP = (
    "Each p-value is the share of labellings, the real one included, that look at least as easy as the real "
    "one. Harder is to the right."
)


@answering("chance")
def layout(view: View, chance: Chance) -> list[Any]:
    both = pd.DataFrame([chance.real, chance.twin])
    twins = arrow_map(both, ("Real labels", "Shuffled twin"), view.scale, view.place_of(view.upload))
    shuffles = shuffle_histograms(chance)
    pair = " vs ".join(pair_of(view))
    title = f"{len(chance.shuffled)} shuffles of the labels" + (f" of {pair}" if chance.whole else "")
    histograms = plot_frame("why-shuffles", title, SHUFFLE_HELP, shuffles, height=440, buttons=())
    the_map = map_frame("why-twin", "The twin on the map", TWIN_HELP, twins, height=340)
    measures = card("Measure by measure", None, side_by_side(("Real", "Twin"), both))
    left = html.Div([_answer(chance, pair), histograms], className="stack why-sticky")
    return [html.Div([left, html.Div([the_map, measures], className="stack")], className="columns")]


def _answer(chance: Chance, pair: str) -> html.Section:
    """Of many pairs, the hardest looks like chance and the easiest does not by luck, so the whole leads."""
    lead, words = chance.whole or chance, [_account(chance)]
    if chance.real["separable"] and chance.twin["separable"]:
        words.append("A plane separates the classes, but one separates the twin too, so that proves nothing.")
    heading = html.H1(_headline(lead), id="why-chance")
    if chance.whole is None:
        return html.Section([heading, html.P(" ".join(words))], className="frame")
    words.append(
        "This pair was picked from many, with no allowance for that, and says nothing of the others."
    )
    parts = [
        heading,
        html.P(f"All {chance.whole.real['classes']} classes together. {_account(chance.whole)}"),
        html.H3(f"Only {pair}"),
        html.P(" ".join([f"{_headline(chance)}.", *words]), id="why-pair-chance"),
    ]
    return html.Section(parts, className="frame")


def _headline(test: ShuffleTest) -> str:
    return f"{'Better' if test.p_value < SIGNIFICANT else 'No better'} than chance: p = {test.p_value:.2g}"


def _account(test: ShuffleTest) -> str:
    words = [
        "The verdict comes from the models' predictions for held-out rows, as on the Overview.",
        f"For the measures' view, the labels of {test.real['rows']:,} rows were shuffled "
        f"{len(test.shuffled)} times.",
        test.how,
    ]
    if test.p_value < SIGNIFICANT and not test.measures_see_it:
        words.append("The measures do not show what the models found, as when other features drown it.")
    elif test.p_value >= SIGNIFICANT and test.measures_see_it:
        words.append("The measures do stand out from the shuffles, but the models did not confirm that.")
    return " ".join(filter(None, words))
