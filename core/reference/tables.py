"""The shipped tables of reference problems."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pandas as pd

from ..base.errors import InputError
from ..base.options import SCALES
from ..measures.catalogue import SURVEY, resolve
from .layout import COLLECTIONS, SURVEY_PART, table_name

FOLDER = Path(__file__).parents[2] / "reference_data"
KEY = ["source", "class_a", "class_b"]
DESCRIPTION = ["source", "kind", "class_a", "class_b", "rows", "features", "separable"]
KINDS = ("separable", "nonseparable", "noise")


def reference(
    collection: str = "paper", scale: str = "none", *, measures: str | Iterable[str] = "paper"
) -> pd.DataFrame:
    """The reference problems, one row each: source, kind, and the columns of `profile.pairs`.

    `collection` is "paper" (Ho & Basu's 844 real and 100 noise problems) or "wider" (those and more).
    Compare a problem only with the table of the `scale` that it was measured with.
    """
    names = list(resolve(measures))
    table = stored(collection, scale)
    if set(names) & set(SURVEY):
        table = table.merge(_joined(collection, SURVEY_PART), on=KEY, how="left", validate="one_to_one")
    return table[DESCRIPTION + names].copy()


def stored(collection: str, scale: str) -> pd.DataFrame:
    """The twelve measures as they are kept, with `FINITE_F1`."""
    for what, given, known in (("collection", collection, COLLECTIONS), ("scale", scale, SCALES)):
        if given not in known:
            raise InputError(f"The {what} must be one of {', '.join(known)}, not {given!r}.")
    return _joined(collection, scale).copy()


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
def _joined(collection: str, part: str) -> pd.DataFrame:
    """The wider collection's file holds only what it adds to the paper's."""
    included = COLLECTIONS[: COLLECTIONS.index(collection) + 1]
    return pd.concat([read_table(FOLDER / table_name(name, part)) for name in included], ignore_index=True)
