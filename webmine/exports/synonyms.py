"""Which true pairs would still harm a search as synonyms."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container
from difflib import SequenceMatcher
from functools import cache
from itertools import combinations

from webmine.exports.characters import one_line
from webmine.exports.formats import SAME_MEANING
from webmine.exports.selection import Chosen, Link, Term
from webmine.session.languages import session_language

JOINERS = frozenset(" -–‐'’.,/&:_()")  # punctuation whose loss leaves a term recognisable
ALIKE = 0.7  # the share of their letters from which two expansions are one: "computed" or "computerized tomography"
HOMOGRAPHS = "abbreviations that are other words in another case"
USES = """SELECT text FROM verdicts JOIN support USING (phrase, alternative) JOIN quotes ON id = quote
WHERE verdicts.phrase = ?1 OR verdicts.alternative = ?1 LIMIT 20"""

Words = tuple[str, ...]


def safe_links(chosen: Chosen) -> list[Link]:
    """The links that an engine can read, less the harmful and the idle. A reviewer's word overrules the last two."""
    function_words = session_language(chosen.session).word_classes.keys()

    @cache
    def readable(term: Term) -> bool:
        if fault := _misreading(term.text):
            chosen.drop(fault, term.text)
        return not fault

    links = [link for link in chosen.links() if readable(link.phrase) & readable(link.alternative)]
    unsafe = _unsafe_abbreviations(chosen, links, function_words)

    def fault(link: Link) -> str | None:
        ours, theirs = _words(link.phrase), _words(link.alternative)
        if link.phrase.lemma == link.alternative.lemma or ours == theirs:
            return "inflections and hyphenations, which are an analyser's work"
        if not all(_differences(ours, theirs)):  # A search for "coffee" finds "iced coffee" as it is.
            return "pairs of which one is part of the other"
        if link.relation == "equivalent" and link.status == "inferred" and function_words & {*ours, *theirs}:
            return "inferred pairs with function words"
        return unsafe.get(link.phrase) or unsafe.get(link.alternative)

    faults = {link: fault(link) for link in links}
    rules = {frozenset(map(_words, link[:2])) for link in links if link.relation in SAME_MEANING and not faults[link]}
    for link in links:
        whole = _words(link.phrase), _words(link.alternative)
        if (part := _differences(*whole)) != whole and frozenset(part) in rules:
            faults[link] = "pairs that a shorter rule covers"
        if (reason := faults[link]) and not link.decision:
            chosen.drop(reason, f"{link.phrase.text}/{link.alternative.text}")
    return [link for link in links if link.decision or not faults[link]]


def _misreading(text: str) -> str | None:
    """Why a search engine would refuse a term, or silently take it for another, as "c++" for "c"."""
    text = one_line(text)
    if not any(character.isalpha() or character.isdecimal() for character in text):
        return "terms with no letter or digit"
    symbols = {character for character in text if unicodedata.category(character)[0] not in "LMN"}
    if symbols - JOINERS or text[0] in JOINERS or text[-1] in "-–":
        return "terms that need a symbol, which search engines ignore"
    if len(text.rstrip(".")) == 1 and text < "\u2e80":  # not an ideograph
        return "single letters"
    return None


def _unsafe_abbreviations(chosen: Chosen, links: list[Link], function_words: Container[str]) -> dict[Term, str]:
    """An engine folds case and knows no senses: to it "PET" is "pet", and "Mg" is "mg"."""
    expansions, unsafe = defaultdict(list), {}
    for link in links:
        short, long = sorted(link[:2], key=lambda term: len(term.key))
        if link.relation == "variant" and 2 * len(short.key) <= len(long.key):
            expansions[short].append(long.key)
        for term in short, long:
            if term.key.rstrip(" .") in function_words and not term.text.islower():
                unsafe[term] = HOMOGRAPHS
    for short, meanings in expansions.items():
        if any(SequenceMatcher(None, *two).ratio() < ALIKE for two in combinations(meanings, 2)):
            unsafe[short] = "abbreviations with several meanings"
        elif len(_casings(chosen, short)) > 1:
            unsafe[short] = HOMOGRAPHS
        elif re.fullmatch("[a-z]{2}", short.key):
            unsafe.setdefault(short, "abbreviations of two letters")
    return unsafe


def _casings(chosen: Chosen, term: Term) -> set[str]:
    """The ways in which the session's quotes write a word, other than at their start."""
    quotes = chosen.session.db.execute(USES, [term.key])
    return {word for (quote,) in quotes for word in re.findall(r"\w+", quote)[1:] if word.lower() == term.key}


def _words(term: Term) -> Words:
    """A term as a standard analyser splits it."""
    return tuple(re.split(r"[\s\-–‐/]+", term.key))


def _differences(ours: Words, theirs: Words) -> tuple[Words, Words]:
    """Two terms without the words that both start or end with."""
    while ours and theirs and ours[0] == theirs[0]:
        ours, theirs = ours[1:], theirs[1:]
    while ours and theirs and ours[-1] == theirs[-1]:
        ours, theirs = ours[:-1], theirs[:-1]
    return ours, theirs
