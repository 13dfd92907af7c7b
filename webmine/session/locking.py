"""One writer at a time. The lock is SQLite's own, on an empty file, so the system frees it if the holder is killed."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from webmine.errors import WebmineError


@contextmanager
def writer_lock(session: Path) -> Iterator[None]:
    """Hold the right to write a session, or refuse at once."""
    path = Path(f"{session.resolve()}-lock")
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)) as holder:
        if not _take(holder, path):
            raise WebmineError(
                f"Another webmine command is writing to {session}. Wait for it or stop it; "
                "status, show and export work meanwhile."
            )
        try:
            yield
        finally:
            with suppress(OSError):  # Windows keeps a file that is open.
                path.unlink()


def _take(holder: sqlite3.Connection, path: Path) -> bool:
    try:
        opened = path.stat().st_ino
        holder.execute("PRAGMA journal_mode = OFF")
        holder.execute("BEGIN EXCLUSIVE")
        return path.stat().st_ino == opened  # A writer that has just left took its file along.
    except FileNotFoundError:
        return False
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            return False
        raise
