"""What must not change the values."""

import numpy as np
import pandas as pd
import pytest
import shapes
from hypothesis import given, settings
from hypothesis import strategies as st

from separatrix import measure
from separatrix.core.base.options import SCALES
from separatrix.core.base.threads import thread_budget
from separatrix.core.geometry.interpolation import draw_segments
from separatrix.core.measures.catalogue import CATALOGUE, PAPER

few = settings(max_examples=15)


@st.composite
def problems(draw):
    """Small and coarse, so that ties, twins in the other class and classes of one row are common."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows = draw(st.integers(2, 40))
    X, _ = shapes.integers(rng, rows, draw(st.integers(1, 4)), draw(st.sampled_from([2, 4, 1000])))
    return X, shapes.labels(rng, rows, draw(st.sampled_from([0, 0.2, 0.5])))


def values(X, y, **chosen):
    return measure(X, y, **chosen).pairs.iloc[0][list(PAPER)].astype(float)


@few
@given(problems(), st.sampled_from(SCALES), st.sampled_from([None, 7]))
def test_row_order_and_class_names_change_nothing(problem, scale, max_rows):
    X, y = problem
    order = np.random.default_rng(1).permutation(len(y))
    chosen = {"scale": scale, "max_rows": max_rows}
    np.testing.assert_array_equal(values(X[order], ~y[order], **chosen), values(X, y, **chosen))


@few
@given(problems())
def test_a_constant_column_changes_only_t2(problem):
    X, y = problem
    widened = values(np.c_[np.full(len(y), 0.1), X], y)
    np.testing.assert_allclose(widened.drop("T2"), values(X, y).drop("T2"), rtol=1e-7)


@few
@given(problems(), st.sampled_from(SCALES))
def test_a_large_offset_changes_nothing(problem, scale):
    X, y = problem
    np.testing.assert_allclose(values(X + 1e8, y, scale=scale), values(X, y, scale=scale), rtol=1e-7)


@few
@given(problems(), st.sampled_from([1e-200, 0.1, 1e90]))
def test_a_change_of_unit_changes_only_l1(problem, unit):
    X, y = problem
    found = values(X * unit, y)
    found["L1"] *= unit
    np.testing.assert_allclose(found, values(X, y), rtol=1e-7, atol=1e-20)


@few
@given(problems(), st.sampled_from(["range", "standard"]))
def test_scaling_removes_each_features_unit(problem, scale):
    X, y = problem
    units = 7.0 ** np.arange(X.shape[1])
    np.testing.assert_allclose(values(X * units, y, scale=scale), values(X, y, scale=scale), rtol=1e-7)


@few
@given(problems())
def test_repeating_every_row_keeps_the_features_and_the_plane(problem):
    X, y = problem
    twice, kept = values(np.r_[X, X], np.r_[y, y]), ["F1", "F2", "F3", "L1", "T1"]
    np.testing.assert_allclose(twice[kept], values(X, y)[kept], rtol=1e-7, atol=1e-20)
    assert not twice["N2"] > 0


@few
@given(problems())
def test_values_lie_in_their_ranges(problem):
    for name, value in values(*problem).dropna().items():
        assert CATALOGUE[name].low <= value <= CATALOGUE[name].high


@few
@given(problems())
def test_segments_join_two_different_rows_of_one_class(problem):
    _, y = problem
    partner, coefficient = draw_segments(y, seed=3)
    alone = np.bincount(y)[y.astype(int)] == 1
    assert (y[partner] == y).all()
    assert ((partner == np.arange(len(y))) == alone).all()
    assert ((coefficient >= 0) & (coefficient < 1)).all()


def test_the_seed_moves_only_what_is_drawn():
    X, y = shapes.gaussians(np.random.default_rng(0), 400)
    moved = ~np.isclose(values(X, y, seed=1), values(X, y, seed=2), rtol=1e-8, atol=0)
    assert np.array(PAPER)[moved].tolist() == ["L3", "N4"]


def test_ties_do_not_follow_the_class_that_comes_first():
    # A ladder with one class on each rail: all edges tie, and taking them by position gives N1 near 0 or 1.
    X, y = np.c_[np.tile(np.arange(100), 2), np.repeat([0, 1], 100)], np.repeat([0, 1], 100)
    assert 0.2 < values(X, y)["N1"] < 0.8


@pytest.mark.parametrize(("classes", "features"), [(2, 30), (4, 30), (2, 200)])
def test_any_number_of_threads_gives_identical_values(classes, features):
    rng = np.random.default_rng(0)
    X, y = rng.integers(3, size=(3000, features)), rng.integers(classes, size=3000)
    with thread_budget(1):
        alone = measure(X, y).pairs
    with thread_budget(3):
        pd.testing.assert_frame_equal(measure(X, y).pairs, alone, check_exact=True)
