"""A long crawl that is killed again and again, against a server that fails a fifth of its requests. Needs Linux.

python benchmarks/crawl_soak.py wiki.idx seeds.txt
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from crawl_tools import UNPACED, megabytes, read_seeds, rows, save
from loopback import serve

import webmine
from webmine.session import Session
from webmine.session.answers import Answers, Query

OPTIONS = UNPACED | {"concurrency": 64, "timeout": 2, "backoff": 0.01, "snippets": 10}


def crawl(session: Path, source: str, seeds: list[str], queries: int, kill_at: float) -> list[tuple[int, float]]:
    """Run the command until it ends, or has so many queries stored. Gives its megabytes at each count on the way."""
    flags = [f"--{name}={value}" for name, value in (OPTIONS | {"source": source, "max-queries": queries}).items()]
    samples = []
    with subprocess.Popen([sys.executable, "-m", "webmine", "crawl", session, *seeds, *flags]) as process:
        while process.poll() is None:
            stored = rows(session, "SELECT total(queries) FROM sources")[0][0]
            if stored >= kill_at:
                process.kill()
            elif stored < queries:
                samples.append((stored, megabytes(process.pid)))
            time.sleep(0.2)
    if process.returncode != (-9 if kill_at <= queries else 0):
        raise SystemExit(f"The crawl ended with status {process.returncode}.")
    return samples


def stored_answers(path: Path) -> dict[Query, tuple[str, int | None, int]]:
    """Each query's outcome, count and a hash of its snippets, without the URLs, which name the server's port."""
    with Session(path) as session:
        (answers,) = Answers.all(session)
        every = answers.read(range(1, session.db["queries"].count + 1))
        return {query: (*answer[:2], hash(tuple(s[:2] for s in answer.snippets))) for query, answer in every}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("seeds", type=Path)
    parser.add_argument("--queries", type=int, default=200_000)
    parser.add_argument("--kills", type=int, default=20)
    given = parser.parse_args()
    seeds, queries = read_seeds(given.seeds)[: given.queries // 200], given.queries
    with tempfile.TemporaryDirectory() as folder:
        clean, soaked = Path(folder, "clean.db"), Path(folder, "soaked.db")
        for session in clean, soaked:
            Session(session, create=True).close()
        with serve(given.index) as server:
            stored, memory = np.array(crawl(clean, server.source, seeds, queries, np.inf)).T
        with serve(given.index, failures=0.2) as server:
            for kill_at in [*sorted(random.Random(0).sample(range(1, queries), given.kills)), np.inf]:
                crawl(soaked, server.source, seeds, queries, kill_at)
            log = server.log()
        expected, found = stored_answers(clean), stored_answers(soaked)
        differing = sum(expected.get(query) != found.get(query) for query in expected | found)
        false_zeros = sum(count == 0 != expected.get(query, (0, 0))[1] for query, (_, count, _) in found.items())
        exports = [[row._replace(url="") for row in webmine.export(p, all=True, min_score=0)] for p in (clean, soaked)]
        ((integrity,),) = rows(soaked, "PRAGMA integrity_check")
    peaks = ", ".join(f"{memory[stored * 5 // queries == fifth].max():.0f}" for fifth in range(5))
    faults = ", ".join(f"{count:,} {fault}" for fault, count in sorted(log["faults"].items()))
    agreement = "identical" if exports[0] == exports[1] else "different"
    save(
        "crawl_soak",
        "A crawl through failures and kills",
        f"""
{len(found):,} queries with `--snippets 10`, against a loopback server that failed {sum(log["faults"].values()):,} of
{len(log["served"]):,} requests ({faults}). The crawl got `kill -9` {given.kills} times, at random points, and the same
command resumed it. It is compared with an unbroken run against a server that never failed.

| | |
|---|--:|
| Stored answers that differ | {differing:,} |
| Failures stored as a zero | {false_zeros:,} |
| Exports (`--all --min-score 0`, {len(exports[0]):,} rows) | {agreement} |
| `PRAGMA integrity_check` | {integrity} |
| Peak resident MB of the unbroken run's two processes while asking, in each fifth of its queries | {peaks} |
""",
    )


if __name__ == "__main__":
    main()
