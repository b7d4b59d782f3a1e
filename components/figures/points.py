"""How the problems of an atlas look as points, the same in every plot."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from plotly.colors import qualitative

from ...core.base.arrays import Floats
from ...core.base.wording import number
from ...core.measures.catalogue import CATALOGUE, symbol
from ...core.reference.placing import OWN
from .axes import axis_for
from .theme import BLUE, DIVERGING, LINE, ORANGE, SEQUENTIAL, as_text, kinds_of, legend_name, own_look

# Without Safe's rose and grey, which would pass for the user's problems and for no value.
PALETTE = [BLUE, ORANGE, *qualitative.Safe[3:-1], *qualitative.Dark24]
# Beyond this many, full-sized markers would hide the map.
FEW_OWN = 30
# A marker of a crowd is not merged with others unless they lie within this share of each axis.
FINEST_CELL = 1 / 1000
# Along one axis, this many markers already touch.
MOST_IN_LINE = 100
_EDGE = {"color": "white", "width": 1}
# After the traces that name no rank.
_OWN_RANK = 1001

Group = tuple[pd.DataFrame, dict[str, Any]]


@dataclass(frozen=True, eq=False)
class PointColours:
    """A number or a category for each reference problem, by the atlas's index. Missing ones are grey."""

    title: str
    values: "pd.Series[Any]"
    diverging: bool = False


def groups(table: pd.DataFrame, colouring: PointColours | None = None, size: float = 6) -> Iterator[Group]:
    """Rows of the atlas, each with the trace settings that draw them. The user's come last, on top."""
    for rows, trace in (*_reference_groups(table, colouring), *_own_groups(table, size)):
        marker = {"size": size, "opacity": 0.8, "line": {"width": 1.1}} | trace["marker"]
        yield rows, trace | {"marker": marker, "unselected": {"marker": {"opacity": 0.12}}}


