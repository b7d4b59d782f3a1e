"""Every model that Separatrix fits."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
)
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from ..base.options import CLASSIFICATION, EFFORTS, REGRESSION, STANDARD, THOROUGH
from .coding import Ranked, Standardised, Whitened, WidelyRanked
from .forest import Forest
from .learner import Learner, Size
from .names import FOREST, MAJORITY
from .patient import PatientBoosting, PatientNetwork
from .table import Table
from .task import Estimator
from .whole_coding import DenseScaled, DenseUnscaled, Scaled, Unread, Unscaled
from .word_coding import Counted, Weighed, linear_model, ridge_on_words

# Boosting grows a tree for each class in each round.
_MOST_BOOSTED_CLASSES, _MOST_RACED_CLASSES = 5, 12
_MOST_BOOSTED_STEPS = 300  # rounds × learning rate × classes
_MOST_SHRUNK_CLASSES = 10
_MOST_FOREST_CELLS = 400_000  # leaves × classes, for each tree
# With fewer rows, too few are set aside to tell boosting when to stop, or a network.
_FEWEST_PATIENT_ROWS, _BATCHED_ROWS = 400, 1_500
# Without a penalty, a plane needs many rows for each input, and whitening takes the cube of their number.
_FREE_ROWS_PER_INPUT, _MOST_FREE_INPUTS = 5, 300
VOTERS = 10
BOOSTING = "boosting"


def _has_columns(table: Table) -> bool:
    """One text alone is left to the learners of words."""
    return bool(table.names) or len(table.sparse) != 1


def _has_numbers(table: Table) -> bool:
    return bool(table.names)


def _has_words(table: Table) -> bool:
    return bool(table.sparse)


def _can_be_freed(table: Table) -> bool:
    return 0 < len(table.names) <= min(_MOST_FREE_INPUTS, len(table) // _FREE_ROWS_PER_INPUT)


def _only(task: str, *learners: Learner) -> list[Learner]:
    return [replace(learner, tasks=(task,)) for learner in learners]


def _logistic(strength: float) -> Estimator:
    return LogisticRegression(C=strength, max_iter=60, tol=1e-3)


def _forest(count: int, size: Size, features: float, least_rows: int) -> Estimator:
    leaves = _MOST_FOREST_CELLS // size.outputs
    return Forest(
        count,
        size.is_numeric,
        size.seed,
        max_features=features,
        min_samples_leaf=least_rows,
        max_leaf_nodes=leaves if leaves < size.rows else None,
    )


def _extra_trees(size: Size) -> Estimator:
    features = max(round(size.inputs**0.5), min(round((0.7 if size.is_numeric else 0.4) * size.inputs), 8))
    # Alone among many classes, the trees must grow out. Beside boosting they need only be quick.
    return _forest(20, size, features, 1 if size.outputs > _MOST_BOOSTED_CLASSES else 2 + size.rows // 2_500)


def _brief_boosting(size: Size) -> Estimator:
    return (HistGradientBoostingRegressor if size.is_numeric else HistGradientBoostingClassifier)(
        learning_rate=0.2,
        max_iter=30,
        max_leaf_nodes=int(np.clip(size.rows**0.5 / 3, 6, 31)),
        min_samples_leaf=int(np.clip(size.rows // 20, 2, 10)),
        l2_regularization=1.0,
        early_stopping=False,
        random_state=size.seed,
    )


def _voters(size: Size) -> Estimator:
    return KNeighborsClassifier(int(np.clip(size.rows // size.outputs // 2, 1, VOTERS)), algorithm="brute")


EXTRA_TREES = Learner("extra trees", "trees", Ranked, _extra_trees, _has_columns)
# The diagnosis blends those of these that suit a table.
LEARNERS = (
    *_only(
        CLASSIFICATION,
        Learner("logistic regression", "plane", Standardised, lambda _: _logistic(3), _has_columns),
        Learner("shrunk logistic regression", "plane", Standardised, lambda _: _logistic(0.05), _has_columns),
    ),
    *_only(
        REGRESSION,
        Learner("ridge regression", "plane", Standardised, lambda _: Ridge(1.0), _has_columns),
        Learner(
            "shrunk ridge regression", "plane", Standardised, lambda size: Ridge(size.inputs), _has_columns
        ),
        Learner("least squares", "plane", Whitened, lambda _: Ridge(1e-6), _can_be_freed),
        Learner("ridge regression on words", "plane", Weighed, lambda _: ridge_on_words(), _has_words),
        Learner(
            "shrunk ridge regression on words", "plane", Weighed, lambda _: ridge_on_words(0.3), _has_words
        ),
    ),
    EXTRA_TREES,
    Learner(
        BOOSTING,
        "trees",
        Ranked,
        _brief_boosting,
        lambda table: _has_columns(table) and len(table.classes) <= _MOST_BOOSTED_CLASSES,
    ),
    *_only(
        CLASSIFICATION,
        Learner("logistic regression on words", "plane", Weighed, lambda _: linear_model(), _has_words),
        Learner("naive Bayes on words", "plane", Counted, lambda _: MultinomialNB(alpha=0.03), _has_words),
        Learner(
            "shrunk logistic regression on words",
            "plane",
            Weighed,
            lambda _: linear_model(2),
            lambda table: _has_words(table) and len(table.classes) <= _MOST_SHRUNK_CLASSES,
        ),
    ),
)


def _free_logistic(_: Size) -> Estimator:
    return LogisticRegression(C=1e8, max_iter=200, tol=1e-7)


def _long_boosting(rate: float) -> Callable[[Size], Estimator]:
    return lambda size: (HistGradientBoostingRegressor if size.is_numeric else PatientBoosting)(
        learning_rate=rate,
        max_iter=round(_MOST_BOOSTED_STEPS / rate / max(size.outputs - 1, 4)),
        max_leaf_nodes=int(np.clip(size.rows**0.5 / 2, 6, 48)),
        min_samples_leaf=int(np.clip(size.rows // 50, 2, 20)),
        l2_regularization=1.0,
        early_stopping=True,
        n_iter_no_change=round(1.5 / rate),
        random_state=size.seed,
    )


def _network(layers: tuple[int, ...], rounds: int, rate: float) -> Callable[[Size], Estimator]:
    def build(size: Size) -> Estimator:
        network = (MLPRegressor if size.is_numeric else MLPClassifier)(
            hidden_layer_sizes=layers, random_state=size.seed
        )
        if size.rows < _BATCHED_ROWS:
            return network.set_params(solver="lbfgs", alpha=1.0, max_iter=min(4 * rounds, 200))
        network.set_params(alpha=200 / size.rows, learning_rate_init=rate, shuffle=False)
        return PatientNetwork(network, rounds)

    return build


def _kernel(landmarks: int, narrowness: float, strength: float) -> Callable[[Size], Estimator]:
    """A plane among each row's likenesses to some of the training rows, so that time grows with the rows."""
    return lambda size: make_pipeline(
        Nystroem(
            gamma=narrowness / size.inputs, n_components=min(size.rows, landmarks), random_state=size.seed
        ),
        Ridge(0.3 / strength)
        if size.is_numeric
        else LogisticRegression(C=strength, max_iter=landmarks // 2, tol=0.1 / landmarks),
    )


def _many_trees(size: Size) -> Estimator:
    return _forest(300, size, 0.4, 1)


def _can_boost(table: Table) -> bool:
    return _has_numbers(table) and len(table.classes) <= _MOST_RACED_CLASSES


def _lacks_boosting(table: Table) -> bool:
    return _can_boost(table) and len(table.classes) > _MOST_BOOSTED_CLASSES


def _can_boost_long(table: Table) -> bool:
    return _can_boost(table) and len(table) >= _FEWEST_PATIENT_ROWS


# These race for a place in the blend.
CONTENDERS = (
    Learner(BOOSTING, "trees", Ranked, _brief_boosting, _lacks_boosting, STANDARD),
    *_only(
        CLASSIFICATION,
        Learner("free logistic regression", "plane", Whitened, _free_logistic, _can_be_freed, STANDARD),
    ),
    Learner("long boosting", "trees", WidelyRanked, _long_boosting(0.15), _can_boost_long, STANDARD),
    Learner("kernel machine", "kernel", Standardised, _kernel(150, 0.5, 10), _has_numbers, STANDARD),
    Learner("small network", "network", Standardised, _network((24, 24), 10, 0.02), _has_numbers, STANDARD),
    Learner("network", "network", Standardised, _network((96, 48), 200, 0.015), _has_numbers, STANDARD, True),
    Learner("slow boosting", "trees", WidelyRanked, _long_boosting(0.04), _can_boost_long, THOROUGH),
    Learner("many extra trees", "trees", WidelyRanked, _many_trees, _has_numbers, THOROUGH),
    Learner("smooth kernel machine", "kernel", Standardised, _kernel(600, 0.2, 100), _has_numbers, THOROUGH),
    Learner("fine kernel machine", "kernel", Standardised, _kernel(1_000, 3, 30), _has_numbers, THOROUGH),
    Learner(
        "deep network", "network", Standardised, _network((128,) * 3, 400, 0.005), _has_numbers, THOROUGH
    ),
)

# Two models that take their inputs as they are, and so show what a representation is worth.
PROBES = (
    Learner("linear", "plane", Standardised, lambda _: linear_model()),
    Learner("neighbours", "neighbours", Standardised, _voters),
)


def learners_for(table: Table) -> list[Learner]:
    """The quick ones."""
    return [learner for learner in LEARNERS if table.task.name in learner.tasks and learner.suits(table)]


def contenders_for(table: Table, effort: str) -> list[Learner]:
    allowed = EFFORTS[: EFFORTS.index(effort) + 1]
    field = (learner for learner in CONTENDERS if table.task.name in learner.tasks)
    return [learner for learner in field if learner.effort in allowed and learner.suits(table)]


def _is_all_text(table: Table) -> bool:
    return not table.names


def _small_boosting(size: Size) -> Estimator:
    trees = {"max_iter": 30, "max_leaf_nodes": 10, "min_samples_leaf": 5, "max_bins": 63}
    return HistGradientBoostingClassifier(
        learning_rate=0.25, l2_regularization=1.0, early_stopping=False, random_state=size.seed, **trees
    )


def _small_network(size: Size) -> Estimator:
    return MLPClassifier(
        (32,), learning_rate_init=0.03, max_iter=40, tol=0.002, n_iter_no_change=4, random_state=size.seed
    )


def _tree(depth: int | None) -> Callable[[Size], Estimator]:
    return lambda size: DecisionTreeClassifier(max_depth=depth, random_state=size.seed)


def _neighbours(count: int, **settings: str) -> Callable[[Size], Estimator]:
    return lambda _: KNeighborsClassifier(count, **settings)


# Compare takes those of these that suit a table: one modest, untuned member of each family, simplest first.
PANEL = (
    Learner(MAJORITY, "guess", Unread, lambda _: DummyClassifier()),
    # The default smoothing lets one category that a class never showed veto that class.
    Learner("Naive Bayes", "other", DenseScaled, lambda _: GaussianNB(var_smoothing=0.01), _has_numbers),
    Learner("Naive Bayes", "plane", Unscaled, lambda _: MultinomialNB(alpha=0.03), _is_all_text),
    Learner("Linear discriminant", "plane", DenseScaled, lambda _: LinearDiscriminantAnalysis()),
    Learner("Logistic regression", "plane", Scaled, lambda _: LogisticRegression(max_iter=300), _has_numbers),
    Learner("Logistic regression", "plane", Scaled, lambda _: linear_model(), _is_all_text),
    Learner("Nearest neighbours", "neighbours", Scaled, _neighbours(5, algorithm="brute"), _has_numbers),
    Learner(
        "Nearest neighbours",
        "neighbours",
        Scaled,
        _neighbours(10, weights="distance", metric="cosine"),
        _is_all_text,
    ),
    Learner("Small tree", "trees", Scaled, _tree(3)),
    Learner("Full tree", "trees", Scaled, _tree(None)),
    Learner("RBF SVM", "kernel", Scaled, lambda _: SVC()),
    Learner(FOREST, "trees", Scaled, lambda size: RandomForestClassifier(40, random_state=size.seed)),
    Learner("Gradient boosting", "trees", DenseUnscaled, _small_boosting),
    Learner("Neural network", "network", Scaled, _small_network),
)
# For the lesson on the t-SE rule, these are quick enough to run while its page is drawn.
CONTESTANTS = (
    Learner("Straight line", "plane", Unscaled, lambda _: LinearDiscriminantAnalysis()),
    Learner("One split", "trees", Unscaled, _tree(1)),
    Learner("Nearest neighbour", "neighbours", Unscaled, _neighbours(1, algorithm="kd_tree")),
    Learner("15 neighbours", "neighbours", Unscaled, _neighbours(15, algorithm="kd_tree")),
    Learner("RBF SVM", "kernel", Unscaled, lambda _: SVC()),
    Learner(
        FOREST, "trees", Unscaled, lambda _: RandomForestClassifier(15, min_samples_leaf=3, random_state=0)
    ),
)
