"""Finding phrases among a shard's sorted suffixes.

Signposts, which hold the second and third word of every few suffixes, narrow a phrase's first word's bucket; then a
binary search reads the text. Each step waits for memory, so a block of phrases takes its steps together.
"""

import numpy as np

from webmine.corpus.packing import token_at
from webmine.corpus.sorting import DEPTH
from webmine.text.jit import Kernel, helper, prefetch

STRIDE = 8
_BLOCK = 64


def make_signposts(words: np.ndarray, suffixes: np.ndarray, vocabulary: int) -> np.ndarray:
    positions = suffixes[::STRIDE]
    second = words[positions + 1].astype(np.int64)
    return second * vocabulary + np.where(second, words.take(positions + 2, mode="clip"), 0)


def find_ranges(phrases: np.ndarray, words: np.ndarray, ends: np.ndarray, *shard: np.ndarray | int) -> np.ndarray:
    """Rows of low and high: the suffixes that start with the first DEPTH words of each of the listed phrases."""
    bounds = np.zeros(2 * len(ends), np.int32)
    _find(150 * len(phrases), phrases, words, ends, *shard, bounds, *np.empty((6, 2 * _BLOCK), np.int64))
    return bounds.reshape(-1, 2)


@helper
def _compare(
    words: np.ndarray, start: int, end: int, tokens: np.ndarray, bits: int, position: int, first_form: np.ndarray
) -> int:
    """The text at a position against some words: -1, 0 or 1. A word's forms have consecutive numbers."""
    for at in range(start + 1, end):
        form = token_at(tokens, bits, position + at - start)
        order = (form >= first_form[words[at] + 1]) * 1 - (form < first_form[words[at]]) * 1
        if order:
            return order
    return 0


@helper
def _follow_signposts(
    signposts: np.ndarray, probes: int, lows: np.ndarray, sizes: np.ndarray, keys: np.ndarray, active: np.ndarray
) -> None:
    """Move each probe's low to the first signpost that is at least its key."""
    waiting = 0
    for probe in range(probes):
        active[waiting] = probe
        waiting += sizes[probe] > 0
    while waiting:
        turn, waiting = waiting, 0
        for probe in active[:turn]:
            low, half = lows[probe], sizes[probe] >> 1
            before = (signposts[low + half] < keys[probe]) * 1
            low, size = low + (-before & half + 1), half - (before & ~sizes[probe])
            lows[probe], sizes[probe], active[waiting] = low, size, probe
            prefetch(signposts, low + (size >> 1))
            waiting += size > 0


@Kernel
def _find(
    phrases: np.ndarray,
    words: np.ndarray,
    ends: np.ndarray,
    tokens: np.ndarray,
    bits: int,
    suffixes: np.ndarray,
    first_form: np.ndarray,
    first_rank: np.ndarray,
    signposts: np.ndarray,
    bounds: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    lows: np.ndarray,
    highs: np.ndarray,
    keys: np.ndarray,
    active: np.ndarray,
) -> None:
    """Each phrase has two probes, for its low and its high bound. The second waits until the first meets a match."""
    vocabulary = len(first_form) - 1
    for first in range(0, len(phrases), _BLOCK):
        block = phrases[first : first + _BLOCK]
        for at, phrase in enumerate(block):
            start = starts[at] = ends[phrase - 1] if phrase else 0
            stops[at] = min(ends[phrase] - 1, start + DEPTH)
            prefetch(first_rank, words[start])
        for at in range(len(block)):
            start, length = starts[at], stops[at] - starts[at]
            low, high = first_rank[words[start]], first_rank[words[start] + 1]
            if not 0 <= low <= high <= len(suffixes):
                raise IndexError
            lows[2 * at] = lows[2 * at + 1] = (low + STRIDE - 1) // STRIDE
            highs[2 * at] = highs[2 * at + 1] = (high + STRIDE - 1) // STRIDE - lows[2 * at]
            keys[2 * at] = words[start + 1] * vocabulary + words[start + min(length, 2)]
            keys[2 * at + 1] = keys[2 * at] + (
                1 if length > 2 else vocabulary if length > 1 else vocabulary * vocabulary
            )
        _follow_signposts(signposts, 2 * len(block), lows, highs, keys, active)

        waiting = 0
        for at in range(len(block)):
            probe, start = 2 * at, starts[at]
            left, right = lows[probe] * STRIDE, lows[probe + 1] * STRIDE
            lows[probe] = max(first_rank[words[start]], left - STRIDE + 1)
            highs[probe] = min(first_rank[words[start] + 1], right)
            lows[probe + 1] = highs[probe + 1] = -1
            if left < right and stops[at] - start <= 3:  # these signposts are matches
                lows[probe + 1], highs[probe + 1], highs[probe] = right - STRIDE + 1, highs[probe], left
            for side in range(probe, probe + 2):
                active[waiting] = side
                waiting += lows[side] < highs[side]
                prefetch(suffixes, (lows[side] + highs[side]) >> 1)
            for word in range(start + 1, stops[at]):
                prefetch(first_form, words[word])

        while waiting:
            for probe in active[:waiting]:
                keys[probe] = suffixes[(lows[probe] + highs[probe]) >> 1]
                prefetch(tokens, (keys[probe] + 1) * bits >> 3)
            for probe in active[:waiting]:
                low, high, at = lows[probe], highs[probe], probe >> 1
                middle = (low + high) >> 1
                order = _compare(words, starts[at], stops[at], tokens, bits, keys[probe], first_form)
                if (order == 0) & (lows[probe | 1] < 0):
                    lows[probe + 1], highs[probe + 1], active[waiting] = middle + 1, high, probe + 1
                    waiting += 1
                before = (order < probe & 1) * 1
                lows[probe], highs[probe] = low + (-before & middle + 1 - low), middle + (-before & high - middle)
            turn, waiting = waiting, 0
            for probe in active[:turn]:
                active[waiting] = probe
                waiting += lows[probe] < highs[probe]
                prefetch(suffixes, (lows[probe] + highs[probe]) >> 1)
        for at, phrase in enumerate(block):
            bounds[2 * phrase], bounds[2 * phrase + 1] = lows[2 * at], max(lows[2 * at], lows[2 * at + 1])


@Kernel
def keep_matches(
    phrase: np.ndarray, positions: np.ndarray, tokens: np.ndarray, bits: int, first_form: np.ndarray
) -> int:
    """For a phrase longer than DEPTH: move the positions where all of it occurs to the front, and count them."""
    kept = 0
    for position in positions:
        if _compare(phrase, 0, len(phrase), tokens, bits, position, first_form) == 0:
            positions[kept] = position
            kept += 1
    return kept
