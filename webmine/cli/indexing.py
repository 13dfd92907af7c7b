"""The index command."""

from typing import Any

import click

import webmine
from webmine.cli.connecting import connection_options
from webmine.cli.output import note, progress_display
from webmine.cli.reading import read_options


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="INDEX", help="A folder to write, or opensearch+URL/NAME.")
@click.option("--add", is_flag=True, help="Add to the index, instead of replacing it.")
@click.option("--scheduler", metavar="ADDRESS", help="Sort on a Dask cluster that shares the index's folder.")
@read_options
@connection_options
def index(inputs: tuple[str, ...], output: str, **settings: Any) -> None:
    """Index files, folders and URLs, or - for standard input.

    \b
    webmine index manuals/ tickets.jsonl.gz -o docs.idx
    webmine index new-manuals/ -o docs.idx --add
    """
    with progress_display() as progress:
        done = webmine.index(inputs, output, progress=progress, **settings)
    for line in done.report.notes():
        note(line)
    sizes = {"document": done.documents, "sentence": done.sentences, "token": done.tokens}
    note(f"{done.name} holds " + ", ".join(f"{size:,} {unit}{'s' * (size != 1)}" for unit, size in sizes.items()) + ".")
