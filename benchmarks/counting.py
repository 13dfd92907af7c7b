"""Time counting and searching beside tokengrams, fast-gram, tantivy and FTS5. Saves results/counting.md.

python benchmarks/counting.py wiki.idx WORK_FOLDER
"""

import argparse
import os
import platform
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
from counting_peers import Peers

import webmine
from webmine.corpus import Index
from webmine.workers import CORES

RESULTS = Path(__file__).parent.parent / "results" / "counting.md"
TANTIVY_PHRASES, FTS5_PHRASES, SEARCHES, SNIPPETS, ROUNDS, STARTS = 500, 30, 500, 30, 2, 11
TEMPLATES = (
    "{} is a type of {}",
    "{} is a {}",
    "{} such as {}",
    "such {} as {}",
    "{} and other {}",
    "{} , including {}",
    "{} and {} are both",
    "both {} and {}",
    "either {} or {}",
    "{} ( or {} )",
    "{} , also known as {}",
    "the {} but not the {}",
)


def filled_templates(index: Index, random: np.random.Generator, size: int) -> list[str]:
    frequent = (index.words[number] for number in np.argsort(-index.word_counts, kind="stable")[200:22_000])
    words = [word for word in frequent if word.isalpha()]
    weights = 1 / np.arange(50, 50 + len(words))
    pairs = random.choice(len(words), (size, 2), p=weights / weights.sum()).tolist()
    return [TEMPLATES[at % len(TEMPLATES)].format(words[x], words[y]) for at, (x, y) in enumerate(pairs)]


