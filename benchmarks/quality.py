"""Index and mine a corpus, train word2vec on it, and score both: time, memory and quality in one run."""

import argparse
import csv
import os
import platform
import subprocess
import sys
import time
from pathlib import Path

import word2vec
from gold import TASKS

import webmine
from webmine.corpus import Index
from webmine.workers import CORES

RESULTS = Path(__file__).parent.parent / "results"
JUDGED = {
    "equivalent P@500": 0.45,
    "broader P@1000": 0.68,
    "sibling P@1000": 0.62,
    "opposite P@100": 0.6,
    "seeds P@10": 0.32,
}


def command(*arguments) -> tuple[float, float]:
    """Seconds, and peak memory in GB."""
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "webmine", *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"webmine {arguments[0]} failed")
    return time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e9


def judged(judge: Path, table: Path, *options) -> dict[str, float]:
    lines = subprocess.run([sys.executable, judge, table, *options], capture_output=True, text=True, check=True).stdout
    return {f"{name} {depth}": float(value) for name, depth, value, *_ in map(str.split, lines.splitlines())}


def judge_neighbours(vectors, judge: Path, seeds: Path, table: Path) -> dict[str, float]:
    """Neighbours have no type, so they are offered as each relation in turn. The better of cosine and CSLS counts."""
    rows, best = list(word2vec.neighbours(vectors)), {}
    for column in 2, 3:
        for relation in "equivalent", "sibling", "opposite":
            with table.open("w", encoding="utf-8", newline="") as file:
                writer = csv.writer(file, dialect="excel-tab")
                writer.writerow(["phrase", "alternative", "relation", "score"])
                writer.writerows((*row[:2], relation, row[column]) for row in rows)
            found = judged(judge, table, *(["--seeds", seeds] if relation == "sibling" else []))
            found |= judged(judge, table) if relation == "sibling" else {}
            best |= {name: max(value, best.get(name, 0)) for name, value in found.items() if value}
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "corpus", "gold", "judge", "work":
        parser.add_argument(name, type=Path)
    corpus, gold, judge, work = vars(parser.parse_args()).values()
    work.mkdir(parents=True)
    session, table, seeds = work / "run.db", work / "all.tsv", gold / "seeds.txt"

    command("demo", work / "demo")  # compiles the loops, which happens once for an installation
    seconds, memory = command("mine", session, "--source", corpus)
    size = session.stat().st_size / 1e9
    word2vec.write_words(Index(f"{session}.idx"), work / "words.txt")
    peers = {name: word2vec.train(work / "words.txt", name) for name in word2vec.SETTINGS}

    command("export", session, "--all", "--min-score", 0, "-o", table)
    figures = {"webmine": judged(judge, table) | judged(judge, table, "--seeds", seeds)}
    for name, (vectors, _) in peers.items():
        vectors.save(str(work / f"{name}.kv"))
        figures[name] = judge_neighbours(vectors, judge, seeds, work / "neighbours.tsv")
    for task_name, task in TASKS.items():
        pairs, truth = task.rows(gold, validation=False)
        figures["webmine"][task_name] = task.result([task.score(row) for row in webmine.verify(session, pairs)], truth)
        for name, (vectors, _) in peers.items():
            result = task.result([word2vec.similarity(vectors, *pair) for pair in pairs], truth)
            figures[name][task_name] = max(result, 1 - result) if "AUC" in task_name else result

    targets = JUDGED | {name: task.target for name, task in TASKS.items()}
    quality = [
        f"| {measure} | "
        + " | ".join(f"{of[measure]:.3f}" if measure in of else "none" for of in figures.values())
        + f" | {target:.2f} |"
        for measure, target in targets.items()
    ]
    speed = [f"| gensim {name} | {took:.0f} | {took / seconds:.2f} |" for name, (_, took) in peers.items()]
    report = REPORT.format(
        quality="\n".join(quality), speed="\n".join(speed), seconds=seconds, memory=memory, size=size,
        tokens=Index(f"{session}.idx").tokens, machine=f"{CORES} {platform.machine()} cores",
    )  # fmt: skip
    (RESULTS / "quality.md").write_text(report, encoding="utf-8")
    print(report)


REPORT = """\
# Quality and speed of `mine`

One run of `python benchmarks/quality.py CORPUS GOLD JUDGE WORK` on {tokens:,} tokens of Wikipedia, textbooks and
cookery, with {machine}. [docs/model.md](../docs/model.md) describes the test sets and credits them.

| Measure | webmine | skip-gram | CBOW | Target |
|---|--:|--:|--:|--:|
{quality}

- P@k is the share of the k best-scored pairs of `export --all --min-score 0` that WordNet confirms, among terms that
  the model was not fitted on, with pairs that spelling gives away left out. WordNet lacks many true pairs, so each is
  a floor. "seeds" is over the ten best alternatives of 200 random phrases.
- The other rows score `verify` on test folds, or on four rows in five where a set has no folds. Every pair counts,
  known or not. They read `p_broader`, then `p_opposite / (p_opposite + p_equivalent)`, then `similarity`.
- The peers have 200 dimensions, five epochs and a minimum count of 20; the window is 2 for skip-gram and 5 for CBOW.
  Their pairs are the ten nearest neighbours of the 50,000 commonest words, ranked by cosine or CSLS, whichever does
  better. On the test sets they give the cosine of mean vectors, read in the better direction for antonyms.

| Job | Seconds | Times as long as webmine |
|---|--:|--:|
| `webmine mine`, from compressed JSONL, indexing included | {seconds:.0f} | 1 |
{speed}

webmine peaked at {memory:.1f} GB of memory, and its session takes {size:.1f} GB. gensim read a file of ready tokens.
"""

if __name__ == "__main__":
    main()
