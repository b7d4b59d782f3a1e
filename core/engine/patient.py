"""Estimators that learn until rows which they set aside say that they have stopped gaining."""

from typing import Any, Self

import numpy as np
from sklearn.base import is_classifier
from sklearn.ensemble import HistGradientBoostingClassifier

from ..base.arrays import Floats
from .task import Estimator

_SET_ASIDE = 10  # one row in so many
_BATCH_ROWS, _ROUND_BATCHES = 200, 20
# Of the averaged weights, each round renews this share at least.
_RENEWED = 0.15
# A network may find nothing new for several passes over the rows before it finds how columns act together.
_FEWEST_IDLE_ROUNDS, _IDLE_PASSES = 6, 15


class PatientBoosting(HistGradientBoostingClassifier):  # type: ignore[misc]
    def fit(self, inputs: Any, labels: Any) -> Estimator:
        """The rows are set aside by class, which takes two of each."""
        rows = np.append(np.arange(len(labels)), np.flatnonzero(np.bincount(labels)[labels] == 1))
        self.validation_fraction = max(len(rows) // _SET_ASIDE, len(np.unique(labels)))
        return super().fit(inputs[rows], labels[rows])


class PatientNetwork:
    """Trains a network for at most so many `rounds`, and keeps the running mean of its weights.

    The mean settles where large steps only circle, so it needs far fewer steps than small ones would.
    """

    def __init__(self, network: Estimator, rounds: int) -> None:
        self._network, self._rounds = network, rounds

    def fit(self, inputs: Any, targets: Any) -> Self:
        network, generator = self._network, np.random.default_rng(self._network.random_state)
        self.classes_ = np.unique(targets)
        named = {"classes": self.classes_} if is_classifier(network) else {}
        aside, rest = np.split(generator.permutation(len(targets)), [len(targets) // _SET_ASIDE])
        patience = max(_FEWEST_IDLE_ROUNDS, _IDLE_PASSES * len(rest) // (_BATCH_ROWS * _ROUND_BATCHES))
        mean: list[Floats] = []
        best, least, idle = mean, np.inf, 0
        for done in range(self._rounds):
            rows = generator.choice(rest, _BATCH_ROWS * _ROUND_BATCHES)
            network.partial_fit(inputs[rows], targets[rows], **named)
            own, share = [*network.coefs_, *network.intercepts_], max(_RENEWED, 2 / (done + 2))
            mean = [(1 - share) * old + share * new for old, new in zip(mean or own, own, strict=True)]
            self._use(mean)
            loss = self._loss(inputs[aside], targets[aside])
            self._use(own)
            best, least, idle = (mean, loss, 0) if loss < least else (best, least, idle + 1)
            if idle >= max(patience, done // 3):
                break
        self._use(best or mean)
        self.n_iter_ = done + 1
        return self

    def predict(self, inputs: Any) -> Any:
        return self._network.predict(inputs)

    def predict_proba(self, inputs: Any) -> Any:
        return self._network.predict_proba(inputs)

    def _use(self, weights: list[Floats]) -> None:
        layers = len(weights) // 2
        self._network.coefs_, self._network.intercepts_ = weights[:layers], weights[layers:]

    def _loss(self, inputs: Any, targets: Any) -> float:
        if is_classifier(self._network):
            return float(np.square(self.predict_proba(inputs) - (targets[:, None] == self.classes_)).sum())
        return float(np.square(self.predict(inputs) - targets).sum())
