"""Verdicts that senses and classes need and no candidate gave. Their scores are the model's own, often faint."""

from collections.abc import Sequence

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence.loops import pair_keys
from webmine.records import RELATIONS
from webmine.structure.meaning.classes import LEAST_UNDER
from webmine.structure.meaning.graph import BROADER, SIBLING, graph_of
from webmine.verdicts import Verdicts, judge
from webmine.verdicts.support import best_shared_frames
from webmine.verdicts.verdicts import AT_FIRST_SIGHT, UNCONFIRMED, supporting_hits

FAINTEST = 0.005


def with_leads(evidence: Evidence, verdicts: Verdicts, leads: np.ndarray, focus: Sequence[str] | None) -> Verdicts:
    """The verdicts, and one on each of the `leads` that has none in any inflection and can be quoted."""
    if focus is not None:
        visited = evidence.inventory.find(focus)
        leads = np.r_[leads[np.isin(leads[:, 0], visited)], _class_leads(evidence, verdicts, visited)]
    stems = evidence.inventory.stems
    keys, firsts = np.unique(pair_keys(stems[leads]), return_index=True)
    new = judge(
        evidence, leads[firsts[~np.isin(keys, pair_keys(stems[verdicts.pairs]))]], least=FAINTEST, doubt=AT_FIRST_SIGHT
    )
    quotable = best_shared_frames(evidence, new.pairs)[:, 0] >= 0
    owner, _, _, bearing = supporting_hits(evidence, new.pairs, new.relation)
    quotable[owner[bearing > 0]] = True
    new = new.take(quotable & ~np.isin(new.relation, (UNCONFIRMED, RELATIONS.index("variant"))))
    new = new.narrower_first() if focus is None else new
    return Verdicts(*map(np.concatenate, zip(vars(verdicts).values(), vars(new).values(), strict=True)))


def _class_leads(evidence: Evidence, verdicts: Verdicts, visited: np.ndarray) -> np.ndarray:
    """A crawl judges only what it visits, but a class is named by all its members.

    So each sibling of a visited term is paired with that term's broader ones, where the two have a hit.
    """
    graph = graph_of(verdicts, len(evidence))
    sure = np.isin(graph.term, visited) & (graph.score >= LEAST_UNDER)
    beside, above = (graph.matrix(sure & (graph.relation == relation)) for relation in (SIBLING, BROADER))
    pairs = np.column_stack((beside.T @ above).nonzero()).astype(np.int64)
    owner, _, _, bearing = supporting_hits(evidence, pairs, np.full(len(pairs), BROADER))
    return pairs[np.unique(owner[bearing > 0])]
