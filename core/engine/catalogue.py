"""Every model that Separatrix fits."""

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB

from .coding import Ranked, Standardised
from .learner import Learner, Size
from .table import Table
from .task import Estimator
from .word_coding import Counted, Weighed, linear_model

# Boosting grows a tree for each class in each round.
_MOST_BOOSTED_CLASSES = 5
_MOST_SHRUNK_CLASSES = 10
_MOST_FOREST_CELLS = 400_000  # leaves × classes, for each tree


def _has_columns(table: Table) -> bool:
    """One text alone is left to the learners of words."""
    return bool(table.names) or len(table.sparse) != 1


def _has_words(table: Table) -> bool:
    return bool(table.sparse)


def _logistic(strength: float) -> Estimator:
    return LogisticRegression(C=strength, max_iter=60, tol=1e-3)


def _extra_trees(size: Size) -> Estimator:
    leaves = _MOST_FOREST_CELLS // size.outputs
    return ExtraTreesClassifier(
        20,
        max_features=max(round(size.inputs**0.5), min(round(0.4 * size.inputs), 8)),
        # Alone among many classes, the trees must grow out. Beside boosting they need only be quick.
        min_samples_leaf=1 if size.outputs > _MOST_BOOSTED_CLASSES else 2 + size.rows // 2_500,
        max_leaf_nodes=leaves if leaves < size.rows else None,
        random_state=size.seed,
    )


def _brief_boosting(size: Size) -> Estimator:
    return HistGradientBoostingClassifier(
        learning_rate=0.2,
        max_iter=30,
        max_leaf_nodes=int(np.clip(size.rows**0.5 / 3, 6, 31)),
        min_samples_leaf=int(np.clip(size.rows // 20, 2, 10)),
        l2_regularization=1.0,
        early_stopping=False,
        random_state=size.seed,
    )


EXTRA_TREES = Learner("extra trees", "trees", Ranked, _extra_trees, _has_columns)
# The diagnosis blends those of these that suit a table.
LEARNERS = (
    Learner("logistic regression", "plane", Standardised, lambda _: _logistic(3), _has_columns),
    Learner("shrunk logistic regression", "plane", Standardised, lambda _: _logistic(0.05), _has_columns),
    EXTRA_TREES,
    Learner(
        "boosting",
        "trees",
        Ranked,
        _brief_boosting,
        lambda table: _has_columns(table) and len(table.classes) <= _MOST_BOOSTED_CLASSES,
    ),
    Learner("logistic regression on words", "plane", Weighed, lambda _: linear_model(), _has_words),
    Learner("naive Bayes on words", "plane", Counted, lambda _: MultinomialNB(alpha=0.03), _has_words),
    Learner(
        "shrunk logistic regression on words",
        "plane",
        Weighed,
        lambda _: linear_model(2),
        lambda table: _has_words(table) and len(table.classes) <= _MOST_SHRUNK_CLASSES,
    ),
)


def learners_for(table: Table) -> list[Learner]:
    return [learner for learner in LEARNERS if learner.suits(table)]
