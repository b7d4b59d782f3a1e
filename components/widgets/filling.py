"""Parts of a page that are filled in when a job ends, while the rest stays as it is."""

from collections.abc import Callable, Mapping
from typing import Any

from dash import Dash, Input, Output, State, no_update

from ..server.address import ADDRESS
from ..server.queue import Queue
from ..server.view import View

Parts = dict[str, Any]


def fill_in_from(app: Dash, store: str, props: Mapping[str, str]) -> None:
    """What arrives in the store replaces these parts, by id, unless another visit has been drawn since."""
    app.clientside_callback(
        f"(filling, address) => separatrix.fillIn({list(props)}, filling, address)",
        [Output(name, prop) for name, prop in props.items()],
        Input(store, "data"),
        State(ADDRESS, "data"),
        prevent_initial_call=True,
    )


def fill_in_after(app: Dash, queue: Queue, store: str, signal: str, parts: Callable[[View], Parts]) -> None:
    """Sends the parts to the store. `signal` is a `JobPanel`'s `changed` or `finished`."""

    @app.callback(
        Output(store, "data", allow_duplicate=True),
        Input(signal, "data"),
        State(ADDRESS, "data"),
        prevent_initial_call=True,
    )
    def fill_in(signalled: Any, address: Any) -> Any:
        if not signalled:
            return no_update
        return {"at": address.get("at"), "parts": parts(View(queue, address))}
