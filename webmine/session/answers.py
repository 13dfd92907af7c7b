"""One source's stored answers. Zero, failed and never asked stay distinct."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from time import time
from typing import NamedTuple, Self

import orjson

from webmine.session.file import Session
from webmine.session.packing import Packed, pack
from webmine.sources.base import Answer, Capabilities, Outcome, Source

ANSWER = "phrase, outcome, count, error, permanent, snippets, data"
WANTED = "FROM json_each(?) AS wanted CROSS JOIN queries ON source = ? AND phrase = wanted.value AND snippet_limit = ?"


class Query(NamedTuple):
    phrase: str
    limit: int  # of snippets; 0 for a count alone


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
        query = "SELECT name, fingerprint, capabilities FROM sources WHERE id = ?"
        self.name, self.fingerprint, capabilities = session.db.execute(query, [source_id]).fetchone()
        self.capabilities = Capabilities(**json.loads(capabilities))

    @classmethod
    def all(cls, session: Session) -> list[Self]:
        """Every source that the session has used, the earliest first."""
        return [cls(session, id_) for (id_,) in session.db.execute("SELECT id FROM sources ORDER BY id").fetchall()]

    @classmethod
    def of(cls, session: Session, source: Source) -> Self:
        """Register a source. A moved index keeps its answers; one whose text has changed loses them.

        A service that cannot give its fingerprint just now is taken to be as it was.
        """
        db, fingerprint = session.db, source.fingerprint
        with db.atomic():
            db.execute(
                "UPDATE OR IGNORE sources SET name = ?1 WHERE fingerprint = ?2 AND ?2 != ''", [source.name, fingerprint]
            )
            ((id_, known),) = db.execute(
                """INSERT INTO sources (name, fingerprint, capabilities) VALUES (?1, ?2, ?3) ON CONFLICT (name)
                DO UPDATE SET capabilities = iif(?2 = '' AND fingerprint != '', capabilities, ?3)
                RETURNING id, fingerprint""",
                [source.name, fingerprint, json.dumps(asdict(source.capabilities))],
            ).fetchall()
            if fingerprint and fingerprint != known:
                _forget(session, id_)
                db.execute("UPDATE sources SET fingerprint = ? WHERE id = ?", [fingerprint, id_])
        return cls(session, id_)

    def get(self, phrases: Iterable[str], limit: int) -> dict[str, Answer]:
        """The stored answers among these, failures included."""
        rows = self.session.db.execute(
            f"SELECT {ANSWER} {WANTED} LEFT JOIN snippets ON snippets.query = queries.id",
            [_json(phrases), self.id, limit],
        )
        return {phrase: _answer(*row) for phrase, *row in rows}

    def put(
        self, answers: Mapping[str, Answer], limit: int, *, requests: int = 0, cache_hits: int = 0
    ) -> dict[str, Answer]:
        """Store answers, and what they cost, in one transaction. They may replace failures, and nothing else.

        Gives the answers with their snippets packed.
        """
        packed = {phrase: pack(answer.snippets) for phrase, answer in answers.items() if answer.snippets}
        zeros = sum(answer.count == 0 and answer.outcome != "at_least" for answer in answers.values())
        execute, now = self.session.db.conn.execute, int(time())
        with self.session.db.atomic():
            execute("UPDATE sources SET requests = requests + ? WHERE id = ?", (requests, self.id))
            retried = dict(execute(f"SELECT phrase, queries.id {WANTED}", (_json(answers), self.id, limit)))
            for phrase, answer in answers.items():
                said = (answer.outcome, answer.count, len(answer.snippets), answer.error, answer.permanent)
                row = (retried.get(phrase), self.id, phrase, limit, *said, now)
                query = execute("INSERT OR REPLACE INTO queries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
                if phrase in packed:
                    size, snippets = packed[phrase]
                    execute("INSERT INTO snippets VALUES (?, ?, ?)", (query, size, snippets.data))
            execute(
                "UPDATE sources SET queries = queries + ?, zeros = zeros + ?, cache_hits = cache_hits + ? WHERE id = ?",
                (len(answers) - len(retried), zeros, cache_hits, self.id),
            )
        return {**answers, **{phrase: answers[phrase]._replace(snippets=new) for phrase, (_, new) in packed.items()}}

    def ids(self, queries: Iterable[Query]) -> list[int]:
        """The row numbers of those queries that were asked."""
        rows = self.session.db.execute(
            """SELECT queries.id FROM json_each(?) AS wanted CROSS JOIN queries ON source = ?
            AND phrase = json_extract(wanted.value, '$[0]') AND snippet_limit = json_extract(wanted.value, '$[1]')""",
            [_json(map(tuple, queries)), self.id],
        )
        return [id_ for (id_,) in rows]

    def read(self, ids: Iterable[int]) -> Iterator[tuple[Query, Answer]]:
        """The queries with these row numbers, in the order given, and their answers."""
        rows = self.session.db.execute(
            f"""SELECT snippet_limit, {ANSWER} FROM json_each(?) AS wanted
            CROSS JOIN queries ON queries.id = wanted.value LEFT JOIN snippets ON snippets.query = queries.id""",
            [_json(ids)],
        )
        return ((Query(phrase, limit), _answer(*row)) for limit, phrase, *row in rows)

    def snippets_in(self, ids: Iterable[int]) -> int:
        query = "SELECT total(snippets) FROM json_each(?) AS wanted CROSS JOIN queries ON queries.id = wanted.value"
        return int(self.session.db.execute(query, [_json(ids)]).fetchone()[0])

    def without_hits(self, phrases: Iterable[str]) -> list[str]:
        """Those of the phrases for which the source found nothing."""
        query = """SELECT DISTINCT phrase FROM json_each(?) AS wanted
            CROSS JOIN queries ON source = ? AND phrase = wanted.value AND count = 0"""
        return [phrase for (phrase,) in self.session.db.execute(query, [_json(phrases), self.id])]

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
        "UPDATE frontier SET state = 'waiting', wave = NULL, queries = NULL WHERE source = ?",
        "UPDATE sources SET queries = 0, zeros = 0 WHERE id = ?",
    ):
        session.db.execute(statement, [source_id])


def _json(values: Iterable[object]) -> str:
    return orjson.dumps(list(values)).decode()


def _answer(outcome: Outcome, count: int | None, error: str, permanent: int, snippets: int, data: bytes) -> Answer:
    return Answer(outcome, count, Packed(data, range(snippets)) if snippets else (), error, permanent=bool(permanent))
