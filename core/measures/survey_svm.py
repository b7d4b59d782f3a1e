"""The linear support vector machine, min ½‖w‖² + Σξ with y(w·x + b) + ξ ≥ 1 and ξ ≥ 0.

An interior-point method takes a few dozen steps of n·d² each. LIBSVM's time grows with n² or worse where the
classes overlap, and LIBLINEAR penalises b, which is another problem.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lu_factor, lu_solve

from ..base.arrays import Bools, Floats

_MOST_STEPS = 100
_GAP = 1e-10
_TO_BOUNDARY = 0.99


class Machine(NamedTuple):
    weights: Floats
    offset: float

    def margins(self, points: Floats, in_b: Bools) -> Floats:
        """The decision values, negative for a point on the wrong side."""
        return np.where(in_b, 1, -1) * (points @ self.weights + self.offset)


def fit_machine(points: Floats, in_b: Bools) -> Machine:
    rows, features = points.shape
    if features > rows:
        # The best w lies in the span of the rows.
        basis, triangle = np.linalg.qr(points.T)
        reduced = fit_machine(triangle.T, in_b)
        return Machine(basis @ reduced.weights, reduced.offset)
    solution = _solve(np.where(in_b, 1.0, -1.0)[:, None] * np.column_stack([points, np.ones(rows)]))
    return Machine(solution[:-1], float(solution[-1]))


def _solve(signed: Floats) -> Floats:
    """Mehrotra's method. `slacks` holds each margin's surplus and ξ, `prices` α and 1 − α."""
    rows, size = signed.shape
    plane, slacks, prices = np.zeros(size), np.ones((2, rows)), np.full((2, rows), 0.5)
    for _ in range(_MOST_STEPS):
        gap = float((slacks * prices).sum())
        if gap < _GAP * (1 + slacks[1].sum()):
            break
        system = _Newton(signed, plane, slacks, prices)
        _, slack_step, price_step = system.step(-slacks * prices)
        reach = _reach(slacks, slack_step, prices, price_step)
        predicted = float(((slacks + reach * slack_step) * (prices + reach * price_step)).sum())
        target = (predicted / gap) ** 3 * gap / slacks.size
        plane_step, slack_step, price_step = system.step(target - slacks * prices - slack_step * price_step)
        reach = _TO_BOUNDARY * _reach(slacks, slack_step, prices, price_step)
        plane, slacks, prices = (
            plane + reach * plane_step,
            slacks + reach * slack_step,
            prices + reach * price_step,
        )
    return plane


class _Newton:
    """The optimality conditions, linearised and reduced to one equation for each weight."""

    def __init__(self, signed: Floats, plane: Floats, slacks: Floats, prices: Floats) -> None:
        self._signed, self._slacks, self._prices = signed, slacks, prices
        penalised = np.append(np.ones(len(plane) - 1), 0.0)
        self._stationarity = penalised * plane - prices[0] @ signed
        self._shortfall = signed @ plane + slacks[1] - 1 - slacks[0]
        self._weights = 1 / (slacks / prices).sum(axis=0)
        weighted = signed * np.sqrt(self._weights)[:, None]
        normal = weighted.T @ weighted
        # Duplicate features leave directions that only the penalty holds, and rounding must not erase it.
        ridge = penalised + 1e-14 * normal.diagonal()
        self._factors = lu_factor(normal + np.diag(ridge), check_finite=False)

    def step(self, products: Floats) -> tuple[Floats, Floats, Floats]:
        """The move that changes each slack × price by `products`, to first order."""
        moved = products / self._prices
        wanted = moved[0] - moved[1] - self._shortfall
        plane_step = lu_solve(self._factors, (self._weights * wanted) @ self._signed - self._stationarity)
        alpha_step = self._weights * (wanted - self._signed @ plane_step)
        price_step = np.array([alpha_step, -alpha_step])
        return plane_step, moved - self._slacks / self._prices * price_step, price_step


def _reach(slacks: Floats, slack_step: Floats, prices: Floats, price_step: Floats) -> float:
    """How much of a step, at most all, keeps every slack and price from going negative."""
    return 1 / max(1.0, float((-slack_step / slacks).max()), float((-price_step / prices).max()))
