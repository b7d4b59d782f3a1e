"""Regression's twelve measures, straight from their definitions, of rows that are scaled and in order."""

import math

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import rankdata, spearmanr
from sklearn.linear_model import LinearRegression


def rho(x, y):
    return spearmanr(x, y).statistic if np.ptp(x) and np.ptp(y) else 0.0


def removed_share(x, y, batch):
    rows = len(y)
    y = -y if rho(x, y) < -1e-14 else y
    while len(y) and rho(x, y) <= 0.9 + 1e-12:
        worst = np.argsort(-np.abs(rankdata(x) - rankdata(y)), kind="stable")[:batch]
        x, y = np.delete(x, worst), np.delete(y, worst)
    return 1 - len(y) / rows


def left_share(X, y):
    rows = len(y)
    while X.size:
        best = np.argmax([round(abs(rho(x, y)), 12) for x in X.T])
        x = X[:, best]
        line = np.polyval(np.polyfit(x, y, 1), x) if np.ptp(x) else y.mean()
        far = np.abs(y - line) > 0.1 + 1e-12
        X, y = np.delete(X, best, axis=1)[far], y[far]
    return len(y) / rows


def tree_gaps(X, y):
    """Kruskal's method over the first row at each point, and a chain through each point's copies."""
    copies = {}
    for row, point in enumerate(X):
        copies.setdefault(tuple(point), []).append(row)
    total = sum(np.abs(np.diff(y[rows])).sum() for rows in copies.values())
    firsts = [rows[0] for rows in copies.values()]
    ones, others = np.triu_indices(len(firsts), 1)
    order = np.argsort(cdist(X[firsts], X[firsts])[ones, others].round(10), kind="stable")
    part = list(range(len(firsts)))
    for one, other in zip(ones[order].tolist(), others[order].tolist(), strict=True):
        if part[one] != part[other]:
            part = [part[one] if each == part[other] else each for each in part]
            total += abs(y[firsts[one]] - y[firsts[other]])
    return total


def nearest_error(distances, truths, y):
    nearest = distances <= distances.min(axis=1, keepdims=True) * (1 + 1e-9)
    return np.mean([np.mean((y[tied] - truth) ** 2) for tied, truth in zip(nearest, truths, strict=True)])


def obvious_measures(X, y, seed=0):
    rows, features = X.shape
    strengths = [abs(rho(x, y)) for x in X.T]
    plane, order = LinearRegression().fit(X, y), np.argsort(y, kind="stable")
    a, b, t = order[:-1], order[1:], np.random.default_rng([seed, 1]).random(rows - 1)
    new_X, new_y = X[a] + t[:, None] * (X[b] - X[a]), y[a] + t * (y[b] - y[a])
    values = {
        "C1": max(strengths),
        "C2": np.mean(strengths),
        "C3": min(removed_share(x, y, math.ceil(rows / 200)) for x in X.T),
        "C4": left_share(X, y),
        "L1": np.mean(np.abs(y - plane.predict(X))),
        "L2": np.mean((y - plane.predict(X)) ** 2),
        "L3": np.mean((new_y - plane.predict(new_X)) ** 2),
        "S1": tree_gaps(X, y) / rows,
        "S2": sum(math.dist(X[i], X[j]) for i, j in zip(a, b, strict=True)) / rows,
        "S3": nearest_error(cdist(X, X) + np.diag(np.full(rows, np.inf)), y, y),
        "S4": nearest_error(cdist(new_X, X), new_y, y),
        "T2": rows / features,
    }
    return {f"regression_{name}": value for name, value in values.items()}
