"""The shipped tables of reference problems."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pandas as pd

from ..base.errors import InputError
from ..base.options import SCALES
from ..measures.catalogue import SURVEY, resolve
from .layout import COLLECTIONS, SOURCES_FILE, SURVEY_PART, table_name

FOLDER = Path(__file__).parents[2] / "reference_data"
KEY = ["source", "class_a", "class_b"]
DESCRIPTION = ["source", "kind", "class_a", "class_b", "rows", "features", "separable"]
KINDS = ("separable", "nonseparable", "noise")


def reference(
    collection: str = "paper", scale: str = "none", *, measures: str | Iterable[str] = "paper"
) -> pd.DataFrame:
    """The pairs of classes of a collection, with their measures on one scale."""
    names = list(resolve(measures))
    table = stored(collection, scale)
    if set(names) & set(SURVEY):
        table = table.merge(_joined(collection, SURVEY_PART), on=KEY, how="left", validate="one_to_one")
    return table[DESCRIPTION + names].copy()


def stored(collection: str, scale: str) -> pd.DataFrame:
    """The twelve measures as they are kept, with `FINITE_F1`."""
    check_collection(collection)
    if scale not in SCALES:
        raise InputError(f"The scale must be one of {', '.join(SCALES)}, not {scale!r}.")
    return _joined(collection, scale).copy()


def check_collection(collection: str) -> tuple[str, ...]:
    """The collections whose tables make it up."""
    if collection not in list(COLLECTIONS):
        raise InputError(f"The collection must be one of {', '.join(COLLECTIONS)}, not {collection!r}.")
    return COLLECTIONS[collection]


def catalogue() -> pd.DataFrame:
    """What is written of each source, by its name. The everyday ones name a label, subjects and leaks."""
    return _catalogue().copy()


def counts(table: pd.DataFrame) -> pd.DataFrame:
    """How many problems each source gives and how many of them are separable, then the totals."""
    each = table.groupby("source", sort=False)["separable"].agg(problems="size", separable="sum")
    each.loc["all"] = each.sum()
    return pd.DataFrame(each.reset_index())


def read_table(path: Path) -> pd.DataFrame:
    # Only an empty cell is missing: a class may be called NA or None.
    text = dict.fromkeys(KEY, str)
    return pd.read_csv(path, dtype=text, keep_default_na=False, na_values=[""])


@cache
def _catalogue() -> pd.DataFrame:
    return pd.read_csv(FOLDER / SOURCES_FILE, dtype=str, keep_default_na=False, index_col="source")


@cache
def _joined(collection: str, part: str) -> pd.DataFrame:
    tables = [read_table(FOLDER / table_name(name, part)) for name in COLLECTIONS[collection]]
    return pd.concat(tables, ignore_index=True)
