"""From Evidence to stored results: how both `mine` and `crawl` end."""

from collections.abc import Collection, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple, Self

from webmine.evidence import Evidence, Text
from webmine.progress import Progress, silent
from webmine.session import Session
from webmine.session.evidence import StoredEvidence
from webmine.session.results import QuoteIds, store_results
from webmine.structure.forms.variants import Variants, find_variants
from webmine.structure.forms.verdicts import overruled, rule_support, with_variants
from webmine.structure.meaning.graph import graph_of
from webmine.structure.meaning.leads import with_leads
from webmine.structure.meaning.senses import find_senses
from webmine.structure.meaning.storing import equivalence_of, store_meaning
from webmine.structure.syntax import store_syntax
from webmine.verdicts import Verdicts, findings, judge, propose
from webmine.verdicts.selection import DOUBT, FAINT
from webmine.verdicts.verdicts import LEAST_SCORE


class Conclusions(NamedTuple):
    """The verdicts that are worth keeping, with the variants that rules bear out."""

    evidence: Evidence
    verdicts: Verdicts
    variants: Variants

    @classmethod
    def of(cls, evidence: Evidence, judged: Verdicts, focus: Sequence[str] | None) -> Self:
        verdicts = findings(evidence, judged, focus)
        variants = find_variants(evidence, verdicts)
        return cls(evidence, overruled(with_variants(evidence, verdicts, variants, focus), variants), variants)

    def store(self, session: Session, quote_ids: QuoteIds, unsettled: Collection[str], *, replace: bool) -> Verdicts:
        """Pairs about `unsettled` phrases are pending unless verified. Gives the verdicts as they were stored."""
        evidence, verdicts, variants = self
        verdicts = verdicts.with_pending(verdicts.about(evidence.inventory.find(unsettled)))
        store_results(
            session, evidence, verdicts, quote_ids, replace=replace, quoted=[rule_support(verdicts, variants)]
        )
        return verdicts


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

    With no text, only stored quotes can be used.
    """
    verdicts = judge(evidence, propose(evidence, focus), least=FAINT, doubt=DOUBT, progress=progress)
    found, equivalence = Conclusions.of(evidence, verdicts, focus), equivalence_of(verdicts, len(evidence))
    progress("Finding senses", 0, 1)
    senses = find_senses(evidence, graph_of(found.verdicts, len(evidence)))
    found = found._replace(verdicts=with_leads(evidence, found.verdicts, senses.leads, focus))
    progress("Finding senses", 1, 1)
    progress("Storing results", 0, 1)
    verdicts = found.store(stored.session, partial(stored.quote_ids, text=text), unsettled, replace=replace)
    progress("Storing results", 1, 1)
    progress("Finding classes", 0, 1)
    store_meaning(stored, evidence, verdicts, senses, equivalence)
    progress("Finding classes", 1, 1)
    store_syntax(
        stored, evidence, verdicts.take(verdicts.score >= LEAST_SCORE), found.variants, text, executor, progress
    )
