"""Time each feature from the command line and from Python, on a small and a large text. Saves results/interfaces.md.

python benchmarks/interfaces.py CORPUS MINED.db WORK VECTORS.kv

MINED.db is a session mined from CORPUS, with its index in reach. `verify` adds a few pairs to it.
VECTORS.kv is from benchmarks/word2vec.py. Needs the extras `peers`, `test`, `documents` and `parquet`.
"""

import csv
import html
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import textwrap
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import docx
import fpdf
import pyarrow.parquet
from indexing import first_texts, odd_inputs, write_jsonl
from interface_peers import PAIRS

import webmine
from webmine.exports.characters import one_line
from webmine.workers import CORES

RESULTS = Path(__file__).parent.parent / "results"
SMALL_CHARACTERS, FORMAT_CHARACTERS, ODD_CHARACTERS = 600_000, 10_000_000, 3_000_000
SENTENCE = "The old bridge over the river was built in a single year."
EXPORTS = ("tsv", "csv", "jsonl", "solr", "ppdb", "moses", "skos", "graphml")
PEERS = Path(__file__).with_name("interface_peers.py")
START = ["-c", "import numpy, sqlite_utils"]
WITH_QUOTES = f"""SELECT pairs.*, label, text, title, url,
    (SELECT sum(count) FROM hits WHERE phrase = pairs.phrase AND alternative = pairs.alternative)
FROM ({PAIRS}) AS pairs LEFT JOIN support AS s ON (s.phrase, s.alternative, rank) = (pairs.phrase, pairs.alternative, 0)
LEFT JOIN quotes ON id = quote ORDER BY score DESC"""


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


def peers(session: Path, vectors: Path, work: Path) -> dict[str, tuple[str, list]]:
    """For each feature, what it is set beside, and the arguments that run that in Python."""
    pair, out, crawled = typical_pair(session), work / "export.out", work / f"crawl-{session.stem}-cli.db"
    dump, alike = ["-m", "sqlite_utils", "query", session], f"{PAIRS} AND relation IN ('equivalent', 'variant')"
    return {
        **dict.fromkeys(("count", 'search "the"', "status", "show", "bracket"), (f"`{START[1]}`", START)),
        "verify": ("gensim `similarity`", [PEERS, "similarity", vectors, *pair]),
        "expand": ("gensim `most_similar`", [PEERS, "most_similar", vectors, *pair]),
        "suggest": ("gensim `most_similar`", [PEERS, "most_similar", vectors, pair[0]]),
        "tree": ("networkx `ancestors`", [PEERS, "ancestors", session, pair[0]]),
        "export tsv": ("`sqlite-utils --tsv`, the same join", [*dump, WITH_QUOTES, "--tsv"]),
        "export csv": ("`sqlite-utils --csv`, the same join", [*dump, WITH_QUOTES, "--csv"]),
        "export jsonl": ("`sqlite-utils --nl`, one quote a pair", [*dump, WITH_QUOTES, "--nl"]),
        "export solr": ("`sqlite-utils --tsv`, the bare pairs", [*dump, alike, "--tsv"]),
        "export ppdb": ("`sqlite-utils --tsv`, the bare pairs", [*dump, PAIRS, "--tsv"]),
        "export moses": ("`sqlite-utils --tsv`, the bare pairs", [*dump, alike, "--tsv"]),
        "export skos": ("rdflib, with no merging or checks", [PEERS, "skos", session, out]),
        "export graphml": ("networkx `write_graphml`", [PEERS, "graphml", session, out]),
        **dict.fromkeys(
            ("crawl, 600 queries", "replay of that crawl"),
            ("its queries alone, 100 snippets each", [PEERS, "searches", crawled, webmine.status(session).source]),
        ),
    }


@cache
def typical_pair(session: Path) -> tuple[str, str]:
    """The two plain words with the most hits as siblings, of which the first has a broader term if any has."""
    broad = {row.phrase for row in webmine.export(session, relations="broader")}
    rows = webmine.export(session, relations="sibling", min_score=0)
    plain = (row for row in rows if re.fullmatch("[a-z]+", row.phrase + row.alternative))
    return max(plain, key=lambda row: (row.phrase in broad, row.hits))[:2]


