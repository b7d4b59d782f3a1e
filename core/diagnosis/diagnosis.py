"""The one object that answers for a data set. Every front end presents what it says."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from itertools import combinations
from typing import Any, TypeVar

import pandas as pd

from ..base.lazy import lazy
from ..base.notices import Notice, merged
from ..base.progress import Progress, silent
from ..base.wording import duration
from ..data.dataset import Dataset
from ..explain.chance import Chance, against_chance
from ..explain.subject import Subject
from ..geometry.effort import expected_seconds
from ..measures.catalogue import PAPER
from ..measures.profile import Profile, Settings, measure
from ..measures.summary import Pairs
from ..reference import forecast
from .verdict import Verdict, verdict

Value = TypeVar("Value")
Answers = dict[Any, Any]

WORTH_ANNOUNCING_SECONDS = 3


def kept(compute: Callable[..., Value]) -> Callable[..., Value]:
    """Computes a diagnosis's answer once, and keeps it among the `answers`."""

    @wraps(compute)
    def answer(self: "Diagnosis", *arguments: Any) -> Value:
        key = (compute.__name__, *arguments)
        if key not in self.answers:
            self.answers[key] = compute(self, *arguments)
        value: Value = self.answers[key]
        return value

    return answer


class Diagnosis:
    """Each answer is computed when it is first asked for.

    `answers` holds no rows. So a job can hand them to a page, which gives `data` as a function that loads it.
    """

    def __init__(
        self,
        data: Dataset | Callable[[], Dataset],
        settings: Settings,
        answers: Answers | None = None,
        progress: Progress = silent,
    ) -> None:
        self._data, self.settings, self.answers, self.progress = data, settings, answers or {}, progress

    @lazy
    def data(self) -> Dataset:
        return self._data() if callable(self._data) else self._data

    @property
    @kept
    def summary(self) -> str:
        return self.data.summary

    @property
    @kept
    def profile(self) -> Profile:
        seconds = self._seconds(self.settings.max_rows)
        forewarning = f" (expect {duration(seconds)} in all)" if seconds > WORTH_ANNOUNCING_SECONDS else ""
        return measure(self.data, self.settings, lambda step, done: self.progress(step + forewarning, done))

    @property
    def pairs(self) -> Pairs:
        return self.profile.ranked

    @property
    @kept
    def notices(self) -> list[Notice]:
        return merged(self.data.notices, self.profile.notices)

    @property
    def is_sampled(self) -> bool:
        return any(notice.code == "sampled" for notice in self.profile.notices)

    @property
    @kept
    def exact_seconds(self) -> float:
        """How long measuring every row should take."""
        return self._seconds(None)

    @property
    @kept
    def standardised(self) -> Profile:
        """Classifiers standardise their features, so units must not sway what is said of them."""
        settings = replace(self.settings, measures=forecast.MEASURES, scale="standard", categories="codes")
        return measure(self.data, settings)

    @kept
    def forecast(self) -> pd.DataFrame:
        return forecast.forecast(self.standardised)

    def subject(self, pair: tuple[str, str]) -> Subject:
        settings = self.settings
        return Subject(
            self.data.encoded(settings.categories), pair, settings.scale, settings.seed, settings.max_rows
        )

    @kept
    def chance(self, position: int) -> Chance:
        return against_chance(self.subject(self.pairs.classes(position)).problem, self.progress)

    @kept
    def verdict(self, position: int) -> Verdict:
        pair, expected = (table.iloc[position].to_dict() for table in (self.pairs.table, self.forecast()))
        return verdict(pair, self.profile.class_counts, expected, self.chance(position))

    def _seconds(self, max_rows: int | None) -> float:
        encoded = self.data.encoded(self.settings.categories)
        sizes = [a + b for a, b in combinations(encoded.class_counts.values(), 2)]
        with_survey = not set(self.settings.measures) <= set(PAPER)
        return expected_seconds(
            [min(size, max_rows or size) for size in sizes], len(encoded.features), with_survey
        )
