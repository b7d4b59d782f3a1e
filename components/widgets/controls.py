"""Labelled controls."""

from collections.abc import Iterable, Mapping
from typing import Any

from dash import dcc, html

from ...core.measures.catalogue import CATALOGUE


def field(label: str, control: Any, className: str = "") -> html.Div:
    labelled: dict[str, Any] = {"aria-label": label}
    caption = html.Label(label, htmlFor=control.id if isinstance(control.id, str) else None)
    return html.Div([caption, control], className=f"field {className}", role="group", **labelled)


def dropdown(
    control_id: str,
    label: str,
    options: Mapping[Any, str],
    value: Any,
    multi: bool = False,
    className: str = "",
) -> html.Div:
    control = dcc.Dropdown(
        id=control_id,
        options=_listed(options),
        value=value,
        multi=multi,
        clearable=False,
        searchable=len(options) > 15,
        maxHeight=340,
    )
    return field(label, control, className)


def segments(control_id: str, label: str, options: Mapping[Any, str], value: Any) -> html.Div:
    """A few choices side by side."""
    control = dcc.RadioItems(id=control_id, options=_listed(options), value=value, className="segments")
    return field(label, control, "snug")


def _listed(options: Mapping[Any, str]) -> Any:
    # As a list, since a browser reorders an object whose keys are numbers.
    return [{"value": value, "label": label} for value, label in options.items()]


def measure_options(names: Iterable[str]) -> dict[str, str]:
    return {name: f"{name} · {CATALOGUE[name].title}" for name in names}
