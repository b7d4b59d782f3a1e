"""What people do on the page, for the browser tests."""

from contextlib import contextmanager

from playwright.sync_api import expect

VIEWPORT = {"width": 1280, "height": 720}
# WebGL in software, and none of the work that only a visible browser needs.
CHROMIUM_FLAGS = [
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",
    "--disable-gpu-rasterization",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI",
]


def upload(page, path):
    """Chooses a file, and waits until it is measured."""
    start_upload(page, path)
    expect(page.locator(".chip.current")).to_contain_text(path.name)
    expect(page.locator("#reading")).to_contain_text("rows")


def start_upload(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(path)


def choose(page, control_id, option):
    """In a dropdown."""
    page.locator(f"#{control_id}").click()
    page.locator(".dash-dropdown-content").get_by_text(option).first.click()


def in_view(page, element_id):
    """Plots and grids are drawn only there. One that is drawn takes its placeholder's id."""
    page.locator(f"#{element_id}").evaluate("element => element.scrollIntoView({block: 'nearest'})")


def traces(page, graph_id):
    """A plot's data, once it has been brought into view and drawn."""
    in_view(page, graph_id)
    plot = f"document.querySelector('#{graph_id} .js-plotly-plot')"
    page.wait_for_function(f"{plot}?.data?.length > 0 && separatrix.isUpToDate({plot})")
    return page.evaluate(f"JSON.parse(JSON.stringify({plot}.data))")


def brush(page, graph_id, start=(0.3, 0.2), end=(0.7, 0.8)):
    """Drags between two places, given as shares of the plot's width and height."""
    traces(page, graph_id)
    area = page.locator(f"#{graph_id} .nsewdrag").first
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    page.mouse.move(box["x"] + start[0] * box["width"], box["y"] + start[1] * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + end[0] * box["width"], box["y"] + end[1] * box["height"], steps=4)
    page.mouse.up()


def selected_count(page):
    """Waits for a selection, since the count is first empty and then that of all problems."""
    expect(page.locator("#selection-count")).to_contain_text("selected")
    return int(page.locator("#selection-count").text_content().split()[0].replace(",", ""))


@contextmanager
def answers(page):
    """Gives a list that afterwards holds each callback's answer, as the ids of its outputs and its bytes."""
    responses, found = [], []

    def note(response):
        if "_dash-update-component" in response.url and response.status == 200:
            responses.append(response)

    page.on("response", note)
    yield found
    page.remove_listener("response", note)
    found += [(set(each.json().get("response", ())), len(each.body())) for each in responses]
