"""Which pairs are worth a verdict: neighbours by context, pairs with template hits, and what those suggest."""

from collections.abc import Sequence

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence.kinds import INFINITIVE, KINDS, PREPOSITION
from webmine.evidence.links import CHANNELS, DIRECT, GROUPS, INDIRECT, template_groups
from webmine.evidence.loops import distinct
from webmine.evidence.neighbours import NEIGHBOURS
from webmine.evidence.sparse import rows_of
from webmine.verdicts.spelling import overlapping, spellings

# Channels of `Links` that propose their strong ties, and how strong a tie must be.
_SUGGESTING = {
    DIRECT.index("up"): 0.3,
    DIRECT.index("beside"): 0.2,
    DIRECT.index("against"): 0.2,
    DIRECT.index("alias"): 0.3,
    DIRECT.index("echo"): 0.3,
    DIRECT.index("negation"): 0.0,
    len(DIRECT) + INDIRECT.index(("near", "up")): 0.3,
    len(DIRECT) + INDIRECT.index(("near", "against")): 0.3,
    len(DIRECT) + INDIRECT.index(("near", "alias")): 0.3,
    len(DIRECT) + INDIRECT.index(("near", "negation")): 0.3,
}
FEW_NEIGHBOURS = 4


def propose(evidence: Evidence, focus: Sequence[str] | None = None) -> np.ndarray:
    """Rows of two terms, each pair once. With a `focus`, only pairs about those phrases, which then come first.

    Names and rare terms are most of any inventory and have the fewest alternatives, so they get few candidates.
    """
    hits, nearest, ties = evidence.reading.hits, evidence.likeness.neighbours, evidence.links.ties
    explored = well_seen(evidence, focus)
    rank = np.arange(len(evidence)) - len(evidence) * (explored & (focus is not None))

    group = template_groups(evidence.language)[hits.template]
    telling = hits.whole & (group >= 0) & (group <= GROUPS.index("opposite"))
    quoted = _keys(hits.x[telling], hits.y[telling], rank)
    floors = np.array([_SUGGESTING.get(channel, np.inf) for channel in range(CHANNELS)], np.float32)
    tied = rows_of(ties)
    strong = np.flatnonzero(explored[tied] & (ties.data > floors[ties.indices % CHANNELS]))
    wanted = np.where(explored, NEIGHBOURS, FEW_NEIGHBOURS)
    near = np.nonzero((nearest.similarity > 0) & (np.arange(NEIGHBOURS) < wanted[:, None]))
    suggested = _keys(np.r_[near[0], tied[strong]], np.r_[nearest.terms[near], ties.indices[strong] // CHANNELS], rank)
    # "Red wine" is like "wine" and "white wine" for a reason that says nothing, so such pairs need a hit.
    suggested = suggested[~overlapping(spellings(evidence), suggested >> 32, suggested & 0xFFFFFFFF)]
    suggested = suggested[~_ill_fitting(evidence, suggested >> 32, suggested & 0xFFFFFFFF)]
    keys = distinct(np.r_[quoted, suggested])
    a, b = keys >> 32, keys & 0xFFFFFFFF
    keep = (evidence.inventory.stems[a] != evidence.inventory.stems[b]) & (evidence.seen[a] * evidence.seen[b] > 0)
    return np.column_stack([a, b])[keep if focus is None else keep & explored[a]]


def well_seen(evidence: Evidence, focus: Sequence[str] | None) -> np.ndarray:
    """Which terms are in the focus or, if there is none, are no names and in the commoner half of those."""
    if focus is not None:
        return np.isin(np.arange(len(evidence)), evidence.inventory.find(focus))
    return ~evidence.named & (evidence.seen >= np.median(np.r_[evidence.seen[~evidence.named], 0]))


def _ill_fitting(evidence: Evidence, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Pairs in which one term brings a preposition that the other would need too, as "attach" does beside "bind to"."""
    inventory, linking = evidence.inventory, [PREPOSITION, INFINITIVE]
    brings = np.isin(evidence.vocabulary.traits.kind[inventory.tokens[inventory.offsets[1:] - 1]], linking)
    needs = ~brings & (evidence.reading.usage[:, np.add(linking, KINDS)].sum(axis=1) > 0.3 * evidence.seen)
    return (brings[a] & needs[b]) | (brings[b] & needs[a])


def _keys(a: np.ndarray, b: np.ndarray, rank: np.ndarray) -> np.ndarray:
    a, b = a.astype(np.int64), b.astype(np.int64)
    return distinct(np.where(rank[a] < rank[b], a << 32 | b, b << 32 | a))
