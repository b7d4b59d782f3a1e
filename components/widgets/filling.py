"""Parts of a page that are filled in when a job ends or the pair changes, while the rest stays as it is."""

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
        [Output(name, prop, allow_duplicate=True) for name, prop in props.items()],
        Input(store, "data"),
        State(ADDRESS, "data"),
        prevent_initial_call=True,
    )


def fill_in_after(app: Dash, queue: Queue, store: str, signal: str, parts: Callable[[View], Parts]) -> None:
    """Stores the parts. `signal` is a `JobPanel`'s `changed` or `finished`, or a `pair_follower`."""

    @app.callback(
        Output(store, "data", allow_duplicate=True),
        Input(signal, "data"),
        State(ADDRESS, "data"),
        prevent_initial_call=True,
    )
    def fill_in(signalled: Any, address: Any) -> Any:
        if not signalled:
            return no_update
        pair = address.get("params", {}).get("pair")
        return {"at": address.get("at"), "pair": pair, "parts": parts(View(queue, address))}
