import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_circles

import separatrix
from separatrix.core.diagnosis.diagnosis import Diagnosis
from separatrix.core.measures.profile import Settings
from separatrix.core.measures.summary import Pairs


def verdict_on(X, y):
    data = separatrix.read(pd.DataFrame(X).add_prefix("x").assign(label=y), label="label")
    return Diagnosis(data, Settings()).verdict(0)


def blobs(gap, sizes=(150, 150), features=2):
    y = np.repeat(["a", "b"], sizes)
    X = np.random.default_rng(0).normal(size=(len(y), features))
    X[y == "b", 0] += gap
    return X, y


@pytest.mark.parametrize(
    ("gap", "headline"), [(12, "Easy"), (2.5, "Moderate"), (1.3, "Hard"), (0, "No better than chance")]
)
def test_the_headline_follows_the_overlap(gap, headline):
    assert verdict_on(*blobs(gap)).headline == headline


def test_rings_are_called_curved():
    assert "curved" in verdict_on(*make_circles(300, noise=0.05, factor=0.5, random_state=0)).reasons[0]


def test_a_signal_that_only_a_plane_sees_is_not_called_chance():
    rng = np.random.default_rng(0)
    loud, y = rng.normal(size=(200, 8)) * 100, np.arange(200) % 2
    X = np.column_stack([loud, loud.sum(axis=1) + y + rng.normal(size=200) / 3])
    assert any("The structure is real" in reason for reason in verdict_on(X, y).reasons)


def test_a_tiny_class_is_not_judged():
    found = verdict_on(*blobs(12, sizes=(50, 3)))
    assert found.headline == "Too few rows to judge"
    assert "Class b has only 3 rows" in found.outlook


def test_a_split_that_shuffled_labels_match_proves_nothing(shared):
    colon = Diagnosis(separatrix.read(shared / "files" / "colon.csv"), Settings()).verdict(0)
    assert colon.headline != "Easy"
    assert any("shuffled labels are separable too" in reason for reason in colon.reasons)


def test_summaries_say_how_they_were_made_and_skip_undefined_values():
    pairs = pd.DataFrame(
        {"rows": [10, 30, 60], "L2": [0.4, 0.2, 0.2], "N3": [0.1, 0.3, 0.2], "N1": [0.9, 0.1, 0.3]}
    ).assign(N2=[np.nan, 1, 4])
    assert Pairs(pairs, "none").order == [2, 1, 0]
    assert Pairs(pairs, "none").summaries(["N2"])["N2"].to_dict() == {
        "Mean": 2.5,
        "Mean weighted by rows": 3,
        "Hardest pair": 4,
    }
