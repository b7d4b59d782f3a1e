"""The race: costlier learners join a blend, fold by fold, for as long as they look like improving it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import joblib
import numpy as np

from ..base.arrays import Ints, Singles
from ..base.errors import InputError
from ..base.options import EFFORTS, STANDARD, THOROUGH
from ..base.progress import Progress, silent, within
from ..data.folds import standard_error
from .blend import Blend
from .catalogue import BOOSTING, contenders_for
from .holding_out import Answer, HeldOut, answer, assembled, squared_errors, tested_rows
from .learner import Learner, quickly

Keeper = Callable[[str, Callable[[], dict[str, Answer]]], dict[str, Answer]]

# A contender is worth its time if it takes this share off the blend's loss.
_WORTHWHILE = {STANDARD: 0.015, THOROUGH: 0.002}
# The benefit of the doubt, in standard errors. It dwindles to none as the rows are used up.
_DOUBT = {STANDARD: 1.0, THOROUGH: 2.0}
# A contender is tried at these weights beside the blend.
_SHARES = (0.25, 0.5, 1.0)
# Fewer tested rows than these say too little to drop anyone.
_FEWEST_JUDGES = 100
# Where the first heat takes this share off the loss, more effort may pay too.
_PROMISING = 0.03


def check_effort(effort: str) -> None:
    if effort not in EFFORTS:
        raise InputError(f"The effort must be one of {', '.join(EFFORTS)}, not {effort!r}.", "effort")


def race(blend: Blend, effort: str, progress: Progress = silent) -> Blend:
    """The blend with the contenders that lasted, on the same folds. The costly ones have a second heat."""
    field = contenders_for(blend.table, effort)
    raced = _heat(blend, [each for each in field if not each.is_costly], effort, within(progress, 0, 0.7))
    if effort == THOROUGH or gain(blend, raced) >= _PROMISING:
        return _heat(raced, [each for each in field if each.is_costly], effort, within(progress, 0.7, 1))
    return raced


def kept_race(blend: Blend, effort: str, progress: Progress, keeper: Keeper) -> Blend:
    """As `race`. The `keeper` gets the contenders' answers, under a key that the blend's own give."""

    def run() -> dict[str, Answer]:
        members = race(blend, effort, progress).members
        joined = {each: held for each, held in members.items() if each not in blend.members}
        return {
            each.name: Answer(held.predictions, held.importance, held.seconds)
            for each, held in joined.items()
        }

    key = joblib.hash((effort, blend.seed, blend.table.columns, blend.held.predictions))
    named = {each.name: each for each in contenders_for(blend.table, effort)}
    joined = {named[name]: replace(blend.held, **own._asdict()) for name, own in keeper(key, run).items()}
    return replace(blend, members={**blend.members, **joined}) if joined else blend


def gain(before: Blend, after: Blend) -> float:
    """The share of the held-out loss that has gone."""
    stake = max(_loss(before), before.table.task.least_stake)
    return (_loss(before) - _loss(after)) / stake if stake > 0 else 0.0


def _heat(blend: Blend, field: Sequence[Learner], effort: str, progress: Progress) -> Blend:
    table, folds, rows = blend.table, blend.folds, tested_rows(blend.folds)
    answers: dict[Learner, list[Answer]] = {learner: [] for learner in field}
    for done, fold in enumerate(folds):
        if not answers:
            return blend
        train, test = table.take(fold.train), table.take(fold.test)
        for at, (learner, own) in enumerate(answers.items()):
            share = (done + at / len(answers)) / len(folds)
            progress(f"Trying {learner.name}, fold {done + 1} of {len(folds)}", share)
            with quickly():
                own.append(answer(learner, train, test, table, blend.seed + done)[0])
        if fold.repeat == 0 and done + 1 < len(folds):
            seen = np.concatenate([each.test for each in folds[: done + 1]])
            counts = np.isin(seen, rows)
            said = {each: np.vstack([a.predictions for a in own])[counts] for each, own in answers.items()}
            places = np.searchsorted(rows, seen[counts])
            answers = {each: answers[each] for each in _lasting(blend.held, places, said, effort)}
    joined = {learner: assembled(blend.held.table, folds, own) for learner, own in answers.items()}
    return replace(blend, members={**blend.members, **joined}) if joined else blend


def _lasting(held: HeldOut, places: Ints, said: dict[Learner, Singles], effort: str) -> list[Learner]:
    """Those who stay, by what they `said` of the rows at these `places`. Boosting stays as a yardstick."""
    if len(places) < min(_FEWEST_JUDGES, len(held.table)):
        return list(said)
    judges, so_far = held.table.take(places), held.predictions[0, places]
    doubt, before = _DOUBT[effort] * (1 - len(places) / len(held.table)), squared_errors(judges, so_far)
    stake = max(before.mean(), 0 if effort == THOROUGH else judges.task.least_stake)

    def may_pay(own: Singles) -> bool:
        gains = (before - squared_errors(judges, so_far + share * (own - so_far)) for share in _SHARES)
        hope = max(each.mean() + doubt * standard_error(each, judges.units) for each in gains)
        return bool(hope > _WORTHWHILE[effort] * stake)

    return [learner for learner, own in said.items() if learner.name == BOOSTING or may_pay(own)]


def _loss(blend: Blend) -> float:
    return float(np.mean([squared_errors(blend.held.table, each) for each in blend.held.predictions]))
