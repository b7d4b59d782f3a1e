import re

import numpy as np
import pandas as pd
from browsing import traces, upload
from playwright.sync_api import expect

HOSTILE = "<img src=x>"


def write_rings(path):
    """No straight boundary helps here, so the linear models must fall."""
    points = np.random.default_rng(0).uniform(-1, 1, (150, 2)).round(3)
    labels = np.where(np.hypot(*points.T) < 0.65, HOSTILE, "outer")
    pd.DataFrame(points, columns=["u", "v"]).assign(kind=labels).to_csv(path, index=False)
    return path


def row(page, model):
    return page.locator("#compare-table tr", has_text=model)


def test_from_upload_to_choice(page, tmp_path, monkeypatch):
    page.goto("compare/elsewhere")
    upload(page, write_rings(tmp_path / "rings.csv"))
    page.goto(page.url.replace("/elsewhere?", "?folds=3&repeats=100&"))
    expect(page.locator("#compare-text")).to_contain_text("fold")
    page.locator("#compare-cancel").click()
    expect(page.locator("#compare-text")).to_have_text("Cancelled.")
    page.locator("#compare-repeats").fill("2")
    page.get_by_role("button", name="Run with these").click()

    headline = page.locator("#compare-verdict h1")
    expect(row(page, "Logistic regression")).to_contain_text("Outside the band")
    choice = headline.inner_text()
    expect(row(page, choice)).to_contain_text("Chosen")
    assert traces(page, "compare-plot")[0]["customdata"][0][0] == choice
    expect(page.locator("#compare-confusion")).to_contain_text(HOSTILE)
    monkeypatch.chdir(tmp_path)
    scope = {}
    exec(page.locator("#compare-snippet").inner_text(), scope)
    assert (scope["predictions"] == scope["y"]).mean() > 0.85

    fit_time = row(page, "Random forest").locator("td").nth(7).inner_text()
    page.locator("#compare-limit").fill("0,001")
    expect(headline).to_have_text("No model meets the limit")
    page.locator("#compare-limit").fill("")
    page.locator("#compare-t [role=slider]").press("Home")
    expect(page.locator("#compare-verdict")).to_contain_text("Within 0 standard errors")

    # The inner class is the rarer one, so the guess changes sides once missing it is dear.
    outer_share = f"{(scope['y'] == 'outer').mean():.1%}"
    accuracy = row(page, "Majority guess").locator("td").nth(3)
    expect(accuracy).to_have_text(outer_share)
    page.locator("#compare-matrix [row-id='0'] [col-id='c1']").click()
    page.keyboard.type("9")
    page.keyboard.press("Enter")
    expect(accuracy).not_to_have_text(outer_share)
    expect(page).to_have_url(re.compile("costs=equal,0_1_9"))
    page.reload()
    expect(page.locator("#compare-snippet")).to_contain_text("costs = [[0, 9], [1, 0]]")
    expect(row(page, "Random forest").locator("td").nth(7)).to_have_text(fit_time)
    with page.expect_download() as download:
        page.locator("#compare-save-table").click()
    assert len(pd.read_csv(download.value.path())) == 11


def test_results_from_elsewhere(page, tmp_path):
    page.goto("compare/elsewhere")
    headline = page.locator("#elsewhere-verdict h1")
    expect(headline).to_have_text("Small network")
    (tmp_path / "results.csv").write_text(
        f"model;cost;se;time\n{HOSTILE};0,21;0,01;1\nslow;0,2;0,01;5\n", "utf-8"
    )
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a table").click()
    chooser.value.set_files(tmp_path / "results.csv")
    expect(headline).to_have_text(HOSTILE)
    page.locator("#elsewhere-limit").fill("0.2")
    expect(headline).to_have_text("slow")
    page.locator("#elsewhere-text").fill("model,cost,time\na,0.1,1\nb,0.2,1")
    expect(page.locator("#elsewhere-verdict")).to_contain_text("lacks se")
