"""The pages in a real browser: bytes, the time to open them, and the time to show a brush.

    .venv/bin/python benchmarks/pages.py [--against FOLDER] [--runs 5]

FOLDER holds another checkout, named separatrix. Its server and this one's take turns in the same run.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import requests
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from browsing import CHROMIUM_FLAGS, VIEWPORT
from serving import running_server

# A plot is usable once it has been drawn, a frame has shown it, and the page has taken the next task.
WATCH = """
window.shown = (test) => new Promise((done) => {
  const look = () => requestAnimationFrame(() => setTimeout(() => (test() ? settle() : look())));
  const settle = () => requestAnimationFrame(() => setTimeout(() => done(performance.now())));
  look();
});
window.plotOf = (id) => document.querySelector(`#${id} .js-plotly-plot`);
window.isDrawn = (id) => plotOf(id)?.querySelector(".legend .traces") && plotOf(id)._fullData.length > 3;
const ids = location.pathname.endsWith("explore") ? ["pair-plot", "matrix-plot"] : ["overview-map"];
window.opened = Promise.all([shown(() => ids.some(isDrawn)), shown(() => ids.every(isDrawn))]);
"""
BYTES = """performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"""
AWAIT_BRUSH = """() => {
  const count = () => plotOf("matrix-plot")._fullData.flatMap((each) => each.selectedpoints ?? []).length;
  const before = count();
  window.brushed = new Promise((done) => {
    const time = async ({ timeStamp }) => done((await shown(() => count() !== before)) - timeStamp);
    addEventListener("mouseup", time, { capture: true, once: true });
  });
}"""


def visit(browser, url, figures):
    """Each page is opened by a browser that has nothing cached."""
    for name, path in (("Overview", ""), ("Explore", "explore")):
        with browser.new_context(viewport=VIEWPORT) as context:
            page = context.new_page()
            page.add_init_script(WATCH)
            page.goto(url + path, wait_until="commit")
            first, every = page.evaluate("opened")
            figures[f"{name}, first usable plot, s"].append(first / 1000)
            page.wait_for_timeout(1500)
            figures[f"{name}, MB for the first screen"].append(page.evaluate(BYTES) / 1e6)
            if path:
                figures[f"{name}, both plots in view, s"].append(every / 1000)
                figures["A brush in both plots, s"] += [brush(page, 0.1 * at) for at in (3, 5, 7)]
        wait_until_idle(url)


def brush(page, share):
    box = page.locator("#pair-plot .nsewdrag").bounding_box()
    page.evaluate(AWAIT_BRUSH)
    page.mouse.move(box["x"] + (1 - share) * box["width"], box["y"] + 0.6 * share * box["height"] - 30)
    page.mouse.down()
    page.mouse.move(box["x"] + 5, box["y"] + 0.9 * box["height"], steps=4)
    page.wait_for_timeout(400)
    page.mouse.up()
    took = page.evaluate("brushed") / 1000
    page.wait_for_timeout(1000)
    return took


def wait_until_idle(url):
    while requests.get(url + "health", timeout=60).json()["jobs"]:
        time.sleep(0.2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    sides = {"this": {}} | ({"other": {"PYTHONPATH": str(arguments.against)}} if arguments.against else {})
    figures = {side: defaultdict(list) for side in sides}
    with ExitStack() as stack:
        urls = {}
        for side, environment in sides.items():
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            urls[side] = stack.enter_context(running_server(folder, **environment)).url
        chromium = stack.enter_context(sync_playwright()).chromium
        browser = chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        # The first run only warms the servers.
        for run in range(arguments.runs + 1):
            for side, url in urls.items():
                visit(browser, url, figures[side] if run else defaultdict(list))
    for what in figures["this"]:
        ours, *other = (statistics.median(found[what]) for found in figures.values())
        print(f"{what}: {ours:.2f}" + "".join(f" against {each:.2f} ({ours / each:.2f} ×)" for each in other))


if __name__ == "__main__":
    main()
