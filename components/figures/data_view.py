"""The rows themselves on two axes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .theme import ACCENT, CLASSES, INK, LINE, Figure, Look, as_text, layout, shortened

# A page may hold only a few WebGL plots, so SVG is used for as long as it stays quick.
MOST_SVG_POINTS = 4000
# With this few values on an axis, rows would hide one another.
MOST_JITTERED_VALUES = 15
HARDNESS = [[0, "#9fb4cc"], [0.5, "#f0a030"], [1, "#c2185b"]]


def data_view(
    places: pd.DataFrame,
    rows: pd.DataFrame,
    pair: Sequence[str],
    levels: Mapping[str, Sequence[str]],
    by_hardness: bool = False,
    brushed: Sequence[int] | None = None,
    focus: int | None = None,
) -> Figure:
    """`places` and `rows` are indexed by position, and so are `brushed`, `focus` and each customdata[0]."""
    x, across = _axis(places.iloc[:, 0], levels, seed=0)
    y, up = _axis(places.iloc[:, 1], levels, seed=1)
    traces = []
    for name, look in zip(pair, CLASSES, strict=True):
        members = rows[rows["label"] == name].iloc[::-1]  # the hardest are drawn last, on top
        colour = {"color": members["hardness"].round(3).tolist(), "coloraxis": "coloraxis"}
        marker = {"symbol": look.symbol, "size": 7 if len(rows) <= 1000 else 5, "opacity": 0.75}
        trace = {
            "type": "scatter" if len(rows) <= MOST_SVG_POINTS else "scattergl",
            "mode": "markers",
            "name": shortened(name),
            "x": x[members.index].tolist(),
            "y": y[members.index].tolist(),
            "marker": marker | (colour if by_hardness else {"color": look.colour}),
            "unselected": {"marker": {"opacity": 0.12}},
            "selectedpoints": None
            if brushed is None
            else np.flatnonzero(members.index.isin(brushed)).tolist(),
        }
        traces.append(trace | _tooltips(members) | {"showlegend": not by_hardness})
    if by_hardness:
        traces += [_symbol_key(name, look) for name, look in zip(pair, CLASSES, strict=True)]
    bar = {
        "title": {"text": "Hardness", "side": "right"},
        "thickness": 10,
        "len": 0.7,
        "y": 0.35,
        "outlinewidth": 0,
    }
    settings = layout(
        xaxis=across,
        yaxis=up,
        dragmode="select",
        coloraxis={"colorscale": HARDNESS, "cmin": 0, "cmax": 1, "colorbar": bar},
        annotations=_neighbour_arrows(x, y, rows, focus) if focus is not None and focus in rows.index else [],
    )
    return {"data": traces, "layout": settings}


def plane_line() -> dict[str, Any]:
    """The plane, seen edge on, in the view whose first axis is the distance from it."""
    ends = {"x0": 0, "x1": 0, "y0": 0, "y1": 1, "yref": "paper"}
    return {"type": "line", "line": {"color": LINE, "dash": "dash"}, **ends}


def _symbol_key(name: str, look: Look) -> dict[str, Any]:
    """For the legend alone, which would draw the symbol of a graded trace in black."""
    marker = {"symbol": look.symbol, "color": LINE}
    return {"mode": "markers", "name": shortened(name), "x": [None], "y": [None], "marker": marker}


def _axis(
    values: "pd.Series[float]", levels: Mapping[str, Sequence[str]], seed: int
) -> tuple["pd.Series[float]", dict[str, Any]]:
    title, distinct = shortened(values.name, 48), np.unique(values)
    axis: dict[str, Any] = {}
    if len(distinct) <= MOST_JITTERED_VALUES and len(values) > 2 * len(distinct):
        gap = np.diff(distinct).min() if len(distinct) > 1 else 1
        values = values + np.random.default_rng(seed).uniform(-0.3, 0.3, len(values)) * gap
        title += " (jittered)"
        axis = {"tickvals": distinct.tolist()}
    if names := levels.get(str(values.name)):
        codes = distinct[:: -(-len(distinct) // MOST_JITTERED_VALUES)].astype(int).tolist()
        axis = {"tickvals": codes, "ticktext": [shortened(names[code], 14) for code in codes]}
    return values, axis | {"title": {"text": title}}


def _tooltips(members: pd.DataFrame) -> dict[str, Any]:
    names = "Row " + members["row"].astype(str)
    if "id" in members:
        names += " · " + members["id"].map(as_text, na_action="ignore").fillna("")
    return {
        "customdata": list(zip(members.index.tolist(), names, members["hardness"].round(2), strict=True)),
        "hovertemplate": "%{customdata[1]}<br>Class %{fullData.name}<br>Hardness %{customdata[2]}"
        "<extra></extra>",
    }


def _neighbour_arrows(
    x: "pd.Series[float]", y: "pd.Series[float]", rows: pd.DataFrame, focus: int
) -> list[dict[str, Any]]:
    """Names the row, its nearest friend and its nearest enemy."""
    row = rows.loc[[focus]].iloc[0]
    named = [
        (focus, f"Row {row['row']}", ACCENT, (0, -42)),
        (row["friend"], "Nearest friend", INK, (-56, 36)),
        (row["enemy"], "Nearest enemy", INK, (56, 36)),
    ]
    style = {"arrowhead": 2, "arrowwidth": 1.5, "standoff": 4, "borderpad": 3, "font": {"color": "white"}}
    return [
        {
            "x": x[at],
            "y": y[at],
            "ax": ax,
            "ay": ay,
            "text": text,
            "bgcolor": colour,
            "arrowcolor": ACCENT,
            **style,
        }
        for at, text, colour, (ax, ay) in named
        if pd.notna(at) and at in x.index  # An enemy may be of a third class.
    ]