def merged(rows: pd.DataFrame, places: Sequence[Floats], most: int) -> pd.DataFrame:
    """At `most` so many rows, one for each cell of a grid. `others` holds the ids that each stands for too.

    Tens of thousands of markers, which would only cover one another, stall a browser for many seconds.
    """
    if len(rows) <= most:
        return rows
    shares = np.column_stack([(along - along.min()) / (np.ptp(along) or 1) for along in places])
    side = FINEST_CELL
    while True:
        cells = (shares // side) @ (1 / FINEST_CELL + 1) ** np.arange(len(places))
        _, first, sizes = np.unique(cells, return_index=True, return_counts=True)
        if len(first) <= most:
            break
        side *= 1.25
    members = np.split(rows.index.to_numpy()[cells.argsort(kind="stable")], sizes.cumsum()[:-1])
    return rows.iloc[first].assign(others=pd.Series([ids[1:].tolist() for ids in members]).to_numpy())


def tooltips(
    rows: pd.DataFrame, names: Sequence[str], colouring: PointColours | None = None, is_linked: bool = True
) -> dict[str, Any]:
    """customdata holds the problem's id, by which assets/brushing.js links the plots, and its words.

    The ids that are `merged` into it follow, if the plot `is_linked`.
    """
    lines = [[as_text(name) for name in rows["name"].tolist()]]
    lines += [
        [f"<br>{symbol(name)} {number(value)}" for value in rows[name].tolist()]
        for name in dict.fromkeys(names)
    ]
    if colouring and pd.api.types.is_numeric_dtype(colouring.values):
        colours = colouring.values.reindex(rows.index).tolist()
        lines.append(["" if pd.isna(each) else f"<br>{colouring.title} {number(each)}" for each in colours])
    if any(name not in CATALOGUE for name in names):
        lines.append(["<br>Beyond the map: drawn at its edge" if each else "" for each in rows["beyond"]])
    others = rows["others"].tolist() if "others" in rows else [[]] * len(rows)
    lines.append([f"<br>and {len(ids):,} more at this place" if ids else "" for ids in others])
    words = map("".join, zip(*lines, strict=True))
    points = zip(rows.index.tolist(), words, others, strict=True)
    return {
        "customdata": [(name, text, *ids) if is_linked else (name, text) for name, text, ids in points],
        "hovertemplate": "%{customdata[1]}<extra></extra>",
    }


def _reference_groups(table: pd.DataFrame, colouring: PointColours | None) -> Iterator[Group]:
    marker: dict[str, Any]
    if colouring is None:
        for kind, look in kinds_of(table).items():
            marker = {"color": look.colour, "symbol": look.symbol}
            yield table[table["kind"] == kind], {"name": look.title, "marker": marker}
        return
    table = table[table["kind"] != OWN]
    values = colouring.values.reindex(table.index)
    if (unknown := values.isna()).any():
        marker = {"color": LINE, "opacity": 0.3, "symbol": _symbols(table[unknown])}
        yield table[unknown], {"name": "No value", "marker": marker}
    known, values = table[~unknown], values[~unknown]
    if pd.api.types.is_numeric_dtype(values):
        marker = _graded(colouring, values) | {"symbol": _symbols(known)}
        yield known, {"name": colouring.title, "showlegend": False, "marker": marker}
        return
    for at, (category, rows) in enumerate(known.groupby(values, observed=True)):
        marker = {"color": PALETTE[at % len(PALETTE)], "symbol": _symbols(rows)}
        yield rows, {"name": as_text(category), "marker": marker}


def _graded(colouring: PointColours, values: "pd.Series[Any]") -> dict[str, Any]:
    axis = axis_for(colouring.title, values)
    title = {"text": symbol(colouring.title), "side": "right"}
    scale = {"colorscale": DIVERGING, "cmid": 0} if colouring.diverging else {"colorscale": SEQUENTIAL}
    colour_bar = {
        "title": title,
        "thickness": 10,
        "len": 0.75,
        "y": 0,
        "yanchor": "bottom",
        "outlinewidth": 0,
    }
    return {"color": axis.place(values).tolist(), "colorbar": colour_bar | axis.ticks(), **scale}


def _own_groups(table: pd.DataFrame, size: float) -> Iterator[Group]:
    """Crowds, the focused data set, its focused pair, and then the others in ever smaller markers.

    So where data sets lie at one place, as two versions of a table do, each of them shows.
    """
    own = table[table["kind"] == OWN]
    focused, owners = own["focused"].to_numpy(), own["owner"].to_numpy()
    pairs, current = Counter(owners.tolist()), owners[focused].tolist()
    crowds = [place for place in pairs if pairs[place] > FEW_OWN]
    others = [place for place in pairs if place not in (*crowds, *current)]
    order = [(place, False) for place in dict.fromkeys(crowds + current)]
    order += [(place, True) for place in current] + [(place, False) for place in others]
    for place, is_focused in order:
        rows, look = own[(focused == is_focused) & (owners == place)], own_look(place)
        if rows.empty:
            continue
        marker = {"color": look.colour, "symbol": look.symbol, "opacity": 1, "line": _EDGE}
        if is_focused:
            marker["size"] = size * 3.6
        elif place in crowds:
            marker |= {"size": size * 1.2, "opacity": 0.45, "line": {"width": 0}}
        else:
            shrunk = 0.8 ** min(others.index(place), 2) if place in others else 1
            marker["size"] = size * shrunk * (2.3 if look.symbol == "star" else 1.8)
        legend = {
            "name": legend_name(rows["owner_name"].iloc[0]),
            "legendgroup": f"own-{place}",
            "legendrank": _OWN_RANK + place,
            "showlegend": not is_focused or pairs[place] == 1,
        }
        yield rows, legend | {"marker": marker, "meta": {"own": rows.index[0].rpartition("-")[0]}}


def _symbols(rows: pd.DataFrame) -> list[str]:
    looks = kinds_of(rows)
    return [looks[kind].symbol for kind in rows["kind"]]


def clicked_problem(click: Any, table: pd.DataFrame) -> "pd.Series[Any] | None":
    """The atlas's row for a plot's clickData, if a problem was clicked."""
    match click:
        case {"points": [{"customdata": [str(problem), *_]}, *_]} if problem in table.index:
            return table.iloc[list(table.index).index(problem)]
    return None
