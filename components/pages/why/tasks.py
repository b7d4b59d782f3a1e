"""The page's background jobs, and what each leaves for the page to draw."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

import pandas as pd

from ....core.base.errors import InputError
from ....core.base.notices import Notice
from ....core.base.progress import Progress, within
from ....core.data.dataset import LEFT_OUT_CODES, Dataset
from ....core.diagnosis import explaining
from ....core.diagnosis.study import Study
from ....core.explain import stability
from ....core.explain.branches import subproblems
from ....core.explain.chance import Chance, against_chance, whole_against_chance
from ....core.explain.class_pair import ClassPair
from ....core.explain.features import feature_table
from ....core.explain.rows import row_table
from ....core.explain.search import search_features
from ....core.explain.views import view
from ....core.explain.what_if import Change, what_if
from ....core.measures.profile import Settings
from ...server.job import Job, Source
from ...server.tasks import settled
from ...server.view import View

Levels = dict[str, tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class Answer:
    value: Any
    notices: list[Notice]


@dataclass(frozen=True, eq=False)
class Rows:
    """`table` also has the file's `row` numbers and its `id`s. `columns` names those that were read."""

    table: pd.DataFrame
    views: dict[str, pd.DataFrame]
    columns: list[str]
    levels: Levels


@dataclass(frozen=True, eq=False)
class FeatureList:
    table: pd.DataFrame
    names: tuple[str, ...]  # in the data's order
    levels: Levels


def job_for(shown: View, question: str, **details: Any) -> Job:
    pair, settings = shown.pairs.classes(shown.pair_position), asdict(shown.settings)
    return shown.job(
        answer,
        question=question,
        pair=pair,
        settings=settings,
        metric=shown.assessed.metric,
        effort=shown.effort,
        details=details,
    )


def answer(
    source: Source,
    progress: Progress,
    question: str,
    pair: tuple[str, str],
    settings: dict[str, Any],
    metric: str,
    effort: str,
    details: dict[str, Any],
) -> Answer:
    progress("Preparing the data", 0.0)
    study = settled(source, settings["seed"], metric=metric, effort=effort)
    class_pair = explaining.class_pair(study, study.data, pair, Settings(**settings), ())
    ways: dict[str, Callable[[], Any]] = {
        "rows": lambda: _rows(class_pair, study.data, progress),
        "features": lambda: FeatureList(
            feature_table(class_pair), class_pair.encoded.features, class_pair.levels
        ),
        "stability": lambda: _stability(class_pair, progress),
        "chance": lambda: _chance(class_pair, study, progress),
        "what-if": lambda: what_if(class_pair, Change(**details), progress),
        "search": lambda: _search(class_pair, progress),
        "subproblems": lambda: subproblems(class_pair, details["depth"], progress),
    }
    if question == "what-if":  # It is drawn below the answer on features, which has the notices.
        return Answer(ways[question](), [])
    repeats = question in ("stability", "chance", "search")
    sampling = [notice for notice in class_pair.sampling() if repeats or notice.code != "repeated-sample"]
    left_out = [notice for notice in class_pair.encoded.notices if notice.code in LEFT_OUT_CODES]
    return Answer(ways[question](), [*class_pair.findings, *sampling, *left_out, *class_pair.ties()])


def _rows(class_pair: ClassPair, dataset: Dataset, progress: Progress) -> Rows:
    progress("Finding each row's neighbours", 0.1)
    table = row_table(class_pair)
    table["row"] = dataset.row_numbers[table.index]
    if dataset.ids is not None:
        table["id"] = dataset.ids.to_numpy()[table.index]
    progress("Finding the best views", 0.8)
    views = {axes: view(class_pair, axes) for axes in ("best", "pca")}
    with suppress(InputError):  # a plane without direction offers no view
        views["plane"] = view(class_pair, "plane")
    return Rows(
        table, views, list(map(str, dataset.X.columns)) or list(dataset.reduced.names), class_pair.levels
    )


def _chance(class_pair: ClassPair, study: Study, progress: Progress) -> Chance:
    of_pair, of_whole = study.p_values(class_pair.names)
    found = against_chance(class_pair.problem, of_pair, progress)
    if len(class_pair.encoded.classes) == 2:
        return found
    return replace(found, whole=whole_against_chance(class_pair.encoded, of_whole, class_pair.seed))


def _stability(class_pair: ClassPair, progress: Progress) -> tuple[pd.DataFrame, pd.DataFrame]:
    spread = stability.spread(class_pair.problem, progress=within(progress, 0, 0.7))
    return spread, stability.curve(class_pair.problem, progress=within(progress, 0.7, 1))


def _search(class_pair: ClassPair, progress: Progress) -> pd.DataFrame:
    """With each set's `columns`, by which an address names features."""
    found = search_features(class_pair, progress)
    column = {name: at for at, name in enumerate(class_pair.encoded.features)}
    return found.assign(columns=found["features"].map(lambda chosen: [column[name] for name in chosen]))
