"""A diagnosis as lines and cells of text, so that the page, the report and a notebook show the same."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from ...core.base.notices import Notice
from ...core.base.wording import counted, percent, short
from ...core.classifiers.costs import CostChoice
from ...core.diagnosis.assessment import Assessment
from ...core.diagnosis.curve import curve_advice
from ...core.diagnosis.findings import Evidence
from ...core.diagnosis.follow_up import FollowUp
from ...core.diagnosis.ladder import Ladder
from ...core.diagnosis.verdict import CHANCE
from ...core.engine.metrics import HIGHER_IS_BETTER, TITLES
from ...core.engine.scores import in_a_sentence, shown, value_of

MOST_FEATURES, MOST_COSTED = 10, 30
_LONGEST_TEXT = 300
MEANINGS = {
    "error": "The share of rows that get the wrong class.",
    "balanced_error": "The error when all classes count alike.",
    "auc": "How often a row of a class is ranked above a row of another; 1 is perfect.",
    "average_precision": "How many of the rows ranked highest for a class belong to it.",
    "r2": "The share of the target's variance that is explained; 1 is perfect.",
    "rmse": "The root of the mean squared miss, in the target's units.",
    "mae": "The mean miss, in the target's units.",
}
PREPARED = (
    "On the map, the arrow leads from where the most confused classes lie as given to where they lie once "
    "they are scaled and reduced to the telling columns."
)
SUSPECT_HEADERS = {
    "row": "Row",
    "id": "Id",
    "label": "Label",
    "suggested": "Suggested",
    "text": "Text",
    "doubt": "Doubt",
    "friend": "Friend",
    "enemy": "Enemy",
    "boundary": "Boundary",
}


class Bar(NamedTuple):
    name: str
    length: str  # in CSS
    text: str
    start: str = "0"
    look: str = ""  # a class of CSS


class Picture(NamedTuple):
    """`guess` is where a dashed line crosses the bars."""

    title: str
    bars: list[Bar]
    guess: Bar | None
    remark: str = ""


def meaning_of(metric: str) -> str:
    return f"{TITLES[metric]}: {MEANINGS[metric][0].lower()}{MEANINGS[metric][1:]}"


def asks_for_label(notice: Notice) -> bool:
    """All else depends on the label, so a doubt about it stands at the top."""
    return (notice.code, notice.severity) == ("label-guessed", "warning")


def next_steps(assessment: Assessment, follow_up: FollowUp | None) -> dict[str, tuple[str, str]]:
    """Titles and sentences, by topic. The advice on the user's own model goes before the first reason's."""
    steps = {}
    if assessment.reasons and not assessment.headroom:
        steps["effort"] = "Where to put the effort", assessment.reasons.findings[0].advice
    if follow_up:
        steps["rows"] = "Collect more rows?", curve_advice(follow_up.curve, assessment.metric)
        steps["labels"] = "Check the labels?", _wrong_labels(follow_up)
    return steps


def score_cells(assessment: Assessment) -> pd.DataFrame:
    """Indexed by metric."""

    def column(scores: pd.DataFrame, at: str = "value") -> "pd.Series[str]":
        return pd.Series({metric: shown(metric, value_of(scores, metric, at)) for metric in scores.index})

    scores, test = assessment.scores, assessment.test
    cells = {
        "Score": pd.Series(TITLES)[scores.index],
        "Expect": column(scores),
        "90% interval": column(scores, "low") + " to " + column(scores, "high"),
        "Guessing": column(scores, "guess"),
    }
    if assessment.shuffled is not None:
        cells["Shuffled rows"] = column(assessment.shuffled)
    if test and test.scores is not None:
        cells["Test set"] = column(test.scores)
    return pd.DataFrame(cells)


def period_cells(assessment: Assessment) -> pd.DataFrame | None:
    if (periods := assessment.periods) is None:
        return None
    scores = {
        TITLES[metric]: [shown(metric, value) for value in periods[metric]]
        for metric in assessment.scores.index
    }
    return pd.DataFrame(
        {"Period": periods.index, "Rows": [f"{rows:,}" for rows in periods["rows"]], **scores}
    )


def picture(evidence: Evidence) -> Picture:
    kind, guess = evidence.kind, evidence.guess
    end = 1.0 if HIGHER_IS_BETTER.get(kind) else 1.05 * max(*evidence.bars.values(), guess or 0, 1e-9)

    def bar(name: str, value: float) -> Bar:
        text = (
            f"{value:,.0f}" if kind == "count" else percent(value) if kind == "share" else shown(kind, value)
        )
        return Bar(short(name), f"{max(value, 0) / end:.1%}", text)

    title = evidence.title
    if kind in TITLES:
        title += f" ({in_a_sentence(kind)})"
    bars = [bar(*each) for each in evidence.bars.items()]
    return Picture(title, bars, None if guess is None else bar("Guessing", guess))


def ladder_picture(ladder: Ladder) -> Picture:
    """The floor's bar spans its range. Where higher is better, the bars start at the score of guessing."""
    metric, texts = ladder.drawn_in, ladder.texts()
    values = {rung: value_of(ladder.rungs[rung], metric) for rung in texts}
    low, high = (value_of(ladder.rungs["floor"], metric, end) for end in ("low", "high"))
    is_rising = HIGHER_IS_BETTER[metric]
    start, end = (values["guess"], 1.0) if is_rising else (0.0, max(*values.values(), high))

    def place(value: float) -> float:
        return max(value - start, 0) / max(end - start, 1e-9)

    bars = []
    for rung, text in texts.items():
        left, right = (place(low), place(high)) if rung == "floor" else (0, place(values[rung]))
        bars.append(Bar(ladder.titles[rung], f"{right - left:.1%}", text, f"{left:.1%}", f"sx-rung-{rung}"))
    title = f"{TITLES[metric]}, {'higher' if is_rising else 'lower'} is better"
    return Picture(title, bars, None, ladder.remark)


