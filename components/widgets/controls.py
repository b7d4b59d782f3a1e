"""Labelled controls."""

from collections.abc import Iterable, Mapping
from typing import Any

from dash import dcc, html

from ...core.measures.catalogue import CATALOGUE, symbol

_SEARCHED_OPTIONS = 15  # More than these do not fit a menu, so it gets a search box.


def field(label: str, control: Any, className: str = "") -> html.Div:
    labelled: dict[str, Any] = {"aria-label": label}
    caption = html.Label(label, htmlFor=control.id if isinstance(control.id, str) else None)
    return html.Div([caption, control], className=f"field {className}", role="group", **labelled)


def menu(control_id: Any, options: Mapping[Any, str], value: Any, **settings: Any) -> dcc.Dropdown:
    settings = {
        "clearable": False,
        "searchable": len(options) > _SEARCHED_OPTIONS,
        "maxHeight": 340,
    } | settings
    return dcc.Dropdown(id=control_id, options=_listed(options), value=value, **settings)


def dropdown(
    control_id: Any, label: str, options: Mapping[Any, str], value: Any, className: str = "", **settings: Any
) -> html.Div:
    return field(label, menu(control_id, options, value, **settings), className)


def segments(control_id: str, label: str, options: Mapping[Any, str], value: Any) -> html.Div:
    """A few choices side by side."""
    control = dcc.RadioItems(id=control_id, options=_listed(options), value=value, className="segments")
    return field(label, control, "snug")


def number_box(control_id: Any, label: str, value: Any, className: str = "", **settings: Any) -> html.Div:
    """For `Params.typed`. It holds text, since a box of numbers reports what is out of range as empty."""
    text = "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)
    return field(label, dcc.Input(text, "text", id=control_id, autoComplete="off", **settings), className)


def problem_line(line_id: str, *problems: str | None) -> html.P:
    """Goes right below the boxes that it speaks of. While it is empty, it is not shown."""
    text = " ".join(filter(None, problems)) or None
    return html.P(text, id=line_id, className="callout warning problem", role="alert")


def _listed(options: Mapping[Any, str]) -> Any:
    # As a list, since a browser reorders an object whose keys are numbers.
    return [{"value": value, "label": label} for value, label in options.items()]


def measure_options(names: Iterable[str]) -> dict[str, str]:
    return {name: f"{symbol(name)} · {CATALOGUE[name].title}" for name in names}
