"""The catalogue's entries for the 22 measures of Lorena et al. (2019)."""

from math import inf

from .entry import Measure
from .paper_entries import LINEARITY, NEIGHBOURHOOD, OVERLAP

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
