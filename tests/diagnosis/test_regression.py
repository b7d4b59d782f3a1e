"""A numeric target goes through the one engine."""

import io
import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn import metrics
from sklearn.base import clone
from sklearn.linear_model import LinearRegression, PoissonRegressor

import separatrix
from separatrix.cli import main
from separatrix.core.batch.saved import read_results
from separatrix.core.diagnosis.curve import curve_advice
from separatrix.core.diagnosis.using.usage import usage_of
from separatrix.core.reading.choices import Choices


def table(rows=300, seed=0, noise=1.0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(rows, 4)).round(3), columns=list("abcd"))
    return X.assign(price=(50 + 3 * X.a + 2 * X.b - 2 * X.c + noise * rng.normal(size=rows)).round(2))


def quick(data, *arguments, **settings):
    return separatrix.diagnose(data, *arguments, effort="quick", **settings)


def codes(found):
    return {finding.code: finding for finding in found.findings}


@pytest.fixture(scope="module")
def found():
    return quick(table())


def test_many_numbers_are_a_target_however_they_come():
    frame = table(60)
    data = separatrix.read(io.BytesIO(frame.to_csv(index=False).encode()))
    assert data.task == "regression"
    assert data.y.tolist() == frame.price.tolist()
    assert "read-as-regression" in [notice.code for notice in data.notices]
    X = frame.drop(columns="price")
    for profile in (separatrix.measure(data), separatrix.measure(X.to_numpy(), frame.price.tolist())):
        assert profile.summary["regression_T2"].item() == 15


def test_the_task_overrules_the_guess_either_way():
    frame = table(60)
    assert separatrix.read(frame, task="classification").task == "classification"
    assert separatrix.read(frame, split="median").y.nunique() == 2
    rated = frame.assign(price=np.arange(60) % 5 + 1)
    data = separatrix.read(rated)
    assert data.task == "classification"
    assert "ordered-classes" in [notice.code for notice in data.notices]
    assert separatrix.read(rated, task="regression").y.sum() == 180
    assert separatrix.measure(data, task="regression").is_regression
    assert Choices.from_dict({"label": "price"}).task is None


def test_a_last_column_of_ids_is_no_target():
    assert separatrix.read(table(60).assign(id=np.arange(60))).y.name == "price"


def test_rows_without_a_number_are_left_out_and_named():
    frame = table(60).astype({"price": object})
    frame.loc[[3, 7], "price"] = ["unknown", None]
    data = separatrix.read(frame, "price")
    assert len(data.y) == 58
    assert "rows-dropped" in [notice.code for notice in data.notices]


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"task": "ranking"}, "task must be"), ({"task": "regression", "split": 50}, "no classes")],
)
def test_a_wrong_task_is_refused(settings, words):
    with pytest.raises(separatrix.InputError, match=words):
        separatrix.read(table(60), **settings)


def test_the_scores_are_those_of_the_predictions_in_the_targets_units(found):
    actual, said = table().price, found.predictions()["predicted"]
    right = [metrics.r2_score, metrics.root_mean_squared_error, metrics.mean_absolute_error]
    assert found.scores.index.tolist() == ["r2", "rmse", "mae"]
    assert found.scores["value"].tolist() == pytest.approx([score(actual, said) for score in right], rel=1e-4)
    guesses = [0, actual.std(ddof=0), (actual - actual.median()).abs().mean()]
    assert found.scores["guess"].tolist() == pytest.approx(guesses)
    assert found.scores["low"]["rmse"] < 1 < found.scores["high"]["rmse"]
    assert (found.headline, found.pair) == ("Easy", None)
    assert "nearly-linear" in codes(found)
    assert [each.code for each in found.assessment.doubts] == ["rests-on-few"]
    fitted = found.assessment.fitted.set_index("row").sort_index()
    assert fitted["actual"].tolist() == actual.tolist()
    assert fitted["predicted"].tolist() == pytest.approx(said.tolist())


