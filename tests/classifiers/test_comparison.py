import multiprocessing
import os
import pickle
import time

import numpy as np
import pandas as pd
import psutil
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_info, threadpool_limits

from separatrix import InputError, choose, compare
from separatrix.core.base import processes
from separatrix.core.classifiers import isolation, timing
from separatrix.core.classifiers.trials import TrialPlan, table_and_folds
from separatrix.core.data.dataset import Dataset
from separatrix.core.data.folds import make_folds
from separatrix.core.engine.catalogue import PANEL
from separatrix.core.engine.learner import Fitted
from separatrix.core.engine.whole_coding import Scaled

X, Y = load_iris(return_X_y=True)
QUICK = {"folds": 3, "repeats": 1}


def messy(rows=90):
    generator = np.random.default_rng(0)
    y = np.where(np.arange(rows) % 3, "well", "ill")
    table = pd.DataFrame(
        {"age": generator.normal(size=rows) + (y == "ill"), "ward's": generator.choice(list("abc"), rows)}
    )
    return table.mask(generator.random(table.shape) < 0.1).assign(smokes=generator.random(rows) < 0.5), y


class Misbehaving(ClassifierMixin, BaseEstimator):
    def __init__(self, how=None):
        self.how = how

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        if self.how == "raises":
            raise RuntimeError("no good\nsecond line")
        if self.how == "hangs":
            time.sleep(600)
        if self.how == "crashes":
            os._exit(1)
        return self

    def predict(self, X):
        assert all(pool["num_threads"] == 1 for pool in threadpool_info())
        return np.repeat(self.classes_[0], len(X))


@pytest.mark.slow
def test_the_default_panel_runs_and_its_table_goes_back_through_the_rule():
    result = compare(X, Y, folds=2, repeats=2)
    table = result.table.set_index("model")
    assert len(table) == 11
    assert table.loc["Majority guess", "cost"] == pytest.approx(2 / 3, abs=0.01)
    assert (table["cost"].drop("Majority guess") < 0.1).all()
    assert table["se"].to_numpy() == pytest.approx(
        np.sqrt(table["cost"] * (1 - table["cost"]) / 150), rel=0.15
    )
    assert table["accuracy"].to_numpy() == pytest.approx(1 - table["cost"])
    assert (table[["time", "fit_time", "size"]] > 0).all(axis=None)
    assert table["wins"].sum() == 1
    assert result.t == pytest.approx(1.655, abs=0.001)
    assert result.confusion[result.choice].sum(axis=1).tolist() == [50, 50, 50]
    assert choose(result.table, result.t).choice == pickle.loads(pickle.dumps(result)).choice == result.choice


@pytest.mark.slow
def test_shuffled_labels_cost_what_chance_costs():
    # Chosen on all rows, the best 10 of 1,000 random features would give an error near 0.2.
    generator = np.random.default_rng(0)
    wide, shuffled = generator.normal(size=(120, 1000)), generator.permutation(np.arange(120) % 2)
    models = [
        make_pipeline(SelectKBest(k=10), GaussianNB()),
        KNeighborsClassifier(1),
        DecisionTreeClassifier(random_state=0),
    ]
    result = compare(wide, shuffled, models, folds=4, repeats=2)
    assert result.table["cost"].between(0.4, 0.6).all()


def test_filling_and_scaling_see_only_the_training_rows():
    data = Dataset.of(np.array([[1.0], [2], [4], [np.nan], [100], [1000]]), list("ababab"))
    table, folds = table_and_folds(data, TrialPlan(3, 1))
    for fold in folds:
        seen, new = (pd.Series(table.values[rows, 0]) for rows in (fold.train, fold.test))
        seen, new = seen.fillna(seen.median()), new.fillna(seen.median())
        inputs = Scaled.of(table.take(fold.train))(table.take(fold.test))
        assert inputs[:, 0] == pytest.approx((new - seen.mean()) / seen.std(ddof=0))


