"""Verdicts as a graph: each pair from both of its sides, in order of term and alternative."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from webmine.records import RELATIONS, converse
from webmine.verdicts.verdicts import VERIFIED, Verdicts

BROADER, NARROWER, SIBLING, OPPOSITE = map(RELATIONS.index, ("broader", "narrower", "sibling", "opposite"))
_CONVERSE = np.array([RELATIONS.index(converse(relation)) for relation in RELATIONS], np.int8)


class Graph(NamedTuple):
    offsets: np.ndarray  # where each term's edges start. The other arrays have a value for each edge.
    term: np.ndarray
    alternative: np.ndarray
    relation: np.ndarray
    score: np.ndarray
    verified: np.ndarray
    back: np.ndarray  # the same pair's edge from the other side

    @property
    def keys(self) -> np.ndarray:
        return self.term.astype(np.int64) << 32 | self.alternative

    @property
    def strength(self) -> np.ndarray:
        """The score, halved unless it is verified."""
        return np.where(self.verified, self.score, self.score / 2)

    def matrix(self, values: np.ndarray) -> csr_array:
        return csr_array((values, self.alternative, self.offsets), (len(self.offsets) - 1,) * 2)


def graph_of(verdicts: Verdicts, terms: int) -> Graph:
    a, b = verdicts.pairs.astype(np.int64).T
    term, alternative = np.r_[a, b], np.r_[b, a]
    order = np.argsort(term << 32 | alternative)
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order))
    return Graph(
        np.r_[0, np.cumsum(np.bincount(term, minlength=terms))],
        term.astype(np.int32)[order],
        alternative.astype(np.int32)[order],
        np.r_[verdicts.relation, _CONVERSE[verdicts.relation]].astype(np.int8)[order],
        np.tile(verdicts.score.astype(np.float32), 2)[order],
        np.tile(verdicts.status == VERIFIED, 2)[order],
        np.roll(place, len(a))[order],
    )
