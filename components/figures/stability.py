"""How the measures vary over subsamples and over shuffled labels, and the feature search's errors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...core.base.wording import number
from ...core.engine.metrics import HIGHER_IS_BETTER, TITLES
from ...core.explain.chance import TESTED, Chance
from ...core.explain.stability import middle_range
from ...core.measures.catalogue import CATALOGUE, PAPER
from .axes import axis_for
from .moves import VARIANT
from .profile import profile_figure
from .theme import ACCENT, LINE, Figure, layout, translucent

CURVE_COLUMNS = 4
SHUFFLE_BINS = 30


def spread_profile(table: pd.DataFrame, subsamples: pd.DataFrame) -> Figure:
    """The profile of an atlas, with a bar over the middle 90% of the subsamples on each strip."""
    figure = profile_figure(table)
    for at, name in enumerate(PAPER, 1):
        axis, ends = axis_for(name, table[name]), middle_range(subsamples[name])
        bar = {
            "name": "Subsamples",
            "mode": "lines+markers",
            "x": axis.place(ends).clip(*axis.ends).tolist(),
            "y": [0.5, 0.5],
            "line": {"color": VARIANT, "width": 5},
            "marker": {"symbol": "line-ns-open", "size": 24, "color": VARIANT, "line": {"width": 2}},
            "hovertemplate": f"{name} of subsamples: {' to '.join(map(number, ends))}<extra></extra>",
        }
        figure["data"].append(bar | {"xaxis": f"x{at}", "yaxis": f"y{at}"})
    figure["data"].sort(key=lambda trace: "customdata" in trace)  # the problems go on top of the bars
    return figure


def size_curves(curve: pd.DataFrame) -> Figure:
    """One small plot for each measure: its median at each size, in a band from least to greatest."""
    traces, axes = [], {}
    sizes = sorted(set(curve["rows"]))
    for at, name in enumerate(PAPER, 1):
        traces += [trace | {"xaxis": f"x{at}", "yaxis": f"y{at}"} for trace in _curve(curve, name)]
        rows = {"text": "Rows" if at > len(PAPER) - CURVE_COLUMNS else ""}
        axes[f"xaxis{at}"] = {"type": "log", "tickvals": sizes[::-2], "title": rows, "fixedrange": True}
        axes[f"yaxis{at}"] = {"rangemode": "tozero", "nticks": 4, "exponentformat": "e", "fixedrange": True}
    grid = {
        "rows": len(PAPER) // CURVE_COLUMNS,
        "columns": CURVE_COLUMNS,
        "pattern": "independent",
        "ygap": 0.35,
    }
    titles = _titles([f"<b>{name}</b> {CATALOGUE[name].title}" for name in PAPER])
    return {"data": traces, "layout": layout(**axes, grid=grid, annotations=titles, showlegend=False)}


def shuffle_histograms(chance: Chance) -> Figure:
    """Each statistic under shuffled labels, with a line at its real value."""
    traces, axes = [], {}
    for at, name in enumerate(chance.p_values, 1):
        axis = axis_for(name, [*chance.shuffled[name], chance.real[name]])
        counts, edges = np.histogram(axis.place(chance.shuffled[name]), SHUFFLE_BINS)
        shuffles = {"type": "bar", "x": ((edges[1:] + edges[:-1]) / 2).tolist(), "y": counts.tolist()}
        real = {
            "mode": "lines",
            "x": axis.place([chance.real[name]] * 2).tolist(),
            "y": [0, int(counts.max())],
        }
        common = {"xaxis": f"x{at}", "yaxis": f"y{at}", "showlegend": at == 1, "hoverinfo": "skip"}
        traces.append(shuffles | common | {"name": "Shuffled labels", "marker": {"color": VARIANT}})
        traces.append(real | common | {"name": "Real labels", "line": {"color": ACCENT, "width": 3}})
        low, high = axis.ends
        ends = [low - 0.04 * (high - low), high + 0.04 * (high - low)]
        direction = {"range": ends if TESTED[name].harder == "higher" else ends[::-1]}
        axes[f"xaxis{at}"] = (
            axis.ticks(4) | direction | {"fixedrange": True, "showgrid": False, "showline": True}
        )
        axes[f"yaxis{at}"] = {"visible": False, "fixedrange": True}
    titles = _titles(
        [f"<b>{name}</b> {TESTED[name].title}: p = {p:.2g}" for name, p in chance.p_values.items()]
    )
    grid = {"rows": len(titles), "columns": 1, "pattern": "independent", "ygap": 0.5}
    legend = {"y": -0.08, "yanchor": "top"}
    return {"data": traces, "layout": layout(**axes, grid=grid, annotations=titles, bargap=0, legend=legend)}


def search_errors(found: pd.DataFrame) -> Figure:
    """The score of each set of features, on the search's rows and on the held-out ones."""
    sizes = [str(len(names)) for names in found["features"][:-1]] + [
        f"All {len(found['features'].iloc[-1]):,}"
    ]
    metric = found["metric"].iloc[0]
    digits = ".2f" if HIGHER_IS_BETTER[metric] else ".1~%"
    common = {"x": sizes, "mode": "lines+markers", "hovertemplate": f"%{{y:{digits}}}<extra></extra>"}
    seen = {
        "name": "Search's rows",
        "y": found["search_score"].tolist(),
        "line": {"color": LINE, "dash": "dot"},
    }
    held_out = {
        "name": "Held-out rows",
        "y": found["held_out_score"].tolist(),
        "error_y": {"array": found["held_out_score_se"].tolist(), "thickness": 1},
        "line": {"color": VARIANT},
        "marker": {
            "size": np.where(found["chosen"], 20, 7).tolist(),
            "opacity": 1,
            "symbol": np.where(found["chosen"], "star", "circle").tolist(),
        },
    }
    across = {"type": "category", "title": {"text": "Features"}}
    up = {
        "title": {"text": f"{TITLES[metric]} of the neighbours' vote"},
        "tickformat": digits,
        "rangemode": "tozero",
    }
    return {"data": [common | seen, common | held_out], "layout": layout(xaxis=across, yaxis=up)}


def _curve(curve: pd.DataFrame, name: str) -> list[dict[str, Any]]:
    """Infinite and undefined values leave gaps."""
    by_size = curve[name].where(np.isfinite(curve[name])).groupby(curve["rows"])
    sizes = by_size.size().index.tolist()
    edge = {"x": sizes, "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip"}
    median = {
        "name": name,
        "x": sizes,
        "y": by_size.median().tolist(),
        "mode": "lines+markers",
        "line": {"color": VARIANT},
        "hovertemplate": f"%{{x:,}} rows<br>{name} %{{y:.3~g}}<extra></extra>",
    }
    band = {"y": by_size.max().tolist(), "fill": "tonexty", "fillcolor": translucent(VARIANT, 0.19)}
    return [edge | {"y": by_size.min().tolist()}, edge | band, median]


def _titles(texts: Sequence[str]) -> list[dict[str, Any]]:
    """Above each plot of a grid."""
    place = {"x": 0, "y": 1, "xanchor": "left", "yanchor": "bottom", "showarrow": False}
    suffixes = ["", *range(2, len(texts) + 1)]
    return [
        {"text": text, "xref": f"x{suffix} domain", "yref": f"y{suffix} domain", **place}
        for text, suffix in zip(texts, suffixes, strict=True)
    ]
