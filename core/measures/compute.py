"""From a problem's geometry to the values of the measures asked for."""

from collections.abc import Sequence
from typing import Any

from ..base.progress import Progress, silent
from ..base.threads import serial_blas
from ..geometry.geometry import Geometry
from .catalogue import FINITE_F1, PAPER
from .paper import PAPER_FORMULAS

Row = dict[str, Any]


def compute(geometry: Geometry, names: Sequence[str], survey_progress: Progress = silent) -> dict[str, float]:
    with serial_blas:
        values = {name: PAPER_FORMULAS[name](geometry) for name in names if name in PAPER_FORMULAS}
        if others := [name for name in names if name not in values]:
            # Imported late: most runs ask for the twelve alone.
            from .survey import compute_survey

            values |= compute_survey(geometry.problem, others, survey_progress)
    return {name: values[name] for name in names}


def pair_row(geometry: Geometry, names: Sequence[str] = PAPER, survey_progress: Progress = silent) -> Row:
    """A pair's size, whether it is separable, its measures, and the F1 that the map takes."""
    return _row(geometry, compute(geometry, names, survey_progress))


def paper_rows(geometries: Sequence[Geometry], names: Sequence[str]) -> list[Row]:
    """Of several small pairs, a measure at a time: its code then stays in the processor's cache."""
    with serial_blas:
        columns = {name: list(map(PAPER_FORMULAS[name], geometries)) for name in names}
    return [_row(each, {name: columns[name][at] for name in names}) for at, each in enumerate(geometries)]


def _row(geometry: Geometry, values: dict[str, float]) -> Row:
    rows, features = geometry.problem.points.shape
    facts = {"rows": rows, "features": features, "separable": geometry.plane.separable}
    return facts | values | {FINITE_F1: geometry.features.finite_fisher}