def time_features(session: Path, work: Path) -> dict[str, tuple[float, float]]:
    index, pair, times = webmine.status(session).source, typical_pair(session), {}
    for name, (arguments, call) in features(session, index, work / "export.out", *pair).items():
        times[name] = python("-m", "webmine", *arguments, stdin=SENTENCE), seconds(call)
    crawls = (work / f"crawl-{session.stem}-{door}.db" for door in ("cli", "python"))
    times["crawl, 600 queries"] = (
        python("-m", "webmine", "crawl", next(crawls), *pair, "--source", index, "--max-queries", 600),
        once(lambda: webmine.crawl(next(crawls), pair, source=index, max_queries=600)),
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
    pyarrow.parquet.write_table(pyarrow.table({"text": texts}), work / "text.parquet")
    write_pdf(paragraphs, work / "text.pdf")
    write_docx(paragraphs, work / "text.docx")
    return [work / name for name in (*contents, "text.csv", "text.parquet", "text.pdf", "text.docx")]


def write_pdf(paragraphs: list[str], path: Path) -> None:
    pdf = fpdf.FPDF()
    pdf.set_font("Times", size=10)
    for number, line in enumerate(line for paragraph in paragraphs for line in textwrap.wrap(paragraph, 100)):
        if number % 60 == 0:
            pdf.add_page()
        pdf.text(20, 20 + 4.3 * (number % 60), line.encode("latin-1", "replace").decode("latin-1"))
    pdf.output(str(path))


def write_docx(paragraphs: list[str], path: Path) -> None:
    document = docx.Document()
    end = document.add_paragraph()  # Appending would search the whole body each time.
    for paragraph in paragraphs:
        end.insert_paragraph_before(one_line(paragraph))
    document.save(str(path))


def main(corpus: Path, large: Path, work: Path, vectors: Path) -> None:
    work.mkdir(parents=True)
    text, small = write_jsonl(work / "small.jsonl", first_texts(corpus, SMALL_CHARACTERS)), work / "small.db"
    fresh = {"NUMBA_CACHE_DIR": str(work / "cache")}
    mining = {
        name: python("-m", "webmine", "mine", work / f"{name}.db", "--source", text, **fresh)
        for name in ("cold", "warm")
    }
    webmine.mine(work / "first.db", source=text)
    mining["Python"] = once(lambda: webmine.mine(small, source=text))
    at_small, at_large = time_features(small, work), time_features(large, work)
    rows = []
    for name, (peer, arguments) in sorted(
        peers(large, vectors, work).items(), key=lambda row: [*at_large].index(row[0])
    ):
        ours, theirs = " | ".join(f"{took:.3f}" for took in (*at_small[name], *at_large[name])), python(*arguments)
        rows.append(f"| {name} | {ours} | {peer} | {theirs:.3f} | {at_large[name][0] / theirs:.2f} |")
    formats = []
    for path in write_formats(list(first_texts(corpus, FORMAT_CHARACTERS)), work):
        ours = python("-m", "webmine", "index", path, "-o", work / "formats.idx")
        theirs = python(PEERS, "fts5", path, work / "fts5.db")
        formats.append(f"| {path.name} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.2f} |")
    odd = {}
    for name, texts in [("Ordinary prose", first_texts(corpus, ODD_CHARACTERS)), *odd_inputs(corpus, ODD_CHARACTERS)]:
        source = write_jsonl(work / "odd.jsonl", texts)
        odd[name] = python("-m", "webmine", "mine", work / f"odd-{len(odd)}.db", "--source", source, check=False)
    report = f"""# Every feature through every interface

Seconds, from `python benchmarks/interfaces.py CORPUS MINED.db WORK VECTORS.kv`
with {CORES} {platform.machine()} cores.
The command line's include starting Python; those from Python are in a process that is already warm.
Each baseline is a whole process too, on the whole corpus: the nearest thing that a common tool does, which is
mostly less. `benchmarks/interface_peers.py` has their code. A ratio over 1 means that webmine takes longer.
The explorer's times are in [explorer.md](explorer.md),
and those beside peers in [counting.md](counting.md), [indexing.md](indexing.md) and [quality.md](quality.md).

| Feature | 100,000 words: command | Python | Whole corpus: command | Python | Baseline | Seconds | Command ÷ baseline |
|---|--:|--:|--:|--:|---|--:|--:|
{chr(10).join(rows)}

`mine` on the 100,000 words takes {mining["cold"]:.0f} s the first time after installing, which compiles its loops, then
{mining["warm"]:.1f} s from the command line and {mining["Python"]:.1f} s from Python.

For `index`, the peer takes the text out with the format's usual library, and indexes it in SQLite's FTS5. It joins no
wrapped lines, and finds no sentences.

| `index`, 10 MB of text as | Seconds | Peer | webmine ÷ peer |
|---|--:|--:|--:|
{chr(10).join(formats)}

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
