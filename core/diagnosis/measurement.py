"""A data set's measures, with what a page must know of it."""

from dataclasses import dataclass
from itertools import combinations

from ..base.notices import Notice, merged
from ..base.progress import Progress, silent
from ..base.wording import duration
from ..data.dataset import Dataset
from ..geometry.effort import expected_seconds
from ..measures.catalogue import PAPER
from ..measures.profile import Profile, Settings, measure
from ..measures.summary import Pairs

WORTH_ANNOUNCING_SECONDS = 3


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
    return Measurement(data.summary, data.texts, is_wide, profile, notices, _seconds(data, settings, None))


def _seconds(data: Dataset, settings: Settings, max_rows: int | None) -> float:
    encoded = data.measured(settings.categories)
    sizes = [min(a + b, max_rows or a + b) for a, b in combinations(encoded.class_counts.values(), 2)]
    return expected_seconds(sizes, len(encoded.features), not set(settings.measures) <= set(PAPER))
