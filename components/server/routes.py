"""The routes beside Dash's own: uploads and their files, health and the manual."""

import io
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, render_template_string, request, send_file, send_from_directory
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from ...core.base.errors import InputError
from ...core.base.version import VERSION
from .queue import Queue
from .store import GONE

DOCS = Path(__file__).parents[2] / "docs"
MANUAL_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Separatrix manual</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="../assets/logo.svg"><link rel="stylesheet" href="../assets/base.css">
<body><main class="manual"><nav><a href="../">Separatrix</a> · <a href="README.md">Manual</a></nav>
{{ body | safe }}</main></body></html>"""


def routes(queue: Queue) -> Blueprint:
    config = queue.store.config
    blueprint = Blueprint("separatrix", __name__, url_prefix=config.prefix)
    markdown = MarkdownIt("commonmark").enable("table").use(anchors_plugin, max_level=4)

    @blueprint.post("/upload")
    def upload() -> tuple[dict[str, str], int]:
        size = request.content_length or 0
        request.max_content_length = size + 1  # The store applies the limit, and names it.
        try:
            stored = queue.store.add(request.args.get("name", ""), request.stream, size)
        except InputError as error:
            advice = " The server's owner can raise it." if error.settings else ""
            return {"error": f"{error}{advice}"}, 413
        return {"token": stored.token}, 201

    @blueprint.get("/file/<token>")
    def file(token: str) -> Any:
        if (stored := queue.store.find(token)) is None:
            abort(404, GONE)
        source = queue.store.source(stored)
        content = source if isinstance(source, Path) else io.BytesIO(source)
        return send_file(content, "application/octet-stream", True, stored.file_name, etag=False)

    @blueprint.get("/health")
    def health() -> dict[str, Any]:
        return {"status": "ok", "version": VERSION, "jobs": len(queue)}

    @blueprint.get("/docs/<name>")
    def manual(name: str) -> Any:
        if not name.endswith(".md"):
            return send_from_directory(DOCS, name)
        pages = {page.name: page for page in DOCS.iterdir()}
        if name not in pages:
            abort(404)
        return render_template_string(MANUAL_PAGE, body=markdown.render(pages[name].read_text("utf-8")))

    return blueprint