def occurring_phrases(index: Index, random: np.random.Generator, size: int) -> list[str]:
    """Two to five tokens from random places, so frequent phrases come up as often as they occur."""
    ids = np.concatenate([shard.read()[0] for shard in index.shards])
    usable = np.array([(word[:1].isalnum() or len(word) == 1) and word == word.lower() for word in index.words])
    phrases: list[str] = []
    while len(phrases) < size:
        for length in range(2, 6):
            windows = ids[random.integers(0, len(ids) - length, size // 20)[:, None] + np.arange(length)]
            rows = windows[usable[windows].all(axis=1)].tolist()
            phrases += [" ".join([index.words[number] for number in row]) for row in rows]
    return "\n".join(phrases[at] for at in random.permutation(len(phrases))[:size]).split("\n")  # as from a file


def race(runners: dict) -> tuple[dict[str, float], dict]:
    """Each runner's best rate over the rounds, taken in turn, and its answers."""
    rates, answers = dict.fromkeys(runners, 0.0), {}
    for _ in range(ROUNDS):
        for name, (run, phrases) in runners.items():
            start = time.perf_counter()
            result = run(phrases)
            rates[name] = max(rates[name], len(phrases) / (time.perf_counter() - start))
            answers[name] = result
    return rates, answers


def counting_row(name: str, phrases: list[str], index: Index, peers: Peers) -> str:
    rates, answers = race(
        {
            "webmine": (partial(webmine.count, index.path), phrases),
            "tokengrams": (peers.tokengrams, phrases),
            "fast-gram": (peers.fast_gram, phrases),
            "tantivy": (peers.tantivy, phrases[:TANTIVY_PHRASES]),
            "FTS5": (peers.fts5, phrases[:FTS5_PHRASES]),
        }
    )
    if not answers["webmine"] == answers["tokengrams"] == answers["fast-gram"]:
        sys.exit(f"The counts differ on {name}.")
    hits = np.count_nonzero(answers["webmine"]) / len(phrases)
    ratio = rates["webmine"] / max(rates["tokengrams"], rates["fast-gram"])
    return f"| {name} | {hits:.2%} | {' | '.join(f'{rate:,.0f}' for rate in rates.values())} | {ratio:.1f}x |"


def searching_row(name: str, phrases: list[str], index: Index, peers: Peers) -> str:
    rates, _ = race(
        {
            "at once": (partial(index.search, limit=SNIPPETS), phrases),
            "singly": (lambda phrases: [index.search([phrase], SNIPPETS) for phrase in phrases], phrases),
            "tantivy": (partial(peers.tantivy_snippets, limit=SNIPPETS), phrases),
        }
    )
    ratios = " | ".join(f"{rates[way] / rates['tantivy']:.1f}x" for way in ("at once", "singly"))
    return f"| {name} | {' | '.join(f'{rate:,.0f}' for rate in rates.values())} | {ratios} |"


def start_up_rows(index: Index) -> list[str]:
    commands = {
        '`python -c "import numpy, sqlite_utils"`': ["-c", "import numpy, sqlite_utils"],
        '`webmine count INDEX "cup of coffee"`': ["-m", "webmine", "count", str(index.path), "cup of coffee"],
        '`webmine search INDEX "cup of coffee"`': ["-m", "webmine", "search", str(index.path), "cup of coffee"],
    }
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(STARTS):
        for name, arguments in commands.items():
            start = time.perf_counter()
            subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
            times[name].append(time.perf_counter() - start)
    medians = [statistics.median(seconds) for seconds in times.values()]
    return [f"| {name} | {t:.3f} | {t / medians[0]:.2f}x |" for name, t in zip(times, medians, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("work", type=Path, help="keeps the peers' indexes between runs")
    parser.add_argument("--phrases", type=int, default=1_000_000)
    arguments = parser.parse_args()
    size, load = arguments.phrases, os.getloadavg()[0]
    index, random = Index(arguments.index), np.random.default_rng(0)
    peers = Peers(index, arguments.work)
    templates, occurring = filled_templates(index, random, size), occurring_phrases(index, random, size)
    plain = [phrase for phrase in occurring[: 50 * SEARCHES] if phrase.replace(" ", "").isalnum()]
    rare = [phrase for phrase, count in zip(plain, index.count(plain), strict=True) if SNIPPETS <= count < 300]
    index.search(occurring[:20_000], 1)  # compiles
    report = f"""# Counting and searching

`python benchmarks/counting.py INDEX WORK` on {index.tokens:,} tokens (shards: {len(index.shards)}),
with {CORES} cores ({platform.machine()}, load {load:.1f} at the start) and Python {platform.python_version()}.
Rates are phrases a second of wall time, the best of {ROUNDS} rounds taken in turn.

## Counting

| {size:,} phrases | With a hit | webmine | tokengrams | fast-gram | tantivy | FTS5 | Against the fastest peer |
|---|--:|--:|--:|--:|--:|--:|--:|
{counting_row("Filled templates", templates, index, peers)}
{counting_row("Phrases that occur", occurring, index, peers)}

Strings go in and ints come out. webmine is `webmine.count(path, phrases)`, which opens the index each time and uses
all cores. tokengrams and fast-gram have no call for many phrases, so a loop asks them on one core; they hold the same
tokens, and tokenise with no more than `lower`, `split` and a dict. All three gave identical counts.
tantivy (the first {TANTIVY_PHRASES} phrases) and FTS5 (the first {FTS5_PHRASES}) count sentences, without punctuation.

Templates are {len(TEMPLATES)} patterns filled with random words, the more frequent the likelier.
Phrases that occur are two to five tokens from random places in the corpus.

## Count plus {SNIPPETS} snippets

| {SEARCHES:,} phrases | webmine, one call | webmine, a call each | tantivy | One call against it | A call each |
|---|--:|--:|--:|--:|--:|
{searching_row("Phrases that occur, without punctuation", plain[:SEARCHES], index, peers)}
{searching_row(f"Those with {SNIPPETS} to 299 hits", rare[:SEARCHES], index, peers)}

webmine is `Index.search`. tantivy holds a sentence a document, and fetches each hit's stored text, title and URL.

## Start-up

| Whole process, median of {STARTS} | Seconds | Against the first |
|---|--:|--:|
{chr(10).join(start_up_rows(index))}
"""
    RESULTS.write_text(report, encoding="utf-8")
    print(report)


if __name__ == "__main__":
    main()
