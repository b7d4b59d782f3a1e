"""What keeps the error up: a curved boundary, too few rows or overlap. Or that we cannot tell."""

from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Ints
from ..base.wording import percent, quoted
from ..data.folds import standard_error
from ..engine.blend import Blend
from ..engine.metrics import Z
from .findings import Finding
from .floor import Floor, Reach, among, misses

PAGE = "diagnosis"
# Differences in error that are worth a sentence.
CLEAR, LOW = 0.05, 0.03
# A plane must lose by this many standard errors, and by a gap that is this large or this share of its error.
_SURE, _LEAST_GAP, _LARGE_GAP, _GAP_SHARE = 1.645, 0.015, 0.04, 0.1
# An error is near the floor where no more than this looks unlearnt, or this share of it.
_NEAR, _NEAR_SHARE = 0.03, 0.15
_MODELS = {
    "trees": "tree models",
    "network": "a neural network",
    "kernel": "a kernel machine",
    "neighbours": "nearest neighbours",
}


class Confused(NamedTuple):
    """The two classes confused most, and `where` they were looked at, such as "in 'age'"."""

    labels: tuple[int, int]
    where: str
    columns: list[str]


class Bend(NamedTuple):
    """The held-out errors of the best plane and of the `family` that beats it, in one pair or in all.

    It is `only_here` where the plane is not clearly worse over all the classes.
    """

    straight: float
    curved: float
    family: str
    of_all: bool = False
    only_here: bool = False


def reason(code: str, title: str, message: str, advice: str, columns: list[str], **more: Any) -> Finding:
    return Finding(code, "info", message, advice, PAGE, columns=columns, title=title, **more)


def causes(floor: Floor, confused: Confused, bend: Bend | None, few: Finding | None = None) -> list[Finding]:
    """`few` says that the rows are too few for the columns, if they are."""
    table, reach = floor.blend.table, floor.reach(np.array(confused.labels))
    classes = " and ".join(map(quoted, sorted(table.classes[label] for label in confused.labels)))
    of_many = len(table.judged) > 2
    is_near = reach.room <= max(_NEAR, _NEAR_SHARE * reach.error) and 2 * reach.lowest >= reach.error
    is_small = reach.error < 2 * LOW
    found = [_curved(classes, confused, bend)] if bend else []
    if few:
        found.append(few)
    elif is_near and reach.error >= LOW and not reach.is_vague:
        found.append(_overlap(classes, confused, reach, of_many))
    elif not (is_near or is_small) and reach.fall and reach.fall[0] - reach.fall[1] >= LOW + reach.luck / Z:
        found.append(_still_learning(classes, reach.fall))
    elif not found and is_small:
        found.append(_apart(classes, confused, reach, of_many))
    elif not found:
        found.append(_unclear(classes, reach, straight_error(floor.blend, confused.labels)))
    return found


def bend_of(blend: Blend, labels: tuple[int, int]) -> Bend | None:
    """Among many classes, the two that are confused most need not be the ones with a curved boundary."""
    found, judged = _bend(blend, np.array(labels)), blend.held.table.judged
    if len(judged) <= 2:
        return found
    overall = _bend(blend, judged)
    if found:
        return found._replace(only_here=overall is None)
    return overall and overall._replace(of_all=True)


def straight_error(blend: Blend, labels: tuple[int, int]) -> float:
    """The best plane's on held-out rows, where the two classes count alike."""
    return float(_straight_misses(blend, np.array(labels)).mean())


def _straight_misses(blend: Blend, labels: Ints) -> np.ndarray:
    planes = (held for learner, held in blend.members.items() if learner.family == "plane")
    return min((misses(among(held, labels)) for held in planes), key=np.mean)


def _bend(blend: Blend, labels: Ints) -> Bend | None:
    curved = {learner: weight for learner, weight in blend.weights.items() if learner.family in _MODELS}
    if not curved:
        return None
    held, straight = among(blend.held, labels), _straight_misses(blend, labels)
    gaps = straight - misses(held)
    needed = np.clip(_GAP_SHARE * straight.mean(), _LEAST_GAP, _LARGE_GAP)
    if not gaps.mean() >= max(needed, _SURE * standard_error(gaps, held.table.units)):
        return None
    family = max(curved, key=curved.__getitem__).family
    return Bend(float(straight.mean()), float(misses(held).mean()), family)


def _curved(classes: str, confused: Confused, bend: Bend) -> Finding:
    models = _MODELS[bend.family]
    rival = models if bend.family == "neighbours" else f"a blend with {models}"
    parted, columns = (
        ("the classes", []) if bend.of_all else (f"{classes} {confused.where}", confused.columns)
    )
    advice = f"Use {models} rather than a linear model."
    if bend.only_here:
        advice = (
            f"Use {models} if {classes} matter most. Over all the classes, counted alike, a linear model is "
            "not clearly worse."
        )
    return reason(
        "curved-boundary",
        "The boundary is curved",
        f"A straight line is too simple to separate {parted}. A linear model gets {percent(bend.straight)} "
        f"of their rows wrong, and {rival} {percent(bend.curved)}.",
        advice,
        columns,
    )


def _overlap(classes: str, confused: Confused, reach: Reach, of_many: bool) -> Finding:
    who = f"{classes}, the classes confused most," if of_many else classes
    return reason(
        "overlap",
        f"{'Two' if of_many else 'The'} classes overlap{' a little' if reach.error < 2 * LOW else ''}",
        f"Some rows of {who} look alike, even {confused.where}. The models get {percent(reach.error)} of "
        "their rows wrong when both count alike, and that seems near the best possible.",
        "New columns or cleaner labels are likelier to help than a bigger model.",
        confused.columns,
    )


def _still_learning(classes: str, fall: tuple[float, float]) -> Finding:
    return reason(
        "few-rows",
        "The models need more rows",
        f"The models are still learning to tell {classes} apart. The leading one gets {percent(fall[0])} of "
        f"their rows wrong when it learns from a third of the data, and {percent(fall[1])} from all of it.",
        "Collect more rows. A model that suits this data better may also need fewer.",
        [],
    )


def _apart(classes: str, confused: Confused, reach: Reach, of_many: bool) -> Finding:
    who = f"Even the closest classes, {classes}," if of_many else f"The classes {classes}"
    wrong = f"only {percent(reach.error)}" if reach.error else "none"
    return reason(
        "classes-apart",
        "The classes lie apart",
        f"{who} lie apart {confused.where}. The models get {wrong} of their rows wrong, and a linear model "
        "is not clearly worse.",
        "A linear model should be enough.",
        confused.columns,
    )


def _unclear(classes: str, reach: Reach, straight: float) -> Finding:
    result = (
        f"get {percent(reach.error)} of their rows wrong when both count alike, and a linear model "
        f"{percent(straight)}"
    )
    advice = "More data or stronger models would show whether the error can fall."
    if min(reach.error, straight) >= 0.5:
        result = "tell these two apart no better than guessing"
    elif straight - reach.error < _LEAST_GAP:
        advice = f"Start with a linear model, since our others add little to it. {advice}"
    return reason(
        "reason-unclear",
        "We cannot tell why",
        f"These rows do not show whether {classes} truly overlap, or follow a pattern that our models miss. "
        f"The models {result}.",
        advice,
        [],
    )
