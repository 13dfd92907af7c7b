"""The `count` and `search` commands."""

import sys
from collections import Counter
from contextlib import nullcontext

import click

import webmine
from webmine.api.searching import DEFAULT_LIMIT
from webmine.cli.connecting import source_options
from webmine.cli.output import note, print_table, printable, progress_display
from webmine.cli.reading import encoding_option
from webmine.errors import WebmineError
from webmine.progress import silent
from webmine.readers.formulas import guard
from webmine.records import Snippet
from webmine.sources import SourceOptions, is_service

QUALIFIERS = {"exact": "", "estimate": "about ", "at_least": "at least "}


@click.command()
@click.argument("source")
@click.argument("phrases", metavar="[PHRASE]...", nargs=-1)
@click.option("--file", metavar="FILE", help="Also count these phrases, one a line; - is standard input.")
@encoding_option
@click.option("--session", metavar="FILE", help="Keep a service's counts here, and ask only for those it lacks.")
@source_options
def count(
    source: str,
    phrases: tuple[str, ...],
    file: str | None,
    encoding: str | None,
    session: str | None,
    options: SourceOptions,
) -> None:
    """Count phrases in an index or on a search service.

    A service's rows also say whether the count is exact, an estimate or a lower bound, and of what. A query that
    failed has no number, and the exit status is then 1.

    \b
    Examples:
      webmine count wiki.idx "cup of coffee" "cup of tea"
      webmine count opensearch+http://localhost:9200/docs --file phrases.txt
      webmine count infinigram --file phrases.txt --session counts.db
    """
    if not phrases and file is None:
        raise click.UsageError("Give at least one PHRASE, or --file.")
    listed = list(phrases)
    if file is not None:
        from webmine.readers import read_phrases

        listed += read_phrases(file, encoding=encoding)
    if not is_service(source):
        print_table(("phrase", "count"), zip(listed, webmine.count(source, listed), strict=True))
        return

    with progress_display() if sys.stderr.isatty() else nullcontext(silent) as progress:
        counts = webmine.count(source, listed, session=session, options=options, progress=progress)
    rows = zip(listed, counts, counts.outcomes, [counts.unit] * len(listed), strict=True)
    print_table(("phrase", "count", "outcome", "unit"), rows)
    if counts.errors:
        causes = "; ".join(f"{cause} ({times:,})" for cause, times in Counter(counts.errors.values()).most_common())
        raise WebmineError(f"No count for {len(counts.errors):,} of {len(listed):,} phrases: {causes}")


@click.command()
@click.argument("source")
@click.argument("phrase")
@click.option("-n", "--limit", default=DEFAULT_LIMIT, show_default=True, help="The most snippets to show.")
@source_options
def search(source: str, phrase: str, limit: int, options: SourceOptions) -> None:
    """Show sentences that hold a phrase, aligned on it.

    In a pipe, each row has the sentence in three parts (left, match, right), then its title and URL.

    \b
    Examples:
      webmine search wiki.idx "metals such as"
      webmine search wikipedia "corn syrup" --contact you@example.org
    """
    answer = webmine.search(source, phrase, limit=limit, options=options)
    rows = [(*_around(snippet, phrase), snippet.title, snippet.url) for snippet in answer.snippets]
    if sys.stdout.isatty():
        _print_aligned(rows)
    else:
        print_table(("left", "match", "right", "title", "url"), ([guard(cell) for cell in row] for row in rows))
    note(f"Count: {QUALIFIERS[answer.outcome]}{answer.count:,}. Shown: {len(rows):,}.")


def _around(snippet: Snippet, phrase: str) -> tuple[str, str, str]:
    from webmine.text import find_phrase

    text = snippet.text
    start, end = find_phrase(text, phrase) or find_phrase(text, phrase, punctuation=False) or (0, 0)
    return text[:start], text[start:end], text[end:]


def _print_aligned(rows: list[tuple[str, str, str, str, str]]) -> None:
    """A line for each snippet, with as much of both sides as fits, and its origin."""
    from rich.cells import cell_len
    from rich.console import Console
    from rich.text import Text

    def fitted(text: str, width: int, style: str = "") -> Text:
        fitting = Text(printable(text), style)
        fitting.truncate(width, overflow="ellipsis", pad=True)
        return fitting

    console = Console()
    middle = max((cell_len(row[1]) for row in rows), default=0)
    origin = console.width // 6
    side = max(10, (console.width - middle - origin - 2) // 2)
    for left, match, right, title, url in rows:
        before = fitted(left[::-1], side).plain[::-1]  # Cut and padded at its start.
        after = fitted(right, side + middle - cell_len(match))
        parts = before, (printable(match), "bold cyan"), after, "  ", fitted(title or url, origin, "dim")
        console.print(Text.assemble(*parts), no_wrap=True, crop=True)
