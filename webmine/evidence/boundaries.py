"""Constituent boundaries: how strongly the counts say that a phrase ends between two tokens."""

from typing import NamedTuple

import numpy as np

from webmine.evidence import kinds as k
from webmine.evidence.loops import compiled, step
from webmine.evidence.vocabulary import EDGE, LOOKS_PLURAL, Traits
from webmine.text.passages import CAPITAL, GLUED

BOUNDARY = 0.5  # the strength from which a gap is a boundary


class Marked(NamedTuple):
    """Tokens as `Portion.read` pads them, with one value a token in each array."""

    ids: np.ndarray
    named: np.ndarray  # has a capital that its place in the sentence does not explain
    joined: np.ndarray  # a hyphen ties it to the token before
    kinds: np.ndarray
    strength: np.ndarray  # of the boundary before it, from 0 to 1


@compiled
def mark(ids: np.ndarray, flags: np.ndarray, traits: Traits) -> Marked:
    """A run of nominal words holds together, up to a verb, a plural, or the start or end of a name."""
    size = len(ids)
    named, joined, kinds = np.zeros(size, np.bool_), np.zeros(size, np.bool_), np.zeros(size, np.uint8)
    strength = np.ones(size, np.float32)
    for at in range(size):
        kinds[at] = traits.kind[ids[at]]
    for at in range(2, size - 1):
        glued = kinds[at] == k.HYPHEN and flags[at] & flags[at + 1] & GLUED
        if glued and min(kinds[at - 1], kinds[at + 1]) >= k.NOMINAL:
            joined[at] = joined[at + 1] = True
            if kinds[at - 1] != k.NUMERAL or kinds[at + 1] != k.NUMERAL:
                kinds[at - 1] = kinds[at] = kinds[at + 1] = k.NOMINAL
    last = 0.0
    for at in range(2, size - 1):
        word, before = ids[at], kinds[at - 1]
        named[at] = flags[at] & CAPITAL and (before != k.END or traits.capital[word] > 0.5)
        if kinds[at] != k.NOMINAL:
            continue
        after_plural = (
            before == k.NOMINAL
            and traits.roles[ids[at - 1]] & LOOKS_PLURAL != 0
            and traits.modifying[ids[at - 1]] < 0.7
        )
        verbal = 0.0
        if not (named[at] or joined[at] or joined[at + 1]):
            trust = traits.count[word] / (
                traits.count[word] + 1.5
            )  # A rare word's leaning may come from this very use.
            verbal = _verbal_here(trust * traits.verbal[word], before, kinds[at + 1], after_plural)
        if verbal >= BOUNDARY:
            kinds[at] = k.VERBAL
        if joined[at]:
            strength[at] = 0
            named[at] |= named[at - 1]
        elif before == k.NOMINAL or before == k.VERBAL:
            edge = (traits.roles[word] | traits.roles[ids[at - 1]]) & EDGE != 0
            title = named[at] and not named[at - 1] and traits.modifying[ids[at - 1]] < 0.7
            strength[at] = max(verbal, last, 0.8 * (after_plural and not named[at]), 0.6 * title, edge)
        last = verbal
    return Marked(ids, named, joined, kinds, strength)


@step
def _verbal_here(verbal: float, before: int, after: int, after_plural: bool) -> float:
    """A word's leaning to be a verb, with the odds changed by its neighbours."""
    odds = 1.0
    if k.DEFINITE <= before <= k.POSSESSIVE:
        odds = 0.02 if before != k.DETERMINER else 0.2
    elif before == k.MODAL or before == k.SUBJECT:
        odds = 20.0
    elif after_plural:
        odds = 8.0
    elif before == k.INFINITIVE or before == k.ADVERB:
        odds = 3.0
    elif before == k.PREPOSITION:
        odds = 0.4
    if k.DEFINITE <= after <= k.DETERMINER or after == k.OBJECT:
        odds *= 6
    elif after == k.AUXILIARY or after == k.MODAL:
        odds /= 4
    return verbal * odds / (verbal * odds + 1 - verbal)
