"""The interior-point solver against HiGHS. SEPARATRIX_ALL_PLANES=1 checks all 944 reference problems."""

import os

import numpy as np
import obvious
import pytest
import shapes
from encoded import encode
from scipy.optimize import linprog
from sklearn.preprocessing import scale

from separatrix import measure
from separatrix.core.building.sources import noise_source, read_source, source_files
from separatrix.core.data.problem import make_problem
from separatrix.core.geometry import plane, program

EVERYTHING = bool(os.environ.get("SEPARATRIX_ALL_PLANES"))


@pytest.fixture
def no_fallback(monkeypatch):
    monkeypatch.setattr(plane, "highs", lambda *_: pytest.fail("the interior-point method gave up"))


def hinge(found, points, in_b):
    return np.maximum(1 - np.where(in_b, 1, -1) * found.decision(points), 0).sum()


def least_slack(points, in_b):
    """By HiGHS on the dual program, which has the same optimum and takes a fraction of the time."""
    rows = np.c_[scale(points - points[0]), np.ones(len(points))] * np.where(in_b, 1, -1)[:, None]
    optimum = -linprog(-np.ones(len(rows)), A_eq=rows.T, b_eq=np.zeros(rows.shape[1]), bounds=(0, 1)).fun
    return optimum if optimum > 1 else 0


def assert_optimal(points, in_b):
    found = plane.fit_plane(points, in_b)
    assert found.slack == pytest.approx(least_slack(points, in_b), rel=1e-7, abs=0)
    assert hinge(found, points, in_b) == pytest.approx(found.slack, rel=1e-7, abs=1e-7)
    return found


def reference_problems(shared):
    sample = {"abalone": 40, "car": 6, "letter": 110, "lrs": 15, "segmentation": 5, "wdbc": 1, "yeast": 9}
    sources = [
        read_source(p, "paper") for p in source_files(shared / "uci") if EVERYTHING or p.stem in sample
    ]
    for source in sources + [noise_source(d) for d in (range(1, 101) if EVERYTHING else [2])]:
        encoded = encode(source.X, source.y)
        for pair in source.pairs[:: 1 if EVERYTHING else sample.get(source.name, 1)]:
            yield make_problem(encoded, *pair)


def test_reference_problems_reach_the_optimum(shared, no_fallback):
    separable = [assert_optimal(one.points, one.in_b).separable for one in reference_problems(shared)]
    assert set(separable) == {True, False}
    if EVERYTHING:
        assert (len(separable), sum(separable)) == (944, 447)


@pytest.mark.parametrize("shape", shapes.CONTINUOUS | shapes.DISCRETE)
def test_awkward_problems_reach_the_optimum(shape, no_fallback):
    assert_optimal(*(shapes.CONTINUOUS | shapes.DISCRETE)[shape](np.random.default_rng(1), 200))


def test_highs_takes_over_when_the_gap_stays_open(monkeypatch):
    monkeypatch.setattr(program, "_MAX_STEPS", 2)
    assert assert_optimal(*shapes.gaussians(np.random.default_rng(0), 100)).proven


def test_a_plane_that_no_solver_proves_is_reported(monkeypatch):
    monkeypatch.setattr(program, "_MAX_STEPS", 2)
    monkeypatch.setattr(plane, "highs", lambda columns, _: program.Solution(np.zeros(len(columns)), False))
    notices = measure(*shapes.gaussians(np.random.default_rng(0), 100)).notices
    assert "unproven-plane" in [notice.code for notice in notices]


@pytest.mark.parametrize("far", [1e8, 1e12, 1e15])
@pytest.mark.parametrize("noise", [0, 0.5])
def test_outliers_far_on_their_own_side_change_nothing(far, noise):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 3))
    y = X[:, 0] + X[:, 1] + noise * rng.normal(size=200) > 0
    found = plane.fit_plane(np.r_[X, [[far, 0, 0], [far, far, 0]]], np.r_[y, True, True])
    assert found.slack == pytest.approx(obvious.smith(X, y)[0], rel=1e-6, abs=0)


def test_a_narrow_gap_is_still_a_gap():
    X = np.r_[np.linspace(0, 1, 50), np.linspace(1 + 1e-8, 2, 50)][:, None]
    assert plane.fit_plane(X, np.arange(100) >= 50).separable


def test_a_separating_plane_lies_midway_in_the_points_own_coordinates():
    found = plane.fit_plane(np.array([[100.0], [101], [105], [120]]), np.array([False, False, True, True]))
    assert (found.weights[0], found.offset) == pytest.approx((0.5, -51.5))


@pytest.mark.slow
def test_many_features_reach_the_optimum_with_light_rows_in_single_precision(no_fallback):
    assert not assert_optimal(*shapes.gaussians(np.random.default_rng(0), 600, 170, apart=0.5)).separable


@pytest.mark.parametrize("unit", [1e-300, 1e-308, 2.0**-1060])
@pytest.mark.parametrize("apart", [1, 12])
def test_the_tiniest_features_give_the_same_plane(unit, apart):
    X, y = shapes.gaussians(np.random.default_rng(0), 100, 3, apart=apart)
    X, names = (X * 100).round(), ["separable", "L2", "N1", "N3"]
    expected = measure(X, y).pairs[names]
    assert expected["separable"].item() == (apart == 12)
    assert measure(X * unit, y).pairs[names].equals(expected)
    assert measure(X * [1, unit, unit], y).pairs["L2"].equals(expected["L2"])
