"""The stored taxonomy, or a phrase's part of it, as a networkx graph."""

import networkx as nx

from webmine.session import Session, lookup, meaning
from webmine.session.lookup import Phrase
from webmine.session.meaning import Concept, Step


def phrase_tree(session: Session, phrase: Phrase, depth: int | None, limit: int | None) -> nx.DiGraph:
    """Each sense of the phrase with all that is above it, and `limit` children of each concept `depth` levels down."""
    focus, steps = meaning.concepts_of(session, phrase), []
    above, level, seen = list(focus), focus, set(focus)
    for concept in above:
        steps += (parents := meaning.steps_up(session, concept))
        above += [step.broader for step in parents if step.broader not in above]
    while level and depth != 0:
        steps += (children := [step for concept in level for step in meaning.steps_down(session, concept, limit)])
        level = [*dict.fromkeys(step.narrower for step in children if step.narrower not in seen)]
        seen.update(level)
        depth = None if depth is None else depth - 1
    graph = _graph(session, focus, steps)
    graph.graph["focus"] = [*graph][: len(focus)]
    return graph


def whole_tree(session: Session) -> nx.DiGraph:
    parents = session.db.execute("SELECT DISTINCT broader FROM concept_links").fetchall()
    steps = [step for (number,) in parents for step in meaning.steps_down(session, meaning.concept(session, number))]
    return _graph(session, [], steps)


def _graph(session: Session, first: list[Concept], steps: list[Step]) -> nx.DiGraph:
    graph, labels = nx.DiGraph(), {}
    for concept in dict.fromkeys([*first, *(concept for step in steps for concept in step[:2])]):
        text, equivalents = (
            lookup.spelling(session, concept.phrase),
            [lookup.spelling(session, key) for key in concept.equivalents],
        )
        labels[concept] = f"{text} #{concept.sense}" if concept.sense > 1 else text
        children = meaning.count_children(session, concept)
        graph.add_node(labels[concept], phrase=text, sense=concept.sense, equivalents=equivalents, children=children)
    for step in steps:
        quotes = lookup.quotes_of(session, step.phrase, step.alternative)
        evidence = dict(zip(("quote", "title", "url"), quotes[0] if quotes else ("", "", ""), strict=False))
        graph.add_edge(labels[step.broader], labels[step.narrower], score=step.score, **evidence)
    return graph
