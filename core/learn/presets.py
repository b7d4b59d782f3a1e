"""Figures 3 to 11 of Ho and Basu (2002) and their Table 2, as views of our own collection.

Every number in a caption comes from that collection. The rest is checked in tests/learn/test_claims.py.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from ..measures.catalogue import PAPER
from ..reference.paper import SEPARABLE
from ..reference.projection import projection
from ..reference.tables import KINDS
from .studies import noise_path, places


def kinds(table: pd.DataFrame) -> list[pd.DataFrame]:
    """The separable, the non-separable and the noise problems."""
    return [table[table["kind"] == kind] for kind in KINDS]


def apart(one: pd.DataFrame, other: pd.DataFrame) -> list[str]:
    """The measures on which the two groups' ranges do not meet."""
    return [
        name for name in PAPER if one[name].max() < other[name].min() or other[name].max() < one[name].min()
    ]


def _span(values: "pd.Series[float]") -> str:
    return f"{values.min():.2f} to {values.max():.2f}"


def distributions(table: pd.DataFrame) -> str:
    separable, _, noise = kinds(table)
    like_noise = separable[separable["N3"] >= noise["N3"].min()]
    return (
        f"On {', '.join(apart(separable, noise))} the separable problems and the noise never meet. On N3, "
        f"{len(like_noise)} separable problems score as badly as noise; all are tiny, though with up to "
        f"{like_noise['rows'].max()} rows, not only two or three. No measure keeps all three kinds apart."
    )


def clean_and_blurred(table: pd.DataFrame) -> str:
    separable, nonseparable, noise = kinds(table)
    real = pd.concat([separable, nonseparable])
    shared = real["F1"].between(separable["F1"].min(), nonseparable["F1"].max())
    between = nonseparable["L3"].between(0, noise["L3"].min(), inclusive="neither")
    return (
        f"Every separable problem has L3 = 0, and all noise has {noise['L3'].min():.2f} or more; "
        f"{between.mean():.0%} of the non-separable ones lie in between. F1 is blurred: {shared.mean():.0%} "
        "of the real problems lie in the stretch that both real kinds share."
    )


def fan_and_line(table: pd.DataFrame) -> str:
    low, high = table[table["F3"] < 0.2], table[table["F3"] > 0.8]
    return (
        f"Where F3 is under 0.2, L3 runs from {_span(low['L3'])}; where it is over 0.8, only from "
        f"{_span(high['L3'])}. That is the fan. L2 and L3 have a correlation of "
        f"{table['L2'].corr(table['L3']):.3f}, so the second adds almost nothing to the first."
    )


def noise_apart(table: pd.DataFrame) -> str:
    noise, real = noise_path(), table[table["kind"] != "noise"]
    as_low = real["F1"] <= noise["F1"].max()
    return (
        f"Noise has an F1 of {noise['F1'].max():.3f} at most; only {as_low.sum()} of the {len(real)} real "
        "problems are as low. Follow the noise from many rows per feature to few: its N4 falls from "
        f"{noise['N4'].iloc[0]:.2f} in one dimension to under 0.01 from "
        f"{noise.index[noise['N4'] >= 0.01].max() + 1} on."
    )


def groups(table: pd.DataFrame) -> str:
    separable = kinds(table)[0]
    return (
        "N1 and N3 both ask about neighbours, and have a correlation of "
        f"{table['N1'].corr(table['N3']):.2f}. L2 and N3 reach {table['L2'].corr(table['N3']):.2f}. Look "
        "along the edge where L2 is 0: a plane makes no error there, while N3 runs from "
        f"{_span(separable['N3'])}."
    )


def overlap_and_shape(table: pd.DataFrame) -> str:
    slight, real = table[table["F2"] < 0.01], table[table["kind"] != "noise"]
    return (
        f"{len(slight)} problems overlap in less than 1% of their box. Among them T1 still runs from "
        f"{_span(slight['T1'])}, and L3 from {_span(slight['L3'])}. F2 is no stranger to L3, though: their "
        f"rank correlation over the real problems is {real['F2'].corr(real['L3'], method='spearman'):.2f}."
    )


