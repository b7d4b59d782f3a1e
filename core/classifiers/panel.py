"""The classifiers that are compared unless the user brings others."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from ..base.errors import InputError
from ..data.dataset import Dataset
from .names import FOREST, MAJORITY

# scikit-learn ships no annotations; this is anything with fit and predict that it can clone.
Estimator = Any
Models = Mapping[str, Estimator] | Iterable[Estimator]


def default_panel(seed: int = 0, data: Dataset | None = None) -> dict[str, Estimator]:
    """One modest, untuned member of each family, from the simplest to the most flexible.

    For `data` that is all text, three of them take the settings that are usual for words.
    """
    panel = {
        MAJORITY: DummyClassifier(),
        # The default smoothing lets one category that a class never showed veto that class.
        "Naive Bayes": GaussianNB(var_smoothing=0.01),
        "Linear discriminant": LinearDiscriminantAnalysis(),
        "Logistic regression": LogisticRegression(max_iter=300),
        "Nearest neighbours": KNeighborsClassifier(algorithm="brute"),
        "Small tree": DecisionTreeClassifier(max_depth=3, random_state=seed),
        "Full tree": DecisionTreeClassifier(random_state=seed),
        "RBF SVM": SVC(),
        FOREST: RandomForestClassifier(n_estimators=40, random_state=seed),
        "Gradient boosting": HistGradientBoostingClassifier(
            learning_rate=0.25,
            max_iter=30,
            max_leaf_nodes=10,
            min_samples_leaf=5,
            l2_regularization=1.0,
            max_bins=63,
            early_stopping=False,
            random_state=seed,
        ),
        "Neural network": MLPClassifier(
            hidden_layer_sizes=(32,),
            learning_rate_init=0.03,
            max_iter=40,
            tol=0.002,
            n_iter_no_change=4,
            random_state=seed,
        ),
    }
    if data is not None and data.worded and not (data.X.shape[1] or data.vectors):
        panel["Naive Bayes"] = MultinomialNB(alpha=0.03)
        panel["Logistic regression"] = LogisticRegression(C=30, max_iter=300, tol=0.001)
        panel["Nearest neighbours"] = KNeighborsClassifier(10, weights="distance", metric="cosine")
    return panel


def named_models(models: Models | None, seed: int, data: Dataset | None = None) -> dict[str, Estimator]:
    """The user's models by name. A list is named after its classes, numbered where they repeat."""
    if models is None:
        return default_panel(seed, data)
    if isinstance(models, Mapping):
        named = {str(name): model for name, model in models.items()}
    elif hasattr(models, "fit") or not isinstance(models, Iterable):
        named = _named_after_classes([models])
    else:
        named = _named_after_classes(list(models))
    if not named:
        raise InputError("There is no model to compare.")
    for name, model in named.items():
        if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
            raise InputError(f"Model {name!r} is not an estimator with fit and predict, such as SVC().")
    return named


def _named_after_classes(models: list[Estimator]) -> dict[str, Estimator]:
    kinds = [_kind(model) for model in models]
    totals = Counter(kinds)
    return {
        kind if totals[kind] == 1 else f"{kind} {kinds[: place + 1].count(kind)}": model
        for place, (kind, model) in enumerate(zip(kinds, models, strict=True))
    }


def _kind(model: Estimator) -> str:
    last = model[-1] if isinstance(model, Pipeline) else model
    return str(getattr(last, "__name__", type(last).__name__))
