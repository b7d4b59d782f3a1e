"""A data set's measures, with what a page must know of it."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import pandas as pd

from ..base.notices import Notice, merged
from ..base.options import CLASSIFICATION, REGRESSION
from ..base.progress import Progress, silent
from ..base.wording import duration
from ..data.dataset import Dataset
from ..geometry.effort import expected_seconds
from ..measures.catalogue import PAPER
from ..measures.profile import Profile, Settings, measure
from ..measures.summary import Pairs
from ..reading.roles.targets import FEWEST_GRADES
from .findings import Action

WORTH_ANNOUNCING_SECONDS = 3
_MOST_GRADES = 20  # More values than these are better cut in two than taken for classes.


@dataclass(frozen=True, eq=False)
class Measurement:
    """It holds no rows. `is_wide` says that there is text or a vector, and `exact_seconds` how long measuring
    every row should take."""

    summary: str
    texts: tuple[str, ...]
    is_wide: bool
    profile: Profile
    notices: list[Notice]
    exact_seconds: float
    other_task: Action | None = None

    @property
    def pairs(self) -> Pairs:
        return self.profile.ranked

    @property
    def is_sampled(self) -> bool:
        return any(notice.code == "sampled" for notice in self.profile.notices)


def measurement_of(data: Dataset, settings: Settings, progress: Progress = silent) -> Measurement:
    seconds = _seconds(data, settings, settings.max_rows)
    forewarning = f" (expect {duration(seconds)} in all)" if seconds > WORTH_ANNOUNCING_SECONDS else ""
    profile = measure(data, settings, lambda step, done: progress(step + forewarning, done))
    notices, is_wide = merged(data.notices, profile.notices), bool(data.texts or data.vectors)
    return Measurement(
        data.summary, data.texts, is_wide, profile, notices, _seconds(data, settings, None), _other_task(data)
    )


def _other_task(data: Dataset) -> Action | None:
    """Numbers can be predicted as they are, or as classes."""
    anew: dict[str, Any] = {"label": str(data.y.name), "classes": (), "split": None, "task": None}
    if data.task == REGRESSION:
        if data.y.nunique() <= _MOST_GRADES:
            return Action("Predict classes instead", anew | {"task": CLASSIFICATION})
        return Action("Predict high or low instead", anew | {"split": "median"})
    numbers = pd.to_numeric(pd.Series(data.encoded().classes), errors="coerce")
    is_open = len(numbers) >= FEWEST_GRADES or data.choices.get("task")
    if data.threshold is not None or (is_open and numbers.notna().all()):
        return Action("Predict the number instead", anew | {"task": REGRESSION})
    return None


def _seconds(data: Dataset, settings: Settings, max_rows: int | None) -> float:
    encoded = data.measured(settings.categories)
    sizes = [min(a + b, max_rows or a + b) for a, b in combinations(encoded.class_counts.values(), 2)]
    if data.task == REGRESSION:
        sizes = [min(len(encoded.labels), max_rows or len(encoded.labels))]
    return expected_seconds(
        sizes, len(encoded.features), data.task != REGRESSION and not set(settings.measures) <= set(PAPER)
    )
