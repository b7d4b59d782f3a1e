"""The problems on two axes, measures or principal components."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...core.base.wording import pair_name
from ...core.measures.catalogue import CATALOGUE
from ...core.reference.placing import OWN, atlas
from ...core.reference.projection import COMPONENTS
from .axes import Axis, axis_for, axis_title
from .points import PointColours, groups, tooltips
from .theme import INK, LINE, Figure, layout, shortened

# A page may hold only a few WebGL plots, so SVG is used for as long as it stays quick.
MOST_SVG_POINTS = 4000
LONGEST_LABEL = 44
OUTLYING = 0.005
# Room for the legend, ticks and titles. Plotly draws every point a second time if it has to make more.
MARGIN = {"l": 62, "r": 14, "t": 36, "b": 46}


def map_figure(
    table: pd.DataFrame,
    scale: str,
    x: str = "PC1",
    y: str = "PC2",
    colouring: PointColours | None = None,
    log: bool = True,
) -> Figure:
    """Of an atlas. Components are drawn as they are, so callers can add traces from `Projection.project`."""
    across, up = axis_for(x, table[x], log), axis_for(y, table[y], log)
    kind = "scatter" if len(table) <= MOST_SVG_POINTS else "scattergl"

    def at(rows: pd.DataFrame) -> dict[str, Any]:
        return {
            "type": kind,
            "mode": "markers",
            "x": across.place(rows[x]).tolist(),
            "y": up.place(rows[y]).tolist(),
        }

    traces = [
        at(rows) | trace | tooltips(rows, [x, y], colouring) for rows, trace in groups(table, colouring)
    ]
    # Plotly gives the pointer to the smallest marker under it, so the user's large ones get a small twin.
    if len(own := table[table["kind"] == OWN]):
        unseen = {"marker": {"size": 1, "color": "rgba(0,0,0,0)"}, "showlegend": False}
        traces.append(at(own) | unseen | tooltips(own, [x, y]))
    beyond = own[own["beyond"]]
    if len(beyond) and not (x in CATALOGUE and y in CATALOGUE):
        ring = {"symbol": "circle-open", "size": 28, "color": LINE, "line": {"width": 2}}
        traces.append(at(beyond) | {"name": "Beyond the map", "marker": ring, "hoverinfo": "skip"})
    axes = {
        key: {"title": {"text": axis_title(axis.name, scale, axis.log)}, **axis.ticks()}
        for key, axis in (("xaxis", across), ("yaxis", up))
    }
    labels = _zoom_to_bulk(table, {"xaxis": x, "yaxis": y}, axes) if len(own) else []
    middle = [sum(axes[key].get("range", axis.ends)) / 2 for key, axis in (("xaxis", across), ("yaxis", up))]
    labels += [_label(pair, across, up, middle) for _, pair in own[own["focused"]].iterrows()]
    return {"data": traces, "layout": layout(**axes, annotations=labels, showlegend=True, margin=MARGIN)}


def reference_map(scale: str = "none", x: str = "PC1", y: str = "PC2", opacity: float = 0.45) -> Figure:
    """The reference alone, faded as a backdrop for other traces."""
    figure = map_figure(atlas(scale), scale, x, y)
    for trace in figure["data"]:
        trace["marker"]["opacity"] = opacity
    return figure


def bulk_range(reference: ArrayLike, kept: ArrayLike) -> list[float]:
    """Along a component: all but the reference's few outliers, which would squeeze the rest into a strip."""
    places = np.concatenate([np.quantile(np.asarray(reference, float), [OUTLYING, 1 - OUTLYING]), kept])
    margin = 0.08 * np.ptp(places)
    return [float(places.min() - margin), float(places.max() + margin)]


def _zoom_to_bulk(table: pd.DataFrame, names: dict[str, str], axes: dict[str, Any]) -> list[dict[str, Any]]:
    """The user's problems stay in view. Returns the note that says what does not."""
    is_own, outside = table["kind"] == OWN, pd.Series(False, table.index)
    for key, name in names.items():
        if name in COMPONENTS:
            axes[key]["range"] = bulk_range(table[name][~is_own], table[name][is_own])
            outside |= ~table[name].between(*axes[key]["range"])
    corner = {"xref": "paper", "yref": "paper", "x": 1, "y": 0, "showarrow": False, "font": {"size": 10}}
    return [corner | {"text": "Outliers lie out of view: double-click to see all"}] if outside.any() else []


def _label(pair: "pd.Series[Any]", across: Axis, up: Axis, middle: list[float]) -> dict[str, Any]:
    """Points from the side that has room."""
    x, y = float(across.place(pair[across.name])), float(up.place(pair[up.name]))
    leftwards, downwards = x > middle[0], y > middle[1]
    return {
        "text": shortened(pair_name(pair), LONGEST_LABEL),
        "x": x,
        "y": y,
        "ax": -26 if leftwards else 26,
        "ay": 40 if downwards else -40,
        "xanchor": "right" if leftwards else "left",
        "standoff": 10,
        "arrowhead": 0,
        "arrowwidth": 1,
        "arrowcolor": LINE,
        "bgcolor": INK,
        "borderpad": 3,
        "font": {"color": "white"},
    }
