"""The twelve measures, written straight from their definitions with full distance matrices.

It shares with the product only what the definitions leave to the seed: the rows' order and the interpolated
points. Nothing here should ever be made fast.
"""

import math

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from scipy.spatial.distance import cdist

TIE = 1e-9


def twelve(points, in_b, interpolated):
    return {
        **feature_measures(points, in_b),
        **linear_measures(points, in_b, interpolated),
        **distance_measures(points, in_b, interpolated),
        "T2": points.shape[0] / points.shape[1],
    }


def feature_measures(points, in_b):
    ratios, volume, efficiencies = [0], 1, [0]
    for column in (points - points.min(axis=0)).T:
        a, b = column[~in_b], column[in_b]
        if np.ptp(column) == 0:
            continue
        both_constant = np.ptp(a) == np.ptp(b) == 0
        ratios.append(math.inf if both_constant else (a.mean() - b.mean()) ** 2 / (a.var() + b.var()))
        low, high = max(a.min(), b.min()), min(a.max(), b.max())
        volume *= max(high - low, 0) / np.ptp(column)
        efficiencies.append(np.mean([not low <= value <= high for value in column]))
    return {"F1": max(ratios), "F2": volume, "F3": max(efficiencies)}


def smith(points, in_b):
    """The least sum of slacks and its decision function, by HiGHS on the program as Smith wrote it."""
    count = len(points)
    spread = np.where(np.ptp(points, axis=0) > 0, (points - points[0]).std(axis=0), 1)

    def design(some):
        return np.column_stack([(some - np.median(points, axis=0)) / spread, np.ones(len(some))])

    rows = design(points) * np.where(in_b, 1, -1)[:, None]
    size = rows.shape[1]
    found = linprog(
        np.r_[np.zeros(size), np.ones(count)],
        A_ub=-sparse.hstack([sparse.csr_array(rows), sparse.eye_array(count)]),
        b_ub=-np.ones(count),
        bounds=[(None, None)] * size + [(0, None)] * count,
    )
    assert found.success, found.message
    return (found.fun if found.fun > 1 else 0), lambda some: design(some) @ found.x[:size]


def linear_measures(points, in_b, interpolated):
    slack, decision = smith(points, in_b)

    def error(some):
        values = decision(some)
        return np.where(abs(values) <= 1e-6, 0.5, (values > 0) != in_b).mean()

    diagonal = np.linalg.norm(np.ptp(points, axis=0))
    return {"L1": ratio(slack / len(points), diagonal), "L2": error(points), "L3": error(interpolated)}


def distance_measures(points, in_b, interpolated):
    hostile = in_b[:, None] != in_b
    distance = cdist(points, points)
    to_others = distance + np.diag(np.full(len(points), np.inf))
    to_friend, to_enemy = nearest(to_others, ~hostile), nearest(to_others, hostile)
    to_friend = to_friend[np.isfinite(to_friend)]
    boundary = {row for edge in spanning_tree(points) if hostile[edge] for row in edge}
    return {
        "N1": len(boundary) / len(points),
        "N2": ratio(to_friend.mean() if to_friend.size else 0, to_enemy.mean()),
        "N3": votes(to_others, hostile).mean(),
        "N4": votes(cdist(interpolated, points), hostile).mean(),
        "T1": retained(distance, hostile).mean(),
    }


def nearest(distance, allowed):
    return np.where(allowed, distance, np.inf).min(axis=1)


def votes(distance, hostile):
    tied = distance <= distance.min(axis=1, keepdims=True) * (1 + TIE)
    return (tied & hostile).sum(axis=1) / tied.sum(axis=1)


def spanning_tree(points):
    """Kruskal's method. Squared lengths are rounded to 30 bits, and equal ones go in order of their rows."""
    lower, higher = np.triu_indices(len(points), 1)
    fraction, exponent = np.frexp(cdist(points, points, "sqeuclidean")[lower, higher])
    lengths = np.ldexp(np.floor(fraction * 2**30 + 0.5), exponent - 30)
    order = np.argsort(lengths, kind="stable")
    component, edges = list(range(len(points))), []
    for i, j in zip(lower[order].tolist(), higher[order].tolist(), strict=True):
        if component[i] != component[j]:
            component = [component[j] if own == component[i] else own for own in component]
            edges.append((i, j))
    return sorted(edges)


def retained(distance, hostile):
    gaps = distance[hostile & (distance > 0)]
    if not gaps.size:
        return np.ones(len(distance), dtype=bool)
    step = 0.55 * gaps.min()
    order = np.maximum(np.floor(nearest(distance, hostile) / step * (1 + TIE)) - 1, 0)
    return ~(~hostile & (distance < (order - order[:, None]) * step * (1 - TIE))).any(axis=1)


def ratio(above, below):
    if below == 0:
        return math.inf if above else math.nan
    return above / below
