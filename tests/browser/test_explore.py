import pandas as pd
from browsing import brush, choose, traces
from playwright.sync_api import expect

POINT_PLOTS = ("matrix-plot", "pair-plot", "pca-plot", "pca2-plot")


def selected_ids(page, graph_id):
    return {
        trace["customdata"][at][0]
        for trace in traces(page, graph_id)
        for at in trace.get("selectedpoints") or []
    }


def wait_for_selection(page, count):
    expect(page.locator("#selection-count")).to_have_text(
        f"{count} of 947 selected" if count else "947 problems"
    )
    page.wait_for_function(
        """([ids, count]) => ids.every(id => count === document.querySelector(`#${id} .js-plotly-plot`)?.data
            ?.filter(trace => trace.name)
            .reduce((sum, trace) => sum + (trace.selectedpoints?.length ?? 0), 0))""",
        arg=[POINT_PLOTS, count],
    )


def brushed(page, graph_id, *corners):
    before = page.locator("#selection-count").text_content()
    brush(page, graph_id, *corners)
    expect(page.locator("#selection-count")).not_to_have_text(before)
    count = int(page.locator("#selection-count").text_content().split()[0])
    wait_for_selection(page, count)
    return count


def test_a_brush_in_any_plot_selects_the_same_problems_everywhere(page):
    page.goto("explore")
    wait_for_selection(page, 0)
    brushed(page, "pair-plot", (0.2, 0.1), (0.8, 0.8))
    chosen = selected_ids(page, "pair-plot")
    assert 0 < len(chosen) < 947
    assert all(selected_ids(page, other) == chosen for other in POINT_PLOTS)
    bars = [trace for trace in traces(page, "histograms-plot") if trace["name"] == "Selected"]
    assert [sum(trace["y"]) for trace in bars] == [len(chosen)] * 4
    page.locator("#problem-table").scroll_into_view_if_needed()
    rows = page.locator("#problem-table .ag-row")
    expect(rows.nth(5)).to_be_visible()
    assert set(rows.evaluate_all("rows => rows.map(row => Number(row.getAttribute('row-id')))")) <= chosen
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert len(pd.read_csv(download.value.path())) == len(chosen)

    choose(page, "explore-colour", "Source")
    expect(page.locator("#pca-plot .legend")).to_contain_text("abalone")
    wait_for_selection(page, len(chosen))
    assert "colour=source" in page.url

    for source in ("pca-plot", "matrix-plot", "histograms-plot"):
        brushed(page, source, (0.3, 0.02), (0.9, 0.98))
        assert selected_ids(page, "pair-plot") == selected_ids(page, "pca2-plot") != chosen
    page.get_by_role("button", name="Reset", exact=True).click()
    wait_for_selection(page, 0)


def test_a_clicked_problem_is_shown_and_a_mangled_address_falls_back(page):
    page.goto("explore?x=F1&y=bogus&m=N1&colour=difference")
    expect(page.locator("#page .callout")).to_contain_text("not understood (y)")
    traces(page, "pair-plot")
    page.locator("#pair-plot .scatterlayer .trace").last.locator(".point").last.click(force=True)
    expect(page.locator("#problem")).to_contain_text("Iris: versicolor vs virginica")
    expect(page.locator("#region")).to_contain_text("Random forest")
    page.get_by_role("button", name="All twelve").click()
    page.wait_for_function(
        "document.querySelector('#matrix-plot .js-plotly-plot').data[0].dimensions.length == 12"
    )


def test_the_everyday_problems_are_coloured_by_domain_and_can_be_brushed(page):
    page.goto("explore?collection=everyday&colour=domain")
    expect(page.locator("#pca-plot .legend")).to_contain_text("finance")
    brush(page, "pair-plot", (0.5, 0.02), (0.98, 0.6))
    expect(page.locator("#selection-count")).to_contain_text("of 180 selected")
    expect(page.locator("#region")).to_contain_text("Random forest")
