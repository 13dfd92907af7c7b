"""Each term's pool in clusters of terms that are alike, and how each cluster stands to the heavier ones."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from webmine.evidence.loops import compiled, in_blocks, step
from webmine.structure.meaning.graph import Graph

ALIKE = 0.25  # the mean likeness from which two clusters are one
LINKED = 0.3  # what a sure verdict between two terms adds to their likeness
NEAR = 0.3  # the likeness to a cluster's centre from which an alternative goes with it
LEAST_MEMBERS = 3
_SCALE = 250  # Vectors are held as bytes.


class Clusters(NamedTuple):
    """A term's clusters are numbered from where its row of the pool starts, the heaviest first."""

    of_member: np.ndarray  # for each entry of the pool: its cluster, or -1,
    member_fit: np.ndarray  # and its likeness to that cluster's centre
    of_edge: np.ndarray  # The same for each edge of the graph.
    edge_fit: np.ndarray
    nearest: np.ndarray  # These have a value for each cluster: the heavier one that is most like it, or -1,
    likeness: np.ndarray  # the likeness of their centres,
    linked: np.ndarray  # and the share of its weight that has verdicts with any heavier one.


def find_clusters(pools: csr_array, graph: Graph, syntax: np.ndarray, topic: np.ndarray) -> Clusters:
    vectors = np.empty((len(syntax), syntax.shape[1] + topic.shape[1]), np.int8)

    def shrink(start: int, end: int) -> None:
        joint = np.concatenate([syntax[start:end], topic[start:end]], axis=1, dtype=np.float32)
        vectors[start:end] = np.rint(joint * np.float32(_SCALE * 0.5**0.5)).clip(-127, 127)

    in_blocks(shrink, len(vectors), 512)
    sizes = pools.nnz, len(graph.term), pools.nnz
    blanks = (blank for size in sizes for blank in (np.full(size, -1), np.zeros(size, np.float32)))
    found = Clusters._make([*blanks, np.zeros(pools.nnz, np.float32)])
    pool = pools.indptr.astype(np.int64), pools.indices.astype(np.int32), pools.data
    edges = graph.offsets, graph.alternative, graph.strength
    in_blocks(lambda start, end: _divide(pool, edges, vectors, found, start, end), len(vectors), 512)
    return found


Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # where each term's entries start, their terms, and their weights


@compiled
def _divide(pool: Rows, edges: Rows, vectors: np.ndarray, found: Clusters, start: int, end: int) -> None:
    place = np.full(len(vectors), -1, np.int32)  # of a term in the pool at hand
    for term in range(start, end):
        first, last = pool[0][term], pool[0][term + 1]
        members, weights, size = pool[1][first:last], pool[2][first:last], last - first
        if size < LEAST_MEMBERS:
            continue
        points, links = np.empty((size, vectors.shape[1]), np.float32), np.zeros((size, size), np.float32)
        for at in range(size):
            place[members[at]] = at
            _widen(vectors[members[at]], points[at])
        for at in range(size):
            _add_links(edges, members[at], place, links[at])
        cluster = _by_weight(_average_linkage(points @ points.T + np.float32(LINKED) * links), weights)
        shares = np.zeros((cluster.max() + 1, size), np.float32)
        for at in range(size):
            if cluster[at] >= 0:
                shares[cluster[at], at] = weights[at]
        if len(shares):
            centres = shares @ points
            for centre in centres:
                centre /= np.sqrt((centre * centre).sum()) + np.float32(1e-9)
            _compare(cluster, weights, centres, links, first, found)
            for rows, numbers, fit in (pool, found.of_member, found.member_fit), (edges, found.of_edge, found.edge_fit):
                for entry in range(rows[0][term], rows[0][term + 1]):
                    closest, fit[entry] = _closest(edges, rows[1][entry], vectors, place, cluster, centres)
                    numbers[entry] = first + closest if closest >= 0 else -1
        for member in members:
            place[member] = -1


