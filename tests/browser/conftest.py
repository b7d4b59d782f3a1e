import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import running_server

PATIENCE_MS = 120_000
# WebGL in software, and none of the work that only a visible browser needs.
CHROMIUM_FLAGS = [
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",
    "--disable-gpu-rasterization",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI",
]
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        found = [shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome")]
        path = next(filter(None, found), playwright.chromium.executable_path)
        if not shutil.which(path):
            (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium; `make browser` installs one")
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture
def new_page(browser, server):
    """Opens pages that share nothing. A console error or a request to another machine fails the test."""
    contexts, faults = [], []

    def note_request(request):
        address = urlsplit(request.url)
        if address.scheme not in ("data", "blob", "file") and address.hostname != "127.0.0.1":
            faults.append(f"request to {request.url}")

    def open_page(**options):
        context = browser.new_context(
            **{"base_url": server.url, "viewport": {"width": 1280, "height": 720}} | options
        )
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", note_request)
        context.on("console", lambda message: message.type == "error" and faults.append(message.text))
        context.on("weberror", lambda error: faults.append(error.error.stack))
        contexts.append(context)
        return context.new_page()

    logged = len(server.log.read_text())
    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
    assert "Traceback" not in server.log.read_text()[logged:]


@pytest.fixture
def page(new_page):
    return new_page()
