"""Response time: how long a fitted pipeline takes to answer, preparation included."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from ..base.progress import Progress
from ..data.words import term_counts
from ..engine.learner import Fitted
from ..engine.table import Table
from ..engine.whole_coding import Unscaled

TIMINGS = ("batch", "single")
BATCH_ROWS = 1000
ROUNDS = 15

_MOST_BATCH_CELLS, _FEWEST_BATCH_ROWS = 2_000_000, 10
_TURN_CALLS, _TURN_SECONDS = 4, 0.02
# A model that has used this much is slow enough for a few rounds to place it.
_ENOUGH_SECONDS = 1.5

# A fitted model's predict, and the rows to call it with.
Question = tuple[Callable[[Any], Any], Any]


def question(fitted: Fitted, table: Table, texts: pd.DataFrame, timing: str) -> Question:
    """The same rows for every model. Small tables are repeated to fill the batch."""
    width = len(table.names) + len(table.sparse)
    count = 1 if timing == "single" else np.clip(_MOST_BATCH_CELLS // width, _FEWEST_BATCH_ROWS, BATCH_ROWS)
    asked = table.take(np.random.default_rng(0).integers(len(table), size=count))
    if fitted.model is None:
        return fitted.predict, asked
    counted = table.texts if isinstance(fitted.coding, Unscaled) else ()
    cells = {name: texts[name].to_numpy(object)[asked.places] for name in counted}

    def predict(rows: Table) -> Any:
        """New rows come with their words uncounted and nothing coded."""
        rows.coded.clear()
        if cells:
            rows = replace(rows, sparse={name: term_counts(own) for name, own in cells.items()})
        return fitted.model.predict(fitted.inputs(rows))

    return predict, asked


def response_times(
    questions: Mapping[str, Question], progress: Progress, rounds: int | None = None
) -> dict[str, list[float]]:
    """Seconds per row in each round. The models take turns, so that a busy spell slows them all alike."""
    rounds = rounds or ROUNDS
    times: dict[str, list[float]] = {name: [] for name in questions}
    spent = dict.fromkeys(questions, 0.0)
    for predict, rows in questions.values():
        predict(rows)
    shuffled = np.random.default_rng(0).permutation
    for done in range(rounds):
        progress("Timing the models", done / rounds)
        waiting = [name for name in questions if spent[name] < _ENOUGH_SECONDS]
        for name in (waiting[place] for place in shuffled(len(waiting))):
            calls = _turn(*questions[name])
            spent[name] += sum(calls)
            times[name].append(min(calls) / len(questions[name][1]))
    return times


def _turn(predict: Callable[[Any], Any], rows: Any) -> list[float]:
    """A few calls, of which the quickest counts: the first finds the caches full of another model."""
    calls: list[float] = []
    while sum(calls) < _TURN_SECONDS and len(calls) < _TURN_CALLS:
        started = perf_counter()
        predict(rows)
        calls.append(perf_counter() - started)
    return calls