@step
def _widen(vector: np.ndarray, point: np.ndarray) -> None:
    for at in range(len(point)):
        point[at] = vector[at] * np.float32(1 / _SCALE)


@step
def _add_links(edges: Rows, term: int, place: np.ndarray, links: np.ndarray) -> None:
    for edge in range(edges[0][term], edges[0][term + 1]):
        if place[edges[1][edge]] >= 0:
            links[place[edges[1][edge]]] += edges[2][edge]


@compiled
def _average_linkage(likeness: np.ndarray) -> np.ndarray:
    """Each item's cluster. Going from nearest to nearest ends at two clusters that can be merged."""
    cluster, size = np.arange(len(likeness)), np.ones(len(likeness), np.float32)
    for item in range(len(size)):
        likeness[item, item] = -1
    for item in range(len(size)):
        while size[item]:
            previous, current, most = -1, item, np.float32(ALIKE)
            while True:
                nearest = likeness[current].argmax()
                if likeness[current, nearest] <= most:
                    break
                previous, current, most = current, nearest, likeness[current, nearest]
            if previous < 0:
                break
            kept, gone = min(previous, current), max(previous, current)
            for other in range(len(size)):
                total = size[kept] * likeness[kept, other] + size[gone] * likeness[gone, other]
                likeness[kept, other] = likeness[other, kept] = total / (size[kept] + size[gone])
                likeness[other, gone] = -1
                cluster[other] = kept if cluster[other] == gone else cluster[other]
            likeness[kept, kept] = likeness[kept, gone] = -1
            size[kept], size[gone] = size[kept] + size[gone], 0
    return cluster


@compiled
def _by_weight(cluster: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The clusters numbered from the heaviest, with -1 for those that are too small."""
    totals, sizes, numbers = np.zeros(len(cluster)), np.zeros(len(cluster)), np.full(len(cluster), -1)
    for at, label in enumerate(cluster):
        totals[label] += weights[at]
        sizes[label] += 1
    totals[sizes < LEAST_MEMBERS] = 0
    for number in range(np.count_nonzero(totals)):
        heaviest = totals.argmax()
        numbers[heaviest], totals[heaviest] = number, 0
    return numbers[cluster]


@compiled
def _compare(
    cluster: np.ndarray, weights: np.ndarray, centres: np.ndarray, links: np.ndarray, first: int, found: Clusters
) -> None:
    likeness = centres @ centres.T
    for number in range(1, len(centres)):
        total, linked, pull = 0.0, 0.0, np.zeros(number)
        for at in np.flatnonzero(cluster == number):
            own = 0.0
            for other in range(len(cluster)):
                if 0 <= cluster[other] < number:
                    own += links[at, other]
                    pull[cluster[other]] += weights[at] * links[at, other]
            total, linked = total + weights[at], linked + weights[at] * min(own, 1)
        found.nearest[first + number] = first + (likeness[number, :number] + LINKED * pull / total).argmax()
        found.likeness[first + number], found.linked[first + number] = likeness[number, :number].max(), linked / total


@compiled
def _closest(
    edges: Rows, term: int, vectors: np.ndarray, place: np.ndarray, cluster: np.ndarray, centres: np.ndarray
) -> tuple[int, float]:
    """A term's own cluster, or else the one that it is most like and has most verdicts with; and its likeness."""
    point, links = np.empty(centres.shape[1], np.float32), np.zeros(len(cluster), np.float32)
    _widen(vectors[term], point)
    if place[term] >= 0 and cluster[place[term]] >= 0:
        return cluster[place[term]], centres[cluster[place[term]]] @ point
    _add_links(edges, term, place, links)
    likeness, pull = centres @ point, np.zeros(len(centres), np.float32)
    for at, number in enumerate(cluster):
        if number >= 0:
            pull[number] = min(pull[number] + LINKED * links[at], LINKED)
    closest = (likeness + pull).argmax()
    return closest if likeness[closest] + pull[closest] >= NEAR else -1, likeness[closest]
