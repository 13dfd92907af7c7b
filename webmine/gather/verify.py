"""Verdicts on given pairs: from the session's Evidence, and from a source for what that lacks."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from webmine.blocking import run
from webmine.evidence import Evidence, Sample, extend_evidence, read_evidence
from webmine.evidence.evidence import MORE_TEXT
from webmine.gather.queries.asking import Asker
from webmine.gather.queries.findings import Findings, findings_of
from webmine.gather.queries.pairs import PHRASE_SNIPPETS, ask_about_pairs
from webmine.gather.queries.planning import Doubt
from webmine.language import Language
from webmine.progress import Progress, silent
from webmine.records import RELATIONS, Relation, Status
from webmine.session import Session
from webmine.session.answers import Answers, Query
from webmine.session.evidence import StoredEvidence
from webmine.session.results import quoting, store_results
from webmine.session.word_forms import spelling_rules
from webmine.sources.local import LocalSource
from webmine.structure.forms.comparing import Comparer
from webmine.structure.forms.variants import explain
from webmine.structure.forms.verdicts import overruled, rule_support
from webmine.verdicts import STATUSES, Verdicts, judge
from webmine.verdicts.similarity import graded_similarity
from webmine.verdicts.verdicts import PENDING

Pairs = Sequence[tuple[str, str]]


class Verdict(NamedTuple):
    """An alternation with the probability of each relation, and a graded similarity from 0 to 1."""

    phrase: str
    alternative: str
    relation: Relation
    score: float
    status: Status
    p_equivalent: float
    p_variant: float
    p_broader: float
    p_narrower: float
    p_sibling: float
    p_opposite: float
    p_unconfirmed: float
    similarity: float


class Verification:
    """Pairs of phrase keys on their way to verdicts: first `gather`, then `conclude`."""

    def __init__(
        self,
        session: Session,
        language: Language,
        pairs: Pairs,
        progress: Progress = silent,
        known: Evidence | None = None,  # the session's, if it is loaded already
    ) -> None:
        self.session, self.pairs, self.progress = session, pairs, progress
        self.stored = StoredEvidence.best(session)
        self.known = known if known is not None or self.stored is None else self.stored.load()
        self.language = language if self.known is None else self.known.language
        self.phrases = list(dict.fromkeys(phrase for pair in pairs for phrase in pair))
        terms = np.full(len(self.phrases), -1) if self.known is None else self.known.inventory.find(self.phrases)
        self.unknown = [phrase for phrase, term in zip(self.phrases, terms, strict=True) if term < 0]
        self.found, self.same_source, self.failed = Findings([], {}), True, False
        self.unsettled = self._about(self.unknown) if self.mined else np.ones(len(pairs), bool)

    @property
    def mined(self) -> bool:
        return self.stored is not None and self.stored.origin == "mine"

    @property
    def own_source(self) -> str | None:
        return self.stored.source if self.stored else None

    async def gather(self, asker: Asker) -> None:
        """Of a text that was mined, only phrases outside the inventory need asking about."""
        self.same_source = self.own_source in (None, asker.answers.name) or self._was_read(asker.answers.fingerprint)
        if not (self.mined and self.same_source):
            doubts = [Doubt(*pair) for pair in self.pairs]
            self.found, unsettled = await ask_about_pairs(asker, self.language, doubts, self.progress)
            self.unsettled = np.array(unsettled, bool)
            self.failed = asker.faulty or (any(unsettled) and not asker.stopped)
            return
        self.progress("Asking about new phrases", 0, 1)
        forms = {form: phrase for phrase in self.unknown for form in (self.language.inflect(phrase, "plural"), phrase)}
        answers = dict(zip(forms, await asker.ask([*forms], PHRASE_SNIPPETS), strict=True))
        self.found = findings_of((Query(form, PHRASE_SNIPPETS), answer) for form, answer in answers.items() if answer)
        self.unsettled = self._about([forms[form] for form, got in answers.items() if not got or got.count is None])
        self.progress("Asking about new phrases", 1, 1)

    def conclude(self, source: LocalSource | None = None) -> list[Verdict]:
        """Judge and store the pairs. The `source` that was mined gives quotes that the session does not hold yet."""
        sample = Sample(self.found.snippets)
        evidence = self._evidence(sample)
        terms = dict(zip(self.phrases, evidence.inventory.find(self.phrases).tolist(), strict=True))
        pairs = np.array([[terms[phrase] for phrase in pair] for pair in self.pairs], np.int64).reshape(-1, 2)
        variants = explain(Comparer(evidence), pairs, spelling_rules(self.session))
        verdicts = overruled(judge(evidence, pairs, progress=self.progress), variants).with_pending(self.unsettled)

        def quote_ids(sentences: np.ndarray) -> np.ndarray:
            old, new = np.split(sentences, [np.searchsorted(sentences, MORE_TEXT * bool(self.stored))])
            text = source.index if source and self.mined and self._was_read(source.fingerprint) else None
            held = self.stored.quote_ids(old, text) if self.stored else old
            return np.r_[held, quoting(self.session, sample)(new % MORE_TEXT)]

        kept = _once_each(evidence, verdicts)
        store_results(self.session, evidence, kept, quote_ids, quoted=[rule_support(kept, variants)])
        return _rows(self.pairs, verdicts, graded_similarity(evidence, verdicts, self.pairs))

    def remember(self, source: str | None) -> None:
        row = [source, json.dumps(self.pairs, ensure_ascii=False)]
        self.session.db.execute("DELETE FROM verifications WHERE source IS ? AND pairs = ?", row)
        self.session.db.execute("INSERT INTO verifications (source, pairs) VALUES (?, ?)", row)

    def _evidence(self, sample: Sample) -> Evidence:
        if self.known is None:
            return read_evidence(sample, self.language, wanted=self.phrases, counts=self.found.counts)
        if not self.unknown and not self.found.snippets:
            return self.known
        afresh = self.same_source and not self.mined and bool(self.found.snippets)
        return extend_evidence(self.known, sample, self.phrases, same_source=self.same_source, afresh=afresh)

    def _was_read(self, fingerprint: str) -> bool:
        return self.stored is not None and self.stored.fingerprint == fingerprint != ""

    def _about(self, phrases: Sequence[str]) -> np.ndarray:
        listed = set(phrases)
        return np.array([a in listed or b in listed for a, b in self.pairs], bool)


def reverify(session: Session, language: Language, progress: Progress = silent) -> None:
    """Judge the pairs of every earlier `verify` again, from stored answers alone."""
    sources = {answers.name: answers for answers in Answers.all(session)}
    known = None
    for source, pairs in session.db.execute("SELECT source, pairs FROM verifications ORDER BY id").fetchall():
        verification = Verification(session, language, [tuple(pair) for pair in json.loads(pairs)], progress, known)
        known = verification.known
        if source in sources:
            run(verification.gather(Asker(sources[source])))
        verification.conclude()


def inferred_pairs(session: Session, most: int) -> list[tuple[str, str]]:
    """The best pairs that no quote has verified and no reviewer has decided."""
    query = """SELECT phrase, alternative FROM undecided WHERE status != 'verified' AND relation != 'unconfirmed'
        ORDER BY score DESC, phrase, alternative LIMIT ?"""
    return [(phrase, alternative) for phrase, alternative in session.db.execute(query, [most])]


def _once_each(evidence: Evidence, verdicts: Verdicts) -> Verdicts:
    """Each pair once, whatever its order or inflection. What is pending for want of any evidence is kept too."""
    stems = np.sort(evidence.inventory.stems[verdicts.pairs], axis=1)
    rows = np.lexsort((-verdicts.score, verdicts.status == PENDING))
    rows = rows[np.unique(stems[rows], axis=0, return_index=True)[1]]
    return verdicts.take(np.sort(rows[stems[rows, 0] != stems[rows, 1]]))


def _rows(pairs: Pairs, verdicts: Verdicts, similarity: np.ndarray) -> list[Verdict]:
    columns = verdicts.relation, verdicts.score, verdicts.status, verdicts.probabilities, similarity
    return [
        Verdict._make([*pair, RELATIONS[relation], score, STATUSES[status], *probabilities, graded])
        for pair, relation, score, status, probabilities, graded in zip(
            pairs, *(c.tolist() for c in columns), strict=True
        )
    ]
