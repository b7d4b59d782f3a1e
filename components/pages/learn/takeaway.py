"""A playground problem as a file: downloaded, or opened as if it had been uploaded."""

import io
from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, no_update

from ....core.base.cells import to_csv
from ....core.base.errors import InputError
from ....core.base.params import Params
from ....core.learn.recipe import Recipe
from ...server.address import ADDRESS, navigate
from ...server.queue import Queue
from ...server.view import View
from ...widgets.tables import csv_download
from .live import control_id

DOWNLOAD, OPEN, FILE = "learn-download", "learn-open", "learn-file"


def takeaway_buttons() -> html.Div:
    buttons = [html.Button("Download CSV", id=DOWNLOAD), html.Button("Open as if uploaded", id=OPEN)]
    return html.Div([*buttons, dcc.Download(id=FILE)], className="row")


def register(app: Dash, queue: Queue) -> None:
    @app.callback(
        Output(FILE, "data"),
        Input(DOWNLOAD, "n_clicks"),
        Input(OPEN, "n_clicks"),
        State(ADDRESS, "data"),
        State(control_id(ALL), "value"),
        prevent_initial_call=True,
    )
    def take_away(downloads: Any, openings: Any, address: Any, values: Any) -> Any:
        if not (downloads or openings):
            return no_update
        controls = {control["id"]["learn"]: control.get("value") for control in ctx.states_list[1]}
        recipe = Recipe().updated(Params(controls))
        sample, name = recipe.sample(), f"playground-{recipe.shape}.csv"
        if not sample.has_both_classes:
            raise InputError("Paint at least one row of each class first.")
        if ctx.triggered_id == DOWNLOAD:
            return csv_download(sample.table(), name)
        file = to_csv(sample.table()).encode()
        upload = queue.store.add(name, io.BytesIO(file), len(file))
        # The playground measures with the default settings, and the same values should show there.
        navigate("/", **View(queue, address).data_with(upload), scale=None, seed=None)
        return no_update
