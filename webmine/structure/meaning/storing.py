"""Storing what the verdicts on a whole Evidence say together: senses and classes."""

from functools import cache

import numpy as np
from scipy.sparse import csr_array

from webmine.evidence import Evidence
from webmine.records import RELATIONS
from webmine.session import arrays
from webmine.session.evidence import StoredEvidence
from webmine.structure.meaning.classes import find_classes
from webmine.structure.meaning.graph import graph_of
from webmine.structure.meaning.senses import Senses
from webmine.structure.tables import Tables, is_outdone, replace_rows
from webmine.structure.usage import heads_of
from webmine.verdicts import Verdicts
from webmine.verdicts.support import ranks

LEAST_EQUIVALENCE = 0.004


def equivalence_of(judged: Verdicts, terms: int) -> csr_array:
    """Each pair's chance of being equivalent, even a slight one: in the right sentence, that may be enough."""
    chance = judged.probabilities[:, RELATIONS.index("equivalent")]
    rows = np.flatnonzero(chance > LEAST_EQUIVALENCE)
    pairs = judged.pairs[rows].astype(np.int32)
    return csr_array((chance[rows].repeat(2), (pairs.ravel(), pairs[:, ::-1].ravel())), (terms, terms))


def store_meaning(
    stored: StoredEvidence, evidence: Evidence, verdicts: Verdicts, found: Senses, equivalence: csr_array
) -> None:
    """Replace the session's senses and classes, unless it has them from a whole text and this is only a crawl."""
    if is_outdone(stored):
        return
    session = stored.session
    graph, key = graph_of(verdicts, len(evidence)), cache(evidence.inventory.key)
    senses, fits = found.of(graph)
    classes = find_classes(graph, senses, heads_of(evidence))

    def pairs(edges: np.ndarray) -> list[list[str]]:
        return [[key(term) for term in side[edges].tolist()] for side in (graph.term, graph.alternative)]

    marked = np.flatnonzero((senses == 0) | np.isin(graph.term, graph.term[senses > 1]))
    marks = senses[marked].tolist(), fits[marked].astype(float).round(2).tolist()
    scores = graph.score[classes.edge].astype(float).round(4).tolist()
    members = classes.number + 1, ranks(classes.number) + 1
    tables: Tables = {
        "sense_marks": sorted(zip(*pairs(marked), *marks, strict=True)),
        "class_names": list(enumerate(map(key, classes.names.tolist()), 1)),
        "class_members": list(zip(*(column.tolist() for column in members), *pairs(classes.edge), scores, strict=True)),
    }
    with session.db.atomic():
        replace_rows(session, tables, tables)
        arrays.forget(session, f"{stored.origin}/equivalence")
        arrays.save(session, f"{stored.origin}/equivalence", equivalence)
        session.set("taxonomy", None)
