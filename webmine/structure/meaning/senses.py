"""Senses: a term's alternatives, grouped by how alike they are to each other.

A sample of the alternatives is clustered. A cluster then joins the one that holds its members' shared broader term,
since "fern" and "organism" are used too differently to meet otherwise. The rest go to the nearest sense.
"""

import numpy as np

from webmine.evidence.loops import compiled, in_blocks, step
from webmine.structure.meaning.graph import BROADER, NARROWER, Graph, edge_between

COMMONEST = 40_000  # Rarer terms are taken to have one sense.
MOST_SENSES = 7
SAMPLE = (8, 3, 14, 24, 28, 0, 0)  # alternatives that are clustered, for each of `RELATIONS`
TOPIC_SHARE = 0.7  # of the likeness of two alternatives; the rest is their syntax
LINKED = 0.5  # added to it, times the score, if a verdict relates them
ALIKE = 0.2  # the mean likeness from which two clusters are one
SHARED = 0.3  # the share of a cluster's members that must be under a broader term, to join that term's cluster
LEAST_WEIGHT = 0.9  # the sum of verified scores that makes a cluster a sense
VAGUE = 0.004  # Terms are numbered by frequency, and this share at the top say too little to set a sense apart.
_SCALE = 250  # Vectors are held as bytes.


