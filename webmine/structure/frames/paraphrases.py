"""Rules between two-slot frames, after Lin and Pantel's DIRT: frames whose slots take the same fillers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from webmine.evidence import Evidence
from webmine.evidence.sparse import unit_sparse_rows
from webmine.records import RELATIONS
from webmine.structure.frames.pairs import Features, FramePairs, overlap
from webmine.structure.frames.slots import Slots
from webmine.verdicts import judge
from webmine.verdicts.support import ranks
from webmine.verdicts.verdicts import AT_FIRST_SIGHT

SHORTLIST = 20  # candidates of a frame whose head words get a verdict
MOST_RULES = 8
LEAST_SCORE = 0.25
_HEAD_FEATURES = [f"{kind} heads" for kind in ("equivalent", "opposite", "sibling", "joined")]
CHOICES = ("or", "either", "rather than", "versus", "but not")  # families of templates
LEAST_CHOICES = 2
CLOSEST = 2  # A frame is on the side of so many of its best paraphrases.
PAIRED = 0.005  # the share of their uses from which two words are a fixed pair, as in "buy and sell"

# Two logistic regressions, the second over the first and its `consensus`, from `python -m fitting.frame_rules`.
BIAS = -2.90
WEIGHTS = {
    "shared pairs": 0.88,
    "shared the other way round": -0.36,
    "same fillers": 1.44,
    "like fillers": 1.65,
    "like fillers in the worse slot": 0.08,
    "pronouns and numbers": -1.35,
    "other's pairs": -0.12,
    "same head and ending": 1.36,
    "same ending": 0.57,
    "same root": 1.24,
    "turned round": 1.54,
    "passive": 3.31,
    "same head": 0.65,
    "same head, swapped": -0.61,
    "both states": 0.69,
    "both links": 0.48,
    "swapped": 0.48,
    "like heads": 2.46,
    "heads of one topic": -1.22,
    "equivalent heads": 3.40,
    "opposite heads": -3.05,
    "sibling heads": -2.00,
    "joined heads": -0.40,
}
SECOND_BIAS = 0.73
SECOND_WEIGHTS = {
    "first": 0.92,
    "own rivals": -0.26,
    "other's rivals": -0.36,
    "shared paraphrases": 0.98,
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
    again = consensus(slots.size, a, b, _logit(features))
    score = 1 / (1 + np.exp(-_logit(again, SECOND_WEIGHTS, SECOND_BIAS)))
    rows = np.flatnonzero((score >= LEAST_SCORE) & ~_opposite(slots, a, b % slots.size, score, features))
    rows = rows[np.lexsort((-score[rows], a[rows]))]
    rows = rows[np.sort(np.unique(a[rows] << 32 | b[rows] % slots.size, return_index=True)[1])]
    rows = rows[ranks(a[rows]) < MOST_RULES]
    return Rules(a[rows], b[rows], score[rows])


def _opposite(slots: Slots, a: np.ndarray, b: np.ndarray, score: np.ndarray, features: Features) -> np.ndarray:
    """Whether the heads are opposites, or a paraphrase of `b` is opposite to `a`: "lowers" is like "reduces"."""
    heads, stems = slots.head_terms, slots.evidence.vocabulary.traits.stem[slots.heads]
    judged = features["opposite heads"] > np.maximum(features["equivalent heads"], 0.1**0.5)
    paired = np.expm1(features["joined heads"]) > PAIRED * np.sqrt(
        slots.evidence.seen[heads[np.array([a, b])]].prod(axis=0)
    )
    opposed = judged | paired | _are_choices(slots.evidence, heads[a], heads[b])
    rows = np.flatnonzero(~opposed & (stems[a] != stems[b]))
    rows = rows[np.lexsort((-score[rows], a[rows]))]
    rank, best = ranks(a[rows]), np.full((CLOSEST, slots.size), -1)
    best[rank[rank < CLOSEST], a[rows[rank < CLOSEST]]] = heads[b[rows[rank < CLOSEST]]]
    for others in best:
        opposed |= _are_choices(slots.evidence, heads[a], others[b]) & (others[b] != heads[a])
    return opposed & (stems[a] != stems[b])


def _are_choices(evidence: Evidence, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Opposites are offered as choices, "increase or reduce", more often than they are added, "keep and maintain"."""
    votes = [(template.family in CHOICES) - (template.family == "and") for template in evidence.language.templates]
    return _hit_counts(evidence, x, y, votes) >= LEAST_CHOICES


