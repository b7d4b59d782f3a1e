"""The votes and the neighbours outside a row's group, against full distance matrices."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from separatrix.core.explain.votes import nearest_votes, share_of_b
from separatrix.core.geometry.neighbours import neighbours_outside_groups

pytestmark = pytest.mark.parametrize(
    ("rows", "features", "levels"), [(8, 1, 2), (40, 2, 3), (400, 3, 4), (300, 12, 2), (300, 2, 10**6)]
)


def drawn(rows, features, levels):
    rng = np.random.default_rng(rows)
    return rng.integers(0, levels, (rows, features)) / 10, np.arange(rows) % 3 == 0, rng


def distances(points, groups):
    return np.where(groups[:, None] == groups, np.inf, cdist(points, points))


def obvious_shares(distance, in_b, voters):
    shares = []
    for row in distance:
        count = min(voters, np.isfinite(row).sum())
        last = np.sort(row)[count - 1]
        tied = np.isclose(row, last, rtol=1e-9, atol=0)
        nearer = (row < last) & ~tied
        shares.append((in_b[nearer].sum() + in_b[tied].mean() * (count - nearer.sum())) / count)
    return np.array(shares)


@pytest.mark.parametrize("voters", [1, 5, 10])
@pytest.mark.slow
def test_votes_of_other_rows_of_other_groups_and_for_queries(rows, features, levels, voters):
    points, in_b, rng = drawn(rows, features, levels)
    for groups in (None, rng.integers(-2, 2, rows), rng.permutation(rows) // 2):
        distance = distances(points, np.arange(rows) if groups is None else groups)
        found = share_of_b(points, in_b, voters, groups=groups)
        assert found == pytest.approx(obvious_shares(distance, in_b, voters))
    queries = rng.integers(-1, levels + 1, (rows, features)) / 10
    found = share_of_b(points, in_b, voters, queries)
    assert found == pytest.approx(obvious_shares(cdist(queries, points), in_b, voters))


def test_the_nearest_rows_share_one_vote(rows, features, levels):
    points, _, _ = drawn(rows, features, levels)
    distance = distances(points, np.arange(rows))
    tied = distance <= distance.min(axis=1, keepdims=True) * (1 + 1e-9)
    np.testing.assert_allclose(nearest_votes(points), tied / tied.sum(axis=1, keepdims=True))


def test_friends_and_enemies_come_from_other_groups(rows, features, levels):
    points, in_b, rng = drawn(rows, features, levels)
    for groups in (rng.integers(-2, 2, rows), rng.permutation(rows) // 2, in_b.astype(int)):
        found, distance = neighbours_outside_groups(points, in_b, groups), distances(points, groups)
        for hostile, row, length in [
            (False, found.friend, found.friend_distance),
            (True, found.enemy, found.enemy_distance),
        ]:
            among = np.where((in_b[:, None] != in_b) == hostile, distance, np.inf)
            assert length == pytest.approx(among.min(axis=1))
            assert np.where(row < 0, np.inf, among[np.arange(rows), row]) == pytest.approx(length)
        assert found.vote_error == pytest.approx(np.abs(obvious_shares(distance, in_b, 1) - in_b))


def test_one_group_leaves_nobody_to_vote(rows, features, levels):
    points, in_b, _ = drawn(rows, features, levels)
    groups = np.full(rows, 7)
    found = neighbours_outside_groups(points, in_b, groups)
    assert {*found.friend, *found.enemy} == {-1}
    assert np.isnan([found.vote_error, share_of_b(points, in_b, 3, groups=groups)]).all()
