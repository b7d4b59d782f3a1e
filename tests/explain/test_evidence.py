"""A row's friend, enemy and boundary, with any number of classes and without its own subject."""

import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist

import separatrix
from separatrix.core.data.dataset import Dataset
from separatrix.core.explain.evidence import row_evidence


def visits(classes, each, features=3):
    rng = np.random.default_rng(0)
    person = np.repeat(np.arange(120 // each), each)
    X = rng.normal(size=(120 // each, features))[person] + rng.normal(0, 0.05, (120, features))
    return X, person % classes, person


@pytest.mark.parametrize(("classes", "each"), [(2, 1), (5, 1), (2, 4), (5, 4)])
def test_evidence_is_that_of_the_distance_matrix(classes, each):
    X, y, person = visits(classes, each)
    rows = np.arange(119, 0, -3)
    found = row_evidence(Dataset.of(X, y, person if each > 1 else None).encoded(), X, rows)
    distances = np.where(person[:, None] == person, np.inf, cdist(X, X))
    for name, allowed in (("friend", y[:, None] == y), ("enemy", y[:, None] != y)):
        to_those = np.where(allowed, distances, np.inf)[rows]
        assert found[name].tolist() == to_those.argmin(axis=1).tolist()
        assert found[f"{name}_distance"].to_numpy() == pytest.approx(to_those.min(axis=1))
    one, other = minimum_spanning_tree(np.nan_to_num(distances, posinf=0)).nonzero()
    crossing = np.r_[one, other][np.tile(y[one] != y[other], 2)]
    assert found["boundary"].tolist() == np.isin(rows, crossing).tolist()


def test_copies_are_no_friends_and_a_sample_keeps_the_rows_positions():
    X, y, _ = visits(3, 1)
    X, y, among = np.tile(X, (2, 1)), np.tile(y, 2), np.r_[100:120, 220:240]
    found = row_evidence(Dataset.of(X, y).encoded(), X[among], among[::-1], among)
    assert (found["friend_distance"] > 0).all()
    assert set(found["friend"]) | set(found["enemy"]) <= set(among)
    assert (y[found["friend"]] == y[found.index]).all()


def test_a_class_of_one_subject_has_no_friend():
    X, y, person = visits(2, 4)
    found = row_evidence(Dataset.of(X, np.where(person == 0, 2, y), person).encoded(), X, np.array([0, 4]))
    assert found["friend"].isna().tolist() == [True, False]
    assert found["friend_distance"][0] == np.inf


def test_a_subjects_own_rows_are_no_evidence_of_an_easy_boundary():
    X, y, person = visits(2, 4, features=40)
    alone, by_subject = (separatrix.explain(X, y, groups=groups).rows() for groups in (False, person))
    assert alone["hardness"].mean() < 0.3 < 0.4 < by_subject["hardness"].mean()
    assert by_subject["boundary"].mean() > 1.5 * alone["boundary"].mean()
    assert (person[by_subject["friend"]] != person[by_subject.index]).all()
