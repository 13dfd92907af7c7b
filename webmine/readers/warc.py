"""Web archives: WARC, and WET, which holds the pages' text."""

import io
from collections.abc import Iterator
from dataclasses import replace
from email.message import Message
from typing import Any

from webmine.readers.compression import HEAD
from webmine.readers.html import read_html, web_encoding
from webmine.readers.streams import MAX_DOCUMENT, Input, Unreadable, cut_off
from webmine.readers.wrapping import unwrap_if_wrapped
from webmine.records import Document

PAGES = ("text/html", "application/xhtml+xml")


def read_warc(file: Input) -> Iterator[Document]:
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed

    stream = _Ending(file)
    try:
        for record in WARCIterator(stream, no_record_parse=True):
            if not record.rec_headers.get_header("Content-Length", "").isdecimal():
                raise Unreadable(f"{file.name} is cut off or corrupt: a record has no Content-Length.")
            block = record.raw_stream.read(MAX_DOCUMENT + 1)
            while record.raw_stream.read(1 << 20):
                pass
            if record.raw_stream.tell() < record.length:
                raise cut_off(file.name)
            if record.rec_type in ("response", "resource", "conversion"):
                yield from _documents(file, record, block)
    except ArchiveLoadFailed as error:
        raise Unreadable(f"{file.name} is cut off, corrupt or not a WARC file.") from error
    if stream.last and not stream.last.endswith((b"\n\r\n", b"\n\n")):
        raise cut_off(file.name)


def _documents(file: Input, record: Any, block: bytes) -> Iterator[Document]:
    """The page in one record. A crawl always holds some that cannot be read, so those are only reported."""
    from warcio.statusandheaders import StatusAndHeadersParser

    url = record.rec_headers.get_header("WARC-Target-URI", "")
    record.raw_stream = io.BytesIO(block)
    headers = record.rec_headers
    if record.rec_type == "response" and block.startswith(b"HTTP/"):
        headers = record.http_headers = StatusAndHeadersParser([], verify=False).parse(record.raw_stream)
        if not headers.get_statuscode().startswith("2"):
            file.report.skip("archived errors and redirects", url)
            return
    content = Message()
    content["Content-Type"] = (
        headers.get_header("Content-Type") or record.rec_headers.get_header("WARC-Identified-Payload-Type") or "a/b"
    )
    if content.get_content_type() not in (*PAGES, "text/plain") or url.endswith("/robots.txt"):
        file.report.skip("archived records of other kinds", url)
        return
    body = record.content_stream().read(MAX_DOCUMENT + 1)
    if max(len(block), len(body)) > MAX_DOCUMENT:
        file.report.skip(f"archived pages of over {MAX_DOCUMENT:,} bytes", url)
        return
    charset = web_encoding(content.get_content_charset())
    page = replace(file, stream=io.BytesIO(body), head=body[:HEAD], title="", url=url, charset=charset)
    try:
        if content.get_content_type() in PAGES:
            yield from read_html(page)
        else:
            yield Document(unwrap_if_wrapped(page.text()), "", url)
    except Unreadable:
        file.report.skip("archived pages that are not in their declared encoding", url)


class _Ending:
    """A stream that remembers how it ended, and whose EOFError warcio cannot mistake for the end of the archive."""

    def __init__(self, file: Input) -> None:
        self._file, self._position, self.last = file, 0, b""

    def read(self, size: int = -1) -> bytes:
        try:
            data = self._file.stream.read(size)
        except EOFError as error:
            raise cut_off(self._file.name) from error
        self._position += len(data)
        self.last = (self.last + data[-4:])[-4:]
        return data

    def tell(self) -> int:
        return self._position
