import numpy as np
import pandas as pd
import pytest
from made_up_text import sentences

from separatrix import diagnose, measure
from separatrix.core.measures.catalogue import PAPER

pytestmark = pytest.mark.slow


def test_each_step_shows_what_it_gains():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(240, 12))).add_prefix("x")
    y = X["x0"] * X["x1"] + 0.5 * X["x0"] > 0
    X["x5"] *= 1000
    lines = diagnose(X, y).representations()
    assert list(lines.index) == ["as given", "standardised", "selected features"]
    given, standardised, selected = lines["neighbours_error"]
    assert given - 0.05 > standardised > selected + 0.05
    assert lines.loc["selected features", "dimensions"] == 2
    for name, scale in {"as given": "none", "standardised": "standard"}.items():
        expected = measure(X, y, scale=scale).pairs.loc[0, list(PAPER)].astype(float)
        assert lines.loc[name, ["N1", "N3", "L2"]].tolist() == pytest.approx(
            expected[["N1", "N3", "L2"]].tolist()
        )
    assert lines[["PC1", "PC2", "seconds", *PAPER]].notna().all(axis=None)
    assert "nearest neighbours" in lines.attrs["method"]


def test_features_that_are_selected_from_noise_stay_at_chance():
    rng = np.random.default_rng(0)
    lines = diagnose(rng.normal(size=(300, 60)), np.arange(300) % 2).representations()
    assert lines.loc["selected features", "error"] > 0.43


def test_every_kind_of_column_has_its_line_and_subjects_stay_together():
    rng, table = np.random.default_rng(0), sentences(300)
    who = 2 * rng.integers(15, size=300) + np.arange(300) % 2
    faces = rng.normal(size=(30, 40))[who] + rng.normal(size=(300, 40)) / 10
    table = table.assign(colour=rng.choice(list("rgb"), 300), face=list(faces), who=who)
    lines = diagnose(table, label="label", groups="who").representations()
    assert list(lines.index) == ["as given", "standardised", "one-hot", "words", "vectors in face"]
    assert lines.loc["words", "error"] < 0.05
    assert lines.loc["vectors in face", "error"] > 0.25
    assert "by subject" in lines.attrs["method"]
