"""What a term's words and its row of `usage` say of its grammar."""

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence.kinds import HYPHEN, KINDS, NOMINAL
from webmine.evidence.windows import SEEN


def habits(usage: np.ndarray) -> np.ndarray:
    """Vectors of about unit length, which are alike for terms with the same kinds of word around them."""
    return np.sqrt(usage[:, : 2 * KINDS] / (2 * usage[:, SEEN, None] + 2))


def heads_of(evidence: Evidence) -> np.ndarray:
    """For each compound that is no name, the term of its last word: "band" for "heavy metal band". Else -1."""
    inventory, traits = evidence.inventory, evidence.vocabulary.traits
    kinds, (starts, ends) = traits.kind[inventory.tokens], (inventory.offsets[:-1], inventory.offsets[1:])
    linking = np.r_[0, np.cumsum((kinds != NOMINAL) & (kinds != HYPHEN))]
    compound = (ends - starts > 1) & (linking[starts] == linking[ends]) & (kinds[ends - 2] != HYPHEN) & ~evidence.named
    return np.where(compound, inventory.lookup.single[traits.lemma[inventory.tokens[ends - 1]]], -1)
