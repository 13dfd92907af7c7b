"""The `expand`, `suggest` and `tree` commands."""

import sys
from typing import Any

import click

import webmine
from webmine.cli.connecting import source_options
from webmine.cli.output import note, print_table

CHILDREN = 12  # of each concept, on a terminal
POSITIVE = click.IntRange(min=1)


@click.command()
@click.argument("session", type=click.Path())
@click.argument("members", metavar="MEMBER...", nargs=-1, required=True)
@click.option("--limit", type=POSITIVE, default=20, show_default=True, metavar="N", help="New members to list.")
def expand(session: str, members: tuple[str, ...], limit: int) -> None:
    """List more members of the same set, the likeliest first.

    \b
    Example:
      webmine expand run.db Boston Chicago "San Diego"
    """
    found = webmine.expand(session, members, limit=limit)
    columns = ("member", "score", "sibling", "quote", "title", "url")[: 4 if sys.stdout.isatty() else None]
    print_table(columns, (member[: len(columns)] for member in found))


@click.command()
@click.argument("session", type=click.Path())
@click.argument("sentence")
@click.option("--limit", type=POSITIVE, default=10, show_default=True, metavar="N", help="Replacements to list.")
@click.option(
    "--max-queries",
    type=click.IntRange(min=0),
    metavar="N",
    help="Ask a search service at most this many queries; 0 asks no source. [default: 24, and none of a paid one]",
)
@source_options
def suggest(session: str, sentence: str, **settings: Any) -> None:
    """Rank replacements for the phrase in square brackets by how they fit the sentence.

    \b
    Example:
      webmine suggest run.db "It was a [hard] task"
    """
    suggestions = webmine.suggest(session, sentence, **settings)
    print_table(("replacement", "score", "relation", "sentence", "attested", "hits"), suggestions)
    if not suggestions:
        note("No replacement was found.")
    if suggestions.stopped:
        note(f"The ranking lacks some of the source's counts, as {suggestions.stopped}")


@click.command()
@click.argument("session", type=click.Path())
@click.argument("phrase")
@click.option("--depth", type=POSITIVE, default=1, show_default=True, metavar="N", help="Levels below the phrase.")
@click.option(
    "--limit",
    type=POSITIVE,
    metavar="N",
    help=f"Children of each concept. [default: {CHILDREN} on a terminal, all in a pipe]",
)
def tree(session: str, phrase: str, depth: int, limit: int | None) -> None:
    """Show a phrase's place in the taxonomy, for each of its senses.

    In a pipe, write a row for each edge, with a quote.

    \b
    Example:
      webmine tree run.db cheese --depth 2
    """
    drawn = sys.stdout.isatty()
    graph = webmine.tree(session, phrase, depth=depth, limit=limit or (CHILDREN if drawn else None))
    if drawn:
        from webmine.cli.tree_drawing import draw_tree

        draw_tree(graph, depth)
    else:
        rows = ((narrower, broader, *edge.values()) for broader, narrower, edge in graph.edges(data=True))
        print_table(("narrower", "broader", "score", "quote", "title", "url"), rows)
    if not graph:
        note(f"{phrase!r} is not in the taxonomy, which holds only the surest pairs. `webmine show` has the others.")
