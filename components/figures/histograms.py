"""How many reference problems of each kind lie where, measure by measure."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...core.measures.catalogue import symbol
from .axes import axis_for
from .points import MOST_IN_LINE, groups, merged, tooltips
from .theme import Figure, Look, kinds_of, layout

BINS = 20
ACROSS = 2
ROW_PIXELS = 170


def histograms_height(measures: Sequence[str]) -> int:
    return max(2, math.ceil(len(measures) / ACROSS)) * ROW_PIXELS + 40


def histograms_figure(table: pd.DataFrame, measures: Sequence[str], log: bool = True) -> Figure:
    """Binned here. Each panel and each bar trace lists the problems in its bins, for brushing."""
    traces: list[dict[str, Any]] = []
    axes: dict[str, Any] = {}
    panels: dict[str, Any] = {}
    own = [(rows, trace) for rows, trace in groups(table, size=5) if trace.get("meta")]
    for number, name in enumerate(measures, 1):
        axis = axis_for(name, table[name], log)
        edges = np.linspace(*axis.ends, BINS + 1)
        bins = pd.Series(np.digitize(axis.place(table[name]), edges[1:-1]), index=table.index)
        panel = [
            _bars(bins[table["kind"] == kind], edges, kind, look) for kind, look in kinds_of(table).items()
        ]
        for every, trace in own:
            rows = merged(every, [axis.place(every[name])], MOST_IN_LINE)
            places = {"x": axis.place(rows[name]).tolist(), "y": [0] * len(rows), "cliponaxis": False}
            panel.append(trace | places | tooltips(rows, [name]) | {"mode": "markers"})
        on = {"xaxis": f"x{number}", "yaxis": f"y{number}"} | ({"showlegend": False} if number > 1 else {})
        traces += [trace | on for trace in panel]
        title = {"text": f"{symbol(name)} (log)" if axis.log else symbol(name), "standoff": 2}
        brushable = {"title": title["text"], "edges": edges.round(5).tolist(), "members": _members(bins)}
        panels[f"x{number}" if number > 1 else "x"] = brushable
        axes[f"xaxis{number}"] = {"title": title, "tickangle": 0, "ticklabelstandoff": 6, **axis.ticks(4)}
        axes[f"yaxis{number}"] = {"nticks": 4, "rangemode": "nonnegative"}
    rows_of_panels = math.ceil(len(measures) / ACROSS)
    grid = {"rows": rows_of_panels, "columns": ACROSS, "pattern": "independent", "xgap": 0.16, "ygap": 0.36}
    bars = {"barmode": "stack", "bargap": 0.08, "selectdirection": "h"}
    return {"data": traces, "layout": layout(**axes, **bars, grid=grid, meta={"panels": panels})}


def _members(bins: "pd.Series[int]") -> list[list[str]]:
    ids, where = bins.index.to_numpy(), bins.to_numpy()
    return [ids[where == at].tolist() for at in range(BINS)]


def _bars(bins: "pd.Series[int]", edges: Any, kind: str, look: Look) -> dict[str, Any]:
    members = _members(bins)
    return {
        "type": "bar",
        "name": look.title,
        "legendgroup": kind,
        "x": ((edges[:-1] + edges[1:]) / 2).round(5).tolist(),
        "y": [len(ids) for ids in members],
        "meta": {"members": members},
        "marker": {"color": look.colour},
        "unselected": {"marker": {"opacity": 0.25}},
        "hovertemplate": f"{look.title}: %{{y}}<extra></extra>",
    }
