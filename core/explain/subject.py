"""The pair of classes that is being explained, and the data around it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from ..base.notices import Notice
from ..base.wording import listed
from ..data.encoding import Encoded, as_text, encode, read_column
from ..data.problem import Problem, check_settings, class_pairs, make_problem
from ..data.samples import MAX_REPEATED_ROWS, repeated_rows
from ..geometry.geometry import Geometry
from ..measures.compute import compute
from ..measures.summary import hardness_order

MAX_ROWS = 20_000
MAX_CLASSES_TO_SEARCH = 50


@dataclass(frozen=True, eq=False)
class Subject:
    encoded: Encoded
    pair: tuple[str, str]
    scale: str
    seed: int
    max_rows: int | None
    levels: dict[str, tuple[str, ...]]  # each coded feature's categories, in the order of their codes

    @cached_property
    def problem(self) -> Problem:
        return make_problem(self.encoded, *self.pair, self.scale, self.seed, self.max_rows)

    @cached_property
    def geometry(self) -> Geometry:
        return Geometry(self.problem)

    @cached_property
    def members(self) -> Ints:
        """All of the pair's rows in the encoded data, sampled or not."""
        codes = [self.encoded.classes.index(name) for name in self.pair]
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


def make_subject(
    X: Any,
    y: Any,
    pair: Sequence[object] | None = None,
    scale: str = "none",
    seed: int = 0,
    categories: str = "codes",
    max_rows: int | None = MAX_ROWS,
) -> Subject:
    check_settings(scale, seed, max_rows)
    encoded = encode(X, y, categories)
    chosen = _hardest_pair(encoded, scale, seed) if pair is None else named_pair(encoded.classes, pair)
    return Subject(encoded, chosen, scale, seed, max_rows, _levels(X, encoded))


def named_pair(classes: Sequence[str], pair: Sequence[object]) -> tuple[str, str]:
    names = sorted(map(as_text, pair)) if pd.api.types.is_list_like(pair) else []
    if len(names) != 2 or names[0] == names[1] or not set(names) <= set(classes):
        raise InputError(f"The pair must be two of the classes ({listed(list(classes))}), not {pair!r}.")
    return names[0], names[1]


def _hardest_pair(encoded: Encoded, scale: str, seed: int) -> tuple[str, str]:
    if len(encoded.classes) > MAX_CLASSES_TO_SEARCH:
        raise InputError(f"With more than {MAX_CLASSES_TO_SEARCH} classes, name the pair to explain.")
    pairs = class_pairs(encoded)
    if len(pairs) == 1:
        return pairs[0]
    problems = (make_problem(encoded, *pair, scale, seed, MAX_REPEATED_ROWS) for pair in pairs)
    values = pd.DataFrame(compute(Geometry(problem), ["L2", "N1", "N3"]) for problem in problems)
    return pairs[hardness_order(values)[0]]


def _levels(X: Any, encoded: Encoded) -> dict[str, tuple[str, ...]]:
    if not isinstance(X, pd.DataFrame):
        return {}
    coded = {
        name for name, is_category in zip(encoded.features, encoded.is_category, strict=True) if is_category
    }
    columns = (
        read_column(str(name), cells.iloc[encoded.rows]) for name, cells in X.items() if str(name) in coded
    )
    return {column.name: column.levels for column in columns if column.levels}
