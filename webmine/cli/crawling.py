"""The `crawl`, `replay` and `status` commands."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import webmine
from webmine.cli.connecting import source_options
from webmine.cli.output import note, print_table, progress_display
from webmine.cli.reading import encoding_option
from webmine.errors import WebmineError

if TYPE_CHECKING:
    from webmine.session.status import Summary

SECONDS = {"": 1, "s": 1, "m": 60, "h": 3_600, "d": 86_400}

templates_option = click.option(
    "--templates", metavar="FILE", multiple=True, help="Add your own templates. The session remembers them."
)


def duration(ctx: click.Context, option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"(\d+(?:\.\d*)?|\.\d+) ?([smhd]?)", text.strip().lower())):
        raise click.BadParameter("give seconds, or a time such as 90s, 20m, 8h or 2d")
    return float(match[1]) * SECONDS[match[2]]


@click.command()
@click.argument("session")
@click.argument("seeds", metavar="[SEED]...", nargs=-1)
@click.option("--source", metavar="SOURCE", help="An index or a search service. The session remembers it.")
@click.option("--file", "--seeds", "file", metavar="FILE", help="More seeds, one a line; - is standard input.")
@encoding_option
@click.option("--max-queries", type=int, metavar="N", help="Stop when the session holds this many queries.")
@click.option("--max-requests", type=int, metavar="N", help="Stop when it has sent this many, retries included.")
@click.option("--max-time", "max_seconds", callback=duration, metavar="TIME", help="Stop asking after 90s, 20m, 8h...")
@click.option("--max-megabytes", type=float, metavar="N", help="Stop asking when the session file is this large.")
@click.option("--snippets", type=int, metavar="N", help="The most snippets for one query.  [default: 1000]")
@templates_option
@click.option("--dry-run", is_flag=True, help="Only estimate the cost. Nothing is sent or stored.")
@source_options
def crawl(session: str, seeds: tuple[str, ...], file: str | None, encoding: str | None, **settings: Any) -> None:
    """Grow outward from seed phrases, through an index or a search service.

    It runs until a budget is spent or Ctrl-C, and the same command resumes it. With no seed it picks its own.

    \b
    Examples:
      webmine crawl run.db "corn syrup" "instead of" --source wiki.idx --max-queries 5000
      webmine crawl web.db --file seeds.txt --source wikipedia --contact you@example.org --max-time 8h
    """
    listed = list(seeds)
    if file is not None:
        from webmine.readers import read_phrases

        if not (more := read_phrases(file, encoding=encoding)):
            raise WebmineError(f"There is no seed in {file}.")
        listed += more
    with progress_display() as progress:
        report = webmine.crawl(session, listed, progress=progress, **settings)
    if report.summary is None:
        seconds = None if report.seconds is None else round(report.seconds)
        print_table(("queries", "requests", "seconds", "limit"), [(*report[:2], seconds, report.stopped)])
        return
    note(f"Asked {report.queries:,} queries, with {report.requests:,} requests, in {report.seconds:,.0f} s.")
    note(found(report.summary))
    if report.absent:
        rest = f" and {len(report.absent) - 10:,} more" if report.absent[10:] else ""
        note(f"The source has no hit for: {'; '.join(report.absent[:10])}{rest}.")
    if report.faulty:
        raise WebmineError(f"The crawl stopped: {report.stopped}")
    note(f"Stopped: {report.stopped}.")
    if report.failed_visits:
        causes = ", ".join(sorted({cause for source in report.summary.sources for cause in source.failures}))
        raise WebmineError(f"Some queries failed: {causes}. Their pairs are pending; run it again to ask them again.")


@click.command()
@click.argument("session")
@templates_option
def replay(session: str, templates: tuple[str, ...]) -> None:
    """Work out every result again, from stored answers alone.

    If new templates call for queries that were never asked, it lists them and the exit status is 1.

    \b
    Examples:
      webmine replay run.db
      webmine replay run.db --templates mine.toml
    """
    with progress_display() as progress:
        report = webmine.replay(session, templates=templates, progress=progress)
    note(found(report.summary))
    if report.lacking:
        print_table(("query",), zip(report.lacking, strict=True))
        raise WebmineError(f"The session lacks {len(report.lacking):,} queries, so some pairs are pending.")


@click.command()
@click.argument("session")
def status(session: str) -> None:
    """Summarise what a session has asked and found. It works during a crawl.

    \b
    Example:
      webmine status run.db
    """
    print_table(("measure", "value"), _measures(webmine.status(session)))


def found(summary: "Summary") -> str:
    return "Pairs: " + ", ".join(f"{count:,} {status}" for status, count in summary.pairs.items()) + "."


def _measures(summary: "Summary") -> Iterator[tuple[str, object]]:
    if all(source.name != summary.source for source in summary.sources):
        yield "source", summary.source
    for source in summary.sources:
        yield "source", source.name
        yield from {"queries": source.queries, "requests": source.requests, "cache hits": source.cache_hits}.items()
        yield from {"zeros": source.zeros, "failures": sum(source.failures.values())}.items()
        yield from ((f"failures: {cause}", count) for cause, count in source.failures.items())
    if summary.visited or summary.waiting:
        yield from {"phrases visited": summary.visited, "phrases waiting": summary.waiting}.items()
    yield from ((f"{status} pairs", count) for status, count in summary.pairs.items())
    if summary.verified_per_thousand_queries is not None:
        yield "verified pairs per thousand queries", f"{summary.verified_per_thousand_queries:.1f}"
    yield "bytes", summary.bytes
