"""Builds the dashboard. `python app.py` serves it."""

import sys
import threading
import webbrowser
from importlib.metadata import entry_points
from pathlib import Path

from dash import Dash

from separatrix.components.pages import shell
from separatrix.components.pages.compare import page as compare
from separatrix.components.pages.data import page as data
from separatrix.components.pages.explore import page as explore
from separatrix.components.pages.learn import page as learn
from separatrix.components.pages.model import page as model
from separatrix.components.pages.overview import page as overview
from separatrix.components.pages.why import page as why
from separatrix.components.server import serving
from separatrix.components.server.config import Config
from separatrix.components.server.guards import guard, report_error
from separatrix.components.server.index import index_page
from separatrix.components.server.manager import QueuedManager
from separatrix.components.server.queue import Queue
from separatrix.components.server.routes import routes
from separatrix.components.server.scripts import LeanDash, deliver, pack_plotly
from separatrix.components.server.store import Store, sole_use
from separatrix.components.server.view import prepare_opening
from separatrix.core.base.processes import preload

PAGES = (overview.PAGE, explore.PAGE, compare.PAGE, why.PAGE, model.PAGE, data.PAGE, learn.PAGE)


def create_app(queue: Queue) -> Dash:
    config = queue.store.config
    app = LeanDash(
        "separatrix",
        title="Separatrix",
        update_title=None,
        assets_folder=str(Path(__file__).parent / "assets"),
        url_base_pathname=config.prefix,
        index_string=index_page(config),
        background_callback_manager=QueuedManager(queue),
        suppress_callback_exceptions=True,
        on_error=report_error,
        add_log_handler=False,
        enable_mcp=False,
    )
    guard(app.server, config)
    deliver(app)
    app.server.register_blueprint(routes(queue))
    app.layout = shell.layout(queue)
    shell.register(app, queue, PAGES)
    for page in PAGES:
        page.register(app, queue)
    return app


def serve(config: Config, port: int | None, file: Path | None, open_browser: bool) -> None:
    with serving.listen(config.host, port) as listener, sole_use(config.cache_dir):
        preload("separatrix.app", "separatrix.components.server.preload")
        threading.Thread(target=pack_plotly, daemon=True).start()
        store = Store(config)
        store.tidy()
        url = serving.url_of(listener, config.prefix)
        if file:
            with file.open("rb") as stream:
                url += f"?data={store.add(file.name, stream, file.stat().st_size).token}"
        queue = Queue(store)
        queue.warm_up()
        app = create_app(queue)
        prepare_opening(queue, is_expected=open_browser and not file)
        print(f"Separatrix is at {url} (Ctrl-C stops it)", file=sys.stderr, flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        serving.run(app.server, listener, queue)


if __name__ == "__main__":
    # The installed command reads the flags; it lies above this module, so it is not imported.
    entry_points(group="console_scripts")["separatrix"].load()(["serve", *sys.argv[1:]])
