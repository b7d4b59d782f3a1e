"""Taking the results away."""

from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, no_update
from werkzeug.utils import secure_filename

from ....core.export.cells import to_latex
from ....core.export.profiles import profile_csv, profile_json
from ....core.jobs.queue import Queue
from ....core.jobs.view import View
from ....core.profile import Profile
from ...address import ADDRESS
from ...report.of_view import report_of
from ...widgets.frame import card

FILE = "overview-file"


# By the file's ending: the button's words, and what makes the content.
FORMATS: dict[str, tuple[str, Callable[[View, Profile], str]]] = {
    "html": ("Report", lambda view, _: report_of(view)),
    "csv": ("CSV", lambda view, profile: profile_csv(view.current.upload.name, profile)),
    "json": (
        "JSON",
        lambda view, profile: profile_json(view.current.upload.name, profile, view.current.measured.summary),
    ),
    "tex": ("LaTeX table", lambda _, profile: to_latex(profile.pairs)),
}


def layout(view: View) -> html.Section | None:
    if view.current.measured.profile is None:
        return None
    buttons = [html.Button(words, id={"download": ending}) for ending, (words, _) in FORMATS.items()]
    return card(
        "Take it away",
        None,
        html.P(
            "The report is one HTML file that opens offline, with the verdict, profile, maps, notices and "
            "the settings that reproduce them. The other three hold the measures of every pair.",
            className="muted",
        ),
        html.Div(buttons, className="row"),
        dcc.Download(id=FILE),
    )


def register(app: Dash, queue: Queue) -> None:
    @app.callback(
        Output(FILE, "data"),
        Input({"download": ALL}, "n_clicks"),
        State(ADDRESS, "data"),
        prevent_initial_call=True,
    )
    def download(clicks: list[int | None], address: Any) -> Any:
        view = View(queue, address)
        profile = view.current.measured.profile
        if not any(clicks) or profile is None:
            return no_update
        ending = ctx.triggered_id["download"]
        stem = secure_filename(PurePath(view.current.upload.name).stem) or "data"
        return {"content": FORMATS[ending][1](view, profile), "filename": f"{stem}-separatrix.{ending}"}
