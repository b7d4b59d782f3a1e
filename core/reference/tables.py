"""The shipped tables of reference problems."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pandas as pd

from ..base.errors import InputError
from ..base.options import CLASSIFICATION, REGRESSION, SCALES
from ..measures.catalogue import SURVEY, for_task, resolve
from .layout import (
    COLLECTIONS,
    EVERYDAY,
    REGRESSION_SOURCES_FILE,
    REGRESSION_TABLE,
    SOURCES_FILE,
    SURVEY_PART,
    table_name,
)

FOLDER = Path(__file__).parents[2] / "reference_data"
KEY = ["source", "class_a", "class_b"]
DESCRIPTION = ["source", "kind", "class_a", "class_b", "rows", "features", "separable"]
REGRESSION_DESCRIPTION = ["source", "kind", "target", "rows", "features"]
KINDS = ("separable", "nonseparable", "noise")


def reference(
    collection: str = "paper", scale: str = "none", *, measures: str | Iterable[str] = "paper"
) -> pd.DataFrame:
    """The pairs of classes of a collection, with their measures on one scale."""
    task = REGRESSION if REGRESSION in (collection, scale) else CLASSIFICATION
    names = list(for_task(resolve(measures), task))
    table = stored(collection, scale)
    if task == REGRESSION:
        return table[REGRESSION_DESCRIPTION + names].copy()
    if set(names) & set(SURVEY):
        table = table.merge(_joined(collection, SURVEY_PART), on=KEY, how="left", validate="one_to_one")
    return table[DESCRIPTION + names].copy()


def stored(collection: str, scale: str) -> pd.DataFrame:
    """The twelve measures as they are kept, with `FINITE_F1`. "regression" is its own scale too."""
    if REGRESSION in (collection, scale):
        if scale not in ("none", "range", REGRESSION):
            raise InputError(f"The regression problems are scaled to their range, not with {scale!r}.")
        return _regression().copy()
    check_collection(collection)
    if scale not in SCALES:
        raise InputError(f"The scale must be one of {', '.join(SCALES)}, not {scale!r}.")
    return _joined(collection, scale).copy()


def check_collection(collection: str) -> tuple[str, ...]:
    """The collections whose tables make it up."""
    if collection not in list(COLLECTIONS):
        raise InputError(
            f"The collection must be one of {', '.join([*COLLECTIONS, REGRESSION])}, not {collection!r}."
        )
    return COLLECTIONS[collection]


def catalogue() -> pd.DataFrame:
    """What is written of each source, by its name. The everyday ones name a label, subjects and leaks."""
    return _catalogue().copy()


def regression_catalogue() -> pd.DataFrame:
    """As `catalogue`, of the tables that give the regression problems. Semicolons part a table's leaks."""
    everyday = _catalogue()[_catalogue()["collection"] == EVERYDAY]
    others = _catalogue(REGRESSION_SOURCES_FILE)
    return pd.concat([everyday.assign(leaks=everyday["leaks"].str.replace(" ", ";"))[others.columns], others])


def counts(table: pd.DataFrame) -> pd.DataFrame:
    """How many problems each source gives and how many are separable, or of each kind; then the totals."""
    if "separable" in table:
        each = table.groupby("source", sort=False).agg(
            problems=("kind", "size"), separable=("separable", "sum")
        )
    else:
        each = pd.crosstab(table["source"], table["kind"])
    each.loc["all"] = each.sum()
    return pd.DataFrame(each.reset_index())


def read_table(path: Path) -> pd.DataFrame:
    # Only an empty cell is missing: a class may be called NA or None.
    text = dict.fromkeys([*KEY, "target"], str)
    return pd.read_csv(path, dtype=text, keep_default_na=False, na_values=[""])


@cache
def _regression() -> pd.DataFrame:
    return read_table(FOLDER / REGRESSION_TABLE)


@cache
def _catalogue(file: str = SOURCES_FILE) -> pd.DataFrame:
    return pd.read_csv(FOLDER / file, dtype=str, keep_default_na=False, index_col="source")


@cache
def _joined(collection: str, part: str) -> pd.DataFrame:
    tables = [read_table(FOLDER / table_name(name, part)) for name in COLLECTIONS[collection]]
    return pd.concat(tables, ignore_index=True)
