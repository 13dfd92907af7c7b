"""The `bracket` command."""

import sys

import click

from webmine.cli.output import note, printable
from webmine.cli.reading import encoding_option
from webmine.errors import WebmineError


@click.command()
@click.argument("session", type=click.Path())
@click.argument("file", default="-", metavar="[FILE]")
@click.option("--tokenized", is_flag=True, help="Take what spaces separate as the leaves, unchanged.")
@click.option("--strengths", is_flag=True, help="After each tree and a tab, the strength of each boundary, 0 to 1.")
@click.option("--save", is_flag=True, help="Also store the trees in the session's `brackets` table.")
@encoding_option
def bracket(session: str, file: str, tokenized: bool, strengths: bool, save: bool, encoding: str | None) -> None:
    """Print a tree for each line of FILE or standard input.

    A sentence of over 1,000 tokens is refused: its line stays empty, and the rest go on.

    \b
    Examples:
      echo "The cat sat on the mat." | webmine bracket run.db
      webmine bracket run.db --tokenized --strengths sentences.txt
    """
    from webmine.api.brackets import stream_trees
    from webmine.readers.options import ReadOptions
    from webmine.readers.streams import open_path

    refused = 0
    with open_path(file, options=ReadOptions(encoding=encoding)) as opened:
        for number, tree in enumerate(stream_trees(session, opened.lines(), tokenized=tokenized, save=save), 1):
            if tree.refused:
                refused += 1
                note(f"{opened.name}, line {number}: {tree.refused}.")
            numbers = "\t" + " ".join(f"{strength:.2f}" for strength in tree.strengths)
            print(
                (printable(tree.text) if sys.stdout.isatty() else tree.text) + numbers * (strengths and tree.text != "")
            )
    if refused:
        raise WebmineError(f"{refused:,} of {number:,} lines got no tree. Put one sentence on each line.")
