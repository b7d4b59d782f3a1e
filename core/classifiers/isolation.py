"""Runs one model's work in a process of its own, which is the only way to stop compiled code on time."""

import multiprocessing
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection
from typing import Any

import cloudpickle
from joblib.externals.loky.backend import get_context

Work = Callable[[], Iterable[Any]]

# A fork costs milliseconds, and is safe because the child keeps to one thread and so never wakes the
# parent's OpenMP pool. Elsewhere loky starts a fresh interpreter without re-running the user's script.
START_METHOD = "fork" if sys.platform == "linux" else "loky"
_LONGEST_REASON = 200
_LONGEST_WAIT = 3600.0


class ModelFailed(Exception):
    """The message is the reason, as the user will read it."""


def isolated(work: Work, budget: float) -> Iterator[Any]:
    """What the work yields, as it comes. Raises ModelFailed if it raises, dies or passes the budget."""
    if multiprocessing.current_process().daemon:
        yield from _unprotected(work, budget)
        return
    context = multiprocessing.get_context("fork") if START_METHOD == "fork" else get_context(START_METHOD)
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(work, receiver, sender))
    with sender:
        process.start()
    try:
        yield from _receive(receiver, budget)
    finally:
        process.kill() if START_METHOD == "fork" else process.terminate()
        process.join()
        receiver.close()


def reason_for(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0][:_LONGEST_REASON]
    return f"{type(error).__name__}: {first_line}" if first_line else type(error).__name__


def _out_of_time(budget: float) -> ModelFailed:
    return ModelFailed(f"Stopped at its time budget of {budget:g} s.")


def _serve(work: Work, receiver: Connection, sender: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    receiver.close()  # So that sending fails, and this process ends, once the parent is gone.
    sender.send_bytes(b"")
    try:
        for item in work():
            sender.send_bytes(cloudpickle.dumps(item))
        sender.send_bytes(b"")
    except BrokenPipeError:
        pass
    except Exception as error:
        sender.send_bytes(cloudpickle.dumps(ModelFailed(reason_for(error))))


def _receive(receiver: Connection, budget: float) -> Iterator[Any]:
    """Empty messages mark the start and the end, so that starting the process is not on the clock."""
    try:
        receiver.recv_bytes()
        deadline = time.monotonic() + budget
        while (left := deadline - time.monotonic()) > 0:
            if not receiver.poll(min(left, _LONGEST_WAIT)):
                continue
            if not (message := receiver.recv_bytes()):
                return
            if isinstance(item := cloudpickle.loads(message), ModelFailed):
                raise item
            yield item
    except (EOFError, OSError):
        raise ModelFailed("Its process crashed or ran out of memory.") from None
    raise _out_of_time(budget)


def _unprotected(work: Work, budget: float) -> Iterator[Any]:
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
    raise _out_of_time(budget)
