"""The test rows score clearly worse than the cross-validation promised."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...engine.metrics import HIGHER_IS_BETTER
from ...engine.scores import in_words, shown_score, value_of
from ..findings import Action, Evidence, Finding
from .check import PAGE, Check

if TYPE_CHECKING:
    from ..study import Study

# In reaches of a 90% interval. Two like sets differ by so much about once in 300 times.
_BEYOND_LUCK = 1.5
# The least loss that matters: of the ranking score, and of the loss as a share of guessing's.
_LEAST_RANKING, _LEAST_LOSS = 0.03, 0.06


def _report(study: "Study") -> Iterator[Finding]:
    if not (second := study.second_set) or second.has_new_classes or (tested := second.scores) is None:
        return
    task, expected = study.table.task, study.blend.scores
    least = {task.ranking: _LEAST_RANKING, task.loss: _LEAST_LOSS * value_of(expected, task.loss, "guess")}
    # One class alone has no ranking, and may simply be the harder one.
    if np.isnan(value_of(tested, task.ranking)):
        return
    if not (clear := [each for each in least if _is_worse(each, tested, expected, least[each])]):
        return
    metric = study.metric if _is_worse(study.metric, tested, expected, 0) else clear[0]
    # An R² below 0 needs no more than a shift of the target's level.
    is_upside_down = study.table.has_classes and value_of(tested, task.ranking, "high") < value_of(
        tested, task.ranking, "guess"
    )
    bars = {"Cross-validated": value_of(expected, metric), "Test set": value_of(tested, metric)}
    yield Finding(
        "worse-on-test",
        "warning",
        f"The test rows get {in_words(metric, tested)}, where cross-validation gives "
        f"{shown_score(metric, expected)}. That is more than luck explains"
        f"{', and worse than guessing' if is_upside_down else ''}.",
        "Check whether the labels are swapped or coded otherwise in one of the sets."
        if is_upside_down
        else "Go by the test score. Check how each set was labelled, and look for a leak in training.",
        PAGE,
        ("test",),
        of_test_set=True,
        title="The test set scores worse",
        evidence=Evidence("The score on each set", bars, metric),
        actions=(Action("Go on without the test set", {"test": None}),),
    )


def _is_worse(metric: str, tested: pd.DataFrame, expected: pd.DataFrame, least: float) -> bool:
    above, below = (expected, tested) if HIGHER_IS_BETTER[metric] else (tested, expected)
    upper, lower = value_of(above, metric), value_of(below, metric)
    luck = np.hypot(upper - value_of(above, metric, "low"), value_of(below, metric, "high") - lower)
    return bool(upper - lower > max(least, _BEYOND_LUCK * luck))


CHECK = Check(("worse-on-test",), 4, _report)
