"""The taxonomy: verified broader pairs, as reviewed, between concepts. A concept is a sense with its equivalents."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from typing import NamedTuple

import networkx as nx

from webmine.session import Session, lookup
from webmine.structure.taxonomy.groups import groups
from webmine.structure.taxonomy.hierarchy import without_cycles

LEAST_SCORE = 0.5  # above an export's, since errors add up along a path

# Each pair with the sense of either side and how often it occurs, the surest first.
_PAIRS = """
SELECT v.phrase, coalesce(ours.sense, 1), coalesce(p.count, 0),
    v.alternative, coalesce(theirs.sense, 1), coalesce(a.count, 0), relation, score, decision NOT NULL
FROM alternations AS v
LEFT JOIN phrases AS p ON p.key = v.phrase LEFT JOIN phrases AS a ON a.key = v.alternative
LEFT JOIN sense_marks AS ours ON ours.phrase = v.phrase AND ours.alternative = v.alternative
LEFT JOIN sense_marks AS theirs ON theirs.phrase = v.alternative AND theirs.alternative = v.phrase
WHERE relation IN ('equivalent', 'variant', 'broader', 'narrower') AND status = 'verified' AND score >= ?
ORDER BY decision IS NULL, score DESC, v.phrase, v.alternative
"""


class Node(NamedTuple):
    """A sense of a phrase. The commonest phrase sorts first."""

    rarity: int
    key: str
    sense: int


class Link(NamedTuple):
    lower: Node
    upper: Node
    score: float
    same: bool  # whether the two mean the same, so that neither is really the lower


def update_taxonomy(session: Session) -> None:
    """Build and store the taxonomy, unless no verdict or decision has changed since that was last done."""
    if session.setting("taxonomy") == _state(session):
        return
    with session.db.atomic():
        for table in "concepts", "concept_links":
            session.db.execute(f"DELETE FROM {table}")
        concepts, links = _build(list(_links(session)))
        session.db.conn.executemany("INSERT INTO concepts VALUES (?, ?, ?, ?)", concepts)
        session.db.conn.executemany("INSERT INTO concept_links VALUES (?, ?, ?, ?, ?)", links)
        session.set("taxonomy", _state(session))


def _state(session: Session) -> str:
    queries = (
        "SELECT phrase, alternative, relation, decision FROM decisions",
        "SELECT (SELECT max(id) FROM queries), (SELECT max(id) FROM waves), (SELECT max(id) FROM verifications)",
    )
    return blake2b(
        repr([session.db.execute(query).fetchall() for query in queries]).encode(), digest_size=8
    ).hexdigest()


def _links(session: Session) -> Iterator[Link]:
    """A pair that fits no sense of one of its phrases is left out, unless a reviewer has vouched for it."""
    for *sides, relation, score, reviewed in session.db.execute(_PAIRS, [LEAST_SCORE]):
        if reviewed or (sides[1] and sides[4]):
            ours, theirs = _node(session, *sides[:3]), _node(session, *sides[3:])
            lower, upper = (theirs, ours) if relation == "narrower" else (ours, theirs)
            yield Link(lower, upper, score, relation in ("equivalent", "variant"))


def _node(session: Session, key: str, sense: int, occurrences: int) -> Node:
    """A phrase that has no count is an inflection, as a reviewer may type, of one that has."""
    if not occurrences:
        query = "SELECT key, count FROM phrases WHERE lemma = ? AND count > 0 ORDER BY count DESC, key"
        key, occurrences = session.db.execute(query, [lookup.lemma_of(session, key)]).fetchone() or (key, 0)
    return Node(-occurrences, key, sense or 1)


def _build(links: list[Link]) -> tuple[list[tuple], list[tuple]]:
    """The rows of `concepts` and of `concept_links`."""
    same = [link[:2] for link in links if link.same and link.lower != link.upper]
    head = {node: min(group) for group in groups(same, overlapping=False) for node in group}
    surest: dict[tuple[Node, Node], Link] = {}
    for link in links:
        if not link.same:
            surest.setdefault((head.get(link.lower, link.lower), head.get(link.upper, link.upper)), link)
    numbers = {node: number for number, node in enumerate(sorted({node for edge in surest for node in edge}), 1)}
    edges = {(numbers[lower], numbers[upper]): link for (lower, upper), link in surest.items()}
    degree = Counter(number for edge in edges for number in edge)
    twigs = {edge for edge in edges if degree[edge[0]] == 1}  # most edges, and none can be in a cycle or be implied
    kept = sorted(
        [*twigs, *nx.transitive_reduction(without_cycles([edge for edge in edges if edge not in twigs])).edges]
    )

    members = defaultdict(list)
    for node in sorted({*head, *numbers}):
        members[numbers.get(head.get(node, node))].append(node)
    used = sorted({number for edge in kept for number in edge})
    return (
        [(number, rank, node.key, node.sense) for number in used for rank, node in enumerate(members[number])],
        [(*edge, link.lower.key, link.upper.key, link.score) for edge in kept for link in [edges[edge]]],
    )
