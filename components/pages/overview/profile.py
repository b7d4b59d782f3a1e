"""The focused pair's twelve measures against the reference."""

import math

import pandas as pd
from dash import html

from ....core.base.wording import number, pair_name
from ....core.measures.catalogue import CATALOGUE, symbol
from ....core.reference.placing import percentiles
from ....core.reference.projection import projection
from ...figures.profile import profile_figure
from ...figures.theme import kinds_of
from ...server.view import View
from ...widgets.frame import plot_frame
from ...widgets.pair_picker import pair_picker

PROFILE_HELP = (
    "The shaded areas show where the three kinds of reference problem lie on each measure, each kind scaled "
    "to its own peak on a square-root scale. Every axis runs from easier to harder. The large marker is the "
    "focused problem, and the small ones are your others. The percentile is the share of the reference "
    "problems that are easier on that measure."
)


def profile_card(view: View, table: pd.DataFrame) -> html.Section:
    pair = view.pair.to_dict()
    names = [name for name in projection(view.scale).measures if name in pair]
    shares = percentiles(pair, view.scale)
    key = [html.Span(look.title, style={"borderColor": look.colour}) for look in kinds_of(table).values()]
    is_confused_most = view.assessment and view.pair_position == view.pairs.position(view.assessment.pair)
    rank = (
        f", the most confused of {len(view.pairs):,} pairs"
        if len(view.pairs) > 1 and is_confused_most
        else ""
    )
    controls = [
        pair_picker(view),
        html.Div(key, className="key"),
        html.Span("easier ← → harder", className="muted small"),
    ]
    return plot_frame(
        "profile",
        f"Profile of {pair_name(pair)}{rank}{view.sample_remark}",
        PROFILE_HELP,
        profile_figure(table, names),
        height="100%",
        controls=controls,
        footer=html.Div([_measure(name, pair[name], shares[name]) for name in names], className="measures"),
        buttons=(),
        className="profile",
    )


def _measure(name: str, value: float, share: float) -> html.Div:
    measure = CATALOGUE[name]
    standing = "" if math.isnan(share) else f"harder than {share:.0%}"
    return html.Div(
        [
            html.Div([html.Strong(symbol(name)), f" {measure.title}"], title=measure.formula),
            html.Div(number(value), className="value"),
            html.Div(f"{measure.meaning} {measure.harder.capitalize()} is harder.", className="meaning"),
            html.Div(standing, className="standing"),
        ],
        id=f"measure-{name}",
    )
