"""The one object that answers for a data set. Every front end presents what it says."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from itertools import combinations
from typing import Any, TypeVar

import pandas as pd

from ..base.errors import InputError
from ..base.lazy import lazy
from ..base.notices import Notice, merged
from ..base.progress import Progress, silent, within
from ..base.wording import duration
from ..classifiers.picking import first_to_try
from ..data.checks import ABOUT_MEASURES, repeats
from ..data.dataset import Dataset
from ..explain.chance import Chance, against_chance, whole_against_chance
from ..explain.class_pair import ClassPair
from ..geometry.effort import expected_seconds
from ..measures.catalogue import PAPER
from ..measures.compute import Row
from ..measures.profile import Profile, Settings, measure
from ..measures.summary import Pairs
from ..reference import forecast
from ..reference.similar import most_like
from . import footing
from .assessment import Assessment, assess
from .cases import Cases
from .curve import learning_curve
from .embedding import Keeper, Models, embedded, embeddings_of, model_list, on_disk
from .representations import compared_rows, embedded_way, line_of, method_of, own_ways, table_of
from .scores import check_metric
from .sentence_model import title_of
from .study import RoleColumns, Study
from .suspects import suspect_rows

Value = TypeVar("Value")
Answers = dict[Any, Any]

WORTH_ANNOUNCING_SECONDS = 3
SHORTLISTED = 15


def kept(compute: Callable[..., Value]) -> Callable[..., Value]:
    """Computes a diagnosis's answer once, and keeps it among the `answers`."""

    @wraps(compute)
    def answer(self: "Diagnosis", *arguments: Any) -> Value:
        key = (compute.__name__.lstrip("_"), *arguments)
        if key not in self.answers:
            self.answers[key] = compute(self, *arguments)
        value: Value = self.answers[key]
        return value

    return answer


def as_in_file(ranked: pd.DataFrame, lines: pd.DataFrame) -> pd.DataFrame:
    """Some `lines` of the ranked suspects, with friends and enemies by the file's row numbers."""
    numbers = {name: lines[name].map(ranked["row"]).astype("Int64") for name in ("friend", "enemy")}
    first = [name for name in ("row", "id") if name in lines]
    return lines.assign(**numbers).astype({"row": "Int64"})[[*first, *lines.columns.drop(first)]]


