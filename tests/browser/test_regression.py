import numpy as np
import pandas as pd
import pytest
from browsing import brush, in_view, traces, upload
from playwright.sync_api import expect

TARGET = "<b>price</b>"


@pytest.fixture
def houses(tmp_path):
    draw = np.random.default_rng(0)
    table = pd.DataFrame(draw.normal(size=(200, 2)).round(3), columns=["size", "age"])
    table[TARGET] = (50 + 3 * table["size"] - 2 * table["age"] + draw.normal(size=200)).round(2)
    table.loc[5, TARGET] += 15
    table.to_csv(tmp_path / "houses.csv", index=False)
    return tmp_path / "houses.csv"


def visit(page, title):
    page.locator("#navigation").get_by_role("link", name=title).click()


MATRIX = "document.querySelector('#matrix-plot .js-plotly-plot')"


def test_a_numeric_target_is_scored_mapped_brushed_and_switched(page, houses):
    page.goto("/?scale=standard")
    upload(page, houses)
    expect(page.locator("#outlook")).to_contain_text("Expect an R² of 0.8")
    expect(page.locator("#navigation")).not_to_contain_text("Compare")
    assert sorted(traces(page, "predicted")[0]["y"]) == sorted(pd.read_csv(houses)[TARGET])
    expect(page.locator("#predicted .ytitle")).to_have_text(f"Actual {TARGET}")
    names = [trace.get("name") for trace in traces(page, "overview-map")]
    assert names[:4] == ["Nearly linear", "Other real", "Noise", "houses.csv"]
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    assert "Predicted against actual" in download.value.path().read_text("utf-8")

    visit(page, "Why")
    assert traces(page, "targets-plot")[-1]["hovertext"][0].startswith("Row 7:")
    visit(page, "Model")
    expect(page.get_by_role("button", name="Predictions as CSV")).to_be_visible()

    visit(page, "Explore")
    assert [each["label"] for each in traces(page, "matrix-plot")[0]["dimensions"]] == [
        "C1",
        "L2",
        "S1",
        "T2",
    ]
    brush(page, "pca-plot")
    expect(page.locator("#reset")).to_be_enabled()
    in_view(page, "matrix-plot")
    page.wait_for_function(f"{MATRIX}?.data?.some(trace => trace.selectedpoints?.length)")

    visit(page, "Overview")
    page.locator("#metric").get_by_role("link", name="MAE").click()
    expect(page.locator("#outlook")).to_contain_text("Expect an MAE")
    page.get_by_role("button", name="Predict high or low instead").click()
    expect(page.locator("#outlook")).to_contain_text("Expect an error")
    expect(page.locator("#navigation")).to_contain_text("Compare")
    page.get_by_role("button", name="Predict the number instead").click()
    expect(page.locator("#outlook")).to_contain_text("Expect an MAE")
