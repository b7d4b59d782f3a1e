import numpy as np
import pandas as pd
import pytest

from separatrix import InputError
from separatrix.core.classifiers.costs import (
    cost_and_se,
    cost_matrix,
    cost_weighted_summary,
    least_cost_decisions,
)

COUNTS = {"0": 90, "1": 10}


def test_every_way_to_give_costs_means_the_same():
    shuffled = pd.DataFrame([[0, 5], [1, 0]], index=[1, 0], columns=[1, 0])
    for costs in ([[0, 1], [5, 0]], {(1, 0): 5}, {("1", "0"): 5}, shuffled):
        assert cost_matrix(costs, COUNTS).tolist() == [[0, 1], [5, 0]]


def test_balanced_costs_weigh_each_class_alike():
    assert cost_matrix("balanced", COUNTS) == pytest.approx(np.array([[0, 5 / 9], [5, 0]]))


@pytest.mark.parametrize(
    "costs",
    [
        "cheap",
        [[0, 1]],
        [[0, -1], [1, 0]],
        [[0, np.nan], [1, 0]],
        np.zeros((2, 2)),
        {(1, 2): 3},
        {1: 3},
        [["a"]],
    ],
)
def test_bad_costs_are_refused(costs):
    with pytest.raises(InputError):
        cost_matrix(costs, COUNTS)


def test_the_decision_turns_where_the_expected_costs_cross():
    probabilities = np.array([[0.81, 0.19], [0.79, 0.21]], dtype=np.float32)
    assert least_cost_decisions(probabilities, np.array([[0.0, 1], [4, 0]])).tolist() == [0, 1]


def test_repeats_do_not_shrink_the_standard_error():
    wrong = np.arange(100) < 20
    repeated = np.array([np.roll(wrong, 20 * shift) for shift in range(5)], dtype=float)
    for row_costs in (repeated, repeated[:1]):
        assert cost_and_se(row_costs) == pytest.approx((0.2, (0.2 * 0.8 / 100) ** 0.5))


def test_costs_weight_the_summary_of_measures():
    pairs = pd.DataFrame(
        {"class_a": list("aab"), "class_b": list("bcc"), "rows": 0, "features": 0, "separable": False}
    )
    pairs = pairs.assign(N3=[0.1, 0.2, 0.6], N2=[1, np.nan, 3], F1=[1, np.inf, 1])
    counts = {"a": 10, "b": 10, "c": 20}
    assert cost_weighted_summary(pairs, counts, "equal")["N3"] == pytest.approx((2 + 6 + 18) / 80)
    assert cost_weighted_summary(pairs, counts, "balanced")["N3"] == pytest.approx(0.3)
    summary = cost_weighted_summary(pairs, counts, {("a", "c"): 0, ("c", "a"): 0, ("b", "c"): 4})
    assert summary.to_dict() == pytest.approx({"N3": (2 + 36) / 80, "N2": (20 + 180) / 80, "F1": 1})
