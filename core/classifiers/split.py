"""How the rows were split into folds, in words and as Python that splits them likewise."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..base.notices import Notice
from ..base.wording import counted, quoted
from ..data.dataset import Dataset
from ..data.folds import Fold
from ..engine.table import Table


@dataclass(frozen=True)
class Split:
    """`group` and `time` name the columns with these roles. `units` counts the independent tested ones."""

    folds: int
    repeats: int
    rows: int
    tested: int
    units: int
    group: str | None
    time: str | None

    @classmethod
    def of(cls, data: Dataset, folds: Sequence[Fold], tested: Table) -> "Split":
        count, rows = sum(fold.repeat == 0 for fold in folds), len(data.encoded().labels)
        roles = data.group or None, data.time or None
        return cls(count, folds[-1].repeat + 1, rows, len(tested), len(set(tested.units)), *roles)

    @property
    def columns(self) -> list[str]:
        """The roles' columns. Values that were given one for each row have none."""
        named = {"(group)": self.group, "(time)": self.time}
        return [name for unnamed, name in named.items() if name not in (None, unnamed) and name]

    def __str__(self) -> str:
        ways = [
            f"by subject{self._named(self.group)}" if self.group else "",
            f"forward in time{self._named(self.time)}" if self.time else "",
            "with copies together" if not self.group and self.units < self.tested else "",
        ]
        return f"{self.repeats} × {counted(self.folds, 'fold')} {' and '.join(filter(None, ways))}".strip()

    def notices(self) -> list[Notice]:
        said = []
        if self.group:
            said.append(f"Each subject{self._named(self.group)} is tested by models that never saw it.")
        if self.time:
            said.append(
                f"Only the latest {self.tested:,} of {self.rows:,} rows{self._named(self.time)} are tested, "
                "each by models that saw only earlier rows."
            )
        if self.group:
            said.append(f"The standard errors count {counted(self.units, 'independent subject')}, not rows.")
        elif self.units < self.tested:
            said.append("Exact copies of a row stay in one fold, and the standard errors count them once.")
        if not said:
            return []
        cases = "later rows" if self.time and not self.group else "new subjects" if self.group else "new rows"
        advice = f"The scores are those to expect on {cases}."
        return [Notice("rows-split", "info", " ".join(said), advice, "compare", columns=self.columns)]

    def imports(self) -> list[str]:
        if not (self.group or self.time):
            return []
        tools = "GroupKFold, cross_val_score" if self.group else "cross_val_score"
        lines = ["import pandas as pd", f"from sklearn.model_selection import {tools}"]
        return ["import numpy as np", *lines] if self.time else lines

    def code(self, features: str, own: str, beside: Collection[str]) -> list[str]:
        """Cross-validates `model`. The columns `beside` are in `data.beside`, and the others in `own`."""

        def values(column: str, argument: str) -> str:
            if column not in self.columns:
                return f"pd.Series({argument})"
            return f"{'data.beside' if column in beside else own}[{column!r}]"

        lines = []
        if self.group:
            lines += [
                "# Each subject's rows stay in one fold.",
                f"subjects = pd.factorize({values(self.group, 'groups')})[0]",
                f"folds = list(GroupKFold({max(self.folds, 2)}).split({features}, y, subjects))",
            ]
        if self.time:
            lines += [
                "# The later half of the rows is tested, by models that saw only earlier rows.",
                f"when = pd.factorize({values(self.time, 'time')}, sort=True)[0]",
                *(_LATER_SUBJECTS if self.group else _LATER_ROWS).format(folds=self.folds).splitlines(),
            ]
        return [*lines, f"accuracy = cross_val_score(model, {features}, y, cv=folds)", ""] if lines else []

    def _named(self, column: str) -> str:
        return f" ({quoted(column)})" if column in self.columns else ""


_LATER_ROWS = """\
shares = np.linspace(0.5, 1, {folds}, endpoint=False)
cuts = np.unique(np.quantile(when, shares, method="higher").clip(when.min() + 1))
block = np.searchsorted(cuts, when, side="right") - 1
folds = [(np.flatnonzero(block < at), np.flatnonzero(block == at)) for at in range(len(cuts))]"""
_LATER_SUBJECTS = """\
later = when >= max(np.median(when), when.min() + 1)
folds = [(train[~later[train]], test[later[test]]) for train, test in folds]
folds = [(train, test) for train, test in folds if len(train) and len(test)]"""
