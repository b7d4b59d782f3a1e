"""Figures 3 to 11 of Ho and Basu (2002) and their Table 2, as views of our own collection."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from ..measures.catalogue import PAPER
from ..reference.paper import SEPARABLE
from . import findings

COMPONENT_PAIRS = (("PC1", "PC2"), ("PC3", "PC4"))


@dataclass(frozen=True)
class Preset:
    title: str
    theirs: str  # what the paper found
    ours: Callable[[pd.DataFrame], str]  # from the atlas
    panels: tuple[tuple[str, ...], ...]  # each one's measures: across and up, or one histogram each
    kind: Literal["pairs", "histograms", "studies", "table"] = "pairs"


PRESETS = {
    "3": Preset(
        "One measure at a time",
        "Several measures put separable problems and noise at opposite ends, but none tells all three "
        "kinds apart.",
        findings.distributions,
        (PAPER,),
        "histograms",
    ),
    "4": Preset(
        "Clean and blurred",
        "Some pairs of measures sort the three kinds cleanly, and others run them together.",
        findings.clean_and_blurred,
        (("L3", "N4"), ("F1", "T1")),
    ),
    "5": Preset(
        "A fan and a line",
        "Two measures that see different things spread into a fan. Two that see the same thing fall on a "
        "line.",
        findings.fan_and_line,
        (("F3", "L3"), ("L2", "L3")),
    ),
    "6": Preset(
        "Noise keeps to itself",
        "Real problems are unlike random labels, and random labels seem easier the more features they have.",
        findings.noise_apart,
        (("F1", "N4"), ("T2", "N4")),
    ),
    "7": Preset(
        "Within a group, and across",
        "Measures built on the same classifier agree with each other more than with the rest.",
        findings.groups,
        (("N1", "N3"), ("L2", "N3")),
    ),
    "8": Preset(
        "Overlap is not shape",
        "Knowing how much the classes' ranges overlap does not tell you what the boundary looks like.",
        findings.overlap_and_shape,
        (("F2", "F1"), ("F2", "F3"), ("F2", "L3"), ("F2", "T1")),
    ),
    "9": Preset(
        "Useful in company",
        "T1 and T2 say little alone, and more beside another measure.",
        findings.in_combination,
        (("F3", "T1"), ("N1", "T2")),
    ),
    "10": Preset(
        "The principal components",
        "A few combinations of the twelve hold most of the variance, and give each kind its own region.",
        findings.components,
        COMPONENT_PAIRS,
    ),
    "11": Preset(
        "The case studies",
        "Overlapping Gaussians grow hard along another path than the one that noise takes.",
        findings.case_studies,
        COMPONENT_PAIRS,
        "studies",
    ),
    "table": Preset(
        "What the components are made of",
        f"Of its problems, {SEPARABLE} are separable. The first component joins a nonlinear boundary with a "
        "near enemy, and the second sets dense sampling against that nearness.",
        findings.table_two,
        (),
        "table",
    ),
}
