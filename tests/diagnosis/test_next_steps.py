"""Labels are called wrong, and more rows are advised, only where the evidence shows it."""

import numpy as np
import pytest
from made_up import clouds, named

from separatrix import diagnose
from separatrix.core.diagnosis.curve import curve_advice

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("gap", "sizes"), [(1, (900, 120)), (2, (1400, 70)), (1.5, (300, 300))])
def test_plain_overlap_is_not_called_a_wrong_label(gap, sizes):
    suspects = diagnose(clouds(gap, sizes), effort="quick").suspects()
    assert suspects.groupby("label")["likely_wrong"].mean().max() < 0.01


def test_flipped_labels_in_separable_data_are_called_wrong_even_in_a_rare_class():
    table, flipped = clouds(6, (540, 60)), np.arange(600) % 20 == 0
    table.loc[flipped, "class"] = table["class"].map({"a": "b", "b": "a"})
    called = diagnose(table, effort="quick").suspects()["likely_wrong"].sort_index()
    assert called[flipped].mean() > 0.85
    assert called[~flipped].sum() <= 2


def test_the_advice_on_more_rows_gives_the_direction_and_only_measured_figures():
    X = np.random.default_rng(0).normal(size=(300, 30))
    short = diagnose(named(X, X.sum(axis=1) > 0), effort="quick").curve()
    ample = diagnose(clouds(1.5, (1500, 1500)), effort="quick").curve()
    assert curve_advice(short, "error").startswith("More rows should help: from 75 to 300 rows")
    assert curve_advice(ample, "error").startswith("More rows show no clear gain")
