import re
from urllib.parse import parse_qs

import pandas as pd
from playwright.sync_api import expect

from separatrix.components.pages.learn.lesson import PLACES
from separatrix.components.pages.learn.scenes import brief
from separatrix.core.learn.presets import PRESETS
from separatrix.core.learn.recipe import MAX_LENGTH, ShapeRecipe
from separatrix.core.learn.solved import solve
from separatrix.core.measures.catalogue import PAPER

PLOTS = "[...document.querySelectorAll('.learn .plot')].map(plot => plot.querySelector('.js-plotly-plot'))"
SLOW_VISIT = """() => {
    const set = separatrix.set;
    separatrix.set = (id, props) => {
        if (id !== "visit") return set(id, props);
        separatrix.set = set;
        setTimeout(set, 1000, id, props);
        setTimeout(separatrix.learn.set, 100, "m", 50);
    };
}"""


def drawn(page):
    page.wait_for_function(f"{PLOTS}.length && {PLOTS}.every(plot => plot?.data?.length)")


def visit(page, address):
    page.goto(address)
    drawn(page)


def expect_values(page, recipe):
    values = solve(recipe).values
    expect(page.locator(".tile [data-text]")).to_have_text([brief(values[name]) for name in PAPER])


def expect_rows(page, a, b):
    page.wait_for_function(
        f"String({PLOTS}[0].calcdata.slice(-2).map(rows => rows[0].trace._length ?? 0)) === '{a},{b}'"
    )


def on_canvas(page, x, y):
    box = page.locator(".canvas .nsewdrag").bounding_box()
    return box["x"] + box["width"] * (1 + x) / 2, box["y"] + box["height"] * (1 - y) / 2


def pick(page, option):
    page.locator(".learn label:has(input)", has_text=option).click()


def slider(page, name):
    return page.get_by_role("group", name=name).get_by_role("slider")


def drag(page, *places):
    page.mouse.move(*on_canvas(page, *places[0]))
    page.mouse.down()
    for place in places[1:]:
        page.mouse.move(*on_canvas(page, *place))
    page.mouse.up()


def test_the_measures_follow_the_controls_and_the_address(page):
    visit(page, "learn/nowhere?rows=1000000&draw=7&paint=a1")
    expect(page.get_by_text("not understood (lesson, paint, rows)")).to_be_visible()
    expect_values(page, ShapeRecipe(draw=7))
    # As when a tile arrives after the first frame.
    page.locator(".tile [data-text]").first.evaluate("slot => slot.replaceWith(slot.cloneNode())")
    expect_values(page, ShapeRecipe(draw=7))
    page.get_by_role("link", name="Show me").click()
    expect_values(page, ShapeRecipe("margin", 40))
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    requests = []
    page.on("request", lambda request: request.method == "POST" and requests.append(request))

    pick(page, "Erase")
    slider(page, "Overlap").hover()
    page.mouse.down()
    page.mouse.move(600, 420)
    expect_values(page, ShapeRecipe("margin", 40, overlap=100))  # while the button is still down
    page.mouse.up()
    assert len({request.post_data_json["inputs"][0]["value"]["at"] for request in requests}) == 1
    assert len(requests[-1].response().body()) < 5_000
    page.wait_for_function(f"{PLOTS}[1].data.at(-2).x.length > 1")  # the star's trail

    pick(page, "T1")
    expect(page.locator(".note:visible")).to_contain_text("Covering balls")
    page.wait_for_url(re.compile("(?=.*overlap=100)(?=.*show=T1)"))
    page.get_by_role("link", name="Show me").click()
    expect_values(page, ShapeRecipe("rings"))
    page.go_back()
    expect_values(page, ShapeRecipe("margin", 40, overlap=100))
    expect(page.locator(".canvas .tally")).to_contain_text("balls")

    page.wait_for_timeout(600)  # Changes that follow each other more closely are one step.
    pick(page, "Spirals")
    page.wait_for_url(re.compile("shape=spirals"))
    page.go_back()
    expect(page.get_by_role("radio", name="Narrow margin")).to_be_checked()


