"""From Evidence to stored results: how both `mine` and `crawl` end."""

from collections.abc import Collection, Sequence
from functools import partial

import numpy as np

from webmine.evidence import Evidence, Text
from webmine.progress import Progress, silent
from webmine.session.evidence import StoredEvidence
from webmine.session.results import store_results
from webmine.structure.meaning import equivalence_of, store_meaning
from webmine.verdicts import findings, judge, propose


def conclude(
    stored: StoredEvidence,
    evidence: Evidence,
    text: Text | None,
    *,
    focus: Sequence[str] | None = None,
    unsettled: Collection[str] = (),
    replace: bool = True,
    progress: Progress = silent,
) -> None:
    """Judge every candidate, or those about the `focus`, and store what is found.

    Pairs about `unsettled` phrases are pending unless verified. With no text, only stored quotes can be used.
    """
    verdicts = judge(evidence, propose(evidence, focus), progress=progress)
    verdicts, equivalence = findings(evidence, verdicts), equivalence_of(verdicts, len(evidence))
    verdicts = verdicts.with_pending(np.isin(verdicts.pairs, evidence.inventory.find(unsettled)).any(axis=1))
    progress("Storing results", 0, 1)
    store_results(stored.session, evidence, verdicts, partial(stored.quote_ids, text=text), replace=replace)
    progress("Storing results", 1, 1)
    progress("Finding senses and classes", 0, 1)
    store_meaning(stored, evidence, verdicts, equivalence)
    progress("Finding senses and classes", 1, 1)
