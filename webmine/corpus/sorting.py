"""Suffix sorting. No match crosses a sentence, so suffixes are compared only to its end, and to DEPTH words at most.

Suffixes are dealt into a bucket for each first word. Each is then one number, its next two words above its position,
and buckets are radix sorted; only runs that still tie look further into the text. The time is linear in the text.
"""

import numpy as np

from webmine.text.jit import Kernel, helper, prefetch

DEPTH = 17
_AHEAD = 24  # suffixes whose text is fetched before it is needed
_KEY_BITS = 63
_FEW = 48  # a run this short is sorted by insertion


def sort_suffixes(words: np.ndarray, first_rank: np.ndarray) -> np.ndarray:
    """The positions of all words, in the order of what starts there. `first_rank` starts each word's bucket."""
    base, shift = len(first_rank) - 1, len(words).bit_length()
    width = 2 if base * base << shift < 1 << _KEY_BITS else 1
    keys = np.empty(first_rank[-1], np.int64)
    _deal(len(words), words, first_rank.copy(), base, width, shift, keys)
    spare = np.empty(np.diff(first_rank).max(), np.int64)
    cursors, limits = np.empty((2, DEPTH + 1), np.int64)
    tally = np.empty(1 << 13, np.int32)
    _sort(20 * len(words), words, first_rank, base, width, shift, keys, spare, tally, cursors, limits)
    size = len(keys)
    _keep_positions(size, keys, shift, keys.view(np.int32))
    keys.resize((size + 1) // 2, refcheck=False)
    return keys.view(np.int32)[:size]


@helper
def _key(words: np.ndarray, position: int, depth: int, base: int, width: int, shift: int) -> int:
    key = words[position + depth]
    if width == 2 and key:
        key = key * base + words[position + depth + 1]
    return key << shift | position


@Kernel
def _deal(words: np.ndarray, ranks: np.ndarray, base: int, width: int, shift: int, keys: np.ndarray) -> None:
    for position in range(len(words)):
        prefetch(keys, ranks[words[min(position + 16, len(words) - 1)]])
        word = words[position]
        if word:
            keys[ranks[word]] = _key(words, position, 1, base, width, shift)
            ranks[word] += 1


@Kernel
def _keep_positions(keys: np.ndarray, shift: int, positions: np.ndarray) -> None:
    """The positions may lie over the keys, which spares a second array."""
    for at in range(len(keys)):
        positions[at] = keys[at] & (1 << shift) - 1


@helper
def _insertion_sort(keys: np.ndarray) -> None:
    for at in range(1, len(keys)):
        key, hole = keys[at], at
        while hole and keys[hole - 1] > key:
            keys[hole] = keys[hole - 1]
            hole -= 1
        keys[hole] = key


@helper
def _radix_sort(keys: np.ndarray, spare: np.ndarray, tally: np.ndarray, shift: int) -> None:
    """Stable, on the bits from `shift` up."""
    differing = 0
    for key in keys:
        differing |= key ^ keys[0]
    bits = 7 if len(keys) < 400 else 10 if len(keys) < 20_000 else 13
    mask = (1 << bits) - 1
    source, target, swapped = keys, spare, False
    while shift < 63 and differing >> shift:
        for digit in range(mask + 1):
            tally[digit] = 0
        for key in source:
            tally[key >> shift & mask] += 1
        total = 0
        for digit in range(mask + 1):
            tally[digit], total = total, total + tally[digit]
        for key in source:
            digit = key >> shift & mask
            target[tally[digit]] = key
            tally[digit] += 1
        source, target, swapped, shift = target, source, not swapped, shift + bits
    if swapped:
        for at in range(len(keys)):
            keys[at] = spare[at]


@Kernel
def _sort(
    words: np.ndarray,
    first_rank: np.ndarray,
    base: int,
    width: int,
    shift: int,
    keys: np.ndarray,
    spare: np.ndarray,
    tally: np.ndarray,
    cursors: np.ndarray,
    limits: np.ndarray,
) -> None:
    """Depth first: at each depth, a cursor walks a sorted run in search of ties."""
    positions = (1 << shift) - 1
    for word in range(1, base):
        start, end, level = first_rank[word], first_rank[word + 1], 0
        fetched = start
        while level >= 0:
            if end - start <= _FEW:
                _insertion_sort(keys[start:end])
            else:
                _radix_sort(keys[start:end], spare[: end - start], tally, shift)
            cursors[level], limits[level] = start, end
            if 1 + (level + 1) * width >= DEPTH:
                level -= 1
            while level >= 0:
                start, limit = cursors[level], limits[level]
                while start + 1 < limit and (keys[start] ^ keys[start + 1]) > positions:
                    start += 1
                if start + 1 >= limit:
                    level -= 1
                    continue
                end = start + 2
                while end < limit and (keys[start] ^ keys[end]) <= positions:
                    end += 1
                cursors[level] = end
                for at in range(max(fetched, start) if level == 0 else limit, min(end + _AHEAD, limit)):
                    prefetch(words, (keys[at] & positions) + 1 + width)
                    fetched = at + 1
                if (keys[start] >> shift) % base:  # the tie goes on past these words
                    level += 1
                    for at in range(start, end):
                        keys[at] = _key(words, keys[at] & positions, 1 + level * width, base, width, shift)
                    break
