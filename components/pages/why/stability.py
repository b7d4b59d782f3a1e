"""The tab on how sure the measures are: their spread over subsamples, and their curves against size."""

from typing import Any

import pandas as pd
from dash import html

from ....core.base.wording import number
from ....core.explain.stability import middle_range
from ....core.measures.catalogue import PAPER
from ....core.reference.placing import OWN
from ...figures.moves import cloud_map
from ...figures.stability import size_curves, spread_profile
from ...server.view import View
from ...widgets.frame import plot_frame
from ...widgets.notices import callout
from .common import answering, map_frame, measure_title, whole_problem

PROFILE_HELP = (
    "The star is the value for your data, and the bar covers the middle 90% of the subsamples; the figures "
    "beside each strip say the same. The shaded areas are the reference problems. Harder is to the right."
)
CURVE_HELP = (
    "The line is the median of several subsamples of each size, and the band runs from the least to the "
    "greatest. A curve that still climbs or falls at its right end would go on changing with more rows."
)


@answering("stability")
def layout(view: View, found: tuple[pd.DataFrame, pd.DataFrame]) -> list[Any]:
    spread, curve = found
    meaning = callout(
        html.Strong(f"The spread over {len(spread)} subsamples of {spread['rows'].iloc[0]:,} rows, "),
        "drawn without replacement. It shows how much the measures depend on which rows you happen to have. "
        "It is not a confidence interval for the whole sample's value, which can lie outside it.",
    )
    cloud = cloud_map(whole_problem(view), spread, view.scale, view.place_of(view.upload))
    about = "Each dot is one subsample."
    the_map = map_frame(
        "why-cloud", "Subsamples on the map", about, cloud, height=420, className="why-sticky"
    )
    curves = plot_frame(
        "why-curves",
        "Each measure against the number of rows",
        CURVE_HELP,
        size_curves(curve),
        height=520,
        controls=[html.Span(_sparsity(curve), className="muted")],
        buttons=(),
        className="why-wide",
    )
    return [meaning, html.Div([_profile(view, spread), the_map], className="columns wide-narrow"), curves]


def _profile(view: View, spread: pd.DataFrame) -> html.Section:
    table = view.atlas()
    lines = []
    for name in PAPER:
        ends = " to ".join(dict.fromkeys(map(number, middle_range(spread[name]))))
        value = html.Div(number(view.pair[name]), className="value")
        lines.append(html.Div([measure_title(name, html.Div), value, html.Div(ends, className="why-range")]))
    return plot_frame(
        "why-spread",
        "Spread of each measure",
        PROFILE_HELP,
        spread_profile(table[(table["kind"] != OWN) | table["focused"]], spread),
        height="100%",
        footer=html.Div(lines, className="measures"),
        buttons=(),
        className="profile why-profile",
    )


def _sparsity(curve: pd.DataFrame) -> str:
    separable = curve.groupby("rows")["separable"].all()
    if separable.all():
        return "Every subsample is separable. The test against chance tells whether shuffled labels are too."
    if not separable.iloc[0]:
        return f"Even among subsamples of {separable.index[0]} rows, some are not separable."
    largest = separable.index[separable.cummin()][-1]
    return f"Every subsample of up to {largest:,} rows is separable, though the whole is not."
