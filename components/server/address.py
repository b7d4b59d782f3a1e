"""The page's address as its state. assets/address.js is the other half."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from dash import Dash, Input, get_relative_path, html, set_props

# The address as the browser has it; a change draws the page.
VISIT = "visit"
# The address for which the page on screen was drawn, with its upload's token. Callbacks take it as a State.
ADDRESS = "address"
# Text put here is shown above the page.
MESSAGE = "message"
# Setting this store's data to a `destination` goes there.
NAVIGATE = "navigate"
# The settings of a comparison. `t` and `limit` mean something else on other pages, hence the longer names.
COMPARING = (
    "classes", "folds", "repeats", "budget", "costs", "timing", "compare_t", "compare_limit", "inspect",
    "compared",
)  # fmt: skip
# These belong to the focused file, and are dropped when another is focused.
OF_FILE = ("pair", "test", "effort", *COMPARING)
# Which data is shown, and how it is measured and compared: these go along from page to page.
WORKSPACE = ("data", "looks", "focus", "scale", "categories", "seed", "exact", "measures", "metric", *OF_FILE)
# By path, a page's own parameters that are about the rows, columns or costs of one reading of one file.
OF_READING = {
    "/why": ("brushed", "row", "x", "y", "feature", "keep", "column", "low", "high", "among", "components"),
    "/compare": ("t", "limit"),
    "/model": ("threshold",),
}


def destination(path: str | None = None, **params: Any) -> dict[str, Any]:
    """Changes to the address: None removes a parameter, and another path keeps only the workspace's."""
    return {"path": path, "params": params}


def navigate(path: str | None = None, **params: Any) -> None:
    """From inside a callback."""
    set_props(NAVIGATE, {"data": destination(path, **params)})


def link(
    children: Any, path: str | None = None, *, className: str = "", label: str = "", **params: Any
) -> html.A:
    """A link to a `destination`. The browser completes its href with the parameters that go along."""
    query = urlencode({name: value for name, value in params.items() if value is not None})
    attributes: dict[str, Any] = {"data-go": json.dumps(destination(path, **params))}
    if label:
        attributes |= {"aria-label": label, "title": label}
    href = (get_relative_path(path) if path else "") + (f"?{query}" if query else "")
    return html.A(children, href=href or "?", className=className, **attributes)


def manual_link(children: Any, anchor: str) -> html.A:
    """A link to a place in docs/, such as "notices.md#imbalance"."""
    return html.A(children, href=get_relative_path(f"/docs/{anchor}"), target="_blank")


def remember(app: Dash, controls: Mapping[str, Input], history: bool = False) -> None:
    """Writes the controls' values to the address as they change, without drawing the page again.

    With `history`, each pause in the changes is a step that Back undoes.
    """
    app.clientside_callback(
        f"(...values) => separatrix.remember({json.dumps(list(controls))}, values, {json.dumps(history)})",
        *controls.values(),
        prevent_initial_call=True,
    )


def drive(app: Dash, name: str, control: Input) -> None:
    """Makes a control set a parameter, as a link would."""
    app.clientside_callback(
        f"value => separatrix.go({{params: {{{json.dumps(name)}: value}}}})",
        control,
        prevent_initial_call=True,
    )
