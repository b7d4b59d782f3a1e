"""The representations tab: the ways to turn the data into numbers, side by side."""

from typing import Any

import pandas as pd
from dash import ALL, Dash, Input, State, ctx, html, set_props

from ....core.base.errors import InputError
from ....core.base.params import Params
from ....core.base.progress import Progress
from ....core.base.wording import number, percent, short
from ....core.diagnosis.representations import embedded_line, own_lines, table_of
from ....core.diagnosis.sentence_model import NO_EXTRA, has_extra, title_of
from ....core.engine.classification import CLASSIFICATION
from ....core.engine.metrics import HIGHER_IS_BETTER, METRICS, TITLES
from ....core.engine.scores import shown
from ....core.measures.catalogue import PAPER
from ....core.measures.compute import Row
from ...figures.moves import numbered_map
from ...server.address import ADDRESS, manual_link
from ...server.job import Job, Source
from ...server.queue import Queue
from ...server.tasks import settled
from ...server.view import View
from ...widgets.frame import card
from ...widgets.tables import plain_table
from .common import EXPIRED, PANEL, export_tools, map_frame, measure_title, register_export

TAB, MAP, EMBED = "why-ways", "why-ways-map", "why-ways-embed"
HELP = (
    "“Linear” and “Neighbours” are the errors of the two models alone. Neighbours gain most from scaling and "
    "from leaving noise out. The seconds are for making the numbers and cross-validating on them."
)


def represent(source: Source, progress: Progress, seed: int, model: str | None) -> tuple[list[Row], str]:
    """The lines that need no download and their method, or else the line of the `model`."""
    study = settled(source, seed, progress)
    if not study.can_judge:
        raise InputError(CLASSIFICATION.too_few)
    if model is None:
        return own_lines(study)
    line = embedded_line(study, model, lambda key, make: source.cached(source.key("vectors", key), make))
    return [line], ""


def layout(view: View) -> list[Any]:
    if (own := view.queue.result(_job(view))) is None:
        return [PANEL.layout(view.queue.offer(_job(view)))]
    lines = pd.DataFrame(_lines(view))
    scores = card(
        "Ways to turn the data into numbers",
        HELP,
        _scores(lines, view.assessed.metric),
        html.P([own[1], " ", manual_link("More", "text.md#representations")], className="small muted"),
        *(_offer(view) if view.measurement.texts else []),
        tools=export_tools(TAB, "Download the representations"),
    )
    figure = numbered_map(lines, lines["representation"].tolist(), view.scale)
    places = map_frame(MAP, "On the map", "Each number is a line of the table.", figure, height=400)
    return [scores, html.Div([card("Their measures", None, _measures(lines)), places], className="columns")]


def register(app: Dash, queue: Queue) -> None:
    address = State(ADDRESS, "data")
    register_export(app, queue, TAB, "representations.csv", _exported)

    # Only this click starts a download, and all that it can name is a place in the owner's list.
    @app.callback(Input({"type": EMBED, "model": ALL}, "n_clicks"), address, prevent_initial_call=True)
    def embed(clicks: list[Any], at: Any) -> None:
        view, models = View(queue, at), queue.store.config.sentence_models
        place = Params(ctx.triggered_id or {}).number("model", 0, len(models) - 1, -1)
        if any(clicks) and place >= 0:
            set_props(PANEL.request, {"data": queue.offer(_job(view, models[place]))})


def _exported(view: View) -> pd.DataFrame:
    return table_of(_lines(view), view.scale).reset_index()


def _job(view: View, model: str | None = None) -> Job:
    return view.job(represent, seed=view.seed, model=model)


def _lines(view: View) -> list[Row]:
    results = [view.queue.result(_job(view, model)) for model in (None, *view.store.config.sentence_models)]
    if results[0] is None:
        raise InputError(EXPIRED)
    return [line for found in results if found for line in found[0]]


def _offer(view: View) -> list[Any]:
    if not (models := view.store.config.sentence_models):
        return [html.P("This server offers no sentence models.", className="small muted")]
    if not has_extra():
        return [html.P(NO_EXTRA, className="small muted")]
    buttons = [
        html.Button(f"Try {title_of(model)}", id={"type": EMBED, "model": place})
        for place, model in enumerate(models)
        if _job(view, model).result_key not in view.store
    ]
    about = (
        "A sentence model may do better than words. It is downloaded once, and your text stays on the server."
    )
    offer = html.Div([*buttons, html.Span(about, className="small muted")], className="row why-actions")
    return [offer, PANEL.layout()] if buttons else []


def _scores(lines: pd.DataFrame, metric: str) -> html.Div:
    best = lines[metric].max() if HIGHER_IS_BETTER[metric] else lines[metric].min()
    differ = lines["high"].min() < lines["error"].max()  # Otherwise the best line is luck.
    rows = []
    for at, line in enumerate(lines.to_dict("records")):
        name = html.Div([html.Span(at + 1, className="why-number"), short(line["representation"])])
        cells: dict[str, Any] = {each: shown(each, line[each]) for each in METRICS}
        cells["error"] += f" ({percent(line['low'])} to {percent(line['high'])})"
        if line[metric] == best and differ:
            cells[metric] = html.Strong(cells[metric], className="why-easier")
        alone = (percent(line[each]) for each in ("linear_error", "neighbours_error"))
        rows.append((name, *cells.values(), *alone, f"{line['dimensions']:,}", f"{line['seconds']:.1f}"))
    headers = ("Representation", *map(TITLES.get, METRICS), "Linear", "Neighbours", "Dimensions", "Seconds")
    return plain_table(headers, rows, className="numbers tight why-branches why-ways")


def _measures(lines: pd.DataFrame) -> html.Div:
    headers = [
        html.Span(at + 1, className="why-number", title=name)
        for at, name in enumerate(lines["representation"])
    ]
    rows = [(measure_title(name), *map(number, lines[name])) for name in PAPER]
    return plain_table(("Measure", *headers), rows, className="numbers tight why-ways")
