"""Whether a crawl keeps its pace as the session grows, and how soon a very large one resumes. Needs Linux.

python benchmarks/crawl_rate.py wiki.idx seeds.txt
"""

import argparse
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
from crawl_tools import Enough, cpu_seconds, read_seeds, rows, save, warm_up

import webmine
from webmine.session import Session

LARGE = 1_000_000  # queries


def pad(session: Path) -> None:
    """Copy the session's queries and frontier under other names, until it is large."""
    with Session(session, write=True) as opened, opened.db.atomic():
        queries, stops = (opened.db[table].count for table in ("queries", "frontier"))
        for copy in range(-(-LARGE // queries) - 1):
            opened.db.execute(
                """INSERT INTO queries SELECT NULL, source, phrase || ' #' || ?, snippet_limit, outcome, count, 0,
                error, permanent, asked_at FROM queries WHERE id <= ?""",
                [copy, queries],
            )
            opened.db.execute(
                """INSERT INTO frontier SELECT source, phrase || ' #' || ?, 9, 0, state, wave, effort, templates,
                queries FROM frontier WHERE rowid <= ? AND state != 'planned'""",
                [copy, stops],
            )
        opened.db.execute("UPDATE sources SET queries = (SELECT count(*) FROM queries)")


def seconds_to_resume(session: Path) -> float:
    def watch(stage: str, done: int, total: int | None) -> None:
        if stage == "Queries" and done > stored:
            raise Enough

    stored, began = webmine.status(session).queries, time.perf_counter()
    try:
        webmine.crawl(session, progress=watch)
    except Enough:
        return time.perf_counter() - began
    raise SystemExit("The crawl had nothing left to ask.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("seeds", type=Path)
    parser.add_argument("--queries", type=int, default=200_000)
    parser.add_argument("--snippets", type=int, default=1_000)
    given = parser.parse_args()
    seeds, marks = read_seeds(given.seeds)[: given.queries // 200], []

    def watch(stage: str, done: int, total: int | None) -> None:
        if stage == "Queries":
            ((hits,),) = rows(session, "SELECT total(cache_hits) FROM sources")
            marks.append((done, time.perf_counter(), cpu_seconds(), hits))
        elif stage == "Reading all answers":
            raise Enough

    with tempfile.TemporaryDirectory() as folder:
        session, settings = Path(folder, "run.db"), {"source": given.index, "snippets": given.snippets}
        warm_up(given.index, seeds[0], Path(folder))
        with suppress(Enough):
            webmine.crawl(session, seeds, max_queries=given.queries, progress=watch, **settings)
        report = webmine.status(session)
        sizes = dict(rows(session, "SELECT name, sum(pgsize) FROM dbstat GROUP BY name"))
        ((snippets,),) = rows(session, "SELECT total(snippets) FROM queries")
        ordinary = seconds_to_resume(session)
        pad(session)
        large, began = seconds_to_resume(session), time.perf_counter()
        padded = webmine.status(session).queries
        status = time.perf_counter() - began

    done, wall, cpu, hits = np.array([(0, *marks[0][1:]), *marks]).T
    tenths = np.linspace(0, done[-1], 11)
    rates = [tenths[1] / np.diff(np.interp(tenths, done, clock)) for clock in (wall, cpu)]
    rates.append(np.diff(tenths + np.interp(tenths, done, hits)) / np.diff(np.interp(tenths, done, wall)))
    answers = sum(size for name, size in sizes.items() if "queries" in name or name == "snippets")
    table = "\n".join(
        f"| {name} | {' | '.join(f'{rate:,.0f}' for rate in row)} | {row[-1] / row[0]:.2f} |"
        for name, row in zip(("new, a second", "new, a CPU second", "new or stored, a second"), rates, strict=True)
    )
    save(
        "crawl_rate",
        "The pace of a crawl",
        f"""
{report.queries:,} queries from {len(seeds)} seeds on a local index, with `--snippets {given.snippets}`, after a short
crawl that loads the compiled code. Rates cover asking, storing, and judging each wave. The target for the last tenth is
0.75 of the first. CPU seconds are those of both the crawl's processes. The last row also counts the queries that stored
answers served. The first tenth also gains from the waves that are asked before any is judged.

| Queries, by tenth | {" | ".join(map(str, range(1, 11)))} | Last / first |
|---|{"--:|" * 11}
{table}

Asking took {wall[-1] - wall[0]:,.0f} s; the recomputing that ends a crawl was left out.
A query brought {snippets / report.queries:.0f} snippets and took
{answers / report.queries:,.0f} bytes; with the waves' results, {report.bytes / report.queries:,.0f}.

## Resuming

From the call of `webmine.crawl` to its first new query, with the libraries loaded: {ordinary:.2f} s on that session,
and {large:.2f} s once copies of its query and frontier rows (without snippets) had made it {padded:,} queries. `status`
then took {status:.2f} s.
""",
    )


if __name__ == "__main__":
    main()
