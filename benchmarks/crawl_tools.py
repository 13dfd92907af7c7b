"""What the crawl benchmarks share."""

import os
import platform
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import webmine
from webmine.sources import SourceOptions

RESULTS = Path(__file__).parent.parent / "results"
UNPACED = {"rate": 1e6, "contact": "benchmark@example.org"}  # for servers on loopback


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
