"""The findings on whether the score can be trusted: subjects, time and leaks."""

from collections.abc import Sequence
from dataclasses import replace

from ..base.wording import percent, quoted
from .findings import PAGE, Evidence, Finding, named
from .leaks import Giveaway
from .scores import in_words, shown, value_of
from .study import Loss, Study, is_clear

_MOST_BARS = 3


def trust_findings(study: Study, losses: dict[str, Loss], metric: str) -> list[Finding]:
    """`losses` has the cost of each role that the data set has."""
    found = []
    if "group" in losses and (not study.given.group or is_clear(losses["group"], "group")):
        found.append(_subjects(study, losses["group"], metric))
    if "time" in losses and (not study.given.time or is_clear(losses["time"], "time")):
        found.append(_time(study, losses["time"], metric))
    if not study.leaks:
        return found
    remark = leaving_out([leak.column for leak in study.leaks])
    return [_leak(study, metric), *(replace(each, message=f"{each.message} {remark}") for each in found)]


def leaving_out(leaks: Sequence[str]) -> str:
    return f"This is without {named(leaks)}."


def _subjects(study: Study, loss: Loss, metric: str) -> Finding:
    column, groups = str(study.roles.group), study.with_roles(study.roles).encoded().groups
    assert groups is not None
    metric, subjects = _showing(loss, metric), len(set(groups.tolist()))
    return Finding(
        "repeated-subjects",
        "info" if study.given.group else "warning",
        f"The {len(groups):,} rows come from {subjects:,} values of {quoted(column)}, and rows that share "
        f"one are alike. Shuffled rows give {in_words(metric, loss.shuffled)}, but new subjects give "
        f"{shown(metric, value_of(loss.honest, metric))}.",
        "The scores here are for new subjects, with that column left out. Split your own data by it too, "
        "unless you will only predict for subjects that you have seen.",
        PAGE,
        ("group",),
        [column],
        "The same subjects come back",
        _evidence(loss, metric, "New subjects"),
        {"group": False},
    )


def _time(study: Study, loss: Loss, metric: str) -> Finding:
    column, metric = str(study.roles.time), _showing(loss, metric)
    return Finding(
        "time-order",
        "info" if study.given.time else "warning",
        f"The problem changes with {quoted(column)}. The later rows get {in_words(metric, loss.shuffled)} "
        f"when all rows are shuffled, but {shown(metric, value_of(loss.honest, metric))} when a model knows "
        "only the past.",
        "The scores here are forward in time, with that column left out. Test your own model on later rows "
        "too, and expect to refit it.",
        PAGE,
        ("time",),
        [column],
        "The future is harder than the past",
        _evidence(loss, metric, "Forward in time"),
        {"time": False},
    )


def _showing(loss: Loss, metric: str) -> str:
    """The error of a rare class's problem can hide a loss that the AUC shows."""
    return metric if abs(value_of(loss.shuffled, metric) - value_of(loss.honest, metric)) >= 0.02 else "auc"


def _evidence(loss: Loss, metric: str, honest: str) -> Evidence:
    bars = {"Shuffled rows": value_of(loss.shuffled, metric), honest: value_of(loss.honest, metric)}
    return Evidence("The score under each split", bars, metric, value_of(loss.honest, metric, "guess"))


def _leak(study: Study, metric: str) -> Finding:
    columns, first = [leak.column for leak in study.leaks], study.leaks[0]
    without = study.run(study.roles, without=tuple(columns)).scores
    with_leak = shown(metric, value_of(study.final.scores, metric))
    it, are = ("it", "Is") if len(columns) == 1 else ("them", "Are")
    bars = {f"{leak.column} alone": leak.error for leak in study.leaks[:_MOST_BARS]}
    bars["All other columns"] = value_of(without, "balanced_error")
    evidence = Evidence(
        "What gives the label away", bars, "balanced_error", value_of(without, "balanced_error", "guess")
    )
    if first.mark:
        shares = dict(zip((first.label, "Other classes"), first.marked, strict=True))
        evidence = Evidence(f"Rows where {first.column} is {first.mark}", shares, "share")
    return Finding(
        "possible-leak",
        "warning",
        f"{are} {named(columns)} known before the label is? {_sign(first, len(columns) > 1)} "
        f"Without {it}, expect {in_words(metric, without)} instead of {with_leak}.",
        f"If not, that is a leak, so leave {it} out. If so, mark {it} as trusted.",
        PAGE,
        ("ignore", "trust"),
        columns,
        "A leak of the label?",
        evidence,
        {"trust": columns},
    )


def _sign(leak: Giveaway, is_one_of_several: bool) -> str:
    subject = f"The column {quoted(leak.column)}" if is_one_of_several else "It"
    if leak.mark:
        own, others = map(percent, leak.marked)
        where = f"in {own} of the rows of {quoted(leak.label)}, and in {others} of the rest"
        return f"{subject} is {leak.mark} {where}."
    return f"{subject} alone gives the label with a balanced error of {percent(leak.error)}."
