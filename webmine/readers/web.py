"""Reading one URL, or crawling its site politely."""

import asyncio
import io
import os
import re
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path
from typing import Any

from protego import Protego
from yarl import URL

from webmine.errors import WebmineError
from webmine.net.client import MAX_REDIRECTS, Client, Policy
from webmine.net.redaction import public_url
from webmine.net.replies import Rejected, Reply, RequestFailed
from webmine.readers.formats import BY_SUFFIX, documents_in, format_of
from webmine.readers.html import read_page, web_encoding
from webmine.readers.options import ReadOptions, ReadReport
from webmine.readers.streams import MAX_DOCUMENT, open_path, open_stream, suffix_of
from webmine.records import Document

AGENT = "webmine"  # the name to look for in robots.txt
MAX_CRAWL_DELAY = 120  # seconds
MAX_FAILURES_IN_A_ROW = 5  # after which the site counts as down
PAGE_FORMATS = ("html", "text", "markdown", "pdf", "docx")
NOT_A_PAGE = re.compile(
    r"\.(png|jpe?g|gif|svg|webp|ico|css|js|xml|rss|atom|zip|tar|tgz|whl|exe|dmg|iso|mp[34]|mov|webm|woff2?|epub)"
)

Wait = Callable[[Coroutine[Any, Any, Any]], Any]