@pytest.mark.slow
def test_neither_units_nor_order_change_the_score(found):
    frame = table().sample(frac=1, random_state=1)
    other = quick(frame.drop(columns="price"), 1e9 + 1_000 * frame.price).scores["value"]
    assert other.tolist() == pytest.approx((found.scores["value"] * [1, 1e3, 1e3]).tolist(), rel=1e-3)


def test_what_has_no_meaning_is_refused(found):
    X, y = table().drop(columns="price"), table().price
    calls = [found.similar, found.first_to_try, found.thresholds, found.representations]
    calls += [lambda f=f: f(X, y) for f in (separatrix.compare, separatrix.explain, separatrix.forecast)]
    for call in calls:
        with pytest.raises(separatrix.InputError, match="only for classes"):
            call()
    with pytest.raises(separatrix.InputError, match="r2, rmse, mae"):
        quick(X, y, metric="auc")


@pytest.mark.slow
def test_the_ladder_and_the_curve_are_in_the_targets_units(found):
    ladder, curve = found.ladder(), found.curve()
    assert ladder["value"]["guess"] > ladder["value"]["column"] > 2 * ladder["value"]["plane"]
    assert ladder["low"]["floor"] < 1 < ladder["high"]["floor"]
    assert curve["rmse"].between(0.9, 1.3).all()
    assert (curve["low"] < curve["rmse"]).all()
    assert (curve["rmse"] < curve["high"]).all()


@pytest.mark.slow
def test_noise_is_chance_and_few_rows_are_too_few():
    frame = table()
    assert quick(frame.assign(price=table(seed=1).price)).headline == "No better than chance"
    assert quick(frame.head(12)).headline == "Too few rows to judge"


@pytest.mark.slow
def test_a_skewed_target_gets_advice_and_stays_as_it_is():
    frame = table().assign(price=lambda each: np.exp(each.price / 4))
    found = quick(frame, metric="mae")
    assert "logarithm" in codes(found)["skewed-target"].advice
    assert "curved-relation" in codes(found)
    assert found.scores["guess"]["rmse"] == pytest.approx(frame.price.std(ddof=0))
    assert found.assessment.outlook.startswith("Expect an MAE of")


@pytest.mark.slow
def test_one_wild_cell_does_not_spoil_the_score():
    frame = table()
    frame.loc[5, "a"] = 1e6
    assert quick(frame).scores["value"]["r2"] > 0.85


