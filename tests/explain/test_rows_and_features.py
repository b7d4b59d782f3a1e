import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.datasets import load_breast_cancer, load_iris, make_circles
from sklearn.metrics import roc_auc_score

import separatrix
from separatrix.core.explain.votes import share_of_b

LINE = np.array([[0.0], [1], [2], [10], [11], [13]])
HALVES = list("aaabbb")


def flip_auc(X, y, seed):
    flipped = np.zeros(len(y), dtype=bool)
    flipped[np.random.default_rng(seed).choice(len(y), round(0.05 * len(y)), replace=False)] = True
    rows = separatrix.explain(X, np.where(flipped, 1 - y, y), seed=seed).rows()
    return roc_auc_score(flipped[rows.index], rows["hardness"])


def test_flipped_wdbc_labels_rank_first():
    X, y = load_breast_cancer(return_X_y=True)
    assert np.mean([flip_auc(X, y, seed) for seed in range(10)]) >= 0.95


def test_a_useless_plane_does_not_spoil_the_ranking():
    X, y = make_circles(400, noise=0.08, factor=0.5, random_state=0)
    assert flip_auc(X, y, 0) >= 0.98


def test_each_rows_facts_on_a_line():
    rows = separatrix.explain(LINE, HALVES).rows().sort_index()
    assert rows["label"].tolist() == HALVES
    assert rows["boundary"].tolist() == [False, False, True, True, False, False]
    assert rows["enemy"].tolist() == [3, 3, 3, 2, 2, 2]
    assert rows["enemy_distance"].tolist() == pytest.approx([10, 9, 8, 8, 9, 11])
    assert rows["friend"].iloc[3:].tolist() == [4, 3, 4]
    assert not rows[["disagreement", "wrong_side"]].to_numpy().any()


def test_a_stray_row_comes_first_and_lies_on_the_wrong_side():
    X = np.r_[np.arange(20.0), 100 + np.arange(20.0), 110][:, None]
    first = separatrix.explain(X, ["a"] * 20 + ["b"] * 20 + ["a"]).rows().iloc[0]
    assert (first.name, first["disagreement"], first["enemy"]) == (40, 1, 30)
    assert 10 < first["wrong_side"] < 91


def test_positions_count_unlabelled_rows_and_other_classes():
    X = np.array([[5.0], [50], [0], [1], [9], [10]])
    rows = separatrix.explain(X, [None, "c", "a", "a", "b", "b"], pair=("b", "a")).rows().sort_index()
    assert rows.index.tolist() == [2, 3, 4, 5]
    assert rows["friend"].tolist() == [3, 2, 5, 4]


def test_a_row_alone_in_its_class_has_no_friend():
    assert separatrix.explain(LINE, list("aaaaab")).rows().loc[5, "friend"] is pd.NA


def test_the_rows_add_up_to_the_measures():
    X, y = (np.delete(values, 142, axis=0) for values in load_iris(return_X_y=True))  # a copy of row 101
    explanation = separatrix.explain(X, y)
    assert explanation.pair == ("1", "2")
    pair = separatrix.measure(X, y).pairs.iloc[-1]
    rows, features = explanation.rows(), explanation.features()
    assert rows["boundary"].mean() == pair["N1"]
    assert (rows["wrong_side"] > 0).mean() == pytest.approx(pair["L2"])
    assert features["fisher"].iloc[0] == pair["F1"]
    assert features["overlap"].prod() == pytest.approx(pair["F2"])
    assert features["efficiency"].max() == pair["F3"]


def test_histograms_are_in_the_features_own_units():
    X, y = load_breast_cancer(return_X_y=True)
    line = separatrix.explain(X, y, scale="standard").features().loc["x3"]
    edges = np.linspace(X[:, 3].min(), X[:, 3].max(), 21)
    assert (line["low"], line["high"]) == (edges[0], edges[-1])
    assert line["edges"] == pytest.approx(edges)
    assert line["histogram_b"] == np.histogram(X[y == 1, 3], edges)[0].tolist()


def test_each_category_has_a_bin_of_its_own():
    X = pd.DataFrame({"size": list("SSMMMX"), "same": 7.5})
    features = separatrix.explain(X, HALVES).features()[["edges", "histogram_a", "histogram_b"]]
    assert features.loc["size"].tolist() == [[-0.5, 0.5, 1.5, 2.5], [1, 2, 0], [2, 0, 1]]
    assert features.loc["same"].tolist() == [[7, 8], [3], [3]]


