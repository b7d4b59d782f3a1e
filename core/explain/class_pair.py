"""The pair of classes that is being explained, and the data around it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.errors import InputError
from ..base.notices import Notice
from ..base.wording import listed
from ..data.encoding import Encoded
from ..data.problem import Problem, make_problem, scaled
from ..data.roles import Roles
from ..data.samples import leading, repeated_rows
from ..engine.table import Table, plain_table
from ..geometry.geometry import Geometry

MAX_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class ClassPair:
    encoded: Encoded
    names: tuple[str, str]
    scale: str
    seed: int
    max_rows: int | None
    metric: str = "error"
    leaks: tuple[str, ...] = ()  # suspected leaks, which may still be among the features
    findings: tuple[Notice, ...] = ()  # the diagnosis's doubts, which go with every answer

    @cached_property
    def levels(self) -> dict[str, tuple[str, ...]]:
        """Each coded feature's categories, in the order of their codes."""
        return {self.encoded.features[at]: levels for at, levels in self.encoded.levels.items()}

    @cached_property
    def problem(self) -> Problem:
        problem = make_problem(self.encoded, *self.names, self.scale, self.seed, self.max_rows)
        return replace(problem, roles=Roles.of(self.encoded, problem.rows))

    def problem_at(self, rows: Ints) -> Problem:
        cells, roles = self.encoded.matrix[rows], Roles.of(self.encoded, rows)
        points, in_b = scaled(cells, self.scale), self.in_b[rows]
        return replace(self.problem, points=points, unscaled=cells, in_b=in_b, rows=rows, roles=roles)

    @cached_property
    def table(self) -> Table:
        """As many rows as the problem has, as models take them. Its `places` are among the encoded rows."""
        own = taken(self.encoded, self.members)
        own = replace(
            own,
            labels=self.in_b[self.members].astype(np.intp),
            classes=self.names,
            features=tuple(map(str, range(len(own.features)))),
            is_category=np.isin(np.arange(len(own.features)), list(own.levels)),
        )
        table = plain_table(own, self.seed)
        if own.levels or own.gaps:
            table = table.take(leading(table.labels == 1, len(self.problem.rows)))
        else:  # The problem's own order is then free of names too.
            table = table.take(np.argsort(table.places)[np.searchsorted(self.members, self.problem.rows)])
        subjects, copies, time = Roles.of(self.encoded, places := self.members[table.places])
        return replace(table, places=places, groups=subjects, copies=copies, time=time)

    def inputs(self, features: Collection[str]) -> list[str]:
        """The table names its columns by their positions, since features may share a name."""
        wanted = set(features)
        return [str(at) for at, name in enumerate(self.encoded.features) if name in wanted]

    @cached_property
    def leaking(self) -> list[str]:
        """The features that are suspected leaks, or one-hot columns of those."""
        levels = tuple(f"{leak}=" for leak in self.leaks) if self.encoded.coded else ()
        return [name for name in self.encoded.features if name in self.leaks or name.startswith(levels)]

    @cached_property
    def in_b(self) -> Bools:
        """For every encoded row."""
        return np.asarray(self.encoded.labels == self.encoded.classes.index(self.names[1]))

    @cached_property
    def geometry(self) -> Geometry:
        return Geometry(self.problem)

    @cached_property
    def members(self) -> Ints:
        """All of the pair's rows in the encoded data, sampled or not."""
        return np.flatnonzero(self.in_b | (self.encoded.labels == self.encoded.classes.index(self.names[0])))

    @property
    def positions(self) -> Ints:
        """Where each of the problem's rows is in the caller's X."""
        return self.encoded.rows[self.problem.rows]

    def column(self, feature: object) -> int:
        features, name = self.encoded.features, str(feature)
        if name not in features:
            raise InputError(f"There is no feature {name!r}: choose from {listed(list(features))}.")
        if features.count(name) > 1:
            raise InputError(f"Several features are called {name!r}: rename them.")
        return features.index(name)

    def sampling(self) -> list[Notice]:
        """One notice for each limit on rows that applies."""
        whole, used, repeated = len(self.members), len(self.problem.points), repeated_rows(self.problem)
        notices = []
        if used < whole:
            message = f"This explanation is of a seeded stratified sample of {used:,} of {whole:,} rows."
            advice = "Rows outside it are not ranked; lift the limit on rows to include them."
            notices.append(Notice("explained-sample", "warning", message, advice, "explain"))
        if repeated < used:
            message = f"Spread, curve, chance and search use at most {repeated:,} of {whole:,} rows."
            advice = "Several measures depend on the number of rows, so compare values of equal size."
            notices.append(Notice("repeated-sample", "info", message, advice, "explain"))
        return notices

    def ties(self) -> list[Notice]:
        """How subjects and time are allowed for."""
        roles, noun, said = self.problem.roles, self.encoded.group_noun, []
        if roles.subjects is not None:
            said.append(f"A {noun}'s own rows are not its neighbours, and are held out or shuffled with it.")
        elif self.encoded.groups is not None:
            said.append(f"All rows of this pair are of one {noun}, so they are taken one by one.")
        if roles.time is not None:
            said.append("Held-out rows are the later ones, and shuffled labels keep their runs in time.")
        advice = "The twelve measures still take each row on its own, so they may look easier."
        return [Notice("explained-roles", "info", " ".join(said), advice, "explain")] if said else []


def taken(encoded: Encoded, rows: Ints) -> Encoded:
    per_row = ("matrix", "labels", "rows", "groups", "time", "content", "left_out", "families")
    parts = {name: cells[rows] for name in per_row if (cells := getattr(encoded, name)) is not None}
    gaps = {at: gap[rows] for at, gap in encoded.gaps.items() if gap[rows].any()}
    return replace(encoded, **parts, gaps=gaps, coded=None)
