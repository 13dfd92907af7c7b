"""A session in figures. They come from running totals and indexes, so a large session answers quickly."""

import json
from collections.abc import Sequence
from typing import NamedTuple, get_args

from webmine.records import RELATIONS, Status
from webmine.session.file import Session


class SourceSummary(NamedTuple):
    name: str
    queries: int  # stored, failures included
    requests: int  # sent, retries included
    cache_hits: int  # queries that a stored answer served
    zeros: int
    failures: dict[str, int]  # by cause


class Summary(NamedTuple):
    source: str | None  # the one that the session remembers
    sources: list[SourceSummary]
    visited: int  # phrases
    waiting: int
    pairs: dict[Status, int]  # those with a relation, or pending
    bytes: int

    @property
    def queries(self) -> int:
        return sum(source.queries for source in self.sources)

    @property
    def failures(self) -> int:
        return sum(sum(source.failures.values()) for source in self.sources)

    @property
    def verified_per_thousand_queries(self) -> float | None:
        return 1000 * self.pairs["verified"] / self.queries if self.queries else None


def summarise(session: Session) -> Summary:
    with session.db.atomic():  # One moment's figures, also during a crawl.
        sources = session.db.execute("SELECT id, name, queries, requests, cache_hits, zeros FROM sources ORDER BY id")
        states = dict(session.db.execute("SELECT state = 'visited', count(*) FROM frontier GROUP BY 1"))
        return Summary(
            session.setting("source"),
            [SourceSummary._make([*row, _failures(session, id_)]) for id_, *row in sources.fetchall()],
            states.get(True, 0),
            states.get(False, 0),
            {status: count_pairs(session, status) for status in get_args(Status)},
            session.size(),
        )


def count_pairs(session: Session, status: Status) -> int:
    relations = [relation for relation in RELATIONS if relation != "unconfirmed" or status == "pending"]
    query = "SELECT count(*) FROM verdicts WHERE relation = ? AND status = ?"
    return sum(session.db.execute(query, [relation, status]).fetchone()[0] for relation in relations)


def count_verified_about(session: Session, phrases: Sequence[str]) -> int:
    """The verified pairs that hold one of these phrases."""
    query = """WITH given AS (SELECT value FROM json_each(?))
        SELECT count(*) FROM verdicts WHERE (phrase IN given OR alternative IN given) AND +status = 'verified'"""
    return session.db.execute(query, [json.dumps(phrases)]).fetchone()[0]


def _failures(session: Session, source_id: int) -> dict[str, int]:
    query = """SELECT error, count(*) FROM queries INDEXED BY failed_queries
        WHERE source = ? AND outcome = 'failed' GROUP BY error"""
    return dict(session.db.execute(query, [source_id]))
