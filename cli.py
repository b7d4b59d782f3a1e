"""The `separatrix` command."""

from importlib import import_module
from typing import Any

import click

from .core.errors import InputError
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


@click.group(cls=Separatrix)
@click.version_option(VERSION)
def main() -> None:
    """How hard is your classification problem, why, and which classifier is enough?"""
