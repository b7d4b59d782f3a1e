"""The cross-validations behind a diagnosis. Each runs once, when a question needs it."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, TypeVar

from ..base.lazy import lazy
from ..base.options import QUICK, STANDARD, THOROUGH
from ..base.progress import Progress, within
from ..data.dataset import Dataset
from ..data.date_parts import with_date_parts
from ..data.subjects import Candidate, subject_candidates
from ..engine.blend import Blend, blend_of
from ..engine.race import Keeper, kept_race
from ..engine.table import Table, make_table
from .basis import Basis

Value = TypeVar("Value")
# How many runs will follow is not known, so each takes a share of what is left of the progress bar.
_QUICK_SHARE, _RACE_SHARE, _ALL_RUNS = {QUICK: 0.5, STANDARD: 0.15, THOROUGH: 0.03}, 0.7, 0.95


class Runs:
    """`data` is as it was given, and `given` holds the roles that the user set."""

    def __init__(self, data: Dataset, seed: int, progress: Progress, effort: str = STANDARD) -> None:
        self.effort = effort
        self.data, self.seed, self.progress, self.given = data, seed, progress, Basis.given(data)
        self._kept: dict[Any, Any] = {}
        self._done = 0.0
        # The dashboard puts its store here, so that its jobs share one race.
        self.keeper: Keeper = lambda _, run: run()

    def once(self, compute: Callable[..., Value], *arguments: Any) -> Value:
        """`compute(runs, *arguments)`, kept for whoever asks again."""
        if (compute, arguments) not in self._kept:
            self._kept[compute, arguments] = compute(self, *arguments)
        value: Value = self._kept[compute, arguments]
        return value

    def dataset(self, basis: Basis) -> Dataset:
        return self.once(Runs._dataset, basis)

    def table(self, basis: Basis) -> Table:
        return self.once(Runs._table, basis)

    def quick(self, basis: Basis, without: Collection[str] = (), ignoring: str | None = None) -> Blend:
        """`without` names columns to leave out. A role that the folds are `ignoring` is still no feature."""
        left_out = tuple(sorted(set(without) & set(self.table(basis).columns)))
        return self.once(Runs._quick, basis, left_out, ignoring)

    def best(self, basis: Basis, without: Collection[str] = (), ignoring: str | None = None) -> Blend:
        """For a score that is reported. A check decides by `quick` runs."""
        return self.once(Runs._best, self.quick(basis, without, ignoring))

    def resume(self, other: "Runs") -> None:
        """Takes over the quick runs that were made of the same data at another effort."""
        alike = (Runs._dataset, Runs._table, Runs._quick)
        self._kept |= {key: value for key, value in other._kept.items() if key[0] in alike}

    @lazy
    def candidates(self) -> list[Candidate]:
        """The columns that may name subjects, likeliest first."""
        return subject_candidates(self.data) if self.data.group is None else []

    def _dataset(self, basis: Basis) -> Dataset:
        barred = () if basis.keeps_leaks else basis.leaks
        dated = with_date_parts(data := basis.applied(self.data), barred)
        return data if dated is data else dated.summed_up(barred)

    def _table(self, basis: Basis) -> Table:
        """A sample takes whole subjects even before they are confirmed, or it would hide them."""
        likeliest = next((each.codes for each in self.candidates if not each.is_ordinary), None)
        return make_table(self.dataset(basis), self.seed, likeliest)

    def _quick(self, basis: Basis, without: tuple[str, ...], ignoring: str | None) -> Blend:
        table = self.table(basis).without(without)
        if ignoring:
            table = replace(table, groups=None) if ignoring == "group" else replace(table, time=None)
        return blend_of(table, self.seed, self._part(_QUICK_SHARE[self.effort]))

    def _best(self, quick: Blend) -> Blend:
        return (
            quick
            if self.effort == QUICK
            else kept_race(quick, self.effort, self._part(_RACE_SHARE), self.keeper)
        )

    def _part(self, share: float) -> Progress:
        start, self._done = self._done, self._done + share * (_ALL_RUNS - self._done)
        return within(self.progress, start, self._done)
