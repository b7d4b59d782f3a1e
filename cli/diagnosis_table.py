"""A diagnosis laid out for a person at a terminal."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from ..core.base.notices import Notice
from ..core.base.wording import listed, number, percent, quoted, short
from ..core.batch.diagnosing import DOUBT_CODES, warnings_of
from ..core.batch.results import Fields, Result
from ..core.diagnosis.verdict import CHANCE
from ..core.engine.metrics import TITLES
from ..core.engine.scores import shown
from ..core.measures.catalogue import PAPER
from ..core.reading.choices import Choices
from .options import reading_flags
from .terminal import paragraph, printable, table_text

_INDENT = "  "
_MOST_CANDIDATES = 12


@dataclass(frozen=True)
class DiagnosisView:
    choices: Choices

    def text(self, result: Result, width: int) -> str:
        found = result.found
        parts = [paragraph(f"{result.file}: {found['summary']}", width)]
        findings = found["findings"]
        if found["label_candidates"]:
            parts.append(_about_the_guess(found, width))
            findings = [finding for finding in findings if finding["code"] != "label-guessed"]
        is_judged = any(score["value"] is not None for score in found["scores"].values())
        doubts = [each for each in findings if each["code"] in DOUBT_CODES]
        reasons = [each for each in findings if each["title"] and each not in doubts]
        notices = [each for each in findings if not each["title"]]
        parts.append(_heading(found["headline"], "=") + paragraph(found["outlook"], width))
        sections = {
            "The scores": _reached(found, width) if is_judged else [],
            "Can the score be trusted?": [*_findings(doubts, width), *_trust(found, width)],
            "Why": _findings(reasons, width),
            "What next": [*_model(found, width), self._next_steps(result, width)] if is_judged else [],
            "Representations": [_representations(found, width)] if found["representations"] else [],
            "Worth knowing": _findings(notices, width),
        }
        parts += [_heading(title) + text for title, own in sections.items() if (text := "\n".join(own))]
        return "\n".join(parts)

    def line(self, result: Result) -> str:
        found = result.found
        label = short(found["roles"]["label"]) + (" (a guess)" if found["label_candidates"] else "")
        return f"label {label}: {found['headline']}. {found['outlook']}"

    def notices(self, result: Result, beside_text: bool) -> list[Notice]:
        warnings = [] if beside_text else warnings_of(result.found)
        warnings.sort(key=lambda each: each["code"] != "label-guessed")
        return [Notice(each["code"], "warning", each["message"], each["advice"]) for each in warnings]

    def _next_steps(self, result: Result, width: int) -> str:
        found = result.found
        more_rows = paragraph("To see whether more rows would help, add --curve.", width)
        steps = [_curve(found, width) + "\n" if found["curve"] else more_rows]
        steps.append(paragraph("To list the labels that may be wrong, add --suspects suspects.csv.", width))
        roles = {role: name for role, name in found["roles"].items() if name}
        words = shlex.join([result.file, *reading_flags(replace(self.choices, **roles))])
        # A command stays on one line, so that it can be copied.
        compare = {"find the classifier that is enough": "compare"} if found["class_counts"] else {}
        for aim, command in (compare | {"see it in pictures": "report"}).items():
            steps.append(f"To {aim}:\n{_INDENT}separatrix {command} {printable(words)}\n")
        return "".join(steps)


def _heading(title: str, rule: str = "-") -> str:
    return f"{title}\n{rule * len(title)}\n"


def _about_the_guess(found: Fields, width: int) -> str:
    label = found["roles"]["label"]
    others = listed(
        (quoted(name) for name in found["label_candidates"] if name != label), _MOST_CANDIDATES, "or"
    )
    such_as = f", such as {others}" if others else ""
    return paragraph(
        f"The label is only a guess. All that follows is about predicting {quoted(label)}. "
        f"If you want another column{such_as}, name it with --label.",
        width,
    )


def _reached(found: Fields, width: int) -> Iterator[str]:
    yield _scores(found, width)
    if found.get("ladder"):
        yield _ladder(found["ladder"], width)
    yield paragraph(_method(found), width)


def _trust(found: Fields, width: int) -> Iterator[str]:
    if found.get("periods"):
        yield _periods(found, width)
    if len(found.get("reliance") or ()) > 1 and not found["headline"].startswith(CHANCE):
        yield "What the score rests on:\n" + _reliance(found, width)
    if found.get("checked"):
        yield paragraph(found["checked"], width)


def _scores(found: Fields, width: int) -> str:
    def column(scores: Fields, part: str = "value") -> list[str]:
        return [
            shown(name, float("nan" if score[part] is None else score[part]))
            for name, score in scores.items()
        ]

    scores = found["scores"]
    table = {
        "": [TITLES[metric] for metric in scores],
        "Score": column(scores),
        "90% interval": list(map("{} to {}".format, column(scores, "low"), column(scores, "high"))),
        "Guessing": column(scores, "guess"),
    }
    beside = {"Shuffled": found["shuffled"], "Test set": found["test"] and found["test"]["scores"]}
    table |= {title: column(others) for title, others in beside.items() if others}
    return table_text(pd.DataFrame(table), width)


def _periods(found: Fields, width: int) -> str:
    lines = pd.DataFrame.from_dict(found["periods"], "index").astype(float)
    scores = {TITLES[metric]: [shown(metric, value) for value in lines[metric]] for metric in found["scores"]}
    return table_text(pd.DataFrame({"": lines.index, "Rows": lines["rows"].astype(int), **scores}), width)


def _ladder(ladder: Fields, width: int) -> str:
    table = pd.DataFrame(ladder["shown"], columns=["", TITLES[ladder["shown_in"]]])
    return table_text(table, width) + paragraph(ladder["remark"], width)


def _model(found: Fields, width: int) -> Iterator[str]:
    """Of our own model, only the segments, and only if there are any."""
    if not (model := found.get("model")):
        return
    headroom, segments, thresholds = (model[part] for part in ("headroom", "segments", "thresholds"))
    if headroom:
        yield paragraph(f"{headroom['advice']} {headroom['method']}", width)
    if headroom or segments["lines"]:
        yield f"{segments['title']}:\n" + "".join(
            paragraph(each, width, "- ", _INDENT) for each in segments["shown"]
        )
    if headroom and thresholds:
        lines = pd.DataFrame(thresholds["lines"]).astype({"precision": float})
        shares = {
            name.title(): lines[name].map(percent, na_action="ignore").fillna("")
            for name in ("precision", "recall")
        }
        table = pd.DataFrame(
            {"Threshold": lines["threshold"].map(number), "Flagged": lines["flagged"], **shares}
        )
        yield paragraph(f"{thresholds['title']}:", width) + table_text(table, width)


def _reliance(found: Fields, width: int) -> str:
    metric, lines = found["metric"], pd.DataFrame(found["reliance"])
    value, low, high = (
        lines[part].astype(float).map(lambda each: shown(metric, each)) for part in ("value", "low", "high")
    )
    names = [", ".join(map(short, columns)) for columns in lines["columns"]]
    table = {"Without": names, TITLES[metric]: value, "90% interval": low + " to " + high}
    return table_text(pd.DataFrame(table), width)


def _method(found: Fields) -> str:
    sentences = [found["method"], "Guessing is the score without any feature."]
    if found["shuffled"]:
        sentences.append("Shuffled is what a plain random split would claim.")
    if found["test"]:
        sentences.append(f"The test set has {found['test']['summary']}.")
    return " ".join(sentences)


def _findings(findings: list[Fields], width: int) -> list[str]:
    return [_finding(each, width) for each in findings]


def _finding(finding: Fields, width: int) -> str:
    kind, code = "Warning" if finding["severity"] == "warning" else "Note", f"[{finding['code']}]"
    title = f"{kind}: {finding['title']} {code}" if finding["title"] else f"{kind} {code}"
    body = (paragraph(finding[part], width, _INDENT, _INDENT) for part in ("message", "advice"))
    return paragraph(title, width) + "".join(body)


def _curve(found: Fields, width: int) -> str:
    points = pd.DataFrame([point for point in found["curve"]["points"] if point["measured"]])
    scores = {
        TITLES[metric]: [shown(metric, value) for value in points[metric].astype(float)]
        for metric in points
        if metric in TITLES
    }
    table = pd.DataFrame({"Rows": points["rows"], **scores})
    return paragraph(found["curve"]["advice"], width) + "\n" + table_text(table, width)


def _representations(found: Fields, width: int) -> str:
    lines = pd.DataFrame(found["representations"]["lines"]).set_index("representation").astype(float)
    titles = {name: TITLES[name] for name in ("error", found["metric"])}
    titles |= {"linear_error": "Linear", "neighbours_error": "Neighbours"}
    scores = pd.DataFrame(
        {
            title: [shown(name if name in TITLES else "error", value) for value in lines[name]]
            for name, title in titles.items()
        },
        lines.index,
    ).assign(Seconds=lines["seconds"].map(number))
    measures = lines[[*PAPER, "PC1", "PC2"]].map(number).T
    tables = (table_text(each.rename_axis("").reset_index(), width) for each in (scores, measures))
    return "\n".join([*tables, paragraph(found["representations"]["method"], width)])
