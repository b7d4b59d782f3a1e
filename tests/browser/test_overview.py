import io
import json
import re
import time
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from browsing import answers, choose, start_upload, traces, upload
from playwright.sync_api import expect
from serving import running_server

import separatrix
from separatrix.core.batch.measuring import profile_csv
from separatrix.core.data.examples import example_file


def write_blobs(path, rows=60, features=3, classes=("a", "b"), seed=0):
    rng = np.random.default_rng(seed)
    labels = np.arange(rows) % len(classes)
    table = pd.DataFrame(rng.normal(size=(rows, features)) + labels[:, None]).round(3).add_prefix("x")
    table.assign(label=np.array(classes)[labels]).to_csv(path, index=False)
    return path


def own_points(page, graph_id="overview-map"):
    return Counter(each["name"] for each in traces(page, graph_id) if "meta" in each for _ in each["x"])


def click_pair(page, graph_id, position, name):
    """Through Plotly's event, since markers overlap."""
    data = traces(page, graph_id)
    own = (each for trace in data if "meta" in trace for each in trace["customdata"] if name in each[1])
    point = {"customdata": position if graph_id == "heat-map" else next(own)}
    plot = page.locator(f"#{graph_id} .js-plotly-plot")
    plot.evaluate("(plot, point) => plot.emit('plotly_click', {points: [point]})", point)


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_bytes()


def test_it_opens_on_iris_and_a_pair_can_be_focused(page):
    page.goto("")
    expect(page.locator("#verdict")).to_have_text("Easy")
    expect(page.locator(".profile h2")).to_contain_text(
        "versicolor vs virginica, the most confused of 3 pairs"
    )
    expect(page.locator("#measure-N1 .value")).to_have_text("0.11")
    expect(page.locator("#overview-similar tbody tr")).to_have_count(1 + 5)
    assert sum(len(trace["x"]) for trace in traces(page, "overview-map") if "name" in trace) == 944 + 3
    assert "Measured" in [each["name"] for each in traces(page, "curve")]

    def expect_focus(pair):
        expect(page.locator(".profile h2")).to_contain_text(pair)
        expect(page.locator("#pair-picker")).to_contain_text(pair)
        traces(page, "overview-map")
        expect(page.locator("#overview-map")).to_contain_text(pair)

    with answers(page) as for_pairs:
        choose(page, "pair-picker", "setosa vs versicolor")
        expect(page.locator("#measure-N1 .value")).to_have_text("0.02")
        expect_focus("setosa vs versicolor")
        page.go_back()
        expect_focus("versicolor vs virginica")
        for plot, pair, name in [
            ("overview-map", 0, "setosa vs versicolor"),
            ("heat-map", 1, "setosa vs virginica"),
        ]:
            click_pair(page, plot, pair, name)
            expect_focus(name)
            assert page.url.endswith(f"/?pair={pair}")
    assert set().union(*(ids for ids, _ in for_pairs)) == {"overview-refocusing", "heat-map"}
    with answers(page) as for_page:
        page.reload()
        expect_focus("setosa vs virginica")
    assert sum(size for _, size in for_pairs) / 4 < max(size for _, size in for_page)
    assert downloaded(page, page.get_by_role("button", name="as SVG").first).startswith(b"<svg")
    assert downloaded(page, page.get_by_role("button", name="as PNG").first).startswith(b"\x89PNG")


def test_uploads_are_highlighted_found_again_private_and_deletable(page, new_page, shared, tmp_path):
    page.goto("")
    upload(page, shared / "uci" / "vehicle.arff")
    expect(page.locator("#subject")).to_contain_text("vehicle.arff · all 4 classes")
    blobs = write_blobs(tmp_path / "blobs.csv")
    upload(page, blobs)
    expect(page.locator("#overview-map .legendtext").last).to_have_text("blobs.csv")
    assert own_points(page) == {"vehicle.arff": 6, "blobs.csv": 1}

    data = separatrix.read(blobs)
    saved = pd.read_csv(io.BytesIO(downloaded(page, page.get_by_role("button", name="CSV", exact=True))))
    assert saved["N1"][0] == pytest.approx(separatrix.measure(data.X, data.y).pairs["N1"][0])

    stranger = new_page()
    stranger.goto("")
    assert own_points(stranger) == {"Iris": 3}
    address = page.url
    stranger.goto(address)
    assert own_points(stranger) == {"vehicle.arff": 6, "blobs.csv": 1}

    page.locator("#navigation").get_by_text("Learn").click()
    page.wait_for_url("**/learn")
    page.locator("#page a[data-go*='/learn/']").first.click()
    page.wait_for_url(lambda url: "/learn/" in url and "?" not in url)
    page.locator("#navigation").get_by_text("Overview").click()
    expect(page).to_have_url(address)

    page.get_by_role("button", name="Delete from the server").dblclick()
    expect(page.get_by_role("dialog")).to_contain_text("Delete blobs.csv from the server?")
    page.get_by_role("button", name="Delete", exact=True).dblclick()
    expect(page.locator("#deleted")).to_have_text("Deleted blobs.csv from the server.")
    expect(page.locator("#subject")).to_contain_text("vehicle.arff")
    stranger.reload()
    expect(stranger.locator("#page")).to_contain_text("expired or was deleted")
    page.get_by_role("link", name="Stop showing vehicle.arff").click()
    expect(page.locator("#subject")).to_contain_text("Iris")


