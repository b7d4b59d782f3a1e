"""A data set measured for the first screen, or for a report that says the same."""

from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import pandas as pd

from ..base.notices import Notice, merged
from ..base.progress import Progress
from ..base.wording import duration
from ..data.dataset import Dataset
from ..data.encoding import encode
from ..data.problem import make_problem
from ..explain.chance import Chance, against_chance
from ..geometry.effort import expected_seconds
from ..measures.catalogue import FINITE_F1, PAPER, resolve
from ..measures.profile import Profile, Settings, measure
from ..measures.summary import hardness_order
from ..reference.forecast import forecast_from
from .verdict import Verdict, verdict

WORTH_ANNOUNCING_SECONDS = 3


@dataclass(frozen=True, eq=False)
class Measured:
    """`pairs` is for the maps. A table of results has no `profile`, and a `file` column in its `pairs`."""

    summary: str
    pairs: pd.DataFrame
    scale: str
    notices: list[Notice]
    profile: Profile | None = None
    forecast: pd.DataFrame | None = None
    # By the pair's position; measuring tests only the hardest.
    chances: dict[int, Chance] = field(default_factory=dict)
    exact_seconds: float = 0.0

    @property
    def is_sampled(self) -> bool:
        return any(notice.code == "sampled" for notice in self.notices)

    def verdict(self, position: int, chance: Chance | None = None) -> Verdict | None:
        if self.profile is None or self.forecast is None:
            return None
        pair, forecast = self.pairs.iloc[position].to_dict(), self.forecast.iloc[position].to_dict()
        return verdict(pair, self.profile.class_counts, forecast, chance or self.chances.get(position))


def measure_dataset(
    dataset: Dataset, progress: Progress, max_rows: int | None = None, **settings: Any
) -> Measured:
    """`settings` are those of `measure`, and must include the twelve."""
    sizes = [a + b for a, b in combinations(dataset.y.value_counts().tolist(), 2)]
    features = dataset.X.shape[1]
    with_survey = set(resolve(settings.get("measures", "paper"))) > set(PAPER)
    seconds = expected_seconds([min(size, max_rows or size) for size in sizes], features, with_survey)
    forewarning = f" (expect {duration(seconds)} in all)" if seconds > WORTH_ANNOUNCING_SECONDS else ""

    def announce(step: str, done: float) -> None:
        progress(step + forewarning, done)

    announce("Preparing", 0.0)
    profile = measure(dataset.X, dataset.y, max_rows=max_rows, progress=announce, **settings)
    progress("Comparing with shuffled labels", 1.0)
    hardest = hardness_order(profile.pairs)[0]
    classes = profile.pairs.iloc[hardest][["class_a", "class_b"]].tolist()
    return Measured(
        dataset.summary,
        profile.pairs.assign(**{FINITE_F1: profile._finite_f1}),
        profile.settings.scale,
        merged(dataset.notices, profile.notices),
        profile,
        forecast_from(profile),
        {hardest: chance_of(dataset, classes, profile.settings)},
        expected_seconds(sizes, features, with_survey),
    )


def chance_of(dataset: Dataset, classes: list[str], settings: Settings) -> Chance:
    encoded = encode(dataset.X, dataset.y, settings.categories)
    class_a, class_b = classes
    return against_chance(
        make_problem(encoded, class_a, class_b, settings.scale, settings.seed, settings.max_rows)
    )


def from_results(table: pd.DataFrame) -> Measured:
    """Of what `read_results` gives."""
    errors, sampled = table.attrs["errors"], table.attrs["sampled"]
    absent = [name for name in PAPER if name not in table]
    remarks = {
        "failed-files": (
            errors,
            f"{len(errors):,} of the files could not be measured.",
            "Their rows say why.",
        ),
        "sampled-results": (
            sampled,
            f"{sampled:,} of the problems were measured on a sample.",
            "Several measures depend on the number of rows.",
        ),
        "absent-measures": (
            absent,
            f"These results lack {', '.join(absent)}, so their place on the map is rough.",
            "Measure the files again with all twelve.",
        ),
    }
    notices = [
        Notice(code, "warning", message, advice, "dashboard")
        for code, (applies, message, advice) in remarks.items()
        if applies
    ]
    summary = f"Results of {table['file'].nunique():,} files, {len(table):,} problems"
    scale, table.attrs = table.attrs["scale"], {}
    return Measured(summary, table.reset_index(drop=True), scale, notices)
