"""From Evidence to stored results: how both `mine` and `crawl` end."""

from collections.abc import Collection, Sequence
from concurrent.futures import Executor
from functools import partial

from webmine.evidence import Evidence, Text
from webmine.progress import Progress, silent
from webmine.session.evidence import StoredEvidence
from webmine.session.results import store_results
from webmine.structure.forms.variants import find_variants
from webmine.structure.forms.verdicts import overruled, rule_support, with_variants
from webmine.structure.meaning.storing import equivalence_of, store_meaning
from webmine.structure.syntax import store_syntax
from webmine.verdicts import findings, judge, propose
from webmine.verdicts.selection import FAINT
from webmine.verdicts.verdicts import LEAST_SCORE


def conclude(
    stored: StoredEvidence,
    evidence: Evidence,
    text: Text | None,
    *,
    focus: Sequence[str] | None = None,
    unsettled: Collection[str] = (),
    replace: bool = True,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> None:
    """Judge every candidate, or those about the `focus`, and store what is found.

    Pairs about `unsettled` phrases are pending unless verified. With no text, only stored quotes can be used.
    """
    verdicts = judge(evidence, propose(evidence, focus), least=FAINT, progress=progress)
    verdicts, equivalence = findings(evidence, verdicts, focus), equivalence_of(verdicts, len(evidence))
    variants = find_variants(evidence, verdicts)
    verdicts = overruled(with_variants(evidence, verdicts, variants, focus), variants)
    verdicts = verdicts.with_pending(verdicts.about(evidence.inventory.find(unsettled)))
    progress("Storing results", 0, 1)
    quote_ids, quoted = partial(stored.quote_ids, text=text), [rule_support(verdicts, variants)]
    store_results(stored.session, evidence, verdicts, quote_ids, replace=replace, quoted=quoted)
    progress("Storing results", 1, 1)
    verdicts = verdicts.take(verdicts.score >= LEAST_SCORE)
    store_syntax(stored, evidence, verdicts, variants, text, executor, progress)
    progress("Finding senses and classes", 0, 1)
    store_meaning(stored, evidence, verdicts, equivalence)
    progress("Finding senses and classes", 1, 1)
