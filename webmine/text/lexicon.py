"""Byte strings numbered in the order first seen: a hash table in flat arrays, which can be stored and mapped."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from webmine.text.jit import HASH_MASK, Kernel, helper, prefetch, read_bytes, times

_LONG = HASH_MASK + 1  # marks a key that is a hash; a shorter string is its own key
_SCATTER = 0x1E3779B97F4A7C15
_BLOCK = 64


@dataclass
class Lexicon:
    """Number 0 is the empty string. Each string is followed by a line break in `text`."""

    text: np.ndarray = field(default_factory=lambda: np.frombuffer(bytearray(b"\n"), np.uint8))
    offsets: np.ndarray = field(default_factory=lambda: np.array([0, 1]))
    keys: np.ndarray = field(default_factory=lambda: np.zeros(1, np.int64))
    slots: np.ndarray = field(default_factory=lambda: np.zeros(2, np.int32))
    size: int = 1

    def add(self, data: bytes, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The number of each span of the data, new strings being added."""
        ids = np.empty(len(starts), np.int32)
        done = 0
        while done < len(ids):
            self._make_room(min(len(ids) - done, 4096), int(ends[done] - starts[done]) + 1)
            steps = 0 if done else len(data)
            done, self.size = _number(steps, data, starts, ends, ids, done, True, *self._state())
        return ids

    def find(self, data: bytes, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The number of each span of the data, or -1."""
        ids = np.empty(len(starts), np.int32)
        _number(len(data), data, starts, ends, ids, 0, False, *self._state())
        return ids

    def strings(self) -> list[str]:
        return str(self.text[: self.offsets[self.size] - 1].data, "utf-8").split("\n")

    def trimmed(self) -> "Lexicon":
        """The same lexicon without its spare room."""
        size = self.size
        return Lexicon(self.text[: self.offsets[size]], self.offsets[: size + 1], self.keys[:size], self.slots, size)

    def _state(self) -> tuple[int | np.ndarray, ...]:
        return self.size, self.text, self.offsets, self.keys, self.slots, np.empty(_BLOCK, np.int64)

    def _make_room(self, strings: int, characters: int) -> None:
        used = int(self.offsets[self.size])
        if used + characters > len(self.text):
            self.text = _grown(self.text, 2 * used + characters + 8 * strings)
        if self.size == len(self.keys):
            room = 1 << (self.size + strings).bit_length()
            self.keys, self.offsets = _grown(self.keys, room), _grown(self.offsets, room + 1)
            self.slots = np.zeros(2 * room, np.int32)
            _rehash(self.size, self.keys, self.size, self.slots)


def lines(data: bytes) -> tuple[bytes, np.ndarray, np.ndarray]:
    """Data whose strings each end in a line break, with their spans."""
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == 10).astype(np.int32)
    starts = np.zeros_like(ends)
    starts[1:] = ends[:-1] + 1
    return data, starts, ends


def packed(strings: Sequence[str]) -> tuple[bytes, np.ndarray, np.ndarray]:
    """Strings without line breaks, as a lexicon takes them."""
    return lines("\n".join([*strings, ""]).encode())


def _grown(array: np.ndarray, size: int) -> np.ndarray:
    grown = np.empty(size, array.dtype)
    grown[: len(array)] = array
    return grown


@helper
def _first_slot(key: int, slots: np.ndarray) -> int:
    return (times(key ^ key >> 29, _SCATTER) >> 30) * len(slots) >> 32


@Kernel
def _rehash(keys: np.ndarray, size: int, slots: np.ndarray) -> None:
    for number in range(1, size):
        slot = _first_slot(keys[number], slots)
        while slots[slot]:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = number


@helper
def _key(data: bytes, start: int, end: int) -> int:
    key = read_bytes(data, start, min(end - start, 7))
    for at in range(start + 7, end, 7):
        key = (times(key ^ key >> 31, _SCATTER) + read_bytes(data, at, min(end - at, 7))) & HASH_MASK | _LONG
    return key


@helper
def _holds(text: np.ndarray, offset: int, data: bytes, start: int, end: int) -> bool:
    differing = read_bytes(text, offset + end - start, 1) ^ 10
    for at in range(start, end, 7):
        size = min(end - at, 7)
        differing |= read_bytes(text, offset + at - start, size) ^ read_bytes(data, at, size)
    return differing == 0


@Kernel
def _number(
    data: bytes,
    starts: np.ndarray,
    ends: np.ndarray,
    ids: np.ndarray,
    first: int,
    add: bool,
    size: int,
    text: np.ndarray,
    offsets: np.ndarray,
    keys: np.ndarray,
    slots: np.ndarray,
    ahead: np.ndarray,
) -> tuple[int, int]:
    """Number the spans from `first` on, until room runs out. Returns how far it came, and the lexicon's new size."""
    for span in range(first, len(starts)):
        if (span - first) % _BLOCK == 0:  # start the reads of a block together, so that their waits overlap
            block = range(min(_BLOCK, len(starts) - span))
            for at in block:
                ahead[at] = _key(data, starts[span + at], ends[span + at])
                prefetch(slots, _first_slot(ahead[at], slots))
            for at in block:
                number = slots[_first_slot(ahead[at], slots)]
                prefetch(keys, number)
                prefetch(offsets, number)
        start, end, key = starts[span], ends[span], ahead[(span - first) % _BLOCK]
        slot = _first_slot(key, slots)
        number = slots[slot] if key else 0
        while 0 < number < size and not (
            keys[number] == key and (key < _LONG or _holds(text, offsets[number], data, start, end))
        ):
            slot = (slot + 1) & (len(slots) - 1)
            number = slots[slot]
        if key and not 0 < number < size:
            if not add:
                number = -1
            elif size == len(keys) or offsets[size] + end - start >= len(text):
                return span, size
            else:
                number = slots[slot] = size
                size += 1
                keys[number], offsets[size] = key, offsets[number] + end - start + 1
                for at in range(end - start):
                    text[offsets[number] + at] = data[start + at]
                text[offsets[size] - 1] = 10
        ids[span] = number
    return len(starts), size
