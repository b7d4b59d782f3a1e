"""The survey's measures written straight from their definitions, on a full distance matrix."""

import numpy as np


def gower(points, is_category, queries=None):
    queries = points if queries is None else queries
    span = np.ptp(points, axis=0)
    gaps = np.abs(queries[:, None] - points[None])
    # Rounded, so that distances which are equal on paper are equal here.
    return np.where(is_category, gaps > 0, gaps / np.where(span > 0, span, 1)).mean(axis=2).round(12)


def vote_error(distance, hostile):
    tied = distance == distance.min(axis=1, keepdims=True)
    return ((tied & hostile).sum(axis=1) / tied.sum(axis=1)).mean()


def boundary_share(distance, y):
    n = len(y)
    group, touched = list(range(n)), set()
    edges = sorted((distance[i, j], i, j) for j in range(n) for i in range(j))
    for _, i, j in edges:
        if group[i] != group[j]:
            group = [group[i] if g == group[j] else g for g in group]
            touched |= {i, j} if y[i] != y[j] else set()
    return len(touched) / n


def ball_share(distance, y):
    to_enemies = np.where(y[:, None] != y, distance, np.inf)
    enemy, reach = to_enemies.argmin(axis=1), to_enemies.min(axis=1)

    def radius(i):
        return reach[i] / 2 if reach[enemy[i]] == reach[i] else reach[i] - radius(enemy[i])

    covers = distance < np.array([radius(i) for i in range(len(y))])[:, None] - 1e-11
    np.fill_diagonal(covers, True)
    uncovered, kept = np.ones(len(y), dtype=bool), 0
    while uncovered.any():
        uncovered &= ~covers[((covers & uncovered).sum(axis=1) * uncovered).argmax()]
        kept += 1
    return kept / len(y)


def graph_measures(distance, y, lose_zero_edges=False):
    n = len(y)
    joined = np.zeros((n, n), dtype=bool)
    for i in range(n):
        nearest = [j for j in np.argsort(distance[i], kind="stable") if j != i][: n * 15 // 100]
        joined[i, nearest] = y[nearest] == y[i]
    edges = ((joined | joined.T) & ((distance > 0) | (not lose_zero_edges))).astype(float)
    paths = (edges @ edges).sum() - edges.sum()
    values, vectors = np.linalg.eigh(edges * distance)
    hubs = np.abs(vectors[:, -1])
    measures = {
        "survey_Density": 1 - edges.sum() / (n * (n - 1)),
        "survey_ClsCoef": 1 - np.trace(edges @ edges @ edges) / paths if paths else 1,
    }
    if values[-1] - values[-2] > 1e-6:
        measures["survey_Hubs"] = 1 - (hubs / hubs.max()).mean()
    return measures


def distance_measures(points, y, is_category):
    distance, hostile = gower(points, is_category), y[:, None] != y
    others = distance + np.diag(np.full(len(y), np.inf))
    to_enemy = np.where(hostile, distance, np.inf).min(axis=1)
    to_friend = np.where(hostile, np.inf, others).min(axis=1)
    friend = to_friend[np.isfinite(to_friend)].mean()
    return {
        "survey_N1": boundary_share(distance, y),
        "survey_N2": friend / (friend + to_enemy.mean()) if friend + to_enemy.mean() else np.nan,
        "survey_N3": vote_error(others, hostile),
        "survey_T1": ball_share(distance, y),
        "survey_LSC": 1 - (distance < to_enemy[:, None]).mean(),
        **graph_measures(distance, y),
    }
