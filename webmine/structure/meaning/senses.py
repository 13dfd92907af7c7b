"""Senses: which of a term's clusters are meanings of their own, and the pairs that belong to each."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from webmine.evidence import Evidence
from webmine.evidence.loops import run_starts
from webmine.evidence.sparse import rows_of
from webmine.evidence.windows import AS_VERB, NAMED
from webmine.structure.meaning.clusters import Clusters, find_clusters
from webmine.structure.meaning.graph import Graph
from webmine.structure.meaning.pools import pools_of
from webmine.structure.usage import habits, heads_of
from webmine.verdicts.support import ranks

MOST_SENSES = 7
SAME_LIKENESS, SAME_LINKED = 0.33, 0.4  # From either of these, a cluster is part of a heavier one's sense.
LEADS = 10  # for each sense but the first

# A logistic regression on whether a cluster that stands apart is a sense, from `python -m fitting.senses`.
BIAS = -7.37
WEIGHTS = {
    "weight": 2.51,
    "members": -1.60,
    "likeness": -11.95,
    "compounds": 1.36,
    "habits": 8.32,
    "named": 2.21,
    "verbal": -1.91,
}


class Senses(NamedTuple):
    """The sense of a term that an alternative belongs to: from 1, the best attested first."""

    keys: np.ndarray  # term << 32 | alternative, in order
    sense: np.ndarray
    leads: np.ndarray  # rows of a term and a member of one of its rarer senses, which has no verdict with it

    def of(self, graph: Graph) -> np.ndarray:
        """For each edge its sense, or 0 for none. A sense with one edge is none, and the numbers have no gaps."""
        at = np.searchsorted(self.keys, graph.keys).clip(max=len(self.keys) - 1)
        node = graph.term.astype(np.int64) << 3 | np.where(self.keys[at] == graph.keys, self.sense[at], 0)
        nodes, which, edges = np.unique(node, return_inverse=True, return_counts=True)
        kept, numbers = np.flatnonzero((nodes & 7 == 1) | ((nodes & 7 > 1) & (edges > 1))), np.zeros(len(nodes), "b")
        numbers[kept] = 1 + ranks(nodes[kept] >> 3)
        return numbers[which]


def find_senses(evidence: Evidence, graph: Graph) -> Senses:
    pools, clusters = clustered_pools(evidence, graph)
    apart, features = clusters_apart(evidence, pools, clusters)
    logit = BIAS + np.sum([WEIGHTS[name] * column for name, column in features.items()], axis=0)
    term, sense = rows_of(pools).astype(np.int64), np.zeros(pools.nnz + 1, np.int8)  # The last is for no cluster.
    founders = np.union1d(apart[logit > 0], pools.indptr[term[clusters.of_member >= 0]])
    number = 1 + ranks(term[founders])
    sense[founders] = number * (number <= MOST_SENSES)
    root = np.where(_joins(clusters), clusters.nearest, np.arange(pools.nnz))
    while (root != root[root]).any():
        root = root[root]
    sense[:-1] = sense[root]

    of_edge = np.where(np.isin(graph.term, term[founders]), sense[clusters.of_edge], 1)
    keys, of_member = term << 32 | pools.indices, sense[clusters.of_member]
    # A compound says what its sense is like, but only a hit makes it an alternative.
    rows = np.flatnonzero((of_member > 1) & (heads_of(evidence)[pools.indices] != term))
    node = term[rows] << 3 | of_member[rows]
    order = np.lexsort((-pools.data[rows] * np.log(evidence.seen[pools.indices[rows]] + 2), node))
    rows = rows[order][ranks(node[order]) < LEADS]
    keys, senses = np.r_[graph.keys, keys], np.r_[of_edge, of_member].astype(np.int8)
    order = np.argsort(keys, kind="stable")
    order = order[run_starts(keys[order])]
    return Senses(keys[order], senses[order], np.column_stack([term[rows], pools.indices[rows]]))


def clustered_pools(evidence: Evidence, graph: Graph) -> tuple[csr_array, Clusters]:
    pools = pools_of(evidence, graph)
    return pools, find_clusters(pools, graph, evidence.likeness.syntax.vectors, evidence.likeness.topic.vectors)


def clusters_apart(
    evidence: Evidence, pools: csr_array, clusters: Clusters
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The clusters that are unlike all heavier ones, and their features."""
    apart = np.flatnonzero((clusters.nearest >= 0) & ~_joins(clusters))
    rows, terms, usage = np.flatnonzero(np.isin(clusters.of_member, apart)), rows_of(pools), evidence.reading.usage
    owner, members = np.searchsorted(apart, clusters.of_member[rows]), pools.indices[rows]

    def total(values: np.ndarray | None) -> np.ndarray:
        return np.bincount(owner, values, len(apart))

    alike, weight = (habits(usage[members]) * habits(usage[terms[rows]])).sum(axis=1), total(pools.data[rows])
    return apart, {
        "weight": np.log(weight),
        "members": np.log(total(None)),
        "likeness": clusters.likeness[apart],
        "compounds": np.sqrt(total(heads_of(evidence)[members] == terms[rows])),
        "habits": total(alike * pools.data[rows]) / weight,
        "named": usage[terms[apart], NAMED] / (evidence.seen[terms[apart]] + 1),
        "verbal": usage[terms[apart], AS_VERB] / (evidence.seen[terms[apart]] + 1),
    }


def _joins(clusters: Clusters) -> np.ndarray:
    return (clusters.likeness >= SAME_LIKENESS) | (clusters.linked >= SAME_LINKED)
