"""`separatrix serve`: the dashboard. Each flag can also be set as SEPARATRIX_<NAME> in the environment."""

import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ..components.server.config import Config
from .options import Command, limit_options

ENVIRONMENT_PREFIX = "SEPARATRIX"
_POSITIVE = click.FloatRange(min=0, max=1e9, min_open=True)
_COUNT = click.IntRange(min=1)


def _prefix(_context: click.Context, _option: click.Parameter, given: str) -> str:
    if not re.fullmatch(r"[\w/.~-]*", given, re.ASCII):
        raise click.BadParameter("give a path of letters, digits and dashes, such as /separatrix/.")
    return re.sub("/+", "/", f"/{given}/")


def _setting(name: str, kind: Any, meaning: str, **more: Any) -> Callable[[Command], Command]:
    default = getattr(Config(), name)
    return click.option(f"--{name.replace('_', '-')}", type=kind, default=default, help=meaning, **more)


_SETTINGS = (
    _setting("host", str, "The address to listen on; 0.0.0.0 lets other machines in."),
    _setting("allow_host", str, "A further name by which the server is reached.", multiple=True),
    _setting("prefix", str, "The path below which to serve, behind a proxy.", callback=_prefix),
    _setting("cache_dir", click.Path(file_okay=False, path_type=Path), "Where uploads are kept."),
    _setting("keep_hours", _POSITIVE, "How long an upload and its results are kept."),
    _setting("cache_megabytes", _COUNT, "The most to keep; the oldest goes first."),
    _setting("workers", _COUNT, "Jobs that run at once; they share the cores."),
    _setting("queue_size", click.IntRange(0, 500), "Jobs that may wait."),
    _setting("job_minutes", _POSITIVE, "A job's time limit."),
    _setting("job_megabytes", _COUNT, "A job's memory limit."),
    _setting("sample_rows", click.IntRange(min=10), "Larger pairs are sampled, until the user asks for all."),
    _setting("embedding", str, "A sentence model that visitors may use, or none.", multiple=True),
)


def server_options(command: Command) -> Command:
    """Pass `config` to the command."""

    @wraps(command)
    def with_config(**given: Any) -> Any:
        settings = {name: given.pop(name) for name in Config.__dataclass_fields__}
        return command(config=Config(**settings), **given)

    decorated = limit_options(with_config)
    for option in reversed(_SETTINGS):
        decorated = option(decorated)
    return decorated


@click.command("serve", context_settings={"auto_envvar_prefix": ENVIRONMENT_PREFIX, "show_default": True})
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8050, or a free one if that is taken]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@server_options
def command(file: Path | None, port: int | None, no_browser: bool, config: Config) -> None:
    """Open the dashboard, on FILE if one is given.

    Every option can also be set in the environment: --keep-hours as SEPARATRIX_KEEP_HOURS.
    """
    click.echo(
        "Starting. The very first start also compiles the kernels, which takes a little longer.", err=True
    )
    from .. import app

    app.serve(config, port, file, open_browser=not no_browser)
