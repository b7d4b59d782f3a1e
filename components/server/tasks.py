"""The jobs behind the diagnosis and the Data page."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ...core.base.errors import InputError
from ...core.base.progress import Progress, silent
from ...core.batch.saved import SavedResults, read_results
from ...core.diagnosis.diagnosis import Answers, Diagnosis
from ...core.measures.profile import Settings
from ...core.reading.inspection import Inspection, inspect
from ...core.reading.reader import table_of
from ...core.reading.roles.plan import make_plan
from .job import Job, Source
from .store import Upload

_LABELS, _ROLES = "labels", "roles"
_LATER = ("curve", "shortlist", "similar", "first_to_try", "forecast")
_RANKED = ["row", "label", "suggested", "doubt", "likely_wrong", "friend", "enemy", "boundary"]


@dataclass(frozen=True, eq=False)
class Ranking:
    """The suspects. Where there can be none, `refusal` says why, and the rows are only listed."""

    table: pd.DataFrame
    refusal: str = ""


def inspection_job(upload: Upload) -> Job:
    return Job(inspect_upload, upload, goes_first=True)


def inspect_upload(source: Source, progress: Progress) -> Inspection:
    progress("Looking at the columns", 0.0)
    return inspect(source.store.source(source.upload), source.upload.choices, source.store.config.limits)


def measure_upload(source: Source, progress: Progress, **settings: Any) -> Answers:
    progress("Reading the file", 0.0)
    found = Diagnosis(source.dataset, Settings.of(**settings), progress=progress)
    try:
        _ = found.summary, found.texts, found.is_wide, found.notices, found.exact_seconds
    except InputError:
        # The guess at the label may be what failed, so the page still offers the others.
        with suppress(InputError):
            source.cached(source.key(_LABELS), lambda: _candidates(source))
        raise
    source.cached(source.key(_LABELS), lambda: found.data.label_candidates)
    return found.answers


def label_candidates(source: Source) -> tuple[str, ...]:
    """Once measuring has ended, however it ended. The first is the guess."""
    return source.get(source.key(_LABELS)) or ()


def _candidates(source: Source) -> tuple[str, ...]:
    choices, limits = source.upload.choices, source.store.config.limits
    table = table_of(source.store.source(source.upload), choices, limits)
    return make_plan(table, choices, limits).label_candidates


def assessing_job(upload: Upload, seed: int, metric: str | None, test: Upload | None) -> Job:
    """No setting of the measures sways the assessment, so changing one does not repeat it."""
    return Job(assess_upload, upload, {"seed": seed, "metric": metric}, test)


def assess_upload(source: Source, progress: Progress, seed: int, metric: str | None) -> Answers:
    progress("Reading the file", 0.0)
    found = Diagnosis(source.dataset, Settings(seed=seed), None, progress, source.test_set(), metric)
    _ = found.findings
    source.alone.cached(source.key(_ROLES, seed), lambda: found.roles)
    return found.answers


def with_roles(source: Source, settings: Settings, progress: Progress = silent) -> Diagnosis:
    """For a job that splits or shuffles rows. It has the subjects and time that the assessment found."""
    found = Diagnosis(source.dataset, settings, progress=progress)
    found.answers["roles",] = source.alone.cached(source.key(_ROLES, settings.seed), lambda: found.roles)
    return found


def ranking_job(upload: Upload, seed: int) -> Job:
    return Job(rank_rows, upload, {"seed": seed})


def rank_rows(source: Source, progress: Progress, seed: int) -> Ranking:
    progress("Looking for wrong labels", 0.0)
    found = with_roles(source, Settings(seed=seed), progress)
    try:
        return Ranking(found.suspects())
    except InputError as error:
        known = pd.DataFrame({"row": found.data.row_numbers, "label": found.data.y.to_numpy()})
        return Ranking(known.reindex(columns=_RANKED), str(error))


def complete_upload(
    source: Source, progress: Progress, metric: str | None, seed: int, max_rows: int | None
) -> Answers:
    """What follows the assessment. The whole ranking is large, so it is stored apart, for Why."""
    known = assessing_job(source.upload, seed, metric, source.test).result(source.store, progress)
    ranking = ranking_job(source.upload, seed).result_key
    if (ranked := source.alone.get(ranking)) and not ranked.refusal:
        known["suspects",] = ranked.table
    found = Diagnosis(source.dataset, Settings(seed=seed, max_rows=max_rows), known, progress)
    found.complete()
    if found.knows("suspects"):
        source.alone.cached(ranking, lambda: Ranking(found.suspects()))
    return {key: answer for key, answer in found.answers.items() if key[0] in _LATER}


def open_results(source: Source, progress: Progress) -> SavedResults | None:
    progress("Reading the results", 0.0)
    file = source.store.source(source.upload)
    return read_results(file.read_bytes() if isinstance(file, Path) else file)
