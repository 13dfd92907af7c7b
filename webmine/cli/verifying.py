"""The `verify` command."""

import sys
from typing import Any

import click

import webmine
from webmine.cli.connecting import source_options
from webmine.cli.crawling import duration, templates_option
from webmine.cli.output import print_table, progress_display
from webmine.cli.reading import encoding_option
from webmine.errors import WebmineError


@click.command()
@click.argument("session")
@click.argument("pair", metavar="[PHRASE ALTERNATIVE]", nargs=-1)
@click.option("--pairs", "file", metavar="FILE", help="A table of pairs, or a PPDB file; - is standard input.")
@encoding_option
@click.option("--source", metavar="SOURCE", help="Ask this index or service, not the session's own.")
@click.option("--max-queries", type=int, metavar="N", help="Ask at most this many queries.")
@click.option("--max-requests", type=int, metavar="N", help="Send at most this many requests, retries included.")
@click.option("--max-time", "max_seconds", callback=duration, metavar="TIME", help="Stop asking after 90s, 20m, 8h...")
@templates_option
@source_options
def verify(session: str, pair: tuple[str, ...], file: str | None, encoding: str | None, **settings: Any) -> None:
    """Judge any pairs: one row for each, in order, with a probability for each relation.

    With no pairs, take the session's inferred pairs to another source, best first.

    \b
    Examples:
      webmine verify run.db espresso coffee
      webmine verify run.db --pairs thesaurus.csv
      webmine verify run.db --source wikipedia --contact you@example.org --max-requests 2000
    """
    if len(pair) not in (0, 2) or (pair and file):
        raise click.UsageError("Give either two phrases, in quotes if they have spaces, or --pairs FILE.")
    from webmine.gather.verify import Verdict
    from webmine.readers import read_pairs

    pairs = [(pair[0], pair[1])] if pair else None if file is None else read_pairs(file, encoding=encoding)
    if pairs == []:
        raise WebmineError(f"There is no pair in {file}.")
    with progress_display() as progress:
        verdicts = webmine.verify(session, pairs, progress=progress, **settings)
    if sys.stdout.isatty():
        print_table(Verdict._fields, verdicts)
    else:  # Small probabilities keep their digits, so that a list can be ranked by any of them.
        print_table(Verdict._fields, ([f"{c:.6g}" if isinstance(c, float) else c for c in row] for row in verdicts))
    if verdicts.stopped:
        pending = sum(verdict.status == "pending" for verdict in verdicts)
        raise WebmineError(f"{pending:,} of {len(verdicts):,} pairs are pending: {verdicts.stopped}")
