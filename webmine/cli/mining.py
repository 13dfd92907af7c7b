"""The `mine` command."""

from typing import Any

import click

import webmine
from webmine.cli.connecting import connection_options
from webmine.cli.crawling import found, templates_option
from webmine.cli.output import note, progress_display
from webmine.cli.reading import read_options


@click.command()
@click.argument("session")
@click.argument("more", metavar="", nargs=-1)
@click.option("--source", metavar="SOURCE...", multiple=True, help="An index, or files, folders and URLs to index.")
@templates_option
@click.option("--scheduler", metavar="ADDRESS", help="Read shards on a Dask cluster that shares the index's folder.")
@read_options
@connection_options
def mine(session: str, source: tuple[str, ...], more: tuple[str, ...], options: object, **settings: Any) -> None:
    """Find all the alternations of a text, with no seeds.

    Files are first indexed into SESSION.idx. Run again, it keeps the stages that are finished and still valid.

    \b
    Examples:
      webmine mine run.db --source manuals/
      webmine mine run.db --source wiki.idx
    """
    with progress_display() as progress:
        done = webmine.mine(session, source=[*source, *more], progress=progress, **settings)
    for line in done.notes:
        note(line)
    note(f"Read {done.tokens:,} tokens. {found(done.summary)}")
