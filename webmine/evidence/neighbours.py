"""Each term's nearest neighbours, searched among a few clusters so that not all pairs are compared."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from webmine.evidence.loops import compiled, in_blocks
from webmine.evidence.sparse import times_dense, unit_rows

NEIGHBOURS = 24
PROBES = 8  # clusters searched for each term
EXACT_PAIRS = 100_000_000  # up to this many comparisons, all are made
_BLOCK = 1 << 24  # similarities worked out by one task


@dataclass
class Neighbours:
    """A row for each term, nearest first. Places left over have similarity 0."""

    terms: np.ndarray
    similarity: np.ndarray

    def followed_by(self, other: "Neighbours") -> "Neighbours":
        return Neighbours(np.r_[self.terms, other.terms], np.r_[self.similarity, other.similarity])


def find_neighbours(vectors: np.ndarray, eligible: np.ndarray, first: int = 0) -> Neighbours:
    """For the terms from `first` on, their neighbours among the `eligible` terms."""
    queries, targets = vectors[first:], vectors[eligible]
    found = Neighbours(np.zeros((len(queries), NEIGHBOURS), np.int32), np.zeros((len(queries), NEIGHBOURS), np.float32))
    if len(queries) * len(eligible) <= EXACT_PAIRS:
        home, probes, clusters = np.zeros(len(eligible), np.int32), np.zeros((len(queries), 1), np.int32), 1
    else:
        centres = _centres(targets, clusters := int(2 * np.sqrt(len(eligible))))
        home, probes = _closest(targets, centres, 1)[:, 0], _closest(queries, centres, PROBES)
    members = [(eligible[rows], targets[rows].T) for rows in _groups(home, clusters)]

    def search(start: int, end: int) -> None:
        for (terms, columns), asking in zip(members, _groups(probes[start:end].ravel(), clusters), strict=True):
            rows = start + asking // probes.shape[1]
            _keep_best(queries[rows] @ columns, rows, first + rows, terms, found.terms, found.similarity)

    in_blocks(search, len(queries), max(1, _BLOCK * clusters // (probes.shape[1] * len(eligible) + 1)))
    return found


def _groups(labels: np.ndarray, size: int) -> list[np.ndarray]:
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels, minlength=size))[:-1])


def _closest(vectors: np.ndarray, centres: np.ndarray, most: int) -> np.ndarray:
    best, similarity = np.zeros((len(vectors), most), np.int32), np.full((len(vectors), most), -2, np.float32)

    def search(start: int, end: int) -> None:
        rows = np.arange(start, end)
        _keep_best(vectors[start:end] @ centres.T, rows, -1 - rows, np.arange(len(centres)), best, similarity)

    in_blocks(search, len(vectors), 2_048)
    return best


def _centres(vectors: np.ndarray, size: int) -> np.ndarray:
    """Spherical k-means, on an even sample."""
    sample = vectors[:: max(1, len(vectors) // (40 * size))]
    centres = sample[:: len(sample) // size][:size]
    for _ in range(4):
        home = _closest(sample, centres, 1)[:, 0]
        members = csr_array((np.ones(len(home), np.float32), (home, np.arange(len(home)))), (size, len(home)))
        centres = unit_rows(times_dense(members, sample))
    return centres


@compiled
def _keep_best(
    scores: np.ndarray, rows: np.ndarray, selves: np.ndarray, members: np.ndarray, best: np.ndarray, values: np.ndarray
) -> None:
    last = best.shape[1] - 1
    for query in range(len(rows)):
        row = rows[query]
        floor = values[row, last]
        for member in range(len(members)):
            score = scores[query, member]
            if score > floor and members[member] != selves[query]:
                at = last
                while at > 0 and values[row, at - 1] < score:
                    best[row, at], values[row, at] = best[row, at - 1], values[row, at - 1]
                    at -= 1
                best[row, at], values[row, at] = members[member], score
                floor = values[row, last]
