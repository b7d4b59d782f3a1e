"""The diagnosis's main answer: the headline, the scores, whether to trust them, and why."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..base.notices import Notice, merged
from ..base.options import CLASSIFICATION, REGRESSION, STANDARD
from ..base.wording import counted, listed, quoted
from ..data.blocks import BLOCKS
from ..data.checks import repeats
from ..data.date_parts import dates_in_words
from ..engine.coding import gaps_notices
from ..engine.scores import in_a_sentence, in_words, shown_score, value_of
from ..engine.table import FEWEST_CLASS_ROWS, Table
from .basis import Basis
from .causes import PAGE
from .checks import CHECKS, label_spellings
from .checks.check import what_was_checked
from .checks.split_cost import SplitCost, reported_cost
from .findings import Finding, named
from .floor import floor_of
from .ladder import Ladder, ladder_of
from .reasons import Reasons, confusion, rare
from .study import Study
from .using.headroom import Headroom, headroom_of
from .verdict import CHANCE, EASY, ONE_CLASS, ONE_VALUE, TOO_FEW, Verdict, verdict_on
from .wide_reasons import reasons_for

CHECK_LEAK, CHECK_LABELS = ", but check for a leak", "Check the labels' spellings first"
NOTHING_FOUND = "No shift and no shared rows were found."
_PLOTTED_ROWS = 1_000
_WHERE = {
    "group": "on new subjects",
    "time": "in the future",
    "blocks": "on new blocks of rows",
    "copies": "without the help of copies",
}


@dataclass(frozen=True, eq=False)
class Tested:
    """`scores` is None where the test rows have no labels. It leaves out those that are training rows too."""

    summary: str
    scores: pd.DataFrame | None
    is_compared: bool = True
    keeps_shared: bool = False


@dataclass(frozen=True, eq=False)
class Assessment:
    """It holds no rows. `outlook` is the leading score in a sentence, and `method` says how it was made.

    `doubts` are the findings on whether the score can be trusted, and `notices` the remarks on the data.
    `shuffled` has the scores of shuffled rows, where another split was necessary, and `periods` those of
    each period or block. `checked` says what the checks that found nothing could and could not see.
    A regression has no `pair`, and `fitted` has a sample of its held-out rows: row, actual and predicted.
    """

    summary: str
    headline: str
    outlook: str
    metric: str
    scores: pd.DataFrame
    method: str
    basis: Basis
    pair: tuple[str, str] | None
    doubts: list[Finding]
    notices: list[Notice]
    shuffled: pd.DataFrame | None = None
    reasons: Reasons | None = None
    confusion: pd.DataFrame | None = None
    importance: "pd.Series[float] | None" = None
    test: Tested | None = None
    embeddings: tuple[str, ...] = ()
    periods: pd.DataFrame | None = field(default=None, kw_only=True)
    checked: str = field(default="", kw_only=True)
    effort: str = STANDARD
    ladder: Ladder | None = None
    fitted: pd.DataFrame | None = None
    headroom: Headroom | None = None

    @property
    def task(self) -> str:
        return REGRESSION if self.pair is None else CLASSIFICATION

    @property
    def is_judged(self) -> bool:
        return self.reasons is not None

    @property
    def findings(self) -> list[Notice]:
        """Most serious first: doubts about the score, warnings, the reasons, then notes."""
        reasons = self.reasons.findings if self.reasons else []
        return sorted([*self.doubts, *reasons, *self.notices], key=lambda each: each.severity != "warning")

    @property
    def test_outcome(self) -> str:
        """What the checks of the test set came to."""
        about = [each for each in self.findings if each.of_test_set]
        titles = [each.title for each in about if isinstance(each, Finding)]
        said = [
            each.message for each in about if each.severity == "warning" and not isinstance(each, Finding)
        ]
        said = [f"{title}." for title in titles] or said
        if self.test and not self.test.is_compared:
            said.append("It has too few rows of its own to be checked for a shift.")
        clean = "No shift was found." if self.test and self.test.keeps_shared else NOTHING_FOUND
        return " ".join(said) or clean


def assess(study: Study) -> Assessment:
    if not study.can_judge:
        scores = pd.DataFrame(np.nan, list(study.table.task.metrics), ["value", "low", "high", "guess"])
        return _without_scores(study, Verdict(TOO_FEW, scores, study.table.task.too_few))
    theirs = study.theirs  # first, so that a slip in the predictions is told before the models are fitted
    blend, data, second = study.blend, study.data, study.second_set
    verdict = verdict_on(blend.held, blend.scores)
    if verdict.level in (ONE_CLASS, ONE_VALUE):
        return _without_scores(study, verdict)
    costs = [reported_cost(study.runs, study.basis, role) for role in study.basis.splits]
    doubts = study.doubts
    study.progress("Looking for the reasons", 0.95)
    floor = floor_of(blend, has_learnt=verdict.level not in (CHANCE, TOO_FEW))
    if verdict.cause:
        reasons = Reasons(_pair(study), [_cause(verdict), *rare(data.encoded())])
    else:
        reasons = reasons_for(data, floor)
    floor = replace(floor, nearest=reasons.nearest)
    headroom = headroom_of(study, theirs, floor.scores) if theirs else None
    return Assessment(
        data.summary,
        _headline(study, verdict, costs),
        _outlook(study, verdict),
        study.metric,
        verdict.scores,
        _method(study),
        study.basis,
        _pair(study),
        [*doubts, *(headroom.findings if headroom else [])],
        _notices(study, _limits(study.table, len(data.encoded().labels))),
        next((cost.shuffled for cost in costs), None),
        reasons,
        confusion(blend.held) if study.table.has_classes else None,
        blend.importance,
        Tested(second.test.summary, second.scores, second.can_compare, second.keeps_shared)
        if second
        else None,
        data.embeddings,
        effort=study.effort,
        fitted=None if study.table.has_classes else _fitted(study),
        ladder=ladder_of(study, verdict.scores, floor, headroom.scores if headroom else None),
        headroom=headroom,
        periods=study.periods,
        checked=what_was_checked(study, CHECKS),
    )


def _pair(study: Study) -> tuple[str, str] | None:
    return study.pair if study.table.has_classes else None


def _fitted(study: Study) -> pd.DataFrame:
    """The table's rows are shuffled already."""
    held, data = study.blend.held, study.data
    positions = data.encoded().rows[held.table.places[:_PLOTTED_ROWS]]
    predicted = held.table.task.in_units(held.predictions[0, :_PLOTTED_ROWS, 0])
    actual = data.y.iloc[positions].to_numpy(float)
    return pd.DataFrame({"row": data.row_numbers[positions], "actual": actual, "predicted": predicted})


