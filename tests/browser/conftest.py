import os
import shutil
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from browsing import CHROMIUM_FLAGS, VIEWPORT
from playwright.sync_api import Error, expect, sync_playwright
from serving import running_server

PATIENCE_MS = 1000 * int(os.environ.get("BROWSER_PATIENCE", "120"))
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        on_path = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
        # Then Playwright's own, and the Chrome or Edge that Windows and macOS keep off the PATH.
        ways = [{"executable_path": path} for path in (*on_path, playwright.chromium.executable_path)]
        failures = []
        for way in [*ways, {"channel": "chrome"}, {"channel": "msedge"}]:
            try:
                launched = playwright.chromium.launch(**way, args=CHROMIUM_FLAGS)
                break
            except Error as error:
                failures.append(error)
        else:
            reason = f"no Chromium, Chrome or Edge starts; try `playwright install chromium` ({failures[0]})"
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        yield launched


@pytest.fixture(scope="session")
def faults():
    """The console errors, and the requests to other machines, of the test that is running."""
    return []


@pytest.fixture(scope="session")
def open_page(browser, server, faults):
    def note_request(request):
        address = urlsplit(request.url)
        if address.scheme not in ("data", "blob", "file") and address.hostname != "127.0.0.1":
            faults.append(f"request to {request.url}")

    def open_in_new_context(**options):
        context = browser.new_context(**{"base_url": server.url, "viewport": VIEWPORT} | options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", note_request)
        context.on("console", lambda message: message.type == "error" and faults.append(message.text))
        context.on("weberror", lambda error: faults.append(error.error.stack))
        return context.new_page()

    return open_in_new_context


@pytest.fixture(autouse=True)
def _no_faults(server, faults):
    faults.clear()
    logged = len(server.log.read_text("utf-8"))
    yield
    assert faults == []
    assert "Traceback" not in server.log.read_text("utf-8")[logged:]


@pytest.fixture
def new_page(open_page):
    """Opens pages that share nothing. Each has to compile the scripts anew, so prefer `page`."""
    pages = []

    def open_for_this_test(**options):
        pages.append(open_page(**options))
        return pages[-1]

    yield open_for_this_test
    for each in pages:
        each.context.close()


@pytest.fixture(scope="session")
def kept_tab():
    return SimpleNamespace(page=None)


@pytest.fixture
def page(kept_tab, open_page):
    """One tab for all tests: half of a first load is compiling Plotly and AG Grid, which a tab does once.

    The app keeps its state in the address, but for Explore's brush, so leaving the page forgets the test.
    """
    if kept_tab.page is None or kept_tab.page.is_closed():
        kept_tab.page = open_page()
    yield (page := kept_tab.page)
    if not page.is_closed():
        page.evaluate("() => { try { sessionStorage.clear() } catch {} }")
        page.goto("about:blank")
        page.unroute_all()
        page.emulate_media(color_scheme="light")
        page.set_viewport_size(VIEWPORT)
