"""The diagnosis. The map is drawn as soon as it is measured, and further jobs fill in the rest."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
from dash import Dash, Input, State, dcc, html, set_props

from ....core.reference.placing import OWN
from ...figures.diagnosis import shows_prepared, with_prepared
from ...figures.maps import map_figure
from ...figures.points import clicked_problem
from ...figures.theme import Figure
from ...server.address import ADDRESS, link, navigate
from ...server.queue import Queue
from ...server.view import View
from ...widgets.filling import Parts, fill_in_after, fill_in_from
from ...widgets.frame import plot_frame
from ...widgets.pair_picker import pair_follower
from ...widgets.workspace import MEASURING
from ..page import Page
from . import (
    doubts,
    downloads,
    many_classes,
    next_steps,
    profile,
    reasons,
    reliance,
    scores,
    similar,
    verdict,
)

MAP, FILLING = "overview-map", "overview-filling"
VERDICT, DETAILS, NEXT, NOTICES, PAIR = (
    f"overview-{part}" for part in ("verdict", "details", "next", "notices", "pair")
)
PROFILE, DOWNLOADS, PAIR_CHANGED, REFOCUSING = (
    f"overview-{part}" for part in ("profile", "downloads", "pair-changed", "refocusing")
)
MAP_HELP = (
    "Every point is a problem of two classes, placed by the first two principal components of its twelve "
    "measures. Separable problems lie at the easy end, random labels at the hard end. Your problems are "
    "projected onto this map and never change it. Click one of them to focus on it. Where units or idle "
    "columns hide the structure, an arrow leads to where the pair lies once scaled and reduced to its "
    "telling columns."
)
REGRESSION_MAP_HELP = (
    "Every point is a numeric target, placed by the first two principal components of its twelve regression "
    "measures. Yours is projected onto this map and never changes it."
)
# What the jobs may change, by id. Whatever a job leaves alone is not drawn again.
FILLED = dict.fromkeys(
    (VERDICT, DETAILS, NEXT, NOTICES, similar.SIMILAR, PAIR, reliance.RELIANCE), "children"
) | {
    MAP: "figure",
    downloads.REPORT: "disabled",
}
# The same for another pair. The heat map follows it by itself.
REFOCUSED = dict.fromkeys((VERDICT, similar.SIMILAR, PROFILE, DOWNLOADS), "children") | {MAP: "figure"}


def layout(view: View) -> list[Any]:
    table = view.atlas()
    the_map = plot_frame(
        MAP,
        f"Among {(table['kind'] != OWN).sum()} reference problems",
        REGRESSION_MAP_HELP if view.is_regression else MAP_HELP,
        _map(view, table),
        height=340,
        footer=html.Div(link("Open the scatter matrix and linked views →", "/explore"), className="small"),
    )
    words = html.Section(verdict.layout(view), id=VERDICT, className="frame verdict")
    rests_on = html.Div(reliance.layout(view), id=reliance.RELIANCE)
    return [
        html.Div(
            [words, html.Div([rests_on, the_map], className="stack even")], className="columns first-screen"
        ),
        html.Div(_details(view), id=DETAILS, className="stack"),
        html.Div(next_steps.layout(view), id=NEXT, className="stack"),
        html.Div(similar.layout(view), id=similar.SIMILAR, className="stack"),
        html.Div(verdict.notices_card(view), id=NOTICES, className="stack"),
        html.Div(_about_the_pair(view, table), id=PAIR, className="stack"),
        html.Div(downloads.layout(view), id=DOWNLOADS, className="stack"),
        pair_follower(PAIR_CHANGED),
        dcc.Store(id=REFOCUSING),
        dcc.Store(id=FILLING) if view.has_rows else None,
    ]


def register(app: Dash, queue: Queue) -> None:
    for part in (doubts, reliance, next_steps, many_classes, downloads):
        part.register(app, queue)
    for panel, parts in (
        (verdict.ASSESSING, _once_glanced),
        (verdict.LOOKING, _once_assessed),
        (next_steps.COMPLETING, _once_complete),
    ):
        panel.register(app, queue)
        fill_in_after(app, queue, FILLING, panel.changed, partial(_with_report_button, parts))
    fill_in_from(app, FILLING, FILLED)
    fill_in_after(app, queue, REFOCUSING, PAIR_CHANGED, _once_refocused)
    fill_in_from(app, REFOCUSING, REFOCUSED)

    @app.callback(Input(MAP, "clickData"), State(ADDRESS, "data"), prevent_initial_call=True)
    def focus_clicked(click: Any, address: Any) -> None:
        view = View(queue, address)
        problem = clicked_problem(click, view.atlas())
        if problem is not None and problem["kind"] == OWN:
            is_focused = problem["owner"] == view.place_of(view.upload)
            navigate(**{"pair": int(problem["pair"])} if is_focused else view.focus_on(problem))


def _with_report_button(parts: Callable[[View], Parts], view: View) -> Parts:
    return parts(view) | {downloads.REPORT: downloads.is_pending(view)}


def _once_glanced(view: View) -> Parts:
    if view.provisional:
        return {VERDICT: verdict.layout(view), DETAILS: _details(view)}
    return _once_assessed(view)


def _once_assessed(view: View) -> Parts:
    """Nothing while the job has no result, so that its panel stays."""
    if view.assessment is None:
        return {}
    parts: Parts = {
        VERDICT: verdict.layout(view),
        DETAILS: _details(view),
        NOTICES: verdict.notices_card(view),
    }
    if not view.is_settled:
        set_props(MEASURING.request, {"data": view.queue.offer(view.measuring(view.upload))})
    if len(view.pairs) > 1:
        parts[PAIR] = _about_the_pair(view, view.atlas())
    if view.pair_position != view.pairs.hardest or shows_prepared(view.assessment.reasons, view.pairs):
        parts[MAP] = _map(view, view.atlas())
    return parts | _later_parts(view)


def _about_the_pair(view: View, table: pd.DataFrame) -> list[Any]:
    return [html.Div(profile.profile_card(view, table), id=PROFILE), many_classes.layout(view)]


def _once_refocused(view: View) -> Parts:
    table = view.atlas()
    parts: Parts = {MAP: _map(view, table), PROFILE: profile.profile_card(view, table)}
    if not view.has_rows:
        parts[VERDICT] = verdict.layout(view)
    if similar.is_of_pair(view):
        parts[similar.SIMILAR] = similar.layout(view)
    if view.params.flag("compared"):  # The report's comparison may be of one pair.
        parts[DOWNLOADS] = downloads.layout(view)
    return parts


def _once_complete(view: View) -> Parts:
    return _later_parts(view) if view.results.follow_up else {}


def _later_parts(view: View) -> Parts:
    return {
        NEXT: next_steps.layout(view),
        reliance.RELIANCE: reliance.layout(view),
        similar.SIMILAR: similar.layout(view),
    }


def _map(view: View, table: pd.DataFrame) -> Figure:
    figure = map_figure(table, view.scale)
    if view.assessment is None:
        return figure
    return with_prepared(figure, view.assessed.reasons, view.pairs)


def _details(view: View) -> list[Any]:
    """An earlier answer stays until the next is there, so that the page does not jump under the pointer."""
    if view.assessment is not None:
        return _cards(view)
    earlier = view.with_other_metric or view.provisional
    return [html.Fieldset(_cards(earlier), disabled=True, className="bare stack faded")] if earlier else []


def _cards(view: View) -> list[Any]:
    return [part.layout(view) for part in (scores, doubts, reasons)] if verdict.is_judged(view) else []


PAGE = Page("/", "Overview", layout, register, needs="pairs")
