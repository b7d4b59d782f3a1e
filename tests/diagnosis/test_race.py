"""The race finds what the quick models miss, and choosing among models does not flatter the score."""

import pickle
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor

import separatrix
from separatrix.core.data.dataset import Dataset
from separatrix.core.engine import catalogue, holding_out
from separatrix.core.engine.blend import FittedBlend, blend_of
from separatrix.core.engine.forest import Forest
from separatrix.core.engine.learner import Fitted, quickly
from separatrix.core.engine.race import race
from separatrix.core.engine.table import make_table

pytestmark = pytest.mark.slow


def turned(rows, seed=0):
    """Exclusive-or along no column's own direction."""
    X = np.random.default_rng(seed).normal(size=(rows, 6))
    return X, X[:, :3].sum(axis=1) * X[:, 3:].sum(axis=1) > 0


def table_of(X, y):
    return make_table(Dataset.of(X, y))


def error(blend):
    return blend.scores["value"]["error"]


@pytest.fixture
def fits(monkeypatch):
    counts = Counter()

    def counting(learner, *rest):
        counts[learner.name] += 1
        return Fitted(learner, *rest)

    monkeypatch.setattr(holding_out, "Fitted", counting)
    return counts


def test_a_curved_boundary_is_reached_with_no_learner_fitted_twice(fits):
    quick = blend_of(table_of(*turned(400)), 0)
    best = race(quick, "standard")
    assert error(best) < 0.08 < 0.15 < error(quick)
    assert max(best.weights, key=best.weights.get).family in ("network", "kernel")
    assert max(fits.values()) == len(quick.folds) > fits["free logistic regression"]
    assert "plane" not in [each.family for each in best.leaders]


def test_where_a_plane_is_enough_the_contenders_drop_out_early(fits):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1_000, 8))
    quick = blend_of(table_of(X, X[:, 0] + X[:, 1] + rng.normal(size=1_000) > 0), 0)
    assert race(quick, "standard") is quick
    assert (fits["long boosting"], fits["small network"], fits["network"]) == (1, 1, 0)


def test_a_faint_direction_among_columns_that_move_together_is_found():
    rng = np.random.default_rng(0)
    faint = rng.normal(size=(400, 5))
    quick = blend_of(table_of(rng.normal(size=(400, 1)) + 1e-4 * faint, faint[:, 0] > faint[:, 1]), 0)
    assert error(race(quick, "standard")) < 0.05 < 0.3 < error(quick)


def test_long_boosting_keeps_the_columns_that_say_nothing_alone():
    rng = np.random.default_rng(0)
    table = table_of(rng.normal(size=(400, 150)), np.arange(400) % 2)
    (learner,) = (each for each in catalogue.CONTENDERS if each.name == "long boosting")
    assert len(learner.inputs(table).sources) == 150


def test_many_classes_get_boosting_even_where_it_adds_nothing():
    rng, y = np.random.default_rng(0), np.arange(420) % 6
    X = rng.normal(size=(420, 2)) + np.column_stack([y % 3, y // 3])
    best = race(blend_of(table_of(X, y), 0), "standard")
    assert [each.name for each in best.members].count("boosting") == 1


def test_units_names_and_order_do_not_sway_the_race():
    X, y = turned(320)
    other = pd.DataFrame(X * [1024, 1, 0.25, 1, 8, 1], columns=list("uvwxyz"))[::-1]
    first, second = (
        race(blend_of(table_of(*data), 0), "standard")
        for data in ((X, y), (other, np.where(y, "a", "b")[::-1]))
    )
    pd.testing.assert_frame_equal(first.scores, second.scores)


@pytest.mark.parametrize("learner", catalogue.CONTENDERS, ids=lambda each: each.name)
def test_each_contender_copes_with_a_class_of_one_row_and_pickles(learner, monkeypatch):
    monkeypatch.setattr(catalogue, "_BATCHED_ROWS", 100)
    rng, y = np.random.default_rng(0), np.append(np.arange(119) % 2, 2)
    table = table_of(pd.DataFrame({"x": rng.normal(3 * y), "same": 1.0, "kind": rng.choice([*"ab"], 120)}), y)
    with quickly():
        fitted = Fitted(learner, table, 0)
    said = pickle.loads(pickle.dumps(fitted)).predict(replace(table))
    assert np.array_equal(said, fitted.predict(table))
    assert (said.argmax(axis=1) == table.labels).mean() > 0.85


def test_shuffled_labels_stay_at_chance():
    errors = []
    for seed in range(8):
        X, y = turned(320, seed)[0], np.arange(320) % 2
        held = race(blend_of(table_of(X, np.random.default_rng(seed).permutation(y)), seed), "standard").held
        errors.append((held.predictions.argmax(axis=2) != held.table.labels).mean())
    assert np.mean(errors) > 0.475  # two standard errors


def test_a_small_table_promises_no_more_than_fresh_rows_give():
    gaps = []
    for seed in range(4):
        X, y = turned(3_320, seed)
        table = table_of(X, y ^ (np.random.default_rng(seed).random(len(y)) < 0.15))
        small, fresh = table.take(np.arange(320)), table.take(np.arange(320, len(y)))
        best = race(blend_of(small, seed), "standard")
        said = FittedBlend(best.weights, small, seed).predict(fresh)
        gaps.append((said.argmax(axis=1) != fresh.labels).mean() - error(best))
    assert np.mean(gaps) < 0.025  # two standard errors


def test_each_effort_goes_further_and_thorough_says_how_far_it_is():
    X, y, steps = *turned(320), []
    quick = separatrix.diagnose(X, y, effort="quick")
    thorough = separatrix.diagnose(X, y, effort="thorough", progress=lambda *step: steps.append(step))
    assert error(thorough) < error(quick) - 0.05
    done = [done for step, done in steps if step.startswith("Trying")]
    assert done == sorted(done)
    assert len(set(done)) > 20


def test_an_unknown_effort_is_refused():
    with pytest.raises(separatrix.InputError, match="quick, standard, thorough"):
        separatrix.diagnose(*turned(50), effort="hard")


def test_explain_races_only_for_its_verdict_on_chance(fits):
    explained = separatrix.explain(*turned(320))
    assert not fits["small network"]
    explained.chance()
    assert fits["small network"]


@pytest.mark.parametrize("theirs", [ExtraTreesClassifier, ExtraTreesRegressor])
def test_our_forest_says_what_that_of_scikit_learn_says(theirs):
    X = np.random.default_rng(0).normal(size=(120, 4)).astype(np.float32)
    y, is_numeric = np.digitize(X[:, 0] + X[:, 1], [-1, 1]), theirs is ExtraTreesRegressor
    settings, method = (
        {"max_features": 2, "min_samples_leaf": 3},
        "predict" if is_numeric else "predict_proba",
    )
    ours, theirs = Forest(5, is_numeric, 7, **settings), theirs(5, random_state=7, **settings)
    said = [getattr(each.fit(X[:80], y[:80]), method)(X[80:]) for each in (ours, theirs)]
    assert said[0] == pytest.approx(said[1])
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)
