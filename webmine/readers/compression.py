"""Streams that are decompressed as their first bytes say. A cut-off one raises EOFError, a corrupt one `DAMAGE`."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import IO, Any

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

COMPRESSED = (".gz", ".zst", ".zstd", ".bz2", ".xz")
DAMAGE = (OSError, zlib.error, lzma.LZMAError, zstd.ZstdError)
HEAD = 4096  # bytes from which a format is told
CHUNK = 1 << 18
LONG_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}  # as `zstd --long=31` writes
DECOMPRESSORS: dict[bytes, Callable[[], Any]] = {
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": partial(zstd.ZstdDecompressor, options=LONG_WINDOW),
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.BZ2Decompressor,
    rb"\xfd7zXZ\x00": lzma.LZMADecompressor,
}


def decompressed(stream: IO[bytes], name: str) -> tuple[bytes, IO[bytes]]:
    """The first bytes of the content, and a stream of all of it."""
    head, stream = _peek(stream)
    if head.startswith(b"\x1f\x8b"):
        return _peek(gzip.open(stream))  # type: ignore[arg-type]
    for signature, decompressor in DECOMPRESSORS.items():
        if re.match(signature, head):
            return _peek(_stream_of(_members(stream, decompressor)))
    if len(head) < 10 and name.lower().endswith(COMPRESSED):
        raise EOFError
    return head, stream


def _members(stream: IO[bytes], new_decompressor: Callable[[], Any]) -> Iterator[bytes]:
    """The content of archives joined end to end. `bz2.open` and `lzma.open` would end quietly at a damaged one."""
    data = b""
    while data := data or stream.read(CHUNK):
        if data := data.lstrip(b"\0"):  # padding
            member = new_decompressor()
            yield member.decompress(data, CHUNK)
            while not member.eof:
                data = stream.read(CHUNK) if member.needs_input else b""
                if member.needs_input and not data:
                    raise EOFError
                yield member.decompress(data, CHUNK)
            data = member.unused_data


def _peek(stream: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    head = stream.read(HEAD)
    if isinstance(getattr(stream, "raw", None), io.FileIO) and stream.seekable():
        stream.seek(-len(head), io.SEEK_CUR)
        return head, stream
    return head, _stream_of(chain([head], iter(partial(stream.read, CHUNK), b"")))


def _stream_of(chunks: Iterator[bytes]) -> IO[bytes]:
    return io.BufferedReader(_Chunks(filter(None, chunks)), CHUNK)


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._left = chunks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        left = self._left or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(left))
        buffer[:size], self._left = left[:size], left[size:]
        return size
