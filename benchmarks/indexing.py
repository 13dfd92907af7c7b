"""Time `webmine index` beside tokengrams' sort, and on odd inputs. Saves results/indexing.md.

python benchmarks/indexing.py CORPUS WORK_FOLDER
python benchmarks/indexing.py CORPUS WORK_FOLDER --times 10

With --times it grows the corpus instead, and saves results/indexing_at_scale.md. The grown corpus and its index stay in
WORK_FOLDER as grown/ and grown.idx; ten times 66M words take 12 GB.
"""

import argparse
import os
import platform
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import orjson

from webmine.corpus import Index
from webmine.readers import read_documents
from webmine.workers import CORES

RESULTS = Path(__file__).parent.parent / "results"
ROUNDS, SMALL_WORDS = 2, 100_000
COLUMNS = """| Input | Tokens | Distinct words | Seconds | CPU seconds | Tokens a second | Peak MB | Bytes a token |
|---|--:|--:|--:|--:|--:|--:|--:|"""
SYLLABLES = ("ra", "ri", "ti", "ic", "ro", "li", "ta", "ni", "ia", "la", "ol", "tr")  # rare in function words

# A child's peak memory starts at its parent's, so a small process stands between this one and the one measured.
MEASURE = """
import os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.posix_spawn(sys.executable, [sys.executable, *sys.argv[1:]], os.environ), 0)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
sys.exit(status != 0)
"""
SORT = """
import sys, time, tokengrams
start = time.perf_counter()
tokengrams.MemmapIndex.build(sys.argv[1], sys.argv[2], 2**32 - 1, False)
print(time.perf_counter() - start)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def python(*arguments: object, **environment: str) -> list[float]:
    """Run Python, and take the figures on the last line that it prints."""
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    if done.returncode:
        sys.exit(done.stderr)
    return [float(figure) for figure in done.stdout.splitlines()[-1].split()]


def time_index(corpus: Path, target: Path, **environment: str) -> Cost:
    return Cost(*python("-c", MEASURE, "-m", "webmine", "index", corpus, "-o", target, **environment))


def row(name: str, cost: Cost, target: Path) -> str:
    index, size = Index(target), sum(file.stat().st_size for file in target.iterdir())
    return (
        f"| {name} | {index.tokens:,} | {len(index.word_counts) - 1:,} | {cost.seconds:.1f} | {cost.cpu_seconds:.1f} "
        f"| {index.tokens / cost.seconds:,.0f} | {cost.megabytes:,.0f} | {size / index.tokens:.1f} |"
    )


def write_jsonl(path: Path, texts) -> Path:
    with path.open("wb") as file:
        file.writelines(orjson.dumps({"text": text}) + b"\n" for text in texts)
    return path


def first_texts(corpus: Path, characters: int) -> Iterator[str]:
    for document in read_documents([corpus]):
        yield document.text
        if (characters := characters - len(document.text)) <= 0:
            return


def odd_inputs(corpus: Path, characters: int) -> Iterator[tuple[str, list[str]]]:
    prose, pick = "\n".join(first_texts(corpus, characters)), random.Random(0)
    words = prose.split()
    yield "Documents of five words", [" ".join(words[at : at + 5]) for at in range(0, len(words), 5)]
    yield "One document", [prose]
    yield "One sentence", [" ".join(word for word in words if word.isalnum())]
    yield "One word, repeated", ["la " * (len(prose) // 3)]
    yield "One page, repeated", [prose[:5000]] * (len(prose) // 5000)
    yield (
        "Every token different",
        [" ".join(pick.randbytes(8).hex() for _ in range(20)) for _ in range(len(prose) // 340)],
    )
    for script, first in (("Cyrillic letters", 0x430), ("Ideographs", 0x4E00)):
        yield script, prose.translate({ord("a") + at: first + at for at in range(26)}).split("\n")


def against_tokengrams(corpus: Path, work: Path, odd_characters: int) -> str:
    target, source = work / "timed.idx", work / "input.jsonl"
    write_jsonl(source, first_texts(corpus, 6 * SMALL_WORDS))
    with tempfile.TemporaryDirectory() as cache:
        rows = [
            row(name, time_index(source, target, NUMBA_CACHE_DIR=cache), target)
            for name in ("A small corpus, first run (compiling)", "A small corpus, later runs")
        ]
    time_index(source, target)
    costs, sorts = [], []
    for _ in range(ROUNDS):
        costs.append(time_index(corpus, target))
        with (work / "tokens").open("wb") as file:
            for shard in Index(target).shards:
                shard.read()[0].tofile(file)
        (work / "sorted").unlink(missing_ok=True)
        sorts += python("-c", SORT, work / "tokens", work / "sorted")
    rows.insert(0, row("The corpus", min(costs), target))
    for name, texts in odd_inputs(corpus, odd_characters):
        rows.append(row(name, time_index(write_jsonl(source, texts), target), target))
    return f"""On the corpus, `webmine index` takes {min(costs).seconds:.1f} s from start to exit, with reading, \
