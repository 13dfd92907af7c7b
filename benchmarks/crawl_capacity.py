"""How busy a crawl keeps a server that takes 50 ms and allows 32 requests at once.

python benchmarks/crawl_capacity.py wiki.idx seeds.txt
"""

import argparse
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
from crawl_tools import Enough, read_seeds, save, unpaced, until_asked, warm_up
from loopback import Served, serve

import webmine

DELAY, SLOTS = 0.05, 32


def cpu_times(server: Served) -> np.ndarray:
    """The seconds of this process, of its children that have ended, and of the server."""
    own = os.times()
    return np.array([own.user + own.system, own.children_user + own.children_system, server.log()["cpu"]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("seeds", type=Path)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--snippets", type=int, nargs="+", default=[3, 10, 30])
    given = parser.parse_args()
    seeds, table = read_seeds(given.seeds), []
    with tempfile.TemporaryDirectory() as folder:
        warm_up(given.index, seeds[0], Path(folder))
        for snippets in given.snippets:
            settings = {"max_seconds": given.seconds, "snippets": snippets, "options": unpaced(concurrency=SLOTS)}
            with serve(given.index, delay=DELAY) as server:
                before, session = cpu_times(server), Path(folder, f"{snippets}.db")
                with suppress(Enough):
                    webmine.crawl(session, seeds, source=server.source, progress=until_asked, **settings)
                cpu, (came, left) = cpu_times(server) - before, np.array(server.log()["served"]).T
            span = left.max() - came.min()
            busy, rate = (left - came).sum() / span / SLOTS, len(came) / span
            costs = " | ".join(f"{1000 * seconds / len(came):.2f}" for seconds in cpu)
            table.append(f"| {snippets} | {busy:.0%} | {rate:.0f} | {rate * DELAY / SLOTS:.0%} | {costs} |\n")
    save(
        "crawl_capacity",
        "Keeping a server busy",
        f"""
A crawl of {given.seconds:.0f} s against a loopback server, on the same cores, that answers each request after
{DELAY * 1000:.0f} ms, with `--concurrency {SLOTS}`. The server notes when each request comes and goes. A server short
of CPU holds requests for longer, so the share of the {SLOTS / DELAY:.0f} possible is the strict figure. The last three
columns are CPU milliseconds a request; the crawl's own process has {1000 * DELAY / SLOTS:.2f} to spend at full pace.

| `--snippets` | Slots busy (target 90%) | Requests a second | Share | Asking | Reading | Server |
|--:|--:|--:|--:|--:|--:|--:|
{"".join(table)}""",
    )


if __name__ == "__main__":
    main()
