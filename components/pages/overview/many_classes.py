"""For more than two classes: a heat map of the pairs, and summaries over them."""

from typing import Any

from dash import Dash, Input, Output, State, html

from ....core.base.params import Params
from ....core.base.wording import number, pair_name
from ....core.measures.catalogue import CATALOGUE, PAPER
from ....core.measures.summary import HARDEST_RULE, Pairs
from ...figures.heat_map import heat_map
from ...figures.theme import Figure
from ...server.address import ADDRESS, link, remember
from ...server.queue import Queue
from ...server.view import View
from ...widgets.controls import dropdown, measure_options
from ...widgets.frame import card, plot_frame
from ...widgets.pair_picker import pair_follower
from ...widgets.tables import plain_table

HEAT_MAP, MEASURE, PAIR_CHANGED = "heat-map", "heat-measure", "heat-pair-changed"
DEFAULT_MEASURE = "N1"


def layout(view: View) -> html.Div | None:
    if not view.has_rows or len(view.pairs) == 1:
        return None
    name = view.params.choice("heat", PAPER, DEFAULT_MEASURE)
    cells = plot_frame(
        HEAT_MAP,
        f"Class by class{view.sample_remark}",
        "One cell for each pair of classes; darker is harder. Click a cell to focus on that pair everywhere.",
        heat_map(view.pairs.table, name, view.pair_position),
        height=400,
        controls=[dropdown(MEASURE, "Measure", measure_options(PAPER), name)],
        footer=pair_follower(PAIR_CHANGED),
        buttons=(),
    )
    return html.Div([cells, _summary_card(view.pairs)], className="columns")


def register(app: Dash, queue: Queue) -> None:
    remember(app, {"heat": Input(MEASURE, "value")})
    app.clientside_callback(
        "click => separatrix.go({params: {pair: click.points[0].customdata}})",
        Input(HEAT_MAP, "clickData"),
        prevent_initial_call=True,
    )

    @app.callback(
        Output(HEAT_MAP, "figure"),
        Input(MEASURE, "value"),
        Input(PAIR_CHANGED, "data"),
        State(ADDRESS, "data"),
        prevent_initial_call=True,
    )
    def redraw(chosen: Any, _: Any, address: Any) -> Figure:
        view = View(queue, address)
        name = Params({"heat": chosen}).choice("heat", PAPER, DEFAULT_MEASURE)
        return heat_map(view.pairs.table, name, view.pair_position)


def _summary_card(ranked: Pairs) -> html.Section:
    pairs, hardest, table = ranked.table, ranked.hardest, ranked.summaries(PAPER)
    rows = [(f"{name} {CATALOGUE[name].title}", *map(number, table[name])) for name in PAPER]
    sentence: list[Any] = [
        f"{pairs['separable'].sum():,} of {len(pairs):,} pairs are separable. ",
        "By the measures alone, the hardest is ",
        link(pair_name(pairs.iloc[hardest]), pair=hardest),
        f": {HARDEST_RULE}.",
    ]
    table_of_means = plain_table(("Measure", *table.index), rows, className="numbers tight")
    return card("Over all pairs", None, html.P(sentence, className="small"), table_of_means)
