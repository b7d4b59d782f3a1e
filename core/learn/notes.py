"""For each measure: how to read its picture, and a problem on which it misleads."""

from typing import NamedTuple

from .recipe import Recipe


class Note(NamedTuple):
    picture: str
    misleads: str
    case: Recipe


# tests/learn/test_claims.py measures every case.
NOTES = {
    "F1": Note(
        "Each box is a class's mean, give or take one standard deviation.",
        "Rings share their centre, so F1 is near 0 though the classes never touch.",
        Recipe("rings"),
    ),
    "F2": Note(
        "It is the shaded box's share of the box around all rows.",
        "A slanted margin overlaps on both axes, though one line separates it.",
        Recipe("margin"),
    ),
    "F3": Note(
        "Ringed rows lie where only one class reaches.",
        "A few wrong labels stretch the overlap, and F3 drops from 1 to under a half.",
        Recipe("gaussians", noise=2),
    ),
    "L1": Note(
        "Each stroke takes a row to its own class's margin.",
        "Irrelevant features enlarge the box, so L1 of random labels falls by more than half.",
        Recipe("random", extra=20),
    ),
    "L2": Note(
        "The plane is the one that minimises L1, and ringed rows are its errors.",
        "With 95% of rows in one class, random labels score about 5%.",
        Recipe("random", imbalance=95),
    ),
    "L3": Note(
        "The small dots are those points; ringed ones are misplaced.",
        "With 30 rows and 22 features, random labels score a perfect 0.",
        Recipe("random", rows=30, extra=20),
    ),
    "N1": Note(
        "The shortest tree joins all rows, and its bold edges cross between the classes.",
        "Over half of a thinly sampled margin counts as boundary, though one line separates it.",
        Recipe("margin", rows=40),
    ),
    "N2": Note(
        "Bold links go to a row's nearest friend, faint ones to its nearest enemy.",
        "Irrelevant features even out all distances: clean rings score near 1, as noise does.",
        Recipe("rings", extra=20),
    ),
    "N3": Note(
        "Every row is linked to its nearest neighbour, and ringed if that is an enemy.",
        "A wrong label also misleads its neighbour: N3 is well above the error of a plain line.",
        Recipe("gaussians", noise=10),
    ),
    "N4": Note(
        "The small dots are those points; ringed ones fall in the other class's territory.",
        "In 22 dimensions each point stays nearest to its parents, so random labels score near 0.",
        Recipe("random", extra=20),
    ),
    "T1": Note(
        "A ball that lies inside another is dropped; the rest are drawn.",
        "Thin rings keep most of their balls, though no row is in doubt.",
        Recipe("rings"),
    ),
    "T2": Note(
        "It counts rows and features, and never looks at a label.",
        "Random labels score exactly as well as two distant clouds of the same size.",
        Recipe("random"),
    ),
}
