"""A learner, and what it has learnt from some rows."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np
from joblib import parallel_config
from sklearn import config_context
from threadpoolctl import ThreadpoolController

from ..base.arrays import Floats, Singles
from ..base.options import QUICK, TASKS
from .coding import Coding
from .table import Table
from .task import Estimator
from .word_coding import SummedUp

Family = Literal["guess", "plane", "trees", "neighbours", "kernel", "network", "other"]


class Size(NamedTuple):
    """What a learner's settings may depend on."""

    rows: int
    inputs: int
    outputs: int
    seed: int

    @property
    def is_numeric(self) -> bool:
        """Classes have two outputs or more."""
        return self.outputs == 1


@dataclass(frozen=True, eq=False)
class Learner:
    """`build` gives an unfitted estimator for the `inputs`, and `suits` says which tables it is tried on.

    `effort` is the least at which the diagnosis tries it. One that `is_costly` waits until cheaper ones
    have shown that effort pays.
    """

    name: str
    family: Family
    inputs: type[Coding]
    build: Callable[[Size], Estimator]
    suits: Callable[[Table], bool] = lambda table: True
    effort: str = QUICK
    is_costly: bool = False
    tasks: tuple[str, ...] = TASKS


class Fitted:
    """Where the rows have one target or no feature, it guesses. `importance` is by the table's columns."""

    def __init__(self, learner: Learner, train: Table, seed: int) -> None:
        self._guess = train.task.truth(train).mean(axis=0, dtype=np.float32)
        self.model: Estimator = None
        self.importance: Floats = np.zeros(len(train.columns))
        if not (train.columns and (train.targets != train.targets[0]).any()):
            return
        self._summing = SummedUp.of(train) if train.sparse and not learner.inputs.takes_words else None
        train = self._summing(train) if self._summing else train
        self.coding = learner.inputs.of(train)
        if not (inputs := self.coding(train)).shape[1]:
            return
        size = Size(len(train), inputs.shape[1], len(self._guess), seed)
        self.model = learner.build(size).fit(inputs, train.targets)
        if hasattr(type(self.model), "feature_importances_") and hasattr(self.coding, "sources"):
            np.add.at(self.importance, self.coding.sources, self.model.feature_importances_)

    def predict(self, rows: Table) -> Singles:
        if self.model is None:
            return np.tile(self._guess, (len(rows), 1))
        return rows.task.predict(self.model, self.inputs(rows), len(self._guess))

    def inputs(self, rows: Table) -> Any:
        return self.coding(self._summing(rows) if self._summing else rows)


# Finding the thread pools takes as long as a small fit. Importing scikit-learn has loaded all that it uses.
_own_pools = cache(ThreadpoolController)


@contextmanager
def quietly_on_one_thread(pools: Callable[[], Any] = ThreadpoolController) -> Iterator[None]:
    """Capped iterations and rare categories are intended here, and would warn in every fold."""
    with pools().limit(limits=1), parallel_config("sequential"), warnings.catch_warnings():
        warnings.resetwarnings()  # A forest installs every filter anew for every tree.
        warnings.simplefilter("ignore")
        yield


@contextmanager
def quickly() -> Iterator[None]:
    """For our own learners. On small tables scikit-learn's checks take as long as its fitting."""
    with (
        quietly_on_one_thread(_own_pools),
        config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        yield
