"""Candidate rules between two-slot frames, and their features."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from webmine.evidence import kinds as k
from webmine.evidence.loops import compiled, distinct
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

    def candidates(self) -> tuple[np.ndarray, np.ndarray]:
        """Frames that share pairs of fillers, fillers, or their head word, in order."""
        size, weights, sources = self.size, self.slots.weights, np.flatnonzero(self.usable)[:SOURCES]
        by_fillers = vstack([hstack([weights[:size], weights[size:]]), hstack([weights[size:], weights[:size]])])
        by_head = np.ones(2 * size, np.float32), (np.arange(2 * size), np.tile(self.stems, 2))
        # Of two frames that fit equally well, the commoner is the surer.
        trust = np.tile(np.log(self.slots.frames.occurrences) * self.usable, 2).astype(np.float32)[:, None]
        keys = []
        for view in map(csr_array, (unit_sparse_rows(self.anchors), by_fillers, by_head)):
            found = strongest_of_product(view[sources], csr_array((view * trust).T), CANDIDATES)
            keys.append(sources[rows_of(found)] << 32 | found.indices)
        a, b = np.divmod(distinct(np.concatenate(keys)), 1 << 32)
        # "Failed to win" says something other than "won", and "was given" is no wording of "gave".
        chained = ((self._kinds[:, :-1] == k.INFINITIVE) & (self._kinds[:, 1:] == k.NOMINAL)).any(axis=1)
        direct = (self._endings == 0) & ~chained
        other = b % size
        voices = (self.stems[a] == self.stems[other]) & direct[a] & direct[other]
        keep = (a != other) & (chained[a] == chained[other]) & ~voices
        return a[keep], b[keep]

    def filler_features(self, a: np.ndarray, b: np.ndarray) -> Features:
        slots, size = self.slots, self.size
        turned = (b + size) % (2 * size)
        ends = [(a, b), (a + size, turned)]
        same = [_overlap(slots.weights, *end)[0] for end in ends]
        alike = [np.einsum("ij,ij->i", self._centres[first], self._centres[second]) for first, second in ends]
        filled = slots.counts.sum(axis=1) / np.tile(np.bincount(slots.frames.frame, minlength=size) + 1, 2)
        pairs = np.log(np.diff(slots.anchors[0].indptr) + 10)
        return {
            "shared pairs": np.log1p(_overlap(self.anchors, a, b)[1]),
            "shared the other way round": np.log1p(_overlap(self.anchors, a, turned)[1]),
            "same fillers": np.sqrt(np.sqrt(same[0] * same[1])),
            "like fillers": (alike[0] + alike[1]) / 2,
            "like fillers in the worse slot": np.minimum(*alike),
            "pronouns and numbers": np.sum([np.abs(filled[first] - filled[second]) for first, second in ends], axis=0),
            "own pairs": pairs[a],
            "other's pairs": pairs[b],
        }

    def word_features(self, a: np.ndarray, b: np.ndarray) -> Features:
        swapped, b, vocabulary, ending = b >= self.size, b % self.size, self.slots.evidence.vocabulary, self._endings
        same, same_ending = self.stems[a] == self.stems[b], (ending[a] == ending[b]) & ~swapped
        participle = np.isin(vocabulary.traits.form[self.slots.heads], (PAST, PARTICIPLE)) & (ending > 0)
        turned = same & swapped & (participle[a] & (ending[b] == 0) | participle[b] & (ending[a] == 0))
        roots = np.array([vocabulary.words[stem][:4].rstrip("e") for stem in self.stems.tolist()], str)
        return {
            "same head and ending": same & same_ending,
            "same ending": same_ending & (ending[a] > 0),
            "same root": ~same & (np.char.startswith(roots[a], roots[b]) | np.char.startswith(roots[b], roots[a])),
            "turned round": turned,
            "passive": turned & (ending[a] + ending[b] == self._agent),
        }

    @cached_property
    def _agent(self) -> int:
        """The preposition of the passive: the one after which a verb most often has its subject."""
        direct = dict(zip(self.stems[self._endings == 0][::-1], np.flatnonzero(self._endings == 0)[::-1], strict=True))
        b = np.flatnonzero(np.isin(self.stems, [*direct]) & (self._endings > 0))
        a = np.array([direct[stem] for stem in self.stems[b]], np.int64)
        return int(np.bincount(self._endings[b], _overlap(self.anchors, a, b + self.size)[1], 1).argmax())

    @cached_property
    def _centres(self) -> np.ndarray:
        """Where each slot's fillers lie in Evidence's spaces, away from the fillers of all slots."""
        likeness = self.slots.evidence.likeness
        vectors = np.c_[likeness.syntax.vectors[:, :DIMENSIONS], likeness.topic.vectors[:, :DIMENSIONS]]
        centres = unit_rows(times_dense(self.slots.weights, vectors))
        return unit_rows(centres - centres.sum(axis=0) / max(np.count_nonzero(centres.any(axis=1)), 1))


def _overlap(matrix: csr_array, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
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
