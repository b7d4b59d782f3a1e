"""The `separatrix` command."""

import errno
import io
import sys
from importlib import import_module
from typing import Any

import click

from ..core.base.errors import InputError
from ..core.base.files import is_closed_pipe
from ..core.base.version import VERSION
from ..core.base.wording import with_flags
from .options import INTERRUPTED

# Each is a module of this package with a `command`; they import the heavy modules late.
SUBCOMMANDS = ("compare", "diagnose", "measure", "reference", "report", "serve")


class Separatrix(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                _write_any_text(stream)
        return super().main(*arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        command: click.Command = import_module(f".{cmd_name}", __package__).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt as interrupt:
            click.echo(" ".join(["Interrupted.", *getattr(interrupt, "__notes__", [])]), err=True)
            raise click.exceptions.Exit(INTERRUPTED) from None
        except InputError as error:
            raise click.ClickException(with_flags(str(error), error.settings)) from error
        except OSError as error:
            if is_closed_pipe(error):
                raise BrokenPipeError(errno.EPIPE, "Broken pipe") from error  # click ends quietly on this
            raise


def _write_any_text(stream: io.TextIOWrapper) -> None:
    """A pipe gets the bytes that --output would write. Windows would use its own code page and line ends."""
    if stream.isatty():
        stream.reconfigure(errors="backslashreplace")
    else:
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


@click.group(cls=Separatrix, invoke_without_command=True)
@click.version_option(VERSION)
@click.pass_context
def main(context: click.Context) -> None:
    """How hard is your classification problem, why, and which classifier is enough?

    Without a command, opens the dashboard.
    """
    if context.invoked_subcommand is None:
        from .serve import command as serve

        with serve.make_context("serve", [], parent=context) as plain:
            serve.invoke(plain)
