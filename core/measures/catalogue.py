"""Every measure's name, meaning, range and direction: the one source for tooltips, the command and docs."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf
from typing import Literal

from ..base.errors import InputError
from ..base.options import REGRESSION


@dataclass(frozen=True)
class Measure:
    name: str
    title: str
    meaning: str
    formula: str
    harder: Literal["higher", "lower"]
    low: float
    high: float
    log: bool  # best seen on a log axis
    family: str


OVERLAP = "Feature overlap"
LINEARITY = "Linear separability"
NEIGHBOURHOOD = "Neighbourhood"
SHAPE = "Shape and density"

# fmt: off
PAPER_ENTRIES = (
    Measure(
        "F1", "Fisher's ratio",
        "How far apart the best feature puts the class means, against their spread. Not the F1 score.",
        "max over features of (μ₁ − μ₂)² / (σ₁² + σ₂²)",
        "lower", 0, inf, True, OVERLAP,
    ),
    Measure(
        "F2", "Overlap volume",
        "How much of the box around the data lies within the ranges of both classes.",
        "product over features of overlap length / joint range",
        "higher", 0, 1, True, OVERLAP,
    ),
    Measure(
        "F3", "Feature efficiency",
        "The share of rows that the best single feature assigns to a class beyond doubt.",
        "max over features of rows outside the overlap interval / n",
        "lower", 0, 1, False, OVERLAP,
    ),
    Measure(
        "L1", "Linear error distance",
        "How far rows fall short of their own side of a plane, at the least; 0 when a plane separates them.",
        "min Σtᵢ with yᵢ(w·xᵢ + b) + tᵢ ≥ 1 and t ≥ 0, over n × the bounding box's diagonal",
        "higher", 0, inf, True, LINEARITY,
    ),
    Measure(
        "L2", "Linear error rate",
        "The share of rows on the wrong side of L1's plane, which has the least shortfall.",
        "rows misplaced by the plane of L1 / n",
        "higher", 0, 1, False, LINEARITY,
    ),
    Measure(
        "L3", "Linear nonlinearity",
        "How often L1's plane misplaces a point drawn between two rows of one class.",
        "interpolated points misplaced by the plane of L1 / n",
        "higher", 0, 1, False, LINEARITY,
    ),
    Measure(
        "N1", "Boundary share",
        "The share of rows that lie on the boundary between the classes.",
        "rows on a minimum-spanning-tree edge between the classes / n",
        "higher", 0, 1, False, NEIGHBOURHOOD,
    ),
    Measure(
        "N2", "Neighbour distance ratio",
        "How far rows are from their own class, against how far they are from the other.",
        "mean distance to the nearest of the same class / mean distance to the nearest of the other",
        "higher", 0, inf, False, NEIGHBOURHOOD,
    ),
    Measure(
        "N3", "Nearest-neighbour error",
        "The share of rows whose nearest neighbour belongs to the other class.",
        "leave-one-out errors of the nearest-neighbour rule / n",
        "higher", 0, 1, False, NEIGHBOURHOOD,
    ),
    Measure(
        "N4", "Nearest-neighbour nonlinearity",
        "How often a point drawn between two rows of one class is nearest to a row of the other.",
        "interpolated points misplaced by the nearest-neighbour rule / n",
        "higher", 0, 1, False, NEIGHBOURHOOD,
    ),
    Measure(
        "T1", "Covering balls",
        "The share of rows that need a ball of their own when balls grow until they near the other class.",
        "adherence balls not strictly inside another of their class / n",
        "higher", 0, 1, False, SHAPE,
    ),
    Measure(
        "T2", "Rows per feature",
        "How many rows there are for each feature; with few, a problem can look easier than it is.",
        "n / d",
        "lower", 0, inf, True, SHAPE,
    ),
)
# fmt: on


NETWORK = "Network"
DIMENSIONALITY = "Dimensionality"
BALANCE = "Class balance"

# The graph has about 0.15 n² edges, so beyond this many rows it is built on a sample.
GRAPH_ROWS = 5000
GRAPH_MEASURES = ("survey_Density", "survey_ClsCoef", "survey_Hubs")

# fmt: off
SURVEY_ENTRIES = (
    Measure(
        "survey_F1", "Best feature's overlap",
        "How much of the best single feature's spread lies within the classes and not between them.",
        "1 / (1 + r), r = max over features of between-class / within-class sum of squares",
        "higher", 0, 1, False, OVERLAP,
    ),
    Measure(
        "survey_F1v", "Best direction's overlap",
        "How much the classes overlap along the best combination of features.",
        "1 / (1 + ΔμᵀW⁺Δμ), W = p₁Σ₁ + p₂Σ₂",
        "higher", 0, 1, False, OVERLAP,
    ),
    Measure(
        "survey_F2", "Overlapping region",
        "The same quantity as F2: the share of the data's box that both classes' ranges cover.",
        "product over features of overlap length / joint range",
        "higher", 0, 1, True, OVERLAP,
    ),
    Measure(
        "survey_F3", "Left by the best feature",
        "The share of rows that the best single feature leaves in doubt.",
        "1 − F3",
        "higher", 0, 1, False, OVERLAP,
    ),
    Measure(
        "survey_F4", "Left by all features",
        "The share of rows still in doubt after each feature in turn has taken those it can assign.",
        "rows left after removing, best feature first, those outside its overlap interval / n",
        "higher", 0, 1, False, OVERLAP,
    ),
    Measure(
        "survey_L1", "SVM error distance",
        "How far the rows that a linear support vector machine misplaces lie on the wrong side.",
        "s / (1 + s), s = Σ|decision value| over its errors / n",
        "higher", 0, 1, True, LINEARITY,
    ),
    Measure(
        "survey_L2", "SVM error rate",
        "The share of rows that a linear support vector machine misplaces.",
        "training errors with C = 1 on standardised features / n",
        "higher", 0, 1, False, LINEARITY,
    ),
    Measure(
        "survey_L3", "SVM nonlinearity",
        "How often that machine misplaces a point drawn between two rows of one class.",
        "interpolated points misplaced / n",
        "higher", 0, 1, False, LINEARITY,
    ),
    Measure(
        "survey_N1", "Gower boundary share",
        "The share of rows next to the other class in a spanning tree, by Gower's distance.",
        "rows on a tree edge between the classes / n",
        "higher", 0, 1, False, NEIGHBOURHOOD,
    ),
    Measure(
        "survey_N2", "Gower distance ratio",
        "How far rows are from their own class, against the other; 0.5 when both are as near.",
        "r / (1 + r), r = mean distance to the nearest friend / to the nearest enemy",
        "higher", 0, 1, False, NEIGHBOURHOOD,
    ),
    Measure(
        "survey_N3", "Gower neighbour error",
        "How often a row's nearest neighbour by Gower's distance is of the other class.",
        "leave-one-out errors of the nearest-neighbour rule / n",
        "higher", 0, 1, False, NEIGHBOURHOOD,
    ),
    Measure(
        "survey_N4", "Gower nonlinearity",
        "How often a point drawn between two rows of one class is nearest to the other class.",
        "interpolated points misplaced by the nearest-neighbour rule / n",
        "higher", 0, 1, False, NEIGHBOURHOOD,
    ),
    Measure(
        "survey_T1", "Greedy ball cover",
        "How many balls, each grown until it meets one of the other class, it takes to cover the rows.",
        "balls kept, taking first the one that covers most uncovered rows / n",
        "higher", 0, 1, False, NEIGHBOURHOOD,
    ),
    Measure(
        "survey_LSC", "Local set size",
        "How few rows lie nearer to a row than the other class does.",
        "1 − Σᵢ rows nearer to i than its nearest enemy / n²",
        "higher", 0, 1, False, NEIGHBOURHOOD,
    ),
    Measure(
        "survey_Density", "Graph sparseness",
        "How few edges remain when rows are joined to those of their nearest 15% that share their class.",
        "1 − 2 × edges / (n (n − 1))",
        "higher", 0, 1, False, NETWORK,
    ),
    Measure(
        "survey_ClsCoef", "Graph clustering",
        "How seldom two neighbours of a row in that graph are neighbours of each other.",
        "1 − 3 × triangles / paths of two edges",
        "higher", 0, 1, False, NETWORK,
    ),
    Measure(
        "survey_Hubs", "Graph hubs",
        "How few rows are well joined to the densest part of that graph.",
        "1 − mean hub score, with edges weighted by distance",
        "higher", 0, 1, False, NETWORK,
    ),
    Measure(
        "survey_T2", "Features per row",
        "How thinly the rows fill the space of features.",
        "d / n",
        "higher", 0, inf, True, DIMENSIONALITY,
    ),
    Measure(
        "survey_T3", "Components per row",
        "How thinly the rows fill the directions in which they really vary.",
        "d′ / n, where d′ principal components explain 95% of the variance",
        "higher", 0, 1, True, DIMENSIONALITY,
    ),
    Measure(
        "survey_T4", "Components per feature",
        "The share of the dimensions that is needed to describe the rows.",
        "d′ / d",
        "higher", 0, 1, False, DIMENSIONALITY,
    ),
    Measure(
        "survey_C1", "Class entropy",
        "How evenly the rows are shared between the classes; 1 when they are equal in size.",
        "−Σ p log₂ p",
        "lower", 0, 1, False, BALANCE,
    ),
    Measure(
        "survey_C2", "Class imbalance",
        "How much one class outnumbers the other; 0 when they are equal in size.",
        "1 − 1 / IR, IR = ½ (n₁/n₂ + n₂/n₁)",
        "higher", 0, 1, False, BALANCE,
    ),
)
# fmt: on


CORRELATION = "Feature correlation"
PLANE_FIT = "Linearity"
SMOOTHNESS = "Smoothness"

# fmt: off
REGRESSION_ENTRIES = (
    Measure(
        "regression_C1", "Best correlation",
        "How closely the best single feature rises or falls with the target.",
        "max over features of |ρ|, Spearman's correlation with the target",
        "lower", 0, 1, False, CORRELATION,
    ),
    Measure(
        "regression_C2", "Mean correlation",
        "How closely the average feature rises or falls with the target.",
        "mean over features of |ρ|",
        "lower", 0, 1, False, CORRELATION,
    ),
    Measure(
        "regression_C3", "Rows against the best feature",
        "The share of rows that must go before one feature follows the target closely.",
        "min over features of rows removed, largest difference in rank first, until |ρ| > 0.9 / n",
        "higher", 0, 1, False, CORRELATION,
    ),
    Measure(
        "regression_C4", "Rows that no feature fits",
        "The share of rows left after each feature in turn has taken those that its line fits.",
        "rows left after removing, most correlated feature first, those within 0.1 of its line / n",
        "higher", 0, 1, False, CORRELATION,
    ),
    Measure(
        "regression_L1", "Linear absolute error",
        "How far the targets lie from the best plane, as a share of their range.",
        "mean |residual| of the least-squares plane",
        "higher", 0, 1, False, PLANE_FIT,
    ),
    Measure(
        "regression_L2", "Linear squared error",
        "How far the targets lie from the best plane, with large misses counting most.",
        "mean squared residual of the least-squares plane",
        "higher", 0, 1, True, PLANE_FIT,
    ),
    Measure(
        "regression_L3", "Linear nonlinearity",
        "How far that plane misses points drawn between rows with similar targets.",
        "mean squared error of the plane on n − 1 interpolated points",
        "higher", 0, 1, True, PLANE_FIT,
    ),
    Measure(
        "regression_S1", "Target gap between neighbours",
        "How much the target differs between rows that lie next to each other.",
        "Σ|yᵢ − yⱼ| over the edges of the minimum spanning tree / n",
        "higher", 0, 1, False, SMOOTHNESS,
    ),
    Measure(
        "regression_S2", "Distance between like targets",
        "How far apart rows with similar targets lie; it grows with the number of features.",
        "Σ‖xᵢ − xᵢ₋₁‖ over the rows in the order of their targets / n",
        "higher", 0, inf, False, SMOOTHNESS,
    ),
    Measure(
        "regression_S3", "Nearest-neighbour error",
        "How far a row's target is from that of its nearest neighbour.",
        "leave-one-out mean squared error of the nearest-neighbour rule",
        "higher", 0, 1, True, SMOOTHNESS,
    ),
    Measure(
        "regression_S4", "Nearest-neighbour nonlinearity",
        "How far the nearest row misses points drawn between rows with similar targets.",
        "mean squared error of the nearest-neighbour rule on n − 1 interpolated points",
        "higher", 0, 1, True, SMOOTHNESS,
    ),
    Measure(
        "regression_T2", "Rows per feature",
        "How many rows there are for each feature; with few, a problem can look easier than it is.",
        "n / d",
        "lower", 0, inf, True, SHAPE,
    ),
)
# fmt: on


# The largest finite Fisher ratio, which stands in for an infinite F1 in the projection.
FINITE_F1 = "finite_F1"
CATALOGUE: dict[str, Measure] = {
    entry.name: entry for entry in (*PAPER_ENTRIES, *SURVEY_ENTRIES, *REGRESSION_ENTRIES)
}
PAPER: tuple[str, ...] = tuple(entry.name for entry in PAPER_ENTRIES)
SURVEY: tuple[str, ...] = tuple(entry.name for entry in SURVEY_ENTRIES)
REGRESSION_MEASURES: tuple[str, ...] = tuple(entry.name for entry in REGRESSION_ENTRIES)

_GROUPS = {"paper": PAPER, "survey": SURVEY, "all": PAPER + SURVEY}
_SPELLINGS = _GROUPS | {name.lower(): (name,) for name in CATALOGUE}


def resolve(measures: str | Iterable[str]) -> tuple[str, ...]:
    """The names meant by "paper", "survey", "all", a list of names or "F1,N1", in the order given."""
    if isinstance(measures, str):
        measures = measures.replace(",", " ").split()
    if not isinstance(measures, Iterable):
        raise InputError('measures must be "paper", "survey", "all" or a list of names.')
    names: list[str] = []
    for word in measures:
        meant = _SPELLINGS.get(str(word).strip().lower())
        if meant is None:
            raise InputError(
                f"There is no measure {word!r}: choose paper, survey, all or from {', '.join(CATALOGUE)}."
            )
        names += meant
    if not names:
        raise InputError("No measure was asked for.")
    return tuple(dict.fromkeys(names))


def symbol(name: str) -> str:
    """As a plot writes it, where the task is plain."""
    return name.removeprefix(f"{REGRESSION}_")


def for_task(names: tuple[str, ...], task: str) -> tuple[str, ...]:
    """For a regression, "paper" and "all" mean its own twelve. A measure of the other task is refused."""
    if task == REGRESSION and names in (PAPER, PAPER + SURVEY):
        return REGRESSION_MEASURES
    if wrong := [name for name in names if (name in REGRESSION_MEASURES) != (task == REGRESSION)]:
        raise InputError(f"{wrong[0]} is not a measure of {task} problems.")
    return names
