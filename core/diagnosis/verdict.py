"""How hard one pair of classes is, and why, in plain words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..base.wording import percent
from ..explain.chance import SIGNIFICANT, Chance

FEWEST_ROWS = 5
# The expected error as a share of the error of always guessing the larger class.
LEVELS = ((0.12, "Easy"), (0.35, "Moderate"), (0.65, "Hard"), (float("inf"), "Very hard"))
# Below two rows a feature, most labellings of points in general position are separable (Cover, 1965).
SPARSE_ROWS_PER_FEATURE = 2


@dataclass(frozen=True)
class Verdict:
    headline: str
    outlook: str
    reasons: list[str]


def verdict(
    pair: Mapping[Any, Any],
    class_counts: Mapping[str, int],
    forecast: Mapping[Any, Any],
    chance: Chance | None,
) -> Verdict:
    """`pair` and `forecast` are the pair's rows of the profile's table and of the forecast's."""
    sizes = {name: class_counts[name] for name in (pair["class_a"], pair["class_b"])}
    smaller = min(sizes, key=sizes.__getitem__)
    guessing = sizes[smaller] / sum(sizes.values())
    if sizes[smaller] < FEWEST_ROWS:
        rows = f"{sizes[smaller]} row{'s' * (sizes[smaller] > 1)}"
        outlook = f"Class {smaller} has only {rows}, so the measures say little about new data."
        return Verdict("Too few rows to judge", outlook, [_shape(pair, guessing)])
    if chance and chance.p_value >= SIGNIFICANT:
        headline = "No better than chance"
    else:
        headline = next(level for bound, level in LEVELS if forecast["error"] < bound * guessing)
    reasons = [_shape(pair, guessing), _single_feature(pair), _sparsity(pair, chance), _luck(pair, chance)]
    return Verdict(headline, _outlook(forecast, guessing), [reason for reason in reasons if reason])


def _outlook(forecast: Mapping[Any, Any], guessing: float) -> str:
    caution = " This problem is unlike the reference ones, so trust that less." if forecast["unusual"] else ""
    return (
        f"Expect a good classifier to get about {percent(forecast['error'])} of rows wrong "
        f"(80% interval: {percent(forecast['low'])} to {percent(forecast['high'])}). "
        f"Always guessing the larger class gets {percent(guessing)} wrong.{caution}"
    )


def _shape(pair: Mapping[Any, Any], guessing: float) -> str:
    plane, neighbour = pair["L2"], pair["N3"]
    if pair["separable"]:
        narrow = f" The gap is narrow: {percent(neighbour)} of rows have their nearest neighbour across it."
        return "A straight boundary separates these rows perfectly." + (narrow if neighbour > 0.05 else "")
    errors = (
        f"a straight boundary misplaces {percent(plane)} of rows, the nearest neighbour {percent(neighbour)}."
    )
    if min(plane, neighbour) > 0.65 * guessing:
        return f"The classes are mixed together: {errors}"
    if plane > 2 * neighbour and plane - neighbour > 0.05 * guessing:
        return f"The boundary is curved: {errors}"
    if plane < 0.2 * guessing:
        return f"The boundary is nearly straight: {errors}"
    return f"The classes overlap: {errors}"


def _single_feature(pair: Mapping[Any, Any]) -> str:
    if pair["F3"] == 1:
        return "One feature alone tells the classes apart."
    if pair["F3"] >= 0.5:
        return f"The best single feature settles {percent(pair['F3'])} of rows."
    return "No single feature helps much on its own." if pair["F1"] < 0.25 else ""


def _sparsity(pair: Mapping[Any, Any], chance: Chance | None) -> str:
    size = f"{pair['rows']:,} rows for {pair['features']:,} features"
    if pair["separable"] and chance and chance.real["rows"] == pair["rows"] and chance.twin["separable"]:
        return f"With {size}, shuffled labels are separable too, so the perfect split proves nothing."
    return f"With {size}, it may look easier than it is." if pair["T2"] < SPARSE_ROWS_PER_FEATURE else ""


def _luck(pair: Mapping[Any, Any], chance: Chance | None) -> str:
    if chance is None:
        return ""
    rows = chance.real["rows"]
    test = f"p = {chance.p_value:.2g}" + (f", on a sample of {rows:,} rows" if rows < pair["rows"] else "")
    if chance.p_value < SIGNIFICANT:
        return f"The structure is real: shuffled labels look harder ({test})."
    return f"Shuffled labels look about as hard ({test}); a few features together may still hold a signal."
