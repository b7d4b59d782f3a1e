"""Measure every pair of classes of a data set."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .checks import check
from .encoding import Encoded, encode
from .geometry.geometry import Geometry
from .measures import remarks
from .measures.catalogue import resolve
from .measures.compute import compute
from .notices import Notice, merged
from .problem import check_settings, class_pairs, make_problem
from .progress import Progress, silent, within


@dataclass(frozen=True)
class Settings:
    measures: tuple[str, ...]
    scale: str
    seed: int
    categories: str
    max_rows: int | None


@dataclass(frozen=True, eq=False)
class Profile:
    """The measures of a data set: `pairs` has one row for each pair of classes."""

    pairs: pd.DataFrame
    notices: list[Notice]
    settings: Settings
    class_counts: dict[str, int]


def measure(
    X: Any,
    y: Any,
    measures: str | Iterable[str] = "paper",
    scale: str = "none",
    seed: int = 0,
    *,
    categories: str = "codes",
    max_rows: int | None = None,
    progress: Progress = silent,
) -> Profile:
    """Measure how hard it is to tell each pair of classes apart."""
    check_settings(scale, seed, max_rows)
    settings = Settings(resolve(measures), scale, int(seed), categories, max_rows and int(max_rows))
    encoded = encode(X, y, categories)
    counts = dict(zip(encoded.classes, np.bincount(encoded.labels).tolist(), strict=True))
    todo = class_pairs(encoded)
    pairs = pd.DataFrame(
        _measure_pair(encoded, pair, settings, within(progress, at / len(todo), (at + 1) / len(todo)))
        for at, pair in enumerate(todo)
    )
    notices = merged(
        encoded.notices,
        check(encoded, scale),
        remarks.odd_values(pairs),
        remarks.sampling(pairs, counts, max_rows),
    )
    progress("Done", 1.0)
    return Profile(pairs, notices, settings, counts)


def _measure_pair(
    encoded: Encoded, pair: tuple[str, str], settings: Settings, progress: Progress
) -> dict[str, object]:
    progress("Measuring", 0.0)
    problem = make_problem(encoded, *pair, settings.scale, settings.seed, settings.max_rows)
    geometry = Geometry(problem, progress)
    values = compute(geometry, settings.measures)
    rows, features = problem.points.shape
    facts = {"rows": rows, "features": features, "separable": geometry.plane.separable}
    return {"class_a": pair[0], "class_b": pair[1], **facts, **values}
