"""The label, the classes to include, and the offer to split a numeric label."""

from typing import Any

from dash import html

from ....core.base.wording import counted, listed, short
from ....core.reading.choices import Choices
from ....core.reading.inspection import Inspection
from ...widgets.frame import card
from .controls import choice_dropdown, choice_number, drawn_value

SPLIT, UNSPLIT = "data-split", "data-unsplit"
HELP = (
    "The label is the column to be predicted. Every pair of the included classes is measured. "
    "A numeric label can be split in two: values up to the threshold, and values above it."
)
# The menu of a wider table lists both ends; any column can be made the label in the table below.
_LISTED_AT_EACH_END = 150


def layout(choices: Choices, found: Inspection) -> Any:
    if found.label is None:
        return None
    names, end = list(found.columns), _LISTED_AT_EACH_END
    labels = {name: short(name) for name in (*names[:end], *names[-end:])}
    controls = [choice_dropdown("label", "Label", labels, drawn_value("label", choices, found))]
    if found.classes:
        classes = {name: f"{short(name)} ({count:,})" for name, count in found.classes.items()}
        settings = {
            "multi": True,
            "clearable": True,
            "debounce": True,
            "placeholder": f"All {len(classes):,}",
        }
        controls.append(
            choice_dropdown("classes", "Classes to include", classes, [*choices.classes], **settings)
        )
    return card(
        "Label and classes",
        HELP,
        html.Div(controls, className="controls"),
        _split_offer(choices, found),
        html.P(_sizes(choices, found), id="data-sizes", className="muted small"),
    )


def _split_offer(choices: Choices, found: Inspection) -> Any:
    if found.label_range is None:
        return None
    low, median, high = found.label_range
    is_needed = bool(found.error) and choices.split is None and len(found.classes) not in range(2, 21)
    at_median = html.Button(
        f"Split at the median, {median:g}",
        id=SPLIT,
        className="primary" if is_needed else "button",
        disabled=choices.split == "median",
    )
    value = drawn_value("split", choices, found)
    threshold = choice_number("split", "or at a threshold", value, placeholder=f"{low:g} to {high:g}")
    undo = html.Button("Do not split", id=UNSPLIT, hidden=choices.split is None)
    return html.Div([at_median, threshold, undo], className="controls")


def _sizes(choices: Choices, found: Inspection) -> str:
    included = {
        name: n for name, n in found.classes.items() if not choices.classes or name in choices.classes
    }
    if not included:
        return ""
    largest = sorted(included, key=included.__getitem__, reverse=True)
    sizes = listed(f"{short(name)} ({included[name]:,})" for name in largest)
    return f"{counted(len(included), 'class', 'classes')}: {sizes}."
