"""Sets the forecast against the panel's best cross-validated error, on data outside the reference.

    python benchmarks/forecast_trial.py [FILE...]

Of each file it takes the two largest classes. Some of scikit-learn's sets are always included.
"""

import sys
import warnings
from pathlib import Path

import pandas as pd
from sklearn import datasets

import separatrix
from separatrix.core.building.panel_errors import problem_errors
from separatrix.core.building.sources import ReferenceSource
from separatrix.core.classifiers.competence import panel_models


def data_sets(files):
    yield "iris", *(part[50:] for part in datasets.load_iris(return_X_y=True))
    yield "wine", *datasets.load_wine(return_X_y=True)
    X, y = datasets.load_diabetes(return_X_y=True)
    yield "diabetes", X, y > 140
    yield "moons", *datasets.make_moons(500, noise=0.3, random_state=0)
    yield "circles", *datasets.make_circles(500, noise=0.1, random_state=0)
    yield "uneven", *datasets.make_classification(2000, weights=[0.95], random_state=0)
    yield "mostly irrelevant", *datasets.make_classification(600, 60, n_informative=4, random_state=0)
    yield "wide noise", *datasets.make_classification(80, 500, flip_y=1, random_state=0)
    for file in files:
        data = separatrix.read(file)
        yield Path(file).name, data.X, data.y


def trial(name, X, y):
    X, y = pd.DataFrame(X).rename(columns=str), pd.Series(y).astype(str)
    pair = sorted(y.value_counts().index[:2])
    X, y = X[y.isin(pair)], y[y.isin(pair)]
    errors = problem_errors(ReferenceSource(name, X, y, "trial"), *pair)
    with warnings.catch_warnings(action="ignore"):
        forecast = separatrix.forecast(X, y).iloc[0].drop(["class_a", "class_b"])
    measures = separatrix.measure(X, y, ["L2", "N3"], "standard").pairs.iloc[0]
    best = min(errors.get(model, 1) for model in panel_models())
    return {"data": name, "best": best, "rule": min(measures["L2"], measures["N3"]), **forecast}


if __name__ == "__main__":
    table = pd.DataFrame(trial(*data) for data in data_sets(sys.argv[1:]))
    print(table.round(3).to_string(index=False))
    misses = table[["error", "rule"]].sub(table["best"], axis=0).abs().mean() * 100
    covered = table["best"].between(table["low"], table["high"]).sum()
    print(f"Mean miss: forecast {misses['error']:.1f} points, min(L2, N3) {misses['rule']:.1f}.")
    print(f"The interval covers {covered} of {len(table)}.")
