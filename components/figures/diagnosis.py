"""The diagnosis's figures: the learning curve, the classes that get confused, and the move on the map."""

from typing import Any

import pandas as pd

from ...core.diagnosis.reasons import Reasons
from ...core.engine.metrics import HIGHER_IS_BETTER, IN_UNITS, TITLES
from ...core.engine.scores import shown
from ...core.measures.summary import Pairs
from .heat_map import numbers_in_order
from .moves import arrow_map, with_move
from .theme import BLUE, HEAT, LINE, Figure, layout, shortened, translucent

MOST_CONFUSED_CLASSES, MOST_WRITTEN_CLASSES = 30, 8


def curve_figure(curve: pd.DataFrame, metric: str, guess: float) -> Figure:
    """What was measured, without the forecast. Only the error has an interval."""
    curve = curve[curve["measured"]]

    def line(lines: pd.DataFrame, name: str, **style: Any) -> dict[str, Any]:
        text = [
            f"{rows:,} rows: {shown(metric, at)}"
            for rows, at in zip(lines["rows"], lines[metric], strict=True)
        ]
        places = {"x": lines["rows"].tolist(), "y": lines[metric].tolist()}
        return {
            "name": name,
            "mode": "lines+markers",
            "hovertext": text,
            "hoverinfo": "text",
            **places,
            **style,
        }

    traces = [line(curve, "Measured", line={"color": BLUE}, marker={"size": 7})]
    if metric in ("error", "rmse"):
        traces.append(_band(curve, BLUE) | {"name": "90% interval", "showlegend": True})
    # A far guess would flatten the curve.
    if abs(guess - curve[metric].iloc[-1]) < 3 * max(curve[metric].max() - curve[metric].min(), 0.02):
        level = curve.iloc[[0, -1]].assign(**{metric: guess})
        traces.append(line(level, "Guessing", mode="lines", line={"color": LINE, "dash": "dot"}))
    ticks = {"tickvals": curve["rows"].tolist(), "ticktext": [f"{rows:,}" for rows in curve["rows"]]}
    up = (
        {}
        if HIGHER_IS_BETTER[metric]
        else {"tickformat": "" if metric in IN_UNITS else ".1~%", "rangemode": "tozero"}
    )
    axes = {
        "xaxis": {"type": "log", "title": {"text": "Rows"}, **ticks},
        "yaxis": {"title": {"text": TITLES[metric]}, **up},
    }
    return {"data": traces, "layout": layout(**axes, showlegend=True)}


def confusion_figure(confusion: pd.DataFrame) -> Figure:
    """The mistakes alone, since the diagonal would outshine them. Of many classes, those most involved."""
    wrong = confusion.mask(confusion.index.to_numpy()[:, None] == confusion.columns.to_numpy())
    involved = (wrong.sum(axis=0) + wrong.sum(axis=1)).nlargest(MOST_CONFUSED_CLASSES).index
    kept = sorted(involved, key=numbers_in_order)
    wrong, names = wrong.loc[kept, kept], [shortened(name, 14) for name in kept]
    cells = {
        "type": "heatmap",
        "z": wrong.round(4).astype(object).where(wrong.notna(), None).to_numpy().tolist(),
        "zmin": 0,
        "zmax": max(wrong.max().max(), 0.05),
        "colorscale": HEAT,
        "colorbar": {"thickness": 10, "outlinewidth": 0, "tickformat": ".0%"},
        "texttemplate": "%{z:.0%}" if len(kept) <= MOST_WRITTEN_CLASSES else "",
        "hovertemplate": "%{z:.1%} of %{y} is taken for %{x}<extra></extra>",
        "hoverongaps": False,
        "xgap": 1,
        "ygap": 1,
    }
    ticks = {
        "tickvals": list(range(len(kept))),
        "labelalias": {str(at): name for at, name in enumerate(names)},
        "tickfont": {"size": 12 if len(kept) <= 15 else 9},
        "showgrid": False,
        "fixedrange": True,
    }
    some = f" ({len(kept)} most confused of {len(confusion)} classes)" if len(kept) < len(confusion) else ""
    across = ticks | {"title": {"text": f"Taken for{some}"}}
    up = ticks | {"title": {"text": "True class"}, "autorange": "reversed"}
    return {"data": [cells], "layout": layout(xaxis=across, yaxis=up, margin={"t": 8})}


def shows_prepared(reasons: Reasons | None, pairs: Pairs) -> bool:
    """The prepared pair is standardised, so it has no place on the map of features scaled to 0–1."""
    return reasons is not None and reasons.prepared is not None and pairs.scale != "range"


def with_prepared(the_map: Figure, reasons: Reasons | None, pairs: Pairs) -> Figure:
    if reasons is None or not shows_prepared(reasons, pairs):
        return the_map
    given = pairs.table.iloc[[pairs.position(reasons.pair)]]
    return with_move(the_map, given, pd.DataFrame([reasons.prepared]), "Once prepared", pairs.scale)


def prepared_close_up(reasons: Reasons, pairs: Pairs, place: int = 0) -> Figure:
    """A short move hides under its markers on the whole map."""
    ends = pd.DataFrame([pairs.table.iloc[pairs.position(reasons.pair)].to_dict(), reasons.prepared])
    figure = arrow_map(
        ends,
        (f"{shortened(' vs '.join(reasons.pair or ()), 28)}, as given", "Once prepared"),
        pairs.scale,
        place,
        room=1.5,
    )
    figure["data"] = [trace | {"showlegend": False} for trace in figure["data"][:-2]] + figure["data"][-2:]
    figure["layout"]["yaxis"]["title"] = {"text": "Second axis"}
    return figure


def _band(lines: pd.DataFrame, colour: str) -> dict[str, Any]:
    rows = lines["rows"].tolist()
    outline = {"x": rows + rows[::-1], "y": [*lines["low"], *lines["high"][::-1]]}
    style = {"mode": "lines", "line": {"width": 0}, "fill": "toself", "fillcolor": translucent(colour, 0.15)}
    return outline | style | {"hoverinfo": "skip", "showlegend": False}
