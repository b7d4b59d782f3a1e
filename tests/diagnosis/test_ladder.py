"""The ladder's rungs are what they say, and the floor's range holds a floor that is known."""

import numpy as np
import pandas as pd
import pytest
from made_up import clouds, named, ring
from scipy.special import ndtr

from separatrix import diagnose


def test_the_rungs_of_two_clouds_have_their_known_errors():
    found = diagnose(clouds(2, (500, 500)), effort="quick")
    ladder = found.ladder()
    assert list(ladder.index) == ["guess", "column", "plane", "boosting", "best", "floor"]
    assert list(ladder) == ["value", "low", "high"]
    assert ladder.loc["best"].tolist() == found.scores.loc["error", list(ladder)].tolist()
    known = [0.5, ndtr(-(0.5**0.5)), ndtr(-1)]
    assert ladder["value"][["guess", "column", "plane"]].tolist() == pytest.approx(known, abs=0.03)
    assert ladder["low"]["floor"] < ndtr(-1) < ladder["high"]["floor"] <= ladder["high"]["best"]


def test_boosting_climbs_where_a_plane_cannot():
    errors = diagnose(ring(), effort="quick").ladder()["value"]
    assert errors["plane"] > 0.4 > errors["column"] > 0.15 > errors["boosting"]


@pytest.mark.slow
def test_a_blend_that_trails_a_lower_rung_is_told_and_not_flattered():
    """Boosting wins every period but the last, in which `x` leaves its range and only a plane can follow."""
    rng, day = np.random.default_rng(0), np.arange(400)
    x, z = rng.normal(size=400) + 4 * (day >= 360), rng.normal(size=400)
    frame = pd.DataFrame({"x": x, "z": z, "day": day, "y": 3 * (x + np.sign(z)) + rng.normal(size=400) / 9})
    found = diagnose(frame, label="y", time="day", effort="quick")
    ladder = found.ladder()
    assert ladder["value"]["plane"] < ladder["value"]["best"] == found.scores["value"]["rmse"]
    assert ladder["low"]["floor"] <= ladder["value"]["plane"]
    assert ladder["r2_high"]["floor"] >= ladder["r2"]["plane"]
    assert found.assessment.ladder.remark.startswith("The blend trails the linear model")
    assert "trails" not in diagnose(frame[:360], label="y", effort="quick").assessment.ladder.remark


def test_the_best_of_many_idle_columns_is_no_better_than_guessing():
    X = np.random.default_rng(0).normal(size=(120, 200))
    assert diagnose(named(X, np.arange(120) % 2), effort="quick").ladder()["value"]["column"] > 0.42


def test_with_a_rare_class_the_leading_metric_stands_beside_the_error():
    found = diagnose(clouds(2, (1400, 70)), effort="quick")
    ladder = found.ladder()
    assert ladder["auc"]["guess"] == 0.5 < ladder["auc"]["column"] < ladder["auc"]["best"]
    assert ladder["auc_low"]["floor"] < ndtr(2**0.5) < ladder["auc_high"]["floor"]
    assert "AUC, higher is better" in found._repr_html_()


def test_a_pattern_that_no_model_finds_leaves_the_floor_open():
    X = np.random.default_rng(0).normal(size=(400, 9))
    found = diagnose(named(X, X.prod(axis=1) > 0), effort="quick")
    assert (found.headline, found.ladder()["low"]["floor"]) == ("No better than chance", 0)
    assert "cannot tell" in found.assessment.ladder.remark
    assert "could escape" in found.findings[0].message


@pytest.mark.parametrize(("rows", "widest", "draws", "misses"), [(300, 0.25, 6, 1), (3_000, 0.08, 1, 0)])
def test_the_floor_of_flipped_labels_is_their_share(rows, widest, draws, misses):
    """The range may miss now and then, where few rows hold many flips by luck."""
    ranges = []
    for rng in map(np.random.default_rng, range(draws)):
        X = rng.normal(size=(rows, 3))
        y = (np.hypot(X[:, 0], X[:, 1]) > 1.18) ^ (rng.random(rows) < 0.1)
        ranges.append(diagnose(named(X, y), effort="quick").ladder().loc["floor", ["low", "high"]])
    assert sum(not low < 0.1 < high < low + widest for low, high in ranges) <= misses
