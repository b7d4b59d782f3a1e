"""Controls that each stand for one reading choice, or for the role of one column."""

from collections.abc import Mapping
from typing import Any

from dash import dcc

from ....core.reading.choices import SEPARATORS, Choices
from ....core.reading.inspection import Inspection
from ...widgets.controls import field

CHOICE, ROLE = "data-choice", "data-role"
# A dropdown's value where the choice is left to the reader.
GUESS = "(guess)"


def drawn_value(name: str, choices: Choices, found: Inspection) -> Any:
    """What the control of a choice shows. A value that differs from it is the user's change."""
    chosen = choices.to_dict()[name]
    if name == "label":
        return chosen if isinstance(chosen, str) and chosen in found.columns else found.label
    if name in ("skip", "classes"):
        return chosen
    if name == "split":
        return None if chosen == "median" else chosen
    separator = next((word for word, sign in SEPARATORS.items() if sign == found.separator), None)
    guessed = {"header": found.header, "sheet": found.sheet, "separator": separator}.get(name)
    return next(value for value in (chosen, guessed, GUESS) if value is not None)


def choice_dropdown(name: str, title: str, options: Mapping[Any, str], value: Any, **settings: Any) -> Any:
    if not isinstance(value, list) and value not in options:
        options = {**options, value: str(value)}
    control = options_dropdown({"type": CHOICE, "name": name}, options, value, **settings)
    return field(title, control)


def options_dropdown(control_id: Any, options: Mapping[Any, str], value: Any, **settings: Any) -> Any:
    listed: Any = [{"value": key, "label": label} for key, label in options.items()]
    settings = {"clearable": False, "searchable": len(options) > 15, "maxHeight": 340} | settings
    return dcc.Dropdown(id=control_id, options=listed, value=value, **settings)


def choice_number(name: str, title: str, value: Any, **settings: Any) -> Any:
    named: Any = {"type": CHOICE, "name": name}
    return field(title, dcc.Input(id=named, type="number", value=value, debounce=True, **settings))
