"""How the table is measured, and what is too large to be read."""

from typing import Any

from dash import Dash, Input, dcc, html

from ...server.address import drive, manual_link
from ...server.view import View
from ...widgets.controls import field, segments
from ...widgets.frame import card
from ...widgets.workspace import SCALINGS

SCALE, CATEGORIES, SEED = "data-scale", "data-categories", "data-seed"
CODINGS = {"codes": "0, 1, 2…", "one-hot": "One-hot"}
HELP = (
    "Without scaling, the features with the widest spread decide the distances. Categories become whole "
    "numbers in their declared or sorted order, or one column of 0 and 1 each. The seed fixes the "
    "interpolated points and any sample."
)


def layout(view: View) -> Any:
    seed = dcc.Input(id=SEED, type="number", value=view.seed, min=0, max=2**32 - 1, step=1, debounce=True)
    controls = [
        segments(SCALE, "Scale", SCALINGS, view.scale),
        segments(CATEGORIES, "Categories", CODINGS, view.categories),
        field("Seed", seed),
    ]
    limits: list[Any] = [f"{view.store.config.limits}. ", manual_link("How to raise them", "files.md#limits")]
    return html.Div(
        [
            card("Measuring", HELP, html.Div(controls, className="controls")),
            card("Limits", None, html.P(limits, id="data-limits")),
        ],
        className="columns wide-narrow",
    )


def register(app: Dash) -> None:
    for name, control in {"scale": SCALE, "categories": CATEGORIES, "seed": SEED}.items():
        drive(app, name, Input(control, "value"))
