"""From a problem's geometry to the values of the measures asked for."""

from collections.abc import Iterable

from ..geometry.geometry import Geometry
from ..threads import serial_blas
from .paper import PAPER_FORMULAS

FORMULAS = {**PAPER_FORMULAS}


def compute(geometry: Geometry, names: Iterable[str]) -> dict[str, float]:
    with serial_blas:
        return {name: FORMULAS[name](geometry) for name in names}