def test_folds_test_each_row_once_and_spread_each_class():
    labels = np.repeat([0, 1, 2], [20, 10, 3])
    folds = list(make_folds(labels, 5, 2, 0))
    assert sorted(np.concatenate([fold.test for fold in folds[:5]])) == list(range(33))
    assert all(np.bincount(labels[fold.test])[:2].tolist() == [4, 2] for fold in folds)
    assert all(sorted([*fold.train, *fold.test]) == list(range(33)) for fold in folds)
    assert set(folds[0].test) != set(folds[5].test)


def test_the_order_and_container_of_the_rows_do_not_matter():
    forms = [(X, Y), (X[::-1], Y[::-1].astype(float)), (sparse.csr_matrix(X), Y.astype(str).tolist())]
    tree = DecisionTreeClassifier(max_features=1, random_state=0)
    assert len({compare(*form, tree, **QUICK).table["cost"][0] for form in forms}) == 1


@pytest.mark.slow
def test_costs_move_the_predictions_of_models_with_probabilities():
    table, y = messy()
    models = {"logistic": LogisticRegression(), "svm": SVC()}
    equal, skewed = (compare(table, y, models, costs, **QUICK) for costs in (None, {("ill", "well"): 50}))
    assert (
        skewed.confusion["logistic"].loc["ill", "well"] == 0 < equal.confusion["logistic"].loc["ill", "well"]
    )
    mistakes = skewed.confusion["svm"]
    assert mistakes.equals(equal.confusion["svm"])
    assert skewed.table["cost"][1] == pytest.approx((50 * mistakes.iloc[0, 1] + mistakes.iloc[1, 0]) / 90)
    assert {"no-probabilities", "cells-missing"} <= {notice.code for notice in skewed.notices}


def test_balanced_cost_is_one_minus_balanced_accuracy():
    row = compare(*messy(), [GaussianNB()], "balanced", **QUICK).table.iloc[0]
    assert row["cost"] == pytest.approx(1 - row["balanced_accuracy"])


def test_models_that_fail_are_listed_and_the_others_go_on():
    models = {how: Misbehaving(how) for how in ("raises", "crashes")} | {"regressor": LinearRegression()}
    result = compare(X, Y, models | {"fine": GaussianNB()}, **QUICK)
    assert result.table["failure"].tolist() == [
        "RuntimeError: no good",
        "Its process crashed or ran out of memory.",
        "ValueError: it predicts values that are not among the classes",
        "",
    ]
    assert result.choice == choose(result.table).choice == "fine"


def test_the_time_budget_stops_a_model_in_the_middle_of_a_fit():
    before = set(psutil.Process().children())
    result = compare(X, Y, [Misbehaving("hangs")], time_budget=0.2, **QUICK)
    assert result.table["failure"][0] == "Stopped at its time budget of 0.2 s."
    assert result.choice is None
    assert set(psutil.Process().children()) == before


def test_models_run_on_one_thread_even_after_the_caller_used_several():
    with threadpool_limits(2):
        HistGradientBoostingClassifier(max_iter=1).fit(X, Y)
        result = compare(X, Y, [Misbehaving(), HistGradientBoostingClassifier(max_iter=2)], **QUICK)
    assert result.table["failure"].tolist() == ["", ""]


def test_it_works_where_processes_cannot_be_forked(monkeypatch):
    monkeypatch.setattr(processes, "COPIED", "loky")
    with isolation.model_workers() as workers:
        [first], [second] = (isolation.isolated(lambda: [os.getpid()], 60, workers) for _ in range(2))
    assert first == second != os.getpid()
    assert not psutil.pid_exists(first)


def test_it_works_in_a_process_that_may_have_no_children(monkeypatch):
    monkeypatch.setitem(multiprocessing.current_process()._config, "daemon", True)
    result = compare(X, Y, [Misbehaving("raises"), GaussianNB()], **QUICK)
    assert result.table["outcome"].tolist() == ["failed", "chosen"]


