"""The parts of diagnosis.py on the user's own model: the advice on headroom, segments, and their cost."""

import time
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import separatrix
from separatrix.core.diagnosis.study import Study
from separatrix.core.diagnosis.using.brought import Brought
from separatrix.core.diagnosis.using.headroom import headroom_of, loss_of, worth_some_work
from separatrix.core.diagnosis.using.segments import segments_of

MODELS = {
    "logistic regression": make_pipeline(StandardScaler(), LogisticRegression(max_iter=300)),
    "tree of depth 3": DecisionTreeClassifier(max_depth=3, random_state=0),
    "default boosting": HistGradientBoostingClassifier(random_state=0),
}
DRAWS, USUAL_ERROR, PLANTED_ERROR = 5, 0.15, 0.5


def parts(data_sets):
    """`data_sets(folder)` gives each table's line of field.csv and its data set."""

    @cache
    def studies(folder):
        return [(line, Study(data)) for line, data in data_sets(folder)]

    def headroom(folder):
        """The advice for three models. There is room if the listed score is a worthwhile gain on theirs."""
        lines = [
            (name, *_judged(line, study, model))
            for line, study in studies(folder)
            for name, model in MODELS.items()
        ]
        model, truth, advice = pd.DataFrame(lines, columns=["model", "truth", "advice"]).to_numpy().T
        return pd.crosstab([model, truth], advice, rownames=["model", "truth"], colnames=["advice"]), None

    def segments(folder):
        """Five times a table, 15% of the answers are wrong at random, and then 50% under a planted rule."""
        lines = [
            _planted(line, study, np.random.default_rng([at, draw]))
            for at, (line, study) in enumerate(studies(folder))
            for draw in range(DRAWS)
        ]
        by_size = pd.DataFrame(lines).groupby("rows", observed=True)
        return by_size.sum().assign(draws=by_size.size()), "sum"

    def shuffled(folder):
        """Whether our own model gets a segment where the labels are shuffled."""
        lines = {}
        for line, data in data_sets(folder):
            noise = replace(data, y=pd.Series(np.random.default_rng(0).permutation(data.y)))
            lines[line.name] = len(segments_of(Study(noise, effort="quick"))) > 0
        return pd.DataFrame({"any": [sum(lines.values())], "tables": [len(lines)]}), None

    return {part.__name__: part for part in (headroom, segments, shuffled, segment_speed)}


def _brought(study, model=None, predictions=None):
    """The same study, so that our own models are fitted once."""
    study.brought = Brought(model)
    study.given = replace(study.given, predictions=pd.DataFrame(predictions))
    vars(study).pop("theirs", None)
    return study


def _judged(line, study, model):
    found = headroom_of(_brought(study, model), study.theirs, study.blend.scores * np.nan)
    metric = "error" if found.metric == "error" else "auc"  # No other score is listed.
    yours, guess = found.scores.loc[metric, ["value", "guess"]]
    gain = loss_of(metric, yours) - loss_of(metric, getattr(line, metric))
    return "room" if gain >= worth_some_work(metric, yours, guess) else "none", found.advice


def _planted(line, study, draw):
    data = study.data
    labels, classes = pd.factorize(data.y)
    others = (labels + draw.integers(1, len(classes), len(labels))) % len(classes)
    inside, luck = _rule(data.X, draw), draw.random(len(labels))
    noise, planted = (
        segments_of(_brought(study, predictions={"said": classes[np.where(luck < error, others, labels)]}))
        for error in (USUAL_ERROR, np.where(inside, PLANTED_ERROR, USUAL_ERROR))
    )
    found = [np.isin(np.arange(len(inside)), positions) for positions in planted["positions"]]
    return {
        "rows": "under 500" if line.rows < 500 else "500 to 2,000" if line.rows < 2_000 else "more",
        "any on noise": len(noise) > 0,
        "planted found": any((rows & inside).sum() >= (rows | inside).sum() / 2 for rows in found),
        "false beside it": sum(inside[rows].mean() <= inside.mean() for rows in found),
    }


def _rule(X, draw):
    """The rows, 10% to 30% of all, that meet a random condition on each of one or two columns."""

    def condition(cells):
        if cells.dtype == "category":
            return (cells == draw.choice(cells.dropna())).to_numpy()
        cut = draw.choice(cells.dropna())
        return (cells < cut if draw.random() < 0.5 else cells >= cut).to_numpy()

    while True:
        names = draw.choice(X.columns, min(draw.integers(1, 3), X.shape[1]), replace=False)
        inside = np.all([condition(X[name]) for name in names], axis=0)
        if 0.1 <= inside.mean() <= 0.3:
            return inside


def segment_speed(folder):
    """CPU seconds on one thread: segments and thresholds of 20,000 × 20, and boosting on five folds."""
    draw = np.random.default_rng(0)
    X = draw.normal(size=(20_000, 20))
    chance = 1 / (1 + np.exp(-3 * (X[:, 0] + X[:, 1])))
    y, said = draw.random(len(X)) < chance, np.where((X[:, 2] > 0.5) & (X[:, 3] < 0), 0.5, chance)
    found, seconds = separatrix.diagnose(X, y, predictions=said, effort="quick"), {}
    works = {
        "ours": lambda: (found.segments(), found.thresholds()),
        "boosting": lambda: cross_val_predict(HistGradientBoostingClassifier(), X, y, method="predict_proba"),
    }
    for name, work in works.items():
        with threadpool_limits(1):
            start = time.process_time()
            work()
            seconds[name] = time.process_time() - start
    return pd.DataFrame([seconds | {"ratio": seconds["ours"] / seconds["boosting"]}]), None
