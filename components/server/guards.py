"""Who may talk to the server, and what it may say back."""

import logging
import mimetypes
import socket
from urllib.parse import urlsplit

import psutil
from dash import set_props
from flask import Flask, Response, abort, request

from ...core.base.errors import InputError
from ...core.reading.choices import MEGABYTE
from .address import MESSAGE
from .config import LOOPBACK, Config

# Of anything but an upload. The largest honest request is a brush over many thousands of points.
LARGEST_REQUEST = 16 * MEGABYTE
HEADERS = {
    "Content-Security-Policy": "connect-src 'self'; img-src 'self' data: blob:; frame-ancestors 'self'",
    # The address holds the tokens of uploads.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# Python takes these from the Windows registry, where other programs may have left text/plain. With nosniff, a
# browser then refuses the scripts and the page stays blank.
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".png": "image/png"}


def guard(server: Flask, config: Config) -> None:
    named = {name.lower() for name in config.allow_host}
    own = named | _own_names(config.host)
    server.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
    for suffix, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)

    @server.before_request
    def refuse_foreigners() -> None:
        if _parts(f"//{request.host}")[0] not in own:
            abort(400, "This server does not answer to that name; start it with --allow-host NAME.")
        if request.origin is not None:
            name, address = _parts(request.origin)
            if address != request.host.lower() and name not in named:
                abort(403, "Requests from other sites are refused.")

    @server.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response


def report_error(error: Exception) -> None:
    """What a failing callback puts on the page: never a traceback or a path."""
    if isinstance(error, InputError):
        set_props(MESSAGE, {"children": str(error)})
    else:
        logging.getLogger(__name__).error("A callback failed", exc_info=error)
        set_props(MESSAGE, {"children": "Something went wrong; the server's log has the details."})


def _parts(url: str) -> tuple[str | None, str]:
    """The host's name, and its name with the port."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return None, ""
    return parts.hostname, parts.netloc.lower()


def _own_names(host: str) -> set[str]:
    names = {*LOOPBACK, host.lower()}
    if host in ("0.0.0.0", "::"):
        machine = socket.gethostname().lower()
        interfaces = psutil.net_if_addrs().values()
        names |= {machine, f"{machine}.local"} | {each.address for found in interfaces for each in found}
    return names
