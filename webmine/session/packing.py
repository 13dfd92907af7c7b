"""A query's snippets as they are stored: JSON columns, compressed as in an SQLite archive."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from sys import intern
from typing import Any

import orjson

from webmine.records import Snippet


@dataclass(frozen=True)
class Packed(Sequence[Snippet]):
    """Snippets that are unpacked only while they are read. A crawl needs no more of most answers than their length."""

    data: bytes
    rows: range

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, at: Any) -> Any:
        return Packed(self.data, self.rows[at]) if isinstance(at, slice) else list(self)[at]

    def __iter__(self) -> Iterator[Snippet]:
        columns = orjson.loads(self.data if self.data.startswith(b"[") else zlib.decompress(self.data))
        texts, titles, urls = (map(column.__getitem__, self.rows) for column in columns)
        fields = zip(texts, map(intern, titles), map(intern, urls), strict=True)
        return map(tuple.__new__, repeat(Snippet), fields)  # type: ignore[arg-type]  # thrice as fast as Snippet()


def pack(snippets: Sequence[Snippet]) -> tuple[int, Packed]:
    """Their size in bytes, and the packed snippets. What will not shrink stays as it is."""
    plain = orjson.dumps(list(zip(*snippets, strict=True)))
    return len(plain), Packed(min(plain, zlib.compress(plain, 1), key=len), range(len(snippets)))
