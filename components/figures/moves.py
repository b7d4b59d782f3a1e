"""Variants of one problem on the map: subsamples, its twin, a change, and branches."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...core.reference.projection import projection
from .maps import reference_map, with_clear_label
from .theme import INK, Figure, as_text, own_look

VARIANT = "#7c4dff"
_OUTLINE = {"color": "white", "width": 1}
_DISC = {"symbol": "circle", "size": 15, "color": VARIANT, "line": _OUTLINE}
# Where a problem would lie. It has no colour, since each of those may be one of the user's data sets.
_MOVED = {"symbol": "star-diamond", "size": 17, "color": "white", "line": {"color": INK, "width": 2}}
_ARROW_COLOUR = "#6b7488"


def cloud_map(whole: pd.DataFrame, subsamples: pd.DataFrame, scale: str, place: int) -> Figure:
    dots = _trace(subsamples, scale, "Subsamples", {"size": 7, "color": VARIANT, "opacity": 0.7})
    return _on_map(scale, dots, _trace(whole, scale, "Your data", _own(place)), room=0.8)


def arrow_map(ends: pd.DataFrame, names: Sequence[str], scale: str, place: int, room: float = 2.5) -> Figure:
    """From the first row to the second, if there is one."""
    markers = (_own(place), _MOVED)
    traces = [_trace(ends.iloc[[at]], scale, names[at], markers[at]) for at in range(len(ends))]
    return _on_map(scale, *traces, arrows=[_arrow(traces[0], end, 0) for end in traces[1:]], room=room)


def with_move(the_map: Figure, start: pd.DataFrame, end: pd.DataFrame, name: str, scale: str) -> Figure:
    """A map that already shows the problem `start`, with an arrow from there to `end`."""
    origin, moved = _trace(start, scale, "", {}), _trace(end, scale, name, _MOVED)
    notes = [*the_map["layout"]["annotations"], _arrow(origin, moved, 0)]
    axes = {}
    for key in "xy":
        axis, [place] = the_map["layout"][f"{key}axis"], moved[key]
        low, high = axis["range"]
        axes[f"{key}axis"] = axis | {"range": [min(low, place - 0.5), max(high, place + 0.5)]}
    figure = {"data": [*the_map["data"], moved], "layout": the_map["layout"] | axes | {"annotations": notes}}
    return with_clear_label(figure, [moved])


def branch_map(
    whole: pd.DataFrame, branches: pd.DataFrame, scale: str, place: int, name: str = "Branches"
) -> Figure:
    """Branches are numbered from 1 by their index."""
    origin = _trace(whole, scale, "All rows", _own(place))
    leaves = _trace(branches, scale, name, _DISC | {"size": 22}, branches["rule"].map(as_text).tolist())
    numbers = {"mode": "markers+text", "text": (branches.index + 1).tolist(), "textfont": {"color": "white"}}
    return _on_map(
        scale, origin, leaves | numbers, arrows=[_arrow(origin, leaves, at) for at in range(len(branches))]
    )


def numbered_map(problems: pd.DataFrame, names: Sequence[str], scale: str) -> Figure:
    """Representations, numbered from 1."""
    discs = _trace(problems, scale, "Representations", _DISC | {"size": 22}, list(map(as_text, names)))
    numbers = list(range(1, len(names) + 1))
    return _on_map(scale, discs | {"mode": "markers+text", "text": numbers, "textfont": {"color": "white"}})


def _own(place: int) -> dict[str, Any]:
    """The marker that the data set at this place among those shown has in every plot."""
    look = own_look(place)
    size = 20 if look.symbol == "star" else 16
    return {"symbol": look.symbol, "size": size, "color": look.colour, "line": _OUTLINE}


def _on_map(
    scale: str, *traces: dict[str, Any], arrows: Sequence[dict[str, Any]] = (), room: float = 2.5
) -> Figure:
    """Opens on the traces, with this much room around them: a small move vanishes on the whole map."""
    figure = reference_map(scale, opacity=0.4)
    figure["data"] += traces
    figure["layout"]["annotations"] = list(arrows)
    for axis, margin in (("x", room), ("y", 0.6 * room)):
        places = [place for trace in traces for place in trace[axis]]
        figure["layout"][f"{axis}axis"] |= {
            "range": [min(places) - margin, max(places) + margin],
            "autorange": False,
        }
    return figure


def _trace(
    problems: pd.DataFrame, scale: str, name: str, marker: dict[str, Any], about: Sequence[str] = ()
) -> dict[str, Any]:
    places = projection(scale).project(problems)
    edge = np.where(places["beyond"], "<br>Beyond the map: drawn at its edge", "")
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": places["PC1"].round(4).tolist(),
        "y": places["PC2"].round(4).tolist(),
        "marker": marker,
        "hovertext": [text + remark for text, remark in zip(about or [name] * len(edge), edge, strict=True)],
        "hovertemplate": "%{hovertext}<extra></extra>",
    }


def _arrow(start: dict[str, Any], end: dict[str, Any], at: int) -> dict[str, Any]:
    ends = {"ax": start["x"][0], "ay": start["y"][0], "x": end["x"][at], "y": end["y"][at]}
    style = {"arrowhead": 2, "arrowwidth": 2, "arrowcolor": _ARROW_COLOUR, "standoff": 11, "startstandoff": 9}
    return {"text": "", "axref": "x", "ayref": "y", **ends, **style}
