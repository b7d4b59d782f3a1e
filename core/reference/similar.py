"""The source data sets as whole problems: what was reached on each, and which are most like a table."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.options import REGRESSION
from ..base.wording import counted, percent
from .layout import SCORES_FILE, SIGNATURES_FILE
from .tables import FOLDER, catalogue, check_collection, read_table, regression_catalogue, stored

# A table's signature: its size, and the balanced errors of five simple rules between its classes.
SIZES = ("rows", "features", "classes")
ERRORS = ("one_feature", "plane", "nearest", "vote", "telling_vote")
_SIZE_WEIGHT = 0.5
# Another processor may break a tie or two the other way.
_SAME = 0.003
NEIGHBOURS = 5
_METRICS = ("error", "balanced_error", "auc", "average_precision")
_FACTS = [
    *("source", "collection", "domain", "description", *SIZES, "shares"),
    *(name for metric in _METRICS for name in (metric, f"{metric}_guess")),
    *("enough", "enough_balanced", "subjects", "leaks", "credit"),
]


def sources(collection: str | None = None) -> pd.DataFrame:
    """One row for each data set behind a collection, or behind any of them."""
    if collection == REGRESSION:
        used = stored(REGRESSION, REGRESSION)["source"].unique()
        return regression_catalogue().reindex(used)[["domain", "credit"]].reset_index(names="source")
    table = whole_problems()
    if collection is not None:
        table = table[table["collection"].isin(check_collection(collection))]
    return table[_FACTS].reset_index(drop=True)


def size_of(source: Mapping[Any, Any]) -> str:
    words = ("row", "rows"), ("feature", "features"), ("class", "classes")
    return ", ".join(counted(source[name], *word) for name, word in zip(SIZES, words, strict=True))


def reached_on(source: Mapping[Any, Any]) -> tuple[str, str]:
    """Its balanced error beside the guess's, and its AUC."""
    error, guess = percent(source["balanced_error"]), percent(source["balanced_error_guess"])
    return f"{error} (guessing: {guess})", f"{source['auc']:.2f}"


def described(source: Mapping[Any, Any]) -> str:
    """A row of `sources` in a few lines."""
    shares = ", ".join(percent(float(share)) for share in source["shares"].split())
    error, auc = reached_on(source)
    return "\n  ".join(
        [
            f"{source['source']} ({source['domain']}): {source['description']}.",
            f"{size_of(source)}: {shares}.",
            f"Balanced error {error}, AUC {auc}{' on new subjects' * bool(source['subjects'])}.",
            f"Enough: {source['enough']}; where classes count alike, {source['enough_balanced']}.",
            f"From {source['credit']}.",
        ]
    )


@cache
def whole_problems() -> pd.DataFrame:
    """All that is shipped of each source: its facts, its signature and the panel's errors."""
    signatures = read_table(FOLDER / SIGNATURES_FILE)[["source", *ERRORS]]
    return catalogue().reset_index().merge(read_table(FOLDER / SCORES_FILE)).merge(signatures)


def coordinates(signatures: pd.DataFrame) -> Floats:
    """In standard deviations of the sources. On these scales, luck moves every value about equally."""

    def spread_out(table: pd.DataFrame) -> Floats:
        sizes, errors = (table[list(names)].to_numpy(float) for names in (SIZES, ERRORS))
        return np.hstack([np.log(sizes), np.arcsin(np.sqrt(errors))])

    known = spread_out(whole_problems())
    # Every source is small beside a million rows, and the largest is no more like it for that.
    held = spread_out(signatures).clip(known.min(axis=0), known.max(axis=0))
    weights = np.repeat([_SIZE_WEIGHT, 1], [len(SIZES), len(ERRORS)])
    return np.asarray(weights * (held - known.mean(axis=0)) / known.std(axis=0))


def most_like(signature: Mapping[str, float], count: int = NEIGHBOURS) -> pd.DataFrame:
    """The nearest sources with their `distance`. `same` marks one that has this very size and signature."""
    known, own = whole_problems(), pd.DataFrame([signature])
    distance = np.linalg.norm(coordinates(known) - coordinates(own), axis=1)
    same = (known[own.columns] - own.iloc[0]).abs().max(axis=1) < _SAME
    return sources().assign(distance=distance, same=same).nsmallest(count, "distance").reset_index(drop=True)
