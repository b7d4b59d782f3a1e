"""A comparison small enough to run while a page is drawn, for the lesson on the t-SE rule."""

from dataclasses import replace
from statistics import median

import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from ..base.progress import silent
from ..classifiers.costs import cost_and_se
from ..classifiers.timing import response_times
from .once import once
from .recipe import ShapeRecipe

CONTEST = ShapeRecipe("moons", overlap=80)
CONTEST_ROWS = (100, 300, 1000)
ROUNDS = 5  # of timing, for which the first visitor waits


@once
def contest(rows: int) -> pd.DataFrame:
    """The table that the rule takes. Unlike compare(), this starts no process."""
    points, in_b = replace(CONTEST, rows=rows).sample()
    models = {
        "Straight line": LinearDiscriminantAnalysis(),
        "One split": DecisionTreeClassifier(max_depth=1, random_state=0),
        "Nearest neighbour": KNeighborsClassifier(1, algorithm="kd_tree"),
        "15 neighbours": KNeighborsClassifier(15, algorithm="kd_tree"),
        "RBF SVM": SVC(),
        "Random forest": RandomForestClassifier(15, min_samples_leaf=3, random_state=0),
    }
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    errors = [cross_val_predict(model, points, in_b, cv=folds) != in_b for model in models.values()]
    batch = replace(CONTEST, rows=300).sample().points
    times = response_times(
        {name: (one.fit(points, in_b).predict, batch) for name, one in models.items()}, silent, ROUNDS
    )
    table = pd.DataFrame([cost_and_se(wrong.astype(float)) for wrong in errors], columns=["cost", "se"])
    return table.assign(model=list(models), time=[median(times[name]) for name in models])
