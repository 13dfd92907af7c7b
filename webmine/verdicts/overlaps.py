"""What the rows of two terms have in common. Pairs that share a first term should come together, for speed."""

import numpy as np

from webmine.evidence.links import CHANNELS
from webmine.evidence.loops import compiled

_SLOTS = 1 << 15


@compiled
def dots(first: np.ndarray, second: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    products = np.empty(len(a), np.float32)
    for pair in range(len(a)):
        left, right, total = first[a[pair]], second[b[pair]], np.float32(0)
        for at in range(len(left)):
            total += left[at] * right[at]
        products[pair] = total
    return products


@compiled
def shared_contexts(
    offsets: np.ndarray, columns: np.ndarray, weights: np.ndarray, bits: int, blocks: int, a: np.ndarray, b: np.ndarray
) -> np.ndarray:
    """For each pair and block of contexts: the product of their weights, how many they share, and each one's weight
    in those."""
    sums = np.zeros((len(a), blocks, 4), np.float32)
    held, held_weights, current = np.full(_SLOTS, -1, np.int32), np.zeros(_SLOTS, np.float32), -1
    for pair in range(len(a)):
        if a[pair] != current:
            for entry in range(offsets[max(current, 0)], offsets[current + 1]):
                held[columns[entry] * 0x9E3779B1 >> 17 & _SLOTS - 1] = -1
            current = a[pair]
            for entry in range(offsets[current], offsets[current + 1]):
                slot = columns[entry] * 0x9E3779B1 >> 17 & _SLOTS - 1
                held[slot], held_weights[slot] = columns[entry], weights[entry]
        for entry in range(np.uint64(offsets[b[pair]]), np.uint64(offsets[b[pair] + 1])):
            slot = np.uint64(columns[entry] * 0x9E3779B1 >> 17 & _SLOTS - 1)
            if held[slot] == columns[entry]:
                block = np.uint64(columns[entry] >> bits)
                sums[pair, block, 0] += held_weights[slot] * weights[entry]
                sums[pair, block, 1] += 1
                sums[pair, block, 2] += held_weights[slot]
                sums[pair, block, 3] += weights[entry]
    return sums


@compiled
def block_totals(
    offsets: np.ndarray, columns: np.ndarray, weights: np.ndarray, bits: int, blocks: int, terms: np.ndarray
) -> np.ndarray:
    """For each of the terms and each block of contexts: the sum of its weights, and their length as a vector."""
    totals = np.full((len(terms), blocks, 2), 1e-6, np.float32)
    for row, term in enumerate(terms):
        for entry in range(offsets[term], offsets[term + 1]):
            totals[row, columns[entry] >> bits, 0] += weights[entry]
            totals[row, columns[entry] >> bits, 1] += weights[entry] ** 2
    totals[:, :, 1] = np.sqrt(totals[:, :, 1])
    return totals


@compiled
def entries(
    offsets: np.ndarray, columns: np.ndarray, weights: np.ndarray, rows: np.ndarray, wanted: np.ndarray
) -> np.ndarray:
    """One entry from each of the rows, whose columns are in no order."""
    values = np.zeros(len(rows), np.float32)
    for pair in range(len(rows)):
        total, column = np.float32(0), np.int32(wanted[pair])
        for entry in range(np.uint64(offsets[rows[pair]]), np.uint64(offsets[rows[pair] + 1])):
            total += weights[entry] * (columns[entry] == column)
        values[pair] = total
    return values


@compiled
def meetings(offsets: np.ndarray, columns: np.ndarray, weights: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """For each pair, a channel of b and a channel of a: how far the two lead to the same terms."""
    met = np.zeros((len(a), CHANNELS, CHANNELS), np.float32)
    place, reached = np.zeros(len(offsets), np.int16), np.zeros((1 << 11, CHANNELS), np.float32)
    current, size = -1, 0
    for pair in range(len(a)):
        if a[pair] != current:
            for entry in range(offsets[max(current, 0)], offsets[current + 1]):
                place[columns[entry] // CHANNELS] = 0
            reached[: size + 1] = 0
            current, size = a[pair], 0
            for entry in range(offsets[current], offsets[current + 1]):
                partner = columns[entry] // CHANNELS
                if place[partner] == 0:
                    size += 1
                    place[partner] = size
                reached[place[partner], columns[entry] % CHANNELS] = weights[entry]
        for entry in range(np.uint64(offsets[b[pair]]), np.uint64(offsets[b[pair] + 1])):
            column = np.uint64(columns[entry])
            row = np.uint64(place[column // np.uint64(CHANNELS)])
            if row:
                weight, channel = weights[entry], column % np.uint64(CHANNELS)
                for other in range(CHANNELS):
                    met[pair, channel, other] += weight * reached[row, other]
    return met
