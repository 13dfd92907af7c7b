"""One source's stored answers. Zero, failed and never asked stay distinct."""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from time import time
from typing import NamedTuple, Self

import orjson

from webmine.records import Snippet
from webmine.session.file import Session
from webmine.sources.base import Answer, Capabilities, Source


class Totals(NamedTuple):
    """What a session has spent, over all its sources."""

    queries: int
    requests: int


def totals(session: Session) -> Totals:
    return Totals(*map(int, session.db.execute("SELECT total(queries), total(requests) FROM sources").fetchone()))


class Answers:
    """What one source has said, by phrase and snippet limit."""

    def __init__(self, session: Session, source_id: int) -> None:
        self.session, self.id = session, source_id
        query = "SELECT name, capabilities FROM sources WHERE id = ?"
        self.name, capabilities = session.db.execute(query, [source_id]).fetchone()
        self.capabilities = Capabilities(**json.loads(capabilities))

    @classmethod
    def all(cls, session: Session) -> list[Self]:
        """Every source that the session has used, the earliest first."""
        return [cls(session, id_) for (id_,) in session.db.execute("SELECT id FROM sources ORDER BY id").fetchall()]

    @classmethod
    def of(cls, session: Session, source: Source) -> Self:
        """Register a source. A moved index keeps its answers; one whose text has changed loses them."""
        db, fingerprint = session.db, source.fingerprint
        with db.atomic():
            db.execute(
                "UPDATE OR IGNORE sources SET name = ?1 WHERE fingerprint = ?2 AND ?2 != ''", [source.name, fingerprint]
            )
            ((id_, known),) = db.execute(
                """INSERT INTO sources (name, fingerprint, capabilities) VALUES (?, ?, ?)
                ON CONFLICT (name) DO UPDATE SET capabilities = excluded.capabilities RETURNING id, fingerprint""",
                [source.name, fingerprint, json.dumps(asdict(source.capabilities))],
            ).fetchall()
            if fingerprint and fingerprint != known:
                _forget(session, id_)
                db.execute("UPDATE sources SET fingerprint = ? WHERE id = ?", [fingerprint, id_])
        return cls(session, id_)

    def get(self, phrases: Iterable[str], limit: int) -> dict[str, Answer]:
        """The stored answers among these, failures included."""
        rows = self.session.db.execute(
            """SELECT phrase, outcome, count, error, permanent, data FROM json_each(?) AS wanted
            CROSS JOIN queries ON source = ? AND phrase = wanted.value AND snippet_limit = ?
            LEFT JOIN snippets ON snippets.query = queries.id""",
            [orjson.dumps(list(phrases)).decode(), self.id, limit],
        )
        return {
            phrase: Answer(outcome, count, _unpack(data) if data else (), error, permanent=bool(permanent))
            for phrase, outcome, count, error, permanent, data in rows
        }

    def put(self, answers: Mapping[str, Answer], limit: int, *, requests: int = 0, cache_hits: int = 0) -> None:
        """Store answers, and what they cost, in one transaction. They may replace failures, and nothing else."""
        packed = {phrase: _pack(answer.snippets) for phrase, answer in answers.items() if answer.snippets}
        execute, now, added, zeros = self.session.db.conn.execute, int(time()), 0, 0
        with self.session.db.atomic():
            for phrase, answer in answers.items():
                key = (self.id, phrase, limit)
                added += (
                    1
                    - execute(
                        "DELETE FROM queries WHERE source = ? AND phrase = ? AND snippet_limit = ? AND outcome = 'failed'",
                        key,
                    ).rowcount
                )
                zeros += answer.count == 0 and answer.outcome != "at_least"
                query = execute(
                    "INSERT INTO queries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    (*key, answer.outcome, answer.count, len(answer.snippets), answer.error, answer.permanent, now),
                ).lastrowid
                if phrase in packed:
                    execute("INSERT INTO snippets VALUES (?, ?, ?)", (query, *packed[phrase]))
            execute(
                """UPDATE sources SET queries = queries + ?, zeros = zeros + ?, requests = requests + ?,
                cache_hits = cache_hits + ? WHERE id = ?""",
                (added, zeros, requests, cache_hits, self.id),
            )

    def __iter__(self) -> Iterator[tuple[str, Answer]]:
        """Every phrase that was answered, with its answer, in an order that does not depend on when they came."""
        rows = self.session.db.execute(
            """SELECT phrase, outcome, count, data FROM queries LEFT JOIN snippets ON snippets.query = queries.id
            WHERE source = ? AND outcome != 'failed' ORDER BY phrase, snippet_limit""",
            [self.id],
        )
        for phrase, outcome, count, data in rows:
            yield phrase, Answer(outcome, count, _unpack(data) if data else ())

    def failed(self) -> list[tuple[str, int]]:
        """The phrase and snippet limit of each failure that is worth asking again."""
        query = """SELECT phrase, snippet_limit FROM queries INDEXED BY failed_queries
            WHERE source = ? AND outcome = 'failed' AND NOT permanent"""
        return sorted(self.session.db.execute(query, [self.id]))

    def any_answered(self) -> bool:
        query = "SELECT 1 FROM queries WHERE source = ? AND outcome != 'failed' LIMIT 1"
        return self.session.db.execute(query, [self.id]).fetchone() is not None


def _forget(session: Session, source_id: int) -> None:
    """Drop what a source said of a text that has since changed, and send its crawl back to the seeds."""
    for statement in (
        "DELETE FROM snippets WHERE query IN (SELECT id FROM queries WHERE source = ?)",
        "DELETE FROM queries WHERE source = ?",
        "DELETE FROM waves WHERE source = ?",
        "DELETE FROM frontier WHERE source = ? AND depth > 0",
        "UPDATE frontier SET state = 'waiting', wave = NULL, effort = NULL, templates = NULL WHERE source = ?",
        "UPDATE sources SET queries = 0, zeros = 0 WHERE id = ?",
    ):
        session.db.execute(statement, [source_id])


def _pack(snippets: Iterable[Snippet]) -> tuple[int, bytes]:
    """Columns compress better than rows. As in an SQLite archive, what will not shrink stays as it is."""
    plain = orjson.dumps(list(zip(*snippets, strict=True)))
    return len(plain), min(plain, zlib.compress(plain, 1), key=len)


def _unpack(data: bytes) -> list[Snippet]:
    return list(map(Snippet, *orjson.loads(data if data.startswith(b"[") else zlib.decompress(data))))
