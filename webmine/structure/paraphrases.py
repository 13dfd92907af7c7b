"""Rules between two-slot frames, after Lin and Pantel's DIRT: frames whose slots take the same fillers."""

from typing import NamedTuple

import numpy as np

from webmine.evidence import Evidence
from webmine.records import RELATIONS
from webmine.structure.frame_pairs import Features, FramePairs
from webmine.structure.slots import Slots
from webmine.verdicts import judge
from webmine.verdicts.support import ranks

SHORTLIST = 15  # candidates of a frame whose head words get a verdict
MOST_RULES = 8
LEAST_SCORE = 0.5

# A logistic regression, from `python -m fitting.frame_rules`.
BIAS = -1.0
WEIGHTS = {
    "shared pairs": 1.0,
    "shared the other way round": -0.2,
    "same fillers": 1.7,
    "like fillers": 1.6,
    "like fillers in the worse slot": 0.6,
    "pronouns and numbers": -0.6,
    "own pairs": -0.17,
    "other's pairs": -0.38,
    "same head and ending": 1.5,
    "same ending": 0.9,
    "same root": 0.6,
    "turned round": 0.8,
    "passive": 1.5,
    "equivalent heads": 5.9,
    "opposite heads": -6.0,
    "sibling heads": -1.4,
    "contrasted heads": -0.5,
}


class Rules(NamedTuple):
    """One value a rule, by frame and then the best first. Frames are numbered as in `Slots`."""

    frame: np.ndarray
    alternative: np.ndarray
    score: np.ndarray


def find_rules(slots: Slots) -> Rules:
    """Of a frame and its swapped self only the better is kept, and none whose head word is opposite."""
    if not np.any(slots.frames.slots == 2):
        return Rules(*np.zeros((3, 0), np.int64))
    a, b, features = shortlist(slots)
    score = 1 / (1 + np.exp(-_logit(features)))
    opposite = features["opposite heads"] > np.maximum(features["equivalent heads"], np.sqrt(0.15))
    rows = np.flatnonzero((score >= LEAST_SCORE) & ~opposite)
    rows = rows[np.lexsort((-score[rows], a[rows]))]
    rows = rows[np.sort(np.unique(a[rows] << 32 | b[rows] % slots.size, return_index=True)[1])]
    rows = rows[ranks(a[rows]) < MOST_RULES]
    return Rules(a[rows], b[rows], score[rows])


def shortlist(slots: Slots) -> tuple[np.ndarray, np.ndarray, Features]:
    """Each frame's likeliest alternatives by fillers and wording, with all their features."""
    pairs = FramePairs(slots)
    a, b = pairs.candidates()
    features = pairs.filler_features(a, b) | pairs.word_features(a, b)
    order = np.lexsort((-_logit(features), a))
    rows = order[ranks(a[order]) < SHORTLIST]
    a, b = a[rows], b[rows]
    return a, b, {name: column[rows] for name, column in features.items()} | _head_features(slots, a, b % slots.size)


def _head_features(slots: Slots, a: np.ndarray, b: np.ndarray) -> Features:
    """The verdict model's view of two different head words."""
    heads, stems = np.sort(slots.head_terms[np.column_stack([a, b])], axis=1), slots.evidence.inventory.stems
    rows = np.flatnonzero((heads[:, 0] >= 0) & (stems[heads[:, 0]] != stems[heads[:, 1]]))
    chances = np.zeros((len(a), len(RELATIONS)), np.float32)
    keys, which = np.unique(heads[rows, 0] << 32 | heads[rows, 1], return_inverse=True)
    pairs = np.column_stack(np.divmod(keys, 1 << 32))
    if len(pairs):
        chances[rows] = judge(slots.evidence, pairs).probabilities[which]
    relations = ("equivalent", "opposite", "sibling")
    features = {f"{relation} heads": np.sqrt(chances[:, RELATIONS.index(relation)]) for relation in relations}
    contrast = np.zeros(len(a))
    contrast[rows] = _contrast(slots.evidence, pairs)[which]
    return features | {"contrasted heads": contrast}


def _contrast(evidence: Evidence, pairs: np.ndarray) -> np.ndarray:
    """How often, for their frequency, two words are joined or opposed, as in "buy and sell"."""
    joining = [template.relation in ("sibling", "opposite") for template in evidence.language.templates]
    owner, hits = evidence.reading.hits.between(pairs.ravel(), pairs[:, ::-1].ravel())
    joined = np.bincount(owner // 2, hits.count * np.array([*joining, False])[hits.template], len(pairs))
    return np.log1p(1_000 * joined / np.sqrt(evidence.seen[pairs].astype(float).prod(axis=1) + 1e6))


def _logit(features: Features) -> np.ndarray:
    return BIAS + np.sum([WEIGHTS[name] * column for name, column in features.items()], axis=0)
