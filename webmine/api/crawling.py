"""`crawl`, `replay` and `status`. The heavy libraries load only for the first two."""

from collections.abc import Iterable, Sequence
from itertools import islice
from math import ceil
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from webmine.blocking import run
from webmine.errors import WebmineError
from webmine.gather.queries.budget import MOST_EFFORT, OWN_SEEDS, Budget, requests_per_query
from webmine.progress import Progress, silent
from webmine.session import Session
from webmine.session.answers import Answers, Totals, totals
from webmine.session.frontier import Frontier
from webmine.session.status import Summary, summarise
from webmine.sources import Source, SourceOptions, open_source
from webmine.sources.options import DEFAULT_OPTIONS
from webmine.text import phrase_key
from webmine.workers import rare_collections

if TYPE_CHECKING:
    from webmine.language import Language

DEFAULT_SNIPPETS, MAX_SNIPPETS = 1_000, 10_000
MAX_SEEDS = 1_000_000
EVIDENCE_GROWTH = 15  # how many times larger its Evidence may make a session


class CrawlReport(NamedTuple):
    """What a run spent. After a dry run, what it would spend if no request had to be repeated."""

    queries: int
    requests: int
    seconds: float | None  # None if a dry run cannot tell
    stopped: str  # why
    faulty: bool = False  # the source refused, or could not be reached
    failed_visits: int = 0  # those with a query that failed; the next run makes them again
    absent: Sequence[str] = ()  # the given seeds that have no hit
    summary: Summary | None = None  # None after a dry run


class ReplayReport(NamedTuple):
    lacking: list[str]  # queries that the templates call for and that were never asked
    summary: Summary


def crawl(
    session: str | Path,
    seeds: str | Iterable[str] = (),
    *,
    source: str | Path | None = None,
    max_queries: int | None = None,
    max_requests: int | None = None,
    max_seconds: float | None = None,
    max_megabytes: float | None = None,
    snippets: int | None = None,
    templates: Iterable[str | Path] = (),
    options: SourceOptions = DEFAULT_OPTIONS,
    dry_run: bool = False,
    progress: Progress = silent,
) -> CrawlReport:
    """Grow outward from the seeds, or from phrases of its own choice, until a budget is spent or Ctrl-C.

    Call it again to resume: the session remembers its source, seeds, `snippets` (the most for one query) and
    `templates` (files that add to the built-in ones). Every budget but time is the session's total.
    """
    from webmine.gather.crawl import Crawl
    from webmine.gather.queries.asking import open_asker
    from webmine.gather.replay import is_up_to_date, language_for
    from webmine.language import read_language_files

    began, path, keys = monotonic(), Path(session), _seed_keys(seeds)
    budget, definitions = Budget(max_queries, max_requests, max_seconds, max_megabytes), read_language_files(templates)
    if snippets is not None and not 1 <= snippets <= MAX_SNIPPETS:
        raise WebmineError(f"--snippets must be from 1 to {MAX_SNIPPETS:,}, not {snippets}.")
    spec = source or _remembered_source(path)
    trial = open_source(spec, options)  # It opens no socket, and one that is no good leaves no session behind.
    run(trial.close())
    if dry_run:
        return _estimate(path, keys, trial, budget)
    budget.check_for(trial)
    before = Totals(0, 0)

    async def gather(opened: Session, language: "Language") -> tuple[str, bool, int, list[str]]:
        nonlocal before
        async with open_asker(opened, spec, options, budget, patient=True, progress=progress) as asker:
            before = totals(opened)  # Opening drops any answers that have gone stale.
            opened.set("source", asker.answers.name)
            failed = await Crawl(asker, language, opened.setting("snippets", DEFAULT_SNIPPETS), progress).run(keys)
            return asker.stopped or "no phrase is left to visit", asker.faulty, failed, asker.answers.without_hits(keys)

    with Session(path, create=True) as opened, rare_collections():
        language, before = language_for(opened, definitions), totals(opened)
        if snippets:
            opened.set("snippets", snippets)
        try:
            ending = run(gather(opened, language))
        except KeyboardInterrupt:  # It ends the asking; a second one also ends the judging.
            ending = "interrupted", False, 0, []
        if not is_up_to_date(opened, language):
            lean = max_megabytes is not None and EVIDENCE_GROWTH * opened.size() > max_megabytes * 1e6
            _recompute(opened, language, progress, lean=lean)
        queries, requests = (now - then for now, then in zip(totals(opened), before, strict=True))
        return CrawlReport(queries, requests, monotonic() - began, *ending, summarise(opened))


def replay(session: str | Path, *, templates: Iterable[str | Path] = (), progress: Progress = silent) -> ReplayReport:
    """Work out every result again from what the session holds, with no source and no network.

    `templates` are files that add to the built-in ones, in place of those that the session remembers.
    """
    from webmine.gather.replay import language_for
    from webmine.language import read_language_files

    definitions = read_language_files(templates)
    with Session(session, write=True) as opened, rare_collections():
        return ReplayReport(_recompute(opened, language_for(opened, definitions), progress), summarise(opened))


def status(session: str | Path) -> Summary:
    """What a session has asked and found so far. It works while a crawl runs."""
    with Session(session) as opened:
        return summarise(opened)


def _recompute(session: Session, language: "Language", progress: Progress, *, lean: bool = False) -> list[str]:
    from webmine.gather.replay import lacking_queries, recompute

    lacking = run(lacking_queries(session, language, session.setting("snippets", DEFAULT_SNIPPETS)))
    recompute(session, language, lacking, progress, lean=lean)
    return list(dict.fromkeys(query for queries in lacking.values() for query in queries))


def _seed_keys(seeds: str | Iterable[str]) -> list[str]:
    listed = [seeds] if isinstance(seeds, str) else list(islice(seeds, MAX_SEEDS + 1))
    if len(listed) > MAX_SEEDS:
        raise WebmineError(f"A crawl takes at most {MAX_SEEDS:,} seeds.")
    return list(dict.fromkeys(map(phrase_key, listed)))


def _remembered_source(path: Path) -> str:
    if path.exists():
        with Session(path) as opened:
            if source := opened.setting("source"):
                return source
    raise WebmineError(f"{path} has no source yet. Name one with --source: an index, or a search service.")


def _estimate(path: Path, seeds: list[str], source: Source, budget: Budget) -> CrawlReport:
    """With no limit on queries or requests a crawl has no end, so this is what its seeds alone would take."""
    spent, known = Totals(0, 0), []
    if path.exists():
        with Session(path) as opened:
            spent = totals(opened)
            known = [seed for answers in Answers.all(opened) for seed in Frontier(answers).seeds()]
    capabilities, each = source.capabilities, requests_per_query(source.capabilities)
    limits = {
        "the budget of queries": None if budget.queries is None else budget.queries - spent.queries,
        "the budget of requests": None if budget.requests is None else (budget.requests - spent.requests) / each,
        "the time": budget.seconds * capabilities.rate / each if budget.seconds and capabilities.rate else None,
    }
    seeds_alone = {"the seeds' visits": (len({*seeds, *known}) or OWN_SEEDS) * MOST_EFFORT - spent.queries}
    ends = {name: queries for name, queries in limits.items() if queries is not None} or seeds_alone
    end = min(ends, key=ends.__getitem__)
    queries = max(0, int(ends[end]))
    requests = ceil(queries * each)
    return CrawlReport(queries, requests, requests / capabilities.rate if capabilities.rate else None, end)
