"""What every score rests on: the rows that belong together, the time, and what is set aside."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..base.notices import Notice, merged
from ..base.wording import counted
from ..data.blocks import BLOCK, blocks_of
from ..data.dataset import MARKED, Dataset, RoleColumn
from ..data.encoding import read_column


@dataclass(frozen=True)
class Basis:
    """The `leaks` are suspected ones. Where the others say nothing of the label, it `keeps_leaks`, since a
    wrong suspicion would otherwise leave nothing to explain. Where a measurement marks the subjects, it
    `keeps_group` among the features, since a new subject will have that measurement too.

    With `blocks`, neighbouring rows are tested together; it holds the rows at which a sorted stretch starts.
    `near_copies` pairs rows of X with their families, and the `made_up` rows lose their labels.
    """

    group: RoleColumn = False
    time: RoleColumn = False
    leaks: tuple[str, ...] = ()
    keeps_leaks: bool = False
    blocks: tuple[int, ...] = ()
    near_copies: tuple[tuple[int, int], ...] = field(default=(), repr=False)
    made_up: tuple[int, ...] = field(default=(), repr=False)
    keeps_group: bool = False

    @classmethod
    def given(cls, data: Dataset) -> "Basis":
        return cls(data.group or False, data.time or False)

    @property
    def roles(self) -> dict[str, RoleColumn]:
        """The columns that are no features for being the subjects or the time."""
        return {"group": not self.keeps_group and self.group, "time": self.time}

    @property
    def splits(self) -> list[str]:
        """The ways in which the folds differ from those of shuffled rows."""
        copies = self.near_copies or self.made_up
        ways = {"group": self.group, "time": self.time, "blocks": self.blocks, "copies": copies}
        return [way for way, found in ways.items() if found]

    def without(self, split: str) -> "Basis":
        if split == "copies":
            return replace(self, near_copies=(), made_up=())
        if split == "blocks":
            return replace(self, blocks=())
        return (
            replace(self, group=False, keeps_group=False) if split == "group" else replace(self, time=False)
        )

    def applied(self, data: Dataset) -> Dataset:
        if self == Basis.given(data):
            return data
        data = self.tying_rows(data.with_role("group", self.roles["group"]).with_role("time", self.time))
        is_leak = data.X.columns.map(str).isin(self.leaks)
        if self.keeps_leaks or not is_leak.any():
            return data.summed_up()
        leaks = {str(name): cells.array for name, cells in data.X.loc[:, is_leak].items()}
        cells = [np.nan_to_num(read_column(name, pd.Series(each)).values) for name, each in leaks.items()]
        left_out = np.column_stack(cells if data.left_out is None else [data.left_out, *cells])
        data = replace(data, X=data.X.loc[:, ~is_leak], beside=data.beside_with(leaks), left_out=left_out)
        return data.summed_up(list(leaks))

    def tying_rows(self, data: Dataset) -> Dataset:
        """With what was found of the rows themselves, which no role tells."""
        rows = np.arange(len(data.y))
        if "copies" in self.splits:
            copies, families = np.array(self.near_copies, np.intp).reshape(-1, 2).T
            own = len(rows) + rows
            own[copies] = families
            data = replace(data, families=own)
        if self.made_up:
            message = (
                f"{counted(len(self.made_up), 'row')} that oversampling seems to have made up are left out."
            )
            notice = Notice(
                "near-copies", "info", message, "If they are real, name no group.", "trust", ("group",)
            )
            # Whole numbers and truth values have no missing value of their own.
            y = data.y.astype(object) if data.y.dtype.kind in "iub" else data.y
            data = replace(
                data, y=y.mask(np.isin(rows, self.made_up)), notices=merged(data.notices, [notice])
            )
        if self.blocks:
            blocks = blocks_of(self.blocks, data.y.notna().to_numpy())
            data = replace(data, beside=data.beside_with({BLOCK: blocks}), group=BLOCK)
        if self.keeps_group:
            marks = data.X.iloc[:, list(map(str, data.X.columns)).index(str(self.group))].array
            data = replace(data, beside=data.beside_with({MARKED: marks}), group=MARKED)
        return data
