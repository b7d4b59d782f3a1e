"""The problems on two axes, measures or principal components."""

from typing import Any

import pandas as pd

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
    labels = [_label(pair, across, up) for _, pair in table[table["focused"]].iterrows()]
    axes = {
        key: {"title": {"text": axis_title(axis.name, scale, axis.log)}, **axis.ticks()}
        for key, axis in (("xaxis", across), ("yaxis", up))
    }
    if len(own):
        labels += _zoom_to_bulk(table, {"xaxis": x, "yaxis": y}, axes)
    return {"data": traces, "layout": layout(**axes, annotations=labels, showlegend=True)}


def reference_map(scale: str = "none", x: str = "PC1", y: str = "PC2", opacity: float = 0.45) -> Figure:
    """The reference alone, faded as a backdrop for other traces."""
    figure = map_figure(atlas(scale), scale, x, y)
    for trace in figure["data"]:
        trace["marker"]["opacity"] = opacity
    return figure


def _zoom_to_bulk(table: pd.DataFrame, names: dict[str, str], axes: dict[str, Any]) -> list[dict[str, Any]]:
    """Outliers would squeeze the later components into a corner. Returns the note that says so."""
    outside = pd.Series(False, table.index)
    for key, name in names.items():
        if name in COMPONENTS[2:]:
            wanted = [*table[name].quantile([OUTLYING, 1 - OUTLYING]), *table.loc[table["kind"] == OWN, name]]
            margin = 0.1 * (max(wanted) - min(wanted))
            axes[key]["range"] = [min(wanted) - margin, max(wanted) + margin]
            outside |= ~table[name].between(*axes[key]["range"])
    corner = {"xref": "paper", "yref": "paper", "x": 1, "y": 0, "showarrow": False, "font": {"size": 10}}
    return (
        [corner | {"text": f"{outside.sum()} out of view: double-click to see all"}] if outside.any() else []
    )


def _label(pair: "pd.Series[Any]", across: Axis, up: Axis) -> dict[str, Any]:
    """Points from the side that has room."""
    x, y = float(across.place(pair[across.name])), float(up.place(pair[up.name]))
    leftwards, downwards = x > sum(across.ends) / 2, y > sum(up.ends) / 2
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
