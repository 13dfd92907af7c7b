"""Spacing requests evenly."""

import asyncio
from time import monotonic

from webmine.net.replies import RATE_LIMITED, RequestFailed


class Pacer:
    """Lets requests out one at a time, `1 / rate` seconds apart from the very first."""

    def __init__(self, rate: float | None, patience: float) -> None:
        self.interval = 1 / rate if rate else 0.0
        self._patience = patience
        self._next = 0.0
        self._paused_until = 0.0
        self._queue = asyncio.Lock()

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, monotonic() + seconds)

    async def turn(self) -> None:
        """Wait for the next free moment. During a pause longer than `patience`, fail at once instead."""
        async with self._queue:
            while (delay := max(self._next, self._paused_until) - monotonic()) > 0:
                if self._paused_until - monotonic() > self._patience:
                    raise RequestFailed(RATE_LIMITED)
                await asyncio.sleep(delay)
            self._next = monotonic() + self.interval
