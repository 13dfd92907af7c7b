"""The explorer's real server on a loopback port, in a thread."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from webmine.explorer.server import running


@contextmanager
def serving(path, other_names=()):
    loop = asyncio.new_event_loop()
    server = running(path, "127.0.0.1", 0, other_names)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(loop.run_forever)
        try:
            yield asyncio.run_coroutine_threadsafe(server.__aenter__(), loop).result()
        finally:
            asyncio.run_coroutine_threadsafe(server.__aexit__(None, None, None), loop).result()
            loop.call_soon_threadsafe(loop.stop)
    loop.close()
