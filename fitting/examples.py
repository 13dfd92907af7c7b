"""Pairs to fit on: features from a text's Evidence, targets from WordNet."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fitting.labels import labelled_pairs
from fitting.wordnet import EQUIVALENT, OPPOSITE, UNCONFIRMED, Entry, WordNet, held_out, reserved, targets
from webmine.evidence import Evidence
from webmine.evidence.kinds import INFINITIVE, KINDS, PREPOSITION
from webmine.evidence.links import GROUPS, template_groups
from webmine.text import tokenize
from webmine.verdicts import propose
from webmine.verdicts.features import Features

NEGATIVES_KEPT = 0.35  # of the candidates that WordNet does not relate; their weight makes up for the rest
MISSED_WEIGHT = 0.15  # of related pairs that were no candidates, which `verify` may be given all the same
RANDOM_WEIGHT = 2.0
LABELLED_WEIGHT = 1.7  # of the opposites that WordNet lacks or the test sets have left, which are few


class Examples(NamedTuple):
    shared: np.ndarray
    forward: np.ndarray
    backward: np.ndarray
    targets: np.ndarray
    weight: np.ndarray
    reserved: np.ndarray  # has a term of the slice that designs are chosen on
    proposed: np.ndarray

    def take(self, rows: np.ndarray) -> "Examples":
        return Examples(*(column[rows] for column in self))


def joined(parts: Sequence[Examples]) -> Examples:
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def gold_pairs(folder: Path) -> frozenset[frozenset[str]]:
    """The pairs in every table of a folder of test sets."""
    pairs = set()
    for path in folder.glob("*.tsv"):
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                for columns in ("word1", "word2"), ("phrase1", "phrase2"), ("premise_pred", "hypothesis_pred"):
                    if columns[0] in row:
                        pairs.add(frozenset(row[column].lower() for column in columns))
    return frozenset(pairs)


def make_examples(
    evidence: Evidence, wordnet: WordNet, gold: frozenset[frozenset[str]], most: int
) -> tuple[np.ndarray, Examples] | None:
    """Rows of two terms and their examples, if there are any."""
    random = np.random.default_rng(0)
    keys = [evidence.inventory.key(term) for term in range(len(evidence))]
    named = evidence.named.tolist()
    entries = [None if held_out(key) else wordnet.entry(key, name) for key, name in zip(keys, named, strict=True)]
    usable = np.array([entry is not None and not any(map(held_out, entry.bases)) for entry in entries])
    usable &= evidence.seen > 0
    if not usable.any():
        return None
    terms = {keys[term]: term for term in np.flatnonzero(usable).tolist()}
    gold_terms = [pair for word in evidence.vocabulary.words for pair in _by_first_word(gold).get(word, ())]
    found = evidence.inventory.stems[evidence.inventory.find(phrase for pair in gold_terms for phrase in pair)]
    barred, stems = set(map(frozenset, found.reshape(-1, 2).tolist())), evidence.inventory.stems.tolist()

    proposed = propose(evidence)
    weights = dict.fromkeys(map(frozenset, proposed[usable[proposed].all(axis=1)].tolist()), 1.0)
    missed = [
        (a, terms[word]) for a in terms.values() for word in sorted(wordnet.relatives(entries[a])) if word in terms
    ]
    odds = np.sqrt(evidence.seen[usable], dtype=float)
    chance = random.choice(np.flatnonzero(usable), (len(weights) // 5, 2), p=odds / odds.sum())
    for pairs, weight in (random.permutation(missed)[: len(weights) // 5], MISSED_WEIGHT), (chance, RANDOM_WEIGHT):
        weights = dict.fromkeys(map(frozenset, pairs.tolist()), weight) | weights

    linked = evidence.reading.usage[:, [KINDS + PREPOSITION, KINDS + INFINITIVE]].sum(axis=1) > 0.4 * evidence.seen
    labelled, contrary = labelled_pairs(evidence, "opposite")
    opposed, rows = dict(zip(map(frozenset, labelled.tolist()), contrary.tolist(), strict=True)), []
    for pair, weight in weights.items():
        a, b = min(pair), max(pair)
        if entries[a].bases & entries[b].bases:
            continue
        same = bool(entries[a].senses & entries[b].senses)
        target = targets(entries[a], entries[b], same and _respelled(keys[a], keys[b]))
        if _misfit(entries[a], entries[b], linked[a], linked[b]) or (target[EQUIVALENT] and _clipped(keys[a], keys[b])):
            target = np.eye(len(target), dtype=np.float32)[UNCONFIRMED]
        candidate = weight == 1
        if candidate and pair in opposed and (opposed[pair] or target[OPPOSITE]):
            target = np.eye(len(target), dtype=np.float32)[OPPOSITE if opposed[pair] else UNCONFIRMED]
            weight = LABELLED_WEIGHT if opposed[pair] else weight
        spellings = (frozenset((x, y)) for x in entries[a].bases for y in entries[b].bases)
        free = frozenset((stems[a], stems[b])) not in barred and not any(spelling in gold for spelling in spellings)
        thinned = target[UNCONFIRMED] == 1 and candidate
        if not thinned or random.random() < NEGATIVES_KEPT:
            rows.append((a, b, free, weight / NEGATIVES_KEPT if thinned else weight, candidate, *target))
    table = np.array(sorted(rows)).reshape(-1, 13)
    (a, b), free = table[:, :2].astype(np.int64).T, table[:, 2] > 0
    if not free.any():
        return None
    # Test sets hold the best-known pairs. Those that are left stand in for the ones of their relation, frequency
    # and contrast hits.
    frequency = np.log10(np.minimum(evidence.seen[a], evidence.seen[b])).astype(int).clip(0, 3)
    kind = ((table[:, 5:-1].argmax(axis=1) * 4 + frequency) * 2 + (table[:, 4] > 0)) * 3 + _contrasted(evidence, a, b)
    table[:, 3] *= ((np.bincount(kind) + 1) / (np.bincount(kind, free) + 1))[kind]
    kept = np.sort(random.permutation(np.flatnonzero(free))[:most])
    table, a, b = table[kept, 1:], a[kept], b[kept]
    features, blocks = Features(evidence, np.c_[a, b]), range(0, len(table), 4096)
    parts = zip(*(features(a[at : at + 4096], b[at : at + 4096]) for at in blocks), strict=True)
    kept_aside = np.array([entry is not None and any(map(reserved, entry.bases)) for entry in entries])
    return np.c_[a, b], Examples(
        *(np.concatenate(part).astype(np.float16) for part in parts),
        table[:, 4:].astype(np.float32),
        table[:, 2].astype(np.float32),
        kept_aside[a] | kept_aside[b],
        table[:, 3] > 0,
    )


@cache
def _by_first_word(gold: frozenset[frozenset[str]]) -> dict[str, list[list[str]]]:
    """The pairs that have no held-out term, so that a small text need look for only a few."""
    pairs = defaultdict(list)
    for pair in map(sorted, gold):
        if len(pair) == 2 and not any(map(held_out, pair)):
            pairs["".join(tokenize(pair[0])[:1])].append(pair)
    return pairs


def _contrasted(evidence: Evidence, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """0, 1 or 2 for pairs with no contrast hits, a few, or many."""
    pair, hits = evidence.reading.hits.between(np.r_[a, b], np.r_[b, a])
    contrast = template_groups(evidence.language)[hits.template] == GROUPS.index("opposite")
    return np.digitize(np.bincount(pair % len(a), hits.count * contrast, len(a)), (1, 5))


def _misfit(a: Entry, b: Entry, a_linked: bool, b_linked: bool) -> bool:
    """Whether one term has a function word that the other would need too: "rely on" cannot stand for "depend"."""
    (a_opens, a_closes), (b_opens, b_closes) = a.links or (False, False), b.links or (False, False)
    return a_opens != b_opens or (a_closes != b_closes and (a_opens or (b_linked if a_closes else a_linked)))


def _clipped(a: str, b: str) -> bool:
    """Whether one term is part of the other. "Tube" may mean "electron tube", but it is no safe stand-in."""
    short, long = sorted((a.replace("-", " ").split(), b.replace("-", " ").split()), key=len)
    return len(short) < len(long) and {word[:5] for word in short} <= {word[:5] for word in long}


def _respelled(a: str, b: str) -> bool:
    """Whether two synonyms are one expression: nearly the same letters, or an abbreviation and its words."""
    short, long = sorted((a.replace("-", " "), b.replace("-", " ")), key=len)
    initials = "".join(word[0] for word in long.split() if len(word) > 3)
    bare = [text.replace(" ", "") for text in (short, long)]
    if len(initials) > 1 and len(short) <= len(initials) + 2 and all(letter in short for letter in initials):
        return True
    return len(bare[1]) - len(bare[0]) <= 2 and SequenceMatcher(None, *bare).ratio() >= 0.8
