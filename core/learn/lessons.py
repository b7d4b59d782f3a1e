"""The lessons. To add one, add an entry to LESSONS: its key is its address, and its pages come by themselves.

Whatever a step says about numbers is measured in tests/learn/test_claims.py.
"""

from dataclasses import dataclass
from typing import Literal

from .contest import CONTEST_ROWS
from .exclusive_or import MARTIN_ITEMS
from .recipe import Dial, ShapeRecipe, choice_dial


@dataclass(frozen=True)
class Scene:
    title: str
    recipe: ShapeRecipe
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
    dials = (Dial("items", "Items to classify", 10_000, MARTIN_ITEMS, 10_000, 10_000),)


@dataclass(frozen=True)
class Clinic:
    """One dial, which takes a trap away: `split` keeps patients together, and `leak` drops a column."""

    trap: Literal["split", "leak"]

    @property
    def dials(self) -> tuple[Dial, ...]:
        if self.trap == "split":
            return (choice_dial("split", "Test on", ("Shuffled visits", "New patients")),)
        return (choice_dial("leak", "The column rehab_days", ("Used", "Left out")),)


Stage = Sandbox | Journey | IrisPairs | Contest | Race | Clinic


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


REASONS = (
    Step(
        "The classes are ambiguous",
        "Where two classes share the same ground, a row's features do not settle its label. The ringed "
        "rows have a nearest neighbour of the other class, and no classifier gets all of them right.",
        "Drag Overlap from 0 to 100%. Watch N3 climb, and the star travel from the easy side towards noise.",
        Sandbox(
            (Scene("Two clouds", ShapeRecipe("gaussians", overlap=60), "N3"),), ("overlap",), ("F1", "N3")
        ),
    ),
    Step(
        "The boundary is complicated",
        "Nothing is ambiguous here: every spot belongs to one class. But the spirals' boundary is long and "
        "curved, so the straight line gets over a quarter of the rows wrong. Nearest neighbours get "
        "almost none.",
        "Turn both problems with Rotation. Is there an angle at which a line copes with the spirals?",
        Sandbox(
            (
                Scene("A simple boundary", ShapeRecipe("gaussians", 400), "L2"),
                Scene("A long one", ShapeRecipe("spirals", 400), "L2"),
            ),
            ("rotation",),
            ("L2", "N3"),
        ),
    ),
    Step(
        "The sample is sparse",
        "One of these has a pattern and the other has none. With 30 rows it is hard to say which. "
        "A measure sees only the sample, so what it reports is apparent difficulty.",
        "Add rows until you can tell them apart. N1 falls on one side only: more data cures sparsity, not "
        "ambiguity.",
        Sandbox(
            (
                Scene("Problem one", ShapeRecipe("random", 30, draw=2), "N1"),
                Scene("Problem two", ShapeRecipe("checkerboard", 30, draw=2), "N1"),
            ),
            ("rows",),
            ("N1", "T2"),
        ),
    ),
)


def _board_and_margin(overlay: str, sliders: tuple[str, ...], measures: tuple[str, ...]) -> Sandbox:
    board, margin = ShapeRecipe("checkerboard", 60, draw=2), ShapeRecipe("margin", 60, draw=2)
    return Sandbox(
        (Scene("Checkerboard", board, overlay), Scene("Narrow margin", margin, overlay)), sliders, measures
    )


ONE_NUMBER = (
    Step(
        "Ask a straight line",
        "This line is placed so that the rows, in total, fall short of their own side by as little as "
        "possible. By its error, L2, there is no contest. It gets over a third of the checkerboard wrong, "
        "and the narrow margin is as easy as a problem can be.",
        "Change the seed a few times. The margin's L2 never leaves 0.",
        _board_and_margin("L2", ("draw",), ("L2",)),
    ),
    Step(
        "Ask the nearest neighbour",
        "The same rows, with the nearest-neighbour boundary. It roughly finds the squares, but zigzags "
        "along the margin, where the closest row often lies across the gap. In this sample, N3 calls the "
        "margin the harder of the two.",
        "Add rows. How many does the nearest-neighbour rule need to come within 2% of the line on the "
        "margin?",
        _board_and_margin("neighbour-rule", ("rows",), ("L2", "N3")),
    ),
    Step(
        "Ask one feature at a time",
        "F1 looks along each axis alone, and calls both problems hopeless. Three measures, three verdicts: "
        "difficulty is a profile, and which problem is harder depends on the classifier.",
        "Rotate to 45°. The margin's F1 leaps, while L2 and N3 stay where they were.",
        _board_and_margin("F1", ("rotation",), ("F1", "L2", "N3")),
    ),
)

