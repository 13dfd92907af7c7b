"""What the compiled loops share: their decorator, a hash table, and a way onto all cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

import numpy as np
from numba import njit
from threadpoolctl import ThreadpoolController

from webmine.workers import CORES

T = TypeVar("T")

wide: Any = np.int64  # numba needs the numbers in one record to be of one width

# numba renews a cached loop when its own file changes, but not when a file that it draws on does. So the name that it
# is cached under holds a checksum of this package.
_STAMP = crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def _compiler(**options: Any) -> Any:
    def decorate(loop: Callable[..., Any]) -> Any:
        loop.__qualname__ += f"_{_STAMP:x}"
        return njit(cache=True, nogil=True, fastmath=True, error_model="numpy", **options)(loop)

    return decorate


compiled = _compiler()
step = _compiler(_nrt=False)  # inside a loop: it allocates nothing, so references to its arrays need no counting
inlined = _compiler(_nrt=False, forceinline=True)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """Our own threads fill the cores. BLAS's would spin beside them, and make sums depend on the number of cores."""
    return _thread_pools().limit(limits=1)


def in_blocks(work: Callable[[int, int], T], size: int, block: int) -> list[T]:
    """`work(start, end)` for each block of range(size), in order, on all cores."""
    starts = range(0, max(size, 1), block)
    with one_blas_thread(), ThreadPoolExecutor(CORES) as threads:
        run = map if len(starts) == 1 else threads.map
        return list(run(lambda start: work(start, min(start + block, size)), starts))


@step
def mix(state: int, value: int) -> int:
    """A running 63-bit hash of a sequence of numbers. It starts from 0 and never returns to it."""
    mixed = np.uint64(state ^ (state >> 31)) * np.uint64(0x9E3779B97F4A7C15)  # Only unsigned numbers may overflow.
    mixed += np.uint64(value + 1) * np.uint64(0x2545F4914F6CDD1D)
    return wide((mixed ^ (mixed >> np.uint64(29))) >> np.uint64(1)) | 1


@step
def slot_of(table: np.ndarray, key: int) -> int:
    """Where a hash is, or would go, in an open-addressed table of (hash, value) rows whose length is a power of two."""
    slot = (key >> 20) & (len(table) - 1)
    while table[slot, 0] != 0 and table[slot, 0] != key:
        slot = (slot + 1) & (len(table) - 1)
    return slot


def run_starts(ordered: np.ndarray) -> np.ndarray:
    """Where each run of equal values starts."""
    return np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1]][: len(ordered)])


def distinct(values: np.ndarray) -> np.ndarray:
    """The distinct values in order. Sorting is many times faster than `np.unique` on millions of hashes."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def pair_keys(pairs: np.ndarray) -> np.ndarray:
    """A number for each row of two terms, the same in either order."""
    a, b = pairs.T
    return np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)


def keyed_pairs(keys: np.ndarray) -> np.ndarray:
    """The rows that `pair_keys` numbered, the lower term first."""
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])
