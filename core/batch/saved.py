"""Read saved results back, whoever made or edited them."""

import codecs
import csv
import io
import json
import re
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..base.cells import unguarded
from ..base.errors import InputError, refusing
from ..base.notices import Notice
from ..base.options import REGRESSION, SCALES
from ..measures.catalogue import CATALOGUE, PAPER, for_task
from ..measures.summary import Pairs
from ..reading.cells.formats import JSON_RESULTS, ROW_RESULTS
from .measuring import ERROR_MARK, FACTS, Measuring

MAX_PROBLEMS = 50_000
# This many of a file's first bytes tell whether it holds results.
START_BYTES = 1024

_TEXT = ["file", "class_a", "class_b"]
_CSV_START = re.compile(rb'"?file"?([,;\t])' + rb"\1".join(b'"?%b"?' % name.encode() for name in FACTS))
_TRUTH = {"true": True, "false": False}
_ROUNDING = 1e-9
_DAMAGE = (ValueError, TypeError, KeyError, OverflowError, RecursionError, csv.Error)

Rows = list[dict[str, Any]]


@dataclass(frozen=True, eq=False)
class SavedResults:
    """Measures without their rows. The table of `pairs` also has a `file` column."""

    pairs: Pairs
    errors: dict[str, str]  # of the files that failed
    sampled: int  # how many pairs were measured on a sample
    regressions: int = 0  # how many were left out, since pairs of classes have another map

    @property
    def summary(self) -> str:
        return f"Results of {self.pairs.table['file'].nunique():,} files, {len(self.pairs):,} problems"

    @property
    def notices(self) -> list[Notice]:
        twelve = for_task(PAPER, REGRESSION) if self.pairs.scale == REGRESSION else PAPER
        absent = [name for name in twelve if name not in self.pairs.table]
        remarks = {
            "failed-files": (
                self.errors,
                f"{len(self.errors):,} of the files could not be measured.",
                "Their rows say why.",
            ),
            "sampled-results": (
                self.sampled,
                f"{self.sampled:,} of the problems were measured on a sample.",
                "Several measures depend on the number of rows.",
            ),
            "regressions-left-out": (
                self.regressions,
                f"{self.regressions:,} of the files are regressions, which belong on another map.",
                "Save their results in a file of their own.",
            ),
            "absent-measures": (
                absent,
                f"These results lack {', '.join(absent)}, so their place on the map is rough.",
                "Measure the files again with all twelve.",
            ),
        }
        return [
            Notice(code, "warning", message, advice, "dashboard")
            for code, (applies, message, advice) in remarks.items()
            if applies
        ]


def holds_results(start: bytes) -> bool:
    start = start.removeprefix(codecs.BOM_UTF8)
    return bool(_CSV_START.match(start) or JSON_RESULTS.match(start) or ROW_RESULTS.match(start))


def read_results(content: bytes) -> SavedResults | None:
    """None if the content is not a table of results."""
    if not holds_results(content[:START_BYTES]):
        return None
    if ROW_RESULTS.match(content[:START_BYTES].removeprefix(codecs.BOM_UTF8)):
        raise InputError(
            "The file holds saved summaries or diagnoses, which have no pairs of classes to show; drop the "
            "data itself, or what separatrix measure saves without --summary."
        )
    with refusing("These results are not in UTF-8; save them as CSV UTF-8.", UnicodeDecodeError):
        text = content.decode("utf-8-sig")
    with refusing("These results are damaged or cut short; run the command again.", *_DAMAGE):
        return _table(_json_rows(text) if text.lstrip().startswith("{") else _csv_rows(text))


def _check_size(problems: int) -> None:
    if problems > MAX_PROBLEMS:
        raise InputError(f"These results hold more than the limit of {MAX_PROBLEMS:,} problems.")


def _json_rows(text: str) -> Rows:
    saved = json.loads(text)
    if saved["version"] > Measuring.format_version:
        raise InputError("These results were saved in a newer format; upgrade Separatrix to open them.")
    rows: Rows = []
    for entry in saved["files"]:
        if "error" in entry:
            rows.append({"file": entry["file"], "error": entry["error"]})
            continue
        about, counts = {"file": entry["file"], "scale": saved["settings"]["scale"]}, entry["class_counts"]
        about["task"] = entry.get("task")
        rows += [
            {**p, **about, "all_rows": entry.get("all_rows") or counts[p["class_a"]] + counts[p["class_b"]]}
            for p in entry["pairs"]
        ]
        _check_size(len(rows))
    return rows


def _csv_rows(text: str) -> Rows:
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=re.findall(r"[,;\t]", text[:8])[0])
    header = next(lines)
    rows: Rows = []
    # Tables that were joined end to end repeat their header.
    for cells in (line for line in lines if any(line) and line != header):
        if len(cells) != len(header):
            raise InputError(f"Line {lines.line_num} of these results does not have the header's columns.")
        row = {
            name: unguarded(cell) if name in (*_TEXT, "target") else cell.replace(",", ".") or None
            for name, cell in zip(header, cells, strict=True)
        }
        failed = row["rows"] is None and str(row["class_a"]).startswith(ERROR_MARK)
        rows.append({"file": row["file"], "error": str(row["class_a"])[len(ERROR_MARK) :]} if failed else row)
        _check_size(len(rows))
    return rows


def _table(rows: Rows) -> SavedResults:
    pairs = [row for row in rows if "rows" in row and row.get("task") != REGRESSION]
    targets = [row for row in rows if "rows" in row and row.get("task") == REGRESSION]
    frame = pd.DataFrame(pairs or targets)
    if frame.empty:
        raise InputError("These results hold no measured problem.")
    scales = set(frame.get("scale", ["none"])) if pairs else {REGRESSION}
    if pairs and (len(scales) > 1 or not scales <= set(SCALES)):
        raise InputError(f"These results must all have one scale: {', '.join(SCALES)}.")
    own = [name for name in frame.columns if name in CATALOGUE and name.startswith(REGRESSION) != bool(pairs)]
    measures = {name: _measure(frame[name], name) for name in own}
    if not measures:
        raise InputError("These results hold no measure.")
    facts = {"separable": [_TRUTH[str(cell).lower()] for cell in frame["separable"]]} if pairs else {}
    table = frame[_TEXT if pairs else ["file", "target"]].astype(str)
    table = table.join(frame[["rows", "features"]].astype(int)).assign(**facts, **measures)
    errors = {str(row["file"]): str(row["error"]) for row in rows if "rows" not in row}
    sampled = int((frame.get("all_rows", table["rows"]).astype(int) > table["rows"]).sum())
    return SavedResults(Pairs(table, scales.pop()), errors, sampled, len(targets) if pairs else 0)


def _measure(cells: "pd.Series[Any]", name: str) -> "pd.Series[float]":
    with refusing(f"The column {name} of these results holds something other than numbers.", ValueError):
        values = cells.astype(float)
    entry = CATALOGUE[name]
    if not values.dropna().between(entry.low - _ROUNDING, entry.high + _ROUNDING).all():
        raise InputError(f"The column {name} of these results holds a value that {name} cannot take.")
    return values