def test_the_trap_is_shown_and_each_finding_is_settled_in_a_click(page):
    page.goto("learn/too-good/2")
    page.locator("label", has_text="Left out").click()
    taught = page.locator("[data-text=caption-1]")
    expect(taught).to_contain_text("in use")
    error = taught.text_content().split()[1]
    page.get_by_role("link", name="See both traps found").click()
    expect(page.locator("#verdict")).to_contain_text("check for a leak")
    expect(page.locator("#outlook")).to_contain_text(f"error of {error} ")
    expect(page.locator("#finding-repeated-subjects .sx-bars")).to_contain_text("New subjects")
    page.locator("#finding-possible-leak").get_by_role("button", name="Leave it out").click()
    expect(page.locator("#reading")).to_contain_text("rehab_days ignored")
    expect(page.locator("#outlook")).to_contain_text("on new subjects")
    expect(page.locator("#finding-possible-leak")).to_have_count(0)
    page.go_back()
    expect(page.locator("#verdict")).to_contain_text("check for a leak")


def test_the_label_is_asked_for_and_a_test_set_is_added(page, tmp_path):
    table = pd.read_csv(write_blobs(tmp_path / "t.csv", rows=40, seed=3)).rename(columns={"label": "colour"})
    table.assign(town=list("ppqq") * 10).to_csv(tmp_path / "train.csv", index=False)
    table.assign(town="p").head(8).drop(columns="x1").to_csv(tmp_path / "narrow.csv", index=False)
    page.goto("")
    upload(page, tmp_path / "train.csv")
    page.locator("#label-question").get_by_role("button", name="colour").click()
    expect(page.locator("#label-question")).to_have_count(0)
    expect(page.locator("#reading")).to_contain_text("label colour")

    def add_test_set(name):
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Add a test set").click()
        chooser.value.set_files(tmp_path / name)

    add_test_set("narrow.csv")
    expect(page.locator("#assessing-text")).to_contain_text("lacks 1 column of the training set: 'x1'")
    assert own_points(page) == {"train.csv": 1}
    page.get_by_role("link", name="Go on without the test set").click()
    add_test_set("train.csv")
    expect(page.locator("#finding-shared-rows")).to_contain_text("40 test rows of 40")
    page.locator("#metric").get_by_text("AUC").click()
    expect(page.locator("#outlook")).to_contain_text("an AUC of")


def test_a_long_job_survives_a_reload_and_can_be_cancelled(page, tmp_path):
    # 19,900 pairs take long enough on any machine.
    many = write_blobs(tmp_path / "many.csv", rows=20_000, classes=[f"c{at}" for at in range(200)])
    page.goto("")
    start_upload(page, many)
    expect(page.locator("#measuring-text")).to_contain_text("in all")
    page.reload()
    expect(page.locator("#measuring-text")).to_contain_text("left")
    page.locator("#measuring-cancel").click()
    expect(page.locator("#measuring-text")).to_have_text("Cancelled.")
    expect(page.locator(".chip.current")).to_contain_text("⚠")
    page.get_by_role("button", name="Run again").click()
    expect(page.locator(".chip.current")).to_contain_text("…")
    page.locator("#measuring-cancel").click()
    expect(page.locator(".chip.current")).to_contain_text("⚠")
    deadline = time.monotonic() + 20
    while page.request.get("health").json()["jobs"] and time.monotonic() < deadline:
        page.wait_for_timeout(200)  # for the jobs that earlier pages started
    assert page.request.get("health").json()["jobs"] == 0


def test_the_report_waits_again_for_scores_that_are_run_again(page, tmp_path):
    page.goto("")
    # Quick to measure, since each pair is small, and slow to score.
    upload(page, write_blobs(tmp_path / "slow.csv", rows=8000, features=40, classes=list("abcdefghijklmnop")))
    report = page.get_by_role("button", name="Report", exact=True)
    expect(page.locator("#assessing-text")).not_to_have_text(re.compile("^(Starting)?$"))
    page.locator("#assessing-cancel").click()
    expect(report).to_be_enabled()
    page.locator("#assessing-again").click()
    expect(report).to_be_disabled()
    page.locator("#assessing-cancel").click()
    expect(report).to_be_enabled()


def test_a_bad_file_is_explained_and_no_other_result_stands_for_it(page, tmp_path):
    page.goto("")
    expect(page.locator("#subject")).to_contain_text("Iris")
    start_upload(page, write_blobs(tmp_path / "one.csv", classes=("only",)))
    expect(page.locator("#measuring-text")).to_contain_text("only")
    expect(page.locator("#page")).to_have_text("The results for one.csv appear here once it is measured.")


