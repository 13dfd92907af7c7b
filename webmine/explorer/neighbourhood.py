"""The place of a phrase's sense in the taxonomy, as a small graph in columns from broad to narrow."""

from collections.abc import Iterator
from typing import NamedTuple

from webmine.records import DEFAULT_MIN_SCORE, Relation
from webmine.session import Session, lookup, meaning
from webmine.session.lookup import Phrase
from webmine.session.meaning import Concept

PARENTS, GRANDPARENTS, SIBLINGS, CHILDREN = 4, 2, 6, 8  # the most to draw; grandparents for each parent


class Graph(NamedTuple):
    columns: list[list[str]]
    edges: list[tuple[str, str]]  # broader, narrower


class Node(NamedTuple):
    phrase: Phrase
    sense: int
    concept: Concept | None  # None if the stored taxonomy lacks it


def neighbourhood(session: Session, phrase: Phrase, sense: int = 1) -> Graph:
    """The terms two steps above a sense and one below, and those beside it under the same parents."""
    centre = Node(phrase, sense, _concept(session, phrase, sense))
    columns: list[list[str]] = [[], [], [phrase.text], []]
    placed = {phrase.forms: (2, phrase.text)}
    edges: list[tuple[str, str]] = []

    def link(origin: Node, relation: Relation, limit: int) -> list[Node]:
        """Draw the best terms that are `relation` to `origin` in the next column, unless they stand in another."""
        column, name = placed[origin.phrase.forms]
        column += 1 if relation == "narrower" else -1
        linked: list[Node] = []
        for other in _neighbours(session, origin, relation):
            if len(linked) == limit:
                break
            other = centre if other.concept and other.concept == centre.concept else other
            at, text = placed.setdefault(other.phrase.forms, (column, other.phrase.text))
            edge = (name, text) if relation == "narrower" else (text, name)
            if at == column and edge not in edges:
                columns[column] += [text] * (text not in columns[column])
                edges.append(edge)
                linked.append(other)
        return linked

    parents = link(centre, "broader", PARENTS)
    link(centre, "narrower", CHILDREN)
    for parent in parents:
        link(parent, "broader", GRANDPARENTS)
        link(parent, "narrower", SIBLINGS // len(parents))
    return Graph([column for column in columns if column], edges)


def _neighbours(session: Session, origin: Node, relation: Relation) -> Iterator[Node]:
    """The stored taxonomy's steps that no decision has cut since, and then the steps that decisions have added.

    A crawl builds its taxonomy last. Until there is one, verified verdicts stand in for it.
    """
    if origin.concept:
        up = relation == "broader"
        for step in meaning.steps_up(session, origin.concept) if up else _steps_down(session, origin.concept):
            pair, end = lookup.find_pair(session, step.phrase, step.alternative), step.broader if up else step.narrower
            stands = pair and pair.relation == "broader" and pair.decision != "rejected"
            if stands and (phrase := lookup.resolve(session, end.phrase)):
                yield Node(phrase, end.sense, end)
    built = session.db.execute("SELECT min(id) IS NOT NULL FROM concepts").fetchone()[0]
    if built and not lookup.has_decisions(session, origin.phrase):
        return
    for sense in meaning.senses_of(session, origin.phrase):
        for pair in sense.alternations if sense.number == origin.sense else ():
            trusted = pair.decision or (not built and pair.status == "verified" and pair.score >= DEFAULT_MIN_SCORE)
            if trusted and pair.relation == relation and (phrase := lookup.resolve(session, pair.alternative)):
                yield Node(phrase, 1, _concept(session, phrase, 1))


def _steps_down(session: Session, concept: Concept) -> list[meaning.Step]:
    return meaning.steps_down(session, concept, 4 * CHILDREN)  # Some may be cut, or drawn elsewhere.


def _concept(session: Session, phrase: Phrase, sense: int) -> Concept | None:
    for concept in meaning.concepts_of(session, phrase):
        senses = session.db.execute("SELECT phrase, sense FROM concepts WHERE id = ?", [concept.number])
        if any(key in phrase.forms and number == sense for key, number in senses):
            return concept
    return None
