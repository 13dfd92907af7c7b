"""The `show` command."""

import sys

import click

import webmine

ON_A_TERMINAL = 5  # alternations of each relation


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
def show(session: str, phrase: str, alternative: str | None, limit: int | None, unconfirmed: bool) -> None:
    """Show a phrase's alternations, with their evidence.

    With ALTERNATIVE, show all the evidence on that pair: every template, zeros included, and every stored quote.

    \b
    Examples:
      webmine show run.db "corn syrup"
      webmine show run.db espresso coffee
    """
    if sys.stdout.isatty():
        from webmine.cli.profile_drawing import draw_pair, draw_phrase

        profile = webmine.show(session, phrase, alternative, limit=limit or ON_A_TERMINAL, unconfirmed=unconfirmed)
        draw_phrase(profile) if alternative is None else draw_pair(profile.findings[0])
    else:
        from webmine.cli.profile_tables import print_pair, print_phrase

        profile = webmine.show(session, phrase, alternative, limit=limit, unconfirmed=unconfirmed)
        print_phrase(profile) if alternative is None else print_pair(profile.findings[0])
