import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from separatrix import InputError, forecast, measure, read
from separatrix.core.base.options import SCALES
from separatrix.core.building.forecast import Fitter, fitted_record, known_problems, scores_of
from separatrix.core.reference.forecast import RECORD, Formula
from separatrix.core.reference.forecast import forecast as forecast_from
from separatrix.core.reference.tables import FOLDER

SHIPPED = json.loads((FOLDER / RECORD).read_text("utf-8"))


def gaussians(rows, features, gap, share=0.5):
    y = np.arange(rows) < share * rows
    X = np.random.default_rng(0).normal(size=(rows, features))
    X[:, 0] += gap * y
    return X, y


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.slow
def test_the_shipped_numbers_are_what_the_tables_give_and_they_earn_their_place(scale):
    record = fitted_record(scale)
    assert record["formula"] == pytest.approx(SHIPPED[scale]["formula"], abs=0.002)
    assert record["lowest"] == pytest.approx(SHIPPED[scale]["lowest"])
    scores = record["validation"]["all"]
    assert scores == pytest.approx(SHIPPED[scale]["validation"]["all"], abs=0.1)
    assert scores["forecast"] < scores["min(L2, N3)"]
    assert 70 <= scores["coverage"] <= 90


def test_a_source_has_no_say_in_its_own_forecast():
    problems = known_problems("standard").query("source in ['pima', 'german', 'yeast', 'colic']")
    spoiled = problems.assign(best=problems["best"].mask(problems["source"] == "yeast", 0.4))
    honest, other = (Fitter(table).unseen_forecasts().set_index("source") for table in (problems, spoiled))
    columns = ["error", "low", "high"]
    assert honest.loc["yeast", columns].equals(other.loc["yeast", columns])
    assert not honest.loc["pima", columns].equals(other.loc["pima", columns])


def test_sources_count_equally():
    forecasts = pd.DataFrame({"source": list("aaab"), "best": [0, 0, 0, 0.1]})
    scores = scores_of(forecasts.assign(L2=0, N3=0, error=0, low=0, high=0))
    assert (scores["forecast"], scores["coverage"]) == (5, 50)


@given(*[st.floats(0, 1)] * 3, st.integers(2, 10**6), st.integers(1, 10**5), st.floats(1e-6, 0.5))
def test_the_interval_holds_the_forecast_and_never_passes_guessing(F3, L2, N3, rows, features, majority):
    problems = pd.DataFrame(
        [{"F3": F3, "L2": L2, "N3": N3, "rows": rows, "features": features, "majority": majority}]
    )
    formula = Formula(**SHIPPED["standard"]["formula"])
    low, high = formula.interval(problems)
    assert 0 <= low[0] <= formula.error(problems)[0] <= high[0] <= majority


@pytest.mark.parametrize("gap", [0, 1, 2, 4])
def test_it_comes_near_the_bayes_error_of_two_gaussians(gap):
    found = forecast(*gaussians(1000, 4, gap)).iloc[0]
    assert found["error"] == pytest.approx(norm.cdf(-gap / 2), abs=0.05)
    assert not found["unusual"]


def test_the_units_of_the_features_do_not_matter():
    X, y = gaussians(300, 3, 2)
    pd.testing.assert_frame_equal(forecast(X * [1e-6, 1e6, 1], y), forecast(X, y))


def test_wide_noise_is_separable_but_not_forecast_as_easy():
    X, y = gaussians(80, 1000, 0)
    with pytest.warns(UserWarning, match="fewer rows a feature"):
        found = forecast(X, y).iloc[0]
    assert measure(X, y, ["L2"]).pairs["separable"][0]
    assert found["unusual"]
    assert found["error"] > 0.35


def test_a_rare_class_without_signal_is_forecast_as_guessing():
    found = forecast(*gaussians(1000, 5, 0, share=0.05)).iloc[0]
    assert found["error"] == found["high"] == found["majority"] == 0.05


def test_only_the_pairs_of_a_tiny_class_are_unusual():
    X, y = gaussians(200, 2, 2)
    with pytest.warns(UserWarning, match="2 of 3 class pairs.*a class has fewer rows"):
        found = forecast(X, np.where(np.arange(200) == 0, "z", y.astype(str)))
    assert list(found) == ["class_a", "class_b", "error", "low", "high", "majority", "unusual"]
    assert found["unusual"].tolist() == [False, True, True]


def test_gene_expression_is_not_forecast_as_perfect(shared):
    data = read(shared / "files" / "colon.csv")
    with pytest.warns(UserWarning, match="more features"):
        assert 0.08 < forecast(data.X, data.y)["error"][0] < 0.3


def test_a_profile_without_its_measures_is_refused():
    with pytest.raises(InputError, match="L2 and N3"):
        forecast_from(measure(*gaussians(40, 2, 1), ["F1"]))
