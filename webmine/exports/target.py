"""Writing a file so that it is whole or untouched."""

import gzip
import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TextIO
from uuid import uuid4

from webmine.errors import WebmineError

SQLITE_MAGIC = b"SQLite format 3\0"


@contextmanager
def open_target(path: Path, session: Path, encoding: str) -> Iterator[TextIO]:
    """A text stream that replaces `path` when the block ends well. A name that ends in .gz is compressed."""
    try:
        _check(path, session)
        with _replacing(path) as raw:
            compress = path.suffix.lower() == ".gz"
            stream = gzip.GzipFile("", "wb", 6, raw, mtime=0) if compress else raw
            with io.TextIOWrapper(stream, encoding, newline="") as text:
                yield text
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WebmineError(f"Cannot write {path}: {error.strerror}.") from error


def _check(path: Path, session: Path) -> None:
    own = (f"{session.resolve()}{ending}" for ending in ("", "-wal", "-shm", "-journal", "-lock"))
    if str(path.resolve()) in own or (path.exists() and path.samefile(session)):
        raise WebmineError(f"{path} is the session itself, or part of it. Export to another file.")
    if path.is_file() and os.access(path, os.R_OK):
        with path.open("rb") as file:
            if file.read(len(SQLITE_MAGIC)) == SQLITE_MAGIC:
                raise WebmineError(f"{path} is a database, which an export will not replace. Export to another file.")


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    if (path.exists() and not path.is_file()) or path.parent in (Path("/dev"), Path("/dev/fd")):
        with path.open("ab") as stream:  # a pipe or a device
            yield stream
        return
    target = path.resolve()  # A link stays a link.
    draft = target.with_name(f".webmine-{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as owner, open(owner.fileno(), "wb", closefd=False) as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.close()
            os.fsync(owner.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
