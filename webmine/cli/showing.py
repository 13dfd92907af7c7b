"""The `show` command."""

import sys
from importlib import import_module
from types import ModuleType

import click

import webmine

ON_A_TERMINAL = 5  # alternations of each relation


def printer(drawn: bool) -> ModuleType:
    """Two modules have the same functions, for a terminal and for a pipe. Only the first loads rich."""
    return import_module("webmine.cli.profile_drawing" if drawn else "webmine.cli.profile_tables")


@click.command()
@click.argument("session", type=click.Path())
@click.argument("phrase")
@click.argument("alternative", required=False)
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Alternations of each relation. [default: {ON_A_TERMINAL} on a terminal, all in a pipe]",
)
@click.option("--unconfirmed", is_flag=True, help="Add the candidates that the evidence did not bear out.")
@click.option("--text", is_flag=True, help="Write what a terminal would show, also in a pipe.")
def show(session: str, phrase: str, alternative: str | None, limit: int | None, unconfirmed: bool, text: bool) -> None:
    """Show a phrase's alternations, with their evidence.

    With ALTERNATIVE, show all the evidence on that pair: every template, zeros included, and every stored quote.
    A PHRASE with the slots X and Y is a frame, and is shown with its fillers and the frames that can stand for it.

    \b
    Examples:
      webmine show run.db "corn syrup"
      webmine show run.db espresso coffee
      webmine show run.db "X wrote Y"
    """
    drawn = text or sys.stdout.isatty()
    limit = limit or (ON_A_TERMINAL if drawn else None)
    profile = webmine.show(session, phrase, alternative, limit=limit, unconfirmed=unconfirmed)
    view = printer(drawn)
    if profile.frame:
        view.print_frame(profile.frame)
    elif alternative is None:
        view.print_phrase(profile)
    else:
        view.print_pair(profile.findings[0])
