"""Cost against response time, with the t-SE band, the limit and the choice."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...core.base.arrays import Floats
from ...core.classifiers import outcomes
from ...core.classifiers.selection import Selection
from ...core.classifiers.wording import duration, with_se
from .labels import LETTER, boxes_around, clearest, nearest_first
from .theme import (
    ACCENT,
    BLUE,
    GREEN,
    INK,
    LINE,
    ORANGE,
    VERMILION,
    Figure,
    Look,
    as_text,
    layout,
    shortened,
    when_narrower,
)

# Pixels of the axes: in a wide plot, and in one narrower than so many. Labels that fit these fit larger ones.
AREA = (600, 260)
NARROWER_AREAS = {680: (420, 235), 500: (240, 320)}
FONT_SIZE, HEIGHT, MARKER = 11, 15, 8
OFFSETS = nearest_first((11, 26, 46, 80), range(-160, 161, 5))


def spread_labels(
    shares: Floats, bars: Floats, texts: Sequence[Sequence[str]], area: tuple[int, int] = AREA
) -> list[dict[str, Any] | None]:
    """Annotations' settings, given points and error bars as shares of the axes. First come, first served.

    A point gets the first of its `texts` for which there is a free place, or else no label.
    """
    points = shares * area
    reach = np.column_stack([np.full(len(bars), 3), bars * area[1]])
    taken = np.vstack([boxes_around(points, MARKER), boxes_around(points, reach)])
    places: list[dict[str, Any] | None] = [None] * len(texts)
    for at, choices in enumerate(texts):
        for text in choices:
            size = (LETTER * FONT_SIZE * len(text) + 4, HEIGHT)
            place, box, lost = clearest(points[at], size, OFFSETS, taken, area)
            if not lost:
                places[at], taken = place | {"text": text}, np.vstack([taken, box])
                break
    return places


LOOKS = {
    outcomes.CHOSEN: Look("Chosen", ACCENT, "star"),
    outcomes.TIED: Look("Near-tie", ACCENT, "circle"),
    outcomes.SLOWER: Look("Slower", BLUE, "diamond"),
    outcomes.OUTSIDE_BAND: Look("Outside the band", "#8089a0", "square"),
    outcomes.OVER_LIMIT: Look("Over the limit", ORANGE, "x"),
}
HOVER = "<b>%{customdata[0]}</b><br>Cost %{customdata[1]}<br>Time %{customdata[2]}<extra></extra>"
MOST_LABELLED = 16
LONGEST_LABEL = 26
# A model this many standard errors above the best would flatten the band, so it waits at the top edge.
FARTHEST = 6
OFF_SCALE = Look("Off the scale", "#8089a0", "triangle-up-open")


def trade_off_figure(
    selection: Selection, time_title: str = "Response time", in_seconds: bool = True
) -> Figure:
    ran = selection.table[selection.table["outcome"] != outcomes.FAILED]
    if ran.empty:
        return {"data": [], "layout": layout(xaxis={"visible": False}, yaxis={"visible": False})}
    bottom, ceiling = _cost_span(ran, selection)
    ran = ran.assign(shown=ran["cost"].clip(upper=ceiling), beyond=ran["cost"] > ceiling)
    first, last = ran.loc[~ran["beyond"], "time"].agg(["min", "max"])
    ran = ran.assign(placed=ran["time"].clip(first, last) if first < last else ran["time"])
    is_log = bool((ran["placed"] > 0).all())
    across = np.log10(ran["placed"]) if is_log else ran["placed"]
    x_range = _padded(across.min(), across.max(), 0.1, 0.17)
    # The labels of the models at the top edge stand above them, a line each.
    y_range = _padded(bottom, ceiling, 0.08, 0.1 + 0.07 * min(ran["beyond"].sum(), 5))
    time_axis: dict[str, Any] = {"title": {"text": f"{time_title} · slower →"}, "range": x_range}
    written = duration if in_seconds else "{:g}".format
    if is_log:
        ticks = _log_ticks(*x_range)
        time_axis |= {"type": "log", "tickvals": ticks, "ticktext": list(map(written, ticks))}
    ran = ran.assign(written=ran["time"].map(written))
    groups = {look: (ran["outcome"] == name) & ~ran["beyond"] for name, look in LOOKS.items()}
    traces = [_points(ran[rows], look) for look, rows in (groups | {OFF_SCALE: ran["beyond"]}).items()]
    labels = partial(_labels, ran.assign(across=across), x_range, y_range)
    small = {"font": {"size": 10}}
    narrower = {width: small | {"annotations": labels(area)} for width, area in NARROWER_AREAS.items()}
    return {
        "data": [trace for trace in traces if trace["x"]],
        "layout": layout(
            xaxis=time_axis,
            yaxis={"title": {"text": "Cost ± one standard error"}, "range": y_range},
            shapes=_marks(selection),
            annotations=labels(AREA),
            meta=when_narrower(narrower),
            showlegend=True,
            dragmode=False,  # On a phone, a drag scrolls the page.
        ),
    }


def _cost_span(ran: pd.DataFrame, selection: Selection) -> tuple[float, float]:
    best = ran.sort_values("cost").iloc[0]
    reach = max(best["cost"] + FARTHEST * max(best["se"], ran["se"].median()), ran["cost"].median())
    near = ran[ran["cost"] <= reach]
    limit = [] if selection.max_cost is None else [min(selection.max_cost, ran["cost"].max())]
    marks = [*limit, *(selection.band or ()), *(near["cost"] + near["se"]), *(near["cost"] - near["se"])]
    bottom, top = min(marks), max(marks)
    headroom = 0.18 * (top - bottom) or ran["cost"].max()
    return bottom, max(top, min(top + headroom, ran["cost"].max()))


def _padded(low: float, high: float, below: float, above: float) -> list[float]:
    span = high - low or 1
    return [float(low - below * span), float(high + above * span)]


def _log_ticks(low: float, high: float) -> list[float]:
    """The roundest numbers of which at least three lie between these powers of ten."""
    for digits in ([1], [1, 2, 5], range(1, 10), np.arange(1, 10, 0.1)):
        values = np.outer(10.0 ** np.arange(np.floor(low), high), digits).ravel()
        ticks = [float(f"{value:.2g}") for value in values if low <= np.log10(value) <= high]
        if len(ticks) >= 3:
            break
    return ticks[:: len(ticks) // 8 + 1] or [float(f"{10 ** ((low + high) / 2):.3g}")]


def _points(models: pd.DataFrame, look: Look) -> dict[str, Any]:
    is_choice = look == LOOKS[outcomes.CHOSEN]
    bars = {"array": models["se"].tolist(), "color": look.colour, "thickness": 1, "width": 3}
    return {
        "type": "scatter",
        "mode": "markers",
        "name": look.title,
        "x": models["placed"].tolist(),
        "y": models["shown"].tolist(),
        "error_y": bars | {"visible": look != OFF_SCALE},
        "marker": {"color": look.colour, "symbol": look.symbol, "size": 19 if is_choice else 9},
        "customdata": [
            [as_text(model), with_se(cost, se), time]
            for model, cost, se, time in models[["model", "cost", "se", "written"]].to_numpy()
        ],
        "hovertemplate": HOVER,
        "zorder": int(is_choice),
    }


def _marks(selection: Selection) -> list[dict[str, Any]]:
    whole_width = {"xref": "paper", "x0": 0, "x1": 1, "layer": "below", "showlegend": True}
    marks = []
    if selection.band:
        look = {"fillcolor": GREEN, "opacity": 0.16, "line": {"color": GREEN, "width": 1}}
        edges = {"y0": selection.band[0], "y1": selection.band[1]}
        marks.append({"type": "rect", "name": "t-SE band", **edges, **look, **whole_width})
    if selection.max_cost is not None:
        line = {
            "y0": selection.max_cost,
            "y1": selection.max_cost,
            "line": {"color": VERMILION, "dash": "dot"},
        }
        marks.append({"type": "line", "name": "Limit", **line, **whole_width})
    return marks


def _labels(
    ran: pd.DataFrame, x_range: list[float], y_range: list[float], area: tuple[int, int]
) -> list[dict[str, Any]]:
    ran = outcomes.best_first(ran).head(MOST_LABELLED)
    names = [shortened(model, LONGEST_LABEL) for model in ran["model"]]
    texts = [
        [f"{name} ({cost:.2g}; {time})", name] if beyond else [name]
        for name, (cost, time, beyond) in zip(
            names, ran[["cost", "written", "beyond"]].to_numpy(), strict=True
        )
    ]
    shares = np.column_stack(
        [np.interp(ran["across"], x_range, [0, 1]), np.interp(ran["shown"], y_range, [0, 1])]
    )
    bars = ran["se"].mask(ran["beyond"], 0).to_numpy() / (y_range[1] - y_range[0])
    style = {"font": {"size": FONT_SIZE, "color": INK}, "arrowcolor": LINE, "arrowwidth": 0.6}
    style |= {"arrowhead": 0, "standoff": 6, "borderpad": 0}
    points, places = ran[["across", "shown", "outcome"]].to_numpy(), spread_labels(shares, bars, texts, area)
    return [
        {"x": x, "y": y, **style, **place}
        | ({"text": f"<b>{place['text']}</b>"} if outcome == outcomes.CHOSEN else {})
        for (x, y, outcome), place in zip(points, places, strict=True)
        if place
    ]
