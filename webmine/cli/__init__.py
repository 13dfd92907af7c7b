"""The command line: each command parses, calls the Python function of the same name, and prints."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from webmine import COMMANDS, __version__
from webmine.errors import WebmineError


class Commands(click.Group):
    """Loads a command's module when it is called, and shows users' errors without a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return getattr(import_module(f"webmine.cli.{COMMANDS[name]}"), name) if name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # Data is UTF-8 in any locale, and a terminal shows what it can.
            sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace", newline="")
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has gone.
        except (WebmineError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands)
@click.version_option(__version__, prog_name="webmine")
def main() -> None:
    """Find which words and phrases can stand for each other, and prove how."""
