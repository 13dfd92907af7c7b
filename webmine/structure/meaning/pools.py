"""The terms from which a term's senses are drawn.

A verdict weighs all of a term's uses, so a rarer sense gets none: "bass" is too unlike "trout" on the whole. Template
hits and compounds ("striped bass") have no such bias, and their errors do not agree with each other.
"""

import numpy as np
from scipy.sparse import csr_array

from webmine.evidence import Evidence
from webmine.evidence.links import GROUPS, template_groups
from webmine.evidence.sparse import informative, square_matrix, strongest
from webmine.structure.meaning.graph import Graph
from webmine.structure.usage import heads_of

COMMONEST = 30_000  # Rarer terms are taken to have one sense.
MOST_TIED, MOST_JUDGED, MOST_COMPOUNDS = 250, 60, 60
PARTIAL = 0.4  # what a partial hit counts for
LEAST_SEEN = 20  # The vectors of a rarer term are too rough to go by without a verdict.


def pools_of(evidence: Evidence, graph: Graph) -> csr_array:
    """A row of weights for each term that is common and has verdicts."""
    divided = np.zeros(len(evidence), bool)
    divided[np.argsort(-evidence.seen, kind="stable")[:COMMONEST]] = True
    divided &= np.diff(graph.offsets) > 0
    seen = np.log(evidence.seen + 2)

    worth = (graph.score + 0.4 * graph.verified) * seen[graph.alternative] * divided[graph.term]
    judged = (strongest(graph.matrix(worth), MOST_JUDGED) > 0) * graph.matrix(graph.strength)

    head = heads_of(evidence)
    compounds = np.flatnonzero((head >= 0) & divided[head])
    built = strongest(square_matrix(seen[compounds], head[compounds], compounds, len(evidence)), MOST_COMPOUNDS) > 0

    return csr_array(0.5 * _tied(evidence, divided).sqrt() + 3 * judged + built, dtype=np.float32)


def _tied(evidence: Evidence, divided: np.ndarray) -> csr_array:
    """The terms that fill a template with each, by how far that exceeds chance."""
    hits, stems = evidence.reading.hits, evidence.inventory.stems
    group = template_groups(evidence.language)[hits.template]
    hits = hits.take((group >= 0) & (group <= GROUPS.index("opposite")))
    counts = square_matrix(hits.count * np.where(hits.whole, 1, PARTIAL), hits.x, hits.y, len(evidence))
    tied = informative(csr_array(counts + counts.T)).tocoo()
    kept = divided[tied.row] & (evidence.seen[tied.col] >= LEAST_SEEN) & (stems[tied.row] != stems[tied.col])
    return strongest(square_matrix(tied.data[kept], tied.row[kept], tied.col[kept], len(evidence)), MOST_TIED)
