"""One measure for every pair of classes."""

import numpy as np
import pandas as pd

from ...core.base.wording import number
from ...core.measures.catalogue import CATALOGUE
from .axes import axis_for
from .theme import BLUE, HEAT, Figure, as_text, layout, shortened

MOST_WRITTEN_CLASSES = 8
MOST_NAMED_CLASSES = 26
MOST_SPACED_CLASSES = 40
LONGEST_TICK = 14


def heat_map(pairs: pd.DataFrame, name: str, focused: int | None = None) -> Figure:
    """The lower triangle; darker is harder. A cell's customdata is its pair's position."""
    classes = pd.Index(class_order(pairs))
    both = [classes.get_indexer(pd.Index(pairs[side])) for side in ("class_a", "class_b")]
    across, down = np.minimum(*both), np.maximum(*both)
    axis = axis_for(name, pairs[name])
    names = pairs["class_a"].map(as_text) + " vs " + pairs["class_b"].map(as_text)
    cells = {
        "type": "heatmap",
        "x": across.tolist(),
        "y": down.tolist(),
        "z": axis.place(pairs[name]).tolist(),
        "text": pairs[name].map(number).tolist(),
        "hovertext": names.tolist(),
        "customdata": list(range(len(pairs))),
        "hovertemplate": f"%{{hovertext}}<br>{name} %{{text}}<extra></extra>",
        "texttemplate": "%{text}" if len(classes) <= MOST_WRITTEN_CLASSES else "",
        "hoverongaps": False,
        "colorscale": HEAT,
        "reversescale": CATALOGUE[name].harder == "lower",
        "colorbar": {"thickness": 10, "outlinewidth": 0, "title": {"text": name}, **axis.ticks()},
        "xgap": int(len(classes) <= MOST_SPACED_CLASSES),
        "ygap": int(len(classes) <= MOST_SPACED_CLASSES),
    }
    step = -(-len(classes) // MOST_NAMED_CLASSES)
    ticks = {
        "tickvals": list(range(0, len(classes), step)),
        "ticktext": [shortened(each, LONGEST_TICK) for each in classes[::step]],
        "showgrid": False,
        "fixedrange": True,
    }
    outlines = [] if focused is None else [_outline(across[focused], down[focused])]
    return {
        "data": [cells],
        "layout": layout(
            xaxis=ticks, yaxis=ticks | {"autorange": "reversed"}, shapes=outlines, margin={"t": 8}
        ),
    }


def class_order(pairs: pd.DataFrame) -> list[str]:
    return sorted({*pairs["class_a"], *pairs["class_b"]}, key=numbers_in_order)


def numbers_in_order(name: str) -> tuple[int, str]:
    return (len(name) if name.isdecimal() else 10**6, name)


def _outline(x: int, y: int) -> dict[str, object]:
    corners = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
    return {"type": "rect", "line": {"color": BLUE, "width": 3}, **corners}
