"""Phrases that start or end with a function word, such as "instead of". WordNet has few and they fill no template, so
whether they are equivalent is one more output of the model, fitted on model-labelled pairs."""

from functools import cache
from pathlib import Path

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence import kinds as k

LINKING_WEIGHTS = Path(__file__).with_name("linking.npy")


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


def orderless(shared: np.ndarray, forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    """The features in a form that is the same both ways round, with a constant."""
    return np.column_stack([shared, forward + backward, np.abs(forward - backward), np.ones(len(shared))])


def linking_equivalence(shared: np.ndarray, forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    """The fitted probability, squared. That puts it near the scale of the other scores, which WordNet's gaps lower."""
    return ((1 + np.tanh(orderless(shared, forward, backward) @ _weights() / 2)) / 2) ** 2


@cache
def _weights() -> np.ndarray:
    return np.load(LINKING_WEIGHTS)
