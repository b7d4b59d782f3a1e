"""What holds for plots on any page: every data set shows, crowds stay quick, and labels can be read."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from browsing import brush, selected_count, start_upload, traces
from playwright.sync_api import expect

PHONE = {"width": 390, "height": 844}


def blobs(rows, names, seed=0):
    labels = np.arange(rows) % len(names)
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(rows, 3)) + random.normal(size=(len(names), 3))[labels])
    return table.round(3).add_prefix("x").assign(label=np.array(names)[labels]).to_csv(index=False)


def token_of(page, name, text):
    return page.request.post(f"upload?name={name}", data=text).json()["token"]


def plot(graph_id):
    return f"document.querySelector('#{graph_id} .js-plotly-plot')"


def boxes(page, selector):
    return page.locator(selector).evaluate_all(
        "all => all.map(each => each.getBoundingClientRect().toJSON())"
    )


def overlap(one, other):
    across = min(one["right"], other["right"]) - max(one["left"], other["left"])
    down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
    return min(across, down) > 1.5


def expect_readable(page, graph_id, count):
    page.wait_for_function(f"separatrix.isUpToDate({plot(graph_id)})")
    page.wait_for_function(f"{plot(graph_id)}._fullLayout.width < innerWidth")
    labels, [frame] = boxes(page, f"#{graph_id} .annotation-text"), boxes(page, f"#{graph_id}")
    assert len(labels) >= count
    assert not any(overlap(*pair) for pair in combinations(labels, 2))
    assert all(frame["left"] <= label["left"] and label["right"] <= frame["right"] + 1 for label in labels)


def own_markers(page, graph_id):
    """By name, in the order of drawing."""
    traces(page, graph_id)
    return page.locator(f"#{graph_id} .scatterlayer .trace").evaluate_all(
        """all => Object.fromEntries(all.filter(each => each.__data__[0].trace.meta?.own).map(each => {
            const point = each.querySelector(".point"), {fill, opacity} = point.style;
            return [each.__data__[0].trace.name, {fill, opacity, ...point.getBoundingClientRect().toJSON()}];
        }))"""
    )


def test_each_upload_can_be_seen_and_keeps_its_look_whatever_becomes_of_the_others(page, tmp_path):
    first, second = (token_of(page, "data.csv", blobs(60, ["a", "b"])) for _ in range(2))
    page.goto(f"explore?data={first},{second}&view=pair")
    expect(page.locator("#pair-plot .legendtext", has_text="data.csv")).to_have_count(2)
    twins = own_markers(page, "pair-plot")
    below, above = twins.values()
    assert overlap(below, above)
    assert above["width"] < below["width"]
    assert below["fill"] != above["fill"]

    # A kind that is hidden is not brushed.
    traces(page, "histograms-plot")
    page.locator("#histograms-plot .legend .traces", has_text="Noise").click()
    page.wait_for_function(f"{plot('histograms-plot')}.data.some(each => each.visible === 'legendonly')")
    brush(page, "histograms-plot", (0.005, 0.5), (0.995, 0.5))
    assert selected_count(page) == 844 + 2

    # The selection stands, and a new file is drawn in full all the same.
    (tmp_path / "later.csv").write_text(blobs(60, ["a", "b"], seed=1), "utf-8")
    start_upload(page, tmp_path / "later.csv")
    expect(page.locator("#selection-count")).to_have_text("846 of 947 selected")
    traces(page, "pair-plot")
    expect(page.locator("#pair-plot .legendtext").last).to_have_text("later.csv")
    markers = own_markers(page, "pair-plot")
    assert markers["later.csv"]["opacity"] == "1"
    [label] = boxes(page, "#pair-plot .annotation-text-g")
    assert not any(overlap(label, marker) for marker in markers.values())

    page.locator(".chip a").first.click()
    expect(page.locator(".chip.current")).to_have_text("★data.csv×")
    page.get_by_role("button", name="Delete from the server").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.locator(".chip")).to_have_text(["●data.csv (2)×", "▲later.csv×"])

    # The paper's case studies join the uploads, in the colours that its figure gives them.
    page.locator("#navigation").get_by_text("Learn").click()
    page.get_by_role("link", name="The paper").click()
    page.get_by_role("link", name="11", exact=True).click()
    expect(page.locator("#learn-figure-0 .legend")).to_contain_text("Gaussians")
    figure = {each["name"]: each["marker"]["color"] for each in traces(page, "learn-figure-0")[-2:]}
    assert "data=" not in page.url
    page.get_by_role("link", name="Brush it").first.click()
    expect(page.locator("#pca-plot .legend")).to_contain_text("Gaussians")
    linked = {each["name"]: each["marker"]["color"] for each in traces(page, "pca-plot") if "meta" in each}
    assert {name: linked[name] for name in ("Gaussians", "Iris")} == figure
    assert len(set(linked.values())) == 4
    expect(page.locator(".chip.current")).to_contain_text("later.csv")
    assert own_markers(page, "pca-plot")["data.csv (2)"]["fill"] == twins["data.csv (2)"]["fill"]


def test_a_crowd_of_classes_is_drawn_in_few_marks_that_stand_for_all_of_it(page):
    names = [f"a_rather_long_name_of_the_class_{at}" for at in range(130)]
    page.goto(f"?data={token_of(page, 'many.csv', blobs(650, names))}")
    expect(page.locator("#overview-map .legendtext", has_text="many.csv")).to_be_visible()
    traces(page, "heat-map")
    expect(page.locator("#heat-map")).to_contain_text("26 of 130 classes")
    expect_readable(page, "heat-map", 26)
    page.locator(".profile .plot").scroll_into_view_if_needed()
    expect(page.locator(".profile .point").first).to_be_attached()
    assert page.locator(".point").count() < 4000
    assert page.locator("canvas").count() == 0
    page.set_viewport_size(PHONE)
    traces(page, "heat-map")
    expect_readable(page, "heat-map", 26)

    page.set_viewport_size({"width": 1280, "height": 720})
    page.evaluate("separatrix.go({path: '/explore', params: {view: 'pca'}})")
    page.wait_for_selector("#pca-plot .point")
    brush(page, "pca-plot", (0.01, 0.01), (0.99, 0.99))
    assert selected_count(page) > 130 * 129 // 2


def test_the_labels_of_crowded_models_can_be_read_on_a_laptop_and_on_a_phone(page):
    near = [f"Model number {at},{0.24 + 0.012 * at},0.012,{3**at}" for at in range(6)]
    far = [f"A far worse model {at},{0.5 + 0.1 * at},0.012,{1 + at / 10}" for at in range(5)]
    page.goto("compare/elsewhere")
    page.locator("#elsewhere-text").fill("\n".join(["model,cost,se,time", *near, *far]))
    expect(page.locator("#elsewhere-plot .annotation")).to_have_count(11)
    expect_readable(page, "elsewhere-plot", 11)
    page.set_viewport_size(PHONE)
    traces(page, "elsewhere-plot")
    page.wait_for_function(f"{plot('elsewhere-plot')}._fullLayout.height > 400")
    expect_readable(page, "elsewhere-plot", 9)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_whole_of_plotly_takes_over_from_a_lean_script_that_lacks_a_type(page):
    page.goto("explore?view=pair")
    traces(page, "pair-plot")
    if not page.evaluate("'traceModules' in Plotly"):
        pytest.skip("this version of Plotly is sent whole")
    assert set(page.evaluate("Object.keys(Plotly.PlotSchema.get().traces)")) <= {"scatter", "splom"}
    page.evaluate("delete Plotly.traceModules.bar")
    traces(page, "histograms-plot")
    expect(page.locator("#histograms-plot .bars").first).to_be_attached()
    brush(page, "pair-plot")
    assert 0 < selected_count(page) < 944


def test_only_the_servers_silence_is_blamed_on_the_server(new_page):
    page = new_page()
    page.clock.install()
    page.goto("learn/paper/table")
    expect(page.locator(".figures table")).to_have_count(2)
    page.evaluate("separatrix.showJob('measuring', 'ticket')")
    page.clock.fast_forward(60_000)  # as when the tab is frozen
    page.clock.run_for(2000)
    expect(page.locator("#measuring-text")).to_have_text("")
    page.clock.run_for(20_000)
    expect(page.locator("#measuring-text")).to_contain_text("The server does not answer")
