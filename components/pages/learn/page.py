"""Learn: the playground, the lessons and the paper's figures."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from dash import Dash, html

from ....core.base.params import Params
from ....core.learn.lessons import LESSONS
from ...server.address import link
from ...server.queue import Queue
from ...server.view import View
from ..page import Page
from . import clinic, lesson, live, paper, playground

TABS = {
    "": "Playground",
    **{name: f"{at}. {each.label}" for at, (name, each) in enumerate(LESSONS.items(), 1)},
    "paper": "The paper",
}


def layout(view: View) -> html.Div:
    parts, params = view.path.split("/")[2:] or [""], view.params
    if parts[0] not in TABS:
        params.rejected.add("lesson")
        parts = [""]
    if parts[0] in LESSONS:
        body = lesson.layout(lesson.place_at(parts, params), view)
    else:
        body = paper.layout(parts[1:], view) if parts[0] else playground.layout(params)
    return html.Div([_tabs(parts[0]), body], className="learn stack")


def _tabs(current: str) -> html.Nav:
    links: list[Any] = [
        link(title, f"/learn/{name}".rstrip("/"), className="current" if name == current else "")
        for name, title in TABS.items()
    ]
    return html.Nav(links, className="tabs")


def _frame_at(queue: Queue, parts: Sequence[str], params: Params) -> live.Frame:
    if parts and parts[0] in LESSONS:
        return lesson.frame(lesson.place_at(parts, params).step.stage, params, queue)
    return playground.frame(params)


def register(app: Dash, queue: Queue) -> None:
    live.register(app, partial(_frame_at, queue))
    clinic.register(app, queue)
    playground.register(app, queue)


PAGE = Page("/learn", "Learn", layout, register, needs="nothing")