def test_undo_brings_back_a_painting_and_the_notes_fit_the_picture(page):
    full = ShapeRecipe("gaussians", paint="e" + "0000" * ((MAX_LENGTH - 1) // 4))
    visit(page, f"learn?shape=gaussians&show=F2&paint={full.paint}")
    note = page.locator(".note.shown")
    expect(note).to_contain_text("there is no box to shade", use_inner_text=True)
    expect(note).not_to_contain_text("shaded box", use_inner_text=True)
    page.mouse.click(*on_canvas(page, 0, 0))
    expect(page.locator("#message")).to_contain_text("cannot hold more paint")
    pick(page, "Random labels")
    expect(page.locator("#message")).to_be_empty()
    expect(note).to_contain_text("shaded box", use_inner_text=True)

    for leave in (None, page.get_by_role("link", name="Show me")):
        if leave:
            leave.click()
            expect_values(page, ShapeRecipe("margin"))
        page.get_by_role("button", name="Undo").click()
        expect_values(page, full)
        page.wait_for_url(re.compile(f"(?=.*shape=gaussians)(?=.*paint={full.paint})"))


def test_every_step_fits_a_small_projector_and_play_stays_out_of_the_next_steps_address(page):
    visit(page, PLACES[0].path[1:])
    lowest = """Math.max(...[...document.querySelectorAll('.learn :is(.tally span, .dial, .pager)')]
        .map(each => each.getBoundingClientRect().bottom))"""
    for place in PLACES:
        expect(page.get_by_role("heading", level=1)).to_have_text(place.step.title)
        for width, height in [(1024, 768), (1280, 600)]:
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate(lowest) <= height, place
        assert page.url.endswith(place.path)
        if place.path == "/learn/cases/2":
            page.get_by_role("button", name="Play").click()
            page.wait_for_function("separatrix.learn.values.m > 3")
            # The next step arrives late, as from a busy server.
            page.evaluate(SLOW_VISIT)
        page.locator("a.next").click()


def test_painting_flipping_erasing_and_taking_the_problem_away(page):
    visit(page, "learn?shape=blank")
    expect(page.locator(".canvas .tally")).to_contain_text("each class")
    expect(page.locator(".dial [role=slider][data-disabled]")).to_have_count(7)
    drag(page, (-0.5, 0.5), (0.35, 0.5))
    expect_rows(page, 11, 0)
    expect(page.locator(".dial [role=slider][data-disabled]")).to_have_count(6)
    drag(page, (-0.9, -0.9), (-1.2, 0), (0.9, 0.9))  # off the canvas and back
    expect_rows(page, 13, 0)
    for button, rows in [("Clear", 0), ("Undo", 13), ("Undo", 11)]:
        page.get_by_role("button", name=button).click()
        expect_rows(page, rows, 0)
    for tool, x, y, rows in [
        ("Paint b", 0.3, -0.6, (11, 1)),
        ("Flip", -0.54, 0.5, (10, 2)),
        ("Erase", 0.34, 0.5, (9, 2)),
    ]:
        pick(page, tool)
        page.mouse.click(*on_canvas(page, x, y))
        expect_rows(page, *rows)

    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    table = pd.read_csv(download.value.path())
    assert table.round(1).iloc[-1].tolist() == [0.3, -0.6, "b"]
    page.wait_for_url(lambda url: url.count(".") == "127.0.0.1".count(".") + 3)  # four strokes
    expect_values(page, ShapeRecipe("blank", paint=parse_qs(page.url)["paint"][0]))

    page.get_by_role("button", name="Open as if uploaded").click()
    expect(page.locator("#reading")).to_contain_text("11 rows, 2 features")


def test_a_finger_paints_on_a_phone_and_a_lost_request_is_sent_again(page, faults):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto("learn?rows=20")
    page.wait_for_function(f"{PLOTS}[0]?.data?.length")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.route("**/_dash-update-component*", lambda route: route.abort(), times=1)
    screen, (x, y) = page.context.new_cdp_session(page), on_canvas(page, 0.8, 0.8)
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function("document.querySelector('.overdue').textContent.includes('earlier settings')")
    expect_rows(page, 11, 10)
    expect(page.locator(".overdue")).to_be_hidden()
    faults[:] = [fault for fault in faults if not re.search("ERR_FAILED|did not respond", fault)]


def test_a_lesson_fits_a_large_screen_and_hands_its_sliders_to_the_playground(page):
    page.set_viewport_size({"width": 1920, "height": 1080})
    visit(page, "learn/noise")
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert page.locator(".xtick text").first.bounding_box()["height"] > 20
    slider(page, "Irrelevant features").press("End")
    expect(page.locator(".annotation-text")).to_contain_text("Distance from the plane")
    page.locator(".panels").get_by_role("link", name="Playground").click()
    expect_values(page, ShapeRecipe("random", 30, extra=20))
    expect(page.get_by_text("Choose another measure to paint")).to_be_visible()


def test_a_choice_and_play_move_a_lesson_and_the_paper_opens_in_the_linked_views(page):
    visit(page, "learn/cases")
    pick(page, "versicolor, virginica")
    expect(page.get_by_text("No plane separates this pair")).to_be_visible()
    page.wait_for_function(f"{PLOTS}[0].data[0].marker.opacity < 1")  # setosa has faded
    page.locator("a.next").click()
    slider(page, "each mean").press("End")
    slider(page, "each mean").press("ArrowLeft")
    page.wait_for_url("**/learn/cases/2?m=98")
    page.get_by_role("button", name="Play").click()
    page.wait_for_url("**/learn/cases/2?m=99")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.wait_for_function(f"{PLOTS}[1].data.at(-1).x[0] < -2")

    page.get_by_role("link", name="The paper").click()
    page.get_by_role("link", name="5", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(PRESETS["5"].title)
    page.get_by_role("link", name="Brush it").first.click()
    first = page.locator(".linked-views .frame").first
    expect(first.locator(".xtitle")).to_contain_text("F3")
    expect(first.locator(".ytitle")).to_contain_text("L3")
    expect(page.get_by_text("not understood")).to_have_count(0)
