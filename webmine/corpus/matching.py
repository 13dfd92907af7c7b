"""Finding phrases among a shard's sorted suffixes.

Three steps, each dearer than the last: a filter of the shard's bigrams turns most absent phrases away; signposts, which
hold the second and third word of every 16th suffix, narrow the first word's bucket; a binary search reads the text.
"""

import numpy as np

from webmine.corpus.sorting import DEPTH
from webmine.text.jit import CheckedKernel, Kernel, checked_helper, helper

STRIDE = 16


def make_signposts(words: np.ndarray, suffixes: np.ndarray, vocabulary: int) -> np.ndarray:
    positions = suffixes[::STRIDE]
    second = words[positions + 1].astype(np.int64)
    return second * vocabulary + np.where(second, words.take(positions + 2, mode="clip"), 0)


def make_bigram_filter(words: np.ndarray) -> np.ndarray:
    bigrams = np.zeros(len(words) // 32 + 1, np.int64)
    _fill_filter(len(words), words, bigrams)
    return bigrams


@helper
def _filter_bits(first: int, second: int, size: int) -> tuple[int, int]:
    """A cell of the filter, and the bits of it that stand for this bigram."""
    mixed = (first * 0x2545F4914F6CDD1D + second) & (1 << 62) - 1
    mixed = (mixed ^ mixed >> 31) * 0x1E3779B97F4A7C15 & (1 << 62) - 1
    bits = 1 << (mixed >> 12 & 63) | 1 << (mixed >> 18 & 63) | 1 << (mixed >> 24 & 63)
    return (mixed >> 30) * size >> 32, bits & (1 << 63) - 1


@Kernel
def _fill_filter(words: np.ndarray, bigrams: np.ndarray) -> None:
    for at in range(len(words) - 1):
        cell, bits = _filter_bits(words[at], words[at + 1], len(bigrams))
        bigrams[cell] |= bits


@helper
def _may_occur(phrase: np.ndarray, bigrams: np.ndarray) -> bool:
    for word in phrase:
        if word == 0:
            return False
    missing = 0
    for at in range(len(phrase) - 1):
        cell, bits = _filter_bits(phrase[at], phrase[at + 1], len(bigrams))
        missing |= bits & ~bigrams[cell]
    return missing == 0


@checked_helper
def _first_at_least(values: np.ndarray, low: int, high: int, value: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low


@checked_helper
def _compare(tokens: np.ndarray, position: int, phrase: np.ndarray, length: int, first_form: np.ndarray) -> int:
    """The text here against the start of a phrase: -1, 0 or 1. A word's forms have consecutive numbers."""
    for at in range(1, length):
        form = tokens[position + at]
        if form < first_form[phrase[at]]:
            return -1
        if form >= first_form[phrase[at] + 1]:
            return 1
    return 0


@CheckedKernel
def find_ranges(
    words: np.ndarray,
    ends: np.ndarray,
    tokens: np.ndarray,
    suffixes: np.ndarray,
    first_form: np.ndarray,
    first_rank: np.ndarray,
    signposts: np.ndarray,
    bigrams: np.ndarray,
    lows: np.ndarray,
    highs: np.ndarray,
) -> None:
    """For each phrase, the suffixes that start with its first DEPTH words. Each phrase ends with a 0."""
    vocabulary = len(first_form) - 1
    for query in range(len(ends)):
        phrase = words[(ends[query - 1] if query else 0) : ends[query] - 1]
        length = min(len(phrase), DEPTH)
        if not _may_occur(phrase, bigrams):
            continue
        low, high = first_rank[phrase[0]], first_rank[phrase[0] + 1]
        if length > 1:
            key = phrase[1] * vocabulary + (phrase[2] if length > 2 else 0)
            first, last = (low + STRIDE - 1) // STRIDE, (high + STRIDE - 1) // STRIDE
            left = _first_at_least(signposts, first, last, key)
            right = _first_at_least(signposts, left, last, key + (1 if length > 2 else vocabulary))
            low, high = max(low, (left - 1) * STRIDE + 1), min(high, right * STRIDE)
            limit = high
            while low < limit:
                middle = (low + limit) >> 1
                order = _compare(tokens, suffixes[middle], phrase, length, first_form)
                if order < 0:
                    low = middle + 1
                else:
                    limit = middle
                    high = middle if order else high
            limit = low
            while limit < high:
                middle = (limit + high) >> 1
                if _compare(tokens, suffixes[middle], phrase, length, first_form):
                    high = middle
                else:
                    limit = middle + 1
        lows[query], highs[query] = low, high


@CheckedKernel
def keep_matches(phrase: np.ndarray, positions: np.ndarray, tokens: np.ndarray, first_form: np.ndarray) -> int:
    """For a phrase longer than DEPTH: move the positions where all of it occurs to the front, and count them."""
    kept = 0
    for position in positions:
        if _compare(tokens, position, phrase, len(phrase), first_form) == 0:
            positions[kept] = position
            kept += 1
    return kept
