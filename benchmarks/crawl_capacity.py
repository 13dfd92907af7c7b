"""How busy a crawl keeps a server that takes 50 ms and allows 32 requests at once.

python benchmarks/crawl_capacity.py wiki.idx seeds.txt
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from crawl_tools import read_seeds, save, unpaced
from loopback import serve

import webmine

DELAY, SLOTS = 0.05, 32


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("seeds", type=Path)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--snippets", type=int, nargs="+", default=[3, 10, 30])
    given = parser.parse_args()
    seeds, table = read_seeds(given.seeds), []
    with tempfile.TemporaryDirectory() as folder:
        webmine.crawl(Path(folder, "warm.db"), seeds[0], source=given.index, max_queries=200)
        for snippets in given.snippets:
            with serve(given.index, delay=DELAY) as server:
                settings = {"max_seconds": given.seconds, "snippets": snippets, "options": unpaced(concurrency=SLOTS)}
                webmine.crawl(Path(folder, f"{snippets}.db"), seeds, source=server.source, **settings)
                came, left = np.array(server.log()["served"]).T
            span = left.max() - came.min()
            busy, rate = (left - came).sum() / span / SLOTS, len(came) / span
            table.append(f"| {snippets} | {busy:.0%} | {rate:.0f} | {rate * DELAY / SLOTS:.0%} |\n")
    save(
        "crawl_capacity",
        "Keeping a server busy",
        f"""
A crawl of {given.seconds:.0f} s against a loopback server, on the same cores, that answers each request after
{DELAY * 1000:.0f} ms, with `--concurrency {SLOTS}`. The server notes when each request comes and goes. A server short
of CPU holds requests for longer, so the last column, which allows each only its delay, is the strict one.

| `--snippets` | Slots busy (target 90%) | Requests a second | Share of the {SLOTS / DELAY:.0f} possible |
|--:|--:|--:|--:|
{"".join(table)}""",
    )


if __name__ == "__main__":
    main()
