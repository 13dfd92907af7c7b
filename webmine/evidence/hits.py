"""Template hits: for each pair of terms and each template, how many sentences have it, and one that does."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from webmine.evidence.loops import compiled, run_starts, step

TERM_BITS, TEMPLATE_BITS = 24, 11
PAIR_SHIFT = TEMPLATE_BITS + 1


@step
def pack_hit(x: int, y: int, template: int, whole: bool) -> int:
    return ((x << TERM_BITS | y) << TEMPLATE_BITS | template) << 1 | whole


@dataclass
class Hits:
    """Rows in order of X, Y, template and wholeness, which `keys` packs."""

    keys: np.ndarray
    count: np.ndarray
    sentence: np.ndarray

    @property
    def x(self) -> np.ndarray:
        return (self.keys >> (PAIR_SHIFT + TERM_BITS)).astype(np.int32)

    @property
    def y(self) -> np.ndarray:
        return (self.keys >> PAIR_SHIFT & ((1 << TERM_BITS) - 1)).astype(np.int32)

    @property
    def pairs(self) -> np.ndarray:
        return self.keys >> PAIR_SHIFT

    @property
    def template(self) -> np.ndarray:
        return (self.keys >> 1 & ((1 << TEMPLATE_BITS) - 1)).astype(np.int16)

    @property
    def whole(self) -> np.ndarray:
        return (self.keys & 1).astype(bool)

    @cached_property
    def _firsts(self) -> np.ndarray:
        """Where each X's rows start."""
        return np.r_[0, np.cumsum(np.bincount(self.x, minlength=1))]

    def take(self, rows: np.ndarray) -> "Hits":
        return Hits(self.keys[rows], self.count[rows], self.sentence[rows])

    def between(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, "Hits"]:
        """The hits of each X with its Y, and for each of those hits the position of its pair."""
        pair, rows = _rows_between(self.keys, self._firsts, (x.astype(np.int64) << TERM_BITS | y) << PAIR_SHIFT)
        return pair, self.take(rows)


def count_hits(matches: np.ndarray) -> Hits:
    """Hits from rows of (packed hit, sentence) in the order of the text. A sentence counts once."""
    order = np.argsort(matches[:, 0], kind="stable")
    keys, sentences = matches[order, 0], matches[order, 1]
    once = np.r_[True, (keys[1:] != keys[:-1]) | (sentences[1:] != sentences[:-1])][: len(keys)]
    return merge_hits([Hits(keys[once], np.ones(once.sum(), np.int32), sentences[once].astype(np.uint32))])


def merge_hits(parts: Sequence[Hits]) -> Hits:
    """Counts added up; the sentence is that of the first part to have the hit."""
    keys = np.concatenate([part.keys for part in parts])
    order = np.argsort(keys, kind="stable")
    starts = run_starts(keys[order])
    counts = np.concatenate([part.count for part in parts])[order]
    first = order[starts]
    totals = np.add.reduceat(counts, starts, dtype=np.int32) if len(starts) else counts
    return Hits(keys[first], totals, np.concatenate([part.sentence for part in parts])[first])


@compiled
def _rows_between(keys: np.ndarray, firsts: np.ndarray, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    starts, ends = np.empty(len(pairs), np.int64), np.empty(len(pairs), np.int64)
    for pair in range(len(pairs)):
        x = min(pairs[pair] >> (PAIR_SHIFT + TERM_BITS), len(firsts) - 2)
        starts[pair] = ends[pair] = firsts[x] + np.searchsorted(keys[firsts[x] : firsts[x + 1]], pairs[pair])
        while ends[pair] < len(keys) and keys[ends[pair]] >> PAIR_SHIFT == pairs[pair] >> PAIR_SHIFT:
            ends[pair] += 1
    owners, rows, size = np.empty((ends - starts).sum(), np.int64), np.empty((ends - starts).sum(), np.int64), 0
    for pair in range(len(pairs)):
        for row in range(starts[pair], ends[pair]):
            owners[size], rows[size] = pair, row
            size += 1
    return owners, rows
