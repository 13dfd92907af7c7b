"""Classes: communities of siblings, each named by the broader term that its members share."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from webmine.evidence.loops import compiled, run_starts
from webmine.structure.meaning.graph import BROADER, SIBLING, Graph
from webmine.structure.meaning.senses import MOST_SENSES
from webmine.verdicts.support import ranks

LEAST_SCORE = 0.3
CLOSEST = 12  # Two siblings are tied if each is among so many closest of the other's.
ROUNDS = 12
LEAST_MEMBERS = 3
LEAST_NAMED = 0.15  # the share of the members that must be under the name, and at least two
SPECIFICITY = 0.25  # how far a name loses by covering other terms too


class Classes(NamedTuple):
    names: np.ndarray  # a term for each class, the largest first. The other arrays have a value for each member.
    number: np.ndarray
    edge: np.ndarray  # from the member to its closest sibling in the class. A class's best-tied members come first.


def find_classes(graph: Graph, senses: np.ndarray) -> Classes:
    """The nodes are senses, so "mercury" can be among both metals and planets."""
    node, ties = graph.term.astype(np.int64) * (MOST_SENSES + 1) + senses, _ties(graph, senses)
    if not len(ties):
        return Classes(ties, ties, ties)
    starts = run_starts(node[ties])
    nodes, bounds = node[ties[starts]], np.r_[starts, len(ties)]
    owner, partner = np.searchsorted(nodes, node[ties]), np.searchsorted(nodes, node[graph.back[ties]])
    community = _communities(bounds, partner, graph.score[ties] * (1 + graph.verified[ties]))

    inside = np.flatnonzero(community[owner] == community[partner])
    closest = inside[run_starts(owner[inside])]
    members, strength = owner[closest], np.bincount(owner[inside], graph.score[ties[inside]])
    sizes = np.bincount(community[members], minlength=len(nodes))
    up = np.flatnonzero(graph.relation == BROADER)
    at = np.searchsorted(nodes, node[up]).clip(max=len(nodes) - 1)
    names = _names(graph, up, np.where(nodes[at] == node[up], community[at], -1), sizes)

    named = np.flatnonzero((names >= 0) & (sizes >= LEAST_MEMBERS))
    named = named[np.argsort(-sizes[named], kind="stable")]
    numbers = np.full(len(nodes), -1)
    numbers[named] = np.arange(len(named))
    number, edges = numbers[community[members]], ties[closest]
    order = np.lexsort((-strength[members], number))
    order = order[((number >= 0) & (graph.term[edges] != names[community[members]]))[order]]
    order = order[np.sort(np.unique(number[order] << 32 | graph.term[edges[order]], return_index=True)[1])]
    return Classes(names[named], number[order], edges[order])


def _ties(graph: Graph, senses: np.ndarray) -> np.ndarray:
    """The edges between mutually close siblings, by term and sense, the surest first."""
    edges = np.flatnonzero((graph.relation == SIBLING) & (graph.score >= LEAST_SCORE) & (senses > 0))
    node = graph.term[edges].astype(np.int64) * (MOST_SENSES + 1) + senses[edges]
    doubt = (1.2 - graph.score[edges] - 0.2 * graph.verified[edges]) * 10_000
    order = np.argsort((node << 16 | doubt.astype(np.int64)) << 20 | graph.alternative[edges])
    close = edges[order][ranks(node[order]) < CLOSEST]
    chosen = np.zeros(len(senses), bool)
    chosen[close] = True
    return close[chosen[graph.back[close]]]


def _names(graph: Graph, up: np.ndarray, community: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each community's name, or -1, given the edges to broader terms and the community that each starts in."""
    terms, votes = len(graph.offsets) - 1, graph.score[up] * (0.5 + graph.verified[up])
    breadth = np.bincount(graph.alternative[up], votes, terms)
    up, votes, community = (values[community >= 0] for values in (up, votes, community))
    total, count, verified = (
        csr_array((values, (community, graph.alternative[up])), (len(sizes), terms)).tocoo()
        for values in (votes, np.ones(len(up)), graph.verified[up] + 1.0)
    )
    fit = (count.data >= np.maximum(LEAST_NAMED * sizes[total.row], 2)) & (verified.data > count.data)
    order = np.lexsort((-total.data / breadth[total.col] ** SPECIFICITY, total.row))
    order = order[fit[order]]
    firsts, names = order[run_starts(total.row[order])], np.full(len(sizes), -1)
    names[total.row[firsts]] = total.col[firsts]
    return names


@compiled
def _communities(bounds: np.ndarray, partner: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Label propagation: each node in turn takes the label that weighs most among its partners."""
    label, votes = np.arange(len(bounds) - 1), np.zeros(len(bounds) - 1, np.float32)
    for _ in range(ROUNDS):
        for node in range(len(label)):
            ties, most = range(bounds[node], bounds[node + 1]), np.float32(0)
            for tie in ties:
                votes[label[partner[tie]]] += weight[tie]
            for tie in ties:
                theirs = label[partner[tie]]
                if votes[theirs] > most:
                    label[node], most = theirs, votes[theirs]
                votes[theirs] = 0
    return label
