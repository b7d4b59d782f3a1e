"""How much the measures move with the rows that happen to be in the data, and with their number."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..data.problem import Problem
from ..data.samples import drawn, repeated_rows
from ..geometry.geometry import Geometry
from ..measures.compute import pair_row

SPREAD_SHARE = 0.8
SPREAD_REPEATS = 30
CURVE_REPEATS = 8
CURVE_SIZES = 7
MAX_REPEATS = 1_000
MIN_ROWS = 5
_SMALLEST_SAMPLE = 10
_SPREAD_STREAM, _CURVE_STREAM = 12, 13


def spread(problem: Problem, repeats: int = SPREAD_REPEATS, progress: Progress = silent) -> pd.DataFrame:
    """The measures of subsamples of 80% of the rows, one line each. It is not a confidence interval."""
    _check(problem, repeats)
    size = min(round(SPREAD_SHARE * len(problem.points)), repeated_rows(problem))
    return _measure_samples(problem, [size] * repeats, _SPREAD_STREAM, progress)


def curve(problem: Problem, repeats: int = CURVE_REPEATS, progress: Progress = silent) -> pd.DataFrame:
    """The measures of subsamples of growing size, one line each."""
    _check(problem, repeats)
    largest = repeated_rows(problem)
    steps = np.unique(np.geomspace(min(_SMALLEST_SAMPLE, largest - 1), largest, CURVE_SIZES).round())
    # There is only one sample of all the rows.
    sizes = [int(size) for size in steps for _ in range(1 if size == len(problem.points) else repeats)]
    return _measure_samples(problem, sizes, _CURVE_STREAM, progress)


def middle_range(values: "pd.Series[float]") -> tuple[float, float]:
    """The 5th and 95th percentiles, as values that occurred: infinite ones cannot be interpolated."""
    return float(values.quantile(0.05, "lower")), float(values.quantile(0.95, "higher"))


def _check(problem: Problem, repeats: int) -> None:
    if not isinstance(repeats, Integral) or not 1 <= repeats <= MAX_REPEATS:
        raise InputError(f"repeats must be a whole number from 1 to {MAX_REPEATS:,}, not {repeats!r}.")
    if len(problem.points) < MIN_ROWS:
        raise InputError(f"Subsamples need a pair of classes with at least {MIN_ROWS} rows.")


def _measure_samples(problem: Problem, sizes: Sequence[int], stream: int, progress: Progress) -> pd.DataFrame:
    rng = np.random.default_rng([problem.seed, stream])
    lines = []
    for at, size in enumerate(sizes):
        progress(f"Subsample {at + 1} of {len(sizes)}", sum(sizes[:at]) / sum(sizes))
        sample = problem if size == len(problem.points) else drawn(problem, size, rng)
        lines.append(pair_row(Geometry(sample)))
    return pd.DataFrame(lines)
