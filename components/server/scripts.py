"""How the page's scripts reach the browser: joined, compressed, the large ones apart, none from outside."""

import gzip
import re
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zlib import crc32

import brotli
from dash import Dash
from flask import Flask, Response, abort, request
from flask_compress import Compress

from ...core.base.version import VERSION
from ..figures.script import TRACE_TYPES, lean_script, plotly_script
from .guards import MEDIA_TYPES

ASSETS = Path(__file__).parents[2] / "assets"
# Browsers keep scripts for a year, so each name holds whatever its content follows from.
YEAR_SECONDS = 365 * 24 * 3600
WHOLE_PLOTLY = f"plotly-{version('plotly')}-{VERSION}.js"
LEAN_PLOTLY = f"{'-'.join(TRACE_TYPES)}-{WHOLE_PLOTLY}"
# Chromium then compiles all of it on another thread while it arrives, and not piecemeal on the page's own.
COMPILE_AHEAD = "//# allFunctionsCalledOnLoad\n"
# Higher levels take seconds, and save a tenth.
BROTLI_LEVEL = 5
# Dash puts these in every page. The first is for browsers too old for ours, and the grid is loaded when seen.
LEFT_OUT = re.compile(r'<script src="[^"]*/(deps/polyfill|dash_table/|dash_ag_grid/)[^"]*"></script>')
GRID = re.compile(r'src="([^"]*/dash_ag_grid/[^"]*)"')
OUR_SCRIPTS = re.compile(r'(<script src="[^"]*/assets/[^"/]*"></script>\s*)+')


class LeanDash(Dash):
    """Joins the assets into one script and one sheet, and names the large scripts for assets/lazy.js."""

    def interpolate_index(self, **parts: Any) -> str:  # type: ignore[override]
        folder = f"{self.config.requests_pathname_prefix}scripts/"
        [grid] = GRID.findall(parts["scripts"])
        scripts = LEFT_OUT.sub("", parts["scripts"]).replace("</script>\n<script>", "")
        parts["scripts"] = OUR_SCRIPTS.sub(f'<script src="{folder}{_joined_name(".js")}"></script>', scripts)
        parts["css"] = f'<link rel="stylesheet" href="{folder}{_joined_name(".css")}">'
        page = super().interpolate_index(**parts)  # type: ignore[no-untyped-call]
        large = {"plotly": folder + LEAN_PLOTLY, "whole-plotly": folder + WHOLE_PLOTLY, "grid": grid}
        named = "".join(f' data-{name}="{address}"' for name, address in large.items())
        return str(page).replace("<body", "<body" + named, 1)


def deliver(app: Dash) -> None:
    server: Flask = app.server
    # Browsers accept Brotli only from localhost and over HTTPS.
    server.config.update(
        COMPRESS_ALGORITHM=["br", "gzip"], COMPRESS_ALGORITHM_STREAMING=["br"], COMPRESS_BR_LEVEL=BROTLI_LEVEL
    )
    Compress(server)
    contents: dict[str, Callable[[], bytes]] = {
        LEAN_PLOTLY: _lean_plotly,
        WHOLE_PLOTLY: lambda: plotly_script().encode(),
        _joined_name(".js"): lambda: _joined(".js"),
        _joined_name(".css"): lambda: _joined(".css"),
    }

    @server.get(f"{app.config.routes_pathname_prefix}scripts/<name>")
    def script(name: str) -> Response:
        if name not in contents:
            abort(404)
        response = Response(contents[name](), mimetype=MEDIA_TYPES[Path(name).suffix])
        response.cache_control.max_age, response.cache_control.immutable = YEAR_SECONDS, True
        return response

    @server.after_request
    def compress_once(response: Response) -> Response:
        """What lasts a year, as Dash's own scripts do too, is not compressed anew for each visitor."""
        encoding = request.accept_encodings.best_match(["br", "gzip"])
        if encoding and response.cache_control.max_age == YEAR_SECONDS:
            response.set_data(_compressed(response.get_data(), encoding))
            response.content_encoding = encoding
        return response


def pack_plotly() -> None:
    """Spares the first visitor the wait."""
    _compressed(_lean_plotly(), "br")


@lru_cache(maxsize=64)
def _compressed(content: bytes, encoding: str) -> bytes:
    return brotli.compress(content, quality=BROTLI_LEVEL) if encoding == "br" else gzip.compress(content, 6)


@cache
def _lean_plotly() -> bytes:
    return (COMPILE_AHEAD + lean_script(plotly_script())).encode()


@cache
def _joined(suffix: str) -> bytes:
    return b"\n".join(file.read_bytes() for file in sorted(ASSETS.glob(f"*{suffix}")))


def _joined_name(suffix: str) -> str:
    return f"separatrix-{crc32(_joined(suffix)):08x}{suffix}"
