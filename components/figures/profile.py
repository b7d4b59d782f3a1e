"""Each measure's distribution by kind, one strip a measure, with the user's problems on it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...core.base.arrays import Floats
from ...core.measures.catalogue import CATALOGUE, PAPER, symbol
from ...core.reference.placing import OWN
from .axes import Axis, axis_for
from .points import MOST_IN_LINE, groups, merged, tooltips
from .theme import Figure, Look, kinds_of, layout, translucent

BINS = 36
# The part of each strip, from its bottom, that the distribution takes; the ticks go below it.
STRIP = (0.3, 0.93)


def profile_figure(table: pd.DataFrame, measures: Sequence[str] = PAPER) -> Figure:
    """Of an atlas. The strips are of equal height and have no margin, so that text can line up beside them.

    Harder is to the right in every strip. Strip `at` has the axes `x{at + 1}` and `y{at + 1}`.
    """
    traces: list[dict[str, Any]] = []
    axes: dict[str, Any] = {}
    own = [(rows, trace) for rows, trace in groups(table[table["kind"] == OWN], size=5) if len(rows)]
    of_kind = {look: (table["kind"] == kind).to_numpy() for kind, look in kinds_of(table).items()}
    for at, name in enumerate(measures):
        values = table[name].to_numpy(float)
        axis, number = axis_for(name, values), at + 1
        strip = [_distribution(values[rows], axis, look) for look, rows in of_kind.items()]
        for every, trace in own:
            rows = merged(every, [axis.place(every[name])], MOST_IN_LINE)
            heights = np.where(rows["focused"], 0.5, 0.15).tolist()
            places = {"x": axis.place(rows[name]).tolist(), "y": heights, "mode": "markers"}
            strip.append(trace | places | tooltips(rows, [name], is_linked=False) | {"cliponaxis": False})
        traces += [trace | {"xaxis": f"x{number}", "yaxis": f"y{number}"} for trace in strip]
        axes |= _strip_axes(axis, number, bottom=1 - number / len(measures), height=1 / len(measures))
    margin = {"l": 34, "r": 14, "t": 0, "b": 0, "autoexpand": False}
    return {"data": traces, "layout": layout(**axes, margin=margin, showlegend=False, dragmode=False)}


def _distribution(values: Floats, axis: Axis, look: Look) -> dict[str, Any]:
    counts, edges = np.histogram(axis.place(values).clip(*axis.ends), BINS, axis.ends)
    # The square root keeps the tails visible beside a spike of zeros.
    heights = np.sqrt(counts / max(counts.max(), 1)).round(3)
    return {
        "name": look.title,
        "x": np.repeat(edges, 2).round(5).tolist(),
        "y": [0, *np.repeat(heights, 2).tolist(), 0],
        "mode": "lines",
        "line": {"width": 0},
        "fill": "tozeroy",
        "fillcolor": translucent(look.colour, 0.5),
        "hoverinfo": "skip",
    }


def _strip_axes(axis: Axis, number: int, bottom: float, height: float) -> dict[str, Any]:
    low, high = axis.ends
    ends = [low - 0.02 * (high - low), high + 0.02 * (high - low)]
    common = {"fixedrange": True, "showgrid": False, "automargin": False}
    across = {
        "anchor": f"y{number}",
        "range": ends if CATALOGUE[axis.name].harder == "higher" else ends[::-1],
        "showline": True,
        "tickfont": {"size": 10},
        "tickangle": 0,
    }
    up = {
        "anchor": f"x{number}",
        "domain": [max(bottom, 0) + height * share for share in STRIP],
        "range": [0, 1],
        "tickvals": [0.5],
        "ticktext": [symbol(axis.name)],
    }
    return {f"xaxis{number}": common | across | axis.ticks(5), f"yaxis{number}": common | up}
