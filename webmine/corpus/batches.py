"""Documents on their way to a worker: a file of chunks for each shard, so that the corpus is never in memory."""

import marshal
from collections.abc import Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from webmine.errors import WebmineError
from webmine.records import Document
from webmine.text.scanner import encode

SHARD_BYTES = 100 << 20
MAX_LINE_CHARACTERS = 100_000_000
_CHUNK_CHARACTERS = 1 << 19


class Chunk(NamedTuple):
    texts: bytes  # as the scanner reads them
    labels: bytes  # two lines for each text: its title and its URL
    documents: int  # how many start here


def write_batches(documents: Iterable[Document], stem: Path, shard_bytes: int) -> Iterator[tuple[Path, int]]:
    """Yields each file when it is full, with its number of documents."""
    chunks = _chunks(documents, min(_CHUNK_CHARACTERS, shard_bytes))
    for number, first in zip(count(), chunks):
        path, started = stem.with_name(f"{stem.name}-{number}.batch"), 0
        with path.open("wb") as file:
            for chunk in chain([first], chunks):
                marshal.dump(tuple(chunk), file)
                started += chunk.documents
                if file.tell() >= shard_bytes:
                    break
        yield path, started


def read_batch(path: Path) -> Iterator[Chunk]:
    with path.open("rb") as file:
        while file.peek(1):
            yield Chunk(*marshal.load(file))


def _chunks(documents: Iterable[Document], characters: int) -> Iterator[Chunk]:
    texts: list[str] = []
    labels: list[str] = []
    size = started = 0
    for document in documents:
        started += 1
        for text in _pieces(document, characters):
            texts.append(text)
            labels += document.title, document.url
            size += len(text) + len(document.title) + len(document.url) + 1
            if size >= characters:
                yield _chunk(texts, labels, started)
                texts, labels, size, started = [], [], 0, 0
    if texts:
        yield _chunk(texts, labels, started)


def _chunk(texts: list[str], labels: list[str], documents: int) -> Chunk:
    return Chunk(encode(texts), encode(labels).replace(b"\n", b" ").replace(b"\0", b"\n"), documents)


def _pieces(document: Document, characters: int) -> Iterator[str]:
    """A long document, cut at line breaks."""
    text, start = document.text, 0
    while True:
        end = text.find("\n", start + characters) + 1 or len(text)
        if end - start > MAX_LINE_CHARACTERS:
            name = document.title or document.url or "A document"
            raise WebmineError(f"{name} has a line of more than {MAX_LINE_CHARACTERS:,} characters.")
        yield text[start:end]
        if (start := end) == len(text):
            return
