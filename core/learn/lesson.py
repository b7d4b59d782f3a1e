"""What a lesson is made of. The lessons themselves are in lessons.py."""

from dataclasses import dataclass
from typing import Literal

from .contest import CONTEST_ROWS
from .dials import Dial, choice_dial
from .exclusive_or import MARTIN_ITEMS
from .recipe import Recipe


@dataclass(frozen=True)
class Scene:
    title: str
    recipe: Recipe
    overlay: str  # a key of overlays.OVERLAYS


@dataclass(frozen=True)
class Sandbox:
    """Two playground problems under the same sliders, or one beside the reference map."""

    scenes: tuple[Scene, ...]
    sliders: tuple[str, ...]
    measures: tuple[str, ...]

    @property
    def dials(self) -> tuple[Dial, ...]:
        return tuple(self.scenes[0].recipe.dial(name) for name in self.sliders)


@dataclass(frozen=True)
class Journey:
    """A family of problems as a path on the map, beside `curves` of its measures or else its rows."""

    study: Literal["noise", "gaussians"]
    start: int
    curves: tuple[str, ...] = ()
    axes: tuple[str, str] = ("PC1", "PC2")
    beside: tuple[str, ...] = ()  # other studies, drawn for comparison

    @property
    def dials(self) -> tuple[Dial, ...]:
        if self.study == "noise":
            return (Dial("features", "Features", 1, 100, 1, self.start, playable=True),)
        return (Dial("m", "m, each mean's distance from 0", 0, 99, 1, self.start, playable=True),)


class IrisPairs:
    dials = (
        choice_dial("species", "Pair", ("setosa, versicolor", "setosa, virginica", "versicolor, virginica")),
    )


class Contest:
    dials = (
        Dial("t", "t, the band's width in standard errors", 0, 4, 0.05, 1.65),
        choice_dial("size", "Rows", tuple(f"{rows:,}" for rows in CONTEST_ROWS)),
    )


class Race:
    dials = (Dial("items", "Items to classify", 10_000, MARTIN_ITEMS, 10_000, MARTIN_ITEMS),)


Stage = Sandbox | Journey | IrisPairs | Contest | Race


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    task: str  # the one thing to try
    stage: Stage


@dataclass(frozen=True)
class Lesson:
    title: str
    label: str  # a word or two, for the tabs
    steps: tuple[Step, ...]
