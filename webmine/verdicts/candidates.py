"""Which pairs are worth a verdict: neighbours by context, pairs with template hits, and what those suggest."""

from collections.abc import Sequence

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence.kinds import DEFINITE, INDEFINITE, INFINITIVE, KINDS, PREPOSITION
from webmine.evidence.links import CHANNELS, DIRECT, GROUPS, INDIRECT, template_groups
from webmine.evidence.loops import distinct, keyed_pairs, pair_keys
from webmine.evidence.neighbours import NEIGHBOURS
from webmine.verdicts.linking import derived_pairs, linking_terms
from webmine.verdicts.spelling import overlapping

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
    """Rows of two terms, each pair once. With a `focus`, only pairs about those phrases, which then come first."""
    explored = well_seen(evidence, focus)
    if focus is None:
        return candidates_about(evidence, np.ones(len(evidence), bool), explored)
    pairs = candidates_about(evidence, explored, explored)
    return np.where(explored[pairs[:, :1]], pairs, pairs[:, ::-1])


def candidates_about(evidence: Evidence, about: np.ndarray, explored: np.ndarray) -> np.ndarray:
    """The candidates that have a term in the mask `about`, in the order of their keys.

    Names and rare terms are most of any inventory and have the fewest alternatives, so only the `explored` get many.
    """
    hits, nearest, ties = evidence.reading.hits, evidence.likeness.neighbours, evidence.links.ties

    def those_about(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        kept = about[a] | about[b]
        return distinct(pair_keys(np.column_stack([a[kept], b[kept]])))

    group = template_groups(evidence.language)[hits.template]
    telling = hits.whole & (group >= 0) & (group <= GROUPS.index("opposite"))
    floors = np.array([_SUGGESTING.get(channel, np.inf) for channel in range(CHANNELS)], np.float32)
    strong = np.flatnonzero(np.repeat(explored, np.diff(ties.indptr)) & (ties.data > floors[ties.indices % CHANNELS]))
    tied = np.searchsorted(ties.indptr, strong, side="right") - 1
    wanted = np.where(explored, NEIGHBOURS, FEW_NEIGHBOURS)
    near = np.nonzero((nearest.similarity > 0) & (np.arange(NEIGHBOURS) < wanted[:, None]))
    suggested = those_about(np.r_[near[0], tied], np.r_[nearest.terms[near], ties.indices[strong] // CHANNELS])
    # "Red wine" is like "wine" and "white wine" for a reason that says nothing, so such pairs need a hit.
    spelled, (a, b) = evidence.spellings, keyed_pairs(suggested).T.copy()
    suggested = suggested[~overlapping(spelled, a, b) & ~_ill_fitting(evidence, a, b)]
    keys = np.r_[those_about(hits.x[telling], hits.y[telling]), suggested, those_about(*derived_pairs(evidence))]
    pairs = keyed_pairs(distinct(keys))
    stems, seen = evidence.inventory.stems[pairs], evidence.seen[pairs]
    return pairs[(stems[:, 0] != stems[:, 1]) & (seen[:, 0] * seen[:, 1] > 0)]


def well_seen(evidence: Evidence, focus: Sequence[str] | None) -> np.ndarray:
    """Which terms are in the focus or, if there is none, are no names and in the commoner half of those."""
    if focus is not None:
        return np.isin(np.arange(len(evidence)), evidence.inventory.find(focus))
    return ~evidence.named & (evidence.seen >= np.median(np.r_[evidence.seen[~evidence.named], 0]))


def _ill_fitting(evidence: Evidence, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Pairs in which one term brings a preposition that the other would need too, as "attach" does beside "bind to",
    or stands where the other cannot, as "in autumn" does beside "spring"."""
    inventory, linking, usage = evidence.inventory, [PREPOSITION, INFINITIVE], evidence.reading.usage
    edges = np.stack([inventory.offsets[:-1], inventory.offsets[1:] - 1])
    first, last = evidence.vocabulary.traits.kind[inventory.tokens[edges]]
    opens, closes = np.isin(first, linking), np.isin(last, linking)
    needs = ~closes & (usage[:, np.add(linking, KINDS)].sum(axis=1) > 0.3 * evidence.seen)
    brings = linking_terms(evidence) & (opens | closes) & (first != INDEFINITE)  # "A number of" is like "many".
    nominal = ~brings & (evidence.named | (usage[:, DEFINITE : PREPOSITION + 1].sum(axis=1) > 0.4 * evidence.seen))
    return (closes[a] & needs[b]) | (closes[b] & needs[a]) | (brings[a] & nominal[b]) | (brings[b] & nominal[a])
