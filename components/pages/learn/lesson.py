"""One step of a lesson: its words beside its live figures."""

from collections.abc import Sequence
from typing import NamedTuple

from dash import html

from ....core.base.params import Params
from ....core.learn.lesson import Step
from ....core.learn.lessons import LESSONS
from ...server.address import link
from . import stages
from .live import dial_control, live_plot, slot, stores


class Place(NamedTuple):
    lesson: str
    number: int  # from 1

    @property
    def path(self) -> str:
        return f"/learn/{self.lesson}/{self.number}"

    @property
    def step(self) -> Step:
        return LESSONS[self.lesson].steps[self.number - 1]


PLACES = [Place(name, at + 1) for name, lesson in LESSONS.items() for at in range(len(lesson.steps))]


def place_at(parts: Sequence[str], params: Params) -> Place:
    """From a path's parts after /learn, the first of which names a lesson."""
    known = {str(place.number): place for place in PLACES if place.lesson == parts[0]}
    asked = "/".join(parts[1:]) or "1"
    if asked not in known:
        params.rejected.add("step")
    return known.get(asked, known["1"])


def layout(place: Place, params: Params) -> html.Div:
    stage = place.step.stage
    plots = [_plot(at, panel) for at, panel in enumerate(stages.panels(stage))]
    dials = [dial_control(dial, dial.read(params)) for dial in stage.dials]
    defaults = {dial.name: dial.default for dial in stage.dials}
    return html.Div(
        [
            _words(place),
            html.Div(plots, className=f"panels {type(stage).__name__.lower()}"),
            html.Div(dials, className="frame dials"),
            *stores(place.path, stages.frame(stage, params), defaults),
        ],
        className="lesson",
    )


def _plot(at: int, panel: stages.Panel) -> html.Section:
    onward = link("Playground", "/learn", **panel.playground) if panel.playground else None
    footer = html.P([onward, slot(f"values-{at}", "values"), slot(f"caption-{at}")], className="tally")
    return live_plot(at, panel.title, panel.help_text, panel.backdrop, footer=footer)


def _words(place: Place) -> html.Article:
    step, steps = place.step, [other for other in PLACES if other.lesson == place.lesson]
    numbers = [
        link(other.number, other.path, className="current" if other == place else "") for other in steps
    ]
    return html.Article(
        [
            html.P(LESSONS[place.lesson].title, className="eyebrow"),
            html.H1(step.title),
            html.P(step.text),
            html.P([html.B("Try it. "), step.task], className="callout"),
            html.Nav(
                [_previous(place), html.Div(numbers, className="tabs"), _next(place)], className="pager"
            ),
        ],
        className="words",
    )


def _previous(place: Place) -> html.A:
    at = PLACES.index(place)
    return link("Previous", PLACES[at - 1].path if at else "/learn", className="button")


def _next(place: Place) -> html.A:
    if place == PLACES[-1]:
        return link("The paper", "/learn/paper", className="button primary next")
    following = PLACES[PLACES.index(place) + 1]
    return link(
        "Next" if following.number > 1 else "Next lesson", following.path, className="button primary next"
    )
