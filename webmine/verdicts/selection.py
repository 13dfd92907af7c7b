"""Which of the verdicts on a text's candidates are worth keeping."""

from collections.abc import Sequence

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence.loops import pair_keys, run_starts
from webmine.verdicts.candidates import well_seen
from webmine.verdicts.support import best_shared_frames, ranks
from webmine.verdicts.verdicts import LEAST_SCORE, UNCONFIRMED, VERIFIED, Verdicts

# Under WEAK, a verdict is kept only if it is among the BEST of a well-seen term. Under LEAST_SCORE it is kept, down to
# FAINT, only for a common term that has too few others: a faint lead is of more use than none.
WEAK, FAINT, BEST = 0.25, 0.02, 12
DOUBT = 0.08  # Most candidates start out below this, and a second look would seldom raise them far.
COMMON_TERMS, COMMON_COUNT = 30_000, 50


def findings(evidence: Evidence, verdicts: Verdicts, focus: Sequence[str] | None) -> Verdicts:
    """Those that claim a relation and can be quoted, the best alone where several differ only in inflection.

    The verdicts are on the candidates for the `focus`, or else for a whole text.
    """
    verdicts = verdicts.take(np.flatnonzero(verdicts.relation != UNCONFIRMED))
    quotable = verdicts.status == VERIFIED
    quotable[~quotable] = best_shared_frames(evidence, verdicts.pairs[~quotable])[:, 0] >= 0
    verdicts = verdicts.take(np.flatnonzero(quotable))
    keys = pair_keys(evidence.inventory.stems[verdicts.pairs])
    order = np.lexsort((-verdicts.score, verdicts.status != VERIFIED, keys))
    verdicts = verdicts.take(np.sort(order[run_starts(keys[order])]))
    terms, scores, explored = verdicts.pairs.ravel(), verdicts.score.repeat(2), well_seen(evidence, focus)
    common = explored & ((np.arange(len(evidence)) < min(COMMON_TERMS, len(evidence) // 5)) | (focus is not None))
    common &= evidence.seen >= COMMON_COUNT
    order = np.lexsort((-scores, terms))
    order = order[(ranks(terms[order]) < BEST) & np.where(scores < LEAST_SCORE, common[terms], explored[terms])[order]]
    keep = verdicts.score >= (WEAK if focus is None else LEAST_SCORE)
    keep[order // 2] = True
    verdicts = verdicts.take(np.flatnonzero(keep))
    return verdicts.narrower_first() if focus is None else verdicts
