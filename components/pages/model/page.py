"""A model in use, the user's or else ours: its room, where it fails, where to cut, and our predictions."""

from pathlib import PurePath
from typing import Any

from dash import Dash, Input, Output, State, dcc, html, no_update
from werkzeug.utils import secure_filename

from ....core.diagnosis.assessment import Assessment
from ...report.parts import ladder_picture
from ...report.using import headroom_cells
from ...server.address import ADDRESS, link, manual_link
from ...server.queue import Queue
from ...server.view import View
from ...widgets.bars import bars
from ...widgets.frame import card
from ...widgets.job_panel import JobPanel
from ...widgets.notices import callout, notice_list
from ...widgets.tables import csv_download, plain_table
from ..page import Page
from . import deciding, segments
from .tasks import Placed, job_for, stored_predictions

PANEL = JobPanel("model")
DOWNLOAD, FILE = "model-download", "model-file"
ROOM_HELP = (
    "Room is by how much our blend of models is better than yours. Both are scored on the same resamples of "
    "the rows, so the interval is that of the difference. "
)


def layout(view: View) -> list[Any]:
    if not (assessment := view.assessed).is_judged:
        return [callout(assessment.method)]
    found: Placed | None = view.queue.result(job := job_for(view))
    if found is None:
        return [_room(assessment), PANEL.layout(view.queue.offer(job))]
    return [
        _room(assessment),
        segments.layout(view, found),
        *deciding.layout(view, found.usage),
        _take_away(),
    ]


def register(app: Dash, queue: Queue) -> None:
    PANEL.register(app, queue)
    app.clientside_callback(
        "() => separatrix.refresh()", Input(PANEL.finished, "data"), prevent_initial_call=True
    )
    segments.register(app, queue)
    deciding.register(app, queue)

    @app.callback(
        Output(FILE, "data"), Input(DOWNLOAD, "n_clicks"), State(ADDRESS, "data"), prevent_initial_call=True
    )
    def download(clicks: int | None, address: Any) -> Any:
        if not clicks:
            return no_update
        view = View(queue, address)
        stem = secure_filename(PurePath(view.upload.name).stem) or "data"
        return csv_download(stored_predictions(view), f"{stem}-predictions.csv")


def _room(assessment: Assessment) -> Any:
    if (headroom := assessment.headroom) is None or assessment.ladder is None:
        invitation: list[Any] = [
            "This is about our blend of models. To learn how much room your own has, give the columns with "
            "its held-out predictions the role Prediction on ",
            link("the Data page", "/data"),
            ".",
        ]
        return html.P(invitation, className="callout")
    cells = headroom_cells(headroom)
    words = card(
        "Is there room?",
        [ROOM_HELP, manual_link("How the advice follows", "model.md#is-there-room")],
        html.P(headroom.sentence, id="model-advice", className="lead"),
        notice_list(headroom.findings) if headroom.findings else None,
        plain_table(list(cells), cells.to_numpy().tolist(), "numbers tight"),
        html.P(headroom.method, className="muted small"),
    )
    ladder = card("On the ladder", None, bars(ladder_picture(assessment.ladder)))
    return html.Div([words, ladder], className="columns wide-narrow")


def _take_away() -> html.Section:
    about = (
        "Our held-out predictions, with the file's row numbers and ids. They are empty in rows that the "
        "folds never test."
    )
    row = [html.Button("Predictions as CSV", id=DOWNLOAD), html.Span(about, className="muted small")]
    return html.Section([html.Div(row, className="row"), dcc.Download(id=FILE)], className="frame")


PAGE = Page("/model", "Model", layout, register)
