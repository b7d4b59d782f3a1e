"""The cross-validations behind a diagnosis: as the rows came, by subject, forward in time, without a leak."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..base.lazy import lazy
from ..base.progress import Progress, silent, within
from ..data.dataset import Dataset, RoleColumn
from ..data.subjects import Candidate, subject_candidates
from .cases import FEWEST_CLASS_ROWS, Cases, make_cases
from .leaks import Giveaway, giveaways, is_exact, stands_out
from .models import HeldOut, folds_of, hold_out
from .scores import score_table, value_of

_MOST_TRIED = 2  # columns, for each role
# The least loss that counts as one, in AUC or in balanced error.
_SUBJECT_LOSS, _TIME_LOSS = 0.025, 0.03
_NO_DIFFERENCE = 0.01
_FEWEST_ROWS_TO_TRY = 60
_TIME_NAMES = re.compile(r"(?i)(.*[\W_])?(date|datetime|timestamp)|time|year|period")
_BIRTH_NAMES = re.compile(r"(?i)birth|born|dob")


class RoleColumns(NamedTuple):
    group: RoleColumn = False
    time: RoleColumn = False


@dataclass(frozen=True, eq=False)
class Scored:
    cases: Cases
    held: HeldOut
    scores: pd.DataFrame


class Loss(NamedTuple):
    """The scores of the same problem with its rows shuffled, and split as they should be."""

    shuffled: pd.DataFrame
    honest: pd.DataFrame


class Study:
    """Each cross-validation runs once, when a question needs it."""

    def __init__(self, data: Dataset, seed: int, progress: Progress = silent) -> None:
        self.data, self.seed, self.progress = data, seed, progress
        self.given = RoleColumns(data.group or False, data.time or False)
        self._data = {self.given: data}
        self._cases: dict[RoleColumns, Cases] = {}
        self._runs: dict[tuple[RoleColumns, RoleColumns, tuple[str, ...]], Scored] = {}

    @lazy
    def roles(self) -> RoleColumns:
        """Those that the user set, and those that were detected."""
        roles = self.given
        times = list(self._time_candidates())[:_MOST_TRIED]
        is_large_enough = len(self.data.encoded().labels) >= _FEWEST_ROWS_TO_TRY
        if not ((times or self._candidates) and is_large_enough and self.can_judge):
            return roles
        for candidate in self._candidates[:_MOST_TRIED]:
            trial = roles._replace(group=candidate.name)
            if self._is_worse(trial, "group"):
                roles = trial
                break
        for name in times:
            trial = roles._replace(time=name)
            if name != roles.group and self._is_worse(trial, "time"):
                return trial
        return roles

    @property
    def can_judge(self) -> bool:
        return bool(np.sort(self.cases(self.given).counts)[-2] >= FEWEST_CLASS_ROWS)

    @property
    def final(self) -> Scored:
        return self.run(self.roles)

    @lazy
    def leaks(self) -> list[Giveaway]:
        suspects = [each for each in self._giveaways if each.column in self.final.cases.columns]
        # Where every column separates the classes, the problem is simply easy.
        if not suspects or 1 < len(suspects) == len(self.final.cases.columns):
            return []
        guess = value_of(self.final.scores, "balanced_error", "guess")
        others, together = self._error_without(suspects), value_of(self.final.scores, "balanced_error")
        leaks = [
            each for each in suspects if is_exact(each, guess) or stands_out(each, others, together, guess)
        ]
        if any(is_exact(each, guess) for each in leaks):
            # A column that the models do better without has not raised the score.
            return leaks if self._error_without(leaks) >= together - _NO_DIFFERENCE else []
        matters = self._error_without(leaks) > value_of(self.final.scores, "balanced_error", "high")
        return leaks if matters else []

    def _error_without(self, left_out: list[Giveaway]) -> float:
        scored = self.run(self.roles, without=tuple(each.column for each in left_out))
        return value_of(scored.scores, "balanced_error")

    def loss(
        self, roles: RoleColumns, role: str, without: tuple[str, ...] = (), as_given: bool = False
    ) -> Loss:
        """What honouring one of the roles costs. `as_given` lets the shuffled run use the role's column."""
        honest, lifted = (
            self.run(roles, without=without),
            roles._replace(group=False) if role == "group" else roles._replace(time=False),
        )
        is_id = any(each.name == roles.group and each.is_looked_up for each in self._candidates)
        keeps_column = not getattr(self.given, role) and (as_given or role == "time" or is_id)
        shuffled = self.run(lifted if keeps_column else roles, lifted, without)
        if role == "group":
            return Loss(shuffled.scores, honest.scores)
        time, held = self.with_roles(roles).encoded().time, shuffled.held
        assert time is not None
        later = time[held.cases.places] >= time[honest.held.cases.places].min()
        return Loss(score_table(held.cases.take(later), held.beliefs[:, later], self.seed), honest.scores)

    def cases(self, roles: RoleColumns) -> Cases:
        if roles not in self._cases:
            data = self.with_roles(roles)
            subjects = data.encoded().groups
            if subjects is None and self._candidates:
                subjects = self._candidates[0].codes
            self._cases[roles] = make_cases(data, self.seed, subjects)
        return self._cases[roles]

    def with_roles(self, roles: RoleColumns) -> Dataset:
        if roles not in self._data:
            self._data[roles] = self.data.with_role("group", roles.group).with_role("time", roles.time)
        return self._data[roles]

    def run(
        self, roles: RoleColumns, split: RoleColumns | None = None, without: tuple[str, ...] = ()
    ) -> Scored:
        """The columns of `roles` are no features. Those of `split`, by default the same, shape the folds."""
        cases, split = self.cases(roles), split or roles
        key = roles, split, tuple(sorted(set(without) & set(cases.names)))
        if key not in self._runs:
            cases = cases.without(key[2]) if key[2] else cases
            cases = replace(
                cases, groups=cases.groups if split.group else None, time=cases.time if split.time else None
            )
            # How many runs will follow is not known, so each takes half of what is left.
            part = within(self.progress, 1 - 0.5 ** len(self._runs), 1 - 0.5 ** (len(self._runs) + 1))
            held = hold_out(cases, folds_of(cases, self.seed), self.seed, part)
            self._runs[key] = Scored(cases, held, score_table(held.cases, held.beliefs, self.seed))
        return self._runs[key]

    def _is_worse(self, roles: RoleColumns, role: str) -> bool:
        # A leak would hide the loss, since it works however the rows are split.
        leaks = tuple(each.column for each in self._giveaways if each.column != getattr(roles, role))
        try:
            # The run as given is needed anyway, and mostly settles it.
            return all(is_clear(self.loss(roles, role, leaks, as_given), role) for as_given in (True, False))
        except InputError:  # The rows cannot be split by this column, so it does not have the role.
            return False

    @lazy
    def _candidates(self) -> list[Candidate]:
        return subject_candidates(self.data) if self.data.group is None else []

    def _time_candidates(self) -> Iterator[str]:
        if self.data.time is not None:
            return
        dates = [name for name, cells in self.data.beside.items() if cells.dtype.kind == "M"]
        yield from (str(name) for name in dates if not _BIRTH_NAMES.search(str(name)))
        encoded = self.data.encoded()
        for at, name in enumerate(encoded.features):
            if at in encoded.levels or not _TIME_NAMES.fullmatch(name) or _BIRTH_NAMES.search(name):
                continue
            # A time with few values is a duration or the number of a visit, unless they are years.
            distinct = np.unique(encoded.matrix[:, at])
            are_years = len(distinct) > 2 and distinct[0] >= 1900 and distinct[-1] <= 2100
            has_others = len(encoded.features) > 1 or encoded.content is not None
            if has_others and (are_years or len(distinct) >= 30):
                yield name

    @lazy
    def _giveaways(self) -> list[Giveaway]:
        cases = replace(self.cases(self.given).plain, time=None).without(self.data.trusted)
        return giveaways(cases, folds_of(cases, self.seed, 1))


def is_clear(loss: Loss, role: str) -> bool:
    """Whether the loss is more than a split's luck. Near an AUC of 1, only the error can show it."""
    least, noisy = (_SUBJECT_LOSS, loss.shuffled) if role == "group" else (_TIME_LOSS, loss.honest)
    luck = (noisy["high"] - noisy["low"]) / 2
    lost = loss.shuffled["value"] - loss.honest["value"]
    return bool(
        lost["auc"] > max(least, luck["auc"])
        or -lost["balanced_error"] > max(2 * least, 2 * luck["balanced_error"])
    )
