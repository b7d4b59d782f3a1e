"""How the rows were split into folds, in words and as Python that splits them likewise."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..base.notices import Notice
from ..base.wording import counted, quoted
from ..data.blocks import BLOCK
from ..data.dataset import MARKED, Dataset
from ..data.folds import Fold
from ..engine.table import Table


@dataclass(frozen=True)
class Split:
    """`group` and `time` name the columns with these roles. `units` counts the independent tested ones.

    `id_part` is the pattern of a subject within its id. Blocks and near copies are in no column.
    """

    folds: int
    repeats: int
    rows: int
    tested: int
    units: int
    group: str | None
    time: str | None
    id_part: str | None = None
    by_block: bool = False
    has_near_copies: bool = False

    @classmethod
    def of(cls, data: Dataset, folds: Sequence[Fold], tested: Table) -> "Split":
        count, rows = sum(fold.repeat == 0 for fold in folds), len(data.encoded().labels)
        by_block, part = data.group == BLOCK, data.id_part
        return cls(
            count,
            folds[-1].repeat + 1,
            rows,
            len(tested),
            len(set(tested.units)),
            None if by_block else data.group or None,
            data.time or None,
            part.pattern if part else None,
            by_block,
            data.families is not None,
        )

    @property
    def needs_diagnosis(self) -> bool:
        """Whether only the diagnosis can give these folds."""
        return self.by_block or self.has_near_copies or self.group == MARKED

    @property
    def columns(self) -> list[str]:
        """The roles' columns. Values that were given one for each row have none."""
        named = {"(group)": self.group, "(time)": self.time}
        return [name for unnamed, name in named.items() if name not in (None, unnamed, MARKED) and name]

    def __str__(self) -> str:
        ways = [
            f"by subject{self._named(self.group)}" if self.group else "",
            f"forward in time{self._named(self.time)}" if self.time else "",
            "by block" if self.by_block else "",
            "with copies together" if not (self.group or self.by_block) and self.units < self.tested else "",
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
        elif self.by_block:
            said.append("Blocks of neighbouring rows are tested whole, and the standard errors count blocks.")
        elif self.units < self.tested:
            said.append("The copies of a row stay in one fold, and the standard errors count them once.")
        if not said:
            return []
        cases = "later rows" if self.time and not self.group else "new subjects" if self.group else "new rows"
        advice = f"The scores are those to expect on {cases}."
        return [Notice("rows-split", "info", " ".join(said), advice, "compare", columns=self.columns)]

    def imports(self) -> list[str]:
        if self.needs_diagnosis:
            return ["from sklearn.model_selection import cross_val_score"]
        if not (self.group or self.time):
            return []
        tools = "GroupKFold, cross_val_score" if self.group else "cross_val_score"
        lines = ["import pandas as pd", f"from sklearn.model_selection import {tools}"]
        return ["import numpy as np", *lines] if self.time else lines

    def code(self, features: str, own: str, beside: Collection[str], given: str) -> list[str]:
        """Cross-validates `model`. The columns `beside` are in `data.beside`, and the others in `own`.

        `given` is what the caller compared on.
        """

        def values(column: str, argument: str) -> str:
            if column not in self.columns:
                return f"pd.Series({argument})"
            return f"{'data.beside' if column in beside else own}[{column!r}]"

        scoring = [f"accuracy = cross_val_score(model, {features}, y, cv=folds)", ""]
        if self.needs_diagnosis:
            for argument, column in (("groups", self.group), ("time", self.time)):
                if column and column != MARKED:
                    given += f", {argument}={repr(column) if column in self.columns else argument}"
            tied = "near copies" if self.has_near_copies else "each subject's rows"
            return [
                f"# These folds keep {'neighbouring rows' if self.by_block else tied} together.",
                f"folds = separatrix.diagnose({given}, effort='quick').splits()",
                *scoring,
            ]
        lines = []
        if self.group:
            part = f".astype(object).str.extract({self.id_part!r})[0]" if self.id_part else ""
            lines += [
                "# Each subject's rows stay in one fold.",
                f"subjects = pd.factorize({values(self.group, 'groups')}{part})[0]",
                f"folds = list(GroupKFold({max(self.folds, 2)}).split({features}, y, subjects))",
            ]
        if self.time:
            lines += [
                "# The later half of the rows is tested, by models that saw only earlier rows.",
                f"when = pd.factorize({values(self.time, 'time')}, sort=True)[0]",
                *(_LATER_SUBJECTS if self.group else _LATER_ROWS).format(folds=self.folds).splitlines(),
            ]
        return [*lines, *scoring] if lines else []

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
