"""Candidate rules between two-slot frames, and their features."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from webmine.evidence import kinds as k
from webmine.evidence.loops import compiled, distinct, in_blocks
from webmine.evidence.sparse import rows_of, strongest_of_product, times_dense, unit_rows, unit_sparse_rows
from webmine.evidence.vocabulary import PARTICIPLE, PAST
from webmine.structure.frames.slots import Slots

SOURCES = 2_500  # the commonest frames, which get rules
CANDIDATES = 25  # for a frame, from each way of finding them
DIMENSIONS = 48  # of each space

Features = dict[str, np.ndarray]


class FramePairs:
    """In a pair (a, b) of whole frames, as `Slots` numbers them, `b` may be swapped and `a` is not."""

    def __init__(self, slots: Slots) -> None:
        self.slots, self.size, traits = slots, slots.size, slots.evidence.vocabulary.traits
        self.usable = (slots.frames.slots == 2) & np.array([text != "" for text in slots.texts], bool)
        matrix, pairs = slots.anchors
        # Names tie a sentence to one fact, and a pair that fills many frames says little.
        spread = np.bincount(matrix.indices, minlength=len(pairs))
        worth = ((spread > 1) * (1 + slots.evidence.named[pairs].sum(axis=1)) / np.sqrt(spread)).astype(np.float32)
        self.anchors = csr_array((worth[matrix.indices], matrix.indices, matrix.indptr), matrix.shape, copy=True)
        self.anchors.eliminate_zeros()
        self.stems, self._kinds = traits.stem[slots.heads], traits.kind[slots.words]
        last = slots.words[np.arange(self.size), np.count_nonzero(slots.words, axis=1) - 1]
        self._endings = np.where(last == slots.heads, 0, last)
        past = np.isin(traits.form[slots.heads], (PAST, PARTICIPLE))
        self._active, self._participle = (self._endings == 0) & ~(slots.copular & past), past & (self._endings > 0)
        # These have no verb to turn round: "in place of", "rather than".
        opening = self._kinds[:, 0]
        adverbial = np.isin(opening, (k.ADVERB, k.DEGREE)) & (np.count_nonzero(slots.words, axis=1) == 2)
        self._links = (opening == k.PREPOSITION) | (adverbial & (self._kinds[:, 1] != k.NOMINAL))

    def candidates(self) -> tuple[np.ndarray, np.ndarray]:
        """Frames that share pairs of fillers, fillers, or their head word, or whose heads are neighbours, in order."""
        size, weights, sources = self.size, self.slots.weights, np.flatnonzero(self.usable)[:SOURCES]
        by_fillers = vstack([hstack([weights[:size], weights[size:]]), hstack([weights[size:], weights[:size]])])
        by_head = np.ones(2 * size, np.float32), (np.arange(2 * size), np.tile(self.stems, 2))
        # Of two frames that fit equally well, the commoner is the surer.
        trust = np.tile(np.log(self.slots.frames.occurrences) * self.usable, 2).astype(np.float32)[:, None]
        views = [(view, view) for view in map(csr_array, (unit_sparse_rows(self.anchors), by_fillers, by_head))]
        found = (
            strongest_of_product(ours[sources], csr_array((theirs * trust).T), CANDIDATES)
            for ours, theirs in [*views, self._by_neighbours()]
        )
        keys = np.concatenate([sources[rows_of(part)] << 32 | part.indices for part in found])
        a, b = np.divmod(distinct(keys), 1 << 32)
        # "Failed to win" says something other than "won", and "was given" is no wording of "gave".
        chained = ((self._kinds[:, :-1] == k.INFINITIVE) & (self._kinds[:, 1:] == k.NOMINAL)).any(axis=1)
        direct, other = (self._endings == 0) & ~chained, b % self.size
        voices = (self.stems[a] == self.stems[other]) & direct[a] & direct[other]
        turned = (self._doers(a, b) < 0) | (self._links[a] & self._links[other] & (b >= size))
        keep = (a != other) & (chained[a] == chained[other]) & ~voices & ~turned
        return a[keep], b[keep]

    def _by_neighbours(self) -> tuple[csr_array, csr_array]:
        """For each frame the neighbours of its term, and its term."""
        terms, near, size = self.slots.terms, self.slots.evidence.likeness.neighbours, len(self.slots.evidence)
        rows = np.flatnonzero(terms >= 0)
        places = rows.repeat(near.terms.shape[1]), near.terms[terms[rows]].ravel()
        ours = csr_array((near.similarity[terms[rows]].ravel().clip(0), places), (2 * self.size, size))
        return ours, csr_array((np.ones(len(rows), np.float32), (rows, terms[rows])), ours.shape)

    def filler_features(self, a: np.ndarray, b: np.ndarray) -> Features:
        slots, size = self.slots, self.size
        turned = (b + size) % (2 * size)
        ends = [(a, b), (a + size, turned)]
        same = [overlap(slots.weights, *end)[0] for end in ends]
        alike = [np.einsum("ij,ij->i", self._centres[first], self._centres[second]) for first, second in ends]
        filled = slots.counts.sum(axis=1) / np.tile(np.bincount(slots.frames.frame, minlength=size) + 1, 2)
        return {
            "shared pairs": np.log1p(overlap(self.anchors, a, b)[1]),
            "shared the other way round": np.log1p(overlap(self.anchors, a, turned)[1]),
            "same fillers": np.sqrt(np.sqrt(same[0] * same[1])),
            "like fillers": (alike[0] + alike[1]) / 2,
            "like fillers in the worse slot": np.minimum(*alike),
            "pronouns and numbers": np.sum([np.abs(filled[first] - filled[second]) for first, second in ends], axis=0),
            "other's pairs": np.log(np.diff(slots.anchors[0].indptr) + 10)[b],
        }

    def word_features(self, a: np.ndarray, b: np.ndarray) -> Features:
        swapped, b, vocabulary, ending = b >= self.size, b % self.size, self.slots.evidence.vocabulary, self._endings
        same, same_ending = self.stems[a] == self.stems[b], (ending[a] == ending[b]) & ~swapped
        participle = np.isin(vocabulary.traits.form[self.slots.heads], (PAST, PARTICIPLE)) & (ending > 0)
        active, participle, stative = self._active, self._participle, self.slots.copular & (self._voices == 0)
        turned = same & swapped & (participle[a] & active[b] | participle[b] & active[a])
        likeness, heads = self.slots.evidence.likeness, self.slots.head_terms
        syntax, topic = likeness.syntax.vectors, likeness.topic.vectors
        roots = np.array([vocabulary.words[stem][:4].rstrip("e") for stem in self.stems.tolist()], str)
        return {
            "same head and ending": same & same_ending,
            "same ending": same_ending & (ending[a] > 0),
            "same root": ~same & (np.char.startswith(roots[a], roots[b]) | np.char.startswith(roots[b], roots[a])),
            "turned round": turned,
            "passive": turned & (self._voices[a] * self._voices[b] < 0),
            "same head": same & ~swapped,
            "same head, swapped": same & swapped,
            "both states": stative[a] & stative[b] & ~swapped,
            "both links": self._links[a] & self._links[b],
            "swapped": swapped,
            "like heads": ~same * np.maximum(*(_cosines(syntax, terms, a, b) for terms in (heads, self.slots.terms))),
            "heads of one topic": ~same * _cosines(topic, heads, a, b),
        }

    def _doers(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """1 if the two have their doer in the same slot, -1 if not, and 0 if either has none."""
        return self._voices[a] * np.r_[self._voices, -self._voices][b]

    @cached_property
    def _voices(self) -> np.ndarray:
        """1 for an active frame, -1 for a passive with its doer, and 0 for the rest."""
        return self._active.astype(np.int8) - (self._participle & (self._endings == self._agent))

    @cached_property
    def _agent(self) -> int:
        """The preposition of the passive: the one after which a verb most often has its subject."""
        direct = dict(zip(self.stems[self._endings == 0][::-1], np.flatnonzero(self._endings == 0)[::-1], strict=True))
        b = np.flatnonzero(np.isin(self.stems, [*direct]) & (self._endings > 0))
        a = np.array([direct[stem] for stem in self.stems[b]], np.int64)
        return int(np.bincount(self._endings[b], overlap(self.anchors, a, b + self.size)[1], 1).argmax())

    @cached_property
    def _centres(self) -> np.ndarray:
        """Where each slot's fillers lie in Evidence's spaces, away from the fillers of all slots."""
        likeness = self.slots.evidence.likeness
        vectors = np.c_[likeness.syntax.vectors[:, :DIMENSIONS], likeness.topic.vectors[:, :DIMENSIONS]]
        centres = unit_rows(times_dense(self.slots.weights, vectors))
        return unit_rows(centres - centres.sum(axis=0) / max(np.count_nonzero(centres.any(axis=1)), 1))


def _cosines(vectors: np.ndarray, terms: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Between the terms of frames a and b; 0 if either has none."""
    points = vectors[terms].astype(np.float32) * (terms >= 0)[:, None]
    blocks = in_blocks(
        lambda *span: np.einsum("ij,ij->i", *(points[side[slice(*span)]] for side in (a, b))), len(a), 4_096
    )
    return np.concatenate(blocks)


def overlap(matrix: csr_array, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The product of rows a and b, and how many columns they share."""
    offsets, columns = matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32)
    return _overlaps(offsets, columns, matrix.data, matrix.shape[1], a, b)


@compiled
def _overlaps(
    offsets: np.ndarray, columns: np.ndarray, values: np.ndarray, width: int, a: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    products, shared, row = np.zeros(len(a), np.float32), np.zeros(len(a), np.int32), np.zeros(width, np.float32)
    for pair in range(len(a)):
        if pair == 0 or a[pair] != a[pair - 1]:
            for entry in range(offsets[a[pair - 1]], offsets[a[pair - 1] + 1]):
                row[columns[entry]] = 0
            for entry in range(offsets[a[pair]], offsets[a[pair] + 1]):
                row[columns[entry]] = values[entry]
        for entry in range(offsets[b[pair]], offsets[b[pair] + 1]):
            products[pair] += row[columns[entry]] * values[entry]
            shared[pair] += row[columns[entry]] > 0
    return products, shared
