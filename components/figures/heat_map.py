"""One measure for every pair of classes."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...core.base.wording import number
from ...core.measures.catalogue import CATALOGUE
from .axes import axis_for
from .labels import LETTER
from .theme import BLUE, HEAT, Figure, layout, legend_name, shortened, when_narrower

MOST_WRITTEN_CLASSES = 8
# As many names as stand below one another in a plot 400 pixels high.
MOST_CLASSES = 26
# Letters of a name, in a wide plot and in one of less than NARROW pixels.
LONGEST_NAME, LONGEST_NARROW_NAME, NARROW = 32, 21, 480


def heat_map(pairs: pd.DataFrame, name: str, focused: int | None = None) -> Figure:
    """The lower triangle; darker is harder. A cell's customdata is its pair's position.

    A class is named on the diagonal, where its row meets its column. Of many, those of the hardest pairs.
    """
    pairs, axis = pairs.reset_index(drop=True), axis_for(name, pairs[name])
    ranked = _hardest_first(pairs, name, focused)
    classes = pd.Index(sorted(ranked[:MOST_CLASSES], key=numbers_in_order))
    pairs = pairs[pairs["class_a"].isin(classes) & pairs["class_b"].isin(classes)]
    both = [classes.get_indexer(pd.Index(pairs[side])) for side in ("class_a", "class_b")]
    across, down = np.minimum(*both), np.maximum(*both)
    in_tooltip = partial(shortened, longest=2 * LONGEST_NAME)
    names = pairs["class_a"].map(in_tooltip) + " vs " + pairs["class_b"].map(in_tooltip)
    colour_bar = {"thickness": 10, "outlinewidth": 0, "title": {"text": name}}
    colour_bar |= {"xref": "container", "x": 0, "xanchor": "left", "xpad": 2}
    cells = {
        "type": "heatmap",
        "x": across.tolist(),
        "y": down.tolist(),
        "z": axis.place(pairs[name]).tolist(),
        "text": pairs[name].map(number).tolist(),
        "hovertext": names.tolist(),
        "customdata": pairs.index.tolist(),
        "hovertemplate": f"%{{hovertext}}<br>{name} %{{text}}<extra></extra>",
        "texttemplate": "%{text}" if len(classes) <= MOST_WRITTEN_CLASSES else "",
        "hoverongaps": False,
        "colorscale": HEAT,
        "reversescale": CATALOGUE[name].harder == "lower",
        "colorbar": colour_bar | axis.ticks(),
        "xgap": 1,
        "ygap": 1,
    }
    bare = {"showgrid": False, "showticklabels": False, "ticks": "", "fixedrange": True, "automargin": False}
    some = f"The {len(classes)} of {len(ranked)} classes with the hardest pairs by {name}"
    remark = {"text": some, "xref": "paper", "yref": "paper", "x": 0, "y": 0, "xshift": -40}
    remark |= {"xanchor": "left", "yanchor": "top", "showarrow": False, "font": {"size": 11}}
    remarks = [remark] if len(classes) < len(ranked) else []
    settings = layout(
        xaxis=bare | {"range": [-0.5, len(classes) - 1.5]},
        yaxis=bare | {"range": [len(classes) - 0.5, 0.5 - len(classes) / MOST_CLASSES]},
        shapes=[_outline(across[at], down[at]) for at in np.flatnonzero(pairs.index == focused)],
        meta=when_narrower({NARROW: _named(classes, LONGEST_NARROW_NAME, remarks)}),
        **_named(classes, LONGEST_NAME, remarks),
    )
    return {"data": [cells], "layout": settings}


def numbers_in_order(name: str) -> tuple[int, str]:
    return (len(name) if name.isdecimal() else 10**6, name)


def _hardest_first(pairs: pd.DataFrame, name: str, focused: int | None) -> list[str]:
    """The classes, by their hardest pair. The focused pair's lead."""
    order = pairs[name].sort_values(ascending=CATALOGUE[name].harder == "lower", kind="stable").index
    first = [] if focused is None else [focused]
    return list(dict.fromkeys(pairs[["class_a", "class_b"]].to_numpy()[[*first, *order]].ravel()))


def _named(classes: "pd.Index[str]", longest: int, remarks: list[dict[str, Any]]) -> dict[str, Any]:
    """The last names reach into the right margin."""
    size = 12 if len(classes) <= MOST_CLASSES / 2 else 10
    style = {"xanchor": "left", "showarrow": False, "font": {"size": size}, "borderpad": 0, "xshift": 2}
    labels = [
        {"text": legend_name(each, longest), "x": at - 0.5, "y": at + 0.5, "yanchor": "bottom", **style}
        for at, each in enumerate(classes)
    ]
    labels[-1] |= {"y": len(classes) - 1, "yanchor": "middle"}  # it has no column to stand on
    letters = min(max(map(len, classes)), longest)
    margin = {"l": 68, "r": round(LETTER * size * letters) + 12, "t": 8, "b": 24 if remarks else 4}
    return {"annotations": labels + remarks, "margin": margin}


def _outline(x: int, y: int) -> dict[str, object]:
    corners = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
    return {"type": "rect", "line": {"color": BLUE, "width": 3}, **corners}
