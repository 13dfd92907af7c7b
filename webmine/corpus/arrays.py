"""Named arrays in one file that is mapped, not read: the arrays, then a JSON table of them, then the table's size."""

import json
import mmap
import os
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from webmine.errors import WebmineError

_ALIGNMENT = 64
_ALWAYS_CHECKED = 1 << 20  # bytes; larger arrays are checked when they are read whole


def damaged(file: Path, cause: str) -> WebmineError:
    return WebmineError(f"The index {file.parent} is damaged ({file.name} {cause}). Build it again.")


def write_file(path: Path, parts: Iterable[bytes | memoryview]) -> None:
    """The file appears whole or not at all, even if two workers were given the same task."""
    partial = path.with_name(f"{path.stem}-{os.urandom(4).hex()}.partial")
    with partial.open("wb") as file:
        file.writelines(parts)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def write_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> int:
    """Returns a checksum of the contents."""
    parts: list[bytes | memoryview] = []
    table, offset = {}, 0
    for name, array in arrays.items():
        table[name] = [array.dtype.str, len(array), offset, zlib.crc32(array.data)]
        padding = bytes(-array.nbytes % _ALIGNMENT)
        parts += [array.data, padding]
        offset += array.nbytes + len(padding)
    footer = json.dumps(table).encode()
    write_file(path, [*parts, footer, len(footer).to_bytes(8)])
    return zlib.crc32(footer)


class Arrays:
    """A file mapped copy-on-write: read-only arrays would cost numba a second compilation."""

    def __init__(self, path: Path, checksum: int) -> None:
        self.path = path
        try:
            with path.open("rb") as file:
                self._map = data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        except FileNotFoundError as error:
            raise damaged(path, "is missing") from error
        except ValueError as error:
            raise damaged(path, "is empty") from error
        footer = data[-8 - min(int.from_bytes(data[-8:]), _ALWAYS_CHECKED) : -8]
        if zlib.crc32(footer) != checksum:
            raise damaged(path, "is cut off or changed")
        self._table = json.loads(footer)
        try:
            self._arrays = {name: np.frombuffer(data, *entry[:3]) for name, entry in self._table.items()}
        except ValueError as error:
            raise damaged(path, "is cut off") from error
        self._unchecked = set(self._table)

    def __getitem__(self, name: str) -> np.ndarray:
        array = self._arrays[name]
        return self.checked(name) if array.nbytes <= _ALWAYS_CHECKED else array

    def checked(self, name: str) -> np.ndarray:
        if name in self._unchecked and zlib.crc32(self._arrays[name].data) != self._table[name][3]:
            raise damaged(self.path, "has changed")
        self._unchecked.discard(name)
        return self._arrays[name]

    def release(self) -> None:
        """Let go of the pages that were read, so that a pass over a large index does not end up holding all of it."""
        self._map.madvise(mmap.MADV_DONTNEED)

    def check_all(self) -> None:
        for name in self._table:
            self.checked(name)
