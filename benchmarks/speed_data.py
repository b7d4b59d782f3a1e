"""The seeded data sets of the speed benchmark. Each maker returns X and y."""

import numpy as np


def gaussians(rows, features, share=0.5, distance=2.0):
    """Two unit Gaussians whose means are `distance` apart."""
    rng = np.random.default_rng(0)
    y = np.arange(rows) < round(rows * share)
    X = rng.normal(size=(rows, features))
    X[y] += distance / np.sqrt(features)
    order = rng.permutation(rows)
    return X[order], y[order]


def clusters(rows, features):
    """50 clusters, a thousand times narrower than their spread, each with both classes in it."""
    X, y = gaussians(rows, features)
    rng = np.random.default_rng(1)
    return X * 1e-3 + rng.normal(size=(50, features))[rng.integers(50, size=rows)], y


def small_integers(rows, features):
    """Every value is 0, 1 or 2."""
    X, y = gaussians(rows, features)
    return np.digitize(X, [-0.3, 0.7]).astype(float), y


def many_classes(rows, features, classes):
    """Unit Gaussians of equal size, any two of whose means are about 2 apart."""
    rng = np.random.default_rng(0)
    y = rng.permutation(rows) % classes
    X = rng.normal(size=(rows, features))
    return X + rng.normal(size=(classes, features))[y] * np.sqrt(2 / features), y


def unequal_scales(rows, features):
    X, y = gaussians(rows, features)
    return X * np.logspace(0, 6, features), y


def wavy_target(rows, features):
    """A numeric target: a slope, a wave and noise, on uniform features."""
    rng = np.random.default_rng(0)
    X = rng.random((rows, features))
    return X, X[:, 0] + np.sin(6 * X[:, -1]) / 2 + rng.normal(0, 0.2, rows)


HARD_SHAPES = {
    "50 tight clusters": clusters,
    "Small integers, full of ties": small_integers,
    "One class 100 times the size of the other": lambda rows, features: gaussians(
        rows, features, share=1 / 101
    ),
    "Separable classes": lambda rows, features: gaussians(rows, features, distance=12.0),
    "Features whose scales differ by 10⁶": unequal_scales,
}