@pytest.mark.slow
def test_subjects_are_found():
    frame = table(60, noise=20).loc[np.arange(360) // 6].reset_index(names="patient")
    frame[[*"abcd", "price"]] += np.random.default_rng(0).normal(0, 0.05, (360, 5))
    found = quick(frame, label="price")
    assert codes(found)["repeated-subjects"].columns == ["patient"]
    assert found.scores["value"]["r2"] < 0.2


@pytest.mark.slow
def test_a_drift_may_score_worse_than_the_later_rows_own_mean():
    frame = table().assign(date=pd.date_range("2020", periods=300))
    found = quick(frame.assign(price=frame.price + np.arange(300) / 5), label="price", time="date")
    assert found.scores["value"]["r2"] < 0


@pytest.mark.slow
def test_a_test_set_is_scored_and_checked():
    sound = quick(table(), test=table(seed=1))
    assert sound.test_scores["value"]["rmse"] == pytest.approx(1, abs=0.15)
    assert [each.code for each in sound.assessment.doubts] == ["rests-on-few"]
    moved = pd.concat([table(seed=1).eval("d = d + 3").eval("price = price + 5"), table().head(50)])
    assert {"shift", "shared-rows", "worse-on-test"} <= codes(quick(table(), test=moved)).keys()


@pytest.mark.slow
@pytest.mark.parametrize("skewed", [False, True])
def test_slipped_decimal_points_lead_the_suspects(skewed):
    frame = table()
    frame["price"] = np.exp(frame.price / 5) if skewed else frame.price
    right = frame.price[10]
    frame.loc[[10, 20, 30], "price"] *= [10, 0.1, 100]
    suspects = quick(frame).suspects()
    assert set(suspects.index[:3]) == set(suspects.index[suspects["likely_wrong"]]) == {10, 20, 30}
    assert suspects["suggested"][10] == pytest.approx(right, rel=0.4)


@pytest.mark.slow
def test_words_predict_a_number():
    rng = np.random.default_rng(0)
    words = rng.choice(["great", "awful", "room", "staff", "view", "stay", "the", "was"], (200, 10))
    y = (words == "great").sum(axis=1) - (words == "awful").sum(axis=1) + rng.normal(0, 0.3, 200)
    texts = list(map(" ".join, words))
    assert quick(texts, y).scores["value"]["r2"] > 0.7
    extra = rng.normal(size=200)
    assert quick(pd.DataFrame({"review": texts, "extra": extra}), y + extra).scores["value"]["r2"] > 0.7


@pytest.mark.slow
def test_the_users_predictions_show_headroom_and_a_weak_segment():
    frame = table(600)
    rng = np.random.default_rng(3)
    theirs = 50 + 3 * frame.a + 2 * frame.b - 2 * frame.c + (frame.d > 0.5) * rng.normal(0, 5, 600)
    found = quick(frame.assign(guess=theirs), predictions="guess")
    assert found.headroom["yours"]["mae"] == pytest.approx((theirs - frame.price).abs().mean(), rel=1e-4)
    assert found.headroom["low"].min() > 0
    worst = found.segments().iloc[0]
    assert (worst["columns"], worst["hard_for"]) == (["d"], "yours")
    with pytest.raises(separatrix.InputError, match="one column of numbers"):
        quick(frame, predictions=np.ones((600, 2)))


@pytest.mark.slow
@pytest.mark.parametrize("model", [LinearRegression(), PoissonRegressor(alpha=0)])
def test_the_users_model_learns_the_targets_as_they_are(model):
    assert quick(table(), model=model).headroom["yours"]["rmse"] == pytest.approx(1, abs=0.1)


@pytest.mark.slow
def test_our_model_is_a_regressor(found):
    new = table(seed=1)
    X, model = new.drop(columns="price"), pickle.loads(pickle.dumps(found.model()))
    assert model.score(X, new.price) > 0.9
    assert clone(model).fit(X, new.price).score(table(), table().price) > 0.9


@pytest.fixture
def mixed(tmp_path):
    frame = table(80)
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.assign(price=np.where(frame.d > frame.a, "up", "down")).to_csv(tmp_path / "b.csv", index=False)
    return tmp_path


def run(*words):
    return CliRunner().invoke(main, [*map(str, words), "--jobs", "1"], catch_exceptions=False)


@pytest.mark.slow
def test_a_mixed_folder_is_diagnosed_and_gated(mixed):
    done = run("diagnose", mixed, "--effort", "quick", "--format", "csv", "--curve", "--strict")
    saved = pd.read_csv(io.StringIO(done.stdout))
    assert saved["task"].tolist() == ["regression", "classification"]
    assert saved[["r2", "error", "classes"]].notna().to_numpy().tolist() == [[1, 0, 0], [0, 1, 1]]
    gated = run("diagnose", mixed / "a.csv", "--effort", "quick", "--curve", "--min-score", 0.999)
    assert gated.exit_code == 3
    assert "RMSE" in gated.stdout


@pytest.mark.slow
def test_a_mixed_folder_is_measured_and_read_back(mixed):
    for form in ("csv", "json"):
        both = read_results(run("measure", mixed, "--format", form).stdout.encode())
        assert (len(both.pairs), both.regressions, both.pairs.scale) == (1, 1, "none")
        alone = read_results(run("measure", mixed / "a.csv", "--format", form).stdout.encode())
        assert alone.pairs.table["regression_T2"].tolist() == [20]
    summaries = pd.read_csv(io.StringIO(run("measure", mixed, "--summary", "--format", "csv").stdout))
    assert summaries[["regression_T2", "N3_mean"]].notna().to_numpy().tolist() == [[1, 0], [0, 1]]
    assert json.loads(run("measure", mixed, "--format", "json").stdout)["files"][0]["task"] == "regression"
    assert "regression_S3" in run("measure", mixed / "a.csv").stdout


def riders(rows=300):
    rng = np.random.default_rng(0)
    frame = table(rows).drop(columns="price")
    casual, members = (np.exp(4 + frame[name] / 2 + rng.normal(0, 0.4, rows)).round() for name in "ab")
    return frame.assign(casual=casual, members=members)


@pytest.mark.slow
@pytest.mark.parametrize(("sign", "kind"), [("+", "sum"), ("-", "sum"), ("*", "product")])
def test_a_target_that_is_a_formula_of_two_columns_is_a_leak(sign, kind):
    found = quick(riders().eval(f"total = casual {sign} members"), label="total")
    leak = codes(found)["possible-leak"]
    assert leak.columns == ["casual", "members"]
    assert f"the target exactly, as a {kind}" in leak.message
    assert found.scores["value"]["r2"] < 0.7


@pytest.mark.slow
def test_a_formula_is_no_leak_where_the_other_columns_say_nothing():
    assert "possible-leak" not in codes(quick(table(noise=0)))


MADE_FROM_PRICE = {
    "logarithm": np.log,
    "bands": lambda price: pd.qcut(price, 3, ["low", "middle", "high"]).astype(str),
    "gaps": lambda price: table(seed=5).a.mask(price > 52),
    "noisy copy": lambda price: price + table(seed=5).a / 5,
    "mean label": lambda price: price.groupby(np.arange(300) % 40).transform("mean"),
}


@pytest.mark.slow
@pytest.mark.parametrize("way", MADE_FROM_PRICE)
def test_a_column_made_from_the_target_is_a_leak(way):
    frame = table(noise=3)
    found = quick(frame.assign(made=MADE_FROM_PRICE[way](frame.price)), label="price")
    assert codes(found)["possible-leak"].columns == ["made"]


@pytest.mark.slow
def test_jittered_copies_share_a_fold_but_close_rows_of_a_smooth_target_do_not():
    rng = np.random.default_rng(0)
    copies = table(150, noise=6).loc[np.arange(600) // 4].sample(frac=1, random_state=0, ignore_index=True)
    copies[list("abcd")] += rng.normal(0, 0.01, (600, 4))
    found = quick(copies.assign(price=copies.price + rng.normal(0, 0.01, 600)), label="price")
    assert "near-copies" in codes(found)
    assert found.scores["value"]["r2"] < 0.45
    grades = pd.DataFrame(rng.integers(0, 6, (1_000, 3)), columns=list("abc"))
    stones = grades.assign(size=rng.choice([1, 2], 1_000) + rng.normal(0, 0.02, 1_000))
    assert "near-copies" not in codes(quick(stones, stones.sum(axis=1) + rng.normal(0, 0.05, 1_000)))


@pytest.mark.slow
def test_an_order_in_the_rows_is_found_but_sorting_by_the_target_is_none():
    walks = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 5)).cumsum(axis=0), columns=list("abcdy"))
    found = quick(walks, label="y")
    assert "row-order" in codes(found)
    assert found.assessment.periods["rows"].tolist() == [60] * 10
    assert "row-order" not in codes(quick(table(600).sort_values("price")))


