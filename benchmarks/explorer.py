"""Time each of the explorer's pages, and the start of `show`, on a mined session. Saves results/explorer.md.

python benchmarks/explorer.py run.db
"""

import argparse
import json
import os
import platform
import random
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from webmine.records import RELATIONS

RESULTS = Path(__file__).parent.parent / "results" / "explorer.md"
WEBMINE = [sys.executable, "-m", "webmine"]
PAIRS, BUSIEST, STARTS = 100, 20, 7


def time_pages(url: str, pairs: list[tuple[str, str]], busiest: list[str]) -> dict[str, list[float]]:
    times: dict[str, list[float]] = defaultdict(list)

    def fetch(page: str, request: str | Request) -> None:
        start = time.perf_counter()
        with urlopen(request) as response:
            response.read()
        times[page].append(time.perf_counter() - start)

    def get(page: str, question: str, **query: object) -> None:
        fetch(page, f"{url}api/{question}?{urlencode(query)}")

    for phrase, alternative in pairs:
        body = json.dumps({"phrase": phrase, "alternative": alternative, "action": "accept"}).encode()
        fetch("a decision", Request(f"{url}api/review", body, {"Content-Type": "application/json"}))
    for phrase, alternative in pairs:
        get("search, one letter", "search", text=phrase[:1])
        get("search, four letters", "search", text=phrase[:4])
        get("search, misspelt", "search", text=f"{phrase[:2]}q{phrase[2:]}")
        get("a phrase", "phrase", phrase=phrase)
        get("its graph", "graph", phrase=phrase)
        get("a pair", "pair", phrase=phrase, alternative=alternative)
    for phrase in busiest:
        get("a phrase with the most verdicts", "phrase", phrase=phrase)
        get("the graph of such a phrase", "graph", phrase=phrase)
    for relation in RELATIONS * 3:
        fetch("the page itself", url)
        get("overview", "overview")
        get("a list", "best", relation=relation, status="verified")
        get("a list, from a score of 0.4 down", "best", relation=relation, status="verified", after="0.4\t\t")
        get("a list of reviewed pairs", "best", relation=relation, status="reviewed")
        get("the crawl", "crawl")
    return times


def time_starts(session: Path, typical: str, busiest: str) -> dict[str, float]:
    """Median seconds of each command. They take turns, so that other load falls on all alike."""
    commands = {
        '`python -c "import numpy, sqlite_utils"`': [sys.executable, "-c", "import numpy, sqlite_utils"],
        "`show --text`, a phrase from the sample": [*WEBMINE, "show", session, typical, "--text"],
        "`show` as TSV, that phrase": [*WEBMINE, "show", session, typical],
        "`show --text`, the phrase with the most verdicts": [*WEBMINE, "show", session, busiest, "--text"],
        "`show` as TSV, that phrase's every row": [*WEBMINE, "show", session, busiest],
    }
    times = defaultdict(list)
    for _ in range(STARTS):
        for name, command in commands.items():
            start = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def measure(session: Path) -> str:
    with closing(sqlite3.connect(session)) as db:
        phrases, verdicts = (db.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in ("phrases", "verdicts"))
        related = db.execute("SELECT phrase, alternative FROM verdicts WHERE relation != 'unconfirmed'").fetchall()
        sides = "SELECT phrase FROM verdicts UNION ALL SELECT alternative FROM verdicts"
        ranked = db.execute(f"SELECT phrase FROM ({sides}) GROUP BY phrase ORDER BY count(*) DESC LIMIT {BUSIEST}")
        busiest = [phrase for (phrase,) in ranked]
    pairs = random.Random(0).sample(related, min(PAIRS, len(related)))
    with subprocess.Popen([*WEBMINE, "serve", session, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            pages = time_pages(server.stdout.readline().strip(), pairs, busiest)
        finally:
            server.terminate()
    starts = time_starts(session, pairs[0][0], busiest[0])
    baseline = next(iter(starts.values()))
    return "\n".join(
        [
            "# The explorer's response times",
            "",
            f"`python benchmarks/explorer.py SESSION`, on a copy of a session with {phrases:,} phrases and",
            f"{verdicts:,} verdicts ({session.stat().st_size / 1e6:,.0f} MB). {os.cpu_count()} cores",
            f"({platform.machine()}), Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}.",
            f"The machine's load average was {os.getloadavg()[0]:.1f}.",
            "",
            "Each request goes to `webmine serve` over loopback, on a new connection, and is timed until its body has",
            f"been read; drawing in the browser is left out. The phrases come from {len(pairs)} random related pairs,",
            f"which are first accepted, and from the {BUSIEST} phrases with the most verdicts.",
            "",
            "| Request | Requests | Median, ms | Slowest, ms |",
            "|---|--:|--:|--:|",
            *(
                f"| {page} | {len(times)} | {statistics.median(times) * 1000:.1f} | {max(times) * 1000:.1f} |"
                for page, times in pages.items()
            ),
            "",
            "## The start of `show`",
            "",
            f"The whole process: the median of {STARTS} runs, taken in turn. `--text` is what a terminal shows.",
            "TSV has every alternation with its hits and quote, so its time grows with the rows, which can be",
            "thousands.",
            "",
            "| Command | Seconds | Against the first |",
            "|---|--:|--:|",
            *(f"| {name} | {seconds:.3f} | {seconds / baseline:.2f}x |" for name, seconds in starts.items()),
            "",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("session", type=Path, help="a mined session; it is copied, not changed")
    original = parser.parse_args().session
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "run.db"
        with closing(sqlite3.connect(original)) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target)
        report = measure(copy)
    RESULTS.write_text(report, encoding="utf-8")
    print(report)


if __name__ == "__main__":
    main()
