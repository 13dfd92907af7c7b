"""Time each feature from the command line and from Python, on a small and a large text. Saves results/interfaces.md.

python benchmarks/interfaces.py CORPUS MINED.db WORK

MINED.db is a session mined from CORPUS, with its index in reach. `verify` adds a few pairs to it.
"""

import csv
import html
import json
import os
import platform
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from indexing import first_texts, odd_inputs, write_jsonl

import webmine
from webmine.workers import CORES

RESULTS = Path(__file__).parent.parent / "results"
SMALL_CHARACTERS, FORMAT_CHARACTERS, ODD_CHARACTERS = 600_000, 10_000_000, 3_000_000
SENTENCE = "The old bridge over the river was built in a single year."
EXPORTS = ("tsv", "csv", "jsonl", "solr", "ppdb", "moses", "skos", "graphml")


def seconds(job: Callable[[], object]) -> float:
    """The best of three, or a single run if that takes over a second."""
    times: list[float] = []
    while len(times) < 3 and sum(times[:1]) < 1:
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return min(times)


def python(*arguments: object, stdin: str = "", check: bool = True, **environment: str) -> float:
    command = [sys.executable, *map(str, arguments)]
    settings = {"input": stdin, "text": True, "capture_output": True, "env": os.environ | environment}
    return seconds(lambda: subprocess.run(command, check=check, **settings))


def features(session: Path, index: str, out: Path, word: str, other: str) -> dict[str, tuple[list, Callable]]:
    """Each feature's arguments, and the same call from Python."""
    use = f"It is a kind of [{word}] too"
    jobs = {
        "count": (["count", index, word], lambda: webmine.count(index, [word])),
        'search "the"': (["search", index, "the"], lambda: webmine.search(index, "the")),
        "status": (["status", session], lambda: webmine.status(session)),
        "show": (["show", session, word], lambda: webmine.show(session, word)),
        "verify": (["verify", session, word, other], lambda: webmine.verify(session, [(word, other)])),
        "expand": (["expand", session, word, other], lambda: webmine.expand(session, [word, other])),
        "suggest": (["suggest", session, use], lambda: webmine.suggest(session, use)),
        "bracket": (["bracket", session], lambda: webmine.bracket(session, SENTENCE)),
        "tree": (["tree", session, word], lambda: webmine.tree(session, word)),
    }
    for name in EXPORTS:
        arguments = ["export", session, "--format", name, "-o", out]
        jobs[f"export {name}"] = arguments, lambda name=name: webmine.export(session, out, format=name)
    return jobs


def time_features(session: Path, work: Path) -> dict[str, tuple[float, float]]:
    index, times = webmine.status(session).source, {}
    broad = {row.phrase for row in webmine.export(session, relations="broader")}
    pair = next(row for row in webmine.export(session, relations="sibling") if row.phrase in broad)
    for name, (arguments, call) in features(session, index, work / "export.out", *pair[:2]).items():
        times[name] = python("-m", "webmine", *arguments, stdin=SENTENCE), seconds(call)
    crawls = (work / f"crawl-{session.stem}-{door}.db" for door in ("cli", "python"))
    times["crawl, 600 queries"] = (
        python("-m", "webmine", "crawl", next(crawls), *pair[:2], "--source", index, "--max-queries", 600),
        once(lambda: webmine.crawl(next(crawls), pair[:2], source=index, max_queries=600)),
    )
    crawled = work / f"crawl-{session.stem}-cli.db"
    times["replay of that crawl"] = python("-m", "webmine", "replay", crawled), once(lambda: webmine.replay(crawled))
    return times


def once(job: Callable[[], object]) -> float:
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def write_formats(texts: list[str], work: Path) -> list[Path]:
    with (work / "text.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["text"], *([text] for text in texts)])
    paragraphs = [line for text in texts for line in text.split("\n")]
    record = "WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: urn:x:y\r\nContent-Type: text/plain\r\n"
    record += "Content-Length: {}\r\n\r\n{}\r\n\r\n"
    contents = {
        "text.jsonl": "".join(json.dumps({"text": text}) + "\n" for text in texts),
        "text.txt": "\n\n".join(paragraphs),
        "text.md": "\n\n".join(paragraphs),
        "text.html": "".join(f"<p>{html.escape(line)}</p>" for line in paragraphs),
        "wiki_00": "".join(f'<doc id="1" title="T">\nT\n{html.escape(text, False)}\n</doc>\n' for text in texts),
        "text.wet": "".join(record.format(len(text.encode()), text) for text in texts),
    }
    for name, content in contents.items():
        (work / name).write_bytes(content.encode())
    return [*(work / name for name in contents), work / "text.csv"]


def main(corpus: Path, large: Path, work: Path) -> None:
    work.mkdir(parents=True)
    baseline = python("-c", "import numpy, sqlite_utils")
    text, small = write_jsonl(work / "small.jsonl", first_texts(corpus, SMALL_CHARACTERS)), work / "small.db"
    cache = {"NUMBA_CACHE_DIR": str(work / "cache")}
    mining = {
        name: python("-m", "webmine", "mine", work / f"{name}.db", "--source", text, **cache)
        for name in ("cold", "warm")
    }
    webmine.mine(work / "first.db", source=text)
    mining["Python"] = once(lambda: webmine.mine(small, source=text))
    at_small, at_large = time_features(small, work), time_features(large, work)
    rows = [
        f"| {name} | "
        + " | ".join(f"{took:.3f}" for took in (*at_small[name], *at_large[name]))
        + f" | {at_large[name][0] / baseline:.1f} |"
        for name in at_small
    ]
    formats = {
        path.name: python("-m", "webmine", "index", path, "-o", work / "formats.idx")
        for path in write_formats(list(first_texts(corpus, FORMAT_CHARACTERS)), work)
    }
    odd = {}
    for name, texts in [("Ordinary prose", first_texts(corpus, ODD_CHARACTERS)), *odd_inputs(corpus, ODD_CHARACTERS)]:
        source = write_jsonl(work / "odd.jsonl", texts)
        odd[name] = python("-m", "webmine", "mine", work / f"odd-{len(odd)}.db", "--source", source, check=False)
    report = f"""# Every feature through every interface

Seconds, from `python benchmarks/interfaces.py CORPUS MINED.db WORK` with {CORES} {platform.machine()} cores.
The command line's include starting Python; those from Python are in a process that is already warm.
The baseline, `python -c "import numpy, sqlite_utils"`, takes {baseline:.3f} s.
The explorer's times are in [explorer.md](explorer.md),
and those beside peers in [counting.md](counting.md), [indexing.md](indexing.md) and [quality.md](quality.md).

| Feature | 100,000 words: command | Python | Whole corpus: command | Python | Whole corpus, command ÷ baseline |
|---|--:|--:|--:|--:|--:|
{chr(10).join(rows)}

`mine` on the 100,000 words takes {mining["cold"]:.0f} s the first time after installing, which compiles its loops, then
{mining["warm"]:.1f} s from the command line and {mining["Python"]:.1f} s from Python.

{against_first("`index`, 10 MB as", formats)}

{against_first("`mine`, 3 MB of", odd)}
"""
    (RESULTS / "interfaces.md").write_text(report, encoding="utf-8")
    shutil.rmtree(work)
    print(report)


def against_first(heading: str, times: dict[str, float]) -> str:
    rows = (f"| {name} | {took:.1f} | {took / next(iter(times.values())):.1f} |" for name, took in times.items())
    return "\n".join([f"| {heading} | Seconds | ÷ the first row |", "|---|--:|--:|", *rows])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
