"""Each reason is given where it is the cause, and where it is not, it is not."""

import numpy as np
import pytest
from made_up import clouds, finding, named, ring

from separatrix import diagnose
from separatrix.core.diagnosis.reasons import _Errors, _fall

KINDS = {
    "overlap", "curved-boundary", "few-rows", "irrelevant-features", "hidden-by-units", "rare-class",
    "classes-apart", "no-signal", "reason-unclear",
}  # fmt: skip


def wide(seed):
    y = np.arange(60) % 2
    return named(np.random.default_rng(seed).normal(size=(60, 100)) + 0.25 * y[:, None], y)


def exclusive_or(seed):
    X = np.random.default_rng(seed).normal(size=(600, 14))
    X[:, [4, 9]] += np.sign(X[:, [4, 9]]) / 2
    return named(X, X[:, 4] * X[:, 9] > 0)


def loud(seed):
    table = clouds(5.5, seed=seed)
    return table.assign(x2=table["x2"] * 1e4)


CAUSES = {
    "apart": (lambda seed: clouds(6, seed=seed), {"classes-apart"}),
    "overlap": (lambda seed: clouds(1.5, seed=seed), {"overlap"}),
    "rare": (lambda seed: clouds(2, (1400, 70), seed=seed), {"overlap", "rare-class"}),
    "ring": (lambda seed: ring(seed=seed), {"curved-boundary"}),
    "wide": (wide, {"few-rows"}),
    "exclusive or": (exclusive_or, {"curved-boundary", "irrelevant-features"}),
    "loud": (loud, {"classes-apart", "hidden-by-units"}),
    "noise": (lambda seed: clouds(0, features=10, seed=seed), {"no-signal"}),
}


def kinds(found):
    return {each.code for each in found.findings} & KINDS


@pytest.mark.parametrize("name", CAUSES)
@pytest.mark.slow
def test_the_reasons_are_the_known_causes(name):
    make, causes = CAUSES[name]
    found = diagnose(make(0))
    assert kinds(found) == causes
    is_hidden = bool(causes & {"irrelevant-features", "hidden-by-units"})
    assert (found.assessment.reasons.prepared is not None) == is_hidden


@pytest.mark.slow
def test_the_columns_that_matter_are_named_and_the_prepared_problem_is_easier():
    found = diagnose(exclusive_or(0))
    assert set(finding(found, "irrelevant-features").columns) == {"x4", "x9"}
    assert found.assessment.reasons.prepared["N3"] < 0.01 < 0.1 < found.profile.pairs["N3"][0]
    assert finding(diagnose(loud(0)), "hidden-by-units").columns == ["x2"]


def test_a_signal_that_the_models_miss_among_noise_is_still_pointed_out():
    X = np.random.default_rng(2).normal(size=(400, 140))
    found = diagnose(X, X[:, 40] * X[:, 90] > 0)
    assert (found.headline, kinds(found)) == ("No better than chance", {"irrelevant-features"})
    assert set(finding(found, "irrelevant-features").columns) == {"x40", "x90"}


def turned_board(rows, idle):
    """The true floor is 0, so whatever error is left is no overlap."""
    X = np.random.default_rng(0).uniform(-1, 1, (rows, 2 + idle))
    return named(X, np.sin(4 * (X[:, 0] + X[:, 1])) * np.sin(4 * (X[:, 0] - X[:, 1])) > 0)


@pytest.mark.slow
def test_an_error_far_above_the_floor_is_put_down_to_the_boundary_and_the_rows():
    found = diagnose(turned_board(500, 0), effort="quick")
    assert found.scores["value"]["error"] > 0.1 > 0.03 > found.ladder()["low"]["floor"]
    assert kinds(found) == {"curved-boundary", "few-rows"}


@pytest.mark.slow
def test_a_smooth_models_win_shows_a_curved_boundary():
    X = np.random.default_rng(0).normal(size=(500, 8))
    found = finding(diagnose(named(X, np.square(X).sum(axis=1) > 7.34)), "curved-boundary")
    assert "neural network" in found.advice or "kernel machine" in found.advice


@pytest.mark.slow
def test_a_weak_signal_in_few_rows_is_not_called_overlap():
    found = diagnose(clouds(1, (50, 50), 4), effort="quick")
    assert kinds(found) == {"reason-unclear"}
    assert finding(found, "reason-unclear").advice.startswith("Start with a linear model")


@pytest.mark.slow
def test_idle_columns_beside_a_straight_boundary_are_blamed_on_neither_a_curve_nor_the_rows():
    found = [diagnose(clouds(3, (400, 400), 40, seed)) for seed in range(4)]
    assert all(each.assessment.reasons.prepared for each in found)
    reasons = [kinds(each) ^ {"irrelevant-features"} for each in found]
    assert reasons.count({"overlap"}) >= 3
    assert all(each <= {"overlap", "reason-unclear"} for each in reasons)


@pytest.mark.parametrize(
    ("after", "said"),
    [
        (_Errors(0.3, 0.39), "the nearest neighbour's error (N3) falls from 44% to 30%"),
        (_Errors(0.42, 0.3), "the error of a vote among the nearest rows falls from 40% to 30%"),
    ],
)
def test_a_gain_is_told_by_an_error_that_shows_it(after, said):
    assert _fall(_Errors(0.44, 0.4), after) == said


@pytest.mark.slow
@pytest.mark.parametrize(("others", "advice"), [(0, "rather than a linear model"), (10, "matter most")])
def test_a_curve_between_two_of_many_classes_does_not_condemn_the_linear_model(others, advice):
    rng = np.random.default_rng(0)
    y = np.repeat(range(2 + others), 300)
    X = rng.normal(size=(len(y), 3))
    X[y == 1, :2] *= 1.45
    X[:, 2] += 8 * np.maximum(y, 1)
    found = diagnose(named(X, y))
    assert advice in finding(found, "curved-boundary").advice
