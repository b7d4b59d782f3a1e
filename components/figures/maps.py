"""The problems on two axes, measures or principal components."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...core.base.wording import pair_name
from ...core.measures.catalogue import CATALOGUE
from ...core.reference.placing import OWN, atlas
from ...core.reference.projection import COMPONENTS
from .axes import Axis, axis_for, axis_title
from .labels import LETTER, boxes_around, clearest, nearest_first
from .points import FEW_OWN, PointColours, groups, merged, tooltips
from .theme import INK, LINE, Figure, layout, shortened

# Of the user's pairs. WebGL would draw more, but takes many seconds where there is no graphics card.
MOST_MARKERS = 1200
LONGEST_LABEL = 44
LABEL = "focused"
LABEL_OFFSETS = nearest_first([26], [way * rise for rise in range(40, 161, 20) for way in (1, -1)])
# Pixels of the axes on a phone and on a laptop. The label keeps clear of the markers at either size.
AREAS = np.array([[270.0, 280.0], [560.0, 320.0]])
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

    def at(rows: pd.DataFrame) -> dict[str, Any]:
        return {
            "type": "scatter",
            "mode": "markers",
            "x": across.place(rows[x]).tolist(),
            "y": up.place(rows[y]).tolist(),
        }

    own = table[table["kind"] == OWN]

    def drawn(rows: pd.DataFrame) -> pd.DataFrame:
        share = max(MOST_MARKERS * len(rows) // len(own), FEW_OWN)
        return merged(rows, [across.place(rows[x]), up.place(rows[y])], share)

    shown = [(drawn(rows) if "meta" in trace else rows, trace) for rows, trace in groups(table, colouring)]
    traces = [at(rows) | trace | tooltips(rows, [x, y], colouring) for rows, trace in shown]
    # Plotly gives the pointer to the smallest marker under it, so the user's large ones get a small twin.
    if len(large := own[own["focused"] | (own.groupby("owner")["owner"].transform("size") <= FEW_OWN)]):
        unseen = {"marker": {"size": 1, "color": "rgba(0,0,0,0)"}, "showlegend": False}
        traces.append(at(large) | unseen | tooltips(large, [x, y]))
    beyond = own[own["beyond"]]
    if len(beyond) and not (x in CATALOGUE and y in CATALOGUE):
        ring = {"symbol": "circle-open", "size": 28, "color": LINE, "line": {"width": 2}}
        traces.append(at(drawn(beyond)) | {"name": "Beyond the map", "marker": ring, "hoverinfo": "skip"})
    axes = {
        key: {"title": {"text": axis_title(axis.name, scale, axis.log)}, **axis.ticks()}
        for key, axis in (("xaxis", across), ("yaxis", up))
    }
    labels = _zoom_to_bulk(table, {"xaxis": x, "yaxis": y}, axes) if len(own) else []
    labels += [_label(pair, across, up) for _, pair in own[own["focused"]].iterrows()]
    settings = layout(**axes, annotations=labels, showlegend=True, margin=MARGIN)
    return with_clear_label({"data": traces, "layout": settings})


def with_clear_label(the_map: Figure, also: Sequence[dict[str, Any]] = ()) -> Figure:
    """Moves the focused pair's label off the user's markers, and off those of the traces `also`."""
    traces, settings = the_map["data"], the_map["layout"]
    label = next((each for each in settings["annotations"] if each.get("name") == LABEL), None)
    if label is None:
        return the_map
    everywhere = ([place for trace in traces for place in trace[key]] for key in "xy")
    ranges = (settings[f"{key}axis"].get("range") for key in "xy")
    ends = np.array([given or (min(at), max(at)) for given, at in zip(ranges, everywhere, strict=True)])
    kept = [trace for trace in traces if "meta" in trace and len(trace["x"]) <= FEW_OWN] + list(also)
    places = np.vstack([np.column_stack([trace["x"], trace["y"]]) for trace in kept])
    anchor, spans = np.array([label["x"], label["y"]]), np.maximum(ends[:, 1] - ends[:, 0], 1e-9)
    point = (anchor - ends[:, 0]) / spans * AREAS[0]
    markers = np.vstack([point + (places - anchor) / spans * area for area in AREAS])
    # Towards the side that has room. A long label overhangs a phone's plot wherever it is put.
    offsets = [each for each in LABEL_OFFSETS if (each[0] > 0) == (point[0] < AREAS[0, 0] / 2)]
    size = (12 * LETTER * len(label["text"]) + 10, 26)
    place, *_ = clearest(point, size, offsets, boxes_around(markers, 12), AREAS[0].tolist())
    labels = [each | place if each is label else each for each in settings["annotations"]]
    return the_map | {"layout": settings | {"annotations": labels}}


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


def _label(pair: "pd.Series[Any]", across: Axis, up: Axis) -> dict[str, Any]:
    return {
        "name": LABEL,
        "text": shortened(pair_name(pair), LONGEST_LABEL),
        "x": float(across.place(pair[across.name])),
        "y": float(up.place(pair[up.name])),
        "standoff": 10,
        "arrowhead": 0,
        "arrowwidth": 1,
        "arrowcolor": LINE,
        "bgcolor": INK,
        "borderpad": 3,
        "font": {"color": "white"},
    }