def reliance_picture(reliance: pd.DataFrame, assessment: Assessment) -> Picture | None:
    """None where there is no score to rest on anything, or one group is all the columns."""
    if len(reliance) < 2 or assessment.headline.startswith(CHANCE):
        return None
    metric, scores = assessment.metric, assessment.scores
    drawn = picture(Evidence("What the score rests on", {"All columns": value_of(scores, metric)}, metric))
    guess = value_of(scores, metric, "guess")
    start, end = (guess, 1.0) if HIGHER_IS_BETTER[metric] else (0.0, guess)

    def bar(name: str, value: float, text: str, look: str = "") -> Bar:
        return Bar(name, f"{min(max(value - start, 0) / max(end - start, 1e-9), 1):.1%}", text, look=look)

    bars = [bar("All columns", value_of(scores, metric), drawn.bars[0].text, "sx-rung-best")]
    for columns, value, low, high in reliance.itertuples(index=False):
        text = f"{shown(metric, value)} ({shown(metric, low)} to {shown(metric, high)})"
        bars.append(bar(f"Without {', '.join(map(short, columns))}", value, text, "sx-rung-column"))
    return drawn._replace(bars=bars)


def feature_picture(assessment: Assessment) -> Picture | None:
    """None where no model beats chance, since trees use columns of noise too."""
    importance = None if assessment.headline.startswith(CHANCE) else assessment.importance
    words = assessment.reasons.words if assessment.reasons else None
    is_one_text = words is not None and importance is not None and len(importance) == 1
    if importance is None or not importance.sum() > 0 or is_one_text:
        return None
    shares = {str(name): share for name, share in (importance / importance.sum()).head(MOST_FEATURES).items()}
    first = f" (the first {len(shares)} of {len(importance):,})" if len(shares) < len(importance) else ""
    return picture(Evidence(f"How much the trees use each column{first}", shares, "share"))


def suspect_cells(lines: pd.DataFrame) -> pd.DataFrame:
    """Of suspects as the file numbers them."""
    cells = lines.round({"doubt": 2})
    if "boundary" in cells:
        cells["boundary"] = cells["boundary"].map({True: "yes", False: "no"})
    else:  # A suggested number has no more digits that mean something.
        cells["suggested"] = cells["suggested"].map("{:.4g}".format).astype(float)
    if "text" in cells:
        cells["text"] = cells["text"].str.replace(rf"(?s)^(.{{{_LONGEST_TEXT}}}).+", r"\1…", regex=True)
    return cells.filter(list(SUSPECT_HEADERS)).rename(columns=SUSPECT_HEADERS)


def word_cells(assessment: Assessment) -> pd.DataFrame:
    """The telling words of each class that has any."""
    words = assessment.reasons.words if assessment.reasons else None
    lines = [] if words is None else [(name, ", ".join(own["word"])) for name, own in words.groupby("class")]
    return pd.DataFrame(lines, columns=["Class", "Words"])


def cost_cells(costs: CostChoice, counts: Mapping[str, int]) -> pd.DataFrame:
    """The whole matrix. Of very many classes, the same costs as a list: the edits, then each class's rest."""
    if len(counts) <= MOST_COSTED:
        lines = [
            [name, *map("{:.6g}".format, row)] for name, row in zip(counts, costs.matrix(counts), strict=True)
        ]
        return pd.DataFrame(lines, columns=["True ↓  Predicted →", *map(short, counts)])
    preset = CostChoice(costs.classes, costs.preset).matrix(counts).max(axis=1)
    lines = [[*mistake, f"{cost:.6g}"] for mistake, cost in costs.edits.items()]
    lines += [[name, "any other class", f"{cost:.6g}"] for name, cost in zip(counts, preset, strict=True)]
    return pd.DataFrame(lines, columns=["True", "Predicted", "Cost"])


def _wrong_labels(follow_up: FollowUp) -> str:
    if not (count := follow_up.likely_wrong):
        return "No label looks clearly wrong."
    return (
        f"{counted(count, 'label looks', 'labels look')} wrong. Such rows may only be unusual, so check them "
        "rather than delete them."
    )
