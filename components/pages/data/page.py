"""How the file was read, with every guess open to change. It also serves a file that could not be read."""

from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, set_props

from ....core.base.params import Params
from ....core.reading.choices import Choices, with_choice, with_role
from ....core.reading.inspection import Inspection
from ...server.address import ADDRESS, drive, link, navigate
from ...server.queue import Queue
from ...server.tasks import inspection_job
from ...server.view import MAX_SEED, View
from ...widgets.frame import card
from ...widgets.job_panel import JobPanel
from ...widgets.notices import callout, error_words, notice_list
from ..page import Page
from . import column_table, controls
from .controls import CHOICE, GUESS, ROLE, drawn_value

READING = JobPanel("data-reading")
POINTER = "data-pointer"
_SCROLL = """() => {
    setTimeout(() => document.querySelector(".pointed")?.scrollIntoView({block: "center"}), 200);
}"""


def layout(view: View) -> list[Any]:
    if view.upload.holds_results:
        return [callout("This file holds saved results, so there is nothing to choose in reading it.")]
    job, choices = inspection_job(view.upload), view.upload.choices
    found = _inspection(view)
    is_fresh = job.result_key in view.store
    cards = [] if found is None else _cards(view, choices, found)
    wanted = view.params.values.get("control")
    controls.point_at(wanted, cards)
    return [
        html.Div(
            _status(found) if found and is_fresh else READING.layout(view.queue.offer(job)), id="data-status"
        ),
        html.Div(cards, id="data-cards", className="stack" if is_fresh else "stack stale"),
        controls.measuring_cards(view),
        dcc.Store(id=POINTER, data=wanted),
    ]


def _inspection(view: View) -> Inspection | None:
    """While the file is read again, the reading before the change stays on the page."""
    before = view.store.find(str(view.params.values.get("was", "")))
    uploads = [view.upload, before] if before and before.file == view.upload.file else [view.upload]
    return next(filter(None, (view.queue.result(inspection_job(upload)) for upload in uploads)), None)


def _status(found: Inspection) -> Any:
    if found.error:
        return callout(html.Strong("Not measured yet. "), *error_words(found.error), warning=True)
    return callout("Change any guess below; it takes effect at once. ", link("See the results →", "/"))


def _cards(view: View, choices: Choices, found: Inspection) -> list[Any]:
    top = [controls.file_card(choices, found), controls.label_card(choices, found)]
    return [
        html.Div(top, className="columns wide-narrow" if found.label else ""),
        controls.rows_card(choices, found),
        column_table.layout(view.params, choices, found, view.guessed_basis(view.upload)),
        card("Noticed while reading", None, notice_list(found.notices)) if found.notices else None,
    ]


def register(app: Dash, queue: Queue) -> None:
    READING.register(app, queue)
    for name in controls.MEASURING:
        drive(app, name, Input(f"data-{name}", "value"))
    app.clientside_callback(_SCROLL, Input(POINTER, "data"))
    app.clientside_callback(
        "() => separatrix.refresh()", Input(READING.finished, "data"), prevent_initial_call=True
    )
    app.clientside_callback(
        "text => separatrix.go({params: {find: text || null, from: null}})",
        Input(column_table.FIND, "value"),
        prevent_initial_call=True,
    )

    @app.callback(
        Output(controls.problem_id("seed"), "children"),
        Input("data-seed", "value"),
        State(ADDRESS, "data"),
        prevent_initial_call=True,
    )
    def reseed(text: Any, address: Any) -> str | None:
        typed = Params({"seed": text})
        seed = typed.typed("seed", "The seed", 0, MAX_SEED, whole=True)
        if typed.problems:
            return f"{typed.problems['seed']} It is still {View(queue, address).seed}."
        navigate(seed=seed)
        return None

    @app.callback(
        Input({"type": CHOICE, "name": ALL}, "value"),
        Input({"type": ROLE, "name": ALL}, "value"),
        *(Input(button, "n_clicks", allow_optional=True) for button in _BUTTONS),
        State(ADDRESS, "data"),
        prevent_initial_call=True,
    )
    def change(*values: Any) -> None:
        view = View(queue, values[-1])
        found = _inspection(view)
        # Several inputs fire together only when the page is drawn.
        if found is None or len(ctx.triggered) != 1:
            return
        control, value = ctx.triggered_id, ctx.triggered[0]["value"]
        if isinstance(control, dict) and (name := control["name"]) in ("skip", "split"):
            value, problem = _typed(name, value, found)
            set_props(controls.problem_id(name), {"children": problem and f"{problem} Nothing was changed."})
            if problem:
                return
        choices = _changed(view.upload.choices, found, control, value)
        if choices != view.upload.choices:
            revised = view.store.revise(view.upload, choices)
            navigate(**view.data_with(revised, instead_of=view.upload), was=view.upload.token, control=None)


_CHOOSING: dict[str, tuple[str, Any]] = {
    controls.SPLIT: ("split", "median"),
    controls.UNSPLIT: ("split", None),
    controls.MERGE: ("merge_labels", True),
    controls.KEEP_APART: ("merge_labels", False),
}
_BUTTONS = (controls.RESET, controls.SENTINELS, *_CHOOSING)


def _typed(name: str, text: Any, found: Inspection) -> tuple[float | None, str | None]:
    """The number in the box for the lines to skip or for the threshold, or else its problem."""
    params = Params({name: text})
    if name == "skip":
        lines = params.typed(name, "Lines to skip", 0, 2**31 - 1, whole=True)
        return None if lines is None else int(lines), params.problems.get(name)
    low, _, high = found.label_range or (0.0, 0.0, 0.0)
    return params.typed(name, "The threshold", low, high), params.problems.get(name)


def _changed(choices: Choices, found: Inspection, control: Any, value: Any) -> Choices:
    if control is None or (isinstance(control, str) and not value):
        return choices
    if control == controls.RESET:
        return Choices()
    if control == controls.SENTINELS:
        return with_choice(choices, "missing", [*choices.missing, *found.sentinels], found.label)
    if isinstance(control, str):
        return with_choice(choices, *_CHOOSING[control], found.label)
    name = control["name"]
    if control["type"] == ROLE:
        column = next((each for each in found.columns.values() if each.position == name), None)
        if column is None or value == column_table.drawn_role(column, choices):
            return choices
        return with_role(choices, column.name, value, found.label)
    value = (value or []) if name in ("classes", "trust") else None if value == "" else value
    if name not in choices.to_dict() or value == drawn_value(name, choices, found):
        return choices
    if name == "missing":
        value = [part.strip() for part in str(value or "").split(",") if part.strip()]
    return with_choice(choices, name, None if value == GUESS else value, found.label)


PAGE = Page("/data", "Data", layout, register, needs="file")
