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
LEAST_UNDER = 0.25  # the score from which a verdict puts a member under a name
LEAST_NAMED = 0.4  # the share of a community that must be under its name
VOUCHING = 3  # Any other member needs ties to so many of those, and no name of its own that they lack.
SPECIFICITY = 0.07  # how far a name loses by covering other terms too


class Classes(NamedTuple):
    names: np.ndarray  # a term for each class, the largest first. The other arrays have a value for each member.
    number: np.ndarray
    edge: np.ndarray  # from the member to its closest sibling in the class. A class's best-tied members come first.


def find_classes(graph: Graph, senses: np.ndarray, heads: np.ndarray) -> Classes:
    """The nodes are senses, so "mercury" can be among both metals and planets. `heads` has each term's head, or -1."""
    node, ties = graph.term.astype(np.int64) * (MOST_SENSES + 1) + senses, _ties(graph, senses)
    if not len(ties):
        return Classes(ties, ties, ties)
    starts = run_starts(node[ties])
    nodes, bounds = node[ties[starts]], np.r_[starts, len(ties)]
    owner, partner = np.searchsorted(nodes, node[ties]), np.searchsorted(nodes, node[graph.back[ties]])
    community = _communities(bounds, partner, graph.score[ties] * (1 + graph.verified[ties]))
    under = _under(graph, node, nodes, heads)
    names = _names(under, community)

    name = names[community]
    named = (name >= 0) & (under[np.arange(len(nodes)), name] > 0)
    inside = (community[owner] == community[partner]) & named[partner]
    vouched = (np.bincount(owner[inside], minlength=len(nodes)) >= VOUCHING) & (np.diff(under.indptr) == 0)
    inside = np.flatnonzero(inside & (named | vouched)[owner] & (graph.term[ties] != name[owner]))
    edges = inside[run_starts(owner[inside])]
    strength = np.bincount(owner[inside], graph.score[ties[inside]])
    edges = edges[np.argsort(-strength[owner[edges]], kind="stable")]
    edges = edges[np.sort(np.unique(community[owner[edges]] << 32 | graph.term[ties[edges]], return_index=True)[1])]

    label = community[owner[edges]]
    sizes = np.bincount(label, minlength=len(nodes))
    order = np.lexsort((label, -sizes[label]))[: sizes[sizes >= LEAST_MEMBERS].sum()]
    firsts = run_starts(label[order])
    number = np.arange(len(firsts)).repeat(sizes[label[order[firsts]]])
    return Classes(names[label[order[firsts]]], number, ties[edges[order]])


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


def _under(graph: Graph, node: np.ndarray, nodes: np.ndarray, heads: np.ndarray) -> csr_array:
    """How surely each node is under each term. What is under "jazz singer" is under "singer" too."""
    at = np.searchsorted(nodes, node).clip(max=len(nodes) - 1)
    up = np.flatnonzero((graph.relation == BROADER) & (graph.score >= LEAST_UNDER) & (nodes[at] == node))
    names = np.r_[graph.alternative[up], heads[graph.alternative[up]]]
    rows, sure = (np.tile(values[up], 2)[names >= 0] for values in (at, graph.strength))
    return csr_array((sure, (rows, names[names >= 0])), (len(nodes), len(heads))).minimum(1)


def _names(under: csr_array, community: np.ndarray) -> np.ndarray:
    """Each community's name, or -1: the term that most of it is surely under, and of two such the narrower."""
    size = len(community)
    members = csr_array((np.ones(size), (community, np.arange(size))), (size, size))
    total, count = ((members @ votes).sorted_indices().tocoo() for votes in (under.sqrt(), under > 0))
    order = np.lexsort((-total.data / under.sum(axis=0)[total.col] ** SPECIFICITY, total.row))
    order = order[(count.data >= LEAST_NAMED * np.bincount(community)[total.row])[order]]
    firsts, names = order[run_starts(total.row[order])], np.full(size, -1)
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
