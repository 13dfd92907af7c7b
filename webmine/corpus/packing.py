"""A shard's tokens, in no more bits each than its number of forms needs."""

import numpy as np

from webmine.text.jit import Kernel, helper, read_bytes


def pack(tokens: np.ndarray, new_number: np.ndarray, bits: int) -> np.ndarray:
    """The tokens, renumbered and packed."""
    cells = np.zeros(len(tokens) * bits // 32 + 1, np.uint32)
    _pack(len(tokens), tokens, new_number, bits, cells)
    return cells.view(np.uint8)


def unpack(packed: np.ndarray, bits: int, size: int) -> np.ndarray:
    tokens = np.empty(size, np.int32)
    _unpack(size, packed, bits, tokens)
    return tokens


@helper
def token_at(packed: np.ndarray, bits: int, position: int) -> int:
    """Outside the text, this is 0."""
    return read_bytes(packed, position * bits >> 3, 5) >> (position * bits & 7) & (1 << bits) - 1


@Kernel
def _pack(tokens: np.ndarray, new_number: np.ndarray, bits: int, cells: np.ndarray) -> None:
    waiting = filled = cell = 0
    for token in tokens:
        waiting |= new_number[token] << filled
        cells[cell] = waiting & 0xFFFFFFFF
        full = (filled + bits) >> 5
        waiting, filled, cell = waiting >> 32 * full, (filled + bits) & 31, cell + full
    cells[cell] = waiting


@Kernel
def _unpack(packed: np.ndarray, bits: int, tokens: np.ndarray) -> None:
    for position in range(len(tokens)):
        tokens[position] = token_at(packed, bits, position)
