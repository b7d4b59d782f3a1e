"""Taking the results away."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, no_update
from werkzeug.utils import secure_filename

from ....core.base.cells import to_latex
from ....core.base.errors import InputError
from ....core.batch.measuring import profile_csv, profile_json
from ....core.measures.profile import Profile
from ...report.document import Compared, Contents, render
from ...report.parts import cost_cells
from ...server.address import ADDRESS, link
from ...server.comparing import Request
from ...server.queue import Queue
from ...server.view import View
from ...widgets.frame import card
from .verdict import assessing_next, is_judged

UNDER_WAY = "The diagnosis is still under way; ask for the report once it has ended."
NOT_RUN = "The address asks for a comparison of classifiers that has no result with these settings yet."


def report_of(view: View) -> str:
    # Another tab may have started the job again since this one's button was drawn.
    if _state_of_diagnosis(view) in ("waiting", "running"):
        raise InputError(UNDER_WAY)
    upload = view.upload
    checksum = None if upload.is_example else upload.content
    contents = Contents(
        upload.name, checksum, upload.choices, view.results, view.pair_position, _compared(view)
    )
    test = view.assessing.test
    return render(replace(contents, test=test.name if test else None, is_example=upload.is_example))


def _asked(view: View) -> Request | None:
    """Only the address says whether the report has a comparison, and which."""
    return Request(view) if view.params.flag("compared") and not view.is_regression else None


def _compared(view: View) -> Compared | None:
    if (request := _asked(view)) is None:
        return None
    if request.comparison is None:
        raise InputError(NOT_RUN)
    costs = cost_cells(request.costs, request.counts)
    return Compared(request.comparison, request.settings, costs, request.address)


def _about_comparison(view: View) -> html.P:
    words: list[Any]
    if (request := _asked(view)) is None:
        words = [
            "Once you have ",
            link("compared classifiers", "/compare"),
            ", the report includes that too.",
        ]
        return html.P(words, id=COMPARISON, className="muted")
    without = link("Leave it out", compared=None)
    if request.comparison is None:
        words = [f"{NOT_RUN} ", link("Finish it", "/compare"), " · ", without]
        return html.P(words, id=COMPARISON, className="callout warning")
    settings = request.settings
    about = f" ({settings['Classes']}; costs {settings['Costs']}; t = {request.comparison.t:.3g}). "
    words = ["It includes ", link("your comparison of classifiers", "/compare"), about, without]
    return html.P(words, id=COMPARISON, className="muted")


FILE, REPORT, COMPARISON = "overview-file", "overview-report", "overview-comparison"


# By the file's ending: the button's words, and what makes the content.
FORMATS: dict[str, tuple[str, Callable[[View, Profile], str]]] = {
    "html": ("Report", lambda view, _: report_of(view)),
    "csv": ("CSV", lambda view, profile: profile_csv(view.name_of(view.upload), profile)),
    "json": (
        "JSON",
        lambda view, profile: profile_json(view.name_of(view.upload), profile, view.measurement.summary),
    ),
    "tex": ("LaTeX table", lambda _, profile: to_latex(profile.pairs)),
}


def layout(view: View) -> html.Section | None:
    if not view.has_rows:
        return None
    buttons = [html.Button(words, id={"download": ending}) for ending, (words, _) in FORMATS.items()]
    report = html.Fieldset(buttons[0], id=REPORT, className="bare", disabled=is_pending(view))
    return card(
        "Take it away",
        None,
        html.P(
            "The report is one HTML file that opens offline, with the diagnosis, profile, maps and "
            "the settings that reproduce them. Of text, it quotes the most doubted rows. "
            "The other three hold the measures.",
            className="muted",
        ),
        None if view.is_regression else _about_comparison(view),
        html.Div([report, *buttons[1:]], className="row"),
        dcc.Download(id=FILE),
    )


def is_pending(view: View) -> bool:
    """The report waits for the jobs that are under way. After one that stopped, it has what there is."""
    if (request := _asked(view)) and request.comparison is None:
        return True
    return _state_of_diagnosis(view) not in ("done", "stopped")


def _state_of_diagnosis(view: View) -> str:
    job = view.completing if is_judged(view) else assessing_next(view)
    return view.queue.status(view.queue.offer(job)).state


def register(app: Dash, queue: Queue) -> None:
    @app.callback(
        Output(FILE, "data"),
        Input({"download": ALL}, "n_clicks"),
        State(ADDRESS, "data"),
        prevent_initial_call=True,
    )
    def download(clicks: list[int | None], address: Any) -> Any:
        view = View(queue, address)
        if not any(clicks):
            return no_update
        profile = view.measurement.profile
        ending = ctx.triggered_id["download"]
        stem = secure_filename(PurePath(view.upload.name).stem) or "data"
        return {
            "content": FORMATS[ending][1](view, profile),
            "filename": f"{stem}-separatrix.{ending}",
        }
