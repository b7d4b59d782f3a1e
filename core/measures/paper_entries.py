"""The catalogue's entries for the twelve measures of Ho and Basu (2002)."""

from math import inf

from .entry import Measure

OVERLAP = "Feature overlap"
LINEARITY = "Linear separability"
NEIGHBOURHOOD = "Neighbourhood"
SHAPE = "Shape and density"

# fmt: off
PAPER_ENTRIES = (
    Measure(
        "F1", "Fisher's ratio",
        "How far apart the best single feature puts the class means, against the spread within them.",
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
        "How far rows fall short of their own side of the best plane; 0 when a plane separates them.",
        "min Σtᵢ with yᵢ(w·xᵢ + b) + tᵢ ≥ 1 and t ≥ 0, over n × the bounding box's diagonal",
        "higher", 0, inf, True, LINEARITY,
    ),
    Measure(
        "L2", "Linear error rate",
        "The share of rows on the wrong side of the best plane.",
        "rows misplaced by the plane of L1 / n",
        "higher", 0, 1, False, LINEARITY,
    ),
    Measure(
        "L3", "Linear nonlinearity",
        "How often the best plane misplaces a point drawn between two rows of one class.",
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
