"""How two terms compare letter by letter and word by word."""

import numpy as np

from webmine.evidence.loops import compiled, step
from webmine.evidence.spellings import Spellings

SHARED, DIRECTED = 9, 4  # features
_LETTERS = 32  # bytes compared


@compiled
def compare_spellings(
    of: Spellings, vectors: np.ndarray, a: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Features that hold both ways, and those of each term against the other. `of.terms` are rows of `vectors`."""
    shared, directed = np.zeros((len(a), SHARED), np.float32), np.zeros((2, len(a), DIRECTED), np.float32)
    first, second = np.empty(_LETTERS, np.uint8), np.empty(_LETTERS, np.uint8)
    costs = np.empty(_LETTERS + 1, np.int64)
    first_rest, second_rest = np.empty(vectors.shape[1], np.float32), np.empty(vectors.shape[1], np.float32)
    for pair in range(len(a)):
        m, n = _bare_letters(of, a[pair], first), _bare_letters(of, b[pair], second)
        shorter, start, end = min(m, n), 0, 0
        while start < shorter and first[start] == second[start]:
            start += 1
        while end < shorter and first[m - 1 - end] == second[n - 1 - end]:
            end += 1
        distance = _edit_distance(first, m, second, n, costs) if start or end else max(m, n)
        row = shared[pair]
        row[0], row[1], row[2] = start / max(shorter, 1), end / max(shorter, 1), distance / max(m, n, 1)
        row[3], row[4], row[5] = min(start, 8), min(end, 8), min(distance, 4)
        _compare_words(of, vectors, a[pair], b[pair], first_rest, directed[0, pair])
        _compare_words(of, vectors, b[pair], a[pair], second_rest, directed[1, pair])
        directed[0, pair, 3] = _abbreviates(of, first, m, b[pair]) if 2 * m <= n else 0
        directed[1, pair, 3] = _abbreviates(of, second, n, a[pair]) if 2 * n <= m else 0
        row[6] = of.stems[of.offsets[a[pair]]] == of.stems[of.offsets[b[pair]]]
        row[7] = of.stems[of.offsets[a[pair] + 1] - 1] == of.stems[of.offsets[b[pair] + 1] - 1]
        product = squares_a = squares_b = np.float32(1e-9)
        for at in range(vectors.shape[1]):
            product += first_rest[at] * second_rest[at]
            squares_a += first_rest[at] * first_rest[at]
            squares_b += second_rest[at] * second_rest[at]
        row[8] = product / np.sqrt(squares_a * squares_b) if min(squares_a, squares_b) > 1e-6 else 0
    return shared, directed


@compiled
def overlapping(of: Spellings, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Whether the terms of each pair share a content word or, if either is a phrase, the start of one."""
    shared = np.zeros(len(a), np.bool_)
    for pair in range(len(a)):
        first, second = (
            range(of.offsets[a[pair]], of.offsets[a[pair] + 1]),
            range(of.offsets[b[pair]], of.offsets[b[pair] + 1]),
        )
        for at in first:
            for there in second:
                akin = of.openings[at] == of.openings[there] and len(first) + len(second) > 2
                shared[pair] |= of.content[at] and (akin or of.stems[at] == of.stems[there])
    return shared


@step
def _bare_letters(of: Spellings, term: int, letters: np.ndarray) -> int:
    size = 0
    for at in range(of.letter_offsets[term], of.letter_offsets[term + 1]):
        if size < len(letters) and of.letters[at] != 32 and of.letters[at] != 45:  # neither space nor hyphen
            letters[size] = of.letters[at]
            size += 1
    return size


@step
def _edit_distance(first: np.ndarray, m: int, second: np.ndarray, n: int, costs: np.ndarray) -> int:
    for j in range(n + 1):
        costs[j] = j
    for i in range(m):
        diagonal, costs[0] = costs[0], i + 1
        for j in range(n):
            cost = min(costs[j] + 1, costs[j + 1] + 1, diagonal + (first[i] != second[j]))
            diagonal, costs[j + 1] = costs[j + 1], cost
    return costs[n]


@step
def _compare_words(
    of: Spellings, vectors: np.ndarray, term: int, other: int, rest: np.ndarray, row: np.ndarray
) -> None:
    """The term's content words that the other has and lacks, and in `rest` the summed vectors of those it lacks."""
    rest[:] = 0
    for at in range(of.offsets[term], of.offsets[term + 1]):
        held = False
        for there in range(of.offsets[other], of.offsets[other + 1]):
            held |= of.stems[at] == of.stems[there]
        row[0 if held else 1] += of.content[at]
        row[2] += not (held or of.content[at])
        if of.content[at] and not held and of.terms[at] >= 0:
            vector = vectors[of.terms[at]]
            for dimension in range(len(rest)):
                rest[dimension] += vector[dimension]


@step
def _abbreviates(of: Spellings, short: np.ndarray, size: int, term: int) -> float:
    """0 unless the letters occur in the term in order from its first; higher the more of them are initials."""
    start, end, matched, initials, words = of.letter_offsets[term], of.letter_offsets[term + 1], 0, 0, 0
    for at in range(start, end):
        if matched < size and of.letters[at] == short[matched] and (matched or at == start):
            matched += 1
        if at == start or of.letters[at - 1] == 32:
            words += 1
            initials += initials < size and of.letters[at] == short[initials]
    return 0.0 if matched < size else 0.25 + 0.75 * initials / max(size, (words + size) / 2)
