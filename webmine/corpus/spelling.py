"""From numbers back to text."""

import numpy as np

from webmine.corpus.packing import token_at
from webmine.text.jit import Kernel, helper, prefetch

WINDOW = 150  # tokens kept on either side of a match in a very long sentence
_AHEAD = 8


def sentences_around(tokens: np.ndarray, bits: int, starts: np.ndarray, ends: np.ndarray) -> None:
    """Widen each run of tokens to its sentence, by at most WINDOW tokens a side."""
    _widen(100 * len(starts), tokens, bits, starts, ends)


def spell(
    tokens: np.ndarray, bits: int, starts: np.ndarray, ends: np.ndarray, text: np.ndarray, offsets: np.ndarray
) -> np.ndarray:
    """Each run of packed tokens as a line of UTF-8. `text` holds a line for each number, starting at its offset."""
    steps = 6 * int((ends - starts).sum())
    lines = np.empty(2 * steps + 256 * len(starts), np.uint8)
    while (size := _spell(steps, tokens, bits, starts, ends, text, offsets, lines)) > len(lines):
        lines = np.empty(size, np.uint8)
    return lines[:size]


def pick_lines(numbers: np.ndarray, text: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    each = np.arange(len(numbers) + 1, dtype=np.int32)
    return spell(numbers.astype(np.int32).view(np.uint8), 32, each[:-1], each[1:], text, offsets)


def line_offsets(text: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.concatenate([[True], text == ord("\n")])).astype(np.int32)


def split_lines(text: np.ndarray) -> list[str]:
    return str(text.data, "utf-8").split("\n")[:-1]


@helper
def _look_ahead(tokens: np.ndarray, bits: int, starts: np.ndarray, run: int) -> None:
    prefetch(tokens, starts[min(run + _AHEAD, len(starts) - 1)] * bits >> 3)


@Kernel
def _widen(tokens: np.ndarray, bits: int, starts: np.ndarray, ends: np.ndarray) -> None:
    for run in range(len(starts)):
        _look_ahead(tokens, bits, starts, run)
        start, end = starts[run], ends[run]
        first, last = max(start - WINDOW, 0), end + WINDOW
        while start > first and token_at(tokens, bits, start - 1):
            start -= 1
        while end < last and token_at(tokens, bits, end):
            end += 1
        starts[run], ends[run] = start, end


@Kernel
def _spell(
    tokens: np.ndarray,
    bits: int,
    starts: np.ndarray,
    ends: np.ndarray,
    text: np.ndarray,
    offsets: np.ndarray,
    lines: np.ndarray,
) -> int:
    """Returns the size that the lines need, and writes them if they fit. A damaged file raises IndexError."""
    size = 0
    for run in range(len(starts)):
        _look_ahead(tokens, bits, starts, run)
        if not 0 <= starts[run] <= ends[run] <= len(tokens) * 8 // bits:
            raise IndexError
        for position in range(starts[run], ends[run]):
            prefetch(offsets, token_at(tokens, bits, position + _AHEAD))
            token = token_at(tokens, bits, position)
            if token + 1 >= len(offsets) or not 0 <= offsets[token] < offsets[token + 1] <= len(text):
                raise IndexError
            first, length = offsets[token], offsets[token + 1] - offsets[token] - 1
            if size + length < len(lines):
                for at in range(length):
                    lines[size + at] = text[first + at]
            size += length
        if size < len(lines):
            lines[size] = 10
        size += 1
    return size
