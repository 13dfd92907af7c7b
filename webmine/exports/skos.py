"""A SKOS thesaurus in Turtle."""

from collections import defaultdict
from collections.abc import Callable
from typing import TextIO
from urllib.parse import quote

import networkx as nx

from webmine.exports.characters import one_line
from webmine.exports.formats import ONE_WAY, SAME_MEANING
from webmine.exports.selection import Chosen, Link, Term
from webmine.structure.taxonomy.groups import groups
from webmine.structure.taxonomy.hierarchy import without_cycles

SCHEME = "<urn:webmine:scheme>"
HEADER = f"@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n\n{SCHEME} a skos:ConceptScheme .\n"


def write_skos(chosen: Chosen, out: TextIO) -> int:
    """Senses that all mean the same are one concept, named after the commonest."""
    pairs = _by_sense(chosen)
    labels = {term: [term] for term in sorted({term for link in pairs for term in link[:2]})}
    concept_of = {term: term for term in labels}
    for group in groups([link[:2] for link in pairs if link.relation in SAME_MEANING], overlapping=False):
        group.sort(key=lambda term: (-term.occurrences, term.key))
        labels[group[0]] = group
        for term in group[1:]:
            concept_of[term] = group[0]
            del labels[term]

    hierarchy = _hierarchy(chosen, pairs, concept_of)
    in_one_line = _lineage(hierarchy)
    others: dict[str, dict[Term, set[Term]]] = {"closeMatch": defaultdict(set), "related": defaultdict(set)}
    for link in pairs:
        ours, theirs = concept_of[link.phrase], concept_of[link.alternative]
        kind = "closeMatch" if link.relation in SAME_MEANING else "related"
        if ours == theirs or link.relation in ONE_WAY:
            continue
        if kind == "related" and in_one_line(ours, theirs):
            chosen.drop("related pairs of which one lies under the other", f"{ours.text}/{theirs.text}")
        else:
            others[kind][ours].add(theirs)
            others[kind][theirs].add(ours)

    language = chosen.session.setting("language", "en")
    iris = {concept: f"<urn:webmine:concept:{quote(concept.key, safe='').replace('%09', ':')}>" for concept in labels}
    out.write(HEADER)
    for concept, terms in labels.items():
        literals = list(dict.fromkeys(f"{_literal(term.text)}@{language}" for term in terms))
        linked = {"broader": hierarchy.succ[concept], "narrower": hierarchy.pred[concept]}
        linked |= {kind: links.get(concept, ()) for kind, links in others.items()}
        properties = {
            "inScheme": [SCHEME],
            "topConceptOf": [] if linked["broader"] else [SCHEME],
            "prefLabel": literals[:1],
            "altLabel": literals[1:],
            **{kind: sorted(iris[other] for other in concepts) for kind, concepts in linked.items()},
        }
        said = "".join(f" ;\n    skos:{name} {', '.join(values)}" for name, values in properties.items() if values)
        out.write(f"\n{iris[concept]} a skos:Concept{said} .\n")
    return len(labels)


def _by_sense(chosen: Chosen) -> list[Link]:
    """The links, with each later sense of a phrase as a term of its own, so that no path changes sense."""
    later = {row[:2]: row[2] for row in chosen.session.db.execute("SELECT * FROM sense_marks WHERE sense > 1")}

    def sense(term: Term, other: Term) -> Term:
        number = later.get((term.key, other.key))
        return term._replace(key=f"{term.key}\t{number}") if number else term  # No key holds a tab.

    return [Link(sense(link[0], link[1]), sense(link[1], link[0]), *link[2:]) for link in chosen.links()]


def _hierarchy(chosen: Chosen, links: list[Link], concept_of: dict[Term, Term]) -> nx.DiGraph:
    """Edges from narrower to broader. Taken best first, the link that would close a cycle is the weakest in it."""
    pairs = [link[:2] if link.relation == "broader" else link[1::-1] for link in links if link.relation in ONE_WAY]
    hierarchy = without_cycles([(concept_of[lower], concept_of[upper]) for lower, upper in pairs])
    hierarchy.add_nodes_from(concept_of.values())
    for lower, upper in pairs:
        if not hierarchy.has_edge(concept_of[lower], concept_of[upper]):
            chosen.drop("broader links that would close a cycle", f"{lower.text}/{upper.text}")
    return hierarchy


def _lineage(hierarchy: nx.DiGraph) -> Callable[[Term, Term], bool]:
    """A test of whether one of two concepts lies under the other. Sets of ancestors are the bits of an int."""
    place: dict[Term, int] = {}
    above: dict[Term, int] = defaultdict(int)
    for concept in reversed(list(nx.topological_sort(hierarchy))):
        for parent in hierarchy.succ[concept]:
            above[concept] |= above[parent] | 1 << place.setdefault(parent, len(place))

    def under(lower: Term, upper: Term) -> bool:
        return upper in place and above[lower] >> place[upper] & 1 == 1

    return lambda one, other: under(one, other) or under(other, one)


def _literal(text: str) -> str:
    return '"{}"'.format(one_line(text).replace("\\", "\\\\").replace('"', '\\"'))
