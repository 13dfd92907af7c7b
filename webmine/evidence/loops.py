"""What the compiled loops share: their decorator, a hash table, and a way onto all cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numba import njit
from threadpoolctl import ThreadpoolController

from webmine.workers import CORES

T = TypeVar("T")

compiled: Any = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
# For steps inside a loop: they allocate nothing, so numba need not count references to their arrays.
step: Any = njit(cache=True, nogil=True, fastmath=True, error_model="numpy", _nrt=False)
inlined: Any = njit(cache=True, nogil=True, fastmath=True, error_model="numpy", _nrt=False, forceinline=True)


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
    return np.int64((mixed ^ (mixed >> np.uint64(29))) >> np.uint64(1)) | 1  # type: ignore[return-value]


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
