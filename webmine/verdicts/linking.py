"""Phrases that start or end with a function word, such as "instead of". WordNet has few and they fill no template, so
whether they are equivalent is one more output of the model, fitted on model-labelled pairs."""

from functools import cache

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence import kinds as k
from webmine.evidence.links import CHANNELS, DIRECT
from webmine.evidence.loops import pair_keys
from webmine.evidence.sparse import rows_of
from webmine.verdicts.features import Features
from webmine.verdicts.model import WEIGHTS

LINKING_WEIGHTS = WEIGHTS / "linking.npy"
DERIVED_LIKENESS = 0.7  # about the usual sum of a derived pair's two cosines


def linking_terms(evidence: Evidence) -> np.ndarray:
    inventory = evidence.inventory
    kinds, starts, ends = (
        evidence.vocabulary.traits.kind[inventory.tokens],
        inventory.offsets[:-1],
        inventory.offsets[1:],
    )
    function = (kinds >= k.DEFINITE) & (kinds < k.NUMERAL)
    hyphenated = np.add.reduceat(np.r_[kinds == k.HYPHEN, 0], starts) > 0
    return (function[starts] | function[ends - 1]) & (ends - starts > 1) & ~hyphenated & ~evidence.named


def derived_pairs(evidence: Evidence) -> tuple[np.ndarray, np.ndarray]:
    """Phrases of a preposition and a word, each with an adverb that is akin to the word: by accident, accidentally."""
    inventory, manner = evidence.inventory, evidence.vocabulary.translate([*evidence.language.manner])
    starts, words = inventory.offsets[:-1], evidence.spellings.terms[inventory.offsets[1:] - 1]
    short = (np.diff(inventory.offsets) == 2) & np.isin(inventory.tokens[starts], manner)
    phrases = np.flatnonzero(short & (words >= 0) & ~evidence.named)
    ties = evidence.links.ties[words[phrases]]
    partners, channels = np.divmod(ties.indices, CHANNELS)
    akin = np.flatnonzero(channels == DIRECT.index("kin"))
    endings = evidence.language.adverbial
    adverbs = [entry for entry in akin if evidence.inventory.key(partners[entry]).endswith(endings)]
    return phrases[rows_of(ties)[adverbs]], partners[adverbs]


class Linking:
    """The linear output for pairs with such a phrase."""

    def __init__(self, features: Features) -> None:
        self.features, self.derived = features, pair_keys(np.column_stack(derived_pairs(features.evidence)))

    def inputs(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The features in a form that is the same both ways round, with a constant at the end. An adverb stands
        elsewhere in a sentence than its phrase does, so derived pairs have two columns of their own instead."""
        shared, forward, backward = self.features(a, b)
        derived, ones = np.isin(pair_keys(np.column_stack([a, b])), self.derived)[:, None], np.ones((len(a), 1), "f")
        usual = np.hstack([shared, forward + backward, np.abs(forward - backward)])
        own = np.hstack([shared[:, :2].sum(axis=1, keepdims=True) - DERIVED_LIKENESS, ones])
        return np.hstack([usual * ~derived, own * derived, ones])

    def __call__(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The fitted probability, squared to come near the scale of the other scores, which WordNet's gaps lower."""
        return ((1 + np.tanh(self.inputs(a, b) @ _weights() / 2)) / 2) ** 2


@cache
def _weights() -> np.ndarray:
    return np.load(LINKING_WEIGHTS)
