"""The export and review commands."""

import sys
from typing import Any, get_args

import click

import webmine
from webmine.cli.output import note
from webmine.cli.reading import encoding_option
from webmine.exports.formats import FORMATS
from webmine.records import DEFAULT_MIN_SCORE, OPPOSITE_MIN_SCORE, RELATIONS, Status

EXAMPLES = 8  # of the terms dropped for each reason


@click.command()
@click.argument("session")
@click.option("-o", "--output", metavar="FILE", help="The file to write; its extension tells the format.")
@click.option("--format", type=click.Choice(list(FORMATS)), help="[default: tsv]")
@click.option("--all", is_flag=True, help="Add the inferred rows to the verified ones.")
@click.option(
    "--min-score", type=float, help=f"From 0 to 1.  [default: {DEFAULT_MIN_SCORE}; opposites {OPPOSITE_MIN_SCORE}]"
)
@click.option("--relation", "relations", type=click.Choice(RELATIONS), multiple=True, help="Only this; repeatable.")
@click.option("--status", "statuses", type=click.Choice(get_args(Status)), multiple=True, help="Only this; repeatable.")
@click.option("--phrase", "phrases", metavar="PHRASE", multiple=True, help="Only this one's rows; repeatable.")
@click.option("--one-way", is_flag=True, help="For solr: add rules from broader to narrower terms.")
@click.option("--table", metavar="NAME", help="Write this table or view of the session instead.")
def export(session: str, output: str | None, **options: Any) -> None:
    """Write the alternations for a spreadsheet, a search engine or another tool.

    \b
    webmine export run.db -o alternations.tsv
    webmine export run.db --format solr -o synonyms.txt
    webmine export run.db --all --phrase coffee --relation narrower
    """
    path = None if output == "-" else output
    exported = webmine.export(session, path or sys.stdout, **options)
    for reason, dropped in exported.dropped.items():
        note(
            f"Dropped {reason}: {len(dropped):,} ({', '.join(dropped[:EXAMPLES])}{', ...' * bool(dropped[EXAMPLES:])})"
        )
    if path:
        note(f"Wrote {exported.written:,} {exported.unit} to {path} as {exported.format}.")
    if not exported.written and not options["table"]:
        note("No alternation passed the filters. --all and --min-score 0 let the most through.")


@click.command()
@click.argument("session")
@click.argument("edited")
@encoding_option
def review(session: str, edited: str, encoding: str | None) -> None:
    """Store the decisions in an edited export; they rule every later one.

    Change a row's relation, or write accept, reject or undo in its decision column. Deleting a row decides nothing.

    \b
    webmine export run.db -o edited.tsv
    webmine review run.db edited.tsv
    """
    reviewed = webmine.review(session, edited, encoding=encoding)
    note(", ".join(f"{count:,} {outcome}" for outcome, count in reviewed._asdict().items()) + ".")
