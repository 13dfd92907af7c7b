"""An input as a stream of bytes or of lines: decompressed, decoded and bounded."""

import codecs
import io
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, AnyStr

from webmine.errors import WebmineError
from webmine.readers.compression import COMPRESSED, DAMAGE, decompressed
from webmine.readers.options import ReadOptions, ReadReport

MAX_LINE = 64_000_000  # characters; bytes in JSONL
MAX_DOCUMENT = 64_000_000  # characters or bytes of what cannot be streamed: a page, a record, the text of a PDF


class Unreadable(WebmineError):
    """One input's content is at fault. A crawl or an archive of many pages skips such a page."""


@dataclass
class Input:
    """One open file, download or archived page."""

    name: str  # for messages
    stream: IO[bytes]  # decompressed
    head: bytes  # its first bytes, which `stream` still gives
    options: ReadOptions = field(default_factory=ReadOptions)
    report: ReadReport = field(default_factory=ReadReport)
    title: str = ""  # for documents that have none of their own
    url: str = ""
    charset: str | None = None  # as a server or the page itself declares it

    @property
    def encoding(self) -> str:
        return codecs.lookup(self.options.encoding or self.charset or "utf-8").name

    @property
    def opening(self) -> str:
        """The start of the text, good enough to tell its format."""
        return self.head.decode(self.encoding, "replace").lstrip("\ufeff \t\r\n")

    def lines(self) -> Iterator[str]:
        """Lines, each ending in LF whatever the file has."""
        text = io.TextIOWrapper(self.stream, self.encoding)
        try:
            for line in self._bounded(text.readline):
                if "\0" in line and 4 * line.count("\0") > len(line):  # UTF-16, or no text at all
                    raise self.undecodable()
                yield line.lstrip("\ufeff").replace("\0", " ")
        except UnicodeError as error:
            raise self.undecodable() from error
        finally:
            if not text.closed:
                text.detach()

    def utf8_lines(self) -> Iterator[bytes]:
        """Lines for a parser that takes UTF-8 and checks it."""
        return self._bounded(self.stream.readline) if self.encoding == "utf-8" else map(str.encode, self.lines())

    def text(self) -> str:
        """The whole input, which is one document."""
        text = io.StringIO()
        for line in self.lines():
            text.write(line)
            self.check_size(text.tell())
        return text.getvalue()

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The bytes in a real file, for formats that are read from the end."""
        if isinstance(getattr(self.stream, "raw", None), io.FileIO):
            yield self.stream
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(self.stream, copy)
            copy.seek(0)
            yield copy

    def check_size(self, size: int) -> None:
        if size > MAX_DOCUMENT:
            raise Unreadable(f"{self.name} holds a document of over {MAX_DOCUMENT:,} characters, the limit. Split it.")

    def undecodable(self) -> Unreadable:
        return Unreadable(
            f"{self.name} is not {self.encoding} text. Name its encoding with --encoding, such as cp1252 or utf-16."
        )

    def fault(self, line: int, cause: str) -> Unreadable:
        return Unreadable(f"{self.name}, line {line}: {cause}")

    def _bounded(self, readline: Callable[[int], AnyStr]) -> Iterator[AnyStr]:
        number = 0
        while line := readline(MAX_LINE + 1):
            number += 1
            if len(line) > MAX_LINE:
                raise self.fault(number, f"longer than {MAX_LINE:,} characters, the limit for a line.")
            yield line


@contextmanager
def open_path(path: str | Path, *, name: str = "", **details: Any) -> Iterator[Input]:
    """Open a file, or standard input for "-". The details are those of `Input`."""
    name = name or ("standard input" if str(path) == "-" else str(path))
    with ExitStack() as resources:
        try:
            raw = sys.stdin.buffer if str(path) == "-" else resources.enter_context(Path(path).open("rb", 1 << 16))
        except OSError as error:
            raise WebmineError(f"Cannot read {name}: {error.strerror}.") from error
        yield resources.enter_context(open_stream(raw, name=name, **details))


@contextmanager
def open_stream(stream: IO[bytes], *, name: str, **details: Any) -> Iterator[Input]:
    """Decompress a stream if its first bytes say so. Inside the block, a broken archive is an `Unreadable`."""
    try:
        head, stream = decompressed(stream, name)
        yield Input(name, stream, head, **details)
    except EOFError as error:
        raise cut_off(name) from error
    except DAMAGE as error:
        raise Unreadable(f"{name} is corrupt or cannot be read: {error}.") from error


def cut_off(name: str) -> Unreadable:
    return Unreadable(f"{name} is cut off: it ends before its data does. Fetch or copy it again.")


def suffix_of(name: str) -> str:
    """The extension that tells a file's format, under that of its compression."""
    path = Path(name.lower())
    suffix = Path(path.stem).suffix if path.suffix in COMPRESSED else path.suffix
    return suffix if re.fullmatch(r"\.\S*[a-z]\S*", suffix) else ""  # not the end of "notes.2024" or "Dr. Ito"
