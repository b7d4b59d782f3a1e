"""The page's background job."""

from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from ....core.base.errors import InputError
from ....core.base.progress import Progress, within
from ....core.diagnosis.explaining import class_pair
from ....core.diagnosis.using.handing_over import predictions_as_in_file
from ....core.diagnosis.using.usage import Usage, measured_segments, measured_targets, usage_of
from ....core.measures.profile import Settings
from ...server.job import Job, Source
from ...server.queue import EVICTED
from ...server.store import Upload
from ...server.tasks import settled
from ...server.view import View


@dataclass(frozen=True, eq=False)
class Placed:
    """`on_map` has the measures of the segments that have a place there."""

    usage: Usage
    on_map: pd.DataFrame


def job_for(view: View) -> Job:
    pair = None if view.is_regression else view.pairs.classes(view.pair_position)
    return view.job(place_segments, pair=pair, settings=asdict(view.settings))


def place_segments(
    source: Source, progress: Progress, pair: tuple[str, str] | None, settings: dict[str, Any]
) -> Placed:
    """Another pair or scale only measures the segments again."""
    usage, _ = _using_job(source.upload, settings["seed"]).result(source.store, within(progress, 0, 0.9))
    progress("Measuring the segments", 0.9)
    study = settled(source, settings["seed"])
    if pair is None:
        return Placed(usage, measured_targets(usage.segments, study.data, Settings(**settings)))
    classes = class_pair(study, study.data, pair, Settings(**settings), ())
    return Placed(usage, measured_segments(usage.segments, classes))


def use_model(source: Source, progress: Progress, seed: int) -> tuple[Usage, pd.DataFrame]:
    progress("Reading the file", 0.0)
    study = settled(source, seed, progress)
    return usage_of(study), predictions_as_in_file(study)


def stored_usage(view: View) -> Usage:
    """For a callback of the page on screen, so the job has run."""
    usage: Usage = _required(view.queue.result(job_for(view))).usage
    return usage


def stored_predictions(view: View) -> pd.DataFrame:
    predictions: pd.DataFrame = _required(view.queue.result(_using_job(view.upload, view.seed)))[1]
    return predictions


def _using_job(upload: Upload, seed: int) -> Job:
    return Job(use_model, upload, {"seed": seed})


def _required(result: Any) -> Any:
    if result is None:
        raise InputError(f"{EVICTED} Reload the page to compute it again.")
    return result
