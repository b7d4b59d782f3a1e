"""By how much our models beat the user's, and what follows from that."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from ...engine.metrics import HIGHER_IS_BETTER, TRAINING_LUCK, Z
from ...engine.scores import in_a_sentence, in_words, resampled, score_table, shown, value_of
from ..findings import Finding, named
from .theirs import Theirs, mean_scores

if TYPE_CHECKING:
    from ..study import Study

PAGE = "model"
Advice = Literal["try", "stop", "more rows", "check"]
# A gain is worth some work from this share of guessing's loss, and from this share of the model's own.
_WORTH_OF_GUESS, _WORTH_OF_OWN = 0.01, 0.05
# Tuning is called over only where the interval rules out a gain of so many times what is worth some work.
_RULED_OUT = 3
# Held-out predictions hardly ever lose so small a share of what ours do, by so many standard errors.
_TOO_GOOD_SHARE, _TOO_GOOD_ERRORS = 0.7, 3
# A loss is near the floor where even the low end of the floor's range is this share of it.
_NEAR_FLOOR = 0.7
_FAMILIES = {
    "plane": "a linear model",
    "trees": "boosted trees or a forest",
    "neighbours": "nearest neighbours",
    "kernel": "a kernel machine",
    "network": "a neural network",
}


@dataclass(frozen=True, eq=False)
class Headroom:
    """`gains` has, by metric, how much better ours is: `value`, `low` and `high` against the user's model,
    and `guess` against guessing. Beside them stand the scores `yours` and `ours`.

    `scores` are the user's, with their own intervals. `sentence` words the `advice`, which goes by `metric`.
    """

    gains: pd.DataFrame
    scores: pd.DataFrame
    metric: str
    advice: Advice
    sentence: str
    method: str
    findings: list[Finding]


def headroom_of(study: "Study", theirs: Theirs, floor: pd.DataFrame) -> Headroom:
    table, task = theirs.ours.table, study.table.task
    gains, scores = _gains(theirs, study.seed)
    metric = task.loss if np.isnan(value_of(gains, study.metric)) else study.metric
    findings = _too_good(study, gains) if study.brought.model is None or theirs.saw_leaks else []
    advice = "check" if findings else _advice(gains, metric, task.guesses(table)[metric])
    method = theirs.method
    if theirs.ranking is None and task.ranked_metrics:
        method += " It gives only labels, so the scores that need a ranking are undefined."
    sentence = _sentence(study, theirs, gains, metric, advice)
    if advice == "stop":
        sentence += f" {_what_is_left(gains, metric, floor)}"
    return Headroom(gains, scores, metric, advice, sentence, method, findings)


def _gains(theirs: Theirs, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both are scored on the same resamples, so that the luck of the rows cancels."""
    table = theirs.ours.table
    weights, our_scores = resampled(table, seed), score_table(table, theirs.ours.predictions, seed)
    yours, ours, guess = pd.Series(theirs.scores(table.weights)), our_scores["value"], our_scores["guess"]
    their_draws = pd.DataFrame(theirs.scores(weights))
    differences = pd.DataFrame(mean_scores(table, theirs.ours.predictions, weights)) - their_draws
    sign = pd.Series({name: 1 if HIGHER_IS_BETTER[name] else -1 for name in yours.index})
    gain, reach = sign * (ours - yours) + 0.0, Z * TRAINING_LUCK * differences.std()
    gains = {"value": gain, "low": gain - reach, "high": gain + reach, "guess": sign * (ours - guess) + 0.0}
    low, high = table.task.interval(table, yours, their_draws.var())
    scores = pd.DataFrame({"value": yours, "low": low, "high": high, "guess": guess})
    return pd.DataFrame(gains | {"yours": yours, "ours": ours}), scores


def loss_of(metric: str, value: float) -> float:
    return 1 - value if HIGHER_IS_BETTER[metric] else value


def worth_some_work(metric: str, yours: float, guess: float) -> float:
    return max(_WORTH_OF_GUESS * loss_of(metric, guess), _WORTH_OF_OWN * loss_of(metric, yours))


