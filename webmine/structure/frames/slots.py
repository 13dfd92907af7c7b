"""What fills the slots of frames, as matrices."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from webmine.evidence import Evidence
from webmine.evidence import kinds as k
from webmine.evidence.loops import run_starts
from webmine.evidence.sparse import rows_of, strongest, unit_sparse_rows
from webmine.evidence.vocabulary import PARTICIPLE, PAST
from webmine.session.frames import frame_text
from webmine.structure.frames.reading import Frames

TYPICAL = 80  # fillers that stand for a slot


class Slots:
    """With n frames, rows 0 to n are their first slots and the next n their last. Where rows are whole frames, the
    second n are the same frames with their slots swapped."""

    def __init__(self, evidence: Evidence, frames: Frames) -> None:
        self.evidence, self.frames, self.size = evidence, frames, len(frames.occurrences)
        self.counts = self._matrix(np.r_[frames.frame, frames.frame + self.size], np.r_[frames.first, frames.last])
        self.words = frames.wording[_usual_wordings(evidence, frames)]

    @cached_property
    def texts(self) -> list[str]:
        """Each frame's name, or "" if a commoner one, which the same words were read as elsewhere, has taken it."""
        first: dict[str, int] = {}
        texts = self.written(self.words, self.frames.slots)
        return [text * (first.setdefault(text, frame) == frame) for frame, text in enumerate(texts)]

    def written(self, wordings: np.ndarray, slots: np.ndarray) -> list[str]:
        words = self.evidence.vocabulary.words
        rows = zip(wordings.tolist(), slots.tolist(), strict=True)
        return [frame_text([words[word] for word in row if word], count) for row, count in rows]

    @cached_property
    def weights(self) -> csr_array:
        """Each slot's typical fillers, weighted by how far they exceed chance, as a row of unit length."""
        counts = self.counts
        rows, columns = counts.sum(axis=1), counts.sum(axis=0)
        expected = rows[rows_of(counts)] * columns[counts.indices] / max(rows.sum(), 1)
        data = np.log1p(counts.data / expected) * np.log1p(counts.data)
        return unit_sparse_rows(strongest(csr_array((data, counts.indices, counts.indptr), counts.shape), TYPICAL))

    @cached_property
    def anchors(self) -> tuple[csr_array, np.ndarray]:
        """For each whole frame and pair of fillers, one more than a sentence that has them; and those pairs."""
        frames = self.frames
        uses = np.flatnonzero((np.minimum(frames.first, frames.last) >= 0) & (frames.first != frames.last))
        first, last = frames.first[uses].astype(np.int64), frames.last[uses].astype(np.int64)
        pairs, column = np.unique(np.r_[first << 32 | last, last << 32 | first], return_inverse=True)
        row = np.r_[frames.frame[uses], frames.frame[uses] + self.size].astype(np.int64)
        cells, use = np.unique(row << 32 | column, return_index=True)
        sentences = np.tile(frames.sentence[uses].astype(np.int64), 2)[use] + 1
        offsets = np.searchsorted(cells >> 32, np.arange(2 * self.size + 1))
        matrix = csr_array((sentences, cells & 0xFFFFFFFF, offsets), (2 * self.size, len(pairs)))
        return matrix, np.column_stack([pairs >> 32, pairs & 0xFFFFFFFF])

    @cached_property
    def heads(self) -> np.ndarray:
        """The last content word of each frame, or else its last word."""
        content = self.evidence.vocabulary.traits.kind[self.words] == k.NOMINAL
        place = (2 * content + (self.words > 0))[:, ::-1].argmax(axis=1)
        return self.words[np.arange(self.size), -1 - place]

    @cached_property
    def head_terms(self) -> np.ndarray:
        """The term of each head word, or -1."""
        return self.evidence.inventory.lookup.single[self.evidence.vocabulary.traits.lemma[self.heads]].astype(np.int64)

    @cached_property
    def terms(self) -> np.ndarray:
        """The term of the words from each frame's head on, such as "refer to"; or else that of its head, or -1."""
        words, rows = self.evidence.vocabulary.words, zip(self.words.tolist(), self.heads.tolist(), strict=True)
        found = self.evidence.inventory.find(
            " ".join(words[w] for w in row[row.index(head) :] if w) for row, head in rows
        )
        return np.where(found >= 0, found, self.head_terms)

    @cached_property
    def copular(self) -> np.ndarray:
        """Whether each frame has a form of "to be"."""
        copulas = self.evidence.vocabulary.translate([*self.evidence.language.copulas])
        return np.isin(self.words, copulas).sum(axis=1) > 0

    def _matrix(self, rows: np.ndarray, terms: np.ndarray) -> csr_array:
        places = rows[terms >= 0].astype(np.int32), terms[terms >= 0].astype(np.int32)
        return csr_array((np.ones(len(places[0]), np.float32), places), (2 * self.size, len(self.evidence)))


def _usual_wordings(evidence: Evidence, frames: Frames) -> np.ndarray:
    """The commonest, leaning to what reads as a sentence: "X was led by Y", not "X led by Y" or "X, a part of Y"."""
    traits, (first, second) = evidence.vocabulary.traits, frames.wording[:, :2].T
    reduced = np.isin(traits.form[first], (PAST, PARTICIPLE)) & (traits.kind[second] == k.PREPOSITION)
    weight = frames.wording_count / np.where(reduced | (traits.kind[first] == k.COMMA), 5, 1)
    return np.lexsort((-weight, frames.wording_frame))[run_starts(frames.wording_frame)]
