"""Which pairs are worth a verdict: neighbours by context, pairs with template hits, and what those suggest."""

from collections.abc import Sequence

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence.links import CHANNELS, DIRECT, GROUPS, INDIRECT, template_groups
from webmine.evidence.loops import distinct
from webmine.evidence.sparse import rows_of

# Channels of `Links` that propose their strong ties, and how strong a tie must be.
_SUGGESTING = {
    DIRECT.index("up"): 0.3,
    DIRECT.index("beside"): 0.2,
    DIRECT.index("alias"): 0.3,
    DIRECT.index("negation"): 0.0,
    len(DIRECT) + INDIRECT.index(("near", "up")): 0.3,
    len(DIRECT) + INDIRECT.index(("near", "against")): 0.3,
    len(DIRECT) + INDIRECT.index(("near", "alias")): 0.3,
}


def propose(evidence: Evidence, focus: Sequence[str] | None = None) -> np.ndarray:
    """Rows of two terms, each pair once. With a `focus`, only pairs about those phrases, which then come first."""
    hits, nearest, ties = evidence.reading.hits, evidence.likeness.neighbours, evidence.links.ties
    group = template_groups(evidence.language)[hits.template]
    telling = hits.whole & (group >= 0) & (group <= GROUPS.index("opposite"))
    floors = np.array([_SUGGESTING.get(channel, np.inf) for channel in range(CHANNELS)], np.float32)
    strong = ties.data > floors[ties.indices % CHANNELS]
    near = np.nonzero(nearest.similarity > 0)
    a = np.r_[near[0], hits.x[telling], rows_of(ties)[strong]].astype(np.int64)
    b = np.r_[nearest.terms[near], hits.y[telling], ties.indices[strong] // CHANNELS].astype(np.int64)

    rank = np.arange(len(evidence))
    keep = evidence.inventory.stems[a] != evidence.inventory.stems[b]
    keep &= np.minimum(evidence.seen[a], evidence.seen[b]) > 0
    if focus is not None:
        terms = evidence.inventory.find(focus)
        rank[terms[terms >= 0]] -= len(evidence)
        keep &= np.minimum(rank[a], rank[b]) < 0
    keys = distinct(np.where(rank[a] < rank[b], a << 32 | b, b << 32 | a)[keep])
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])
