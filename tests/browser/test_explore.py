import pandas as pd
from browsing import answers, brush, choose, selected_count, traces
from playwright.sync_api import expect


def expect_selected(page, graph_id, count):
    """Returns the ids, once the plot is in view and shows that many."""
    traces(page, graph_id)
    ids = f"""document.querySelector('#{graph_id} .js-plotly-plot').data.filter(trace => trace.name)
        .flatMap(trace => (trace.selectedpoints ?? []).map(at => trace.customdata[at][0]))"""
    page.wait_for_function(f"new Set({ids}).size === {count}")
    return set(page.evaluate(ids))


def brushed(page, graph_id, *corners):
    brush(page, graph_id, *corners)
    return selected_count(page)


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    return pd.read_csv(download.value.path())


def test_a_brush_selects_the_same_problems_everywhere_whatever_changes_around_them(page):
    page.goto("explore?data=wine,iris")
    expect(page.locator("#selection-count")).to_have_text("950 problems")
    traces(page, "matrix-plot")
    assert page.locator("#pca-plot .js-plotly-plot, #problem-table .ag-root").count() == 0
    assert not page.evaluate("'dash_ag_grid' in window")

    count = brushed(page, "pair-plot", (0.01, 0.5), (0.3, 0.99))
    chosen = expect_selected(page, "pair-plot", count)
    assert all(expect_selected(page, other, count) == chosen for other in ("matrix-plot", "pca2-plot"))
    bars = [trace for trace in traces(page, "histograms-plot") if trace["name"] == "Selected"]
    before = downloaded(page)
    assert (len(before), set(before["upload"].dropna())) == (count, {"Wine", "Iris"})
    assert [sum(trace["y"]) for trace in bars] == [(before["kind"] != "yours").sum()] * 4
    page.locator("#problem-table").scroll_into_view_if_needed()
    rows = page.locator("#problem-table .ag-row")
    expect(rows.nth(5)).to_be_visible()
    assert set(rows.evaluate_all("rows => rows.map(row => row.getAttribute('row-id'))")) <= chosen
    expect(page.locator("#problem-table .focused").first).to_contain_text("Iris: versicolor")
    expect(page.locator("#region")).to_contain_text("Random forest")

    with answers(page) as for_pairs:
        choose(page, "pair-picker", "setosa vs versicolor")
        expect(page.locator("#pair-plot .annotation")).to_contain_text("setosa vs versicolor")
        page.go_back()
        expect(page.locator("#pair-picker")).to_contain_text("versicolor vs virginica")
        page.go_forward()
        expect(page.locator("#pair-picker")).to_contain_text("setosa vs versicolor")
    sent = set().union(*(ids for ids, _ in for_pairs))
    assert {"pair-plot", "problem-rows"} <= sent
    assert "page" not in sent
    assert expect_selected(page, "pair-plot", count) == chosen
    page.locator("label", has_text="Wider").click()
    expect(page.locator("#selection-count")).not_to_contain_text("of 950")
    page.get_by_role("link", name="Stop showing Wine").click()
    kept = before[before["upload"] != "Wine"]
    expect(page.locator("#selection-count")).to_contain_text(f"and {count - len(kept)} not shown here")
    assert set(downloaded(page)["N2"]) == set(kept["N2"])
    page.get_by_role("button", name="Reset", exact=True).click()
    expect_selected(page, "pair-plot", 0)


def test_a_brush_through_a_histogram_takes_its_range_and_a_clicked_problem_is_shown(page):
    page.goto("explore?view=histograms&m=N1,L2&y=bogus&colour=difference")
    expect(page.locator("#page .callout")).to_contain_text("not understood (y)")
    count = brushed(page, "histograms-plot", (0.03, 0.45), (0.23, 0.5))
    page.wait_for_function("document.querySelector('#histograms-plot .js-plotly-plot').layout.shapes")
    [band] = page.evaluate("document.querySelector('#histograms-plot .js-plotly-plot').layout.shapes")
    chosen = downloaded(page)
    assert (chosen["kind"] == "yours").sum() == 3
    expect_selected(page, "matrix-plot", count)
    page.get_by_role("button", name="Reset", exact=True).click()
    expect(page.locator("#selection-count")).to_have_text("947 problems")
    assert downloaded(page)["N1"].between(band["x0"] - 1e-5, band["x1"]).sum() == len(chosen) == count

    traces(page, "pair-plot")
    page.locator("#pair-plot .scatterlayer .trace").last.locator(".point").last.click(force=True)
    expect(page.locator("#problem")).to_contain_text("Iris: versicolor vs virginica")
    page.locator("label", has_text="Everyday").click()
    expect(page.locator("#selection-count")).to_have_text("180 problems")
    choose(page, "explore-colour", "Domain")
    expect(page.locator("#matrix-plot .legend")).to_contain_text("finance")
    assert "colour=domain" in page.url
    page.get_by_role("button", name="All twelve").click()
    page.wait_for_function(
        "document.querySelector('#matrix-plot .js-plotly-plot').data[0].dimensions.length == 12"
    )
