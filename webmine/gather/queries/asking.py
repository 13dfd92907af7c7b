"""Asking a source through a session: nothing twice, everything stored, within a budget, through any outage."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from math import inf
from pathlib import Path
from time import monotonic

from webmine.errors import SourceRefused
from webmine.gather.queries.budget import Budget
from webmine.net.replies import BUDGET_SPENT
from webmine.progress import Progress, silent
from webmine.session import Session
from webmine.session.answers import Answers, totals
from webmine.sources import open_source
from webmine.sources.base import Answer, Source
from webmine.sources.options import SourceOptions

STRIKES = 3  # times that a query may fail while the source is up, before it is left for the next run
PROBE = "water"  # asked, and not stored, to learn whether the source is up
LONGEST_PAUSE = 300  # seconds between probes


class Asker:
    """Serves stored answers and asks the source for the rest. With no source it only serves, as in a replay.

    Once a budget is spent or the source refuses, `stopped` says why, and `faulty` whether the source is to blame.
    A `patient` asker waits for a source that is down, unless that has never answered; any other stops.
    """

    def __init__(
        self,
        answers: Answers,
        source: Source | None = None,
        budget: Budget | None = None,
        *,
        patient: bool = False,
        pause: float = 1,
        progress: Progress = silent,
    ) -> None:
        self.answers, self.capabilities = answers, answers.capabilities
        self.budget = budget or Budget()
        self.stopped, self.faulty = "", False
        self.lacking: dict[str, None] = {}  # the phrases that went unasked, in order
        self.queries = totals(answers.session).queries  # the session's total, with those under way
        self._source, self._patient, self._pause, self._progress = source, patient, pause, progress
        self._deadline = inf if self.budget.seconds is None else monotonic() + self.budget.seconds
        self._slots = asyncio.Semaphore(source.capabilities.concurrency if source else 1)
        self._probing = asyncio.Lock()
        self._under_way: dict[tuple[str, int], asyncio.Task[dict[str, Answer]]] = {}
        self._last_success = -inf
        self._cache_hits = 0  # not yet stored

    @property
    def room(self) -> float:
        """How many more queries the budget allows."""
        return inf if self.budget.queries is None else self.budget.queries - self.queries

    @property
    def requests_left(self) -> float:
        return inf if self.budget.requests is None else self.budget.requests - totals(self.answers.session).requests

    async def ask(self, phrases: Sequence[str], limit: int) -> list[Answer | None]:
        """An answer a phrase, in order, with up to `limit` snippets; None if it was never asked.

        Where the budget of queries runs out, the earlier phrases are the ones asked.
        """
        limit = min(limit, self.capabilities.snippets)
        known = self.answers.get(dict.fromkeys(phrases), limit)
        wanted = [phrase for phrase in dict.fromkeys(phrases) if phrase not in known or is_transient(known[phrase])]
        self._cache_hits += len(set(phrases)) - len(wanted)
        if self._source:
            self._start(self._source, self._admit(wanted, known, limit), limit)
        if tasks := {task for phrase in wanted if (task := self._under_way.get((phrase, limit)))}:
            await asyncio.wait(tasks)
            for task in tasks:
                known |= task.result()
        self.lacking |= dict.fromkeys(phrase for phrase in wanted if phrase not in known)
        return [known.get(phrase) for phrase in phrases]

    async def close(self) -> None:
        """Abandon what is under way."""
        tasks = set(self._under_way.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        if self._source and self._cache_hits:
            self._store({}, 0, 0)

    def _admit(self, phrases: Iterable[str], failed: dict[str, Answer], limit: int) -> list[str]:
        admitted = []
        for phrase in phrases:
            if (phrase, limit) in self._under_way:
                continue
            if phrase not in failed and self.room <= 0:
                self._stop("the budget of queries is spent")
                continue
            self.queries += phrase not in failed
            admitted.append(phrase)
        return admitted

    def _start(self, source: Source, phrases: list[str], limit: int) -> None:
        for start in range(0, len(phrases), source.capabilities.batch):
            batch = phrases[start : start + source.capabilities.batch]
            task = asyncio.create_task(self._fetch(source, batch, limit))
            task.add_done_callback(lambda done: done.cancelled() or done.exception())  # `ask` raises it, once.
            self._under_way.update({(phrase, limit): task for phrase in batch})

    async def _fetch(self, source: Source, batch: list[str], limit: int) -> dict[str, Answer]:
        found: dict[str, Answer] = {}
        phrases = batch
        try:
            for strike in range(1, STRIKES + 1):
                async with self._slots:
                    async with self._probing:  # Nothing sets out during an outage.
                        began = monotonic()
                    found |= await self._call(source, phrases, limit)
                    phrases = [phrase for phrase in phrases if is_transient(found.get(phrase))]
                    if not phrases or strike == STRIKES or not await self._is_up(source, began):
                        break
            return found
        finally:
            for phrase in batch:
                del self._under_way[phrase, limit]

    async def _call(self, source: Source, phrases: list[str], limit: int, *, keep: bool = True) -> dict[str, Answer]:
        """One call to the source. What the budget left unsent has no answer."""
        if not self._may_send():
            return {}
        try:
            answers = await (source.search(phrases, limit) if limit else source.count(phrases))
        except SourceRefused as refusal:
            answers = getattr(refusal, "answers", ())
            self._stop(str(refusal), faulty=True)
        sent = {
            phrase: answer for phrase, answer in zip(phrases, answers, strict=False) if answer.error != BUDGET_SPENT
        }
        if len(sent) < len(answers):
            self._stop("the budget of requests is spent")
        if any(answer.outcome != "failed" for answer in answers):
            self._last_success = monotonic()
        return sent | self._store(sent if keep else {}, limit, sum(answer.requests for answer in answers))

    async def _is_up(self, source: Source, since: float) -> bool:
        """Whether the source has answered anything since a call that failed. If not, probe until it does."""
        async with self._probing:
            pause = self._pause
            while self._last_success < since and self._may_send():
                probe = (await self._call(source, [PROBE], 0, keep=False)).get(PROBE)
                if probe is None or probe.outcome != "failed":
                    continue
                if not (self._patient and self.answers.any_answered()):
                    self._stop(f"{source.name} does not answer: {probe.error}", faulty=True)
                    break
                self._progress(f"paused until the source answers ({probe.error})", 0, None)
                await asyncio.sleep(min(pause, self._deadline - monotonic()))
                pause = min(2 * pause, LONGEST_PAUSE)
        return self._may_send()

    def _may_send(self) -> bool:
        """Queries that were admitted are still sent when that budget is spent. Any other limit holds at once."""
        if monotonic() >= self._deadline:
            self._stop("the time is up")
        elif self.budget.megabytes is not None and self.answers.session.size() >= self.budget.megabytes * 1e6:
            self._stop("the budget of disk space is spent")
        else:
            return not self.faulty
        return False

    def _stop(self, reason: str, *, faulty: bool = False) -> None:
        if not self.stopped or (faulty and not self.faulty):
            self.stopped, self.faulty = reason, faulty

    def _store(self, answers: dict[str, Answer], limit: int, requests: int) -> dict[str, Answer]:
        cache_hits, self._cache_hits = self._cache_hits, 0
        return self.answers.put(answers, limit, requests=requests, cache_hits=cache_hits)


def is_transient(answer: Answer | None) -> bool:
    """Whether a query failed in a way that asking again may cure."""
    return answer is not None and answer.outcome == "failed" and not answer.permanent


@asynccontextmanager
async def open_asker(
    session: Session,
    spec: str | Path,
    options: SourceOptions,
    budget: Budget,
    *,
    patient: bool = False,
    progress: Progress = silent,
) -> AsyncIterator[Asker]:
    """Open a source for a session that holds the writer's lock. A paid one needs a budget."""
    if budget.requests is not None:
        options = replace(options, max_requests=max(0, budget.requests - totals(session).requests))
    source = open_source(spec, options)
    try:
        budget.check_for(source)
        await source.count([])  # Settles the capabilities and fingerprint of a service that must be asked for them.
        answers = Answers.of(session, source)
        asker = Asker(answers, source, budget, patient=patient, pause=options.backoff or 1, progress=progress)
        try:
            yield asker
        finally:
            await asker.close()
    finally:
        await source.close()
