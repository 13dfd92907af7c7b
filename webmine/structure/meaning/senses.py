"""Senses: which of a term's clusters are meanings of their own, and the pairs that belong to each."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from webmine.evidence import Evidence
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
BIAS = -8.58
WEIGHTS = {
    "weight": 2.17,
    "members": -1.17,
    "likeness": -9.09,
    "compounds": 0.96,
    "habits": 9.08,
    "named": 1.84,
    "verbal": -1.02,
}


class Senses(NamedTuple):
    """The sense of a term that an alternative belongs to: from 1, the best attested first."""

    keys: np.ndarray  # term << 32 | alternative, in order
    sense: np.ndarray
    fit: np.ndarray  # how typical of that sense it is, from 0 to 1
    leads: np.ndarray  # rows of a term and a member of one of its rarer senses, which has no verdict with it

    def of(self, graph: Graph) -> tuple[np.ndarray, np.ndarray]:
        """Each edge's sense, or 0, and its fit. A sense with one edge is none, and the numbers have no gaps."""
        at = np.searchsorted(self.keys, graph.keys).clip(max=len(self.keys) - 1)
        node = graph.term.astype(np.int64) << 3 | np.where(self.keys[at] == graph.keys, self.sense[at], 0)
        nodes, which, edges = np.unique(node, return_inverse=True, return_counts=True)
        kept, numbers = np.flatnonzero((nodes & 7 == 1) | ((nodes & 7 > 1) & (edges > 1))), np.zeros(len(nodes), "b")
        numbers[kept] = 1 + ranks(nodes[kept] >> 3)
        return numbers[which], self.fit[at]


def find_senses(evidence: Evidence, graph: Graph) -> Senses:
    pools, clusters = clustered_pools(evidence, graph)
    term, (sense, founding) = rows_of(pools).astype(np.int64), _senses_of_clusters(evidence, pools, clusters)
    of_member, member_fit = sense[clusters.of_member], clusters.member_fit / (2 - founding[clusters.of_member])
    of_edge = np.where(np.isin(graph.term, term[of_member > 0]), sense[clusters.of_edge], 1)
    edge_fit = clusters.edge_fit / (2 - founding[clusters.of_edge])

    # A compound says what its sense is like, but only a hit makes it an alternative.
    rows = np.flatnonzero((of_member > 1) & (heads_of(evidence)[pools.indices] != term))
    node, worth = term[rows] << 3 | of_member[rows], member_fit[rows] * np.log(evidence.seen[pools.indices[rows]] + 2)
    order = np.lexsort((-worth * np.sqrt(pools.data[rows]), node))
    rows = rows[order][ranks(node[order]) < LEADS]

    keys, firsts = np.unique(np.r_[graph.keys, term << 32 | pools.indices], return_index=True)
    senses, fits = np.r_[of_edge, of_member][firsts], np.r_[edge_fit, member_fit][firsts].clip(0, 1)
    return Senses(keys, senses, fits, np.column_stack([term[rows], pools.indices[rows]]))


def _senses_of_clusters(evidence: Evidence, pools: csr_array, clusters: Clusters) -> tuple[np.ndarray, np.ndarray]:
    """Each cluster's sense or 0, and whether it founds that sense. One more value at the end is for no cluster."""
    apart, features = clusters_apart(evidence, pools, clusters)
    logit = BIAS + np.sum([WEIGHTS[name] * column for name, column in features.items()], axis=0)
    term, founding = rows_of(pools), np.zeros(pools.nnz + 1, bool)
    founding[apart[logit > 0]] = founding[pools.indptr[term[clusters.of_member >= 0]]] = True
    sense, number = np.zeros(len(founding), np.int8), 1 + ranks(term[founding[:-1]])
    sense[founding] = number * (number <= MOST_SENSES)
    root = np.r_[np.where(_joins(clusters), clusters.nearest, np.arange(pools.nnz)), pools.nnz]
    while (root != root[root]).any():
        root = root[root]
    return sense[root], founding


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
