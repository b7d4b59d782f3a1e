"""The engine against the obvious version."""

import numpy as np
import obvious
import pytest
import shapes
from scipy.spatial.distance import cdist

from separatrix.core.data.problem import problem_from
from separatrix.core.geometry import geometry as engine
from separatrix.core.geometry import neighbours
from separatrix.core.geometry.geometry import Geometry
from separatrix.core.measures.catalogue import PAPER
from separatrix.core.measures.compute import compute

EVERY_SHAPE = shapes.CONTINUOUS | shapes.DISCRETE | shapes.FOOLING_FLOAT32


def each_way(problem):
    """A problem's size chooses among a table and two searches, and all must give the same answers."""
    for is_small, many_features in [(True, 0), (False, 0), (False, 10**9)]:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(engine, "suits_table", lambda _, is_small=is_small: is_small)
            patch.setattr(neighbours, "MANY_FEATURES", many_features)
            geometry = Geometry(problem)
            _ = geometry.neighbours
        yield geometry


def geometry_of(shape, rows):
    return Geometry(problem_from(*EVERY_SHAPE[shape](np.random.default_rng(rows), rows)))


def assert_same_distances(geometry):
    points, in_b = geometry.problem.points, geometry.problem.in_b
    hostile, distance = in_b[:, None] != in_b, cdist(points, points)
    retained, tree = obvious.retained(distance, hostile).tolist(), obvious.spanning_tree(points)
    drawn = obvious.votes(cdist(geometry.interpolated.points, points), hostile)
    np.fill_diagonal(distance, np.inf)
    for way in each_way(geometry.problem):
        found = way.neighbours
        assert way.balls.retained.tolist() == retained
        assert list(map(tuple, way.tree.tolist())) == tree
        np.testing.assert_array_equal(way.interpolated_errors, drawn)
        np.testing.assert_array_equal(found.vote_error, obvious.votes(distance, hostile))
        np.testing.assert_array_equal(found.friend, geometry.neighbours.friend)
        np.testing.assert_array_equal(found.enemy, geometry.neighbours.enemy)
        for chosen, length, allowed in [(*found[:2], ~hostile), (*found[2:4], hostile)]:
            np.testing.assert_allclose(length, obvious.nearest(distance, allowed), rtol=1e-13)
            rows = np.flatnonzero(np.isfinite(length))
            assert allowed[rows, chosen[rows]].all()
            np.testing.assert_allclose(distance[rows, chosen[rows]], length[rows], rtol=1e-9)


@pytest.mark.parametrize("shape", shapes.CONTINUOUS | shapes.DISCRETE)
def test_the_twelve_match(shape):
    geometry = geometry_of(shape, 150)
    expected = obvious.twelve(geometry.problem.points, geometry.problem.in_b, geometry.interpolated.points)
    names = [name for name in PAPER if shape in shapes.CONTINUOUS or name not in ("L2", "L3")]
    assert compute(geometry, names) == pytest.approx(
        {name: expected[name] for name in names}, rel=1e-7, abs=0, nan_ok=True
    )


@pytest.mark.parametrize("shape", EVERY_SHAPE)
@pytest.mark.slow
def test_every_row_and_edge_matches_over_several_leaves(shape):
    assert_same_distances(geometry_of(shape, 600))


@pytest.mark.parametrize("shape", ["twenty features", "many specks", "bits"])
@pytest.mark.slow
def test_every_row_and_edge_matches_over_several_wide_leaves(shape):
    assert_same_distances(geometry_of(shape, 1300))


def test_tiny_problems_match():
    rng = np.random.default_rng(0)
    for rows in rng.integers(2, 14, size=60):
        X, _ = shapes.integers(rng, rows, rng.integers(1, 4), rng.integers(1, 5))
        assert_same_distances(Geometry(problem_from(X, shapes.labels(rng, rows, rng.random() / 2))))
