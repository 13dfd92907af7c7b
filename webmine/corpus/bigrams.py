"""A Bloom filter of a shard's bigrams, which turns most absent phrases away without a search."""

import numpy as np

from webmine.text.jit import HASH_MASK, Kernel, helper, prefetch, times

_BLOCK = 128


def make_filter(words: np.ndarray) -> np.ndarray:
    bigrams = np.zeros(len(words) // 32 + 1, np.int64)
    _fill(len(words), words, bigrams)
    return bigrams


def may_occur(words: np.ndarray, ends: np.ndarray, bigrams: np.ndarray) -> np.ndarray:
    """The numbers of the phrases that the filter lets through. A 0 ends each phrase, and stands for an unknown word."""
    passed = np.zeros(len(ends), np.bool_)
    _sift(3 * len(words), words, ends, bigrams, passed, *np.empty((4, _BLOCK), np.int64))
    return np.flatnonzero(passed)


@helper
def _place(first: int, second: int, size: int) -> tuple[int, int]:
    """A cell of the filter, and the bits of it that stand for this bigram."""
    mixed = (times(first, 0x2545F4914F6CDD1D) + second) & HASH_MASK
    mixed = times(mixed ^ mixed >> 31, 0x1E3779B97F4A7C15)
    bits = 1 << (mixed >> 12 & 63) | 1 << (mixed >> 18 & 63) | 1 << (mixed >> 24 & 63)
    return (mixed >> 30) * size >> 32, bits & (1 << 63) - 1


@Kernel
def _fill(words: np.ndarray, bigrams: np.ndarray) -> None:
    for at in range(len(words) - 1):
        later = min(at + 24, len(words) - 2)
        prefetch(bigrams, _place(words[later], words[later + 1], len(bigrams))[0])
        cell, bits = _place(words[at], words[at + 1], len(bigrams))
        bigrams[cell] |= bits


@Kernel
def _sift(
    words: np.ndarray,
    ends: np.ndarray,
    bigrams: np.ndarray,
    passed: np.ndarray,
    phrases: np.ndarray,
    cursors: np.ndarray,
    cells: np.ndarray,
    bits: np.ndarray,
) -> None:
    """A block of phrases is tested a bigram at a time, so that the reads overlap."""
    for first in range(0, len(ends), _BLOCK):
        waiting = 0
        for phrase in range(first, min(first + _BLOCK, len(ends))):
            start = ends[phrase - 1] if phrase else 0
            phrases[waiting], cursors[waiting], passed[phrase] = phrase, start + 1, words[start] != 0
            waiting += (words[start] != 0) & (start + 2 < ends[phrase])
        while waiting:
            for at in range(waiting):
                cells[at], bits[at] = _place(words[cursors[at] - 1], words[cursors[at]], len(bigrams))
                prefetch(bigrams, cells[at])
            turn, waiting = waiting, 0
            for at in range(turn):
                phrase, cursor = phrases[at], cursors[at]
                present = (words[cursor] != 0) & (bits[at] & ~bigrams[cells[at]] == 0)
                phrases[waiting], cursors[waiting], passed[phrase] = phrase, cursor + 1, present
                waiting += present & (cursor + 2 < ends[phrase])
