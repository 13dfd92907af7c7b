"""Services for tests: scripted loopback servers, and the real OpenSearch and MediaWiki."""

import asyncio
import json
import os
import threading
import time
import urllib.request
from typing import NamedTuple
from uuid import uuid4

import pytest
from aiohttp import web

from webmine.sources import SourceOptions, open_source

QUICK = {"rate": 1000, "backoff": 0.01, "contact": "tests@example.org"}
QUICK_FLAGS = [f"--{name}={value}" for name, value in QUICK.items()]


class Seen(NamedTuple):
    """A request as the server got it."""

    at: float
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    def json(self):
        return json.loads(self.body)

    def lines(self):
        return [json.loads(line) for line in self.body.splitlines()]


class Server:
    """Gives its replies in order, and then repeats the last.

    A reply is JSON data, an aiohttp response (see `status`), STALL, DROP, CUT, or a function from `Seen` to a reply.
    """

    def __init__(self, *replies):
        self.replies = replies
        self.seen = []
        self._loop = asyncio.new_event_loop()
        self._runner = self._loop.run_until_complete(self._start())
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def stop(self):
        if self._loop.is_closed():
            return
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        runner = web.ServerRunner(web.Server(self._handle, handler_cancellation=True), shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return runner

    async def _handle(self, request):
        at, body = time.monotonic(), await request.content.read()
        seen = Seen(at, request.method, request.path, dict(request.query), dict(request.headers), body)
        reply = self.replies[min(len(self.seen), len(self.replies) - 1)]
        self.seen.append(seen)
        while callable(reply):
            reply = reply(seen)
        if reply is STALL:
            await asyncio.Event().wait()
        if reply is CUT:
            request.transport.write(b'HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n{"count": 0}')
        if reply is CUT or reply is DROP:
            request.transport.close()
            return web.Response()
        return reply if isinstance(reply, web.Response) else web.json_response(reply)


STALL, DROP, CUT = object(), object(), object()


def status(code, body="", **headers):
    """A reply with this status. A text body is sent as HTML, and `Retry_After=2` is the header Retry-After."""
    headers = {name.replace("_", "-"): str(value) for name, value in headers.items()}
    if isinstance(body, str | bytes):
        return lambda seen: web.Response(status=code, body=body, content_type="text/html", headers=headers)
    return lambda seen: web.json_response(body, status=code, headers=headers)


def wiki_reply(total, *snippets, first=1, **extra):
    hits = [{"ns": 0, "title": f"P{n}", "pageid": n, "snippet": text} for n, text in enumerate(snippets, first)]
    return {"query": {"searchinfo": {} if total is None else {"totalhits": total}, "search": hits}, **extra}


def searx_reply(*snippets, first=1, **extra):
    results = [
        {"url": f"https://example.org/{n}", "title": f"P{n}", "content": t} for n, t in enumerate(snippets, first)
    ]
    return {"results": results, "unresponsive_engines": [], **extra}


def serp_reply(total, *snippets, first=1, state="Results for exact spelling", more=False, **extra):
    about = {"organic_results_state": state, "total_results": total}
    results = [
        {"link": f"https://example.org/{n}", "title": f"P{n}", "snippet": t} for n, t in enumerate(snippets, first)
    ]
    return {
        "search_metadata": {"status": "Success"},
        "search_information": {name: value for name, value in about.items() if value is not None},
        **({"organic_results": results} if results else {}),
        **({"serpapi_pagination": {"next": "https://example.org/next"}} if more else {}),
        **extra,
    }


def ask(spec, *phrases, limit=30, **options):
    """A source's answers, with no waiting. With `limit=None`, its counts."""

    async def answers():
        source = open_source(spec, SourceOptions(**QUICK | options))
        try:
            return await (source.count(phrases) if limit is None else source.search(phrases, limit))
        finally:
            await source.close()

    return asyncio.run(answers())


def ask_one(spec, phrase, **options):
    (answer,) = ask(spec, phrase, **options)
    return answer


def texts(answer):
    return [snippet.text for snippet in answer.snippets]


def call(method, url, body=None):
    """A plain JSON request, for setting up a real service."""
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"}, method=method)
    with urllib.request.urlopen(request) as reply:
        return json.load(reply)


@pytest.fixture
def serve():
    """Start scripted servers, which stop when the test ends."""
    servers = []

    def start(*replies):
        servers.append(Server(*replies))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


def _real(variable, name):
    if variable not in os.environ:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"needs a real {name}: start one with .ci/services and set {variable}")
    return os.environ[variable]


@pytest.fixture
def opensearch():
    """The URL of an unused index name on a real OpenSearch. Indexes that start with the name are deleted afterwards."""
    url = f"{_real('WEBMINE_TEST_OPENSEARCH', 'OpenSearch')}/test-{uuid4().hex}"
    yield url
    call("DELETE", f"{url}*")


@pytest.fixture(scope="session")
def mediawiki():
    """The URL of api.php on a real MediaWiki that anyone may edit."""
    return _real("WEBMINE_TEST_MEDIAWIKI", "MediaWiki")