def test_timing_is_warm_interleaved_and_per_row(monkeypatch):
    clock, calls = [0.0], []

    def answering(name, seconds):
        def predict(rows):
            clock[0] += seconds if name in calls else 100
            calls.append(name)

        return predict

    monkeypatch.setattr(timing, "perf_counter", lambda: clock[0])
    questions = {"a": (answering("a", 0.5), range(10)), "b": (answering("b", 0.25), range(1))}
    assert timing.response_times(questions, lambda *_: None) == {"a": [0.05, 0.05], "b": [0.25, 0.25]}
    assert [set(calls[at : at + 2]) for at in (0, 2, 4)] == [{"a", "b"}] * 3


def test_single_rows_and_batches_are_what_is_timed():
    table, _ = table_and_folds(Dataset.of(*messy()), TrialPlan())
    fitted, coded = Fitted(PANEL[1], table, 0), []
    fitted.coding.transform = lambda rows, code=fitted.coding.transform: coded.append(len(rows)) or code(rows)
    for kind in ("single", "batch"):
        predict, rows = timing.question(fitted, table, pd.DataFrame(), kind)
        assert predict(rows).tolist() == predict(rows).tolist()
    assert coded == [1, 1, 1000, 1000]


def test_a_class_of_one_row_is_handled_and_said():
    result = compare(X[:51], Y[:51], [LogisticRegression()], repeats=1)
    assert result.table["cost"][0] == pytest.approx(1 / 51)
    assert "1 (1)" in next(n.message for n in result.notices if n.code == "classes-below-folds")
    assert result.summary.startswith("No model beats the majority guess")


@pytest.mark.slow
def test_users_models_get_what_they_need():
    table, y = messy()
    by_name = make_pipeline(make_column_transformer(("passthrough", ["smokes"])), DummyClassifier())
    models = [by_name, SVC(class_weight={1: 2}), SVC(), MultinomialNB()]
    result = compare(table.assign(age=table["age"].abs()), (y == "ill").astype(int), models, **QUICK)
    assert result.table["model"].tolist() == ["DummyClassifier", "SVC 1", "SVC 2", "MultinomialNB"]
    assert not result.table["failure"].any()
    assert not hasattr(models[1], "classes_")


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(C=0.5),
        DummyClassifier(),
        GridSearchCV(Pipeline([("svm", SVC())]), {"svm__C": np.array([1, 2])}, cv=StratifiedKFold(2)),
    ],
)
@pytest.mark.slow
def test_the_snippet_runs_and_has_the_models_settings(model):
    table, y = messy()
    scope = {"X": table, "y": y}
    exec(compare(table, y, model, folds=2, repeats=1).snippet(), scope)
    assert (
        repr(model).replace("array([1, 2])", "[1, 2]").split()
        == repr(scope["model"] if isinstance(model, DummyClassifier) else scope["model"][-1]).split()
    )
    assert len(scope["predictions"]) == len(y)


def test_the_snippet_applies_costs_in_the_models_order_of_classes():
    scope = {"X": X[50:], "y": np.repeat([2, 10], 50)}
    exec(compare(scope["X"], scope["y"], LogisticRegression(), {(10, 2): 1e9}, **QUICK).snippet(), scope)
    assert set(scope["predictions"]) == {10}


@pytest.mark.parametrize(
    "wrong",
    [{"models": []}, {"models": [SVC]}, {"models": "svm"}, {"folds": 1}, {"repeats": 0}, {"t": -1},
     {"timing": "x"}, {"time_budget": 0}, {"costs": [[0, 1], [1, 0]]}, {"seed": -1}],
)  # fmt: skip
def test_bad_arguments_are_refused_before_any_fitting(wrong):
    with pytest.raises(InputError):
        compare(X, Y, **wrong, progress=lambda *_: pytest.fail("it began"))
