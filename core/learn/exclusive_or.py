"""One function written six ways, four of them Martin's (1994), to set each form's size against its time."""

import inspect
import math
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .once import once

MARTIN_ITEMS = 40_000
REPEATS = 3


def _formula(a: int, b: int) -> int:
    return (a and not b) or (b and not a)


def _operator(a: int, b: int) -> int:
    return a ^ b


def _linear_network(a: int, b: int) -> int:
    return 1.0 * (a + b > 0.5) - 1.0 * (a + b > 1.5) > 0.5


def _nonlinear_network(a: int, b: int) -> int:
    return math.tanh(math.tanh(a + b - 0.5) - math.tanh(a + b - 1.5)) > 0.5


def _library_call(a: int, b: int) -> Any:
    return np.ptp([a, b])


def _cases(a: int, b: int) -> int:
    return 0 if a == 0 and b == 0 else 1 if a == 0 and b == 1 else 1 if a == 1 and b == 0 else 0


class Form(NamedTuple):
    title: str
    answer: Callable[[int, int], int]
    martin_seconds: float = math.nan


FORMS = (
    Form("Boolean formula", _formula, 0.23),
    Form("Native operator", _operator, 0.05),
    Form("Linear network", _linear_network, 0.71),
    Form("Nonlinear network", _nonlinear_network, 9.62),
    Form("Library call", _library_call),
    Form("List of cases", _cases),
)


@once
def race(items: int) -> pd.DataFrame:
    """Each form's text, its size and its best time. The forms take turns, so a busy spell hits all."""
    inputs = [(item & 1, item >> 1 & 1) for item in range(items)]
    rounds = [[_seconds(form, inputs) for form in FORMS] for _ in range(REPEATS)]
    texts = [inspect.getsource(form.answer).split("return")[1].strip() for form in FORMS]
    return pd.DataFrame(
        {
            "form": [form.title for form in FORMS],
            "text": texts,
            "characters": [len(text.replace(" ", "")) for text in texts],
            "seconds": map(min, *rounds),
            "martin_seconds": [form.martin_seconds for form in FORMS],
        }
    )


def _seconds(form: Form, inputs: list[tuple[int, int]]) -> float:
    answer, started = form.answer, time.perf_counter()
    for a, b in inputs:
        answer(a, b)
    return time.perf_counter() - started