def _without_scores(study: Study, verdict: Verdict) -> Assessment:
    cause = _cause(verdict)
    notices = _notices(study, [Notice(cause.code, cause.severity, cause.message, cause.advice, PAGE)])
    return Assessment(
        study.data.summary,
        verdict.level,
        verdict.cause,
        study.metric,
        verdict.scores,
        verdict.cause,
        study.basis,
        _pair(study),
        study.doubts,
        notices,
    )


def _cause(verdict: Verdict) -> Finding:
    if verdict.level in (ONE_CLASS, ONE_VALUE):
        code, advice = "later-rows-one-class", "Check why the label stops changing, or do not split by time."
    else:
        code, advice = "too-few-rows", "Collect more rows, or merge small classes."
        advice = advice if "error" in verdict.scores.index else "Collect more rows."
    return Finding(code, "warning", verdict.cause, advice, PAGE, title=verdict.level)


def _headline(study: Study, verdict: Verdict, costs: list[SplitCost]) -> str:
    """Where a guess of ours decides the verdict, it says what the score would be without that guess."""
    if any(each.code == label_spellings.CODE for each in study.doubts):
        return CHECK_LABELS
    headline = verdict.level
    for cost in costs:
        if (
            not study.runs.given.roles.get(cost.role)
            and verdict_on(cost.held, cost.shuffled).level != headline
        ):
            metric = cost.showing(study.metric)
            honest, shuffled = (shown_score(metric, scores) for scores in (cost.honest, cost.shuffled))
            headline += (
                f" {_WHERE[cost.role]} ({in_a_sentence(metric)} {honest}; {shuffled} with shuffled rows)"
            )
            break
    leaks = study.basis.leaks
    # So that a leak, if it is one, never opens the answer with an easy verdict.
    if study.basis.keeps_leaks and verdict.level == EASY and len(leaks) < len(study.table.columns):
        headline = f"{CHANCE} without {named(leaks)} ({headline.lower()} with {_them(leaks)})"
    return headline + CHECK_LEAK if leaks else headline


