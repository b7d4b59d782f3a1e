"""Measuring as the work of a run: a row for each pair of classes, or one for each data set."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass

import pandas as pd

from ..base.errors import InputError
from ..base.notices import Notice, merged
from ..base.options import CLASSIFICATION, REGRESSION
from ..base.progress import Progress
from ..data.dataset import Dataset
from ..measures.catalogue import REGRESSION_MEASURES, for_task
from ..measures.profile import Profile, Settings, measure
from ..measures.summary import summary_columns
from ..reading.cells.formats import RESULTS_NAME, SUMMARY_NAME
from .results import Fields, Format, Result, csv_format, json_format, row_format, strict
from .task import Plan

FACTS = ("class_a", "class_b", "rows", "features", "separable")
# An error row keeps the CSV's columns: its class_a is this and the message, and the rest is empty.
ERROR_MARK = "error: "


@dataclass(frozen=True)
class Measuring(Plan):
    format_name, format_version = RESULTS_NAME, 1

    def result(self, file: str, data: Dataset, progress: Progress) -> Result:
        profile = measure(data, self.settings, progress)
        return _result(file, data.summary, self._values(profile), merged(data.notices, profile.notices))

    def csv_format(self) -> Format:
        return _pairs_format(self.settings)

    def _values(self, profile: Profile) -> Fields:
        return _pair_values(profile)


@dataclass(frozen=True)
class Summarising(Measuring):
    format_name, format_version = SUMMARY_NAME, 1

    def csv_format(self) -> Format:
        settings = self.settings
        columns = [
            *summary_columns([name for name in settings.measures if name not in REGRESSION_MEASURES]),
            "scale",
        ]

        def row(found: Fields) -> Fields:
            return {**found["values"], "scale": _scale(found, settings)}

        return row_format(self.format_name, self.format_version, columns, _of_targets(settings), row)

    def _values(self, profile: Profile) -> Fields:
        return _about(profile) | {"values": profile.summary.to_dict("records")[0]}


def _pair_values(profile: Profile) -> Fields:
    return _about(profile) | {"pairs": list(map(strict, profile.pairs.to_dict("records")))}


def _about(profile: Profile) -> Fields:
    if profile.is_regression:
        return {"task": REGRESSION, "class_counts": {}, "all_rows": profile.all_rows}
    return {"task": CLASSIFICATION, "class_counts": profile.class_counts}


def _scale(found: Fields, settings: Settings) -> str:
    return "range" if found.get("task") == REGRESSION else settings.scale


def _of_targets(settings: Settings) -> tuple[str, ...]:
    """The measures that a regression gets under these settings."""
    with suppress(InputError):
        return for_task(settings.measures, REGRESSION)
    return ()


def _result(file: str, summary: str, values: Fields, notices: Iterable[Notice]) -> Result:
    return Result(file, {"summary": summary, **values, "notices": [notice.to_json() for notice in notices]})


def pairs_of(result: Result) -> pd.DataFrame:
    """With infinite and undefined values as numbers again."""
    pairs = pd.DataFrame(result.found["pairs"])
    return pairs.astype({name: float for name in pairs.columns if name not in (*FACTS, "target")})


def _pairs_format(settings: Settings) -> Format:
    extra = {"scale": settings.scale != "none", "all_rows": settings.max_rows is not None}
    columns = ["file", *FACTS, *settings.measures, *(name for name, wanted in extra.items() if wanted)]

    def rows(result: Result) -> pd.DataFrame:
        if result.error is not None:
            return pd.DataFrame({"class_a": [ERROR_MARK + result.error]})
        pairs, counts = pairs_of(result), result.found["class_counts"]
        all_rows = result.found.get("all_rows") or pairs["class_a"].map(counts) + pairs["class_b"].map(counts)
        return pairs.assign(all_rows=all_rows, scale=_scale(result.found, settings))

    return csv_format(columns, ["target", *_of_targets(settings)], rows)


def profile_csv(file: str, profile: Profile) -> str:
    """What `separatrix measure --format csv` writes for this file."""
    return _pairs_format(profile.settings).text([Result(file, _pair_values(profile))])


def profile_json(file: str, profile: Profile, summary: str = "") -> str:
    """What `separatrix measure --format json` writes for this file."""
    form = json_format(Measuring.format_name, Measuring.format_version, asdict(profile.settings))
    return form.text([_result(file, summary, _pair_values(profile), profile.notices)])
