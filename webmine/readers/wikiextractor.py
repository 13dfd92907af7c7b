"""WikiExtractor's output, which looks like XML and is not."""

import html
import re
from collections.abc import Iterator

from webmine.readers.streams import Input
from webmine.records import Document

START = re.compile(r'<doc id="[^"]*"(?P<attributes>.*?) title="(?P<title>.*)">')
URL = re.compile(r' url="([^"]*)"')
ENTITY = re.compile(r"&#?\w+;")


def unescape(text: str) -> str:
    """Resolve entities, once. Only whole ones count: "&copy=1" stays as it is."""
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def read_wikiextractor(file: Input) -> Iterator[Document]:
    lines = enumerate(map(str.strip, file.lines()), 1)
    for number, line in lines:
        if not line:
            continue
        if not (start := START.fullmatch(line)):
            raise file.fault(number, 'expected the start of a WikiExtractor document, <doc id="..." title="...">.')
        title, url = unescape(start["title"]), URL.search(start["attributes"])
        paragraphs = _paragraphs(file, lines, number)
        if paragraphs[:1] == [title]:
            del paragraphs[0]
        yield Document("\n".join(paragraphs), title, url[1] if url else file.url)


def _paragraphs(file: Input, lines: Iterator[tuple[int, str]], start: int) -> list[str]:
    paragraphs: list[str] = []
    size = 0
    for _, line in lines:
        if line == "</doc>":
            return paragraphs
        if START.fullmatch(line):
            break
        if line:
            paragraphs.append(unescape(line))
            file.check_size(size := size + len(line))
    raise file.fault(start, "this document is cut off: it has no </doc>.")
