"""The paper's case studies and the noise problems, each as a table of measures in the order of its path."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from sklearn.datasets import load_iris

from ..base.wording import counted
from ..data.dataset import Dataset
from ..data.problem import problem_from
from ..geometry.geometry import Geometry
from ..measures.catalogue import PAPER
from ..measures.compute import compute
from ..measures.profile import Settings, measure
from ..reference.projection import projection
from ..reference.tables import reference
from .once import once
from .recipe import ShapeRows

GAUSSIAN_MEANS = range(100)
GAUSSIAN_ROWS = 100
GAUSSIAN_SPREAD = 30


def gaussian_sample(m: int) -> ShapeRows:
    """One feature, around −m and +m. Both classes use the same draws, so at m = 0 they coincide."""
    draws = np.random.default_rng(0).normal(0, GAUSSIAN_SPREAD, GAUSSIAN_ROWS)
    return ShapeRows(np.r_[draws - m, draws + m][:, None], np.repeat([False, True], GAUSSIAN_ROWS))


@once
def gaussian_path() -> pd.DataFrame:
    """Indexed by m."""
    return pd.DataFrame([compute(Geometry(problem_from(*gaussian_sample(m))), PAPER) for m in GAUSSIAN_MEANS])


@cache
def gaussian_results() -> bytes:
    """The path as saved results, which the dashboard opens like anyone's."""
    path = gaussian_path().query("N2 < inf")
    about = {"file": "Gaussians", "class_a": [f"−{m}" for m in path.index], "class_b": path.index}
    sizes = {"rows": 2 * GAUSSIAN_ROWS, "features": 1, "separable": path["L2"] == 0}
    return pd.DataFrame(about | sizes, path.index).join(path[list(PAPER)]).to_csv(index=False).encode()


@cache
def noise_path() -> pd.DataFrame:
    """Indexed by the number of features."""
    problems = reference()
    return problems[problems["kind"] == "noise"].set_index("features").sort_index()


@cache
def iris() -> tuple[pd.DataFrame, "pd.Series[str]"]:
    loaded = load_iris(as_frame=True)
    return loaded.data, pd.Series(loaded.target_names[loaded.target])


@cache
def iris_pairs() -> pd.DataFrame:
    return measure(Dataset.of(*iris()), Settings()).pairs


PATHS: dict[str, Callable[[], pd.DataFrame]] = {
    "noise": noise_path,
    "gaussians": gaussian_path,
    "iris": iris_pairs,
}


@cache
def places(study: str) -> pd.DataFrame:
    """Each problem's components and its `name`. One with an infinite N2 has no true place, so none."""
    path = PATHS[study]().query("N2 < inf")
    if study == "iris":
        names = list(path["class_a"] + ", " + path["class_b"])
    else:
        names = [f"m = {at}" if study == "gaussians" else counted(at, "feature") for at in path.index]
    return projection().project(path).assign(name=names)
