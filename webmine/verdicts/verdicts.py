"""From a pair's probabilities to its verdict: a relation, a score, and whether quoted hits bear it out."""

from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence.hits import Hits
from webmine.evidence.links import CHANNELS, DIRECT
from webmine.language import Template
from webmine.progress import Progress, silent
from webmine.records import RELATIONS, Relation, Status
from webmine.verdicts.model import REVERSED
from webmine.verdicts.overlaps import entries
from webmine.verdicts.weighing import EQUIVALENT, OPPOSITE, UNCONFIRMED, weigh

STATUSES: tuple[Status, ...] = get_args(Status)
VERIFIED, INFERRED, PENDING = range(3)
LEAST_SCORE = 0.1  # Below this, nothing is verified, and by default no relation is claimed.
VAGUE = ("bracket", "slash")  # "X (Y)" and "X/Y" say many things, so it takes two such hits to verify a pair.
AT_FIRST_SIGHT = 2.0  # a `doubt` that no verdict reaches


@dataclass
class Verdicts:
    """A row for each pair in every array. Relations and statuses are positions in `RELATIONS` and `STATUSES`."""

    pairs: np.ndarray
    probabilities: np.ndarray
    similarity: np.ndarray
    relation: np.ndarray
    score: np.ndarray
    status: np.ndarray

    def __len__(self) -> int:
        return len(self.pairs)

    def take(self, rows: np.ndarray) -> "Verdicts":
        return Verdicts(*(column[rows] for column in vars(self).values()))

    def about(self, terms: np.ndarray) -> np.ndarray:
        """Which pairs have one of the terms."""
        return np.isin(self.pairs[:, 0], terms) | np.isin(self.pairs[:, 1], terms)

    def narrower_first(self) -> "Verdicts":
        """The same facts, with every `narrower` pair turned into a `broader` one."""
        turn = self.relation == RELATIONS.index("narrower")
        return replace(
            self,
            pairs=np.where(turn[:, None], self.pairs[:, ::-1], self.pairs),
            probabilities=np.where(turn[:, None], self.probabilities[:, REVERSED[:-1]], self.probabilities),
            relation=np.where(turn, np.int8(RELATIONS.index("broader")), self.relation),
        )

    def with_pending(self, unsettled: np.ndarray) -> "Verdicts":
        """The same, but pairs in the mask that nothing has verified are pending."""
        return replace(self, status=np.where(unsettled & (self.status != VERIFIED), PENDING, self.status))


def judge(
    evidence: Evidence,
    pairs: np.ndarray,
    *,
    least: float = LEAST_SCORE,
    doubt: float = 0,
    progress: Progress = silent,
) -> Verdicts:
    """A verdict for each row of two terms, in order. Forms of one phrase are variants; an unseen term has none.

    No relation is claimed with a score under `least`. A first verdict under `doubt` stands, which saves time.
    """
    outputs, (a, b) = weigh(evidence, pairs, doubt, progress), pairs.T
    outputs[np.minimum(evidence.seen[a], evidence.seen[b]) == 0] = np.arange(outputs.shape[1]) == UNCONFIRMED
    forms = evidence.inventory.stems[a] == evidence.inventory.stems[b]
    outputs[forms] = np.isin(np.arange(outputs.shape[1]), [RELATIONS.index("variant"), len(RELATIONS)])
    probabilities = outputs[:, :-1]
    # "Able (or unable)" looks like an alias, and no synonym does more harm than a word's own negation.
    alike = np.flatnonzero(probabilities[:, EQUIVALENT] >= least)
    negated = alike[_negates(evidence, a[alike], b[alike])]
    probabilities[negated, OPPOSITE] += probabilities[negated, EQUIVALENT]
    probabilities[negated, EQUIVALENT] = 0
    relation = probabilities[:, :UNCONFIRMED].argmax(axis=1)
    best = probabilities[np.arange(len(pairs)), relation]
    relation[best < least] = UNCONFIRMED
    status = np.full(len(pairs), INFERRED, np.int8)
    claimed = np.flatnonzero(best >= LEAST_SCORE)
    owner, hits, _, weight = supporting_hits(evidence, pairs[claimed], relation[claimed])
    status[claimed[np.bincount(owner, weight * hits.count, len(claimed)) >= 1]] = VERIFIED
    return Verdicts(pairs, probabilities, outputs[:, -1], relation.astype(np.int8), best, status)


def supporting_hits(
    evidence: Evidence, pairs: np.ndarray, relation: np.ndarray
) -> tuple[np.ndarray, Hits, np.ndarray, np.ndarray]:
    """The pairs' whole hits: for each its pair, the hit, whether the pair's second term is X, and whether it speaks
    for (up to 1) or against (-1) the pair's relation, or neither (0)."""
    templates = evidence.language.templates
    bearing = np.array([[[_bearing(t, r, swapped) for t in templates] for r in RELATIONS] for swapped in (False, True)])
    owner, hits = evidence.reading.hits.between(pairs.ravel(), pairs[:, ::-1].ravel())
    whole = np.flatnonzero(hits.whole)
    (owner, swapped), hits = np.divmod(owner[whole], 2), hits.take(whole)
    return owner, hits, swapped, bearing[swapped, relation[owner], hits.template]


def _negates(evidence: Evidence, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    ties, columns = evidence.links.ties, b * CHANNELS + DIRECT.index("negation")
    return entries(ties.indptr, ties.indices, ties.data, a.astype(np.int32), columns.astype(np.int32)) > 0


def _bearing(template: Template, relation: Relation, swapped: bool) -> float:
    if template.relation == "broader":
        return (relation == ("narrower" if swapped else "broader")) * (-1 if template.against else 1)
    if template.relation == "equivalent":
        return (relation in ("equivalent", "variant")) * (0.5 if template.family in VAGUE else 1)
    # What contrasts two things also puts them in one set.
    return relation != "unconfirmed" and relation in (template.relation, "sibling" * (template.relation == "opposite"))
