"""What first verdicts on other pairs say of a pair. If "stoat" seems a sibling of "weasel", and a weasel a mammal, then
a stoat is more likely a mammal; and a term with a far better partner has less room for this one."""

from collections.abc import Sequence

import numpy as np

from webmine.evidence.links import interleaved
from webmine.evidence.sparse import square_matrix, strongest
from webmine.records import RELATIONS, Relation, converse
from webmine.verdicts.overlaps import meetings

TIED_BY: tuple[Relation, ...] = ("equivalent", "broader", "narrower", "sibling", "opposite")
TIES = 24  # kept for a term in each relation
WEAKEST_TIE = 0.02


class Consensus:
    """Features for the second verdict, from the first `probabilities` of all the candidates about a pair's terms."""

    def __init__(self, size: int, pairs: np.ndarray, probabilities: np.ndarray) -> None:
        chances = dict(zip(RELATIONS, probabilities.T, strict=False))
        chances["equivalent"] = chances["equivalent"] + chances["variant"]
        terms, partners = pairs.T.ravel(), pairs.T[::-1].ravel()
        channels = []
        for relation in TIED_BY:
            weights = np.r_[chances[relation], chances[converse(relation)]]
            tied = weights > WEAKEST_TIE
            channels.append(strongest(square_matrix(weights[tied], terms[tied], partners[tied], size), TIES))
        self.ties = interleaved(channels)
        self.totals = np.column_stack([ties.sum(axis=1) for ties in channels])
        self.best = np.column_stack([ties.max(axis=1).toarray() for ties in channels])

    def added_to(self, features: Sequence[np.ndarray], a: np.ndarray, b: np.ndarray) -> list[np.ndarray]:
        """The three matrices of `Features`, with more columns in those of a towards b and of b towards a."""
        (shared, forward, backward), ties, channels = features, self.ties, len(TIED_BY)
        met = meetings(ties.indptr, ties.indices, ties.data, a.astype(np.int32), b.astype(np.int32))
        met = met[:, :channels, :channels]
        return [
            shared,
            np.c_[forward, self._towards(a, met.transpose(0, 2, 1))],
            np.c_[backward, self._towards(b, met)],
        ]

    def _towards(self, terms: np.ndarray, met: np.ndarray) -> np.ndarray:
        totals = self.totals[terms]
        shared = np.sqrt(np.concatenate([met, met / (totals[:, :, None] + 0.1)], axis=1)).reshape(len(terms), -1)
        return np.concatenate([shared, np.log1p(totals), np.sqrt(self.best[terms])], axis=1, dtype=np.float32)
