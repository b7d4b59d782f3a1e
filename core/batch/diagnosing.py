"""The diagnosis as the work of a run, and the formats that save it."""

import hashlib
import shlex
from dataclasses import dataclass, field

import pandas as pd

from ..base.lazy import lazy
from ..base.notices import Notice
from ..base.options import CLASSIFICATION, REGRESSION_METRICS, STANDARD
from ..base.progress import Progress, within
from ..base.wording import with_flags
from ..data.dataset import Dataset
from ..diagnosis.checks import TRUST_CODES
from ..diagnosis.curve import curve_advice
from ..diagnosis.diagnosis import Diagnosis, embedded_study
from ..diagnosis.findings import Finding
from ..diagnosis.ladder import Ladder
from ..diagnosis.suspects import as_in_file
from ..diagnosis.using.handing_over import predictions_as_in_file
from ..diagnosis.using.headroom import Headroom
from ..diagnosis.using.usage import Usage, usage_of
from ..engine.metrics import HIGHER_IS_BETTER, METRICS
from ..reading.cells.formats import DIAGNOSIS_NAME
from ..reading.second_file import read_like
from .results import Fields, Format, Result, row_format, strict
from .task import Plan

DOUBT_CODES = (*TRUST_CODES, "predictions-too-good")
_PARTS = ("low", "high", "guess")


def _score_columns(metrics: tuple[str, ...]) -> tuple[str, ...]:
    return (
        *(name for metric in metrics for name in (metric, *(f"{metric}_{part}" for part in _PARTS))),
        *(f"{split}_{metric}" for split in ("shuffled", "test") for metric in metrics),
    )


_COLUMNS = (
    *(
        "headline",
        "doubts",
        "metric",
        "rows",
        "features",
        "classes",
        "label",
        "label_guessed",
        "group",
        "time",
    ),
    *_score_columns(METRICS),
    "findings",
)
_CURVE_COLUMNS = ("doubled_error", "doubled_score")
_BEST_COLUMNS = ("best_representation", "best_representation_score")
# Advice may name settings that the command does not take, or the test set, which it has been given already.
_NO_FLAGS = ("scale", "categories", "max_rows", "test")
_MOST_SPELLED_OUT = 4


@dataclass(frozen=True)
class Diagnosing(Plan):
    """`test` is the content of the test set's file, so that a worker need not see that file."""

    test: bytes | None = field(default=None, repr=False)
    metric: str | None = None
    curve: bool = False
    suspects: bool = False
    embedding: tuple[str, ...] = ()
    representations: bool = False
    effort: str = STANDARD
    predictions: bool = False

    format_name, format_version = DIAGNOSIS_NAME, 1
    verb, less_memory = "diagnose", "fewer rows"

    def result(self, file: str, data: Dataset, progress: Progress) -> Result:
        test = self._test_set(data)
        share = 1 / (1 + self.curve + self.representations + self.suspects)
        study = embedded_study(
            data,
            test,
            self.embedding,
            self.settings.seed,
            within(progress, 0, share),
            self.metric,
            self.effort,
        )
        found = Diagnosis(study, self.settings, self.embedding)
        saved, attachments = _saved(found), {}
        if found.assessment.is_judged:
            saved["model"] = _model(found.assessment.headroom, usage_of(study))
            if self.predictions:
                attachments["predictions"] = predictions_as_in_file(study)
        if self.curve and found.assessment.is_judged:
            study.progress = within(progress, share, 2 * share)
            curve = found.curve()
            points = list(map(strict, curve.to_dict("records")))
            saved["curve"] = {"advice": curve_advice(curve, found.assessment.metric), "points": points}
        if self.representations and found.assessment.is_judged and data.task == CLASSIFICATION:
            study.progress = within(progress, (1 + self.curve) * share, (2 + self.curve) * share)
            table = found.representations()
            lines = list(map(strict, table.reset_index().to_dict("records")))
            saved["representations"] = {"method": table.attrs["method"], "lines": lines}
        if self.suspects and found.assessment.is_judged:
            study.progress = within(progress, 1 - share, 1)
            ranked = found.suspects()
            attachments["suspects"] = as_in_file(ranked, ranked)
        return Result(file, saved, attachments=attachments)

    def csv_format(self) -> Format:
        columns = (
            _COLUMNS
            + (_CURVE_COLUMNS if self.curve else ())
            + (_BEST_COLUMNS if self.representations else ())
        )
        of_regression = _score_columns(REGRESSION_METRICS)
        return row_format(self.format_name, self.format_version, columns, of_regression, _row)

    def stated(self) -> Fields:
        return {
            "seed": self.settings.seed,
            "metric": self.metric,
            "effort": self.effort,
            "test": self._checksum,
            "curve": self.curve,
            "embedding": list(self.embedding),
            "representations": self.representations,
        }

    @property
    def has_attachment(self) -> bool:
        return self.suspects or self.predictions

    @lazy
    def _checksum(self) -> str | None:
        return None if self.test is None else hashlib.sha256(self.test).hexdigest()

    def _test_set(self, train: Dataset) -> Dataset | None:
        return None if self.test is None else read_like(train, self.test, self.limits)


