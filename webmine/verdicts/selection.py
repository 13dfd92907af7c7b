"""Which of the verdicts on a text's candidates are worth keeping."""

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence.loops import run_starts
from webmine.verdicts.candidates import well_seen
from webmine.verdicts.support import best_shared_frames, ranks
from webmine.verdicts.verdicts import UNCONFIRMED, VERIFIED, Verdicts

WEAK = 0.25
BEST = 12  # A weak verdict is kept only if it is among so many best of a term.


def findings(evidence: Evidence, verdicts: Verdicts, *, thin: bool = False) -> Verdicts:
    """Those that claim a relation and can be quoted, the best alone where several differ only in inflection.

    `thin` also drops the weak ones that nobody would reach, as there are millions in a whole text.
    """
    verdicts = verdicts.take(np.flatnonzero(verdicts.relation != UNCONFIRMED))
    quotable = verdicts.status == VERIFIED
    quotable[~quotable] = best_shared_frames(evidence, verdicts.pairs[~quotable])[:, 0] >= 0
    verdicts = verdicts.take(np.flatnonzero(quotable))
    a, b = evidence.inventory.stems[verdicts.pairs].T
    keys = np.minimum(a, b) << 32 | np.maximum(a, b)
    order = np.lexsort((-verdicts.score, verdicts.status != VERIFIED, keys))
    verdicts = verdicts.take(np.sort(order[run_starts(keys[order])]))
    if not thin:
        return verdicts
    terms, keep = verdicts.pairs.ravel(), verdicts.score >= WEAK
    order = np.lexsort((-verdicts.score.repeat(2), terms))
    keep[order[(ranks(terms[order]) < BEST) & well_seen(evidence)[terms[order]]] // 2] = True
    return verdicts.take(np.flatnonzero(keep)).narrower_first()
