"""The bar above the pages: the drop zone, the examples, and the data sets that are shown."""

from dataclasses import replace
from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, html

from ...core.base.wording import short
from ...core.data.examples import EXAMPLES
from ...core.reading.choices import Choices, Limits, with_choice
from ..figures.theme import own_look
from ..server.address import ADDRESS, VISIT, link, navigate
from ..server.job import Source
from ..server.looks import listing
from ..server.queue import Queue
from ..server.store import Upload, example_upload
from ..server.tasks import label_candidates
from ..server.view import View
from .job_panel import JobPanel

FORMATS = "CSV, Excel, ODS, JSON, Parquet, Feather, Stata, ARFF, LIBSVM, Orange or .npz"
GLYPHS = {
    "star": "★",
    "circle": "●",
    "triangle-up": "▲",
    "hexagon": "⬢",
    "triangle-down": "▼",
    "pentagon": "⬟",
}
SCALINGS = {"none": "Unscaled", "range": "Scaled to 0–1", "standard": "Standardised"}
EXAMPLE_LINKS = "examples"
DELETE, DELETED, LABEL, TASK = "delete-upload", "deleted", "label-candidate", "other-task"
# It follows the jobs that a page cannot be drawn without, and draws the page again when one ends.
MEASURING = JobPanel("measuring")


def intake(limits: Limits) -> html.Div:
    """assets/upload.js gives it life."""
    words = [
        html.Strong("Drop a data set anywhere on this page"),
        html.Div(f"{FORMATS}, up to {limits.size}", className="muted small", title=f"Limits: {limits}"),
    ]
    return html.Div(
        [
            html.Button("Choose a file", id="choose-file", className="primary"),
            html.Button("Paste a table", id="paste-open"),
            html.Div(words, className="intake-words"),
            html.Div(id=EXAMPLE_LINKS, className="examples"),
        ],
        className="intake",
    )


def upload_progress() -> html.Div:
    parts = [
        html.Span(id="upload-step", className="job-text", role="status"),
        html.Progress(id="upload-bar", max=1),
    ]
    return html.Div(parts, id="upload-progress", className="job", hidden=True)


def example_links(view: View) -> list[Any]:
    """An example takes the place of the one before it; uploads stay."""
    last = next((upload for upload in reversed(view.uploads) if upload.is_example), None)
    links = [
        html.Span(link(example.title, **view.data_with(example_upload(name), last)), title=example.about)
        for name, example in EXAMPLES.items()
    ]
    return [html.Span("Examples:", className="muted"), *links]


def data_sets(view: View) -> list[Any]:
    delete = (
        None
        if view.upload.is_example
        else delete_button("Delete from the server", view, view.upload, view.test)
    )
    chips = [_chip(view, upload) for upload in view.uploads]
    reading = html.Span(_reading(view), id="reading", className="reading")
    other = view.measurement.other_task if view.path == "/" and view.is_ready and view.has_rows else None
    switch = html.Button(other.words, id={TASK: 0}, className="quiet") if other else None
    return [*chips, reading, switch, delete, _label_question(view)]


def revise(view: View, choices: Choices) -> None:
    """From a callback: reads the data set with other choices, as a step that Back undoes."""
    navigate(**view.data_with(view.store.revise(view.upload, choices), instead_of=view.upload))


def delete_button(words: str, view: View, upload: Upload, test: Upload | None = None) -> html.Button:
    """assets/upload.js asks the question. The answer names these tokens, so a repeat deletes nothing more."""
    attributes: dict[str, Any] = {
        "data-delete": ",".join(each.token for each in (upload, test) if each),
        "data-question": f"Delete {_named(view, upload, test)} from the server?",
    }
    hint = f"Uploads are deleted anyway after {view.store.config.keep_hours:g} hours."
    return html.Button(words, className="quiet", title=hint, **attributes)


def _named(view: View, upload: Upload, test: Upload | None = None) -> str:
    return view.name_of(upload) + (f" and its test set {test.name}" if test else "")


