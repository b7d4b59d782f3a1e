"""Each column's role and its reason, above the first rows. A wide table is shown a window at a time."""

from collections import Counter
from typing import Any

from dash import dcc, html

from ....core.base.params import Params
from ....core.base.wording import counted, listed, quoted, short
from ....core.diagnosis.basis import Basis
from ....core.reading.choices import LABEL, SINGLE_ROLES, VERBATIM_LABEL, Choices
from ....core.reading.inspection import ColumnPreview, Inspection
from ....core.reading.roles.plan import LEFT_OUT_AS
from ...server.address import link
from ...widgets.controls import field, menu
from ...widgets.frame import card
from .controls import ROLE, marked

FIND = "data-find"
WINDOW = 25
HELP = (
    "Numbers and categories are the features. Text and vectors are used by the diagnosis. The group tells "
    "whose row it is, so that a subject's rows are kept together, and the time puts the rows in order. An id "
    "names its row in plots and downloads. A prediction is your own model's held-out label or probability. "
    "Choosing Category keeps every spelling apart, as does Label, as written."
)
_TAKEN = {"group": "taken for the subjects", "time": "taken for the clock"}
# Any other role is shown by its own name.
TITLES = {VERBATIM_LABEL: "Label, as written", "vector": "Vectors", "names": "Names or codes"}
_GROUPS = {
    LABEL: "Label",
    "number": "Numbers",
    "category": "Categories",
    "beside": "Used otherwise",
    "out": "Left out",
}


def drawn_role(column: ColumnPreview, choices: Choices) -> str:
    """The choices go first, since the inspection on show may be the one before them."""
    single = (role for role in SINGLE_ROLES if getattr(choices, role) == column.name)
    chosen = next(single, choices.roles.get(column.name))
    if column.name == choices.label or (column.role == LABEL and choices.label is None):
        return VERBATIM_LABEL if chosen == "category" else chosen or LABEL
    return chosen or column.role


def layout(params: Params, choices: Choices, found: Inspection, basis: Basis | None) -> Any:
    if not found.columns:
        lines = html.Pre("\n".join(found.first_lines))
        return card("The start of the file", None, lines) if any(found.first_lines) else None
    group, text = params.choice("show", _GROUPS, ""), str(params.values.get("find", ""))
    group = group if group in map(_group, found.columns.values()) else ""
    wanted = [
        column
        for column in found.columns.values()
        if group in ("", _group(column)) and text.strip().casefold() in column.name.casefold()
    ]
    start = params.number("from", 1, 10**9, 1) - 1
    start = start if start < len(wanted) else 0
    search = dcc.Input(id=FIND, type="search", value=text, debounce=True, placeholder="Part of a name")
    bar = [_tabs(found, group), field("Find a column", search), _pager(start, len(wanted))]
    guesses = _guesses(basis, found) if basis else {}
    return card(
        "Columns",
        HELP,
        _about(guesses) if guesses else None,
        html.Div(bar, className="data-bar"),
        _table(wanted[start : start + WINDOW], choices, found, guesses)
        if wanted
        else html.P("No column matches."),
    )


def _guesses(basis: Basis, found: Inspection) -> dict[str, str]:
    """By column: what the diagnosis made of it, beyond the role that it was read with."""
    read_as = {column.name: column.role for column in found.columns.values()}
    guesses = {name: _TAKEN[role] for role, name in basis.roles.items() if name and read_as.get(name) != role}
    if basis.keeps_group:
        guesses[str(basis.group)] = "taken to mark the subjects, and kept as a feature"
    leak = "suspected as a leak" if basis.keeps_leaks else "set aside as a possible leak"
    return guesses | dict.fromkeys(basis.leaks, leak)


def _about(guesses: dict[str, str]) -> Any:
    said = listed(f"{quoted(name)} is {guess}" for name, guess in guesses.items())
    words: list[Any] = [f"In the diagnosis, {said}. ", link("See why, or overrule it →", "/")]
    return html.P(words, id="data-guesses", className="callout")


def _group(column: ColumnPreview) -> str:
    if column.role in _GROUPS:
        return column.role
    return "out" if column.role in LEFT_OUT_AS else "beside"


def _tabs(found: Inspection, current: str) -> Any:
    counts = Counter(map(_group, found.columns.values()))
    titles = {"": f"All {len(found.columns):,}"}
    titles |= {group: f"{title} {counts[group]:,}" for group, title in _GROUPS.items() if counts[group]}
    tabs = [
        _window_link(title, None, className="current" if group == current else "", show=group or None)
        for group, title in titles.items()
    ]
    return html.Div(tabs, className="tabs")


def _window_link(text: str, start: int | None, **settings: Any) -> Any:
    place: dict[str, Any] = {"from": start + 1 if start else None}
    return link(text, **place, **settings)


def _pager(start: int, count: int) -> Any:
    if count <= WINDOW:
        return None
    last = (count - 1) // WINDOW * WINDOW
    before = [_window_link("First", 0), _window_link("Previous", max(start - WINDOW, 0))] if start else []
    after = [_window_link("Next", start + WINDOW), _window_link("Last", last)] if start < last else []
    place = html.Span(f"{start + 1:,}–{min(start + WINDOW, count):,} of {count:,}", className="muted")
    return html.Div([*before, place, *after], id="data-pager", className="row small")


def _table(columns: list[ColumnPreview], choices: Choices, found: Inspection, guesses: dict[str, str]) -> Any:
    def row(title: Any, cells: list[Any], className: str = "", kind: Any = html.Td) -> Any:
        drawn = [kind(cell, className=f"is-{_group(c)}") for cell, c in zip(cells, columns, strict=True)]
        return html.Tr([html.Th(title, scope="row"), *drawn], className=className)

    head = [
        row("", [html.Span(short(c.name), title=c.name) for c in columns], "names", html.Th),
        marked("roles", row("Role", [_role_menu(column, choices) for column in columns], "roles")),
        row("Why", [column.reason[0].upper() + column.reason[1:] for column in columns], "reasons"),
    ]
    if any(column.name in guesses for column in columns):
        head.append(row("Diagnosis", [guesses.get(c.name, "").capitalize() for c in columns], "reasons"))
    body = [row(number, [c.cells[at] for c in columns]) for at, number in enumerate(found.row_numbers)]
    caption = f"The first {len(body)} of {counted(found.rows, 'row')}, numbered as in the file."
    table = html.Table([html.Thead(head), html.Tbody(body)], id="data-columns")
    return html.Div(
        [html.Div(table, className="scrolls", tabIndex=0), html.P(caption, className="muted small")]
    )


def _role_menu(column: ColumnPreview, choices: Choices) -> Any:
    role = drawn_role(column, choices)
    is_label = role in (LABEL, VERBATIM_LABEL)
    offered = (LABEL, VERBATIM_LABEL, "number") if is_label else (LABEL, "number", "category")
    roles = ("vector",) if column.holds_vectors else (*offered, "text", "id", "prediction", *SINGLE_ROLES)
    options = {name: TITLES.get(name, name.capitalize()) for name in (*roles, "ignore", role)}
    labelled: dict[str, Any] = {"aria-label": f"Role of {short(column.name)}"}
    return html.Div(menu({"type": ROLE, "name": column.position}, options, role), role="group", **labelled)