NOISE = (
    Step(
        "Nothing to learn",
        "These 30 labels are random, so every classifier will get half of new rows wrong. "
        "Yet each added feature gives a plane one more way to tilt towards the rows it has seen.",
        "Add irrelevant features until L2 is 0. Rows then stand by their distance from the plane, which "
        "separates pure noise.",
        Sandbox((Scene("Random labels", ShapeRecipe("random", 30), "L2"),), ("extra",), ("L2", "N3", "T2")),
    ),
    Step(
        "A hundred noise problems",
        "The reference holds 100 such problems, with 2,000 rows and from 1 to 100 features. All are equally "
        "impossible. Still, their overlap shrinks, the plane errs less, and N4 falls to about 0.",
        "Press Play, and follow the star as it drifts towards the easy side of the map.",
        Journey("noise", 1, curves=("F2", "L2", "N4")),
    ),
    Step(
        "What is not fooled",
        "N3 tests each row on the others, and stays near a half. N1 never falls below 0.6. And T2, the "
        "rows per feature, falls from 2,000 to 20: when it is low, distrust any measure that scores a fit "
        "on its own rows.",
        "Compare 2 features with 100. Which measures would you report for a table with few rows and many "
        "columns?",
        Journey("noise", 2, curves=("N1", "N3", "N4")),
    ),
)

CASES = (
    Step(
        "Iris is three problems",
        "Three species make three pairs. Setosa is far from both others, and a plane separates it from each. "
        "Versicolor and virginica touch: they are the one pair that no plane separates.",
        "Step through the pairs. Two lie close together on the map; which one stands apart, and in which "
        "direction?",
        IrisPairs(),
    ),
    Step(
        "Two Gaussians drift apart",
        "One feature, 100 rows a class, a standard deviation of 30, and means at −m and +m. Each m from 0 "
        "to 99 is a problem. Together they run from beside the noise to among the separable problems.",
        "Press Play. At which m does a plane first separate the classes?",
        Journey("gaussians", 1),
    ),
    Step(
        "Why the path starts at m = 1",
        "Both classes use the same draws, so at m = 0 every row has an exact twin in the other class. The "
        "distance to the nearest enemy is 0, N2 divides by it, and the problem has no true place on the "
        "map.",
        "Move m from 0 to 1. N3 drops from 1, worse than guessing, to about a half.",
        Journey("gaussians", 0, curves=("L2", "N1", "N3")),
    ),
    Step(
        "Another road to difficulty",
        "On the third and fourth components the Gaussians and the noise problems follow different paths. "
        "Two problems can be equally hard for different reasons.",
        "Press Play. As the Gaussians get easier the star moves right on PC3; noise, as it looks easier, "
        "moves left.",
        Journey("gaussians", 1, axes=("PC3", "PC4"), beside=("noise",)),
    ),
)

SIMPLEST = (
    Step(
        "Good enough, then fastest",
        "Six classifiers were cross-validated on two blurred moons, and timed on this machine. The t-SE "
        "rule keeps all whose error is within t standard errors of the lowest, and of those takes the one "
        "that answers fastest.",
        "Set t to 0, so that only the lowest error will do. Then widen the band, and see what speed it buys.",
        Contest(),
    ),
    Step(
        "More rows, a narrower band",
        "A standard error shrinks with the square root of the rows. With 100 rows the evidence cannot tell "
        "a straight line from the best model, so the line is good enough. With 1,000 it can.",
        "Switch from 100 rows to 1,000, and watch the line drop out of the band.",
        Contest(),
    ),
    Step(
        "Why time, and not size?",
        "Exclusive-or, written six ways that give the same answers. Size does not tell time. The library "
        "call is the second shortest and by far the slowest, since its name hides the work. The list of "
        "cases is the longest, yet quick, since each of its steps is tiny.",
        "Classify more items. Every time grows, but the long list of cases still beats the short call.",
        Race(),
    ),
)

TOO_GOOD = (
    Step(
        "The same patient twice",
        "A made-up clinic saw 120 patients six times each. Who will relapse? On shuffled visits, our models "
        "get under 5% wrong. But they have learnt from other visits of nearly everyone whom they are tested "
        "on, so they only have to recognise them.",
        "Test on new patients. The error rises above 25%.",
        Clinic("split"),
    ),
    Step(
        "A column from the future",
        "Now we test on new patients and add one column, the days spent in rehabilitation. The error falls "
        "below 15%. But that column is only filled in after a relapse, so it will be empty when the "
        "prediction is needed. Such a column is a leak, and no split reveals it.",
        "Leave the column out, and read the error to expect in use.",
        Clinic("leak"),
    ),
)

LESSONS = {
    "reasons": Lesson("Three reasons a problem is hard", "Three reasons", REASONS),
    "one-number": Lesson("No one number is enough", "No one number", ONE_NUMBER),
    "noise": Lesson("Noise looks easier as dimensions grow", "Noise", NOISE),
    "cases": Lesson("The paper's case studies", "Case studies", CASES),
    "simplest": Lesson("The simplest model that is good enough", "Good enough", SIMPLEST),
    "too-good": Lesson("A score that is too good", "Too good", TOO_GOOD),
}