def register(app: Dash, queue: Queue) -> None:
    # Where another upload stands in for one that is gone, the address must name it before a control writes.
    app.clientside_callback(
        "({mend}) => { if (mend) separatrix.remember(Object.keys(mend), Object.values(mend)); }",
        Input(ADDRESS, "data"),
        prevent_initial_call=True,
    )

    @app.callback(
        Output(DELETED, "children"), Input(DELETE, "data"), State(VISIT, "data"), prevent_initial_call=True
    )
    def delete(answer: dict[str, Any], address: Any) -> str:
        view = View(queue, address)
        found = map(queue.store.find, str(answer["tokens"]).split(",")[:2])
        doomed = [upload for upload in found if upload and not upload.is_example]
        for upload in doomed:
            queue.cancel_all_of(upload.file)
            queue.store.delete(upload)
        files = {upload.file for upload in doomed}
        test = {"test": None} if view.test and view.test.file in files else {}
        navigate(**_without(view, [each for each in view.uploads if each.file in files]) | test)
        return (
            f"Deleted {_named(view, *doomed)} from the server."
            if doomed
            else "That file was already deleted."
        )

    @app.callback(Input({LABEL: ALL}, "n_clicks"), State(ADDRESS, "data"), prevent_initial_call=True)
    def choose_label(clicks: list[int | None], address: Any) -> None:
        if not any(clicks):
            return
        view = View(queue, address)
        candidates = label_candidates(Source(view.store, view.upload))
        if chosen := dict(enumerate(candidates)).get(ctx.triggered_id[LABEL]):
            revise(view, with_choice(view.upload.choices, "label", chosen, candidates[0]))

    @app.callback(Input({TASK: ALL}, "n_clicks"), State(ADDRESS, "data"), prevent_initial_call=True)
    def switch_task(clicks: list[int | None], address: Any) -> None:
        if any(clicks) and (other := (view := View(queue, address)).measurement.other_task):
            revise(view, replace(view.upload.choices, **other.arguments))


def _label_question(view: View) -> html.Div | None:
    candidates = label_candidates(Source(view.store, view.upload))
    if not candidates or view.path != "/":
        return None
    buttons = [
        html.Button(short(name) if at else f"{short(name)} (our guess)", id={LABEL: at})
        for at, name in enumerate(candidates)
    ]
    parts = [html.Strong("Which column is the label?"), *buttons, link("Another", "/data", control="label")]
    return html.Div(parts, id="label-question", className="callout row")


def _reading(view: View) -> list[Any]:
    if not view.is_ready:
        return []
    words = [view.found.summary, "a regression" if view.is_regression else SCALINGS[view.scale].lower()]
    if view.has_rows and view.measurement.is_sampled:
        words.append(
            f"measured on a sample of {view.max_rows:,} rows{'' if view.is_regression else ' a pair'}"
        )
    return ["; ".join(words), ". ", link("Change", "/data") if view.has_rows else None]


def _chip(view: View, upload: Upload) -> html.Span:
    name = view.name_of(upload)
    if upload.token in view.shown:
        look = own_look(view.place_of(upload))
        swatch = html.Span(GLYPHS[look.symbol], className="swatch", style={"color": look.colour})
    elif upload.token in view.measured:
        swatch = html.Span("○", className="swatch", title="On another map: click to see")
    elif view.queue.status(view.queue.offer(view.measuring(upload))).state in ("stopped", "done"):
        swatch = html.Span("⚠", className="swatch", title="Not measured: click to see")
    else:
        swatch = html.Span("…", className="swatch", title="Being measured")
    parts = [link([swatch, name], **view.turning_to(upload))]
    if len(view.uploads) > 1 or not upload.is_example:
        parts.append(link("×", className="remove", label=f"Stop showing {name}", **_without(view, [upload])))
    return html.Span(parts, className="chip current" if upload == view.upload else "chip")


def _without(view: View, uploads: list[Upload]) -> dict[str, Any]:
    rest = listing([each for each in view.uploads if each not in uploads], view.turns)
    is_other = view.upload in uploads or view.is_substitute
    return rest | ({"focus": None, **view.leaving_file} if is_other else {})
