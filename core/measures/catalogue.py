"""Every measure's name, meaning, range and direction: the one source for tooltips, the command and docs."""

from collections.abc import Iterable

from ..errors import InputError
from .entry import Measure
from .paper_entries import PAPER_ENTRIES
from .survey_entries import SURVEY_ENTRIES

__all__ = ["CATALOGUE", "PAPER", "SURVEY", "Measure", "resolve"]

CATALOGUE: dict[str, Measure] = {entry.name: entry for entry in (*PAPER_ENTRIES, *SURVEY_ENTRIES)}
PAPER: tuple[str, ...] = tuple(entry.name for entry in PAPER_ENTRIES)
SURVEY: tuple[str, ...] = tuple(entry.name for entry in SURVEY_ENTRIES)

_GROUPS = {"paper": PAPER, "survey": SURVEY, "all": PAPER + SURVEY}
_SPELLINGS = _GROUPS | {name.lower(): (name,) for name in CATALOGUE}


def resolve(measures: str | Iterable[str]) -> tuple[str, ...]:
    """The names meant by "paper", "survey", "all", a list of names or "F1,N1", in the order given."""
    if isinstance(measures, str):
        measures = measures.replace(",", " ").split()
    if not isinstance(measures, Iterable):
        raise InputError('measures must be "paper", "survey", "all" or a list of names.')
    names: list[str] = []
    for word in measures:
        meant = _SPELLINGS.get(str(word).strip().lower())
        if meant is None:
            raise InputError(
                f"There is no measure {word!r}: choose paper, survey, all or from {', '.join(CATALOGUE)}."
            )
        names += meant
    if not names:
        raise InputError("No measure was asked for.")
    return tuple(dict.fromkeys(names))
