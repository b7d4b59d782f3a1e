"""The `separatrix` command."""

from importlib import import_module
from pathlib import Path
from typing import Any

import click

from .components.commands.server_options import ENVIRONMENT_PREFIX, server_options
from .core.errors import InputError
from .core.jobs.config import Config
from .core.version import VERSION

# Each is a module of components.commands with a `command`; they import the heavy modules late.
SUBCOMMANDS = ("compare", "measure", "reference", "report")


class Separatrix(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*super().list_commands(ctx), *SUBCOMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return super().get_command(ctx, cmd_name)
        command: click.Command = import_module(f".components.commands.{cmd_name}", __package__).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Separatrix, invoke_without_command=True)
@click.version_option(VERSION)
@click.pass_context
def main(context: click.Context) -> None:
    """How hard is your classification problem, why, and which classifier is enough?

    Without a command, opens the dashboard.
    """
    if context.invoked_subcommand is None:
        with serve.make_context("serve", [], parent=context) as plain:
            serve.invoke(plain)


@main.command(context_settings={"auto_envvar_prefix": ENVIRONMENT_PREFIX, "show_default": True})
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8050, or a free one if that is taken]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@server_options
def serve(file: Path | None, port: int | None, no_browser: bool, config: Config) -> None:
    """Open the dashboard, on FILE if one is given.

    Every option can also be set in the environment: --keep-hours as SEPARATRIX_KEEP_HOURS.
    """
    click.echo(
        "Starting. The very first start also compiles the kernels, which takes a little longer.", err=True
    )
    from . import app

    app.serve(config, port, file, open_browser=not no_browser)
