"""Mine an index and one many times its size, as `indexing.py --times 10` leaves them. Saves results/scale.md.

python benchmarks/scale.py WORK/timed.idx WORK/grown.idx
"""

import json
import platform
import resource
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import webmine
from webmine.workers import CORES

RESULTS = Path(__file__).parent.parent / "results"
SPREAD = ("Finding repeated", "Counting words", "Finding phrases", "Reading")  # the stages that go through the executor
TEN_BILLION_WORDS = 12e9  # tokens
WORKER_CORES = 64


def measure(index: str) -> dict:
    """Seconds from one report of progress to the next count as spread if a pass over shards was under way."""
    seconds, last = Counter(), ["central", time.perf_counter()]

    def progress(stage: str, done: int, total: int | None) -> None:
        seconds[last[0]] += time.perf_counter() - last[1]
        last[:] = "spread" if stage.startswith(SPREAD) and done != total else "central", time.perf_counter()

    with TemporaryDirectory(dir=Path(index).parent) as folder:
        mined = webmine.mine(Path(folder, "run.db"), source=index, progress=progress)
    progress("", 0, 0)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    pairs = sum(mined.summary.pairs.values())
    return {"tokens": mined.tokens, **seconds, "pairs": pairs, "peak": peak / 1e9, "size": mined.summary.bytes / 1e9}


def main(*indexes: str) -> None:
    if len(indexes) == 1:
        print(json.dumps(measure(*indexes)))
        return
    small, large = (json.loads(subprocess.check_output([sys.executable, __file__, index])) for index in indexes)
    rows = [
        "| {tokens:,} | {spread:.0f} | {central:.0f} | {peak:.1f} | {size:.1f} | {pairs:,} |".format(**run)
        for run in (small, large)
    ]
    growth = (large["spread"] + large["central"]) / (small["spread"] + small["central"])
    core_hours = large["spread"] * CORES * TEN_BILLION_WORDS / large["tokens"] / 3600
    report = f"""# Mining at scale

`python benchmarks/scale.py SMALL.idx LARGE.idx` with {CORES} {platform.machine()} cores, on the indexes of
[indexing_at_scale.md](indexing_at_scale.md). {large["tokens"] / small["tokens"]:.0f} times the text takes
**{growth:.1f}x** the time.

| Tokens | Seconds in stages that spread | Seconds in the rest | Peak GB | Session GB | Pairs |
|--:|--:|--:|--:|--:|--:|
{chr(10).join(rows)}

## Ten billion words

This is worked out from the larger run, and was not measured. The stages that spread grow with the text, to
{core_hours:.1f} core-hours, or {60 * core_hours / WORKER_CORES:.0f} minutes on {WORKER_CORES} cores of a cluster.
Most of the rest is bounded by the caps on terms and windows,
so it stays near the larger run's {large["central"] / 60:.0f} minutes.
Three things on the coordinating machine still grow with the text: the hashes that find repeated sentences (about
25 bytes a sentence, so 13 GB), the distinct template hits, and the counts of runs of words. Plan for 128 GB there.
"""
    (RESULTS / "scale.md").write_text(report, encoding="utf-8")
    print(report)


if __name__ == "__main__":
    main(*sys.argv[1:])
