"""A column of words becomes levels, with the spellings of one name merged."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ..cells.table import Integers
from ..spellings import BLANK, tidy


@dataclass(frozen=True, eq=False)
class Levels:
    """A column as codes into `names`, with -1 for missing. `merged` lists the spellings that became one."""

    codes: Integers
    names: list[str]
    merged: list[list[str]]
    missing_spellings: list[str]


class Spellings:
    """The different cells of a column, commonest first, each with its count."""

    def __init__(self, cells: pa.Array) -> None:
        encoded = cells.dictionary_encode()
        self._written: list[str] = encoded.dictionary.to_pylist()
        self._indices = encoded.indices.fill_null(len(self._written)).to_numpy()
        counts = np.bincount(self._indices, minlength=len(self._written)).tolist()
        pairs = zip(self._written, counts, strict=False)
        self.counts: dict[str, int] = dict(sorted(pairs, key=lambda pair: (-pair[1], pair[0])))

    def levels(self, key: Callable[[str], str | None], declared: Iterable[str] = ()) -> Levels:
        """Spellings with one key become one level, named by the commonest; the key None means missing."""
        groups: dict[str | None, list[str]] = defaultdict(list)
        for spelling in self.counts:
            groups[key(spelling)].append(spelling)
        missing = groups.pop(None, [])
        name_of = {s: group[0] if declared else tidy(group[0]) for group in groups.values() for s in group}
        names = list(declared) or sorted(set(name_of.values()))
        position = {name: at for at, name in enumerate(names)}
        lookup = np.array([*(position[name_of[s]] if s in name_of else -1 for s in self._written), -1])
        merged = [group for group in groups.values() if len(group) > 1]
        return Levels(
            lookup[self._indices], names, merged, [tidy(s) for s in missing if tidy(s) not in BLANK]
        )


def as_written(spelling: str) -> str | None:
    return None if tidy(spelling) in BLANK else tidy(spelling)