class Diagnosis:
    """What score can be reached, whether it can be trusted, why, and what to do next.

    Each answer is computed when it is first asked for. `answers` holds them without the data, so a job can
    hand them to a page, which gives `data` and `test` as functions that load them. `embedding` names the
    sentence models whose vectors stand in for the words, and `keeper` keeps those vectors.
    """

    def __init__(
        self,
        data: Dataset | Callable[[], Dataset],
        settings: Settings,
        answers: Answers | None = None,
        progress: Progress = silent,
        test: Dataset | Callable[[], Dataset] | None = None,
        metric: str | None = None,
        embedding: Models = None,
        keeper: Keeper = on_disk,
    ) -> None:
        check_metric(metric)
        self._data, self._test, self._metric = data, test, metric
        self._models, self._keeper = model_list(embedding), keeper
        self.settings, self.answers, self.progress = settings, answers or {}, progress

    def __repr__(self) -> str:
        return f"<Diagnosis: {self.headline}. {self.assessment.outlook}>"

    def knows(self, answer: str, *arguments: Any) -> bool:
        return (answer, *arguments) in self.answers

    @property
    def headline(self) -> str:
        return self.assessment.headline

    @property
    def scores(self) -> pd.DataFrame:
        """Error, balanced error, AUC and average precision, each with its 90% interval and the guess."""
        return self.assessment.scores.copy()

    @property
    @kept
    def findings(self) -> list[Notice]:
        """Most serious first: doubts about the score, warnings, the reasons, then notes."""
        assessment = self.assessment
        doubts = assessment.doubts
        others = [each for each in (*self._about_data, *assessment.notices) if each not in doubts]
        reasons = assessment.reasons.findings if assessment.reasons else []
        return sorted([*doubts, *reasons, *others], key=lambda each: each.severity != "warning")

    def curve(self) -> pd.DataFrame:
        """The error on tables of growing size. The last line is the forecast for twice the rows."""
        return self._curve().copy()

    def suspects(self) -> pd.DataFrame:
        """Every row, indexed by its position in X, with the likeliest wrong labels first."""
        return self._suspects().copy()

    def representations(self, embedding: Models = None) -> pd.DataFrame:
        """One line for each way to turn the data into numbers: scores, seconds, measures, place on the map.

        `embedding` adds a line for each sentence model that it names. `.attrs["method"]` states the method.
        """
        models = dict.fromkeys([*self._models, *model_list(embedding)])
        embeddings = [self.embedded_line(model) for model in models]
        lines, method = self.own_lines()
        table = table_of([*lines, *embeddings], self.settings.scale)
        table.attrs["method"] = method
        return table

    @kept
    def own_lines(self) -> tuple[list[Row], str]:
        """The representations that need no download, and the method."""
        (cases, pair), seed = self._compared, self.settings.seed
        ways = list(own_ways(self.resolved, cases, seed))
        parts = (within(self.progress, at / len(ways), (at + 1) / len(ways)) for at in range(len(ways)))
        return [line_of(way, pair, seed, next(parts)) for way in ways], method_of(cases, pair)

    @kept
    def embedded_line(self, model: str) -> Row:
        found = embeddings_of(self.data, model, self._keeper, self.progress)
        cases, pair = self._compared
        way = embedded_way(self.resolved, cases, title_of(model), found)
        return line_of(way, pair, self.settings.seed, self.progress)

    @property
    def _compared(self) -> tuple[Cases, tuple[str, str]]:
        reasons = self._judged().reasons
        assert reasons is not None
        return compared_rows(self._study.cases(self.roles)), reasons.pair

    def similar(self) -> pd.DataFrame:
        """The reference data sets that are most like this one, nearest first, and what was reached there."""
        return self._similar().copy()

    @kept
    def first_to_try(self) -> str:
        """The classifier of Compare's panel that the measures expect to make the fewest mistakes."""
        counts = self.data.encoded().class_counts.values()
        return first_to_try(self._footing(), 1 - max(counts) / sum(counts))

    @property
    @kept
    def shortlist(self) -> tuple[int, pd.DataFrame]:
        """How many labels are likely to be wrong, and the first suspects as the file numbers them."""
        ranked = self._suspects()
        return int(ranked["likely_wrong"].sum()), as_in_file(ranked, ranked.head(SHORTLISTED))

    def complete(self) -> None:
        """Computes what the headline leaves for later: curve, suspects, similar problems and forecast."""
        _, progress = self.findings, self.progress
        try:
            if self.assessment.is_judged:
                self.progress = lambda _, done: progress("Drawing the learning curve", 0.3 * done)
                self._curve()
                self.progress = lambda _, done: progress("Looking for wrong labels", 0.3 + 0.6 * done)
                _ = self.shortlist
                if footing.applies_to(self._study.cases(self.roles)):
                    _ = self._similar(), self.first_to_try()
        finally:
            self.progress = progress
        progress("Forecasting from the measures", 0.9)
        self.forecast()

    @property
    @kept
    def assessment(self) -> Assessment:
        self.answers["roles",] = self._study.roles
        return assess(self._study, self.test_set, self._metric)

    @property
    @kept
    def roles(self) -> RoleColumns:
        return self._study.roles

    @lazy
    def resolved(self) -> Dataset:
        """The data set with its subjects and time set, whether they were given or detected."""
        data = self._study.with_roles(self.roles)
        # The reader's suspicion is now settled, one way or the other.
        notices = [notice for notice in data.notices if notice.code != "repeated-subjects"]
        return data.with_notices(notices)

    @lazy
    def data(self) -> Dataset:
        data = self._data() if callable(self._data) else self._data
        return embedded(data, self._models, self._keeper, self.progress)

    @property
    def test_set(self) -> Dataset | None:
        test = self._test() if callable(self._test) else self._test
        return embedded(test, self._models, self._keeper, self.progress) if test and test.texts else test

    @property
    @kept
    def summary(self) -> str:
        return self.data.summary

    @property
    @kept
    def is_wide(self) -> bool:
        """Whether the data set has text or vectors."""
        return bool(self.data.texts or self.data.vectors)

    @property
    @kept
    def texts(self) -> tuple[str, ...]:
        return self.data.texts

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
        """About the reading and the measures."""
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

    def class_pair(self, pair: tuple[str, str]) -> ClassPair:
        settings = self.settings
        return ClassPair(
            self.resolved.measured(settings.categories),
            pair,
            settings.scale,
            settings.seed,
            settings.max_rows,
        )

    @kept
    def chance(self, pair: tuple[str, str]) -> Chance:
        """The hardest of many pairs looks like chance by luck, so all the classes are then tested too."""
        class_pair = self.class_pair(pair)
        found = against_chance(class_pair.problem, 1, within(self.progress, 0, 0.6))
        found = replace(found, p_value=min(4 * min(found.p_values.values()), 1))
        if len(class_pair.encoded.classes) == 2:
            return found
        self.progress("Shuffling the labels of all classes", 0.6)
        whole = whole_against_chance(class_pair.encoded, 1, class_pair.seed)
        return replace(found, whole=replace(whole, p_value=min(4 * min(whole.p_values.values()), 1)))

    @lazy
    def _study(self) -> Study:
        return Study(self.data, self.settings.seed, lambda step, done: self.progress(step, done))

    @property
    def _about_data(self) -> list[Notice]:
        """Without what `read` says about the measures, which the diagnosis says better or does not need."""
        known = merged(self.data.notices, self.data.encoded().notices, repeats(self.data.encoded()))
        return [notice for notice in known if notice.code not in ABOUT_MEASURES]

    @kept
    def _curve(self) -> pd.DataFrame:
        assessment, total = self._judged(), len(self.data.encoded().labels)
        cases, seed = self._study.cases(self.roles), self.settings.seed
        return learning_curve(cases, assessment.scores, total, assessment.metric, seed, self.progress)

    @kept
    def _suspects(self) -> pd.DataFrame:
        if not self._study.can_judge:
            self._judged()
        return suspect_rows(self.resolved, self._study.cases(self.roles), self.settings.seed, self.progress)

    @kept
    def _similar(self) -> pd.DataFrame:
        return most_like(self._footing())

    @kept
    def _footing(self) -> dict[str, float]:
        self._judged()
        study = self._study if self.settings.seed == footing.SEED else Study(self.data, footing.SEED)
        return footing.footing(study.with_roles(self.roles), study.cases(self.roles))

    def _judged(self) -> Assessment:
        if not self.assessment.is_judged:
            raise InputError(self.assessment.method)
        return self.assessment

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_study", "resolved")} | {
            "progress": silent
        }

    def _seconds(self, max_rows: int | None) -> float:
        encoded = self.data.measured(self.settings.categories)
        sizes = [a + b for a, b in combinations(encoded.class_counts.values(), 2)]
        with_survey = not set(self.settings.measures) <= set(PAPER)
        return expected_seconds(
            [min(size, max_rows or size) for size in sizes], len(encoded.features), with_survey
        )