@pytest.mark.slow
def test_a_rising_target_has_periods_and_no_late_classes():
    frame = table().assign(date=pd.date_range("2020", periods=300))
    found = quick(frame.assign(price=frame.price + np.arange(300) / 5), label="price")
    assert "time-order" in codes(found)
    assert "late-class" not in codes(found)
    assert found.assessment.periods["rmse"].notna().all()


def test_the_curves_advice_does_not_depend_on_the_units():
    curve = pd.DataFrame({"rows": [100, 200, 400, 800], "measured": [True, True, True, False]}, dtype=object)
    for rmse, words in (([3.0, 2.5, 2.0, 1.8], "should help"), ([2.0, 2.0, 2.0, 2.0], "no clear gain")):
        for unit in (1e-4, 1e4):
            scaled = np.array(rmse) * unit
            lines = curve.assign(rmse=scaled, low=0.97 * scaled, high=1.03 * scaled).astype(
                {"measured": bool}
            )
            assert words in curve_advice(lines, "rmse")


def test_a_last_column_of_amounts_is_offered_beside_likelier_classes():
    data = separatrix.read(table(60).assign(season=np.arange(60) % 4)[["season", "a", "price"]])
    assert data.label_candidates == ("season", "price")


@pytest.mark.slow
def test_the_report_and_the_notebook_speak_of_no_classes(found, tmp_path):
    found.save(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "Predicted against actual" in report
    for page in (report[report.index("<main") : report.index("</main")], found._repr_html_()):
        words = re.sub(r"(?s)<style>.*?</style>|<[^>]*>|To predict classes instead", "", page)
        assert "Expect an R² of 0.93" in words
        assert not re.findall(r".{30}\b(?:class|classes|classifier|pair|bin)\b.{30}", words, re.DOTALL)


@pytest.mark.slow
def test_a_slight_drift_of_noise_is_no_alarm():
    price = table(1_500).price + np.linspace(0, 2.5, 1_500)
    frame = table(1_500, seed=1).assign(price=price, date=pd.date_range("2020", periods=1_500, freq="min"))
    assert -0.2 < quick(frame, label="price", time="date").scores["value"]["r2"] < -0.04
    assert "time-order" not in codes(quick(frame, label="price"))


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_the_rows_that_lack_a_telling_number_are_a_segment():
    frame = table(800)
    assert quick(frame.assign(a=frame.a.mask(np.arange(800) % 4 == 0))).segments()["columns"][0] == ["a"]


def prices(seed=0, rows=1_500, in_the_north=1):
    """The noise is a share of the price, and so many times that share in the north."""
    rng = np.random.default_rng(seed)
    size, region = rng.normal(size=rows), rng.choice(["north", "east", "south", "west"], rows)
    noise = 0.1 * np.where(region == "north", in_the_north, 1) * rng.normal(size=rows)
    return pd.DataFrame({"size": size, "region": region, "price": 100 * np.exp(0.8 * size + noise)})


@pytest.mark.slow
@pytest.mark.parametrize("sign", [1, -1])
def test_the_tail_of_a_skewed_target_is_no_segment(sign):
    frame = prices()
    (said,) = usage_of(quick(frame.assign(price=sign * frame.price), label="price")._study).sentences
    assert said.startswith("The errors grow with the size of the target")


@pytest.mark.slow
def test_a_segment_of_a_skewed_target_is_judged_beside_rows_of_its_size():
    found = quick(prices(in_the_north=3), label="price")
    (segment,) = found.segments().itertuples()
    assert segment.rule == "region = north"
    assert 2 < segment.inside / segment.outside < 3.5
    assert "in other rows with like predictions" in usage_of(found._study).sentences[0]


@pytest.mark.slow
def test_their_failure_in_the_tail_of_a_skewed_target_is_still_a_segment():
    frame = prices()
    theirs = (100 * np.exp(0.8 * frame["size"])).clip(upper=200)
    worst = quick(frame.assign(guess=theirs), label="price", predictions="guess").segments().iloc[0]
    assert (worst["columns"], worst["hard_for"]) == (["size"], "yours")
