import numpy as np
import pandas as pd
from browsing import traces, upload
from playwright.sync_api import expect


def test_a_column_of_predictions_leads_to_room_a_segment_a_threshold_and_a_download(page, tmp_path):
    draw = np.random.default_rng(0)
    score, region = draw.normal(size=600), draw.choice(["<b>north</b>", "south", "east", "west"], 600)
    chance = np.where(region == "<b>north</b>", draw.random(600), 1 / (1 + np.exp(-5 * score))).round(3)
    left = np.where(score + draw.normal(size=600) / 3 > 0, "yes", "no")
    table = pd.DataFrame({"score": score, "region": region, "mine": chance, "class": left})
    table.to_csv(tmp_path / "churn.csv", index=False)
    page.goto("/data")
    upload(page, tmp_path / "churn.csv")
    page.locator("#navigation").get_by_role("link", name="Data").click()
    page.get_by_role("group", name="Role of mine").locator(".dash-dropdown").click()
    page.locator(".dash-dropdown-content").get_by_text("Prediction").click()
    expect(page.locator("#reading")).to_contain_text("predictions in mine")
    page.locator("#navigation").get_by_role("link", name="Overview").click()
    expect(page.locator("#headroom")).to_contain_text("There is room")

    page.get_by_role("link", name="Where does it fail?").click()
    expect(page.locator("#model-segments li").first).to_contain_text("region = <b>north</b>")
    assert traces(page, "model-map")[-1]["hovertext"][0].startswith("region = &lt;b&gt;north")
    page.locator("#model-threshold").get_by_role("slider").press("Home")
    expect(page.locator("#model-counts tbody tr").first).to_have_text(f"Really yes{(left == 'yes').sum()}0")
    assert len(traces(page, "model-calibration")[1]["x"]) == 10
    with page.expect_download() as download:
        page.get_by_role("button", name="Predictions as CSV").click()
    assert pd.read_csv(download.value.path())["row"].tolist() == list(range(2, 602))

    page.locator("#model-segments").get_by_role("button", name="Open").first.click()
    expect(page.locator("#subject")).to_contain_text("churn.csv: region = ")
    expect(page.locator("#reading")).to_contain_text(f"{(region == '<b>north</b>').sum()} rows")
