"""A synonyms file for Solr, Elasticsearch and OpenSearch. One bad term would make them refuse it whole."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TextIO

from webmine.exports.characters import one_line
from webmine.exports.formats import SAME_MEANING
from webmine.exports.selection import Chosen, Term
from webmine.exports.synonyms import safe_links
from webmine.structure.taxonomy.groups import groups

HEADER = "# Synonyms from webmine. Put the synonym filter after lowercasing and before any stop filter.\n"


def write_solr(chosen: Chosen, out: TextIO) -> int:
    same: list[tuple[Term, Term]] = []
    narrower: dict[Term, list[Term]] = defaultdict(list)
    for phrase, alternative, relation, *_ in safe_links(chosen):
        if relation in SAME_MEANING:
            same.append((phrase, alternative))
        elif relation == "narrower":
            narrower[phrase].append(alternative)
        else:
            narrower[alternative].append(phrase)
    rules = [_listed(group) for group in groups(same, overlapping=True)]
    # The left side of a one-way rule is replaced, so it is repeated on the right.
    rules += [f"{_listed([term])} => {_listed([term, *kinds])}" for term, kinds in narrower.items()]
    out.write(HEADER)
    out.writelines(f"{rule}\n" for rule in rules)
    return len(rules)


def _listed(terms: Iterable[Term]) -> str:
    """Solr does not fold a rule's case unless told to. Lucene folds a letter at a time, with no final sigma."""
    listed = ", ".join(one_line(term.text).replace(",", r"\,") for term in terms)
    return "".join(letter.lower()[0] for letter in listed)
