"""Loops that numba compiles only once that pays, so that small jobs never import it.

A kernel takes ints, bytes and contiguous arrays, and allocates nothing. Uncompiled, it sees each array as a
memoryview, so it computes with Python's ints: nothing may pass 63 bits, since compiled overflow is undefined.
"""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

PATIENCE = 500_000  # inner-loop steps that take the interpreter about as long as numba takes to load
HASH_MASK = (1 << 62) - 1

_lock = threading.Lock()
_new_helpers: list[Callable[..., Any]] = []


def helper(function: F) -> F:
    """Let kernels call this function."""
    _new_helpers.append(function)
    return function


def prefetch(array: np.ndarray, at: int) -> None:
    """Compiled, starts to bring an item into the cache. Any index is safe."""


def read_bytes(data: Any, at: int, size: int) -> int:
    """Up to seven bytes as a little-endian number; compiled, in one load. Any offset is safe."""
    return int.from_bytes(data[at : at + size], "little")


def times(number: int, factor: int) -> int:
    """The low 62 bits of a product, for hashing."""
    return number * factor & HASH_MASK


class Kernel:
    """Decorates a function, which is then called with an estimate of its steps before its own arguments."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.steps = 0
        self.compiled: Callable[..., Any] | None = None

    def __call__(self, steps: int, *args: Any) -> Any:
        self.steps += steps
        if self.compiled is None and self.steps <= PATIENCE:
            return self.interpret(*args)
        return (self.compiled or self._compile())(*args)

    def interpret(self, *args: Any) -> Any:
        return self.function(*[arg.data if isinstance(arg, np.ndarray) else arg for arg in args])

    def _compile(self) -> Callable[..., Any]:
        from webmine.text.compiler import compile_kernel

        with _lock:
            helpers = [_new_helpers.pop() for _ in range(len(_new_helpers))]
            compiled = compile_kernel(self.function, helpers)
            self.compiled = self.compiled or compiled
        return self.compiled