@given(st.integers(0, 10_000), st.integers(1, 6), st.sampled_from([0, 1e8]), st.sampled_from([2, 12]))
def test_tied_neighbours_share_the_last_votes(seed, voters, offset, features):
    rng = np.random.default_rng(seed)
    points, in_b = rng.integers(0, 3, (30, features)).astype(float), rng.random(30) < 0.5
    points[:10] += offset
    expected = []
    for row in cdist(points, points, "sqeuclidean") + np.diag([np.inf] * 30):
        last = np.sort(row)[voters - 1]
        tied = np.isclose(row, last, rtol=2e-9, atol=0)
        nearer = (row < last) & ~tied
        expected.append((in_b[nearer].sum() + in_b[tied].mean() * (voters - nearer.sum())) / voters)
    assert share_of_b(points, in_b, voters) == pytest.approx(expected)


def test_views():
    X = np.random.default_rng(0).normal(size=(300, 6)) * [1, 1, 1, 9, 1, 1]
    y = X[:, 1] * X[:, 4] > 0
    explanation = separatrix.explain(X, y)
    assert sorted(explanation.view()) == ["x1", "x4"]
    assert explanation.view(["x5", "x0"]).sort_index().to_numpy().tolist() == X[:, [5, 0]].tolist()
    assert np.corrcoef(explanation.view("pca").sort_index().iloc[:, 0], X[:, 3])[0, 1] > 0.99
    across = separatrix.explain(X, X[:, 0] > X[:, 2]).view("plane").sort_index().iloc[:, 0]
    assert (across > 0).tolist() == (X[:, 0] > X[:, 2]).tolist()


@pytest.mark.parametrize("axes", ["best", "pca", "plane"])
@pytest.mark.parametrize("unit", [1, 1e-200])
def test_one_feature_can_be_viewed(axes, unit):
    view = separatrix.explain(LINE * unit, HALVES).view(axes) / unit
    assert view.shape == (6, 2)
    assert np.ptp(view.iloc[:, 0]) == pytest.approx(13)


def test_a_plane_without_direction_has_no_distances_and_no_view():
    explanation = separatrix.explain(np.ones((6, 2)), HALVES)
    assert explanation.rows()["wrong_side"].isna().all()
    with pytest.raises(separatrix.InputError, match="no axis"):
        explanation.view("plane")


def test_sampling_is_stated():
    X = np.random.default_rng(0).random((3_000, 2))
    explanation = separatrix.explain(X, X[:, 0] > 0.5, max_rows=2_500, trust="x0")
    assert [notice.code for notice in explanation.notices] == ["explained-sample", "repeated-sample"]
    assert len(explanation.view("pca")) == 2_500
    assert separatrix.explain(LINE, HALVES).notices == []


@pytest.mark.parametrize("pair", ["ab", ("a", "a"), ("a", "z"), ("a", "b", "c"), 3])
def test_a_wrong_pair_is_refused(pair):
    with pytest.raises(separatrix.InputError, match="two of the classes"):
        separatrix.explain(LINE, HALVES, pair)


def coloured(names, trust="colour"):
    """One of four colours nearly decides the class. `serial` has too many categories to mean anything."""
    rng = np.random.default_rng(0)
    colour = rng.integers(4, size=240)
    y = (colour == 1) ^ (rng.random(240) < 0.03)
    X = pd.DataFrame(rng.normal(size=(240, 3)), columns=["weak", "n1", "n2"]).assign(
        colour=np.array(list(names))[colour], serial=[f"s{at}" for at in rng.integers(150, size=240)]
    )
    return separatrix.explain(X.assign(weak=X["weak"] + y), y, trust=trust)


def test_a_category_is_ranked_searched_and_viewed_whatever_it_is_called():
    one, other = coloured("abcd"), coloured("czab")
    features = one.features()
    assert features.index[:2].tolist() == ["colour", "weak"]
    assert features["error"]["colour"] < 0.06 < 0.2 < features["error"]["serial"]
    pd.testing.assert_frame_equal(features[["error", "strength"]], other.features()[["error", "strength"]])
    pd.testing.assert_frame_equal(one.search(), other.search())
    assert one.search().query("chosen")["features"].item() == ["colour"]
    assert coloured("abcd", trust=()).search()["passed_over"][0] == ["colour"]
    assert "colour" in list(one.view())
    assert list(one.view()) == list(other.view())


def test_the_error_alone_sees_a_class_in_the_middle_of_a_number():
    x = np.r_[0:20, 50:80, 110:130].astype(float)
    X = pd.DataFrame({"middle": x, "same": 1.0})
    errors = separatrix.explain(X, np.abs(x - 65) < 20).features()["error"]
    assert errors.to_dict() == {"middle": 0, "same": pytest.approx(30 / 70)}