def find_senses(graph: Graph, syntax: np.ndarray, topic: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """For each edge, the sense of its term that it belongs to: from 1, the best attested first, or 0 for none."""
    vectors = np.empty((len(seen), topic.shape[1] + syntax.shape[1]), np.int8)
    scales = _SCALE * np.sqrt([TOPIC_SHARE, 1 - TOPIC_SHARE], dtype="f").repeat([topic.shape[1], syntax.shape[1]])

    def shrink(start: int, end: int) -> None:
        joint = np.concatenate([topic[start:end], syntax[start:end]], axis=1, dtype=np.float32)
        vectors[start:end] = np.rint(joint * scales).clip(-127, 127)

    in_blocks(shrink, len(seen), 512)
    senses, fame = np.ones(len(graph.term), np.int8), np.log(seen + 2)
    terms = np.argsort(-seen, kind="stable")[:COMMONEST]
    in_blocks(lambda start, end: _mark(graph, vectors, fame, terms[start:end], senses), len(terms), 256)
    return senses


@compiled
def _mark(graph: Graph, vectors: np.ndarray, fame: np.ndarray, terms: np.ndarray, senses: np.ndarray) -> None:
    for term in terms:
        edges = np.arange(graph.offsets[term], graph.offsets[term + 1])
        sample = _sample(graph, edges, fame)
        if len(sample) < 2:
            continue
        members = graph.alternative[sample]
        likeness = np.zeros((len(sample), len(sample)), np.float32)
        for i in range(len(sample)):
            for j in range(i):
                likeness[i, j] = likeness[j, i] = _likeness(graph, vectors, members[i], members[j])
        numbers = _numbered(graph, sample, _joined(graph, sample, _clustered(likeness)))
        for edge in edges:
            senses[edge] = 0
        for at, edge in enumerate(sample):
            senses[edge] = numbers[at]
        for edge in edges:
            if senses[edge] == 0:
                senses[edge] = _closest(graph, vectors, graph.alternative[edge], members, numbers)


@compiled
def _sample(graph: Graph, edges: np.ndarray, fame: np.ndarray) -> np.ndarray:
    """The surest and commonest alternatives of each relation."""
    worth, room = np.empty(len(edges)), np.array(SAMPLE)
    for at, edge in enumerate(edges):
        worth[at] = (graph.score[edge] + 0.4 * graph.verified[edge]) * fame[graph.alternative[edge]]
    taken, size = np.empty(room.sum(), np.int64), 0
    for at in _falling(worth):
        if room[graph.relation[edges[at]]]:
            room[graph.relation[edges[at]]] -= 1
            taken[size] = edges[at]
            size += 1
    return taken[:size]


@compiled
def _falling(values: np.ndarray) -> np.ndarray:
    return np.argsort(-values, kind="mergesort")


@step
def _likeness(graph: Graph, vectors: np.ndarray, a: int, b: int) -> float:
    product = np.int32(0)
    for at in range(vectors.shape[1]):
        product = np.int32(product + np.int32(vectors[a, at]) * np.int32(vectors[b, at]))
    edge = edge_between(graph.offsets, graph.alternative, max(a, b), min(a, b))
    return product / _SCALE**2 + (LINKED * graph.score[edge] if edge >= 0 else 0)


@compiled
def _clustered(likeness: np.ndarray) -> np.ndarray:
    """Each item's cluster, by average linkage."""
    cluster, size = np.arange(len(likeness)), np.ones(len(likeness), np.float32)
    while True:
        most, kept, gone = ALIKE, -1, -1
        for i in range(len(size)):
            for j in range(i if size[i] else 0):
                if likeness[i, j] > most:
                    most, kept, gone = likeness[i, j], j, i
        if kept < 0:
            return cluster
        for other in range(len(size)):
            total = size[kept] * likeness[kept, other] + size[gone] * likeness[gone, other]
            likeness[kept, other] = likeness[other, kept] = total / (size[kept] + size[gone])
            likeness[gone, other] = likeness[other, gone] = 0
            if cluster[other] == gone:
                cluster[other] = kept
        size[kept], size[gone] = size[kept] + size[gone], 0


@compiled
def _joined(graph: Graph, sample: np.ndarray, cluster: np.ndarray) -> np.ndarray:
    """The clusters, each merged with that of the broader term that most of its members are under.

    That term must speak for its own cluster too: "product" lies among computers, but does not make pears one of them.
    """
    size, members, broader = len(sample), graph.alternative[sample], graph.relation[sample] == BROADER
    under, voters, tops = np.zeros((size, size), np.int32), np.zeros(size, np.int32), np.zeros(size, np.int32)
    for i in range(size):
        voters[cluster[i]] += 1
        tops[cluster[i]] += broader[i]
        for j in range(size):
            edge = edge_between(graph.offsets, graph.alternative, members[i], members[j]) if broader[j] else -1
            under[cluster[i], j] += edge >= 0 and graph.relation[edge] == BROADER
    for j, own in enumerate(cluster):
        speaks = 2 * tops[own] >= voters[own] or 2 * under[own, j] >= voters[own] - tops[own]
        for group in range(size):
            under[group, j] *= speaks and group != own
    joined = cluster.copy()
    for group in range(size):
        above = under[group].argmax()
        if voters[group] and under[group, above] >= max(SHARED * voters[group], min(voters[group], 2)):
            gone, kept = joined[group], joined[above]
            for item in range(size):
                joined[item] = kept if joined[item] == gone else joined[item]
    return joined


@compiled
def _numbered(graph: Graph, sample: np.ndarray, cluster: np.ndarray) -> np.ndarray:
    """Each item's sense. A cluster with too few telling pairs is none, nor is one of narrower terms alone.

    If the first sense has no broader term, a cluster of little else is not another sense but what the first lacks.
    """
    size, vague = len(sample), VAGUE * len(graph.offsets)
    weight, telling, tops, members = np.zeros(size), np.zeros(size), np.zeros(size), np.zeros(size)
    kinds = np.zeros(size)
    for at, edge in enumerate(sample):
        weight[cluster[at]] += graph.score[edge] * (1 + graph.verified[edge])
        telling[cluster[at]] += graph.score[edge] * (graph.verified[edge] and graph.alternative[edge] + 1 > vague)
        tops[cluster[at]] += graph.relation[edge] == BROADER
        kinds[cluster[at]] += graph.relation[edge] == NARROWER
        members[cluster[at]] += 1
    ranked, numbers, count = _falling(weight), np.zeros(size, np.int8), 1
    numbers[ranked[0]], headless = 1, tops[ranked[0]] == 0
    for group in ranked[1:]:
        if headless and 2 * tops[group] > members[group]:
            numbers[group], headless = 1, False
        elif count < MOST_SENSES and telling[group] >= LEAST_WEIGHT and members[group] > max(kinds[group], 2):
            count += 1
            numbers[group] = count
    return numbers[cluster]


@compiled
def _closest(graph: Graph, vectors: np.ndarray, term: int, members: np.ndarray, numbers: np.ndarray) -> int:
    """The sense whose two nearest members are most like a term, if they are like it at all."""
    nearest, closest, most = np.zeros((MOST_SENSES + 1, 2)), 0, 3 * ALIKE
    for at, sense in enumerate(numbers):
        if sense:
            likeness, first = _likeness(graph, vectors, term, members[at]), nearest[sense, 0]
            nearest[sense, 0], nearest[sense, 1] = max(first, likeness), max(nearest[sense, 1], min(first, likeness))
            if nearest[sense, 0] + nearest[sense, 1] > most:
                closest, most = sense, nearest[sense, 0] + nearest[sense, 1]
    return closest
