import re

import numpy as np
import pandas as pd
import pytest
from browsing import brush, choose, traces
from playwright.sync_api import expect

STRAY = "<b>stray</b>"
NOTHING_BRUSHED = "document.querySelector('#why-rows .js-plotly-plot')?.data?.every(t => !t.selectedpoints)"


@pytest.fixture
def sites(tmp_path):
    """Two classes that `signal` tells apart under a loud feature, with one wrong label in line 9."""
    rng, is_yes = np.random.default_rng(0), np.arange(120) % 2 == 1
    table = pd.DataFrame(
        {
            "id": [f"case-{at}" for at in range(120)],
            "signal": rng.normal(size=120) + 2.4 * is_yes,
            "loud.x": rng.normal(size=120) * 4,
            "site": rng.choice(["north", "south"], 120),
            "class": np.where(is_yes, "<i>yes</i>", "no"),
        }
    )
    table.loc[7, ["id", "signal", "loud.x"]] = [STRAY, -2.0, 0.0]
    table.to_csv(tmp_path / "sites.csv", index=False)
    return tmp_path / "sites.csv"


def open_tab(page, *titles):
    for title in titles:
        page.locator(".why-head").get_by_role("link", name=title).click()
        expect(page.locator(".why-head .current", has_text=title)).to_be_visible()


def downloaded(page, button, folder):
    with page.expect_download() as download:
        button.click()
    download.value.save_as(folder / download.value.suggested_filename)
    return folder / download.value.suggested_filename


def test_every_tab_and_the_report(page, new_page, sites, tmp_path):
    """One visit, since loading a page costs more than most of these steps."""
    token = page.request.post("upload?name=sites.csv", data=sites.read_bytes()).json()["token"]
    page.goto(f"why?data={token}")
    brush_rows_and_apply_a_what_if(page, sites, tmp_path)
    use_the_other_tabs(page, sites)
    open_the_report(page, new_page, tmp_path)
    page.go_back()
    send_a_branch_to_compare(page)


def brush_rows_and_apply_a_what_if(page, sites, tmp_path):
    first = page.locator("#why-table .ag-row[row-index='0']")
    expect(first).to_contain_text(f"9{STRAY}<i>yes</i>no")

    brush(page, "why-rows", (0.25, 0.2), (0.75, 0.8))
    expect(page.locator("#why-count")).to_contain_text("of 120 rows brushed")
    count = int(page.locator("#why-count").inner_text().split()[0])
    assert 10 < count < 120
    rows = pd.read_csv(downloaded(page, page.locator("#why-export"), tmp_path))
    assert len(rows) == count
    assert pd.read_csv(sites)["id"][rows["row"] - 2].tolist() == rows["id"].tolist()

    expect(page.locator("#why-table .ag-row[row-index='5']")).to_contain_text(rows["id"][5])
    first.click()
    expect(page.locator("#why-rows")).to_contain_text("Nearest enemy")
    page.locator("#why-axes label", has_text="PCA").click()
    expect(page.locator("#why-rows")).to_contain_text("Component 1")
    assert sum(len(trace["selectedpoints"]) for trace in traces(page, "why-rows")) == count

    page.get_by_role("button", name="What if only these?").click()
    choose(page, "why-keep", "signal")  # An edit outlasts the end of the job that is under way.
    page.keyboard.press("Escape")
    expect(page.locator("#page")).to_contain_text(f"120 × 3{count} × 3")
    expect(page.locator("#why-unapplied")).to_have_text("Not applied yet.")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#page")).to_contain_text(f"120 × 3{count} × 1")
    before, after = traces(page, "why-arrow")[-2:]
    arrow = page.evaluate("document.querySelector('#why-arrow .js-plotly-plot').layout.annotations[0]")
    assert [arrow["ax"], arrow["x"]] == before["x"] + after["x"]
    assert before["x"] != after["x"]

    # The brush, the view and the picked row come back from the address, and Reset takes the brush out of it.
    page.get_by_role("link", name="See them").click()
    expect(page.locator("#why-count")).to_contain_text(f"{count} of 120 rows brushed")
    expect(page.locator("#why-rows")).to_contain_text("Component 1")
    expect(page.locator("#why-rows")).to_contain_text("Nearest enemy")
    page.locator("#why-reset").click()
    expect(page.locator("#why-count")).to_have_text(re.compile("^120 rows"))
    page.wait_for_function(NOTHING_BRUSHED)
    assert "brushed" not in page.url


