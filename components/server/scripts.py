"""How the page's scripts reach the browser: compressed, and the large ones apart. None comes from outside."""

import gzip
import re
import sqlite3
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from typing import Any

import brotli
from dash import Dash
from diskcache import Cache
from flask import Flask, Response, request
from flask_compress import Compress
from platformdirs import user_cache_path

from ...core.base.version import VERSION
from ..figures.script import plotly_script

PLOTLY = f"plotly-{version('plotly')}-{VERSION}.js"
# Chromium then compiles all of it on another thread while it arrives, and not piecemeal on the page's own.
COMPILE_AHEAD = b"//# allFunctionsCalledOnLoad\n"
YEAR_SECONDS = 365 * 24 * 3600
# Dash puts these in every page. The first is for browsers too old for ours, and the grid is loaded when seen.
LEFT_OUT = re.compile(r'<script src="[^"]*/(deps/polyfill|dash_table/|dash_ag_grid/)[^"]*"></script>')
GRID = re.compile(r'src="([^"]*/dash_ag_grid/[^"]*)"')

# Plotly's script by its encoding, once `pack_plotly` is done.
_packed: dict[str, bytes] = {}


class LeanDash(Dash):
    """Names the large scripts in the body's data, for assets/lazy.js."""

    def interpolate_index(self, **parts: Any) -> str:  # type: ignore[override]
        [grid] = GRID.findall(parts["scripts"])
        parts["scripts"] = LEFT_OUT.sub("", parts["scripts"])
        page = super().interpolate_index(**parts)  # type: ignore[no-untyped-call]
        plotly = self.config.requests_pathname_prefix + PLOTLY
        return str(page).replace("<body", f'<body data-plotly="{plotly}" data-grid="{grid}"', 1)


def deliver(app: Dash) -> None:
    server: Flask = app.server
    # Browsers accept Brotli only from localhost and over HTTPS.
    server.config.update(
        COMPRESS_ALGORITHM=["br", "gzip"], COMPRESS_ALGORITHM_STREAMING=["br"], COMPRESS_BR_LEVEL=5
    )
    Compress(server)

    @server.get(app.config.routes_pathname_prefix + PLOTLY)
    def plotly() -> Response:
        encoding = request.accept_encodings.best_match([*_packed, "gzip"])
        body = (_packed.get(encoding) or _gzipped()) if encoding else _plotly()
        response = Response(body, mimetype="text/javascript")
        if encoding:
            response.content_encoding = encoding
        response.vary.add("Accept-Encoding")
        response.cache_control.max_age, response.cache_control.immutable = YEAR_SECONDS, True
        return response


def pack_plotly() -> None:
    """The tightest packing takes ten seconds, so it is kept for all of this user's servers."""
    with suppress(OSError, sqlite3.Error), Cache(user_cache_path("separatrix-scripts")) as kept:
        _packed["br"] = kept.get(PLOTLY) or brotli.compress(_plotly(), lgwin=24)
        kept.add(PLOTLY, _packed["br"])


@cache
def _gzipped() -> bytes:
    return gzip.compress(_plotly(), 6)


def _plotly() -> bytes:
    return COMPILE_AHEAD + plotly_script().encode()
