"""The pair of classes that is being explained, and the data around it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from ..base.notices import Notice
from ..base.wording import listed
from ..data.encoding import Encoded
from ..data.order import content_order
from ..data.problem import Problem, make_problem
from ..data.roles import Roles
from ..data.samples import leading, repeated_rows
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

    @cached_property
    def nameless(self) -> Problem:
        """The problem, unscaled, with its rows and its categories' codes in an order that no name decides."""
        coded, problem = self.encoded.coded or self.encoded, self.problem
        if not coded.levels:
            return replace(problem, points=problem.unscaled)
        order = content_order(coded)
        rows = np.random.default_rng(self.seed).permutation(order.rows[np.isin(order.rows, self.members)])
        in_b = self.encoded.labels == self.encoded.classes.index(self.names[1])
        rows = rows[leading(in_b[rows], len(problem.rows))]
        points = self.encoded.matrix[rows]
        for at in self.encoded.levels:
            points[:, at] = order.codes[at][rows]
        roles = Roles.of(self.encoded, rows)
        return replace(problem, points=points, unscaled=points, in_b=in_b[rows], rows=rows, roles=roles)

    @cached_property
    def geometry(self) -> Geometry:
        return Geometry(self.problem)

    @cached_property
    def members(self) -> Ints:
        """All of the pair's rows in the encoded data, sampled or not."""
        codes = [self.encoded.classes.index(name) for name in self.names]
        return np.flatnonzero(np.isin(self.encoded.labels, codes))

    @property
    def positions(self) -> Ints:
        """Where each of the problem's rows is in the caller's X."""
        return self.encoded.rows[self.problem.rows]

    def values(self, columns: Sequence[int]) -> Floats:
        """Features of the problem's rows in their own units."""
        return self.problem.unscaled[:, columns]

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
        roles, said = self.problem.roles, []
        if roles.subjects is not None:
            said.append("A subject's own rows are not its neighbours, and are held out or shuffled with it.")
        elif self.encoded.groups is not None:
            said.append("All rows of this pair are of one subject, so they are taken one by one.")
        if roles.time is not None:
            said.append("Held-out rows are the later ones, and shuffled labels keep their runs in time.")
        advice = "The twelve measures still take each row on its own, so they may look easier."
        return [Notice("explained-roles", "info", " ".join(said), advice, "explain")] if said else []
