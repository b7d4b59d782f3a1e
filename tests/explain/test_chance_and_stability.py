from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression

import separatrix
from separatrix.core.data.problem import problem_from
from separatrix.core.data.samples import drawn
from separatrix.core.explain.chance import shuffled_labels, significance, statistics
from separatrix.core.geometry.geometry import Geometry
from separatrix.core.measures.compute import compute

NOISE = {
    "continuous": lambda rng: rng.random((60, 4)),
    "tied": lambda rng: rng.integers(0, 3, (60, 2)),
}


def noise_p_values(kind, seed):
    problem = problem_from(NOISE[kind](np.random.default_rng(seed)), np.arange(60) < 25)
    return significance(statistics(Geometry(problem), shuffled_labels(problem, 199)))


@pytest.mark.parametrize("kind", NOISE)
@pytest.mark.slow
def test_about_one_in_twenty_noise_problems_looks_real(kind):
    p_values = pd.DataFrame([noise_p_values(kind, seed) for seed in range(400)])
    # Of 400 valid tests, 20 are expected below 0.05, with a standard deviation of 4.4.
    assert (p_values < 0.05).sum().between(7, 33).all()
    assert p_values.mean(axis=None) == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("kind", NOISE)
def test_the_cheap_statistics_are_the_measures(kind):
    problem = problem_from(NOISE[kind](np.random.default_rng(1)), np.arange(60) < 25)
    labels = shuffled_labels(problem, 5)
    for at, cheap in enumerate(statistics(Geometry(problem), labels).to_dict("records")):
        relabelled = Geometry(replace(problem, in_b=labels[:, at].copy()))
        fit = LinearRegression().fit(problem.points, labels[:, at]).score(problem.points, labels[:, at])
        assert cheap == pytest.approx(compute(relabelled, ["F1", "N1", "N3"]) | {"R2": fit})


def test_colon_is_separable_but_so_is_its_twin(shared):
    table = pd.read_csv(shared / "files/colon.csv", header=None)
    chance = separatrix.explain(table.iloc[:, :-1], table.iloc[:, -1]).chance()
    assert chance.real["separable"]
    assert chance.twin["separable"]
    assert chance.measures_see_it


def test_real_classes_beat_every_shuffle():
    chance = separatrix.explain(*load_iris(return_X_y=True), pair=(0, 1)).chance()
    assert (max(chance.p_values.values()), len(chance.shuffled)) == (0.001, 999)
    assert (chance.real["separable"], chance.twin["separable"]) == (True, False)
    assert chance.twin["PC1"] > chance.real["PC1"]


def test_a_telling_feature_is_found_under_a_loud_one():
    rng, y = np.random.default_rng(0), np.arange(100) % 2
    chance = separatrix.explain(np.c_[y + rng.normal(0, 0.5, 100), rng.random(100) * 1e6], y).chance()
    assert chance.p_values["N3"] > 0.05 > chance.p_values["F1"]


def test_identical_rows_are_no_better_than_chance():
    chance = separatrix.explain(np.ones((20, 2)), np.arange(20) % 2).chance()
    assert set(chance.p_values.values()) == {1}


def test_subsamples_keep_the_classes_shares_and_repeat_no_row():
    problem = problem_from(np.arange(100.0)[:, None], np.arange(100) < 10)
    sample = drawn(problem, 80, np.random.default_rng(0))
    assert (len(set(sample.rows)), sample.in_b.sum()) == (80, 8)
    assert drawn(problem, 3, np.random.default_rng(0)).in_b.sum() == 1


def test_the_spread_of_noise_stays_at_chance():
    X = np.random.default_rng(0).random((200, 3))
    spread = separatrix.explain(X, np.arange(200) % 2).spread(repeats=10)
    assert spread["rows"].tolist() == [160] * 10
    assert spread["N3"].nunique() > 3
    assert spread["N3"].min() > 0.38  # a bootstrap gives about 0.18


def test_the_curve_shows_that_few_rows_make_noise_separable():
    X, y = np.random.default_rng(0).random((200, 20)), np.arange(200) % 2
    curve = separatrix.explain(X, y).curve(repeats=3)
    separable = curve.groupby("rows")["separable"].mean()
    assert (separable[10], separable[200]) == (1, 0)
    assert curve["N4"].iloc[-1] == separatrix.measure(X, y).pairs["N4"].item()


def test_the_order_of_rows_changes_nothing():
    X, y = load_iris(return_X_y=True)
    order = np.random.default_rng(0).permutation(150)
    one, other = separatrix.explain(X, y), separatrix.explain(X[order], y[order])
    pd.testing.assert_frame_equal(one.spread(repeats=3), other.spread(repeats=3))
    pd.testing.assert_frame_equal(one.search(), other.search())
    assert one.chance().twin == other.chance().twin
    assert not one.spread(repeats=3).equals(separatrix.explain(X, y, seed=1).spread(repeats=3))


@pytest.mark.parametrize("repeats", [0, 2.5, "3", 10**6])
def test_odd_repeats_are_refused(repeats):
    with pytest.raises(separatrix.InputError, match="repeats"):
        separatrix.explain(*load_iris(return_X_y=True), pair=(0, 1)).spread(repeats=repeats)