def in_combination(table: pd.DataFrame) -> str:
    full = [len(kind) for kind in kinds(table[table["T1"] > 0.99])]
    separable, _, noise = kinds(table[table["N1"] > 0.6])
    return (
        f"A T1 above 0.99 says little: {full[0]} separable, {full[1]} non-separable and {full[2]} noise "
        "problems have it, and F3 spreads them out. An N1 above 0.6 looks like noise, but the "
        f"{len(separable)} separable problems there have a T2 of {separable['T2'].max():.2g} at most, and "
        f"the noise has {noise['T2'].min():.0f} or more."
    )


def components(table: pd.DataFrame) -> str:
    middles = ", ".join(f"{kind['PC1'].median():.1f}" for kind in kinds(table)).replace("-", "−")
    shares, cosines = projection().variance_shares, projection().cosines()
    return (
        f"PC1 holds {shares['PC1']:.0%} of the variance, and puts the kinds in order: their medians are "
        f"{middles}. PC1 and PC2 point the paper's way (cosines {cosines['PC1']:.2f} and "
        f"{cosines['PC2']:.2f}). PC3 and PC4 do not ({cosines['PC3']:.2f} and {cosines['PC4']:.2f}), so the "
        "second plot differs from the paper's."
    )


def case_studies(table: pd.DataFrame) -> str:
    gaussians, noise = places("gaussians")["PC1"], places("noise")["PC1"]
    return (
        f"From m = 1 to 99 the Gaussians cross the map, from {gaussians.iloc[0]:.1f} to "
        f"{gaussians.iloc[-1]:.1f} on PC1. The noise moves too as it gains features, but never below "
        f"{noise.min():.1f}. At m = 0, N2 is infinite, and that problem is left off. Iris's two separable "
        "pairs lie together, and the third lies further right."
    ).replace(" -", " −")


def table_two(table: pd.DataFrame) -> str:
    cosines = projection().cosines()
    return (
        f"We find {table['separable'].sum()} separable problems. Our first two components match the "
        f"paper's, with cosines of {cosines['PC1']:.2f} and {cosines['PC2']:.2f}. The next four do not: "
        f"their cosines run from {_span(cosines.iloc[2:])}. We follow the definitions and tune nothing."
    )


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
        distributions,
        (PAPER,),
        "histograms",
    ),
    "4": Preset(
        "Clean and blurred",
        "Some pairs of measures sort the three kinds cleanly, and others run them together.",
        clean_and_blurred,
        (("L3", "N4"), ("F1", "T1")),
    ),
    "5": Preset(
        "A fan and a line",
        "Two measures that see different things spread into a fan. Two that see the same thing fall on a "
        "line.",
        fan_and_line,
        (("F3", "L3"), ("L2", "L3")),
    ),
    "6": Preset(
        "Noise keeps to itself",
        "Real problems are unlike random labels, and random labels seem easier the more features they have.",
        noise_apart,
        (("F1", "N4"), ("T2", "N4")),
    ),
    "7": Preset(
        "Within a group, and across",
        "Measures built on the same classifier agree with each other more than with the rest.",
        groups,
        (("N1", "N3"), ("L2", "N3")),
    ),
    "8": Preset(
        "Overlap is not shape",
        "Knowing how much the classes' ranges overlap does not tell you what the boundary looks like.",
        overlap_and_shape,
        (("F2", "F1"), ("F2", "F3"), ("F2", "L3"), ("F2", "T1")),
    ),
    "9": Preset(
        "Useful in company",
        "T1 and T2 say little alone, and more beside another measure.",
        in_combination,
        (("F3", "T1"), ("N1", "T2")),
    ),
    "10": Preset(
        "The principal components",
        "A few combinations of the twelve hold most of the variance, and give each kind its own region.",
        components,
        COMPONENT_PAIRS,
    ),
    "11": Preset(
        "The case studies",
        "Overlapping Gaussians grow hard along another path than the one that noise takes.",
        case_studies,
        COMPONENT_PAIRS,
        "studies",
    ),
    "table": Preset(
        "What the components are made of",
        f"Of its problems, {SEPARABLE} are separable. The first component joins a nonlinear boundary with a "
        "near enemy, and the second sets dense sampling against that nearness.",
        table_two,
        (),
        "table",
    ),
}
