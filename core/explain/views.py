"""Two coordinates for each row, by which to look at the data itself."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.utils.extmath import randomized_svd

from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.threads import serial_blas
from .class_pair import ClassPair
from .rows import plane_distance
from .search import best_pair

_EXACT_UP_TO = 500  # rows or features; beyond both, a full decomposition takes too long


def view(pair: ClassPair, axes: str | Sequence[object] = "best") -> pd.DataFrame:
    """Two columns, named for what they show, and indexed by each row's position in X."""
    with serial_blas:
        if not isinstance(axes, str) and pd.api.types.is_list_like(axes) and len(axes) == 2:
            names, places = _features(pair, [pair.column(name) for name in axes])
        elif axes == "best":
            names, places = _features(pair, best_pair(pair))
        elif axes == "pca":
            names, places = ["Component 1", "Component 2"], principal_scores(pair.problem.points, 2)
        elif axes == "plane":
            names, places = ["Distance from the plane", "Widest direction along the plane"], _by_plane(pair)
        else:
            raise InputError(f'axes must be "best", "pca", "plane" or two features, not {axes!r}.')
    return pd.DataFrame(places, index=pd.Index(pair.positions, name="position"), columns=names)


def principal_scores(points: Floats, count: int) -> Floats:
    """The points on their first principal components. Those that the data does not have are 0."""
    centred = points - points.mean(axis=0)
    if min(centred.shape) <= _EXACT_UP_TO:
        _, sizes, directions = np.linalg.svd(centred, full_matrices=False)
    else:
        _, sizes, directions = randomized_svd(centred, count, random_state=0)
    directions = directions[:count][sizes[:count] > 1e-12 * sizes[0]]
    directions *= np.where(directions.max(axis=1) + directions.min(axis=1) < 0, -1, 1)[:, None]
    # Unlike a matrix product, this rounds every row alike, so that equal rows stay equal.
    scores = np.einsum("ij,kj->ik", centred, directions)
    return np.pad(scores, [(0, 0), (0, count - len(directions))])


def _features(pair: ClassPair, columns: Sequence[int]) -> tuple[list[str], Floats]:
    return [pair.encoded.features[column] for column in columns], pair.problem.unscaled[:, columns]


def _by_plane(pair: ClassPair) -> Floats:
    points, distance = pair.problem.points, plane_distance(pair.geometry)
    if np.isnan(distance).all():
        raise InputError("No plane does better than putting all rows on one side, so it has no axis to show.")
    normal = pair.geometry.plane.weights / math.hypot(*pair.geometry.plane.weights)
    along = principal_scores(points - np.outer(distance, normal), 1) if len(normal) > 1 else 0 * points
    return np.column_stack([distance, along])
