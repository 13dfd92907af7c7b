"""The same corpus through a local index, OpenSearch, and servers whose counts are inflated or missing.

python benchmarks/crawl_sources.py wiki.idx opensearch+http://127.0.0.1:9200/corpus seeds.txt JUDGE
"""

import argparse
import tempfile
from pathlib import Path

from crawl_tools import precision_at_10, read_seeds, save, unpaced
from loopback import serve

import webmine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("opensearch", help="an OpenSearch index with the same corpus")
    parser.add_argument("seeds", type=Path)
    parser.add_argument("judge", type=Path)
    parser.add_argument("--snippets", type=int, default=30)
    parser.add_argument("--every", type=int, default=1, help="use only every nth seed")
    given = parser.parse_args()
    seeds = read_seeds(given.seeds, given.every)

    def measure(source: str | Path) -> float:
        with tempfile.TemporaryDirectory() as folder:
            session, limits = Path(folder, "run.db"), {"max_queries": 200 * len(seeds), "snippets": given.snippets}
            report = webmine.crawl(session, seeds, source=source, options=unpaced(concurrency=4), **limits)
            if report.faulty or report.failed_visits:
                raise SystemExit(f"{source} failed: {report}")
            return precision_at_10(session, seeds, given.judge, Path(folder))

    figures = {"local index": measure(given.index), "OpenSearch": measure(given.opensearch)}
    for name, counts in ("counts times 10,000", 10_000), ("no counts", 0):
        with serve(given.index, counts=counts) as server:
            figures[name] = measure(server.source)
    table = "\n".join(f"| {name} | {p:.3f} | {p / figures['local index']:.0%} |" for name, p in figures.items())
    save(
        "crawl_sources",
        "One corpus through four sources",
        f"""
{len(seeds)} seeds, 200 queries a seed and `--snippets {given.snippets}` through each source. The last two are the local
index behind a loopback server that speaks MediaWiki's search API, so their queries hold no punctuation. P@10 is the
share of each seed's ten best alternatives in `export --all --min-score 0` that WordNet relates to it.

| Source | P@10 | Share of the local index (target 85%) |
|---|--:|--:|
{table}
""",
    )


if __name__ == "__main__":
    main()
