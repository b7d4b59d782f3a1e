"""The same pair of classes with fewer features or rows, another scale, or its principal components."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Bools, Floats, Ints
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..base.threads import serial_blas
from ..base.wording import listed
from ..data.encoding import as_text
from ..data.problem import Problem, make_problem, problem_from
from ..engine.table import Table
from ..geometry.geometry import Geometry
from ..measures.compute import pair_row
from .class_pair import ClassPair, taken
from .gain import held_out
from .judging import coded_points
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
    """The measures `before` and `after`, with the score of each on the same held-out rows.

    `unknown` counts the rows that were left out for having no value where `within` asks for one.
    """
    features, scale = _features(pair, change.features), pair.scale if change.scale is None else change.scale
    chosen, (inside, unknown) = _chosen_rows(pair, change), _confined(pair, change)
    changed = _projected(problem_of(pair, np.intersect1d(chosen, inside), features, scale), change.components)
    progress("Measuring the data as it is", 0.1)
    before = pair_row(pair.geometry)
    progress("Measuring the changed data", 0.35)
    ends = pd.DataFrame([before, pair_row(Geometry(changed))], index=["before", "after"])
    progress("Testing both on held-out rows", 0.6)

    def changed_points(*tables: Table) -> Floats:
        points = coded_points(scale, *(each.only(pair.inputs(features)) for each in tables))
        return points if change.components is None else principal_scores(points, change.components)

    places = pair.table.places
    judged = held_out(pair, np.isin(places, inside), np.isin(places, chosen), changed_points)
    unknown = np.intersect1d(np.intersect1d(chosen, unknown), pair.members)
    leaks = [len(pair.leaking), len(set(pair.leaking) & set(features))]
    return ends.assign(unknown=[0, len(unknown)], **judged, leaks=leaks)


def _projected(problem: Problem, components: int | None) -> Problem:
    if components is None:
        return problem
    most = min(problem.points.shape)
    if not isinstance(components, Integral) or not 1 <= components <= most:
        raise InputError(f"Choose from 1 to {most:,} principal components, not {components!r}.")
    with serial_blas:
        return problem_from(principal_scores(problem.points, components), problem.in_b, seed=problem.seed)


def problem_of(pair: ClassPair, rows: Ints, features: Collection[str], scale: str) -> Problem:
    """As `measure` would make it of a file with just these rows and features, filled and numbered anew."""
    part = taken(pair.encoded.coded or pair.encoded, rows)
    present = {part.classes[code] for code in np.unique(part.labels)} & set(pair.names)
    if len(present) < 2:
        left = f"Only rows of class {present.pop()!r} are" if present else "No rows are"
        raise InputError(f"{left} left, and a problem needs both classes.")
    for at, gap in part.gaps.items():
        if not gap.all():
            part.matrix[:, at] = part.column(at).filled().values
    if pair.encoded.coded:
        part = part.one_hot()
    for at in part.levels:
        part.matrix[:, at] = np.unique(part.matrix[:, at], return_inverse=True)[1]
    wanted, empty = set(features), {at for at, gap in part.gaps.items() if gap.all()}
    asked = [at for at, name in enumerate(part.features) if name in wanted]
    if not (kept := [at for at in asked if at not in empty] or asked):
        raise InputError("None of these features occurs in the rows that are left.")
    part = replace(part, matrix=part.matrix.take(kept, axis=1), is_category=part.is_category[kept])
    return make_problem(part, *pair.names, scale, pair.seed, pair.max_rows)


def _features(pair: ClassPair, features: Iterable[Any] | None) -> Sequence[str]:
    names = pair.encoded.features
    if not (kept := names if features is None else [names[pair.column(name)] for name in _listed(features)]):
        raise InputError("Keep at least one feature.")
    return kept


def _chosen_rows(pair: ClassPair, change: Change) -> Ints:
    if change.rows is None:
        return np.arange(len(pair.encoded.rows))
    positions = np.array(_listed(change.rows))
    if positions.size and (positions.dtype.kind not in "iu" or positions.min() < 0):
        raise InputError("rows must be positions in X, which are whole numbers from 0 up.")
    return np.flatnonzero(np.isin(pair.encoded.rows, positions))


def _confined(pair: ClassPair, change: Change) -> tuple[Ints, Ints]:
    """The rows of any class inside every range, and those where a missing cell leaves that unknown."""
    if not isinstance(change.within, Mapping | None):
        raise InputError("within must map each feature to (low, high), or to a list of its categories.")
    rows, gaps = np.arange(len(pair.encoded.rows)), pair.encoded.gaps
    possible, missing = np.ones(len(rows), bool), np.zeros(len(rows), bool)
    for feature, allowed in (change.within or {}).items():
        gap = gaps[at] if (at := pair.column(feature)) in gaps else np.zeros(len(rows), bool)
        possible &= gap | _inside(pair, str(feature), _listed(allowed))
        missing |= gap
    return rows[possible & ~missing], rows[possible & missing]


def _inside(pair: ClassPair, feature: str, allowed: list[Any]) -> Bools:
    values = pair.encoded.matrix[:, pair.column(feature)]
    is_range = len(allowed) == 2 and all(isinstance(end, Real | None) for end in allowed)
    if levels := pair.levels.get(feature):
        if not (unknown := [name for name in map(as_text, allowed) if name not in levels]):
            return np.isin(values, [levels.index(as_text(name)) for name in allowed])
        if not is_range:
            raise InputError(f"{feature!r} has no category {unknown[0]!r}: it has {listed(list(levels))}.")
    if not is_range:
        raise InputError(f"The range of {feature!r} must be two numbers, low and high; None leaves one open.")
    low, high = -np.inf if allowed[0] is None else allowed[0], np.inf if allowed[1] is None else allowed[1]
    if not low <= high:
        raise InputError(
            f"The range of {feature!r} runs from {low:g} down to {high:g}: put the low end first."
        )
    return np.asarray((values >= low) & (values <= high))


def _listed(values: Any) -> list[Any]:
    return list(values) if pd.api.types.is_list_like(values) else [values]
