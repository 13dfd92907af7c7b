"""The phrases that a crawl has visited and those it means to, for one source."""

import json
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Literal, NamedTuple

from webmine.session.answers import Answers, totals

State = Literal["waiting", "planned", "visited", "failed"]

SEED_PRIORITY = 1.0  # every other phrase's is lower
SPREAD = 5  # A phrase waits while one with so many times its priority may still lead to better ones.


class Stop(NamedTuple):
    """A phrase on the crawl's way."""

    phrase: str
    depth: int  # steps from a seed
    priority: float


class Visited(NamedTuple):
    """A visit that was at least begun."""

    phrase: str
    state: State
    effort: int
    templates: str
    queries: list[int]


class Frontier:
    """Callers group these changes into transactions."""

    def __init__(self, answers: Answers) -> None:
        self._session, self._source = answers.session, answers.id
        self._db = answers.session.db

    def seeds(self) -> list[str]:
        query = "SELECT phrase FROM frontier WHERE source = ? AND priority = ? AND state IN (?, ?, ?, ?) ORDER BY 1"
        states = ("waiting", "planned", "visited", "failed")  # Naming them all lets SQLite use the index.
        return [phrase for (phrase,) in self._db.execute(query, [self._source, SEED_PRIORITY, *states])]

    def add_seeds(self, seeds: Iterable[str]) -> None:
        """New seeds go ahead of what was already planned."""
        if new := sorted(set(seeds) - set(self.seeds())):
            self.add(Stop(seed, 0, SEED_PRIORITY) for seed in new)
            self._requeue("state = 'planned'")

    def add(self, stops: Iterable[Stop]) -> None:
        """A phrase that is reached in several ways keeps its best priority."""
        self._db.conn.executemany(
            """INSERT INTO frontier (source, phrase, depth, priority) VALUES (?, ?, ?, ?) ON CONFLICT DO
            UPDATE SET depth = excluded.depth, priority = excluded.priority WHERE excluded.priority > priority""",
            [(self._source, *stop) for stop in stops],
        )

    def reopen(self, effort: int, templates: str) -> None:
        """Visit again where queries failed, in the same waves, and where a visit would now ask more than it did."""
        self._db.execute("UPDATE frontier SET state = 'planned' WHERE source = ? AND state = 'failed'", [self._source])
        if self._requeue("state IN ('planned', 'visited') AND (effort < ? OR templates != ?)", effort, templates):
            self._requeue("state = 'planned'")

    def plan(
        self, waves: int, size: Callable[[int, int], int], effort: int, templates: str
    ) -> dict[int, tuple[int, list[Stop]]]:
        """Make up waves of the best waiting phrases until there are enough. Gives each one's effort and phrases.

        A wave's `size` follows from its number and the depth of its best phrase.
        """
        waiting = """FROM frontier WHERE source = ? AND state = 'waiting' AND priority >= ?
            ORDER BY priority DESC, phrase LIMIT ?"""
        while len(planned := self._planned()) < waves:
            best = self._db.execute(f"SELECT priority, depth {waiting}", [self._source, 0, 1]).fetchone()
            ahead = [stop.priority for _, stops in planned.values() for stop in stops]
            if not best or best[0] < (least := max([best[0], *ahead]) / SPREAD):
                break
            number = self._db.execute(
                "SELECT coalesce(max(wave), 0) + 1 FROM frontier WHERE source = ? AND wave IS NOT NULL", [self._source]
            ).fetchone()[0]
            self._db.execute(
                f"""UPDATE frontier SET state = 'planned', wave = ?, effort = ?, templates = ?
                WHERE rowid IN (SELECT rowid {waiting})""",
                [number, effort, templates, self._source, least, size(number, best[1])],
            )
        return planned

    def record(self, phrase: str, state: State, queries: Sequence[int]) -> None:
        """Until a visit ends, it also keeps the queries of an earlier one."""
        if state == "planned":
            query = "SELECT coalesce(queries, '[]') FROM frontier WHERE source = ? AND phrase = ?"
            (earlier,) = self._db.execute(query, [self._source, phrase]).fetchone()
            queries = list(dict.fromkeys([*json.loads(earlier), *queries]))
        self._db.execute(
            "UPDATE frontier SET state = ?, queries = ? WHERE source = ? AND phrase = ?",
            [state, json.dumps(queries, separators=(",", ":")), self._source, phrase],
        )

    def log_wave(self, visited: int, verified: int) -> None:
        """Add a row to the crawl's history, given the visits that a wave added and the session's verified pairs."""
        before = self._db.execute("SELECT visited FROM waves ORDER BY id DESC LIMIT 1").fetchone() or (0,)
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        self._db.execute(
            "INSERT INTO waves VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            [self._source, now, before[0] + visited, *totals(self._session), verified],
        )

    def visits(self) -> list[Visited]:
        """In the order in which they were planned."""
        rows = self._db.execute(
            """SELECT phrase, state, effort, templates, queries FROM frontier
            WHERE source = ? AND wave IS NOT NULL AND queries IS NOT NULL ORDER BY wave, phrase""",
            [self._source],
        )
        return [Visited._make([*row, json.loads(queries)]) for *row, queries in rows]

    def _planned(self) -> dict[int, tuple[int, list[Stop]]]:
        rows = self._db.execute(
            """SELECT wave, effort, phrase, depth, priority FROM frontier INDEXED BY frontier_by_state
            WHERE source = ? AND state = 'planned' ORDER BY wave, phrase""",
            [self._source],
        )
        waves = groupby(rows, key=lambda row: row[:2])
        return {number: (effort, [Stop(*row[2:]) for row in wave]) for (number, effort), wave in waves}

    def _requeue(self, condition: str, *values: object) -> int:
        return self._db.execute(
            f"UPDATE frontier SET state = 'waiting' WHERE source = ? AND {condition}", [self._source, *values]
        ).rowcount
