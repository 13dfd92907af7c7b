"""Opening a session file safely, and the settings and quotes that every part of it shares."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from hashlib import blake2b
from pathlib import Path
from typing import Any, Self

from sqlite_utils import Database

from webmine.errors import WebmineError
from webmine.records import Snippet
from webmine.session.locking import writer_lock
from webmine.session.schema import APPLICATION_ID, FORMAT_VERSION, migrate

BUSY_SECONDS = 60  # how long to wait for another connection's transaction
BULK_PAGE_BYTES = 1 << 15

KEPT = "What was stored before is kept."
FAULTS = {
    sqlite3.SQLITE_NOTADB: "{path} is not a webmine session: it is not an SQLite database.",
    sqlite3.SQLITE_CORRUPT: "{path} is corrupt: {error}. Restore a copy, or try `.recover` in sqlite3.",
    sqlite3.SQLITE_FULL: "The disk is full, so {path} cannot grow. Make room and run the command again. " + KEPT,
    sqlite3.SQLITE_IOERR: "{path} could not be read or written: {error}. The disk may be full or failing. " + KEPT,
    sqlite3.SQLITE_READONLY: "{path} is read-only.",
    sqlite3.SQLITE_CANTOPEN: "{path} cannot be opened. Check the permissions on it and on its folder.",
    sqlite3.SQLITE_BUSY: "{path} is held by another program's transaction. Try again when that has ended.",
}


class Session:
    """An open session. Inside its `with` block, SQLite's errors come out as `WebmineError`.

    `write` takes the one writer's lock, and `create` also makes the file if there is none. Without them a session can
    be read during a crawl, and still takes a reviewer's decisions. One thread at a time may use it.
    `bulk` gives a new file large pages, which halve the time to store Evidence but would slow a crawl's small writes.
    """

    def __init__(self, path: str | Path, *, write: bool = False, create: bool = False, bulk: bool = False) -> None:
        self.path = Path(path)
        self._resources = ExitStack()
        try:
            self._open(write or create, create, bulk)
        except BaseException as error:
            self.__exit__(type(error), error, None)
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.close()
        if isinstance(error, sqlite3.DatabaseError):
            message = FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "{path} cannot be used: {error}.")
            raise WebmineError(message.format(path=self.path, error=error)) from error

    def close(self) -> None:
        self._resources.close()

    @contextmanager
    def editing(self) -> Iterator[None]:
        """A transaction that reads and then writes. It waits for other writers first, as SQLite won't after a read."""
        with self.db.atomic():
            self.db.execute("DELETE FROM settings WHERE name = ''")  # Writing nothing takes the lock.
            yield

    def setting(self, name: str, default: Any = None) -> Any:
        row = self.db.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else default

    def set(self, name: str, value: object) -> None:
        """Remember any value that JSON can hold."""
        self.db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])

    def add_quotes(self, snippets: Iterable[Snippet]) -> list[int]:
        """Store snippets and give their ids, in order. A repeated text keeps the title and URL that it first had."""
        rows = [(quote_id(snippet.text), *snippet) for snippet in snippets]
        with self.db.atomic():
            in_order = sorted(rows, key=lambda row: row[0])  # A B-tree fills faster so.
            self.db.conn.executemany("INSERT OR IGNORE INTO quotes VALUES (?, ?, ?, ?)", in_order)
        return [row[0] for row in rows]

    def quotes(self, ids: Iterable[int]) -> list[Snippet]:
        """The stored snippets with these ids, in order."""
        rows = self.db.execute(
            "SELECT text, title, url FROM json_each(?) AS wanted CROSS JOIN quotes ON quotes.id = wanted.value",
            [json.dumps([int(quote) for quote in ids])],
        )
        return [Snippet(*row) for row in rows]

    def size(self) -> int:
        """The bytes that the session takes once it is closed."""
        return self._pragma("page_count") * self._pragma("page_size")

    def _open(self, write: bool, create: bool, bulk: bool) -> None:
        if self.path.is_dir():
            raise WebmineError(f"{self.path} is a folder, not a webmine session.")
        if not self.path.exists() and not create:
            raise WebmineError(f"There is no session at {self.path}. Make one with `webmine mine` or `webmine crawl`.")
        if not self.path.parent.is_dir():
            raise WebmineError(f"Cannot create {self.path}: there is no folder {self.path.parent}.")
        if write:
            self._resources.enter_context(writer_lock(self.path))
        connection = sqlite3.connect(
            self._address(write, create), uri=True, timeout=BUSY_SECONDS, check_same_thread=False
        )
        self._resources.callback(connection.close)
        self.db = Database(connection, execute_plugins=False)
        version = self._version(create)
        if bulk and not version:
            self.db.execute(f"PRAGMA page_size = {BULK_PAGE_BYTES}")
        if write:
            self.db.execute("PRAGMA journal_mode = WAL")
            self.db.execute("PRAGMA synchronous = NORMAL")  # With WAL, a power cut cannot corrupt the file.
            self.db.execute(f"PRAGMA journal_size_limit = {64 << 20}")
        if version < FORMAT_VERSION:
            migrate(self.db)

    def _address(self, write: bool, create: bool) -> str:
        """A reader makes files beside the session. Where it may not, and nobody is writing, it does without them."""
        path = self.path.resolve()
        writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
        frozen = not (write or writable or Path(f"{path}-wal").exists())
        return path.as_uri() + ("?immutable=1" if frozen else "?mode=rwc" if create else "?mode=rw")

    def _version(self, create: bool) -> int:
        """The file's format, or 0 for a blank file that may become a session. Anything else is refused untouched."""
        if self._pragma("application_id") != APPLICATION_ID:
            if self._pragma("application_id") or self.db.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise WebmineError(f"{self.path} is not a webmine session: it is some other SQLite database.")
            if not create:
                raise WebmineError(f"{self.path} is not a webmine session: it is empty.")
            return 0
        version = self._pragma("user_version")
        if version > FORMAT_VERSION:
            raise WebmineError(
                f"{self.path} is from a newer version of webmine (format {version}; this one reads up to "
                f"{FORMAT_VERSION}). Upgrade webmine to open it."
            )
        return version

    def _pragma(self, name: str) -> int:
        return self.db.execute(f"PRAGMA {name}").fetchone()[0]


def quote_id(text: str) -> int:
    """A 63-bit hash of a quote's text."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) >> 1
