"""Polite HTTP: every attempt, page and redirect is paced, counted and bounded."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, Self, TypeVar
from urllib.request import getproxies

import aiohttp
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt, wait_exponential
from yarl import URL

from webmine import __version__
from webmine.net.pacing import Pacer
from webmine.net.replies import BUDGET_SPENT, Rejected, Reply, RequestFailed, Retry, Throttled

T = TypeVar("T")

REDIRECTS = frozenset({301, 302, 303, 307, 308})
MAX_REDIRECTS = 10


@dataclass(frozen=True)
class Policy:
    """The limits that a client keeps to."""

    rate: float | None = None  # requests a second
    concurrency: int = 4
    timeout: float = 30  # seconds for a whole reply; for a download, seconds of silence
    attempts: int = 4
    backoff: float = 1  # seconds before the first retry; each later wait is twice as long
    patience: float = 120  # the longest Retry-After to sit through; during a longer one, requests fail unsent
    max_bytes: int = 64 << 20  # of a reply held in memory, once decompressed
    max_requests: int | None = None  # in the client's whole life


@dataclass
class Tally:
    """How many requests were sent."""

    requests: int = 0


class Client:
    """Sends requests under one policy, within one event loop. It raises only `RequestFailed` for a network fault."""

    def __init__(self, policy: Policy | None = None, *, contact: str = "") -> None:
        self.policy = policy or Policy()
        self.pacer = Pacer(self.policy.rate, self.policy.patience)
        self.sent = Tally()
        self._slots = asyncio.Semaphore(self.policy.concurrency)
        self._reading = asyncio.Lock()
        operator = f" ({' '.join(contact.split())})" if contact else ""
        self._user_agent = f"webmine/{__version__}{operator} aiohttp/{aiohttp.__version__}"

    async def get(self, url: str, *, follow: bool = True) -> Reply:
        """A successful reply. Without `follow`, a redirect is returned as it is."""
        return await self.request(url, lambda reply: reply if _redirects(reply) else reply.checked(), follow=follow)

    async def download(self, url: str, path: Path) -> Reply:
        """Stream a body of any size into a file. The reply's `body` is empty."""
        return await self.request(url, Reply.checked, follow=True, into=path)

    async def request(
        self,
        url: str,
        read: Callable[[Reply], T],
        *,
        method: str = "GET",
        params: Mapping[str, str | int] | None = None,
        body: bytes | Callable[[], bytes] | None = None,  # a function gives each attempt its own
        headers: Mapping[str, str] | None = None,
        follow: bool = False,
        into: Path | None = None,
        tally: Tally | None = None,
    ) -> T:
        """What `read` makes of the reply. It sees every status, and raises `Retry` to have the request sent again."""

        async def send(target: URL) -> Reply:
            async with self._slots:
                await self._take_turn(tally or Tally())
                with into.open("wb") if into else BytesIO() as sink:
                    return await self._exchange(method, target, body() if callable(body) else body, headers, sink)

        async def attempt() -> T:
            reply = await send(_address(url).update_query(params or {}))
            for _ in range(MAX_REDIRECTS):
                if follow and _redirects(reply):
                    reply = await send(_address(reply.headers["Location"], reply.url))
            if follow and _redirects(reply):
                raise Rejected("too many redirects")
            if reply.status == 200 and reply.retry_after is None:
                await self._give_way()
            try:
                return read(reply)
            except Retry as failure:
                if reply.retry_after is not None:
                    self.pacer.pause(reply.retry_after)
                elif isinstance(failure, Throttled):
                    self.pacer.pause(self.policy.backoff)
                raise

        return await AsyncRetrying(
            retry=retry_if_exception_type(Retry),
            stop=stop_after_attempt(self.policy.attempts),
            wait=wait_exponential(self.policy.backoff, max=self.policy.patience),
            reraise=True,
        )(attempt)

    async def close(self) -> None:
        if "_session" in vars(self):
            await vars(self).pop("_session").close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": self._user_agent},
            middlewares=[_no_silent_resend],
            trust_env=bool({"http", "https"} & getproxies().keys()),  # It costs a thread hop for each request.
        )

    async def _take_turn(self, tally: Tally) -> None:
        self._check_budget()
        await self.pacer.turn()
        self._check_budget()
        self.sent.requests += 1
        tally.requests += 1

    async def _give_way(self) -> None:
        """Replies come in bunches. Reading one at each turn of the loop lets waiting requests out in between."""
        async with self._reading:
            await asyncio.sleep(0)

    def _check_budget(self) -> None:
        if self.policy.max_requests is not None and self.sent.requests >= self.policy.max_requests:
            raise RequestFailed(BUDGET_SPENT)

    async def _exchange(
        self, method: str, url: URL, body: bytes | None, headers: Mapping[str, str] | None, sink: BinaryIO
    ) -> Reply:
        """One request on the wire. aiohttp's errors quote the URL, so none is passed on, even as a cause."""
        memory = sink if isinstance(sink, BytesIO) else None
        seconds = self.policy.timeout
        timeout = aiohttp.ClientTimeout(seconds if memory else None, connect=seconds, sock_read=seconds)
        try:
            async with self._session.request(
                method, url, data=body, headers=headers, timeout=timeout, allow_redirects=False
            ) as response:
                async for chunk in response.content.iter_any():
                    sink.write(chunk)
                    if memory and memory.tell() > self.policy.max_bytes:
                        raise Rejected(f"reply larger than {self.policy.max_bytes:,} bytes")
                content = memory.getvalue() if memory else b""
                return Reply(
                    response.status, response.headers, content, str(url), response.content_type, response.charset
                )
        except (aiohttp.ClientError, TimeoutError, UnicodeError) as error:
            failure = _failure(error)
        raise failure


async def _no_silent_resend(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
    """aiohttp would repeat a GET whose connection dropped, unpaced and uncounted."""
    try:
        return await send(request)
    except aiohttp.ClientConnectionError as error:
        failure = _failure(error)
    raise failure


def _failure(error: Exception) -> RequestFailed:
    match error:
        case TimeoutError():
            return Retry("timed out")
        case aiohttp.ClientConnectorCertificateError():
            return RequestFailed("untrusted TLS certificate")
        case aiohttp.ClientSSLError():
            return RequestFailed("TLS handshake failed")
        case aiohttp.ClientConnectorDNSError():
            return Retry("host not found")
        case aiohttp.ClientConnectorError():
            return Retry("cannot connect")
        case aiohttp.InvalidURL() | UnicodeError():
            return Rejected("not a valid http or https URL")
        case aiohttp.ClientConnectionError():
            return Retry("connection lost")
    return Retry("reply cut short or malformed")


def _redirects(reply: Reply) -> bool:
    return reply.status in REDIRECTS and "Location" in reply.headers


def _address(url: str, base: str = "") -> URL:
    try:
        address = URL(base).join(URL(url)) if base else URL(url)
        if address.scheme in ("http", "https") and address.host:
            return address
    except ValueError:
        pass
    raise Rejected("not a valid http or https URL")
