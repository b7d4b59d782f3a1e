"""An axis for a measure or a principal component, on which zeros and infinities keep a place.

Plotly's own log axes lose zeros, and most separable problems are zeros, so values are placed here.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...core.base.arrays import Floats
from ...core.measures.catalogue import CATALOGUE, symbol
from ...core.reference.projection import projection

# Of the axis's length: how far zero stands from the smallest value, and infinity from the largest.
GAP = 0.1
# The powers of ten that a log axis shows below 1. F2 reaches 10⁻¹⁰⁰, beside which 1% and 100% coincide.
DECADES = 6
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Axis:
    name: str
    log: bool
    low: float
    high: float
    has_zero: bool = False
    has_infinity: bool = False
    has_floor: bool = False

    @property
    def zero_at(self) -> float:
        # The floor's label is wider.
        return self.low - GAP * (1 + self.has_floor) * (self.high - self.low)

    @property
    def infinity_at(self) -> float:
        return self.high + GAP * (self.high - self.low)

    @property
    def ends(self) -> tuple[float, float]:
        return (
            self.zero_at if self.has_zero else self.low,
            self.infinity_at if self.has_infinity else self.high,
        )

    def place(self, values: ArrayLike) -> Floats:
        """Where the values lie. An undefined value goes to the edge too, and its tooltip says so."""
        given = np.asarray(values, dtype=float)
        placed = given
        if self.log:
            raised = np.maximum(given, 10.0**self.low) if self.has_floor else given
            placed = np.log10(raised, out=np.full(given.shape, self.zero_at), where=given > 0)
        return np.where(np.isfinite(given), placed, self.infinity_at).round(5)

    def ticks(self, most: int = 6) -> dict[str, Any]:
        """Tick settings for an axis or a colour bar."""
        if not (self.log or self.has_infinity):
            return {"nticks": most + 1}
        ticks = self._powers(most) if self.log else self._round_numbers(most)
        if self.has_floor:
            ticks = {at: text for at, text in ticks.items() if at - self.low > (self.high - self.low) / most}
            ticks[self.low] = f"≤{_power(int(self.low))}"
        if self.has_zero:
            ticks[self.zero_at] = "0"
        if self.has_infinity:
            ticks[self.infinity_at] = "∞"
        return {"tickvals": list(ticks), "ticktext": list(ticks.values())}

    def _powers(self, most: int) -> dict[float, str]:
        top = math.floor(self.high)
        step = max(1, math.ceil((top - self.low + 1) / max(most - self.has_zero - self.has_infinity, 2)))
        powers = range(top // step * step, math.ceil(self.low) - 1, -step)
        return {exponent: _power(exponent) for exponent in powers}

    def _round_numbers(self, most: int) -> dict[float, str]:
        rough = (self.high - self.low) / max(most - 1, 2)
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
        steps = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return {count * step: f"{count * step:g}" for count in steps}


def _power(exponent: int) -> str:
    return f"{10.0**exponent:g}" if -3 < exponent < 4 else f"10{str(exponent).translate(SUPERSCRIPTS)}"


def axis_for(name: str, values: ArrayLike, log: bool = True) -> Axis:
    """Fitted to the values. With `log`, a measure that is best seen on a log axis gets one."""
    given = np.asarray(values, dtype=float)
    finite = given[np.isfinite(given)]
    log = log and name in CATALOGUE and CATALOGUE[name].log
    span = np.log10(finite[finite > 0]) if log else finite
    low, high = (float(span.min()), float(span.max())) if span.size else (0.0, 1.0)
    floor = min(0, math.ceil(high)) - DECADES if log else -math.inf
    return Axis(
        name,
        log,
        max(low, floor),
        high if high > low else low + 1,
        log and bool((finite <= 0).any()),
        finite.size < given.size,
        low < floor,
    )


def axis_title(name: str, scale: str, log: bool = False) -> str:
    if name in CATALOGUE:
        return f"{symbol(name)} · {CATALOGUE[name].title}" + (" (log)" if log else "")
    share = projection(scale).variance_shares[name]
    said = f"({name}, {share:.0%} of variance)"
    return {"PC1": f"Main axis {said} · harder →", "PC2": f"Second axis {said}"}.get(
        name, f"Further axis {said}"
    )
