"""From a problem's geometry to the values of the measures asked for."""

from collections.abc import Sequence

from ..geometry.geometry import Geometry
from ..progress import Progress, silent
from ..threads import serial_blas
from .paper import PAPER_FORMULAS


def compute(geometry: Geometry, names: Sequence[str], survey_progress: Progress = silent) -> dict[str, float]:
    with serial_blas:
        values = {name: PAPER_FORMULAS[name](geometry) for name in names if name in PAPER_FORMULAS}
        if others := [name for name in names if name not in values]:
            # Imported late: most runs ask for the twelve alone.
            from .survey import compute_survey

            values |= compute_survey(geometry.problem, others, survey_progress)
    return {name: values[name] for name in names}
