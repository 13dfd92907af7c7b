"""All that a session holds on one phrase or one pair, gathered for a terminal or a page."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

from webmine.errors import WebmineError
from webmine.explorer.neighbourhood import Graph, neighbourhood
from webmine.explorer.search import frame_meant, known_phrase
from webmine.explorer.senses import senses_of
from webmine.records import RELATIONS, Relation, Status
from webmine.session import Session, lookup
from webmine.session.brackets import Bracketing, bracketing_of
from webmine.session.frames import FilledFrame, Frame, frames_filled_by
from webmine.session.lookup import Context, Decision, Pair, Phrase, Quote, TemplateHits
from webmine.session.meaning import Class, classes_of
from webmine.session.word_forms import WordForm, word_forms_of

FRAMES = 8  # listed for a phrase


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
    sense: int | None = None  # of the phrase, if it has several and the alternative fits one


class Profile(NamedTuple):
    """A phrase as the session knows it."""

    phrase: str
    occurrences: int
    findings: list[Finding]
    omitted: dict[Relation, int]  # how many more findings each relation has
    contexts: Sequence[Context] = ()
    senses: Mapping[int, list[str]] = {}  # if there are several, the most telling alternatives of each
    taxonomy: Mapping[int, Graph] = {}  # the neighbourhood of each sense that has one
    classes: Sequence[Class] = ()
    forms: Sequence[WordForm] = ()
    fills: Sequence[FilledFrame] = ()
    brackets: Bracketing | None = None
    frame: Frame | None = None  # if the phrase has slots; it then has no findings


def phrase_profile(session: Session, typed: str, limit: int | None, unconfirmed: bool) -> Profile:
    """A phrase with the best `limit` findings of each relation, or a frame with its best `limit` rules."""
    if frame := frame_meant(session, typed):
        return Profile(frame.frame, frame.occurrences, [], {}, frame=frame._replace(rules=frame.rules[:limit]))
    phrase = known_phrase(session, typed)
    senses = senses_of(session, phrase)
    shown: list[Pair] = []
    omitted: dict[Relation, int] = {}
    for relation, group in groupby(lookup.alternations_of(session, phrase), key=lambda pair: pair.relation):
        pairs = list(group)
        best = pairs[:limit] if unconfirmed or relation != "unconfirmed" else []
        shown += best
        if len(pairs) > len(best):
            omitted[relation] = len(pairs) - len(best)
    findings = [
        finding._replace(sense=senses.of_pair.get(pair[:2]))
        for pair, finding in zip(shown, with_evidence(session, shown), strict=True)
    ]
    graphs = {sense: neighbourhood(session, phrase, sense) for sense in senses.names or [1]}
    return Profile(
        phrase.text,
        phrase.occurrences,
        findings,
        omitted,
        contexts=lookup.contexts_of(session, phrase),
        senses=senses.names,
        taxonomy={sense: graph for sense, graph in graphs.items() if graph.edges},
        classes=classes_of(session, phrase),
        forms=word_forms_of(session, phrase),
        fills=frames_filled_by(session, phrase, FRAMES),
        brackets=bracketing_of(session, phrase),
    )


def pair_profile(session: Session, typed: str, alternative: str) -> Profile:
    """A phrase with its one finding on `alternative`, be that unconfirmed or rejected."""
    phrase = known_phrase(session, typed)
    findings = with_evidence(session, [known_pair(session, phrase, alternative)])
    return Profile(phrase.text, phrase.occurrences, list(findings), {})


def best_findings(session: Session, limit: int) -> Iterator[Finding]:
    """The best verified pairs of each relation, plain inflections aside. `narrower` would only repeat `broader`."""
    for relation in RELATIONS:
        if relation not in ("narrower", "unconfirmed"):
            pairs = lookup.best_undecided(session, relation, "verified", 20 * limit).pairs
            telling = [pair for pair in pairs if pair.alternative not in lookup.forms_of(session, pair.phrase)]
            yield from with_evidence(session, telling[:limit])


def known_pair(session: Session, phrase: Phrase, typed: str) -> Pair:
    alternative = known_phrase(session, typed)
    if pair := lookup.find_pair(session, phrase.key, alternative.key):
        return pair
    raise WebmineError(
        f"{session.path.name} has no verdict on {phrase.text!r} and {alternative.text!r}. Ask with `webmine verify`."
    )


def with_evidence(session: Session, pairs: Iterable[Pair]) -> Iterator[Finding]:
    """The evidence is that of the stored verdict, which may be in other inflections than a decision."""
    templates, forms_of = lookup.templates_of(session), cache(partial(lookup.forms_of, session))
    for pair in pairs:
        stored = lookup.stored_verdict(session, pair.phrase, pair.alternative) if pair.decision else pair
        one_lemma = pair.alternative in forms_of(pair.phrase)
        yield Finding(
            *spelled(session, pair),
            hits=lookup.hits_of(session, stored.phrase, stored.alternative, templates) if stored else [],
            quotes=lookup.quotes_of(session, stored.phrase, stored.alternative) if stored else [],
            phrase_forms=[pair.phrase] if one_lemma else forms_of(pair.phrase),
            alternative_forms=[pair.alternative] if one_lemma else forms_of(pair.alternative),
        )


def spelled(session: Session, pair: Pair) -> Pair:
    """A pair in its usual spelling, which leads back to the same keys."""
    phrase, alternative = (lookup.spelling(session, key) for key in pair[:2])
    return pair._replace(phrase=phrase, alternative=alternative)
