"""One table of every problem on the maps: the reference's and the user's own."""

from collections.abc import Sequence
from functools import cache

import pandas as pd

from .reference.placing import problem_names
from .reference.projection import located, projection

OWN = "yours"
REFERENCE_OWNER = -1


def atlas(
    scale: str = "none",
    own: Sequence[tuple[str, pd.DataFrame]] = (),
    focus: tuple[int, int] | None = None,
    collection: str = "paper",
    measures: str = "paper",
) -> pd.DataFrame:
    """`own` holds a name and a table of pairs for each data set; `focus` is a position in each of the two.

    Beside the reference's columns there are the components, `beyond`, `name`, `focused`, and for the
    user's problems `owner` (the data set's position), `owner_name` and `pair` (the position in its table).
    """
    tables = [_reference(scale, collection, measures)]
    for owner, (name, pairs) in enumerate(own):
        pairs = pairs.reset_index(drop=True)
        table = pairs.assign(source=pairs.get("file", name), kind=OWN, owner=owner, owner_name=name)
        names = table["source"] + ": " + table["class_a"] + " vs " + table["class_b"]
        tables.append(table.assign(name=names, pair=pairs.index).join(projection(scale).project(pairs)))
    table = pd.concat(tables, ignore_index=True)
    focused = focus is not None and (table["owner"] == focus[0]) & (table["pair"] == focus[1])
    return table.assign(focused=focused)


@cache
def _reference(scale: str, collection: str, measures: str) -> pd.DataFrame:
    table = located(collection, scale, measures=measures)
    return table.assign(name=problem_names(table), owner=REFERENCE_OWNER, owner_name="", pair=-1)
