"""Response time: how long a fitted pipeline takes to answer, preparation included."""

from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any

import numpy as np

from ..base.progress import Progress
from .panel import Estimator
from .sample import Sample
from .validation import inputs

TIMINGS = ("batch", "single")
BATCH_ROWS = 1000
ROUNDS = 15

_MOST_BATCH_CELLS = 2_000_000
_TURN_CALLS, _TURN_SECONDS = 4, 0.02
# A model that has used this much is slow enough for a few rounds to place it.
_ENOUGH_SECONDS = 1.5

# A fitted pipeline's predict, and the rows to call it with.
Question = tuple[Callable[[Any], Any], Any]


def timing_rows(model: Estimator, sample: Sample, timing: str) -> Any:
    """The same rows for every model. Small tables are repeated to fill the batch."""
    size = (
        1 if timing == "single" else int(np.clip(_MOST_BATCH_CELLS // sample.table.shape[1], 10, BATCH_ROWS))
    )
    rows = np.random.default_rng(0).integers(len(sample.labels), size=size)
    return inputs(sample, sample.preparation(model), rows)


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
