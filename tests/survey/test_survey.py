import numpy as np
import obvious_survey
import pandas as pd
import pytest
from encoded import encode
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.svm import SVC

from separatrix import measure
from separatrix.core.base.threads import thread_budget
from separatrix.core.data.problem import make_problem, problem_from
from separatrix.core.geometry.interpolation import draw_segments
from separatrix.core.measures import profile as profile_module
from separatrix.core.measures import survey as survey_module
from separatrix.core.measures import survey_gower
from separatrix.core.measures.catalogue import CATALOGUE, SURVEY
from separatrix.core.measures.survey import compute_survey
from separatrix.core.measures.survey_svm import fit_machine

GRAPH = ["survey_Density", "survey_ClsCoef", "survey_Hubs"]


def survey(X, y, **settings):
    return measure(X, y, "survey", **settings).pairs[list(SURVEY)].iloc[0].to_dict()


def mixed(seed, rows, features, levels=4):
    """Small whole numbers, full of ties and duplicates, with every third column a category."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.integers(levels, size=(rows, features)))
    y = np.r_[False, True, (X[0] + rng.normal(size=rows) > levels / 2)[2:]]
    return X.astype(dict.fromkeys(X.columns[2::3], "category")), y


@pytest.fixture(scope="module")
def known_sets():
    iris, wdbc = load_iris(), load_breast_cancer()
    return {
        "iris": (iris.data, iris.target_names[iris.target]),
        "wdbc": (wdbc.data, np.array(["M", "B"])[wdbc.target]),
    }


@pytest.fixture(scope="module")
def ecol(shared):
    peers = pd.read_csv(shared / "peer-values.csv").query("peer == 'ECoL 0.2.0'")
    return peers.set_index(["class_a", "class_b", "measure"])["value"].sort_index()


def test_values_agree_with_ecol(ecol, known_sets):
    ours = pd.concat(measure(X, y, "survey").pairs for X, y in known_sets.values())
    ours = ours.set_index(["class_a", "class_b"])
    assert len(ecol) == 80
    for (a, b, name), value in ecol.items():
        # LIBSVM stops short of the optimum; the next test accounts for virginica's graphs.
        loose = {"survey_L1": 1e-6} | (dict.fromkeys(GRAPH[:2], 2e-3) if b == "virginica" else {})
        assert ours.loc[(a, b), name] == pytest.approx(value, rel=1e-8, abs=loose.get(name, 0)), (a, b, name)


@pytest.mark.parametrize("other", ["setosa", "versicolor"])
def test_ecol_differs_on_virginica_by_a_zero_length_edge_and_the_order_of_ties(ecol, known_sets, other):
    X, y = known_sets["iris"]
    pair = np.isin(y, [other, "virginica"])
    distance = obvious_survey.gower(X[pair], False)
    orders = (np.random.default_rng(seed).permutation(100) for seed in range(100))
    theirs = pytest.approx(ecol[other, "virginica"][GRAPH].to_dict(), rel=1e-8)
    assert any(
        obvious_survey.graph_measures(distance[np.ix_(o, o)], y[pair][o], lose_zero_edges=True) == theirs
        for o in orders
    )


@given(st.integers(0, 10**6), st.integers(3, 90), st.integers(1, 7), st.sampled_from([2, 4, 1000]))
def test_distance_measures_equal_the_obvious_version(seed, rows, features, levels):
    problem = make_problem(encode(*mixed(seed, rows, features, levels)), "False", "True", seed=seed)
    expected = obvious_survey.distance_measures(problem.points, problem.in_b, problem.is_category)
    assert compute_survey(problem, list(expected)) == pytest.approx(expected, abs=1e-7, nan_ok=True)


@pytest.mark.slow
def test_several_blocks_and_tiles_on_two_threads_equal_the_obvious_version():
    problem = make_problem(encode(*mixed(1, 600, 5, levels=9)), "False", "True")
    expected = obvious_survey.distance_measures(problem.points, problem.in_b, problem.is_category)
    with thread_budget(2):
        assert compute_survey(problem, list(expected)) == pytest.approx(expected, abs=1e-7)


def test_n4_interpolates_numbers_and_keeps_categories_whole():
    problem = make_problem(encode(*mixed(2, 80, 6)), "False", "True")
    points, (partner, share) = problem.points, draw_segments(problem.in_b, 0)
    nearer_end = np.where(share[:, None] < 0.5, points, points[partner])
    drawn = np.where(problem.is_category, nearer_end, points + share[:, None] * (points[partner] - points))
    distance = obvious_survey.gower(points, problem.is_category, drawn)
    expected = obvious_survey.vote_error(distance, problem.in_b[:, None] != problem.in_b)
    assert compute_survey(problem, ["survey_N4"]) == {"survey_N4": pytest.approx(expected)}
    assert expected > 0


@pytest.mark.parametrize(("rows", "features", "gap"), [(200, 5, 1), (200, 5, 0), (150, 3, 9), (20, 60, 0)])
def test_the_machine_is_libsvms(rows, features, gap):
    in_b = np.arange(rows) % 3 == 0
    points = np.random.default_rng(0).normal(size=(rows, features)) + gap * in_b[:, None]
    points = np.column_stack([points, points[:, 0], np.zeros(rows)])
    expected = SVC(kernel="linear", tol=1e-4).fit(points, in_b).decision_function(points)
    assert fit_machine(points, in_b).margins(points, in_b) == pytest.approx(
        expected * (2 * in_b - 1), abs=2e-3
    )


def test_l3_is_the_machines_error_between_rows():
    rng = np.random.default_rng(0)
    in_b = np.arange(200) < 90
    problem = problem_from(rng.normal(size=(200, 2)) + in_b[:, None], in_b)
    points = (problem.points - problem.points.mean(axis=0)) / problem.points.std(axis=0, ddof=1)
    partner, share = draw_segments(problem.in_b, 0)
    drawn = points + share[:, None] * (points[partner] - points)
    expected = 1 - SVC(kernel="linear", tol=1e-4).fit(points, problem.in_b).score(drawn, problem.in_b)
    assert compute_survey(problem, ["survey_L3"])["survey_L3"] == pytest.approx(expected)


def test_row_order_class_names_scale_and_offset_change_nothing():
    X, y = mixed(3, 70, 5)
    expected = pytest.approx(survey(X, y), abs=1e-7)
    assert survey(X[::-1], y[::-1]) == expected
    assert survey(X, ~y) == expected
    assert survey(X, y, scale="standard") == expected
    assert survey(X.apply(lambda c: c + 1e8 if c.dtype == "int64" else c), y) == expected


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[0], [1]], "ab"),
        ([[0, 5], [1, 5], [2, 5], [9, 5]], "aaab"),
        ([[1, 1]] * 8, "aaaabbbb"),
        ([[0]] * 10 + [[1]] * 10, "a" * 10 + "b" * 10),
        ([[1e98 * at, 1e-150 * (at % 3)] for at in range(12)], "ab" * 6),
    ],
)
def test_degenerate_problems_stay_in_range(X, y):
    profile = measure(X, list(y), "survey")
    for name, value in profile.pairs[list(SURVEY)].iloc[0].items():
        if np.isnan(value):
            assert name == "survey_N2"
            assert "undefined-n2" in [notice.code for notice in profile.notices]
        else:
            assert CATALOGUE[name].low <= value <= CATALOGUE[name].high, name


def test_only_what_is_asked_for_is_computed(monkeypatch):
    monkeypatch.delattr(survey_module, "fit_machine")
    monkeypatch.delattr(survey_module, "build_graph")
    monkeypatch.delattr(survey_gower, "spanning_tree")
    pairs = measure(*mixed(4, 30, 3), ["survey_N3", "F1", "survey_C1"]).pairs
    assert list(pairs.columns[5:]) == ["survey_N3", "F1", "survey_C1"]


def test_a_large_graph_is_sampled_and_says_so(monkeypatch):
    X, y = mixed(5, 120, 4, levels=50)
    assert "graph-sampled" not in [notice.code for notice in measure(X, y, GRAPH).notices]
    for module in (profile_module, survey_gower):
        monkeypatch.setattr(module, "GRAPH_ROWS", 60)
    profile = measure(X, y, GRAPH)
    problem = make_problem(encode(X, y), "False", "True")
    distance = obvious_survey.gower(problem.points, problem.is_category)[:60, :60]
    expected = obvious_survey.graph_measures(distance, problem.in_b[:60])
    assert profile.pairs[GRAPH].iloc[0].to_dict() == pytest.approx(expected)
    assert "sample of 60 rows" in next(n.message for n in profile.notices if n.code == "graph-sampled")
    assert "graph-sampled" not in [notice.code for notice in measure(X, y, "survey_N1").notices]
