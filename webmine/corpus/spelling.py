"""From numbers back to text."""

import numpy as np

from webmine.text.jit import CheckedKernel

WINDOW = 150  # tokens kept on either side of a match in a very long sentence


def spell(
    tokens: np.ndarray, starts: np.ndarray, ends: np.ndarray, text: np.ndarray, offsets: np.ndarray
) -> np.ndarray:
    """Each run of tokens as a line of UTF-8. `text` holds a line for each number, starting at its offset."""
    steps = 6 * int((ends - starts).sum())
    lines = np.empty(2 * steps + 256 * len(starts), np.uint8)
    while (size := _spell(steps, tokens, starts, ends, text, offsets, lines)) > len(lines):
        lines = np.empty(size, np.uint8)
    return lines[:size]


def pick_lines(numbers: np.ndarray, text: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    each = np.arange(len(numbers) + 1, dtype=np.int32)
    return spell(numbers.astype(np.int32), each[:-1], each[1:], text, offsets)


def line_offsets(text: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.concatenate([[True], text == ord("\n")])).astype(np.uint32)


def split_lines(text: np.ndarray) -> list[str]:
    return str(text.data, "utf-8").split("\n")[:-1]


def sentences_around(tokens: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> None:
    """Widen each run of tokens to its sentence, by at most WINDOW tokens a side."""
    _widen(30 * len(starts), tokens, starts, ends)


@CheckedKernel
def _widen(tokens: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> None:
    for run in range(len(starts)):
        start, end = starts[run], ends[run]
        first, last = max(start - WINDOW, 0), end + WINDOW
        while start > first and tokens[start - 1]:
            start -= 1
        while end < last and tokens[end]:
            end += 1
        starts[run], ends[run] = start, end


@CheckedKernel
def _spell(
    tokens: np.ndarray, starts: np.ndarray, ends: np.ndarray, text: np.ndarray, offsets: np.ndarray, lines: np.ndarray
) -> int:
    """Returns the size that the lines need, and writes them if they fit."""
    size = 0
    for run in range(len(starts)):
        for token in tokens[starts[run] : ends[run]]:
            first = int(offsets[token])
            length = offsets[token + 1] - first - 1
            if length < 0 or first + length >= len(text):
                raise IndexError
            if size + length < len(lines):
                for at in range(length):
                    lines[size + at] = text[first + at]
            size += length
        if size < len(lines):
            lines[size] = 10
        size += 1
    return size
