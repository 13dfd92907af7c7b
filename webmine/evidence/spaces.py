"""Dense vectors from sparse contexts, so that terms can be alike without sharing any one context."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from webmine.evidence.sparse import main_directions, times_dense, unit_rows, unit_sparse_rows

TEACHERS = 20_000  # the terms that set the directions: the commonest, but names and phrases only after other words
MOST_CONTEXTS = 45_000
FLATTENING = 0.5  # how far the leading directions are scaled down towards the others


@dataclass
class Space:
    contexts: np.ndarray  # the columns that count
    basis: np.ndarray  # a vector for each of them
    vectors: np.ndarray  # a unit vector for each term, or zeros. Half precision, as is the basis.

    def with_rows(self, weights: csr_array) -> "Space":
        """The same space, with more terms placed in it."""
        vectors = unit_rows(times_dense(_only(weights, self.contexts), self.basis))
        return Space(self.contexts, self.basis, np.r_[self.vectors, vectors.astype(np.float16)])


def learn_space(weights: csr_array, rank: int, priority: np.ndarray) -> Space:
    teachers = weights[np.sort(np.argsort(-priority, kind="stable")[:TEACHERS])]
    uses = np.bincount(teachers.indices, minlength=weights.shape[1])
    contexts = np.flatnonzero(uses > 1)
    contexts = contexts[np.argsort(-uses[contexts], kind="stable")[:MOST_CONTEXTS]]
    rank = int(np.clip(min(teachers.shape[0], len(contexts)) // 16 // 8 * 8, 8, rank))
    directions, values = main_directions(unit_sparse_rows(_only(teachers, contexts)), rank)
    basis = (directions * (values[0] / values) ** FLATTENING).astype(np.float16)
    return Space(contexts, basis, np.zeros((0, rank), np.float16)).with_rows(weights)


def _only(weights: csr_array, contexts: np.ndarray) -> csr_array:
    """These columns, in this order."""
    position = np.full(weights.shape[1], -1, np.int32)
    position[contexts] = np.arange(len(contexts))
    columns = position[weights.indices]
    kept = np.flatnonzero(columns >= 0)
    offsets = np.searchsorted(kept, weights.indptr).astype(np.int32)
    return csr_array((weights.data[kept], columns[kept], offsets), (weights.shape[0], len(contexts)))
