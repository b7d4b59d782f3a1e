"""One data set under the basis that the checks settle on. All that fits a model to it starts from here."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..base.lazy import lazy
from ..base.options import STANDARD
from ..base.progress import Progress, silent
from ..data.dataset import Dataset
from ..engine.blend import Blend
from ..engine.chance import p_value
from ..engine.race import check_effort
from ..engine.scores import check_metric
from ..engine.table import Table
from .basis import Basis
from .checks import CHECKS, TRUST_CODES
from .findings import Finding
from .periods import period_scores
from .reasons import most_confused
from .reliance import reliance_of
from .runs import Runs
from .second_set import SecondSet
from .using.brought import Brought
from .using.theirs import Theirs, theirs_of


class Study:
    """`basis` is one that an earlier study of the same data settled on. `progress` may be changed."""

    brought = Brought()

    def __init__(
        self,
        data: Dataset,
        seed: int = 0,
        progress: Progress = silent,
        test: Dataset | None = None,
        metric: str | None = None,
        basis: Basis | None = None,
        effort: str = STANDARD,
    ) -> None:
        check_metric(metric, data.task)
        check_effort(effort)
        self.effort = effort
        self.given, self.seed, self.progress = data, seed, progress
        self.test, self._metric, self._basis = test, metric, basis

    @lazy
    def runs(self) -> Runs:
        return Runs(self.given, self.seed, lambda step, done: self.progress(step, done), self.effort)

    def at(self, effort: str) -> "Study":
        """On the same basis, and with the quick runs that are already made."""
        other = Study(self.given, self.seed, self.progress, self.test, self._metric, self.basis, effort)
        other.runs.resume(self.runs)
        vars(other)["can_judge"] = self.can_judge
        return other

    def or_unjudged(self) -> "Study":
        """For a caller that can do without scores, where the subjects or the time leave nothing to test."""
        try:
            _ = self.basis
        except InputError:
            vars(self)["can_judge"] = False
        return self

    @lazy
    def can_judge(self) -> bool:
        table = self.runs.table(self.runs.given)
        return table.task.can_judge(table)

    @lazy
    def basis(self) -> Basis:
        if self._basis is not None:
            return self._basis
        basis = self.runs.given
        for check in CHECKS if self.can_judge else ():
            basis = check.settle(self.runs, basis)
        return basis

    @lazy
    def data(self) -> Dataset:
        """With the subjects, the time and the leaks beside its features."""
        data = self.runs.dataset(self.basis)
        # What the measures suspected is settled now, one way or the other.
        return data.with_notices(
            [each for each in data.notices if each.code not in TRUST_CODES or not each.of_measures]
        )

    @property
    def table(self) -> Table:
        return self.runs.table(self.basis)

    @property
    def blend(self) -> Blend:
        if not self.can_judge:
            raise InputError(self.table.task.too_few)
        return self.runs.best(self.basis)

    @property
    def metric(self) -> str:
        """The score to lead with."""
        task = self.table.task
        return self._metric or (task.leading_metric(self.table) if self.can_judge else task.metrics[0])

    @lazy
    def pair(self) -> tuple[str, str]:
        """The two classes that the models confuse most, or else the two largest."""
        self.given.require_classes("A pair")
        classes = self.table.classes
        labels = most_confused(self.blend.held) if self.can_judge and len(classes) > 2 else (0, 1)
        first, second = sorted(classes[label] for label in labels)
        return first, second

    def p_values(self, pair: tuple[str, str]) -> tuple[float, float]:
        """The verdicts on chance: of two classes, and of all. Without a score, nothing is shown."""
        if not self.can_judge:
            return 1.0, 1.0
        first, second = map(self.table.classes.index, pair)
        return p_value(self.blend.held, (first, second)), p_value(self.blend.held)

    @lazy
    def periods(self) -> pd.DataFrame | None:
        return period_scores(self)

    @lazy
    def second_set(self) -> SecondSet | None:
        return SecondSet(self.data, self.test, self.blend, self.basis.group) if self.test else None

    @lazy
    def theirs(self) -> Theirs | None:
        """The answers of the user's own model, if they brought it or its predictions."""
        return theirs_of(self)

    @lazy
    def doubts(self) -> list[Finding]:
        """What the checks found, the most serious first."""
        has_scores = self.can_judge and (not self.basis.time or np.ptp(self.blend.held.table.targets))
        checks = sorted(CHECKS, key=lambda check: -check.gravity) if has_scores else []
        found = [finding for check in checks for finding in check.report(self)]
        return sorted(found, key=lambda finding: finding.severity != "warning")

    @lazy
    def reliance(self) -> pd.DataFrame:
        return reliance_of(self)

    def keeping_columns(self) -> Dataset:
        """For a caller whose own code looks for the columns in X: they stay, and still have their roles."""
        data = self.given
        for role in ("group", "time"):
            if (name := self.basis.roles[role]) and name != getattr(data, role):
                is_feature = name in map(str, data.X.columns)
                data = data.with_role(role, self.data.beside[name] if is_feature else name)
        data = self.basis.tying_rows(data)
        return replace(data, trusted=tuple(map(str, data.X.columns)), notices=self.data.notices)

    def __getstate__(self) -> dict[str, Any]:
        kept = {
            name: value for name, value in vars(self).items() if name not in ("runs", "second_set", "theirs")
        }
        return kept | {"progress": silent}
