"""Runs one model's work in a process of its own, so that its budget holds and its crash costs no other."""

import multiprocessing
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Any

from ..base import processes

Work = Callable[[], Iterable[Any]]

_LONGEST_REASON = 200


class ModelFailed(Exception):
    """The message is the reason, as the user will read it."""


def model_workers() -> closing[processes.Workers]:
    """For all the models of one comparison."""
    return closing(processes.Workers(processes.COPIED))


def isolated(work: Work, budget: float, workers: processes.Workers) -> Iterator[Any]:
    """What the work yields, as it comes. Raises ModelFailed if it raises, dies or passes the budget."""
    is_daemon = multiprocessing.current_process().daemon
    try:
        yield from _here(work, budget) if is_daemon else _in_child(work, budget, workers)
    except processes.Died:
        raise ModelFailed("Its process crashed or ran out of memory.") from None
    except processes.PastDeadline:
        raise ModelFailed(f"Stopped at its time budget of {budget:g} s.") from None


def reason_for(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0][:_LONGEST_REASON]
    return f"{type(error).__name__}: {first_line}" if first_line else type(error).__name__


def _in_child(work: Work, budget: float, workers: processes.Workers) -> Iterator[Any]:
    with workers.running(partial(_send_all, work)) as child:
        child.receive()
        deadline = time.monotonic() + budget
        while (item := child.receive(deadline)) is not None:
            if isinstance(item, ModelFailed):
                raise item
            yield item


def _send_all(work: Work, parent: processes.Parent) -> None:
    """None marks the start and the end, so that starting the process is not on the clock."""
    parent.send(None)
    try:
        for item in work():
            parent.send(item)
    except Exception as error:
        parent.send(ModelFailed(reason_for(error)))
    parent.send(None)


def _here(work: Work, budget: float) -> Iterator[Any]:
    """A worker of multiprocessing.Pool may have no children, so there the budget is checked between folds."""
    deadline = time.monotonic() + budget
    try:
        for item in work():
            yield item
            if time.monotonic() > deadline:
                break
        else:
            return
    except Exception as error:
        raise ModelFailed(reason_for(error)) from error
    raise processes.PastDeadline
