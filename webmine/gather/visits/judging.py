"""Verdicts on the pairs about some visited phrases, from those visits' answers alone."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import chain

import numpy as np

from webmine.evidence import Evidence, Sample, read_evidence
from webmine.evidence.inventory import Inventory
from webmine.gather.concluding import Conclusions
from webmine.gather.queries.findings import Findings
from webmine.gather.queries.planning import Doubt
from webmine.language import Language
from webmine.records import RELATIONS, Relation, converse
from webmine.session import Session
from webmine.session.results import quoting
from webmine.verdicts import STATUSES, Verdicts, judge, propose
from webmine.verdicts.selection import DOUBT
from webmine.verdicts.verdicts import AT_FIRST_SIGHT

DOUBTS, SIBLINGS, LEADS = 30, 2, 12  # the most for one phrase
FIRST_WORTH = 0.4  # the least for a shortlist's first phrase that is no part of the visited one
LEAST_DOUBT = 0.05  # a pair less likely than this to be related is settled


class Judged:
    """The verdicts that steer a crawl, and the conclusions that it stores."""

    def __init__(self, phrases: Sequence[str], text: Sample, evidence: Evidence, verdicts: Verdicts) -> None:
        self.evidence, self.verdicts = evidence, verdicts
        self._text, self._conclusions = text, Conclusions.of(evidence, verdicts, phrases)

    def doubts(self, phrase: str) -> list[Doubt]:
        """The likeliest pairs that no hit has verified."""
        unverified = (Doubt(phrase, other, chances) for other, chances, verified in self._about(phrase) if not verified)
        return [doubt for doubt in unverified if sum(doubt.chances.values()) >= LEAST_DOUBT][:DOUBTS]

    def siblings(self, phrase: str) -> list[str]:
        verified = ((other, chances) for other, chances, verified in self._about(phrase) if verified)
        return [other for other, chances in verified if chances["sibling"] == max(chances.values())][:SIBLINGS]

    def leads(self, phrase: str, shortlist: Sequence[str]) -> list[tuple[str, float]]:
        """The phrases worth visiting next, and how much, up to 1. Broader ones lead away, so they count less.

        A sample says little of phrases such as "rather than", so the first of the shortlist count whatever their odds.
        """
        worth = {other: 0.0 for other in shortlist if not self.evidence.language.is_function_word(other)}
        fillers = [other for other in worth if f" {other} " not in f" {phrase} "]
        worth |= {other: FIRST_WORTH / place**2 for place, other in enumerate(fillers, 1)}
        for other, chances, verified in self._about(phrase):
            odds = (sum(chances.values()) - chances["broader"] / 2 - chances["variant"]) * (1 if verified else 0.7)
            if other in worth:
                worth[other] = max(worth[other], odds)
        return sorted(worth.items(), key=lambda lead: -lead[1])[:LEADS]

    def store(self, session: Session, unsettled: Collection[str], *, replace: bool = False) -> None:
        self._conclusions.store(session, quoting(session, self._text), unsettled, replace=replace)

    def _about(self, phrase: str) -> Iterator[tuple[str, dict[Relation, float], bool]]:
        """Each alternative, the likeliest first, with the chance of each relation and whether it is verified."""
        inventory, verdicts = self.evidence.inventory, self.verdicts
        rows, sides = np.nonzero(verdicts.pairs == inventory.find([phrase])[0])
        order = np.argsort(verdicts.probabilities[rows, -1], kind="stable")
        for row, side in zip(rows[order], sides[order], strict=True):
            relations = [converse(relation) if side else relation for relation in RELATIONS[:-1]]
            chances = dict(zip(relations, verdicts.probabilities[row].tolist(), strict=False))
            yield inventory.key(verdicts.pairs[row, 1 - side]), chances, STATUSES[verdicts.status[row]] == "verified"


def judge_shortlists(
    found: Findings, shortlists: Mapping[str, Sequence[str]], common: Inventory, language: Language
) -> Judged:
    """Quick verdicts on each phrase and its best candidates, which are compared with a larger text's `common` terms."""
    pairs = [(phrase, other) for phrase, others in shortlists.items() for other in others]
    inventory = common.extended(common.vocabulary, [*shortlists, *(other for _, other in pairs)])

    def given(stage: str, compute: Callable[[], object]) -> object:
        return inventory if stage == "inventory" else compute()

    text = Sample(found.snippets)
    evidence = read_evidence(text, language, counts=found.counts, keep=given)
    terms = inventory.find(chain.from_iterable(pairs)).reshape(-1, 2)
    firsts = np.unique(np.sort(terms, axis=1), axis=0, return_index=True)[1]
    return Judged([*shortlists], text, evidence, judge(evidence, terms[np.sort(firsts)], doubt=AT_FIRST_SIGHT))


def judge_findings(found: Findings, phrases: Sequence[str], language: Language) -> Judged:
    """Verdicts on all the pairs that the whole of a text proposes for these phrases."""
    text = Sample(found.snippets)
    evidence = read_evidence(text, language, wanted=phrases, counts=found.counts)
    return Judged(phrases, text, evidence, judge(evidence, propose(evidence, phrases), doubt=DOUBT))
