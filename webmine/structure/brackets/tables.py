"""The rows of the session's table of bracketed phrases."""

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence.kinds import NOMINAL
from webmine.structure.brackets.leaves import WordReader
from webmine.structure.brackets.trees import tree_of

MOST_PHRASES = 10_000


def phrase_brackets(evidence: Evidence) -> list[tuple[str, str, str]]:
    """The commonest phrases that have constituents inside them. A run of nouns has none."""
    inventory, read = evidence.inventory, WordReader(evidence.vocabulary, evidence.language)
    linking = np.diff(
        np.r_[0, np.cumsum(evidence.vocabulary.traits.kind[inventory.tokens] != NOMINAL)][inventory.offsets]
    )
    terms = np.flatnonzero((np.diff(inventory.offsets) > 2) & (linking > 0))[:MOST_PHRASES].tolist()
    trees = ((inventory.key(term), tree_of(evidence.spelling(term), read, tokenized=False)) for term in terms)
    return sorted((key, *tree.row) for key, tree in trees if len(tree.spans) > 1)
