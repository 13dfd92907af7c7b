"""What the crawl benchmarks share."""

import os
import platform
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import webmine
from webmine.sources import SourceOptions

RESULTS = Path(__file__).parent.parent / "results"
UNPACED = {"rate": 1e6, "contact": "benchmark@example.org"}  # for servers on loopback


class Enough(Exception):
    """Ends a crawl before its results are recomputed."""


def until_asked(stage: str, done: int, total: int | None) -> None:
    if stage == "Reading all answers":
        raise Enough


def warm_up(index: Path, seed: str, folder: Path) -> None:
    """A short crawl, which loads the compiled code."""
    with suppress(Enough):
        webmine.crawl(folder / "warm.db", seed, source=index, max_queries=200, progress=until_asked)


def family(pid: int) -> list[Path]:
    """The folders of a process and its children in Linux's /proc."""
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [Path(f"/proc/{member}") for member in (pid, *children)]


def megabytes(pid: int) -> float:
    """The resident memory of a process and its children."""
    return sum(int((each / "statm").read_text().split()[1]) for each in family(pid)) * os.sysconf("SC_PAGE_SIZE") / 1e6


def cpu_seconds() -> float:
    """Of this process and its running children."""
    fields = [(each / "stat").read_text().rpartition(")")[2].split() for each in family(os.getpid())]
    return sum(int(stat[11]) + int(stat[12]) for stat in fields) / os.sysconf("SC_CLK_TCK")


def unpaced(**options: float) -> SourceOptions:
    return SourceOptions(**UNPACED, **options)


def read_seeds(path: Path, every: int = 1) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()[::every]


def rows(session: Path, query: str) -> list[tuple]:
    with closing(sqlite3.connect(session)) as connection:
        return connection.execute(query).fetchall()


def precision_at_10(session: Path, seeds: list[str], judge: Path, folder: Path) -> float:
    """What `judge --seeds` makes of the session's whole export."""
    webmine.export(session, folder / "pairs.tsv", all=True, min_score=0)
    (folder / "seeds.txt").write_text("\n".join(seeds), encoding="utf-8")
    command = [sys.executable, judge, folder / "pairs.tsv", "--seeds", folder / "seeds.txt"]
    return float(subprocess.check_output(command).split()[-1])


def save(name: str, title: str, body: str) -> None:
    """Print a report, and keep it as results/NAME.md."""
    machine = f"{os.cpu_count()} cores ({platform.machine()}, load {os.getloadavg()[1]:.1f})"
    report = (
        f"# {title}\n\nMade by `benchmarks/{name}.py` with {machine} and Python {platform.python_version()}.\n{body}"
    )
    (RESULTS / f"{name}.md").write_text(report, encoding="utf-8")
    print(report)