def _advice(gains: pd.DataFrame, metric: str, guess: float) -> Advice:
    gain, low, high, yours = (value_of(gains, metric, at) for at in ("value", "low", "high", "yours"))
    worth = worth_some_work(metric, yours, guess)
    if low > 0 and gain >= worth:
        return "try"
    return "stop" if gain < worth and high < _RULED_OUT * worth else "more rows"


def _too_good(study: "Study", gains: pd.DataFrame) -> list[Finding]:
    task, basis = study.table.task, study.basis
    metric = task.loss if np.isnan(value_of(gains, task.ranking)) else task.ranking
    gain, high, yours, ours = (value_of(gains, metric, at) for at in ("value", "high", "yours", "ours"))
    is_clear = -gain > _TOO_GOOD_ERRORS * (high - gain) / Z
    if not (is_clear and loss_of(metric, yours) < _TOO_GOOD_SHARE * loss_of(metric, ours)):
        return []
    causes = ["were made on their own training rows"] if study.brought.model is None else []
    if causes and (basis.group or basis.time):
        causes.append(f"were not tested {'on new subjects' if basis.group else 'forward in time'}")
    if basis.leaks:
        causes.append(f"rest on {named(basis.leaks)}")
    message = (
        f"Your predictions reach {in_words(metric, gains.assign(value=gains['yours']))}, where our best is "
        f"{shown(metric, ours)}. They look as if they {', or '.join(causes)}."
    )
    advice = "Predict each row by a model that has not seen it, and only from what is known by then."
    title = "Your predictions look too good"
    columns = list(map(str, study.given.predictions.columns))
    return [Finding("predictions-too-good", "warning", message, advice, PAGE, columns=columns, title=title)]


def _sentence(study: "Study", theirs: Theirs, gains: pd.DataFrame, metric: str, advice: Advice) -> str:
    yours, ours = (shown(metric, value_of(gains, metric, at)) for at in ("yours", "ours"))
    both = f"your model's {in_a_sentence(metric)} is {yours} and ours is {ours}"
    if advice == "check":
        return f"Check your predictions first: {both}, which is too good to take on trust."
    if advice == "more rows":
        return f"Get more rows before you tune: {both}, but so few cannot show whether there is room."
    if advice == "try":
        remedy = _family(study, theirs, gains, metric)
        if metric != study.metric:  # Bare labels may come from a good ranking, cut for the plain error.
            remedy = f"another threshold, or {remedy}"
        return f"There is room: {both}, so try {remedy}."
    is_ahead = value_of(gains, metric, "high") < 0
    return f"Stop tuning{', as far as our models can tell' if is_ahead else ''}: {both}."


def _what_is_left(gains: pd.DataFrame, metric: str, floor: pd.DataFrame) -> str:
    lowest = loss_of(metric, value_of(floor, metric, "high" if HIGHER_IS_BETTER[metric] else "low"))
    if lowest >= _NEAR_FLOOR * loss_of(metric, value_of(gains, metric, "yours")):
        return "That is near the best that these columns seem to allow, so look for better ones."
    return "To do better, get more rows or better columns."


def _family(study: "Study", theirs: Theirs, gains: pd.DataFrame, metric: str) -> str:
    """Of our best single model, if that alone gives half of the gain. A plane that is nearly as good wins."""
    table = theirs.ours.table
    losses = {
        learner: loss_of(metric, mean_scores(table, held.predictions[:, theirs.rows], table.weights)[metric])
        for learner, held in study.blend.members.items()
    }
    ours, gain = loss_of(metric, value_of(gains, metric, "ours")), value_of(gains, metric)
    if any(each.family == "plane" and loss <= ours + gain / 4 for each, loss in losses.items()):
        return _FAMILIES["plane"]
    best = min(losses, key=losses.__getitem__)
    is_enough = losses[best] <= ours + gain / 2
    return _FAMILIES.get(best.family, best.name) if is_enough else "a blend of several models"
