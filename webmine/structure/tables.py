"""Rows for the session's tables of structure, and how they replace the old."""

from collections.abc import Callable, Iterable

import numpy as np

from webmine.session import Session
from webmine.session.evidence import StoredEvidence

Quote = Callable[[np.ndarray, np.ndarray], list[int | None]]  # sentences, and a term in each -> ids in `quotes`
Tables = dict[str, list[tuple]]


def is_outdone(stored: StoredEvidence) -> bool:
    """Whether this is a crawl's Evidence in a session that has a whole text's, whose structure is then kept."""
    best = StoredEvidence.best(stored.session)
    return best is not None and best.origin != stored.origin


def replace_rows(session: Session, emptied: Iterable[str], tables: Tables) -> None:
    """In one transaction. Of two rows with one key, the first is kept."""
    with session.db.atomic():
        for table in emptied:
            session.db.execute(f"DELETE FROM {table}")
        for table, rows in tables.items():
            if rows:
                marks = ", ".join("?" * len(rows[0]))
                session.db.conn.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", rows)
