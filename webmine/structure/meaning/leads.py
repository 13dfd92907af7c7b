"""Verdicts for the members of rarer senses. Their scores stay the model's own, so most are faint."""

from collections.abc import Sequence

import numpy as np

from webmine.evidence import Evidence
from webmine.records import RELATIONS
from webmine.structure.forms.verdicts import _keys as pair_keys
from webmine.verdicts import Verdicts, judge
from webmine.verdicts.support import best_shared_frames
from webmine.verdicts.verdicts import UNCONFIRMED, supporting_hits

FAINTEST = 0.005


def with_leads(evidence: Evidence, verdicts: Verdicts, leads: np.ndarray, focus: Sequence[str] | None) -> Verdicts:
    """The verdicts, and one on each of the `leads` that has none in any inflection and can be quoted."""
    if focus is not None:
        leads = leads[np.isin(leads[:, 0], evidence.inventory.find(focus))]
    stems = evidence.inventory.stems
    keys, firsts = np.unique(pair_keys(stems[leads]), return_index=True)
    new = judge(evidence, leads[firsts[~np.isin(keys, pair_keys(stems[verdicts.pairs]))]], least=FAINTEST)
    quotable = best_shared_frames(evidence, new.pairs)[:, 0] >= 0
    owner, _, _, bearing = supporting_hits(evidence, new.pairs, new.relation)
    quotable[owner[bearing > 0]] = True
    new = new.take(quotable & ~np.isin(new.relation, (UNCONFIRMED, RELATIONS.index("variant"))))
    new = new.narrower_first() if focus is None else new
    return Verdicts(*map(np.concatenate, zip(vars(verdicts).values(), vars(new).values(), strict=True)))
