"""The same pair of classes with fewer features or rows, another scale, or its principal components."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Bools, Ints
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..base.threads import serial_blas
from ..base.wording import listed
from ..data.encoding import as_text
from ..data.problem import Problem, make_problem, problem_from, scaled
from ..geometry.geometry import Geometry
from ..measures.compute import pair_row
from .class_pair import ClassPair
from .gain import held_out
from .views import principal_scores


@dataclass(frozen=True)
class Change:
    """Applied in the order of the fields. None leaves a thing as it is."""

    rows: Sequence[int] | None = None
    within: Mapping[Any, Sequence[Any]] | None = None
    features: Sequence[Any] | None = None
    scale: str | None = None
    components: int | None = None

    def map_scale(self, scale: str) -> str:
        """The reference on which both ends of the arrow can stand.

        Where the two are not scaled alike, each is taken as a data set that came that way and is not scaled.
        """
        return scale if self.scale in (None, scale) and self.components is None else "none"


def what_if(pair: ClassPair, change: Change, progress: Progress = silent) -> pd.DataFrame:
    """The measures `before` and `after`, with the error of each on the same held-out rows.

    `unknown` counts the rows that were left out for having no value where `within` asks for one.
    """
    columns, scale = (
        _columns(pair, change.features),
        pair.scale if change.scale is None else change.scale,
    )
    chosen, (inside, unknown) = _chosen_rows(pair, change), _confined(pair, change)
    changed = _projected(problem_of(pair, np.intersect1d(chosen, inside), columns, scale), change.components)
    progress("Measuring the data as it is", 0.1)
    before = pair_row(pair.geometry)
    progress("Measuring the changed data", 0.35)
    ends = pd.DataFrame([before, pair_row(Geometry(changed))], index=["before", "after"])
    progress("Testing both on held-out rows", 0.6)
    problem = pair.problem
    is_inside = np.isin(problem.rows, inside)
    points = np.zeros((0, len(columns)))
    with serial_blas:
        if is_inside.any():
            points = scaled(problem.unscaled[np.ix_(is_inside, np.array(columns))], scale)
            points = points if change.components is None else principal_scores(points, change.components)
        judged = held_out(pair.geometry, is_inside, np.isin(problem.rows, chosen), points)
    return ends.assign(unknown=[0, len(np.intersect1d(chosen, unknown))], **judged)


def _projected(problem: Problem, components: int | None) -> Problem:
    if components is None:
        return problem
    most = min(problem.points.shape)
    if not isinstance(components, Integral) or not 1 <= components <= most:
        raise InputError(f"Choose from 1 to {most:,} principal components, not {components!r}.")
    with serial_blas:
        return problem_from(principal_scores(problem.points, components), problem.in_b, seed=problem.seed)


def problem_of(pair: ClassPair, rows: Ints, columns: Sequence[int], scale: str) -> Problem:
    """As `measure` would make it of just these rows and columns of the encoded data."""
    whole = pair.encoded
    present = {whole.classes[code] for code in np.unique(whole.labels[rows])}
    if len(present) < 2:
        left = f"Only rows of class {present.pop()!r} are" if present else "No rows are"
        raise InputError(f"{left} left, and a problem needs both classes.")
    encoded = replace(
        whole,
        matrix=whole.matrix[np.ix_(rows, np.array(columns))],
        labels=whole.labels[rows],
        features=tuple(whole.features[column] for column in columns),
        is_category=whole.is_category[list(columns)],
        rows=whole.rows[rows],
        levels={},
        gaps={},
        coded=None,
        groups=None if whole.groups is None else whole.groups[rows],
        time=None if whole.time is None else whole.time[rows],
    )
    return make_problem(encoded, *pair.names, scale, pair.seed, pair.max_rows)


def _columns(pair: ClassPair, features: Iterable[Any] | None) -> list[int]:
    if features is None:
        return list(range(len(pair.encoded.features)))
    columns = sorted({pair.column(name) for name in _listed(features)})
    if not columns:
        raise InputError("Keep at least one feature.")
    return columns


def _chosen_rows(pair: ClassPair, change: Change) -> Ints:
    rows = pair.members
    if change.rows is not None:
        positions = np.array(_listed(change.rows))
        if positions.size and (positions.dtype.kind not in "iu" or positions.min() < 0):
            raise InputError("rows must be positions in X, which are whole numbers from 0 up.")
        rows = rows[np.isin(pair.encoded.rows[rows], positions)]
    return rows


def _confined(pair: ClassPair, change: Change) -> tuple[Ints, Ints]:
    """The rows inside every range, and those of which that is unknown since a cell is missing."""
    if not isinstance(change.within, Mapping | None):
        raise InputError("within must map each feature to (low, high), or to a list of its categories.")
    rows, gaps = pair.members, pair.encoded.gaps
    possible, missing = np.ones(len(rows), bool), np.zeros(len(rows), bool)
    for feature, allowed in (change.within or {}).items():
        gap = gaps[at][rows] if (at := pair.column(feature)) in gaps else np.zeros(len(rows), bool)
        possible &= gap | _inside(pair, rows, str(feature), _listed(allowed))
        missing |= gap
    return rows[possible & ~missing], rows[possible & missing]


def _inside(pair: ClassPair, rows: Ints, feature: str, allowed: list[Any]) -> Bools:
    values = pair.encoded.matrix[rows, pair.column(feature)]
    is_range = len(allowed) == 2 and all(isinstance(end, Real | None) for end in allowed)
    if levels := pair.levels.get(feature):
        if not (unknown := [name for name in map(as_text, allowed) if name not in levels]):
            return np.isin(values, [levels.index(as_text(name)) for name in allowed])
        if not is_range:
            raise InputError(f"{feature!r} has no category {unknown[0]!r}: it has {listed(list(levels))}.")
    if not is_range:
        raise InputError(f"The range of {feature!r} must be two numbers, low and high; None leaves one open.")
    low, high = (
        open_end if end is None else end for end, open_end in zip(allowed, (-np.inf, np.inf), strict=True)
    )
    if not low <= high:
        raise InputError(
            f"The range of {feature!r} runs from {low:g} down to {high:g}: put the low end first."
        )
    return np.asarray((values >= low) & (values <= high))


def _listed(values: Any) -> list[Any]:
    return list(values) if pd.api.types.is_list_like(values) else [values]
