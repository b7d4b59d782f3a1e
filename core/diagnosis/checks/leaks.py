"""One column, or a few together, give the label away, and may not be known when the prediction is needed."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from ...data.leaks import FEWEST_ROWS
from ...engine.blend import Blend
from ...engine.chance import SIGNIFICANT, p_value
from ...engine.scores import in_words, shown_score, value_of
from ..basis import Basis
from ..findings import Evidence, Finding, leave_out_or_trust, named
from ..reliance import screened
from ..runs import Runs
from ..telling_columns import TellingColumn, is_strong_alone, telling_columns, varying_with_others, with_error
from .check import PAGE, Check, Scope

if TYPE_CHECKING:
    from ..study import Study

# As shares of guessing's balanced error: so few mistakes leave the other columns nothing to mend.
_TOO_FEW_TO_MEND = 0.04
# The other columns must make so many times a column's mistakes, and this share of guessing's on top.
_TIMES_AS_MANY, _MARGIN = 2.5, 0.1
# Flags are odd in themselves, as is a suspect beside a leak, so it is enough that the mistakes double.
_TIMES_IF_ODD = 2
# So many columns at most are tried together. They must make at most this share of guessing's mistakes.
_MOST_JOINED, _JOINED_ERROR = 4, 0.1
# They are tried where all columns make this share of those mistakes, if each has this share of the gain.
_WORTH_JOINING, _LEAST_SHARE = 0.25, 0.1
_SURELY = 0.005  # a p-value
_MOST_BARS = 3
_TOGETHER = ("flags", "formula")


class _Trial:
    """The quick models' losses, without the columns that are set `aside` already."""

    def __init__(self, runs: Runs, basis: Basis, aside: Collection[str]) -> None:
        self.runs, self.basis, self.aside, self.blend = runs, basis, aside, runs.quick(basis, aside)
        self.columns = self.blend.table.columns
        self.error, self.high, self.guess = (
            value_of(self.blend.scores, self.blend.table.task.loss, at) for at in ("value", "high", "guess")
        )

    def without(self, columns: Iterable[str]) -> Blend:
        return self.runs.quick(self.basis, [*self.aside, *columns])

    def error_without(self, columns: Iterable[str]) -> float:
        return value_of(self.without(columns).scores, self.blend.table.task.loss)

    def error_with(self, columns: Collection[str]) -> float:
        return self.error_without(name for name in self.columns if name not in columns)

    def is_perfect(self, suspect: TellingColumn) -> bool:
        return suspect.is_certain or suspect.error <= _TOO_FEW_TO_MEND * self.guess

    def stands_out(self, suspect: TellingColumn, among: Collection[str]) -> bool:
        """A strong column is no leak where the others come close to it, or mend most of its errors.

        Where it is `among` other suspects, mending shows nothing, since noisy leaks mend each other.
        """
        others = self.error_without(among)
        if suspect.is_certain or suspect.by in ("gaps", "making"):
            return True
        if suspect.by == "flags":
            return others >= max(suspect.error, _TIMES_IF_ODD * self.error)
        can_be_mended = (len(among) == 1 or suspect.by == "joining") and not self.is_perfect(suspect)
        if can_be_mended and self.error < suspect.error / 2:
            return False
        return others >= _TIMES_AS_MANY * suspect.error + _MARGIN * self.guess


def _settle(runs: Runs, basis: Basis) -> Basis:
    """One leak hides another, so the search goes on without those that it has found."""
    columns, leaks = runs.table(basis).columns, list[TellingColumn]()
    while len(leaks) < len(columns):
        trial = _Trial(runs, basis, [each.column for each in leaks])
        if not (more := _telling(trial) or _joined(trial)):
            break
        leaks += more
    if not (names := tuple(each.column for each in leaks)):
        return basis
    # Numbers may be honest measurements, and flags an honest rule. A category that is the label is neither.
    alone = [each.column for each in leaks if each.by == "values"]
    may_be_honest = not (
        any(each.by in ("gaps", "making") for each in leaks)
        or runs.table(basis).only(alone).is_category.any()
    )
    is_all = len(names) == len(columns) or (
        may_be_honest and p_value(runs.quick(basis, names).held) >= SIGNIFICANT
    )
    return replace(basis, leaks=names, keeps_leaks=is_all)


def _telling(trial: _Trial) -> list[TellingColumn]:
    suspects = [each for each in trial.runs.once(telling_columns) if each.column in trial.columns]
    suspects = _without_honest_measurements(trial, suspects)
    # Where the other columns say nothing, the target is simply a formula of these, and that is no leak.
    terms = [each.column for each in suspects if each.by == "formula"]
    if terms and (len(terms) == len(trial.columns) or p_value(trial.without(terms).held) >= _SURELY):
        suspects = [each for each in suspects if each.column not in terms]
    # Where every column separates the classes, or is part of their rule, the problem is easy.
    if not suspects or 1 < len(suspects) == len(trial.columns):
        return [each for each in suspects if each.is_certain]
    names = [each.column for each in suspects]
    leaks = [each for each in suspects if trial.stands_out(each, names)]
    leaks += _companions(trial, [each for each in suspects if each not in leaks], names) if leaks else []
    # A leak that is all but perfect is one even if a second takes its place.
    is_perfect = trial.error_without(names) > trial.high and any(map(trial.is_perfect, leaks))
    if is_perfect or any(each.is_certain or each.by == "formula" for each in leaks):
        return leaks
    return leaks if trial.error_without(each.column for each in leaks) > trial.high else []