def _outlook(study: Study, verdict: Verdict) -> str:
    metric, leaks, scores = study.metric, study.basis.leaks, verdict.scores
    low, high, guess = (shown_score(metric, scores, at) for at in ("low", "high", "guess"))
    where = "".join(f" {_WHERE[role]}" for role in study.basis.splits)
    score = f"{in_words(metric, scores)}{where} (90% interval: {low} to {high})"
    if study.basis.keeps_leaks:
        without = f"Without {named(leaks)}, nothing beats guessing, at {guess}."
        return f"{without} With {_them(leaks)}, expect {score}."
    expect = f"Without {named(leaks)}, expect" if leaks else "Expect"
    outlook = f"{expect} {score}, where guessing gives {guess}."
    # Naming the largest class can be hard to beat, and the headline would then seem to contradict the score.
    is_as_guessed = metric == "error" and value_of(scores, metric, "high") >= value_of(
        scores, metric, "guess"
    )
    if is_as_guessed and verdict.level not in (CHANCE, TOO_FEW):
        outlook += f" Yet the models rank the rows better than chance, with {in_words('auc', scores)}."
    return outlook


def _them(columns: tuple[str, ...]) -> str:
    return "it" if len(columns) == 1 else "them"


def _method(study: Study) -> str:
    basis, table, data = study.basis, study.table, study.data
    models = f"a blend of {len(study.blend.members)} models"
    said = f"The scores are those of {models}, cross-validated on {len(table):,} rows"
    if basis.made_up:
        said += f", without the {len(basis.made_up):,} that were made up"
    if basis.group:
        part = "subject in " if data.id_part else ""
        said += f", keeping the rows of each {part}{quoted(basis.group)} together"
    elif basis.blocks:
        said += f", keeping each of {BLOCKS} blocks of neighbouring rows together"
    elif table.copies is not None:
        said += f", keeping {'near' if basis.near_copies else 'exact'} copies together"
    if basis.time:
        said += f", testing the later half by {quoted(basis.time)} on what came before"
    if data.dates:
        said += f". They take in {dates_in_words(data)}"
    if not data.texts:
        return f"{said}."
    by = f"the vectors of {listed(data.embeddings)}" if data.embeddings else "its words and characters"
    return f"{said}. They know the text in {listed(map(quoted, data.texts))} by {by}."


def _notices(study: Study, own: list[Notice]) -> list[Notice]:
    """Those about the reading hold for the models too, unless they are of the measures alone."""
    encoded, doubted = study.data.encoded(), {each.code for each in study.doubts}
    known = merged(study.data.notices, encoded.notices, repeats(study.given.encoded()), own)
    known += [replace(each, of_test_set=True) for each in study.test.notices] if study.test else []
    return [notice for notice in known if not notice.of_measures and notice.code not in doubted]


def _limits(table: Table, rows: int) -> list[Notice]:
    notices = []
    if len(table) < rows:
        message = f"The scores are of a seeded sample of {len(table):,} of the {rows:,} rows."
        advice = "All the rows may do better; the learning curve says by how much."
        notices.append(Notice("scores-sampled", "info", message, advice, PAGE))
    notices += gaps_notices(table)
    small = [name for label, name in enumerate(table.classes) if label not in table.judged]
    if small and table.has_classes:
        message = (
            f"{counted(len(small), 'class has', 'classes have')} fewer than {FEWEST_CLASS_ROWS} rows "
            f"({listed(map(quoted, small))}). Those rows count in the error, but not in the other scores "
            "or the headline."
        )
        notices.append(Notice("classes-not-judged", "warning", message, "Collect more, or merge them.", PAGE))
    return notices