def open_the_report(page, new_page, tmp_path):
    page.get_by_role("link", name="Overview").click()
    expect(page.locator("#scores")).to_be_visible()
    page.locator("#overview-report").scroll_into_view_if_needed()
    verdict = page.locator("#verdict").inner_text()
    report = downloaded(page, page.get_by_role("button", name="Report"), tmp_path)
    assert report.stat().st_size < 10_000_000
    assert re.search("data=([^&]+)", page.url)[1] not in report.read_text(encoding="utf-8")
    reader = new_page(offline=True)
    reader.goto(report.as_uri())
    expect(reader.locator("#verdict")).to_have_text(verdict)
    expect(reader.locator(".js-plotly-plot")).to_have_count(2)
    reader.get_by_role("button", name="Unfold all").click()
    expect(reader.locator("#subject")).to_have_text("<i>yes</i> vs no")
    expect(reader.locator(".js-plotly-plot")).to_have_count(4)
    expect(reader.locator("#map .annotation-text").last).to_have_text("<i>yes</i> vs no")


def use_the_other_tabs(page, sites):
    open_tab(page, "Features")
    page.locator("#why-features-table .ag-row", has_text="site").click()
    expect(page.locator("#why-features-plot")).to_contain_text("north")
    expect(page.locator(".why-histograms")).to_have_count(3)
    expect(page).to_have_url(re.compile("feature=2"))

    open_tab(page, "How sure")
    expect(page.locator("#page")).to_contain_text("30 subsamples of 96 rows")
    assert len(traces(page, "why-cloud")[-2]["x"]) == 30

    open_tab(page, "Better than chance")
    expect(page.locator("#why-chance")).to_contain_text("Better than chance: p = 0.00")

    open_tab(page, "Features", "Feature search")
    expect(page.locator("#why-found")).to_have_text("Keep signal")

    open_tab(page, "What if")
    choose(page, "why-column", "signal")
    page.get_by_label("From", exact=True).last.fill("50.5")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#why-change-text")).to_contain_text("No rows are left")
    page.get_by_label("From", exact=True).last.fill("")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#page")).to_contain_text("120 × 3120 × 1")
    choose(page, "why-column", "site")
    choose(page, "why-among", "north")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#page")).to_contain_text(
        f"120 × 3{(pd.read_csv(sites)['site'] == 'north').sum()} × 1"
    )


def send_a_branch_to_compare(page):
    open_tab(page, "Subproblems")
    branch = page.locator(".why-branches tr", has=page.get_by_role("button")).first
    rows = sum(map(int, branch.locator("td").nth(1).inner_text().split(" vs ")))
    branch.get_by_role("button", name="Compare").click()
    expect(page).to_have_url(re.compile("/compare"))
    expect(page.locator(".chip.current")).to_contain_text("sites.csv: ")
    expect(page.locator("#reading")).to_contain_text(f"{rows} rows, 3 features")
    page.locator("#compare-cancel").click()  # Or it would hold up the jobs of the tests that follow.
    expect(page.locator("#compare-text")).to_have_text("Cancelled.")


def test_another_pair_drops_the_brush(page):
    page.goto("why?data=iris&axes=features&x=0&y=3&colour=hardness")
    expect(page.locator("#why-rows")).to_contain_text("petal width")
    brush(page, "why-rows")
    expect(page).to_have_url(re.compile("brushed="))
    choose(page, "pair-picker", "setosa vs virginica")
    expect(page.locator("#why-count")).to_contain_text("150 rows")
    page.wait_for_function(NOTHING_BRUSHED)
    # The first suspect is of the other pair, so the plot turns to that.
    page.locator("#why-table .ag-row[row-index='0']").click()
    expect(page.locator("#pair-picker")).to_contain_text("versicolor vs virginica")
    expect(page.locator("#why-rows")).to_contain_text("Nearest enemy")