tokenising and writing. tokengrams takes {min(sorts):.1f} s only to sort the same tokens (`MemmapIndex.build`, all \
cores): **{min(sorts) / min(costs).seconds:.1f}x** as long. Each is the best of {ROUNDS} runs, taken in turn.

{COLUMNS}
{chr(10).join(rows)}

The odd inputs are made from the corpus's first {odd_characters:,} characters and run once. Each fits one worker's \
batch, so they use one core. Bytes a token are on disk, and include the original text, titles and URLs.
"""


def grown_texts(corpus: Path, copy: int) -> Iterator[str]:
    """Each copy respells the words that hold one of three syllables, so its sentences and some of its words are new."""
    syllables = random.Random(copy).sample(SYLLABLES, 3) if copy else []
    mark = "".join("bcdfgjkmpz"[int(digit)] for digit in str(copy))
    for text, _, _ in read_documents([corpus]):
        for syllable in syllables:
            text = text.replace(syllable, syllable + mark)
        yield text


def at_scale(corpus: Path, work: Path, times: int) -> str:
    folder = work / "grown"
    folder.mkdir(exist_ok=True)
    for stale in folder.glob("copy-*.jsonl"):
        stale.unlink()
    copies = [write_jsonl(folder / f"copy-{copy:03}.jsonl", grown_texts(corpus, copy)) for copy in range(times)]
    once = min(time_index(copies[0], work / "timed.idx") for _ in range(ROUNDS))
    grown = time_index(folder, work / "grown.idx")
    return f"""{times} times the text takes **{grown.seconds / once.seconds:.1f}x** the time.

{COLUMNS}
{row("The corpus", once, work / "timed.idx")}
{row(f"{times} times the corpus", grown, work / "grown.idx")}

Both are plain JSONL. Each further copy respells every word that holds one of three syllables, so the vocabulary keeps \
growing and few sentences repeat.
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path, help="a folder for indexes and generated text")
    parser.add_argument("--times", type=int, help="measure a corpus this many times the size")
    parser.add_argument("--odd-characters", type=int, default=30_000_000, help="the size of each odd input")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    load, start = os.getloadavg()[0], time.perf_counter()
    if arguments.times:
        name, flag = "indexing_at_scale", f" --times {arguments.times}"
        body = at_scale(arguments.corpus, arguments.work, arguments.times)
    else:
        name, flag = "indexing", ""
        body = against_tokengrams(arguments.corpus, arguments.work, arguments.odd_characters)
    report = f"""# {name.replace("_", " ").capitalize()}

`python benchmarks/indexing.py CORPUS WORK{flag}` with {CORES} cores ({platform.machine()}, load {load:.1f} at the \
start) and Python {platform.python_version()}. The script took {time.perf_counter() - start:.0f} s.

{body}"""
    (RESULTS / f"{name}.md").write_text(report, encoding="utf-8")
    print(report)


if __name__ == "__main__":
    main()
