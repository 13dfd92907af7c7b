"""A synonyms file for Solr, Elasticsearch and OpenSearch. One bad term would make them refuse it whole."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import TextIO

from webmine.exports.characters import one_line
from webmine.exports.formats import SAME_MEANING
from webmine.exports.selection import Chosen, Term
from webmine.structure.taxonomy.groups import groups

HEADER = "# Synonyms from webmine. Put the synonym filter after lowercasing and before any stop filter.\n"
JOINERS = frozenset(" -–‐'’.,/&:_()")  # punctuation whose loss leaves a term recognisable
# Lucene's English stop words, and the other small words that abbreviations and symbols turn into in lower case.
SMALL_WORDS = frozenset(
    "a an and are as at be but by for if in into is it no not of on or such that the their then there these they this "  # noqa: SIM905
    "to was will with am can do he her his its may me my so us we who".split()
)


def write_solr(chosen: Chosen, out: TextIO) -> int:
    @cache
    def usable(term: Term) -> bool:
        if fault := _fault(term):
            chosen.drop(fault, term.text)
        return not fault

    same: list[tuple[Term, Term]] = []
    narrower: dict[Term, list[Term]] = defaultdict(list)
    for phrase, alternative, relation, _, _ in chosen.links():
        if not usable(phrase) & usable(alternative):
            continue
        if relation in SAME_MEANING:
            same.append((phrase, alternative))
            continue
        general, specific = (phrase, alternative) if relation == "narrower" else (alternative, phrase)
        if f" {general.key} " not in f" {specific.key} ":  # A search for "coffee" finds "iced coffee" as it is.
            narrower[general].append(specific)
    rules = [_listed(group) for group in groups(same, overlapping=True)]
    # The left side of a one-way rule is replaced, so it is repeated on the right.
    rules += [f"{_listed([term])} => {_listed([term, *kinds])}" for term, kinds in narrower.items()]
    out.write(HEADER)
    out.writelines(f"{rule}\n" for rule in rules)
    return len(rules)


def _fault(term: Term) -> str | None:
    """Why a search engine would refuse a term, or silently take it for another, as "c++" for "c"."""
    text = one_line(term.text)
    if not any(character.isalpha() or character.isdecimal() for character in text):
        return "terms with no letter or digit"
    symbols = {character for character in text if unicodedata.category(character)[0] not in "LMN"}
    if symbols - JOINERS or text[0] in JOINERS or text[-1] in "-–":
        return "terms that need a symbol, which search engines ignore"
    if len(text.rstrip(".")) == 1 and text < "\u2e80":  # not an ideograph
        return "single letters"
    if text.lower().rstrip(".") in SMALL_WORDS and text not in SMALL_WORDS:
        return "abbreviations that are common words in lower case"
    return None


def _listed(terms: Iterable[Term]) -> str:
    return ", ".join(one_line(term.text).replace(",", r"\,") for term in terms)
