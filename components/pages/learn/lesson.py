"""One step of a lesson: its words beside its panels, which stay, and its frame, which follows the dials."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from dash import html

from ....core.base.params import Params
from ....core.classifiers.selection import choose
from ....core.learn import studies
from ....core.learn.contest import CONTEST_ROWS, contest
from ....core.learn.exclusive_or import MARTIN_ITEMS, race
from ....core.learn.lessons import (
    LESSONS,
    Clinic,
    Contest,
    IrisPairs,
    Journey,
    Race,
    Sandbox,
    Scene,
    Stage,
    Step,
)
from ....core.learn.solved import solve
from ....core.measures.catalogue import PAPER
from ...figures import journeys
from ...figures.scene import empty_scene
from ...figures.theme import BLUE, ORANGE, Figure, as_text
from ...figures.trade_off import trade_off_figure
from ...server.address import link
from ...server.queue import Queue
from ...server.view import View
from . import clinic
from .live import Frame, dial_control, live_plot, moving, slot, stores
from .scenes import CROPPED, MAP_HELP, MAP_TITLE, SCENE_HELP, brief, scene, star_with_trail

Values = Mapping[str, Any]
PATH_HELP = (
    "Each problem of the family is projected onto the reference's own axes, which it does not change. "
    + CROPPED
)
TIMING_HELP = (
    "Timed once on the machine that serves this page, so the times differ from one machine to the next."
)


class Panel(NamedTuple):
    title: str
    help_text: str
    backdrop: Figure | None = None
    playground: Values | None = None  # the parameters that open the same problem there, before any dial moves


def panels(stage: Stage) -> list[Panel]:
    match stage:
        case Sandbox(scenes):
            place = [Panel(MAP_TITLE, MAP_HELP, journeys.backdrop())] if len(scenes) == 1 else []
            return [*map(_scene_panel, scenes), *place]
        case Journey(study, _, curves, axes, beside):
            along = "Features" if study == "noise" else "m"
            chart = journeys.curves_figure(studies.PATHS[study](), curves, along)
            first = Panel("The measures", "One value for each problem of the family.", chart)
            rows = Panel("The rows", "How many rows of each class lie in each stretch of the feature.")
            return [
                first if curves else rows,
                Panel(MAP_TITLE, PATH_HELP, journeys.study_map([*beside, study], *axes)),
            ]
        case IrisPairs():
            petals = Panel("The petals", "Two of the four features; the measures use all four.")
            return [petals, Panel(MAP_TITLE, PATH_HELP, journeys.study_map(["iris"]))]
        case Contest():
            return [Panel("Error against response time", TIMING_HELP)]
        case Clinic(trap):
            about = "Two of the columns. The models also see age, height and pulse."
            first = (
                Panel("The visits of 20 patients", about)
                if trap == "split"
                else Panel("Visits with rehab_days filled in", "The share of each outcome's visits.")
            )
            return [
                first,
                Panel("The error", "Of the diagnosis's models, cross-validated on all 720 visits."),
            ]
        case Race():
            size = Panel(
                "Size, in characters", "The characters in each form's Python expression, without spaces."
            )
            return [size, Panel("Time on this machine", TIMING_HELP)]


def frame(stage: Stage, params: Params, queue: Queue) -> Frame:
    """Panel k has the slots `values-k` and `caption-k`."""
    values = {dial.name: dial.read(params) for dial in stage.dials}
    match stage:
        case Sandbox():
            return _sandbox(stage, values)
        case Journey():
            return _journey(stage, int(values[stage.dials[0].name]))
        case IrisPairs():
            return _iris(int(values["species"]))
        case Contest():
            return _contest(values["t"], CONTEST_ROWS[int(values["size"])])
        case Race():
            return _race(int(values["items"]))
        case Clinic(trap):
            return clinic.frame(trap, bool(values[trap]), queue)


def _scene_panel(each: Scene) -> Panel:
    shown = each.overlay if each.overlay in PAPER else "N3"
    return Panel(each.title, SCENE_HELP, empty_scene(), each.recipe.params() | {"show": shown})


def _sandbox(stage: Sandbox, values: Values) -> Frame:
    result = Frame([])
    for at, each in enumerate(stage.scenes):
        recipe = each.recipe.updated(Params(values))
        figure, overlay = scene(recipe, each.overlay)
        result.texts[f"caption-{at}"] = overlay.tally
        result.plots.append(figure)
        if solved := solve(recipe):
            result.texts[f"values-{at}"] = _listed(solved.values, stage.measures)
    if len(stage.scenes) == 1:
        result.plots.append(star_with_trail(recipe))
    return result


def _journey(stage: Journey, at: int) -> Frame:
    problem, places = studies.PATHS[stage.study]().loc[at], studies.places(stage.study)
    first = (
        moving(journeys.cursor(at))
        if stage.curves
        else journeys.histograms_figure(studies.gaussian_sample(at))
    )
    texts = {"values-0": _listed(problem, stage.curves or ("F1", "L2", "N3"))}
    if at not in places.index:
        return Frame(
            [first, moving(journeys.star())],
            texts | {"values-1": _listed(problem, ["N2"]), "caption-1": "Left off the map."},
        )
    caption = "A plane separates the classes." if problem["L1"] == 0 else "No plane separates the classes."
    star = moving(journeys.star([places[axis].loc[at] for axis in stage.axes]))
    return Frame([first, star], texts | {"values-1": _listed(problem, ["N2", "T2"]), "caption-1": caption})


def _iris(at: int) -> Frame:
    (features, species), pair, place = (
        studies.iris(),
        studies.iris_pairs().iloc[at],
        studies.places("iris").iloc[at],
    )
    petals = journeys.species_figure(
        features.filter(like="petal"), species, [pair["class_a"], pair["class_b"]]
    )
    caption = "A plane separates this pair." if pair["separable"] else "No plane separates this pair."
    texts = {"values-0": _listed(pair, ("F1", "L2", "N1")), "caption-1": caption}
    return Frame([petals, moving(journeys.star([place["PC1"], place["PC2"]]))], texts)


def _contest(t: float, rows: int) -> Frame:
    selection = choose(contest(rows), t)
    return Frame(
        [journeys.enlarged(trade_off_figure(selection, "Response time for one row"))],
        {"caption-0": selection.summary},
    )


def _race(items: int) -> Frame:
    forms = race(items).set_index("form").sort_values("characters")
    sizes, times = forms["characters"], 1000 * forms["seconds"]
    size_labels = [
        f"<b>{size}</b>   {as_text(text.replace(' == ', '=='))}"
        for size, text in zip(sizes, forms["text"], strict=True)
    ]
    time_labels = [f"<b>{time:.1f} ms</b>  ×{time / times.min():.1f}" for time in times]
    plots = [
        journeys.bars_figure(dict(sizes), size_labels, ORANGE, share=0.12),
        journeys.bars_figure(dict(times), time_labels, BLUE, share=0.4),
    ]
    slowest, longest = str(times.idxmax()), str(sizes.idxmax())
    martin = forms["martin_seconds"].dropna()
    texts = {
        "caption-0": f"Martin timed four of these, compiled: {martin.min():g} to {martin.max():g} s "
        f"for {MARTIN_ITEMS:,} items.",
        "caption-1": f"The slowest has {sizes[slowest]} characters. The longest, with {sizes[longest]}, "
        f"is {times[slowest] / times[longest]:.0f} times as fast.",
    }
    return Frame(plots, texts)


def _listed(values: Any, names: Iterable[str]) -> str:
    return " · ".join(f"{name} {brief(values[name])}" for name in names)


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


def layout(place: Place, view: View) -> html.Div:
    stage, params = place.step.stage, view.params
    plots = [_plot(at, panel) for at, panel in enumerate(panels(stage))]
    dials = [dial_control(dial, dial.read(params)) for dial in stage.dials]
    defaults = {dial.name: dial.default for dial in stage.dials}
    return html.Div(
        [
            _words(place, view),
            html.Div(plots, className=f"panels {type(stage).__name__.lower()}"),
            html.Div(dials, className="frame dials"),
            *stores(place.path, frame(stage, params, view.queue), defaults),
        ],
        className="lesson",
    )


def _plot(at: int, panel: Panel) -> html.Section:
    onward = (
        link("Playground", "/learn", className="onward", **panel.playground) if panel.playground else None
    )
    footer = html.P([onward, slot(f"values-{at}", "values"), slot(f"caption-{at}")], className="tally")
    return live_plot(at, panel.title, panel.help_text, panel.backdrop, footer=footer)


def _words(place: Place, view: View) -> html.Article:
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
            clinic.beside_the_words(view) if isinstance(step.stage, Clinic) else None,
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
