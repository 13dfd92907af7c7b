"""Serving the explorer."""

import asyncio
from collections.abc import Callable, Iterable
from pathlib import Path

from webmine.blocking import run
from webmine.explorer.server import running


def serve(
    session: str | Path,
    *,
    host: str = "127.0.0.1",
    port: int = 8765,
    allow_hosts: Iterable[str] = (),
    ready: Callable[[str], object] = lambda url: None,
) -> None:
    """Serve a page for exploring and reviewing a session, until interrupted. `ready` is told its address.

    Port 0 takes any free one. `allow_hosts` are further names by which the page may be reached.
    """

    async def until_interrupted() -> None:
        async with running(Path(session), host, port, allow_hosts) as url:
            ready(url)
            await asyncio.Event().wait()

    run(until_interrupted())
