"""What every score rests on: the subjects, the time, and the columns that are set aside as possible leaks."""

from dataclasses import dataclass, replace

import pandas as pd

from ..data.dataset import Dataset, RoleColumn


@dataclass(frozen=True)
class Basis:
    """The `leaks` are suspected ones. Where the others say nothing of the label, it `keeps_leaks`, since a
    wrong suspicion would otherwise leave nothing to explain."""

    group: RoleColumn = False
    time: RoleColumn = False
    leaks: tuple[str, ...] = ()
    keeps_leaks: bool = False

    @classmethod
    def given(cls, data: Dataset) -> "Basis":
        return cls(data.group or False, data.time or False)

    @property
    def roles(self) -> dict[str, RoleColumn]:
        return {"group": self.group, "time": self.time}

    def applied(self, data: Dataset) -> Dataset:
        if self == Basis.given(data):
            return data
        data = data.with_role("group", self.group).with_role("time", self.time)
        is_leak = data.X.columns.map(str).isin(self.leaks)
        if self.keeps_leaks or not is_leak.any():
            return data.summed_up()
        beside = data.beside if len(data.beside) else pd.DataFrame(index=data.X.index)
        leaks = {str(name): cells.array for name, cells in data.X.loc[:, is_leak].items()}
        return replace(data, X=data.X.loc[:, ~is_leak], beside=beside.assign(**leaks)).summed_up(list(leaks))
