import re

import numpy as np
import pandas as pd
from browsing import in_view, start_upload, traces
from playwright.sync_api import expect

HOSTILE = "<img src=x>"


def rings():
    """No straight boundary helps here, so the linear models must fall."""
    points = np.random.default_rng(0).uniform(-1, 1, (150, 2)).round(3)
    labels = np.where(np.hypot(*points.T) < 0.65, HOSTILE, "outer")
    return pd.DataFrame(points, columns=["u", "v"]).assign(kind=labels)


def row(page, model):
    return page.locator("#compare-table tr", has_text=model)


def cost_of_a_miss(page):
    in_view(page, "compare-matrix")
    return page.locator("#compare-matrix [row-id='0'] [col-id='c1']")


def test_from_upload_to_a_choice_that_lasts_and_results_from_elsewhere(page, tmp_path):
    token = page.request.post("upload?name=rings.csv", data=rings().to_csv(index=False)).json()["token"]
    page.goto(f"compare?data={token}&folds=2&repeats=100&t=3")
    expect(page.locator("#compare-text")).to_contain_text("fold")
    page.locator("#compare-cancel").click()
    expect(page.locator("#compare-text")).to_have_text("Cancelled.")
    page.locator("#compare-repeats").fill("1")
    page.get_by_role("button", name="Run with these").click()

    verdict, headline = page.locator("#compare-verdict"), page.locator("#compare-verdict h1")
    expect(row(page, "Logistic regression")).to_contain_text("Outside the band")
    expect(verdict).to_contain_text("Within 3 standard errors")
    choice = headline.inner_text()
    expect(row(page, choice)).to_contain_text("Chosen")
    assert traces(page, "compare-plot")[0]["customdata"][0][0] == choice
    expect(page.locator("#compare-confusion")).to_contain_text(HOSTILE)

    fit_time = row(page, "Random forest").locator("td").nth(6).inner_text()
    page.locator("#compare-limit").fill("0,001")
    expect(headline).to_have_text("No model meets the limit")
    page.locator("#compare-limit").fill("")
    page.locator("#compare-slider [role=slider]").press("Home")
    expect(verdict).to_contain_text("Within 0 standard errors")
    page.locator("#compare-t").fill("6")
    expect(page.locator("#compare-rule-problem")).to_contain_text("t = 6 applies")

    # The inner class is the rarer one, so the guess changes sides once missing it is dear.
    inner_share = (rings()["kind"] != "outer").mean()
    cost = row(page, "Majority guess").locator("td").nth(2)
    expect(cost).to_contain_text(f"{inner_share:.3f} ±")
    cost_of_a_miss(page).click()
    page.keyboard.type("9")
    page.keyboard.press("Enter")
    expect(cost).to_contain_text(f"{1 - inner_share:.3f} ±")
    expect(page).to_have_url(re.compile("costs=equal,0_1_9"))

    # Results from elsewhere have a t and a limit of their own.
    page.get_by_role("link", name="Results from elsewhere").click()
    other = page.locator("#elsewhere-verdict h1")
    expect(other).to_have_text("Small network")
    results = f"model;cost;se;time\n{HOSTILE};0,21;0,01;1\nslow;0,2;0,01;5\n"
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a table").click()
    chooser.value.set_files({"name": "results.csv", "mimeType": "text/csv", "buffer": results.encode()})
    expect(other).to_have_text(HOSTILE)
    page.locator("#elsewhere-limit").fill("0.2")
    expect(other).to_have_text("slow")
    page.reload()
    expect(other).to_have_text("slow")
    page.locator("#elsewhere-text").fill("model,cost,time\na,0.1,1\nb,0.2,1")
    expect(page.locator("#elsewhere-verdict")).to_contain_text("lacks se")

    # The settings outlasted the other page and the reload, and they go with their file.
    page.get_by_role("link", name="This data set").click()
    expect(verdict).to_contain_text("Within 6 standard errors")
    expect(cost_of_a_miss(page)).to_have_text("9")
    expect(row(page, "Random forest").locator("td").nth(6)).to_have_text(fit_time)
    with page.expect_download() as download:
        page.locator("#compare-save-table").click()
    assert len(pd.read_csv(download.value.path())) == 11
    (unreadable := tmp_path / "empty.csv").write_bytes(b"a,b\n")
    start_upload(page, unreadable)
    expect(page.locator("#page")).to_have_text("The results for empty.csv appear here once it is measured.")
    assert re.fullmatch(rf".*/compare\?data={token},[\w-]+", page.url)
