"""The jobs behind the diagnosis and the Data page."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from ...core.base.errors import InputError
from ...core.base.options import METRICS_OF, REGRESSION, STANDARD
from ...core.base.progress import Progress, silent, within
from ...core.batch.saved import SavedResults, read_results
from ...core.diagnosis.assessment import Assessment, assess
from ...core.diagnosis.basis import Basis
from ...core.diagnosis.curve import learning_curve
from ...core.diagnosis.follow_up import FollowUp, follow_up_of
from ...core.diagnosis.measurement import Measurement, measurement_of
from ...core.diagnosis.study import Study
from ...core.diagnosis.suspects import suspect_rows
from ...core.measures.profile import Settings
from ...core.reading.inspection import Inspection, inspect
from ...core.reading.reader import table_of
from ...core.reading.roles.plan import make_plan
from .job import Job, Source, Urgency
from .store import Upload

_LABELS, _BASIS = "labels", "basis"
_RANKED = ["row", "label", "suggested", "doubt", "likely_wrong", "friend", "enemy", "boundary"]


@dataclass(frozen=True, eq=False)
class Ranking:
    """The suspects. Where there can be none, `refusal` says why, and the rows are only listed."""

    table: pd.DataFrame
    refusal: str = ""


def inspection_job(upload: Upload) -> Job:
    return Job(inspect_upload, upload, urgency=Urgency.PAGE)


def inspect_upload(source: Source, progress: Progress) -> Inspection:
    progress("Looking at the columns", 0.0)
    return inspect(source.store.source(source.upload), source.upload.choices, source.store.config.limits)


def measure_upload(source: Source, progress: Progress, is_settled: bool, **given: Any) -> Measurement:
    """The first measuring does not wait for the checks. If those change the basis, a second follows."""
    progress("Reading the file", 0.0)
    settings = Settings.of(**given)
    try:
        data = settled(source, settings.seed).data if is_settled else source.dataset()
        # The address's scale holds for all its data sets, and a regression has only one.
        own = replace(settings, scale="range") if data.task == REGRESSION else settings
        found = measurement_of(data, own, progress)
    except InputError:
        # The guess at the label may be what failed, so the page still offers the others.
        with suppress(InputError):
            source.cached(source.key(_LABELS), lambda: _candidates(source))
        raise
    source.cached(source.key(_LABELS), lambda: data.label_candidates)
    return found


def label_candidates(source: Source) -> tuple[str, ...]:
    """Once measuring has ended, however it ended. The first is the guess."""
    return source.get(source.key(_LABELS)) or ()


def _candidates(source: Source) -> tuple[str, ...]:
    choices, limits = source.upload.choices, source.store.config.limits
    table = table_of(source.store.source(source.upload), choices, limits)
    return make_plan(table, choices, limits).label_candidates


def assessing_job(upload: Upload, seed: int, metric: str | None, test: Upload | None, effort: str) -> Job:
    """No setting of the measures sways the assessment, so changing one does not repeat it."""
    return Job(
        assess_upload, upload, {"seed": seed, "metric": metric, "effort": effort}, test, Urgency.ANSWER
    )


def assess_upload(
    source: Source, progress: Progress, seed: int, metric: str | None, effort: str
) -> Assessment:
    progress("Reading the file", 0.0)
    study = settled(source, seed, progress, metric, effort)
    found = assess(study)
    source.alone.cached(source.key(_BASIS, seed), lambda: (study.basis, study.runs.given))
    return found


def guessed_basis(source: Source, seed: int) -> Basis | None:
    """Once the assessment has ended, and only if it is not the basis that the user gave."""
    basis, given = source.alone.get(source.key(_BASIS, seed)) or (None, None)
    return None if basis == given else basis


def settled(
    source: Source, seed: int, progress: Progress = silent, metric: str | None = None, effort: str = STANDARD
) -> Study:
    """For a job that splits or shuffles rows. It has the basis and the race of any earlier assessment."""
    basis, _ = source.alone.get(source.key(_BASIS, seed)) or (None, None)
    data = source.dataset()
    metric = metric if metric in METRICS_OF[data.task] else None  # It may have been chosen for another task.
    study = Study(data, seed, progress, source.test_set(), metric, basis, effort)
    study.runs.keeper = lambda key, run: source.alone.cached(source.key("race", key), run)
    return study


def ranking_job(upload: Upload, seed: int, effort: str = STANDARD) -> Job:
    return Job(rank_rows, upload, {"seed": seed, "effort": effort})


def rank_rows(source: Source, progress: Progress, seed: int, effort: str) -> Ranking:
    progress("Looking for wrong labels", 0.0)
    study = settled(source, seed, progress, effort=effort)
    if study.can_judge:
        return Ranking(suspect_rows(study))
    known = pd.DataFrame({"row": study.data.row_numbers, "label": study.data.y.to_numpy()})
    return Ranking(known.reindex(columns=_RANKED), study.table.task.too_few)


def follow_up_upload(
    source: Source, progress: Progress, seed: int, metric: str | None, effort: str
) -> FollowUp:
    """The whole ranking is large, so it is stored apart, for Why."""
    study = settled(source, seed, within(progress, 0, 0.4), metric, effort)
    curve = learning_curve(study)
    ranking: Ranking = ranking_job(source.upload, seed, effort).result(source.store, within(progress, 0.4, 1))
    return follow_up_of(study, curve, ranking.table)


def open_results(source: Source, progress: Progress) -> SavedResults | None:
    progress("Reading the results", 0.0)
    file = source.store.source(source.upload)
    return read_results(file.read_bytes() if isinstance(file, Path) else file)
