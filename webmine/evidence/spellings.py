"""The terms' letters and words as flat arrays, for compiled loops to compare."""

from typing import NamedTuple

import numpy as np

from webmine.evidence import kinds as k
from webmine.evidence.inventory import Inventory

_OPENING = 5  # bytes that make two words akin


class Spellings(NamedTuple):
    letters: np.ndarray  # the terms' words in UTF-8, each followed by a space
    letter_offsets: np.ndarray
    stems: np.ndarray  # of the terms' words
    openings: np.ndarray  # their first letters, as numbers
    content: np.ndarray  # whether each of those is a content word
    terms: np.ndarray  # the term that each is alone, or -1
    offsets: np.ndarray


def spell_terms(inventory: Inventory) -> Spellings:
    traits, words, tokens = inventory.vocabulary.traits, inventory.vocabulary.words, inventory.tokens
    letters = np.frombuffer(bytearray(" ".join([*map(words.__getitem__, tokens.tolist()), ""]).encode()), np.uint8)
    starts = np.r_[0, np.flatnonzero(letters == ord(" ")) + 1]
    openings = np.zeros(len(tokens), np.int64)
    for place in range(_OPENING):
        openings = openings << 8 | letters[np.minimum(starts[:-1] + place, starts[1:] - 1)]
    content, terms = traits.kind[tokens] == k.NOMINAL, inventory.lookup.single[traits.lemma[tokens]]
    return Spellings(
        letters, starts[inventory.offsets], traits.stem[tokens], openings, content, terms, inventory.offsets
    )


def cores(of: Spellings) -> np.ndarray:
    """For a phrase with one content word, such as "larger than", that word's term; for any other, the term itself."""
    words = np.add.reduceat(np.r_[of.content, 0], of.offsets[:-1])
    core = np.add.reduceat(np.r_[of.terms * of.content, 0], of.offsets[:-1])
    return np.where((words == 1) & (np.diff(of.offsets) > 1) & (core >= 0), core, np.arange(len(core))).astype(np.int32)
