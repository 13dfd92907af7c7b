"""Rules between two-slot frames, after Lin and Pantel's DIRT: frames whose slots take the same fillers."""

from typing import NamedTuple

import numpy as np

from webmine.evidence import Evidence
from webmine.records import RELATIONS
from webmine.structure.frames.pairs import Features, FramePairs
from webmine.structure.frames.slots import Slots
from webmine.verdicts import judge
from webmine.verdicts.support import ranks

SHORTLIST = 15  # candidates of a frame whose head words get a verdict
MOST_RULES = 8
LEAST_SCORE = 0.5
_HEAD_FEATURES = [f"{kind} heads" for kind in ("equivalent", "opposite", "sibling", "contrasted")]

# A logistic regression, from `python -m fitting.frame_rules`.
BIAS = -1.38
WEIGHTS = {
    "shared pairs": 0.75,
    "shared the other way round": -0.38,
    "same fillers": 2.18,
    "like fillers": 1.13,
    "like fillers in the worse slot": 0.48,
    "pronouns and numbers": -0.18,
    "own pairs": -0.07,
    "other's pairs": -0.23,
    "same head and ending": 1.72,
    "same ending": 0.61,
    "same root": 0.94,
    "turned round": 0.53,
    "passive": 3.04,
    "equivalent heads": 4.88,
    "opposite heads": -3.59,
    "sibling heads": -2.59,
    "contrasted heads": -0.34,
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
    rows = np.flatnonzero((score >= LEAST_SCORE) & ~_opposite(features))
    rows = rows[np.lexsort((-score[rows], a[rows]))]
    rows = rows[np.sort(np.unique(a[rows] << 32 | b[rows] % slots.size, return_index=True)[1])]
    rows = rows[ranks(a[rows]) < MOST_RULES]
    return Rules(a[rows], b[rows], score[rows])


def _opposite(features: Features) -> np.ndarray:
    """By the verdict, or by a hint in it where the two words are also often joined."""
    chance, same = features["opposite heads"] ** 2, features["equivalent heads"] ** 2
    return (chance > np.maximum(same, 0.1)) | ((chance > 0.03) & (features["contrasted heads"] > 1.2))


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
    keys, which = np.unique(heads[rows, 0] << 32 | heads[rows, 1], return_inverse=True)
    columns = np.zeros((len(_HEAD_FEATURES), len(a)))
    if len(keys):
        pairs = np.column_stack(np.divmod(keys, 1 << 32))
        chances = dict(zip(RELATIONS, judge(slots.evidence, pairs).probabilities.T, strict=True))
        verdicts = np.sqrt([chances["equivalent"], chances["opposite"], chances["sibling"]])
        columns[:, rows] = np.vstack([verdicts, _contrast(slots.evidence, pairs)])[:, which]
    return dict(zip(_HEAD_FEATURES, columns, strict=True))


def _contrast(evidence: Evidence, pairs: np.ndarray) -> np.ndarray:
    """How often, for their frequency, two words are joined or opposed, as in "buy and sell"."""
    joining = [template.relation in ("sibling", "opposite") for template in evidence.language.templates]
    owner, hits = evidence.reading.hits.between(pairs.ravel(), pairs[:, ::-1].ravel())
    joined = np.bincount(owner // 2, hits.count * np.array([*joining, False])[hits.template], len(pairs))
    return np.log1p(1_000 * joined / np.sqrt(evidence.seen[pairs].astype(float).prod(axis=1) + 1e6))


def _logit(features: Features) -> np.ndarray:
    return BIAS + np.sum([WEIGHTS[name] * column for name, column in features.items()], axis=0)
