"""How much of `mine`'s precision a crawl of 200 queries a seed reaches.

python benchmarks/crawl_quality.py wiki.idx seeds.txt JUDGE mined.db
"""

import argparse
import tempfile
from pathlib import Path

from crawl_tools import precision_at_10, read_seeds, save

import webmine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("index", "seeds", "judge"):
        parser.add_argument(name, type=Path)
    parser.add_argument("mined", type=Path, help="a session that `mine` made from the same index")
    given = parser.parse_args()
    seeds = read_seeds(given.seeds)
    with tempfile.TemporaryDirectory() as folder:
        session = Path(folder, "run.db")
        report = webmine.crawl(session, seeds, source=given.index, max_queries=200 * len(seeds))
        crawled, mined = (precision_at_10(path, seeds, given.judge, Path(folder)) for path in (session, given.mined))
    save(
        "crawl_quality",
        "A crawl against `mine`",
        f"""
{len(seeds)} seeds and {report.queries:,} queries on a local index, with default settings, in {report.seconds:,.0f} s.
P@10 is the share of each seed's ten best alternatives in `export --all --min-score 0` that WordNet relates to it.

| | P@10 | Share of `mine` (target 80%) |
|---|--:|--:|
| `mine` | {mined:.3f} | |
| `crawl` | {crawled:.3f} | {crawled / mined:.0%} |
""",
    )


if __name__ == "__main__":
    main()
