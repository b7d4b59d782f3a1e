import pandas as pd
from playwright.sync_api import expect

from separatrix.components.pages.learn.lesson import PLACES
from separatrix.components.pages.learn.scenes import brief
from separatrix.core.learn.presets import PRESETS
from separatrix.core.learn.recipe import ShapeRecipe
from separatrix.core.learn.solved import solve
from separatrix.core.measures.catalogue import PAPER

PLOTS = "[...document.querySelectorAll('.learn .plot')].map(plot => plot.querySelector('.js-plotly-plot'))"


def drawn(page):
    page.wait_for_function(f"{PLOTS}.length && {PLOTS}.every(plot => plot?.data?.length)")


def visit(page, address):
    page.goto(address)
    drawn(page)


def expect_values(page, recipe):
    values = solve(recipe).values
    expect(page.locator(".tile [data-text]")).to_have_text([brief(values[name]) for name in PAPER])


def expect_rows(page, a, b):
    page.wait_for_function(f"String({PLOTS}[0].data.slice(-2).map(trace => trace.x.length)) === '{a},{b}'")


def on_canvas(page, x, y):
    box = page.locator(".canvas .nsewdrag").bounding_box()
    return box["x"] + box["width"] * (1 + x) / 2, box["y"] + box["height"] * (1 - y) / 2


def pick(page, option):
    page.locator(".learn label:has(input)", has_text=option).click()


def slider(page, name):
    return page.get_by_role("group", name=name).get_by_role("slider")


def test_the_measures_follow_a_slider_and_a_link_brings_them_back(page):
    visit(page, "learn?draw=7")
    expect_values(page, ShapeRecipe(draw=7))
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    requests = []
    page.on("request", lambda request: request.method == "POST" and requests.append(request))

    slider(page, "Overlap").hover()
    page.mouse.down()
    page.mouse.move(600, 420)
    expect_values(page, ShapeRecipe(overlap=100, draw=7))  # while the button is still down
    page.mouse.up()
    assert len(requests) == 1, [request.post_data[:300] for request in requests]
    assert len(requests[0].response().body()) < 20_000
    page.wait_for_function(f"{PLOTS}[1].layout.shapes.length === 2")  # the star and its trail

    pick(page, "T1")
    expect(page.locator(".note:visible")).to_contain_text("Covering balls")
    page.wait_for_url("**/learn?draw=7&overlap=100&show=T1")
    visit(page, page.url)
    expect_values(page, ShapeRecipe(overlap=100, draw=7))
    expect(page.locator(".canvas .tally")).to_contain_text("balls")


def test_back_undoes_a_change_and_a_case_is_one_click_away(page):
    visit(page, "learn")
    pick(page, "Spirals")
    page.wait_for_url("**/learn?shape=spirals")
    expect_values(page, ShapeRecipe("spirals"))
    page.go_back()
    expect_values(page, ShapeRecipe())
    expect(page.get_by_role("radio", name="Moons")).to_be_checked()
    page.get_by_role("link", name="Show me").click()
    expect_values(page, ShapeRecipe("margin", 40))
    slider(page, "Rows").press("ArrowRight")
    expect_values(page, ShapeRecipe("margin", 50))


def test_painting_flipping_erasing_and_taking_the_problem_away(page):
    visit(page, "learn?shape=blank")
    expect(page.locator(".canvas .tally")).to_contain_text("each class")
    page.mouse.move(*on_canvas(page, -0.5, 0.5))
    page.mouse.down()
    page.mouse.move(*on_canvas(page, 0.35, 0.5), steps=2)
    page.mouse.up()
    expect_rows(page, 11, 0)
    for tool, x, y, rows in [
        ("Paint b", 0.3, -0.6, (11, 1)),
        ("Flip", -0.54, 0.5, (10, 2)),
        ("Erase", 0.34, 0.5, (9, 2)),
    ]:
        pick(page, tool)
        page.mouse.click(*on_canvas(page, x, y))
        expect_rows(page, *rows)
    page.get_by_role("button", name="Undo").click()
    expect_rows(page, 10, 2)

    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    table = pd.read_csv(download.value.path())
    assert table.round(1).iloc[-1].tolist() == [0.3, -0.6, "b"]
    page.wait_for_url(lambda url: url.count(".") == "127.0.0.1".count(".") + 2)  # three strokes
    shown = page.locator(".tile [data-text]").all_inner_texts()
    visit(page, page.url)
    expect(page.locator(".tile [data-text]")).to_have_text(shown)

    page.get_by_role("button", name="Open as if uploaded").click()
    expect(page.locator("#reading")).to_contain_text("12 rows, 2 features")


def test_a_finger_paints_on_a_phone(new_page):
    page = new_page(viewport={"width": 390, "height": 800}, has_touch=True)
    visit(page, "learn?rows=20")
    page.touchscreen.tap(*on_canvas(page, 0.8, 0.8))
    expect_rows(page, 11, 10)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_mangled_address_falls_back_with_a_message(page):
    visit(page, "learn/nowhere?rows=1000000&shape=rings&paint=a1")
    expect(page.get_by_text("not understood (lesson, paint, rows)")).to_be_visible()
    expect_values(page, ShapeRecipe("rings"))


def test_every_step_of_every_lesson_answers_its_dial(page):
    page.goto("learn/reasons")
    for place in PLACES:
        expect(page.get_by_role("heading", level=1)).to_have_text(place.step.title)
        drawn(page)
        before = page.evaluate(f"JSON.stringify({PLOTS}.map(plot => [plot.data, plot.layout.shapes]))")
        dial = place.step.stage.dials[0]
        if dial.stops:
            pick(page, dial.stops[-1])
        else:
            slider(page, dial.title).press("Home" if dial.default > dial.low else "End")
        page.wait_for_function(
            f"before => JSON.stringify({PLOTS}.map(plot => [plot.data, plot.layout.shapes])) !== before",
            arg=before,
        )
        page.locator("a.next").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(PRESETS["3"].title)


def test_play_runs_to_the_end_of_the_path(page):
    visit(page, "learn/cases/2?m=95")
    page.get_by_role("button", name="Play").click()
    page.wait_for_url("**/learn/cases/2?m=99")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_a_figure_of_the_paper_opens_in_the_linked_views(page):
    page.goto("learn/paper/table")
    expect(page.get_by_role("row").filter(has_text="Variance").first).to_contain_text("50.3%")
    page.get_by_role("link", name="5", exact=True).click()
    page.get_by_role("link", name="Brush it").first.click()
    first = page.locator(".linked-views .frame").first
    expect(first.locator(".xtitle")).to_contain_text("F3")
    expect(first.locator(".ytitle")).to_contain_text("L3")
    expect(page.get_by_text("not understood")).to_have_count(0)
