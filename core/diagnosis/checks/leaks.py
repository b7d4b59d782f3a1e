"""A column gives the label away, and may not be known when the prediction is needed."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from ...base.wording import percent, quoted
from ...engine.chance import SIGNIFICANT, p_value
from ...engine.scores import in_words, shown_score, value_of
from ..basis import Basis
from ..findings import Evidence, Finding, leave_out_or_trust, named
from ..runs import Runs
from ..telling_columns import TellingColumn, telling_columns
from .check import PAGE, Check, Scope

if TYPE_CHECKING:
    from ..study import Study

# As shares of guessing's balanced error: so few mistakes leave the other columns nothing to mend.
_TOO_FEW_TO_MEND = 0.04
# The other columns must make so many times a column's mistakes, and this share of guessing's on top.
_TIMES_AS_MANY, _MARGIN = 2.5, 0.1
_MOST_BARS = 3


def _settle(runs: Runs, basis: Basis) -> Basis:
    columns = runs.table(basis).columns
    suspects = [each for each in runs.once(telling_columns) if each.column in columns]
    if not suspects:
        return basis

    def error_without(left_out: list[TellingColumn]) -> float:
        return value_of(runs.quick(basis, [each.column for each in left_out]).scores, "balanced_error")

    scores = runs.quick(basis).scores
    together, high, guess = (value_of(scores, "balanced_error", at) for at in ("value", "high", "guess"))
    others = error_without(suspects)
    leaks = [each for each in suspects if each.is_certain or _stands_out(each, others, together, guess)]
    if 1 < len(suspects) == len(columns):  # Where every column separates the classes, the problem is easy.
        leaks = [each for each in leaks if each.is_certain]
    if not (any(each.is_certain for each in leaks) or error_without(leaks) > high):
        return basis
    names = tuple(each.column for each in leaks)
    # Numbers may be honest measurements, whereas a mark or a category that copies the label is none.
    are_numbers = not (any(each.mark for each in leaks) or runs.table(basis).only(names).is_category.any())
    is_all = len(names) == len(columns) or (
        are_numbers and p_value(runs.quick(basis, names).held) >= SIGNIFICANT
    )
    return replace(basis, leaks=names, keeps_leaks=is_all)


def _stands_out(suspect: TellingColumn, others_error: float, joint_error: float, guess: float) -> bool:
    """A strong column is no sign of a leak where the others come close to it, or mend most of its errors."""
    is_mended = suspect.error > _TOO_FEW_TO_MEND * guess and joint_error < suspect.error / 2
    is_alone = others_error >= _TIMES_AS_MANY * suspect.error + _MARGIN * guess
    return bool(suspect.mark) or (is_alone and not is_mended)


def _report(study: "Study") -> Iterator[Finding]:
    if not (columns := list(study.basis.leaks)):
        return
    leaks = [each for each in study.runs.once(telling_columns) if each.column in columns]
    metric, without = study.metric, study.blend.scores
    it, are = ("it", "Is") if len(columns) == 1 else ("them", "Are")
    bars = {f"{leak.column} alone": leak.error for leak in leaks[:_MOST_BARS]}
    if study.basis.keeps_leaks:
        outcome = f"No other column says anything of the label, so the scores here rest on {it}."
        advice = "If not, that is a leak, and this table cannot predict the label."
    else:
        with_leaks = study.runs.quick(replace(study.basis, leaks=())).scores
        outcome = (
            f"Without {it}, expect {in_words(metric, without)}; with {it}, {shown_score(metric, with_leaks)}."
        )
        advice = (
            f"The scores here are without {it}. If not, that is a leak, so leave {it} out of your model too."
        )
        bars["All other columns"] = value_of(without, "balanced_error")
    guess, first = value_of(without, "balanced_error", "guess"), leaks[0]
    evidence = Evidence("What gives the label away", bars, "balanced_error", guess)
    if first.mark:
        shares = dict(zip((first.label, "Other classes"), first.marked, strict=True))
        evidence = Evidence(f"Rows where {first.column} is {first.mark}", shares, "share")
    yield Finding(
        "possible-leak",
        "warning",
        f"{are} {named(columns)} known before the label is? {_sign(first, len(columns) > 1)} {outcome}",
        f"{advice} If so, mark {it} as trusted.",
        PAGE,
        ("ignore", "trust"),
        columns,
        title="A leak of the label?",
        evidence=evidence,
        actions=leave_out_or_trust(columns, "No leak"),
    )


def _sign(leak: TellingColumn, is_one_of_several: bool) -> str:
    subject = f"The column {quoted(leak.column)}" if is_one_of_several else "It"
    if leak.mark:
        own, others = map(percent, leak.marked)
        where = f"in {own} of the rows of {quoted(leak.label)}, and in {others} of the rest"
        return f"{subject} is {leak.mark} {where}."
    return f"{subject} alone gives the label with a balanced error of {percent(leak.error)}."


CHECK = Check(("possible-leak",), 8, _report, _settle, lambda _: Scope("a column that gives the label away"))
