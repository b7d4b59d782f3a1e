"""A profile's figures for use outside the dashboard, at a size that does not grow with the classes."""

from collections.abc import Sequence

import pandas as pd

from ...core.measures.catalogue import PAPER
from ...core.measures.summary import Pairs
from ...core.reference.placing import OWN, Own, atlas
from ...core.reference.projection import projection
from ..figures.heat_map import heat_map
from ..figures.maps import map_figure
from ..figures.profile import profile_figure
from ..figures.theme import Figure

MOST_MAPPED_PAIRS = 500
MOST_PROFILED_PAIRS = 45
LONGEST_NAME = 40


def profile_figures(name: str, ranked: Pairs, focus: int, measures: Sequence[str] = ()) -> dict[str, Figure]:
    """Those of "profile", "map", "errors" and "classes" that these measures and classes allow."""
    pairs, scale = ranked.table, ranked.scale
    twelve = projection(scale).measures
    measures = measures or twelve
    table = _atlas(name, ranked, focus, "paper" if set(measures) <= set(twelve) else "all")
    is_few = len(pairs) <= MOST_PROFILED_PAIRS
    figures = {"profile": profile_figure(table[is_few | (table["kind"] != OWN) | table["focused"]], measures)}
    if set(twelve) <= set(measures):
        errors = ("L2", "N3") if twelve == PAPER else ("regression_L2", "regression_S3")
        figures |= {"map": map_figure(table, scale), "errors": map_figure(table, scale, *errors)}
    if len(pairs) > 1:
        figures["classes"] = heat_map(pairs, "N1" if "N1" in measures else measures[0], focus)
    return figures


def _atlas(name: str, ranked: Pairs, focus: int, measures: str) -> pd.DataFrame:
    """With the focused pair and the hardest others. Where some are left out, the legend says so."""
    pairs, scale = ranked.table, ranked.scale
    drawn = list(dict.fromkeys([focus, *ranked.order]))[:MOST_MAPPED_PAIRS]
    names = {
        column: pairs[column].str.slice(0, LONGEST_NAME)
        for column in ("class_a", "class_b", "target")
        if column in pairs
    }
    legend = (
        name[:LONGEST_NAME] if len(drawn) == len(pairs) else f"Hardest {len(drawn)} of {len(pairs):,} pairs"
    )
    return atlas(scale, [Own(legend, pairs.assign(**names).iloc[drawn])], (0, 0), measures=measures)
