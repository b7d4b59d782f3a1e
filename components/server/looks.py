"""Each data set's colour, symbol and number, which it keeps whatever becomes of those before it."""

import re
from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from ...core.base.params import Params
from ..figures.theme import legend_name
from .store import Upload

# The address's parameter: `place.number` for the first of those in `data`. The others follow from these.
LOOKS = "looks"


class Turn(NamedTuple):
    place: int  # decides the colour and the symbol
    number: int  # among the data sets whose names a legend could not tell apart, from 1


def turns_in(params: Params, names: Mapping[str, str | None]) -> dict[str, Turn]:
    """`names` is by token, in the address's order. An upload that is gone has none, but holds its place."""
    written = [re.fullmatch(r"(\d{1,4})\.([1-9]\d{0,3})", word) for word in params.words(LOOKS)]
    given = [Turn(int(each[1]), int(each[2])) for each in written if each]
    if len({turn.place for turn in given}) < len(written):
        params.rejected.add(LOOKS)
        given = []
    return _completed(dict(zip(names, given, strict=False)), names)


def turns_of(uploads: Sequence[Upload], kept: Mapping[str, Turn]) -> dict[str, Turn]:
    return _completed(kept, {upload.token: upload.name for upload in uploads})


def listing(uploads: Sequence[Upload], kept: Mapping[str, Turn]) -> dict[str, str | None]:
    """The address's parameters that show these data sets."""
    turns = turns_of(uploads, kept)
    is_usual = list(turns.values()) == [Turn(at, 1) for at in range(len(turns))]
    return {"data": ",".join(turns) or None, LOOKS: None if is_usual else _written(turns)}


def pinned(turns: Mapping[str, Turn]) -> dict[str, str]:
    """For the address, at once: a number follows from another's name, which is lost if that one expires."""
    return {LOOKS: _written(turns)} if any(turn.number > 1 for turn in turns.values()) else {}


def _written(turns: Mapping[str, Turn]) -> str:
    return ",".join(f"{place}.{number}" for place, number in turns.values())


def _completed(kept: Mapping[str, Turn], names: Mapping[str, str | None]) -> dict[str, Turn]:
    turns = {token: kept[token] for token in names if token in kept}
    shown = {token: name and legend_name(name) for token, name in names.items()}
    for token in [each for each in names if each not in turns]:
        taken = {turn.place for turn in turns.values()}
        alike = [
            turn.number for other, turn in turns.items() if shown[token] and shown[other] == shown[token]
        ]
        turns[token] = Turn(next(at for at in count() if at not in taken), max(alike, default=0) + 1)
    return {token: turns[token] for token in names}