def _companions(trial: _Trial, suspects: list[TellingColumn], names: list[str]) -> list[TellingColumn]:
    """Beside a leak, less is asked of another suspect, or the score without the first would rest on it."""
    others = trial.error_without(names)
    measured = [each.column for each in suspects if each.by == "measurement"]
    honest = _honest(trial, measured, names)
    return [each for each in suspects if each.column not in honest and others >= _TIMES_IF_ODD * each.error]


def _honest(trial: _Trial, measured: list[str], suspects: list[str]) -> list[str]:
    table = trial.blend.table
    return varying_with_others(table, measured, suspects) if table.has_classes else measured


def _without_honest_measurements(trial: _Trial, suspects: list[TellingColumn]) -> list[TellingColumn]:
    """Several strong measurements may be those of an easy table, as petals are."""
    measured = [each for each in suspects if each.by == "measurement"]
    perfect = [each for each in measured if trial.is_perfect(each)]
    if len(perfect) > 1:  # They are leaks only if the table is much harder without them.
        suspects = [each._replace(is_certain=False) if each in perfect else each for each in suspects]
    if len(measured) < 2 or not (noisy := [each.column for each in measured if each not in perfect]):
        return suspects
    names = [each.column for each in suspects]
    honest = _honest(trial, noisy, names)
    # Where they are all the signal that there is, nothing shows that they are too good.
    if len(honest) < len(noisy) and (
        len(names) == len(trial.columns) or p_value(trial.without(names).held) >= _SURELY
    ):
        honest = noisy
    return [each for each in suspects if each.column not in honest]


def _joined(trial: _Trial) -> list[TellingColumn]:
    """A few columns that give the label only together, such as two whose difference it is.

    Where the other columns say nothing, the label is simply a rule of these, and that is no leak.
    """
    runs, table, most = trial.runs, trial.blend.table, _JOINED_ERROR * trial.guess
    if trial.error > _WORTH_JOINING * trial.guess or np.sort(table.counts)[-2] < FEWEST_ROWS:
        return []
    barred = {*runs.data.trusted, *table.wide, *(each.column for each in runs.once(telling_columns))}
    likely = [each.columns for each in runs.once(screened, trial.blend) if each.share >= _LEAST_SHARE]
    # Two columns whose difference is the label are nearly equal, and may come after an honest one.
    for group in [*likely, *accumulate(likely)]:
        if not 1 < len(group) <= min(_MOST_JOINED, len(table.columns) // 2) or barred & {*group}:
            continue
        if any(is_strong_alone(table, name) for name in group) or trial.error_with(group) > most:
            continue
        for name in group[::-1]:
            if len(group) > 2 and trial.error_with(fewer := [each for each in group if each != name]) <= most:
                group = fewer
        leaks = [TellingColumn(name, trial.error_with(group), False, "joining") for name in group]
        is_leak = trial.stands_out(leaks[0], group)
        return leaks if is_leak and p_value(trial.without(group).held) < _SURELY else []
    return []


def _report(study: "Study") -> Iterator[Finding]:
    if not (columns := list(study.basis.leaks)):
        return
    metric, without, loss = study.metric, study.blend.scores, study.table.task.loss
    it, are, subject = ("it", "Is", "it is") if len(columns) == 1 else ("them", "Are", "they are")
    signs = _signs(study)
    bars = {
        f"{names[0]} alone" if len(names) == 1 else f"{len(names)} columns together": error
        for names, _, error in signs[:_MOST_BARS]
    }
    if study.basis.keeps_leaks:
        outcome = f"No other column says anything of the label, so the scores here rest on {it}."
        remedy, meanwhile = "and this table cannot predict the label", ""
    else:
        with_leaks = study.runs.quick(replace(study.basis, leaks=())).scores
        outcome = (
            f"Without {it}, expect {in_words(metric, without)}; with {it}, {shown_score(metric, with_leaks)}."
        )
        remedy, meanwhile = f"so leave {it} out of your model", f" The scores here are without {it}."
        bars["All other columns"] = value_of(without, loss)
    whole = "It" if len(columns) == 1 else "They"
    shown = " ".join(
        f"{whole if len(signs) == 1 else named(names)} {sign}." for names, sign, _ in signs[:_MOST_BARS]
    )
    yield Finding(
        "possible-leak",
        "warning",
        f"{are} {named(columns, len(columns))} known before the label is? {shown} {outcome}",
        f"If {subject} not known in time, that is a leak, {remedy}. "
        f"Otherwise mark {it} as trusted.{meanwhile}",
        PAGE,
        ("ignore", "trust"),
        columns,
        title="A leak of the label?",
        evidence=Evidence("What gives the label away", bars, loss, value_of(without, loss, "guess")),
        actions=leave_out_or_trust(columns, "No leak"),
    )


def _signs(study: "Study") -> list[tuple[list[str], str, float]]:
    """For each leak of one column or several: its columns, what shows it, and its error."""
    leaks = [each for each in study.runs.once(telling_columns) if each.column in study.basis.leaks]
    signs = [([each.column], each.sign, each.error) for each in leaks if each.by not in _TOGETHER]
    if flags := [each for each in leaks if each.by in _TOGETHER]:
        signs.append(([each.column for each in flags], flags[0].sign, flags[0].error))
    if joined := [name for name in study.basis.leaks if name not in {each.column for each in leaks}]:
        trial = _Trial(study.runs, replace(study.basis, leaks=(), keeps_leaks=False), ())
        error = trial.error_with(joined)
        signs.append((joined, f"together give {with_error(study.table, error)}", error))
    return signs


CHECK = Check(("possible-leak",), 8, _report, _settle, lambda _: Scope("a column that gives the label away"))
