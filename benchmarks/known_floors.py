"""Made-up problems whose floor is known, because each row's chance of each class is chosen."""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr
from scipy.stats import chi2, special_ortho_group

POPULATION = 100_000  # rows over which the floor is averaged


def plane(rng, size, turn):
    X = rng.normal(size=(size, len(turn)))
    return X, X @ turn[0]


def rare(rng, size, turn):
    X, side = plane(rng, size, turn)
    return X, side - 1.65


def ball(rng, size, turn):
    X = rng.normal(size=(size, len(turn)))
    return X, np.linalg.norm(X, axis=1) - chi2.median(len(turn)) ** 0.5


def turned_xor(rng, size, turn):
    X = rng.normal(size=(size, len(turn)))
    return X, (X @ turn[0]) * (X @ turn[1])


def checkerboard(rng, size, turn):
    X = rng.random((size, 2))
    return X, np.sin(np.pi * len(turn) * X).prod(axis=1)


def parity(rng, size, turn):
    X = rng.choice([-1.0, 1.0], (size, len(turn)))
    return X + rng.normal(size=X.shape) / 5, X.prod(axis=1)


# Each shape gives rows and their signed distance from the boundary. Its orders are the numbers of columns
# that matter, or of squares along the board.
SHAPES = {
    plane: (2, 5, 12),
    ball: (2, 4, 8),
    turned_xor: (2, 4, 8),
    checkerboard: (3, 4, 6),
    parity: (3, 4, 7),
    rare: (2, 5, 12),
}
# The share of labels that are flipped anywhere, and the blur of the boundary in standard deviations.
NOISES = {
    "none": (0, 0),
    "flips": (0.1, 0),
    "many flips": (0.22, 0),
    "blur": (0, 0.35),
    "much blur": (0, 0.9),
}
ROWS = {"few": (200, 300, 500), "many": (2_000, 3_000, 4_000)}
IDLE_COLUMNS = 8


class Problem(NamedTuple):
    name: tuple
    X: np.ndarray
    y: np.ndarray
    floor: float
    balanced_floor: float


def problem(shape, order, noise, rows, idle, seed):
    rng, (flips, blur) = np.random.default_rng(seed), NOISES[noise]
    X, side = shape(rng, POPULATION, special_ortho_group.rvs(order, random_state=rng))
    chance = ndtr(side / (blur * side.std())) if blur else 1.0 * (side > 0)
    # Flips at the full rate would make a rare class a common one.
    flips /= 10 if shape is rare else 1
    chance = flips + (1 - 2 * flips) * chance
    return Problem(
        (shape.__name__, order, noise, rows, idle),
        np.hstack([X[:rows], rng.normal(size=(rows, idle))]),
        (rng.random(rows) < chance[:rows]).astype(int),
        np.minimum(chance, 1 - chance).mean(),
        np.minimum(chance / chance.mean(), (1 - chance) / (1 - chance.mean())).mean() / 2,
    )


def problems(seed):
    """Each shape at each noise, with few rows and with many. The seed draws the rest."""
    rng = np.random.default_rng(seed)
    for shape, noise, sizes in product(SHAPES, NOISES, ROWS.values()):
        order, rows, idle = (int(rng.choice(each)) for each in (SHAPES[shape], sizes, (0, IDLE_COLUMNS)))
        yield problem(shape, order, noise, rows, idle, rng.integers(2**32))
