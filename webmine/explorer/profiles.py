"""All that a session holds on one phrase or one pair, gathered for a terminal or a page."""

from itertools import groupby, islice
from typing import NamedTuple

from webmine.errors import WebmineError
from webmine.explorer.search import known_phrase
from webmine.records import RELATIONS, Relation, Status
from webmine.session import Session, lookup
from webmine.session.lookup import Context, Decision, Pair, Phrase, Quote, TemplateHits


class Finding(NamedTuple):
    """An alternation with its evidence. `hits` has every template, also those with none."""

    phrase: str
    alternative: str
    relation: Relation
    score: float
    status: Status
    decision: Decision | None
    hits: list[TemplateHits]
    quotes: list[Quote]
    phrase_forms: list[str]  # what to look for in the quotes
    alternative_forms: list[str]


class Profile(NamedTuple):
    """A phrase as the session knows it."""

    phrase: str
    occurrences: int
    findings: list[Finding]
    omitted: dict[Relation, int]  # how many more findings each relation has
    contexts: list[Context]


def phrase_profile(session: Session, typed: str, limit: int | None, unconfirmed: bool) -> Profile:
    """A phrase with the best `limit` findings of each relation."""
    phrase = known_phrase(session, typed)
    findings: list[Finding] = []
    omitted: dict[Relation, int] = {}
    for relation, pairs in groupby(lookup.alternations_of(session, phrase), key=lambda pair: pair.relation):
        shown = limit if unconfirmed or relation != "unconfirmed" else 0
        findings += (finding(session, pair) for pair in islice(pairs, shown))
        if rest := sum(1 for _ in pairs):
            omitted[relation] = rest
    return Profile(phrase.text, phrase.occurrences, findings, omitted, lookup.contexts_of(session, phrase))


def pair_profile(session: Session, typed: str, alternative: str) -> Profile:
    """A phrase with its one finding on `alternative`, be that unconfirmed or rejected."""
    phrase = known_phrase(session, typed)
    found = finding(session, known_pair(session, phrase, alternative))
    return Profile(phrase.text, phrase.occurrences, [found], {}, [])


def best_findings(session: Session, limit: int) -> list[Finding]:
    """The best verified pairs of each relation. `narrower` would only repeat `broader`."""
    relations = (relation for relation in RELATIONS if relation not in ("narrower", "unconfirmed"))
    pairs = (pair for relation in relations for pair in lookup.best_undecided(session, relation, "verified", limit))
    return [finding(session, pair) for pair in pairs]


def known_pair(session: Session, phrase: Phrase, typed: str) -> Pair:
    alternative = known_phrase(session, typed)
    if pair := lookup.find_pair(session, phrase.key, alternative.key):
        return pair
    raise WebmineError(
        f"{session.path.name} has no verdict on {phrase.text!r} and {alternative.text!r}. Ask with `webmine verify`."
    )


def finding(session: Session, pair: Pair) -> Finding:
    """The evidence is that of the stored verdict, which may be in other inflections than a decision."""
    stored = lookup.stored_verdict(session, pair.phrase, pair.alternative) if pair.decision else pair
    return Finding(
        *spelled(session, pair),
        hits=lookup.hits_of(session, *stored[:2]) if stored else [],
        quotes=lookup.quotes_of(session, *stored[:2]) if stored else [],
        phrase_forms=_forms(session, pair.phrase, pair.alternative),
        alternative_forms=_forms(session, pair.alternative, pair.phrase),
    )


def spelled(session: Session, pair: Pair) -> Pair:
    """A pair in its usual spelling, which leads back to the same keys."""
    phrase, alternative = (lookup.spelling(session, key) for key in pair[:2])
    return pair._replace(phrase=phrase, alternative=alternative)


def _forms(session: Session, key: str, other: str) -> list[str]:
    forms = lookup.forms_of(session, key)
    return [key] if other in forms else forms