def read_url(url: str, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    policy = Policy(**options.request_limits, max_bytes=MAX_DOCUMENT)
    client = Client(policy, contact=options.contact or os.environ.get("WEBMINE_CONTACT", ""))
    with _event_loop() as wait:
        try:
            if options.follow:
                yield from Site(url, client, wait, options, report).documents()
            else:
                yield from _download(url, client, wait, options, report)
        except RequestFailed as error:
            raise WebmineError(f"Cannot fetch {public_url(url)}: {error}.") from error
        finally:
            wait(client.close())


def _download(url: str, client: Client, wait: Wait, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    with tempfile.TemporaryDirectory() as folder:
        reply = wait(client.download(url, path := Path(folder, "download")))
        name = URL(url).name
        with open_path(path, **_details(reply, url, options, report)) as file:
            yield from documents_in(file, format_of(file, name, reply.media_type))


class Site:
    """A breadth-first crawl of one host, within its robots.txt and a limit on pages."""

    def __init__(self, url: str, client: Client, wait: Wait, options: ReadOptions, report: ReadReport) -> None:
        self.client, self.wait, self.options, self.report = client, wait, options, report
        if (start := _resolved(URL(), url)) is None:
            raise RequestFailed("not a valid http or https URL")
        self.start = start
        self.queue: deque[URL] = deque()
        self.seen = {start}
        self.texts: set[bytes] = set()  # digests, since "/" and "/index.html" are one page
        self.robots: dict[URL, Protego] = {}

    def documents(self) -> Iterator[Document]:
        yield from self._read(self._first_page())
        fetched, failures = 1, 0
        while self.queue and fetched < self.options.max_pages:
            url = self.queue.popleft()
            if not self._allowed(url):
                self.report.skip("pages that robots.txt forbids", public_url(str(url)))
                continue
            fetched += 1
            try:
                reply = self._get(url)
            except RequestFailed as error:
                self.report.skip(f"pages that failed, {error}", public_url(str(url)))
                failures = 0 if isinstance(error, Rejected) else failures + 1
                if failures == MAX_FAILURES_IN_A_ROW:
                    raise
                continue
            failures = 0
            try:
                yield from self._read(reply)
            except WebmineError as error:
                self.report.skip("pages that could not be read", str(error))
        if self.queue:
            self.report.skip("links past --max-pages", public_url(str(self.queue[0])), len(self.queue))

    def _first_page(self) -> Reply:
        """The start page. It may redirect within its host, to https, or to or from "www."."""
        for _ in range(MAX_REDIRECTS):
            if not self._allowed(self.start):
                raise RequestFailed("the site's robots.txt forbids crawling it")
            reply = self._get(self.start)
            if reply.status < 300:
                return reply
            target = _resolved(self.start, reply.headers["Location"])
            if target is None or _site(target) != _site(self.start):
                elsewhere = public_url(reply.headers["Location"])
                raise RequestFailed(f"it redirects to another site, {elsewhere}. To crawl that one, name it")
            self.start = self._signed(target)
            self.seen.add(target)
        raise RequestFailed("too many redirects")

    def _get(self, url: URL) -> Reply:
        return self.wait(self.client.get(str(self._signed(url)), follow=False))

    def _signed(self, url: URL) -> URL:
        """An address on the site, with the user and password that the start had."""
        return url.with_user(self.start.user).with_password(self.start.password) if self.start.user else url

    def _allowed(self, url: URL) -> bool:
        """As RFC 9309 has it: a missing robots.txt allows everything, and one that cannot be fetched, nothing."""
        if url.origin() not in self.robots:
            address = str(self._signed(url.origin().with_path("/robots.txt")))
            try:
                body = self.wait(self.client.request(address, _robots_file, follow=True))
            except RequestFailed as error:
                raise RequestFailed(f"{error}, on asking for robots.txt") from error
            rules = self.robots[url.origin()] = Protego.parse(body.decode("utf-8-sig", "replace"))
            if (delay := rules.crawl_delay(AGENT) or 0) > MAX_CRAWL_DELAY:
                raise RequestFailed(f"its robots.txt asks for {delay:g} seconds between pages")
            self.client.pacer.interval = max(self.client.pacer.interval, delay)
            self.client.pacer.pause(delay)
        return self.robots[url.origin()].can_fetch(str(url.with_user(None)), AGENT)

    def _read(self, reply: Reply) -> Iterator[Document]:
        url = URL(reply.url)
        if reply.status >= 300:
            self._add_links(url, [reply.headers["Location"]])
            return
        with open_stream(io.BytesIO(reply.body), **_details(reply, reply.url, self.options, self.report)) as file:
            format = format_of(file, url.name, reply.media_type)
            if format != "html":
                yield from documents_in(file, format if format in PAGE_FORMATS else None)
                return
            page = read_page(file, links=True)
        wishes = set(re.findall(r"\w+", f"{page.robots},{reply.headers.get('X-Robots-Tag', '').lower()}"))
        if not wishes & {"nofollow", "none"}:
            self._add_links(_resolved(url, page.base) or url, page.links)
        digest = blake2b(page.text.encode(), digest_size=16).digest()
        if wishes & {"noindex", "none"}:
            self.report.skip("pages marked noindex", file.name)
        elif not page.text:
            self.report.skip("pages with no text", file.name)
        elif digest in self.texts:
            self.report.skip("repeated pages", file.name)
        else:
            self.texts.add(digest)
            self.report.files += 1
            self.report.documents += 1
            yield Document(page.text, page.title or file.title, file.url)

    def _add_links(self, base: URL, links: list[str]) -> None:
        for link in links:
            url = _resolved(base, link)
            if url is None or (url.host, url.port) != (self.start.host, self.start.port):
                continue
            url, suffix = url.with_user(None), suffix_of(url.name)
            if (
                url not in self.seen
                and not NOT_A_PAGE.fullmatch(suffix)
                and BY_SUFFIX.get(suffix, "html") in PAGE_FORMATS
            ):
                self.seen.add(url)
                self.queue.append(url)


def _details(reply: Reply, url: str, options: ReadOptions, report: ReadReport) -> dict[str, Any]:
    """What an `Input` takes from a reply."""
    public, charset = public_url(url), web_encoding(reply.charset)
    return dict(name=public, url=public, title=URL(url).name, charset=charset, options=options, report=report)  # noqa: C408


def _robots_file(reply: Reply) -> bytes:
    return b"" if 400 <= reply.status < 500 and reply.status not in (408, 429) else reply.checked().body


def _resolved(base: URL, link: str) -> URL | None:
    """A link as a whole http or https address in one spelling, without its fragment."""
    try:
        url = base.join(URL(link.strip())).with_fragment(None)
        if url.scheme in ("http", "https") and url.host and url.port:
            return url.with_path(url.raw_path, encoded=True, keep_query=True)
    except ValueError:
        pass
    return None


def _site(url: URL) -> tuple[str, int | None]:
    return (url.host or "").removeprefix("www."), None if url.is_default_port() else url.port


@contextmanager
def _event_loop() -> Iterator[Wait]:
    """A loop in a thread of its own, so that a generator can wait on requests, even inside another loop."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()

    def wait(job: Coroutine[Any, Any, Any]) -> Any:
        future = asyncio.run_coroutine_threadsafe(job, loop)
        try:
            return future.result()
        finally:
            future.cancel()  # on Ctrl-C

    try:
        yield wait
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