def test_a_pasted_table_is_measured_and_its_names_stay_text(page, tmp_path):
    tagged = "<a href='//other.example'>x</a>"
    text = write_blobs(tmp_path / "t.csv", classes=(tagged, "<b>y</b>", "=1+1")).read_text("utf-8")
    page.goto("")
    page.get_by_role("button", name="Paste a table").click()
    page.locator("#paste-text").fill(text.replace(",", "\t"))
    page.get_by_role("button", name="Measure").click()
    expect(page.locator("#subject")).to_contain_text("Pasted table")
    traces(page, "heat-map")
    expect(page.locator("#heat-map")).to_contain_text("<b>y</b>")
    assert page.locator("#page a[*|href*='other.example']").count() == 0
    saved = downloaded(page, page.get_by_role("button", name="CSV", exact=True))
    assert b",=1+1" not in saved
    assert b"=1+1" in saved


def test_saved_results_open_as_a_collection_on_the_map_of_their_scale(page, tmp_path):
    data = separatrix.read(write_blobs(tmp_path / "blobs.csv", classes=list("abcd")))
    results = tmp_path / "results.csv"
    results.write_text(profile_csv("blobs.csv", separatrix.measure(data.X, data.y, scale="range")), "utf-8")
    page.goto("")
    start_upload(page, results)
    expect(page.locator("#reading")).to_contain_text("6 problems; scaled to 0–1")
    expect(page.locator("#overview-map .legendtext").last).to_have_text("results.csv")
    assert own_points(page) == {"results.csv": 6}


def test_under_a_prefix_a_large_pair_is_sampled_until_every_row_is_asked_for(page, tmp_path):
    file = write_blobs(tmp_path / "large.csv", rows=300)
    with running_server(tmp_path, file, "--prefix", "class/tool", SEPARATRIX_SAMPLE_ROWS="200") as server:
        assert "/class/tool/?data=" in server.url
        page.goto(server.url)
        expect(page.locator("#reading")).to_contain_text("a sample of 200 rows")
        page.get_by_role("link", name="Measure every row").click()
        expect(page.locator("#measure-T2 .value")).to_have_text("100")
        expect(page.locator("#reading")).not_to_contain_text("sample")
        upload(page, write_blobs(tmp_path / "second.csv", seed=1))
        expect(page.locator("#subject")).to_contain_text("second.csv")
        saved = json.loads(downloaded(page, page.get_by_role("button", name="JSON")))
        assert saved["files"][0]["file"] == "second.csv"
        manual = page.get_by_role("link", name="Manual").get_attribute("href")
        assert manual == "/class/tool/docs/README.md"
        page.goto("about:blank")


def test_looking_harder_keeps_the_answer_until_the_next_is_there(page, tmp_path):
    page.goto("")
    upload(page, write_blobs(tmp_path / "harder.csv", rows=320, seed=7))
    page.get_by_role("link", name="Look harder").click()
    expect(page.locator("#still-looking")).to_be_visible()
    expect(page.locator("#first-verdict")).to_be_visible()
    expect(page.locator("#verdict")).to_be_visible()
    expect(page.locator("#still-looking")).to_have_count(0)
    expect(page.get_by_role("link", name="Look harder")).to_have_count(0)


def test_one_click_leaves_out_a_column_or_keeps_shared_rows(page, tmp_path):
    page.goto("")
    upload(page, path := write_blobs(tmp_path / "calls.csv", rows=80, features=4))
    expect(page.locator("#overview-reliance button")).to_have_count(3)
    expect(page.locator("#overview-reliance")).to_be_in_viewport()
    page.locator("#overview-reliance button").first.click()
    expect(page.locator("#reading")).to_contain_text("3 features")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Add a test set").click()
    chooser.value.set_files(path)
    page.get_by_role("button", name="They are other cases").click()
    expect(page.locator("#test-outcome")).to_have_text("No shift was found.")
    expect(page.locator("#scores")).to_contain_text("Test set")


def test_the_report_answers_on_one_screen_and_folds_the_rest(new_page, tmp_path):
    (path := tmp_path / "clinic.csv").write_bytes(example_file("clinic"))
    moved = pd.read_csv(path).head(200).assign(age=lambda table: table["age"] * 100)
    found = separatrix.diagnose(path, test=moved, effort="quick")
    assert len(found.assessment.doubts) > 2
    found.save(tmp_path / "report.html")
    reader = new_page(offline=True, viewport={"width": 1280, "height": 900})
    reader.goto((tmp_path / "report.html").as_uri())
    for answer in ("outlook", "trust", "why", "next"):
        expect(reader.locator(f"#{answer}")).to_be_in_viewport(ratio=1)
    assert len(reader.inner_text("body").split()) <= 900
    assert reader.evaluate("document.documentElement.scrollHeight") <= 4 * 900
    last = reader.locator(f"#finding-{found.assessment.doubts[-1].code}")
    expect(last).to_be_hidden()
    reader.locator("#trust a").click()
    expect(last).to_be_visible()