def warnings_of(found: Fields) -> list[Fields]:
    return [finding for finding in found.get("findings", []) if finding["severity"] == "warning"]


def doubts_of(found: Fields) -> list[str]:
    """The codes of the warnings that the score cannot be trusted."""
    return [finding["code"] for finding in warnings_of(found) if finding["code"] in DOUBT_CODES]


def _saved(found: Diagnosis) -> Fields:
    assessment, data = found.assessment, found.data
    test = assessment.test
    return {
        "summary": assessment.summary,
        "headline": found.headline,
        "outlook": assessment.outlook,
        "task": data.task,
        "metric": assessment.metric,
        "scores": _scores(found.scores),
        "ladder": assessment.ladder and _ladder(assessment.ladder),
        "shuffled": _scores(assessment.shuffled),
        "test": test and {"summary": test.summary, "scores": _scores(test.scores)},
        "method": assessment.method,
        "periods": _scores(assessment.periods),
        "checked": assessment.checked,
        "roles": {"label": str(data.y.name)}
        | {role: name or None for role, name in assessment.basis.roles.items()},
        "label_candidates": list(data.label_candidates),
        "features": data.X.shape[1],
        "rows": len(data.encoded().rows),
        "class_counts": data.encoded().class_counts if data.task == CLASSIFICATION else {},
        "findings": list(map(_finding, found.findings)),
        "reliance": list(map(strict, found.reliance().to_dict("records"))) if assessment.is_judged else None,
        "model": None,
        "curve": None,
        "representations": None,
    }


def _scores(scores: pd.DataFrame | None) -> Fields | None:
    return (
        None if scores is None else {str(name): strict(row) for name, row in scores.to_dict("index").items()}
    )


def _ladder(ladder: Ladder) -> Fields:
    shown = [[ladder.titles[rung], text] for rung, text in ladder.texts().items()]
    return {
        "rungs": _scores(ladder.table()),
        "shown_in": ladder.drawn_in,
        "shown": shown,
        "remark": ladder.remark,
    }


def _model(headroom: Headroom | None, usage: Usage) -> Fields:
    decisions, segments = usage.decisions, usage.segments.drop(columns="positions")
    return {
        "headroom": headroom
        and {"advice": headroom.sentence, "method": headroom.method, "scores": _scores(headroom.gains)},
        "segments": {
            "title": usage.title,
            "shown": usage.sentences,
            "lines": list(map(strict, segments.to_dict("records"))),
        },
        "thresholds": decisions
        and {
            "title": decisions.title,
            "positive": decisions.positive,
            "lines": list(map(strict, decisions.few_thresholds().to_dict("records"))),
        },
    }


def _finding(notice: Notice) -> Fields:
    title, rows = (notice.title, notice.rows) if isinstance(notice, Finding) else ("", [])
    more = {"advice": _advice(notice), "title": title or None, "columns": list(notice.columns)}
    return notice.to_json() | more | ({"rows": rows} if rows else {})


def _advice(notice: Notice) -> str:
    """With flags that can be typed as they stand."""
    overruling = notice.actions[-1].arguments if isinstance(notice, Finding) and notice.actions else {}
    columns = overruling.get("trust", [])
    if 0 < len(columns) <= _MOST_SPELLED_OUT and not any("," in name for name in columns):
        names = shlex.quote(",".join(columns))
        return f"{notice.advice} Add --ignore {names} or --trust {names}."
    for role in (name for name in ("group", "time") if overruling.get(name) is False):
        if notice.severity == "warning":
            return f"{notice.advice} To overrule this, add --no-{role}."
    return with_flags(notice.advice, [name for name in notice.settings if name not in _NO_FLAGS])


def _row(found: Fields) -> Fields:
    counts, tested = found["class_counts"], (found["test"] or {}).get("scores")
    row: Fields = {"rows": sum(counts.values())} | found | found["roles"] | {"classes": len(counts) or None}
    row |= {"label_guessed": bool(found["label_candidates"]), "doubts": " ".join(doubts_of(found))}
    row["findings"] = " ".join(finding["code"] for finding in found["findings"])
    for metric, score in found["scores"].items():
        row |= {metric: score["value"]} | {f"{metric}_{part}": score[part] for part in _PARTS}
    for split, scores in {"shuffled": found["shuffled"], "test": tested}.items():
        row |= {f"{split}_{metric}": score["value"] for metric, score in (scores or {}).items()}
    if found["curve"]:
        ahead = found["curve"]["points"][-1]
        row |= {"doubled_error": ahead.get("error"), "doubled_score": ahead[found["metric"]]}
    if found["representations"]:
        lines, metric = pd.DataFrame(found["representations"]["lines"]), found["metric"]
        best = lines.sort_values(metric, ascending=not HIGHER_IS_BETTER[metric], kind="stable").iloc[0]
        row |= dict(zip(_BEST_COLUMNS, best[["representation", metric]], strict=True))
    return row
