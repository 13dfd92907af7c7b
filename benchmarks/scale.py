"""Mine an index and one many times its size, as `indexing.py --times 10` leaves them. Saves results/scale.md.

python benchmarks/scale.py WORK/timed.idx WORK/grown.idx
"""

import json
import math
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
STRUCTURE = ("word forms", "senses", "classes")  # in the names of the stages that find it
TEN_BILLION_WORDS = 12e9  # tokens
WORKER_CORES = 64


def measure(index: str) -> dict:
    """Seconds from one report of progress to the next count as spread if a pass over shards was under way."""
    seconds, kinds, since = Counter(), ["central"], time.perf_counter()

    def progress(stage: str, done: int, total: int | None) -> None:
        nonlocal kinds, since
        now = time.perf_counter()
        seconds.update(dict.fromkeys(kinds, now - since))
        kinds, since = ["spread" if stage.startswith(SPREAD) and done != total else "central"], now
        kinds += ["structure"] * any(name in stage for name in STRUCTURE)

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
    row = "| {tokens:,} | {spread:.0f} | {central:.0f} | {structure:.0f} | {peak:.1f} | {size:.1f} | {pairs:,} |"
    whole = [run["spread"] + run["central"] for run in (small, large)]
    added = [run["structure"] / (took - run["structure"]) for run, took in zip((small, large), whole, strict=True)]
    times, further = large["tokens"] / small["tokens"], TEN_BILLION_WORDS / large["tokens"]
    core_hours = large["spread"] * CORES * further / 3600

    def carried_on(measure: str) -> float:
        return large[measure] * further ** math.log(large[measure] / small[measure], times)

    report = f"""# Mining at scale

`python benchmarks/scale.py SMALL.idx LARGE.idx` with {CORES} {platform.machine()} cores, on the indexes of
[indexing_at_scale.md](indexing_at_scale.md). {times:.0f} times the text takes **{whole[1] / whole[0]:.1f}x** the time.

| Tokens | Seconds in stages that spread | Seconds in the rest | Of both, for structure | Peak GB | Session GB | Pairs |
|--:|--:|--:|--:|--:|--:|--:|
{row.format(**small)}
{row.format(**large)}

Structure is word forms, frames, senses, classes and the taxonomy. It adds {added[0]:.0%} to the time of the smaller run
and {added[1]:.0%} to that of the larger.

## Ten billion words

This is worked out from the two runs, and was not measured.

- The stages that spread grow as the text does, to {core_hours:.1f} core-hours. That is \
{3600 * core_hours / WORKER_CORES:.0f} seconds on {WORKER_CORES} cores, if the shared folder keeps up.
- The rest stays on one machine. If it goes on growing by the same power of the text, it takes \
{carried_on("central") / 60:.0f} minutes on {CORES} cores
  and {carried_on("peak"):.0f} GB, and the session has {carried_on("size"):.0f} GB. The caps on terms and windows \
should keep the time lower.
- Memory may be higher, as three things are not capped: the hashes that find repeated sentences (25 bytes a sentence, so
  14 GB), the distinct template hits, and the counts of runs of words. Plan for twice that figure.
"""
    (RESULTS / "scale.md").write_text(report, encoding="utf-8")
    print(report)


if __name__ == "__main__":
    main(*sys.argv[1:])
