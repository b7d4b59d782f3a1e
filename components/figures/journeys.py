"""The lessons' maps and charts. What moves is a trace of its own, so Plotly need not redraw the rest."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from ...core.base.arrays import Bools
from ...core.base.wording import percent
from ...core.learn.recipe import ShapeRows
from ...core.learn.studies import places
from ...core.measures.catalogue import CATALOGUE
from .maps import bulk_range, reference_map
from .scene import COUNTED, PROJECTOR_FONT
from .theme import ACCENT, CLASSES, GREEN, INK, LINE, ORANGE, Figure, Look, layout, when_narrower

Trace = dict[str, Any]
_MARK = {"type": "scatter", "showlegend": False, "hoverinfo": "skip"}
DASHES = ("solid", "dash", "dot", "dashdot")
SIGNPOST = {"arrowhead": 0, "arrowwidth": 1, "arrowcolor": LINE, "bgcolor": INK, "font": {"color": "white"}}
# By study and first axis: the rows that get a label, and its offset in pixels, right and down.
SIGNPOSTS = {
    ("noise", "PC1"): {0: (-26, -12), -1: (22, -22)},
    ("noise", "PC3"): {0: (-30, 0), -1: (34, 6)},
    ("gaussians", "PC1"): {0: (-14, 44), -1: (6, 62)},
    ("gaussians", "PC3"): {0: (-14, -46), -1: (26, -12)},
    ("iris", "PC1"): {0: (14, 100), 1: (14, -84), 2: (24, 52)},
}
STUDY_LOOKS = {
    "noise": {"name": "Noise path", "mode": "lines", "line": {"color": GREEN, "width": 2}},
    "gaussians": {"name": "Gaussians", "mode": "lines+markers", "marker": {"color": COUNTED, "size": 5}},
    "iris": {"name": "Iris", "mode": "markers", "marker": {"color": ACCENT, "size": 10}},
}


def star(*places: Sequence[float]) -> Trace:
    """At one place, or at none."""
    look = {"symbol": "star", "size": 24, "color": ACCENT, "line": {"color": "white", "width": 1.5}}
    across, up = ([place[axis] for place in places] for axis in (0, 1))
    return {**_MARK, "mode": "markers", "name": "star", "x": across, "y": up, "marker": look}


def trail() -> Trace:
    """Empty: the browser knows where the star has been."""
    look = {"opacity": 0.5, "line": {"color": ACCENT, "width": 2.5, "simplify": False}}
    return {**_MARK, "mode": "lines", "name": "trail", "x": [], "y": [], **look}


def cursor(x: float) -> Trace:
    """For a `curves_figure`."""
    return {**_MARK, "mode": "lines", "x": [x, x], "y": [-1, 2], "line": {"color": ACCENT}}


def backdrop(x: str = "PC1", y: str = "PC2", extra: Sequence[dict[str, Any]] = ()) -> Figure:
    """The reference map with `extra` traces, on axes that stay put while a star moves."""
    reference = _reference_map(x, y)
    data = [*reference["data"], *extra]
    axes = {
        f"{key}axis": reference["layout"][f"{key}axis"] | {"range": _reach(reference["data"], extra, key)}
        for key in "xy"
    }
    axes["yaxis"]["title"] = {"text": y}
    return enlarged({"data": data, "layout": reference["layout"] | axes})


def study_map(
    names: Sequence[str], x: str = "PC1", y: str = "PC2", looks: Mapping[str, Look] | None = None
) -> Figure:
    """The studies over the reference, with a label at each end of a path, or else at each pair of irises.

    `looks` gives some of them the colour and symbol that they have among the user's data sets.
    """
    traces: list[Trace] = [
        {"type": "scatter", "x": places(name)[x].round(3).tolist(), "y": places(name)[y].round(3).tolist()}
        | {"text": list(places(name)["name"]), "hoverinfo": "text", **STUDY_LOOKS[name]}
        for name in names
    ]
    for name, trace in zip(names, traces, strict=True):
        if look := (looks or {}).get(name):
            trace["marker"] = trace["marker"] | {"color": look.colour, "symbol": look.symbol}
    figure = backdrop(x, y, [trace | {"showlegend": len(names) > 2} for trace in traces])
    figure["layout"]["annotations"] = [
        _signpost(places(name)[["name", x, y]].iloc[row], *offset)
        for name in [name for name in names if name != "iris"] or names
        for row, offset in SIGNPOSTS[name, x].items()
    ]
    return figure


def _signpost(problem: "pd.Series[Any]", right: int, down: int) -> dict[str, Any]:
    text, x, y = problem
    return {
        "text": text,
        "x": x,
        "y": y,
        "ax": right,
        "ay": down,
        "xanchor": "left" if right > 0 else "right",
        **SIGNPOST,
    }


def enlarged(figure: Figure) -> Figure:
    """For a projector."""
    labels = [
        label | {"font": label["font"] | PROJECTOR_FONT} for label in figure["layout"].get("annotations", [])
    ]
    large = {"font": PROJECTOR_FONT, "annotations": labels, "legend": {"font": {"size": 12}}}
    # Large titles would be cut off there.
    narrow = {"meta": when_narrower({400: {"font": {"size": 11}, "legend": {"font": {"size": 10}}}})}
    return figure | {"layout": narrow | figure["layout"] | large}


def curves_figure(path: pd.DataFrame, names: Sequence[str], along: str) -> Figure:
    traces = [
        {"type": "scatter", "mode": "lines", "x": path.index.tolist(), "y": path[name].round(4).tolist()}
        | {"name": f"{name} {CATALOGUE[name].title}", "line": {"width": 3, "dash": dash}}
        for name, dash in zip(names, DASHES, strict=False)
    ]
    across = {"title": {"text": along}, "range": [-2, path.index.max() + 2]}
    return _chart(traces, xaxis=across, yaxis={"range": [-0.02, 1.05]})


def histograms_figure(sample: ShapeRows, reach: int = 190, width: int = 10) -> Figure:
    """Class b hangs below the axis, so that neither hides the other."""
    edges = np.arange(-reach, reach + 1, width)
    traces = [
        {"type": "bar", "name": name, "x": (edges[1:] - width / 2).tolist(), "marker": {"color": look.colour}}
        | {"y": (sign * np.histogram(sample.points[sample.in_b == (sign < 0)], edges)[0]).tolist()}
        for name, look, sign in zip(("Around −m", "Around +m"), CLASSES, (1, -1), strict=True)
    ]
    up = {"title": {"text": "Rows"}, "range": [-22, 22], "tickvals": [-20, -10, 0, 10, 20]}
    up["ticktext"] = ["20", "10", "0", "10", "20"]
    across = {"title": {"text": "The one feature"}, "range": [-reach, reach]}
    return _chart(traces, xaxis=across, yaxis=up, barmode="relative", bargap=0.08, hovermode=False)


def species_figure(petals: pd.DataFrame, species: "pd.Series[str]", pair: Sequence[str]) -> Figure:
    looks = {
        name: {"color": look.colour, "symbol": look.symbol} for name, look in zip(pair, CLASSES, strict=True)
    }
    traces = [
        {"type": "scatter", "mode": "markers", "name": name}
        | dict(zip("xy", rows.T.to_numpy().tolist(), strict=True))
        | {"marker": {"size": 9} | looks.get(str(name), {"color": LINE, "opacity": 0.25})}
        for name, rows in petals.groupby(species)
    ]
    across, up = ({"title": {"text": name}} for name in petals.columns)
    return _chart(traces, xaxis=across, yaxis=up)


def bars_figure(values: Mapping[str, float], labels: Sequence[str], colour: str, share: float) -> Figure:
    """The longest bar takes `share` of the width, and leaves the rest to the labels."""
    bars = {"type": "bar", "orientation": "h", "y": list(values), "x": list(values.values())}
    look = {"text": list(labels), "marker": {"color": colour}, "textposition": "outside", "hoverinfo": "skip"}
    across = {
        "visible": False,
        "automargin": False,
        "range": [0, max(values.values()) / share],
        "fixedrange": True,
    }
    up = {"autorange": "reversed", "ticksuffix": " ", "fixedrange": True}
    return _chart(
        [bars | look | {"constraintext": "none"}], xaxis=across, yaxis=up, margin={"t": 4, "b": 4, "r": 0}
    )


def visits_figure(visits: pd.DataFrame, tested: Bools) -> Figure:
    """A line joins each patient's visits, and the tested ones are ringed."""

    def at(rows: pd.DataFrame, **style: Any) -> dict[str, Any]:
        return {"x": rows["weight"].tolist(), "y": rows["glucose"].tolist(), "hoverinfo": "skip", **style}

    thread = {"mode": "lines", "line": {"color": LINE, "width": 1}, "showlegend": False}
    traces = [at(rows, **thread) for _, rows in visits.groupby("patient")]
    for (name, rows), look in zip(visits.groupby("label"), CLASSES[::-1], strict=True):
        traces.append(
            at(rows, mode="markers", name=name, marker={"color": look.colour, "symbol": look.symbol})
        )
    ring = {"symbol": "circle-open", "size": 14, "color": "#7c4dff", "line": {"width": 2}}
    traces.append(at(visits[tested], mode="markers", name="tested", marker=ring))
    return _chart(traces, xaxis={"title": {"text": "Weight"}}, yaxis={"title": {"text": "Glucose"}})


def shares_figure(shares: Mapping[str, float], most: float) -> Figure:
    bars = {"type": "bar", "x": list(shares), "y": list(shares.values()), "hoverinfo": "skip"}
    look = {
        "text": list(map(percent, shares.values())),
        "textposition": "outside",
        "marker": {"color": [ORANGE, LINE]},
    }
    up = {"tickformat": ".0%", "range": [0, 1.12 * most], "fixedrange": True}
    return _chart([bars | look], xaxis={"fixedrange": True}, yaxis=up)


def _chart(traces: list[dict[str, Any]], **settings: Any) -> Figure:
    return enlarged({"data": traces, "layout": layout(**settings)})


@cache
def _reference_map(x: str, y: str) -> Figure:
    return reference_map("none", x, y)


def _reach(reference: Sequence[Trace], extra: Sequence[Trace], key: str) -> list[float]:
    kept = [place for trace in extra for place in trace[key]]
    return bulk_range(np.concatenate([trace[key] for trace in reference]), kept)
