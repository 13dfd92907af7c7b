"""The explorer's web application: static files, and a JSON route for each question that the page asks."""

import asyncio
import inspect
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from pathlib import Path

import orjson
from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

from webmine.errors import WebmineError
from webmine.explorer import answers
from webmine.explorer.guard import add_headers, guard
from webmine.explorer.search import UnknownPhrase
from webmine.session import Session

STATIC = Path(__file__).parent / "static"
READS = (answers.overview, answers.search, answers.best, answers.phrase, answers.graph, answers.pair, answers.crawl)


@asynccontextmanager
async def running(path: Path, host: str, port: int, other_names: Iterable[str] = ()) -> AsyncIterator[str]:
    """Serve the explorer of a session, and give its address."""
    with Session(path):
        pass  # A file that is no session is refused here, not in the page.
    runner = web.AppRunner(_application(path, host, other_names), access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            cause = error.strerror or error
            raise WebmineError(f"Cannot listen on {host}:{port} ({cause}). Try another --port or --host.") from error
        yield str(URL.build(scheme="http", host=host, port=runner.addresses[0][1], path="/"))
    finally:
        await runner.cleanup()


def _application(path: Path, host: str, other_names: Iterable[str]) -> web.Application:
    app = web.Application(middlewares=[guard(host, other_names)])
    app.on_response_prepare.append(add_headers)
    app.router.add_get("/", _page)
    app.router.add_static("/static", STATIC)
    for read in READS:
        app.router.add_get(f"/api/{read.__name__}", _handler(path, read))
    app.router.add_post("/api/review", _handler(path, answers.review))
    return app


async def _page(request: web.Request) -> web.FileResponse:
    return web.FileResponse(STATIC / "index.html")


def _handler(path: Path, question: Callable[..., answers.Answer]) -> Handler:
    """Each request has its own thread and connection, so a write that waits for a crawl holds up nothing else."""

    def ask(arguments: dict[str, str]) -> answers.Answer:
        with Session(path) as session:
            return question(session, **arguments)

    async def handle(request: web.Request) -> web.Response:
        try:
            return _json(await asyncio.to_thread(ask, await _arguments(request, question)))
        except UnknownPhrase as error:
            return _json({"error": str(error), "near": error.near}, status=404)
        except WebmineError as error:
            return _json({"error": str(error)}, status=400)

    return handle


async def _arguments(request: web.Request, question: Callable[..., answers.Answer]) -> dict[str, str]:
    try:
        arguments = orjson.loads(await request.read()) if request.method == "POST" else dict(request.query)
        inspect.signature(question).bind(None, **arguments)
    except (TypeError, ValueError) as error:
        raise WebmineError(f"Bad request: {error}.") from error
    if not all(isinstance(value, str) for value in arguments.values()):
        raise WebmineError("Bad request: every value must be a string.")
    return arguments


def _json(answer: answers.Answer, status: int = 200) -> web.Response:
    body = orjson.dumps(answer, default=lambda record: record._asdict())
    return web.Response(body=body, status=status, content_type="application/json")
