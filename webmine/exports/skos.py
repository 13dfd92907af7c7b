"""A SKOS thesaurus in Turtle."""

from collections import defaultdict
from collections.abc import Callable
from typing import TextIO
from urllib.parse import quote

import networkx as nx

from webmine.exports.characters import one_line
from webmine.exports.formats import ONE_WAY, SAME_MEANING
from webmine.exports.selection import Chosen, Term
from webmine.structure.taxonomy.groups import groups
from webmine.structure.taxonomy.hierarchy import without_cycles

SCHEME = "<urn:webmine:scheme>"
HEADER = f"@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n\n{SCHEME} a skos:ConceptScheme .\n"
LINKS = ("broader", "narrower", "closeMatch", "related")
KINDS = dict.fromkeys(ONE_WAY, "broader") | dict.fromkeys(SAME_MEANING, "closeMatch")

Sense = str  # a phrase's key and, for any sense but the first, a tab and its number. No key holds a tab.
Pair = tuple[Sense, Sense]


def write_skos(chosen: Chosen, out: TextIO) -> int:
    """Senses that all mean the same are one concept, named after the commonest."""
    terms, pairs = _by_sense(chosen)
    labels = {sense: [sense] for sense in sorted(terms)}
    name = {sense: sense for sense in terms}
    for group in groups(pairs["closeMatch"], overlapping=False):
        group.sort(key=lambda sense: (-terms[sense].occurrences, sense))
        labels[group[0]] = group
        for sense in group[1:]:
            name[sense] = group[0]
            del labels[sense]

    hierarchy = without_cycles([(name[lower], name[upper]) for lower, upper in pairs["broader"]])
    under = _lineage(hierarchy)
    iris = {concept: f"<urn:webmine:concept:{quote(concept, safe='').replace('%09', ':')}>" for concept in labels}
    linked: dict[str, dict[Sense, list[str]]] = {kind: defaultdict(list) for kind in LINKS}
    for kind, links in pairs.items():
        back = "narrower" if kind == "broader" else kind
        for one, other in links:
            ours, theirs = name[one], name[other]
            if kind == "broader" and not hierarchy.has_edge(ours, theirs):
                chosen.drop("broader links that would close a cycle", f"{terms[one].text}/{terms[other].text}")
            elif kind == "related" and (under(ours, theirs) or under(theirs, ours)):
                chosen.drop("related pairs of which one lies under the other", f"{terms[one].text}/{terms[other].text}")
            elif ours != theirs:
                linked[kind][ours].append(iris[theirs])
                linked[back][theirs].append(iris[ours])

    english = not any("words" in definition for definition in chosen.session.setting("languages", []))
    out.write(HEADER)
    for concept, senses in labels.items():
        preferred, *others = dict.fromkeys(_literal(terms[sense].text) + "@en" * english for sense in senses)
        said = [f"\n{iris[concept]} a skos:Concept", f"inScheme {SCHEME}"]
        if concept not in linked["broader"]:
            said.append(f"topConceptOf {SCHEME}")
        said.append(f"prefLabel {preferred}")
        if others:
            said.append(f"altLabel {', '.join(others)}")
        said += [f"{kind} {', '.join(sorted(set(of[concept])))}" for kind, of in linked.items() if concept in of]
        out.write(" ;\n    skos:".join(said) + " .\n")
    return len(labels)


def _by_sense(chosen: Chosen) -> tuple[dict[Sense, Term], dict[str, list[Pair]]]:
    """Each sense's term, and the pairs for each kind of link, best first. No path through them changes sense."""
    marks = chosen.session.db.execute("SELECT phrase, alternative, sense FROM sense_marks WHERE sense > 1")
    later = {(phrase, other): f"{phrase}\t{number}" for phrase, other, number in marks}
    by_key, terms = {term.key: term for term in chosen.terms()}, {}
    pairs: dict[str, list[Pair]] = {"broader": [], "closeMatch": [], "related": []}
    for phrase, other, relation, _, _, _ in chosen.pairs():
        ours, theirs = later.get((phrase, other), phrase), later.get((other, phrase), other)
        terms[ours], terms[theirs] = by_key[phrase], by_key[other]
        pairs[KINDS.get(relation, "related")].append((theirs, ours) if relation == "narrower" else (ours, theirs))
    return terms, pairs


def _lineage(hierarchy: nx.DiGraph) -> Callable[[Sense, Sense], bool]:
    """A test of whether one concept lies under another. Sets of ancestors are the bits of an int."""
    place: dict[Sense, int] = {}
    above: dict[Sense, int] = defaultdict(int)
    parents = dict(hierarchy.adjacency())
    for concept in reversed(list(nx.topological_sort(hierarchy))):
        for parent in parents[concept]:
            above[concept] |= above[parent] | 1 << place.setdefault(parent, len(place))
    return lambda lower, upper: upper in place and above[lower] >> place[upper] & 1 == 1


def _literal(text: str) -> str:
    return '"{}"'.format(one_line(text).replace("\\", "\\\\").replace('"', '\\"'))
