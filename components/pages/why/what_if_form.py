"""A change to the data, as an address holds it and as a form edits it. Features go by their positions."""

from typing import Any

from dash import html

from ....core.base.options import SCALES
from ....core.base.params import Params
from ....core.base.wording import number
from ....core.explain.what_if import Change
from ...server.address import link
from ...server.view import View
from ...widgets.controls import dropdown, number_box, problem_line, segments
from ...widgets.frame import card
from . import brushes
from .tasks import FeatureList

# The address's parameters, and the controls that set them.
CONTROLS = {
    name: f"why-{name}" for name in ("keep", "column", "low", "high", "among", "rescale", "components")
}
APPLY, LIMITS, UNAPPLIED = "why-apply", "why-limits", "why-unapplied"
NO_COLUMN = -1
SCALINGS = {"none": "Unscaled", "range": "0–1", "standard": "Standardised"}
HELP = (
    "The changes apply from top to bottom: rows, features, scale, then the projection. They are only tried "
    "here; the other pages go on showing the data as it is."
)


def change_in(view: View, features: FeatureList) -> Change:
    params, names = view.params, features.names
    kept = [names[at] for at in _positions(params, "keep", len(names))]
    column = params.number("column", NO_COLUMN, len(names) - 1, NO_COLUMN)
    scale = params.choice("rescale", SCALES, view.scale)
    rows = brushes.named_by(view)
    most = min(len(kept or names), len(rows) if rows else int(view.pair["rows"]))
    components = params.typed("components", "Principal components", 1, most, whole=True)
    return Change(
        rows=rows,
        within=None if column == NO_COLUMN else _within(params, names[column], features),
        features=kept or None,
        scale=None if scale == view.scale else scale,
        components=None if components is None else int(components),
    )


def written(params: Params, scale: str) -> list[str]:
    """The text of each control as the form is drawn, to tell later whether it was edited."""
    defaults = {"column": str(NO_COLUMN), "rescale": scale}
    return [params.text(name) or defaults.get(name, "") for name in CONTROLS]


def layout(view: View, features: FeatureList, change: Change) -> html.Section:
    params, columns = view.params, dict(enumerate(features.names))
    column = params.number("column", NO_COLUMN, len(columns) - 1, NO_COLUMN)
    kept, title = _positions(params, "keep", len(columns)), "Keep only these features"
    keep = dropdown(CONTROLS["keep"], title, columns, kept, "wide", multi=True, placeholder="All features")
    confine = dropdown(
        CONTROLS["column"], "Confine to a range of", {NO_COLUMN: "No column"} | columns, column
    )
    projection = [
        segments(CONTROLS["rescale"], "Scale", SCALINGS, change.scale or view.scale),
        _box(params, "components", "Principal components", "No projection"),
        problem_line("why-components-problem", params.problems.get("components")),
    ]
    afresh: dict[str, Any] = dict.fromkeys([*CONTROLS, "brushed"])
    actions = [
        html.Button("Apply", id=APPLY, className="primary"),
        link("Start again", **afresh),
        html.Span(id=UNAPPLIED, className="muted small"),
    ]
    confinement = [confine, html.Div(limits(features, column, params), id=LIMITS)]
    steps = (html.Div(controls, className="controls") for controls in (confinement, [keep], projection))
    lines = [_brushed(view, change), *steps, html.Div(actions, className="row")]
    return card("What if…", HELP, html.Div(lines, className="stack"), className="why-form")


def limits(features: FeatureList, column: int, params: Params) -> list[Any]:
    """Two ends for a column of numbers, or a choice of categories. Those that do not apply are hidden."""
    name = features.names[column]
    levels = features.levels.get(name, ()) if column != NO_COLUMN else ()
    line = features.table.loc[[name]].iloc[0]
    ends = [_box(params, end, label, number(line[end])) for end, label in (("low", "From"), ("high", "To"))]
    chosen = _positions(params, "among", len(levels))
    among = dropdown(CONTROLS["among"], "Categories", dict(enumerate(levels)), chosen, multi=True)
    return [
        html.Div(ends, className="why-limits", hidden=column == NO_COLUMN or bool(levels)),
        html.Div(among, className="why-limits", hidden=not levels),
        problem_line("why-range-problem", *map(params.problems.get, ("low", "high"))),
    ]


def _within(params: Params, name: str, features: FeatureList) -> dict[str, list[Any]] | None:
    if levels := features.levels.get(name):
        allowed: list[Any] = [levels[at] for at in _positions(params, "among", len(levels))]
    else:
        allowed = [low := params.typed("low", "From"), high := params.typed("high", "To")]
        if low is not None and high is not None and low > high:
            params.problems["high"] = "To must not be less than From."
    return {name: allowed} if any(each is not None for each in allowed) else None


def _positions(params: Params, name: str, count: int) -> list[int]:
    return [int(word) for word in params.several(name, set(map(str, range(count))), ())]


def _box(params: Params, name: str, label: str, placeholder: str) -> html.Div:
    return number_box(CONTROLS[name], label, params.text(name), placeholder=placeholder)


def _brushed(view: View, change: Change) -> html.Div:
    if brushes.is_lapsed(view):
        lapsed = "The brushed rows are of another pair of classes or have expired, so all rows are used. "
        return html.Div([lapsed, link("Brush anew", tab="rows", brushed=None)], className="callout small")
    if change.rows is None:
        words: list[Any] = ["To keep only some rows, ", link("brush them", tab="rows"), " or choose a range."]
        return html.Div(words, className="muted small")
    kept = html.Strong(f"Only the {len(change.rows):,} brushed rows.")
    return html.Div(
        [kept, link("See them", tab="rows"), link("Use all rows", brushed=None)], className="row small"
    )