def _hit_counts(evidence: Evidence, x: np.ndarray, y: np.ndarray, weights: Sequence[int]) -> np.ndarray:
    """The whole hits of each two terms in either order, with a weight for each template. A term may be -1."""
    rows = np.flatnonzero(np.minimum(x, y) >= 0)
    owner, hits = evidence.reading.hits.between(np.r_[x[rows], y[rows]], np.r_[y[rows], x[rows]])
    return np.bincount(np.tile(rows, 2)[owner], hits.count * hits.whole * np.r_[weights, 0][hits.template], len(x))


def shortlist(slots: Slots) -> tuple[np.ndarray, np.ndarray, Features]:
    """Each frame's likeliest alternatives by fillers and wording, with all their features."""
    pairs = FramePairs(slots)
    a, b = pairs.candidates()
    features = pairs.filler_features(a, b) | pairs.word_features(a, b)
    order = np.lexsort((-_logit(features), a))
    rows = order[ranks(a[order]) < SHORTLIST]
    a, b = a[rows], b[rows]
    return a, b, {name: column[rows] for name, column in features.items()} | _head_features(slots, a, b % slots.size)


def consensus(size: int, a: np.ndarray, b: np.ndarray, logit: np.ndarray) -> Features:
    """What the other candidates say. A vague frame such as "X applies to Y" seems to fit many, and is right for few."""
    chance = 1 / (1 + np.exp(-logit))
    rules = csr_array((chance.astype(np.float32) ** 2, (a, b)), (size, 2 * size))
    rules = vstack([rules, hstack([rules[:, size:], rules[:, :size]])])
    return {
        "first": logit,
        "own rivals": np.log1p(np.bincount(a, chance))[a],
        "other's rivals": np.log1p(np.bincount(b % size, chance))[b % size],
        "shared paraphrases": np.sqrt(overlap(unit_sparse_rows(csr_array(rules.maximum(rules.T))), a, b)[0]),
    }


def _head_features(slots: Slots, a: np.ndarray, b: np.ndarray) -> Features:
    """The verdict model's view of two different head words."""
    heads, stems = np.sort(slots.head_terms[np.column_stack([a, b])], axis=1), slots.evidence.inventory.stems
    rows = np.flatnonzero((heads[:, 0] >= 0) & (stems[heads[:, 0]] != stems[heads[:, 1]]))
    keys, which = np.unique(heads[rows, 0] << 32 | heads[rows, 1], return_inverse=True)
    columns = np.zeros((len(_HEAD_FEATURES), len(a)))
    if len(keys):
        pairs = np.column_stack(np.divmod(keys, 1 << 32))
        chances = dict(zip(RELATIONS, judge(slots.evidence, pairs, doubt=AT_FIRST_SIGHT).probabilities.T, strict=True))
        verdicts = np.sqrt([chances["equivalent"], chances["opposite"], chances["sibling"]])
        joining = [template.relation in ("sibling", "opposite") for template in slots.evidence.language.templates]
        joined = _hit_counts(slots.evidence, pairs[:, 0], pairs[:, 1], joining)
        columns[:, rows] = np.vstack([verdicts, np.log1p(joined)])[:, which]
    return dict(zip(_HEAD_FEATURES, columns, strict=True))


def _logit(features: Features, weights: Mapping[str, float] = WEIGHTS, bias: float = BIAS) -> np.ndarray:
    return bias + np.sum([weights[name] * column for name, column in features.items()], axis=0)
