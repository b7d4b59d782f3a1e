"""Seeded problems that are awkward for the engine. Each takes a generator and a number of rows."""

import numpy as np


def labels(rng, rows, share=0.5):
    return rng.permutation(rows) < max(round(rows * share), 1)


def gaussians(rng, rows, features=5, apart=1.0, share=0.5):
    y = labels(rng, rows, share)
    return rng.normal(size=(rows, features)) + apart * y[:, None] / np.sqrt(features), y


def integers(rng, rows, features, levels):
    return rng.integers(levels, size=(rows, features)).astype(float), labels(rng, rows)


def clusters(rng, rows, count, width, features=4):
    X, y = gaussians(rng, rows, features)
    return X * width + rng.normal(size=(count, features))[rng.integers(count, size=rows)], y


def changed(problem, change):
    return change(problem[0]), problem[1]


def far_outlier(rng, rows):
    X, y = gaussians(rng, rows)
    X[0] = 1e12
    return X, y


def shells(rng, rows):
    """A few centres, each with many rows whose distances from it differ in the eighth digit."""
    directions = rng.normal(size=(rows, 30))
    X = directions / np.linalg.norm(directions, axis=1, keepdims=True) * (1 + 1e-7 * rng.random((rows, 1)))
    X[:3] = 0
    X[:, 0] += 10 * (np.arange(rows) % 3)
    return X, labels(rng, rows)


def one_close_pair(rng, rows):
    X, y = gaussians(rng, rows, 2, apart=12)
    X[y.argmax()] = X[y.argmin()] + 1e-3
    return X, y


# The optimal plane of these is unique, or separates, so that L2 and L3 do not depend on the solver.
CONTINUOUS = {
    "line": lambda rng, rows: gaussians(rng, rows, 1),
    "plane": lambda rng, rows: gaussians(rng, rows, 2),
    "twenty features": lambda rng, rows: gaussians(rng, rows, 20),
    "separable": lambda rng, rows: gaussians(rng, rows, 3, apart=12),
    "imbalanced": lambda rng, rows: gaussians(rng, rows, apart=3, share=0.02),
    "wide": lambda rng, rows: gaussians(rng, rows // 10, 300),
    "one close pair": one_close_pair,
    "unequal scales": lambda rng, rows: changed(gaussians(rng, rows), lambda X: X * np.logspace(0, 6, 5)),
    "large offset": lambda rng, rows: changed(gaussians(rng, rows), lambda X: X + 1e8),
    "repeated features": lambda rng, rows: changed(gaussians(rng, rows), lambda X: np.c_[X, X, X.sum(1)]),
}

DISCRETE = {
    "few distinct rows": lambda rng, rows: integers(rng, rows, 2, 3),
    "lattice": lambda rng, rows: integers(rng, rows, 2, 30),
    "bits": lambda rng, rows: integers(rng, rows, 12, 2),
    "tenths": lambda rng, rows: changed(integers(rng, rows, 4, 6), lambda X: X / 10 + 4.3),
    "all equally far": lambda rng, rows: (np.eye(rows // 5), labels(rng, rows // 5)),
    "wide with twins": lambda rng, rows: changed(integers(rng, 20, 50, 3), lambda X: np.r_[X[:10], X[:10]]),
}

FOOLING_FLOAT32 = {
    "two specks": lambda rng, rows: clusters(rng, rows, 2, 1e-9),
    "many specks": lambda rng, rows: clusters(rng, rows, 40, 1e-6, features=12),
    "far outlier": far_outlier,
    "shells": shells,
    "jittered lattice": lambda rng, rows: changed(
        integers(rng, rows, 3, 8), lambda X: X + 1e-8 * rng.normal(size=X.shape)
    ),
    "steps of a million": lambda rng, rows: changed(integers(rng, rows, 3, 40), lambda X: X * [1e6, 1, 1e-3]),
    "beyond float32": lambda rng, rows: changed(gaussians(rng, rows), lambda X: X * 1e60),
    "below float32": lambda rng, rows: changed(gaussians(rng, rows), lambda X: X * 1e-60),
    "vanishing squares": lambda rng, rows: changed(
        gaussians(rng, rows), lambda X: np.c_[X * 1e-22, np.arange(rows) % 2]
    ),
    "last digits": lambda rng, rows: changed(integers(rng, rows, 3, 12), lambda X: X + 2.0**52),
}
