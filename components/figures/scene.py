"""The rows of a two-dimensional problem: under the layers that show what a measure counts, or on a button."""

from base64 import b64encode
from itertools import compress
from typing import Any
from urllib.parse import quote

import numpy as np

from ...core.base.arrays import Floats
from ...core.learn.overlays import Layer, Overlay
from ...core.learn.recipe import HALF_SIDE, ShapeRows
from .theme import CLASSES, GRID, INK, LINE, Figure, layout, translucent

PROJECTOR_FONT = {"size": 14}
# Violet stands apart from both classes' colours, on a light page and a dark one.
COUNTED = "#9c4dff"
COLOURS = {
    "a": CLASSES[0].colour,
    "b": CLASSES[1].colour,
    "counted": COUNTED,
    "divisor": COUNTED,
    "rule": "#7b8499",
    "guide": LINE,
}
WIDTHS = {"a": 2, "b": 2, "counted": 2.5, "divisor": 1.5, "rule": 2.5, "guide": 1.2}
# Enough for a spline to pass for a circle.
CORNERS = 12
OUTLINES: dict[str, dict[str, Any]] = {
    "discs": {"shape": "spline", "smoothing": 1.05, "width": 0.7},
    "regions": {"width": 0},
}


def scene_traces(sample: ShapeRows, overlay: Overlay) -> list[dict[str, Any]]:
    points = overlay.view.rows if overlay.view else sample.points
    size = 9 if len(sample.points) <= 120 else 7.5 if len(sample.points) <= 300 else 6
    rows = [
        _at(points[members], "markers")
        | {"name": name, "legendrank": 1, "opacity": 0.3 if overlay.fades_rows else 1}
        | {"marker": {"color": look.colour, "symbol": look.symbol, "size": size + (name == "b")}}
        for name, look, members in zip("ab", CLASSES, (~sample.in_b, sample.in_b), strict=True)
    ]
    return [*(_trace(layer, size) for layer in overlay.layers), *rows]


def scene_labels(overlay: Overlay) -> list[dict[str, Any]]:
    """Says what runs across, unless that is x."""
    foot = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0, "yanchor": "bottom", "showarrow": False}
    look = {"bgcolor": INK, "borderpad": 3, "font": {"color": "white"}}
    return [{"text": f"← {overlay.view.across} →", **foot, **look}] if overlay.view else []


def empty_scene() -> Figure:
    axis = {
        "range": [-1, 1],
        "fixedrange": True,
        "constrain": "domain",
        "showticklabels": False,
        "dtick": HALF_SIDE / 2,
    }
    frame = {"showline": True, "mirror": True, "linecolor": GRID, "automargin": False}
    settings = layout(
        xaxis=axis | frame,
        yaxis=axis | frame | {"scaleanchor": "x"},
        font=PROJECTOR_FONT,
        margin={"l": 2, "r": 2, "t": 2, "b": 2},
        showlegend=False,
        hovermode=False,
        dragmode=False,
    )
    return {"data": [], "layout": settings}


def _trace(layer: Layer, size: float) -> dict[str, Any]:
    colour, named = COLOURS[layer.role], {"name": layer.name}
    if layer.kind == "dots":
        symbol = CLASSES[layer.role == "b"].symbol
        return (
            _at(layer.places, "markers") | named | {"marker": {"color": colour, "size": 5, "symbol": symbol}}
        )
    if layer.weights is not None:
        ring = {"color": colour, "symbol": "circle-open", "size": size + 6, "line": {"width": 1.6}}
        # A tie counts in part, and is as faint as it is light.
        weights = {"opacity": layer.weights.tolist()} if (layer.weights < 1).any() else {}
        return _at(layer.places, "markers") | named | {"marker": ring | weights}
    line = {"color": colour, "width": WIDTHS[layer.role], "simplify": False}
    if layer.role == "divisor":
        line["dash"] = "dash"
    if layer.kind == "lines":
        return _at(_apart(layer.places), "lines") | named | {"line": line}
    outlines = _circles(layer.places) if layer.kind == "discs" else layer.places
    closed = np.concatenate([outlines, outlines[:, :1]], axis=1)
    wash = {"fill": "toself", "fillcolor": GRID if layer.role == "guide" else translucent(colour, 0.14)}
    shape = OUTLINES.get(layer.kind, {})
    corners = _apart(closed)
    repeated = np.r_[False, (corners[1:] == corners[:-1]).all(axis=1)][: len(corners)]
    return _at(corners[~repeated], "lines") | named | wash | {"line": line | shape}


def _circles(discs: Floats) -> Floats:
    angles = np.linspace(0, 2 * np.pi, CORNERS, endpoint=False)
    return np.asarray(
        discs[:, None, :2] + discs[:, 2:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    )


def _apart(outlines: Floats) -> Floats:
    """One trace draws them all, lifting the pen at each gap."""
    return np.concatenate([outlines, np.full((len(outlines), 1, 2), np.nan)], axis=1).reshape(-1, 2)


def _at(points: Floats, mode: str) -> dict[str, Any]:
    """As Plotly's typed arrays: writing the numbers out would take longer than measuring the rows."""
    x, y = (
        {"dtype": "f4", "bdata": b64encode(points[:, at].astype("<f4").tobytes()).decode()} for at in (0, 1)
    )
    return {"type": "scatter", "mode": mode, "x": x, "y": y}


def thumbnail(sample: ShapeRows) -> str:
    """An SVG image as a data address."""
    dots = [f"M{x:.0f} {-y:.0f}h0" for x, y in 50 * sample.points]
    paths = "".join(
        f"<path stroke='{look.colour}' d='{''.join(compress(dots, members))}'/>"
        for look, members in zip(CLASSES, (~sample.in_b, sample.in_b), strict=True)
    )
    frame = (
        "xmlns='http://www.w3.org/2000/svg' viewBox='-50 -50 100 100' stroke-width='6' stroke-linecap='round'"
    )
    return "data:image/svg+xml," + quote(f"<svg {frame}>{paths}</svg>", safe=" '=/:")
