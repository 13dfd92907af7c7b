"""Loops that numba compiles only once that pays, so that small jobs never import it.

A kernel takes ints, bytes and contiguous arrays, and allocates nothing. Uncompiled, it sees each array as a
memoryview, so it computes with Python's ints: it must mask whatever could pass 63 bits.
"""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

PATIENCE = 500_000  # inner-loop steps that take the interpreter about as long as numba takes to load

_lock = threading.Lock()
_unregistered: list[tuple[Callable[..., Any], bool]] = []


def helper(function: F) -> F:
    """Let kernels call this function."""
    _unregistered.append((function, False))
    return function


def checked_helper(function: F) -> F:
    """A helper that checks its bounds, like a CheckedKernel."""
    _unregistered.append((function, True))
    return function


class Kernel:
    """Decorates a function, which is then called with an estimate of its steps before its own arguments."""

    checks_bounds = False

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.steps = 0
        self.compiled: Callable[..., Any] | None = None

    def __call__(self, steps: int, *args: Any) -> Any:
        self.steps += steps
        if self.compiled is None and self.steps <= PATIENCE:
            return self.function(*[arg.data if isinstance(arg, np.ndarray) else arg for arg in args])
        return (self.compiled or self._compile())(*args)

    def _compile(self) -> Callable[..., Any]:
        from numba import njit
        from numba.extending import register_jitable

        options = {"_nrt": False, "boundscheck": self.checks_bounds}
        with _lock:
            while _unregistered:
                function, checked = _unregistered.pop()
                register_jitable(_nrt=False, forceinline=True, boundscheck=checked)(function)
            self.compiled = self.compiled or njit(cache=True, nogil=True, **options)(self.function)
        return self.compiled


class CheckedKernel(Kernel):
    """For offsets read from a file, which may be damaged: a stray one raises IndexError."""

    checks_bounds = True
