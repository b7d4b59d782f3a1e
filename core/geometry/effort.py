"""How long measuring should take: a cost model fitted to two overlapping Gaussian classes."""

import math
import time
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from ..base.threads import serial_blas, thread_count
from .mutual import MANY_FEATURES
from .table import fits_table

_PRODUCT_SECONDS = 2e-4  # of the matrix product below, on the machine that the model was fitted on
_SURVEY_SECONDS = 3e-9  # its Gower distances rule nothing out
_THREADED_SHARE = 0.85
_WORTH_THREADS = 0.02  # seconds


@lru_cache(maxsize=4096)
def step_seconds(rows: int, features: int) -> dict[str, float]:
    """Each part of one pair's geometry, on one thread of the model's machine."""
    features = max(features, 1)
    solver_steps = 3 + math.log2(rows) if rows > features else 2
    solver_step = 4e-5 + rows * (features + 8) * 6e-9 + rows * features * min(rows, features) * 5e-11
    plane = solver_steps * solver_step
    if fits_table(rows, features):
        per_entry = {"lists": (features + 20) * 7e-11, "tree": 2e-9, "interpolated": 3e-10, "balls": 7e-10}
        parts = {part: 1.5e-4 + rows**2 * seconds for part, seconds in per_entry.items()}
        return {"plane": plane, "votes": 5e-5, **parts}
    # With few features, boxes rule out most rows.
    compared = rows ** min(0.6 + 0.045 * features, 1)
    search = rows * (compared * (features + 6) * 7e-11 + features * 1e-7 + 7e-6)
    return {
        "plane": plane,
        "lists": 1e-3 + search * (0.6 if features > MANY_FEATURES else 1),
        "votes": 4e-4 + search * 0.02,
        "tree": 5e-4 + search * min(0.04 + 2 / features**2, 0.5),
        "interpolated": 1e-3 + search * min(5 / features, 0.35) + rows * features * 4e-8,
        "balls": 5e-4 + search * min(30 / features**2, 0.7),
    }


def pair_seconds(rows: int, features: int) -> float:
    return sum(step_seconds(rows, features).values())


def expected_seconds(rows_per_pair: Sequence[int], features: int, with_survey: bool = False) -> float:
    """For the twelve measures, and perhaps the survey's, on this machine, once the kernels are compiled."""
    threaded = 1 - _THREADED_SHARE + _THREADED_SHARE / thread_count()
    alone = (
        pair_seconds(rows, features) + with_survey * rows**2 * (features + 20) * _SURVEY_SECONDS
        for rows in rows_per_pair
    )
    return _slowness() * sum(seconds * threaded if seconds > _WORTH_THREADS else seconds for seconds in alone)


@cache
def _slowness() -> float:
    """How many times slower than the model's machine this one is, from a few milliseconds' trial."""
    queries, panel = np.ones((256, 21), dtype=np.float32), np.ones((21, 512), dtype=np.float32)
    scores, times = queries @ panel, []
    with serial_blas:
        for _ in range(20):
            start = time.perf_counter()
            np.dot(queries, panel, out=scores)
            times.append(time.perf_counter() - start)
    # Wider vector units speed the product up more than the rest of the work.
    return max(min(times) / _PRODUCT_SECONDS, 0.4)
