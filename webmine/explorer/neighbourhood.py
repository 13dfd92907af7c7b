"""A phrase's place in the taxonomy, as a small graph in columns from broad to narrow."""

from typing import NamedTuple

from webmine.records import DEFAULT_MIN_SCORE, Relation
from webmine.session import Session, lookup
from webmine.session.lookup import Phrase

PARENTS, GRANDPARENTS, SIBLINGS, CHILDREN = 4, 2, 6, 10  # the most to draw; grandparents for each parent


class Graph(NamedTuple):
    columns: list[list[str]]
    edges: list[tuple[str, str]]  # broader, narrower


def neighbourhood(session: Session, phrase: Phrase) -> Graph:
    """The terms two steps above a phrase and one below, and those beside it under the same parents."""
    columns: list[list[str]] = [[], [], [phrase.text], []]
    placed = {lookup.lemma_of(session, phrase.key): (2, phrase.text)}
    edges: list[tuple[str, str]] = []

    def link(origin: Phrase, relation: Relation, limit: int) -> list[Phrase]:
        """Draw the best terms that are `relation` to `origin` in the next column, unless they stand in another."""
        column, name = placed[lookup.lemma_of(session, origin.key)]
        column += 1 if relation == "narrower" else -1
        linked: list[Phrase] = []
        for key in _related(session, origin, relation):
            if len(linked) < limit and (other := lookup.resolve(session, key)):
                at, text = placed.setdefault(lookup.lemma_of(session, key), (column, other.text))
                edge = (name, text) if relation == "narrower" else (text, name)
                if at == column and edge not in edges:
                    columns[column] += [text] * (text not in columns[column])
                    edges.append(edge)
                    linked.append(other)
        return linked

    parents = link(phrase, "broader", PARENTS)
    link(phrase, "narrower", CHILDREN)
    for parent in parents:
        link(parent, "broader", GRANDPARENTS)
        link(parent, "narrower", SIBLINGS // len(parents))
    return Graph([column for column in columns if column], edges)


def _related(session: Session, phrase: Phrase, relation: Relation) -> list[str]:
    return [
        pair.alternative
        for pair in lookup.alternations_of(session, phrase)
        if pair.relation == relation and pair.status == "verified" and pair.score >= DEFAULT_MIN_SCORE
    ]
