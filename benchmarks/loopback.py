"""A local index served on loopback as a MediaWiki search API, which can be slow, misleading or unreliable.

python benchmarks/loopback.py wiki.idx --counts 10000 --delay 0.05 --failures 0.2
"""

import argparse
import asyncio
import html
import json
import random
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

import orjson
from aiohttp import web

from webmine.corpus import Index
from webmine.corpus.index import Found

FAULTS = ("429", "500", "stall", "cut body", "partial results")


class Wiki:
    def __init__(self, index: Path, counts: int, delay: float, failures: float) -> None:
        self.index, self.counts, self.delay, self.failures = Index(index), counts, delay, failures
        self.random = random.Random(0)
        self.faults: Counter[str] = Counter()
        self.served: list[tuple[float, float]] = []  # when each request came, and when it was answered
        self.waiting: defaultdict[int, list[tuple[str, asyncio.Future[Found]]]] = defaultdict(list)  # by limit

    def look_up(self, phrase: str, limit: int) -> asyncio.Future[Found]:
        """Searches share a call to the index, so that the server leaves the cores to the crawl."""
        loop = asyncio.get_running_loop()
        if not self.waiting:
            loop.call_later(max(self.delay / 2, 0.002), self.look_up_all)
        self.waiting[limit].append((phrase, found := loop.create_future()))
        return found

    def look_up_all(self) -> None:
        while self.waiting:
            limit, searches = self.waiting.popitem()
            phrases, futures = zip(*searches, strict=True)
            for future, found in zip(futures, self.index.search(phrases, limit), strict=True):
                if not future.cancelled():
                    future.set_result(found)

    async def search(self, request: web.Request) -> web.Response:
        came = time.monotonic()
        count, snippets = await self.look_up(request.query["srsearch"][1:-1], int(request.query["srlimit"]))
        hits = [{"pageid": n, "title": s.title, "snippet": html.escape(s.text, False)} for n, s in enumerate(snippets)]
        reply = {"query": {"searchinfo": {"totalhits": count * self.counts} if self.counts else {}, "search": hits}}
        body = orjson.dumps(reply)
        await asyncio.sleep(came + self.delay - time.monotonic())
        self.served.append((came, time.monotonic()))
        if self.random.random() < self.failures:
            return await self.fail(request, self.random.choice(FAULTS))
        return web.Response(body=body, content_type="application/json")

    async def fail(self, request: web.Request, fault: str) -> web.Response:
        """Each of these could be mistaken for an answer with no hits."""
        self.faults[fault] += 1
        empty = {"query": {"searchinfo": {"totalhits": 0}, "search": []}}
        if fault == "partial results":
            return web.json_response(empty | {"warnings": {"search": {"warnings": "timed out"}}})
        if fault == "stall":
            await asyncio.Event().wait()
        if fault == "cut body" and request.transport:
            request.transport.write(b"HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n" + orjson.dumps(empty))
            request.transport.close()
        return web.json_response(empty, status=429 if fault == "429" else 500, headers={"Retry-After": "0"})

    async def log(self, request: web.Request) -> web.Response:
        return web.json_response({"served": self.served, "faults": self.faults, "cpu": time.process_time()})


class Served:
    def __init__(self, port: int) -> None:
        self.url = f"http://127.0.0.1:{port}"
        self.source = f"mediawiki+{self.url}/api.php"

    def log(self) -> dict:
        with urlopen(f"{self.url}/log") as reply:
            return json.load(reply)


@contextmanager
def serve(index: Path, *, counts: int = 1, delay: float = 0, failures: float = 0) -> Iterator[Served]:
    """The server, in a process of its own."""
    command = [sys.executable, __file__, str(index), f"--counts={counts}", f"--delay={delay}", f"--failures={failures}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield Served(int(process.stdout.readline()))
        finally:
            process.kill()


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("--counts", type=int, default=1, help="multiply counts by this; 0 gives none")
    parser.add_argument("--delay", type=float, default=0, help="seconds before each reply")
    parser.add_argument("--failures", type=float, default=0, help="the share of requests that fail")
    wiki = Wiki(**vars(parser.parse_args()))
    wiki.index.search(["the"] * 10_000, 10)  # Loads the compiled code.
    app = web.Application()
    app.add_routes([web.get("/api.php", wiki.search), web.get("/log", wiki.log)])
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
    print(runner.addresses[0][1], flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main())
