"""Score `expand` against skip-gram on the EgoSet classes. Saves results/classes.md.

python benchmarks/classes.py run.db wiki.idx sets_egoset_classes.tsv skipgram.kv
"""

import argparse
import csv
import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from webmine.corpus import Index
from webmine.session import Session
from webmine.structure.ranking.expansion import more_members
from webmine.structure.ranking.terms import Terms, best
from webmine.text import phrase_key

RESULTS = Path(__file__).parent.parent / "results" / "classes.md"
TOP, SEEDS, DRAWS = 20, 3, 10
LEAST_COUNT, LEAST_MEMBERS = 20, 8

Expander = Callable[[list[str]], Iterable[str]]


def covered_classes(gold: Path, index: Index, tuning: bool) -> dict[str, list[str]]:
    """The members that the corpus has often enough. Classes with odd numbers are for tuning."""
    classes = defaultdict(set)
    with gold.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, dialect="excel-tab"):
            if int(row["class_id"][1:]) % 2 == tuning:
                classes[row["class_id"]].add(phrase_key(row["member"]))
    listed = {name: sorted(members) for name, members in classes.items()}
    return {name: np.array(keys)[index.count(keys) >= LEAST_COUNT].tolist() for name, keys in listed.items()}


def average_precision(ranked: Iterable[str], wanted: set[str]) -> float:
    right = np.array([phrase in wanted for phrase in islice(ranked, TOP)], bool)
    return float((right.cumsum() / np.arange(1, len(right) + 1))[right].sum() / min(TOP, len(wanted)))


def score(classes: dict[str, list[str]], allowed: Callable[[str], bool], *systems: Expander) -> np.ndarray:
    """A row for each class, with each system's mean over the same seeds. Only `allowed` phrases count for anything."""
    rows = []
    for name, listed in classes.items():
        if len(members := [*filter(allowed, listed)]) >= LEAST_MEMBERS:
            chance = random.Random(name)
            draws = [chance.sample(members, SEEDS) for _ in range(DRAWS)]
            scores = [
                [average_precision(filter(allowed, system(seeds)), {*members} - {*seeds}) for system in systems]
                for seeds in draws
            ]
            rows.append(np.mean(scores, axis=0))
    return np.array(rows)


def webmine_expander(terms: Terms) -> Expander:
    def expand(seeds: list[str]) -> Iterable[str]:
        known = [term for term in map(terms.find, seeds) if term is not None]
        return (phrase_key(found.member) for found in more_members(terms, known)) if known else ()

    return expand


def skip_gram_expander(vectors: KeyedVectors) -> Expander:
    unit = vectors.get_normed_vectors()

    def expand(seeds: list[str]) -> Iterable[str]:
        known = [words for seed in seeds if (words := [word for word in seed.split() if word in vectors])]
        if not known:
            return ()
        centroid = np.mean([vectors.get_mean_vector(words, post_normalize=True) for words in known], axis=0)
        nearest = (vectors.index_to_key[number] for number in best(unit @ centroid, 3_000))
        return (word for word in nearest if not any(word in seed.split() for seed in seeds))

    return expand


def table_row(name: str, scores: np.ndarray) -> str:
    samples = scores[np.random.default_rng(0).integers(len(scores), size=(2_000, len(scores)))].mean(axis=1)
    low, high = np.percentile(samples[:, 0] / samples[:, 1], [2.5, 97.5])
    ours, theirs = scores.mean(axis=0)
    return f"| {name} | {len(scores)} | {ours:.3f} | {theirs:.3f} | {ours / theirs:.2f}x | {low:.2f} to {high:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "session", "index", "gold", "vectors":
        parser.add_argument(name, type=Path)
    parser.add_argument("--tuning", action="store_true", help="score the tuning classes instead, and save nothing")
    given = parser.parse_args()
    index, vectors = Index(given.index), KeyedVectors.load(str(given.vectors))
    classes = covered_classes(given.gold, index, given.tuning)
    with Session(given.session) as session:
        terms = Terms(session)
        systems = webmine_expander(terms), skip_gram_expander(vectors)
        shared = {*map(terms.inventory.key, range(len(terms.seen)))} & {*vectors.index_to_key}
        everything, fair = score(classes, bool, *systems), score(classes, shared.__contains__, *systems)
    report = f"""# Expanding sets

`python benchmarks/classes.py SESSION INDEX GOLD VECTORS`, on a session mined from {index.tokens:,} tokens.

The classes are from EgoSet (Rong, Chen, Mei and Adar 2016). Those with odd numbers set the weights of `expand`, and
those with even numbers are scored here. A member counts if the corpus has it {LEAST_COUNT} times, and a class if it has
{LEAST_MEMBERS} such members. Each class gives {DRAWS} random draws of {SEEDS} seeds. Only exact matches are right.

The peer is gensim's skip-gram on the same corpus (200 dimensions, window 2, five epochs, minimum count 20),
ranking words by their cosine to the seeds' centroid. A seed of several words is the mean of its words.
Skip-gram cannot answer with such a member, so the second row keeps seeds, members and both systems' answers to the
words that both know.

| Members | Classes | `expand`, MAP@{TOP} | Skip-gram | Ratio | 95% interval, resampling classes |
|---|--:|--:|--:|--:|--:|
{table_row("All", everything)}
{table_row("Single words that both know", fair)}
"""
    if not given.tuning:
        RESULTS.write_text(report, encoding="utf-8")
    print(report)


if __name__ == "__main__":
    main()
