"""The crawl: waves of visits, several under way at once, and committed in the order in which they were planned.

What a wave asks depends only on its own answers, and which phrases it holds only on the waves committed before it was
planned. So a crawl asks the same queries whatever their timing, and however often it is killed and resumed.
"""

import asyncio
from contextlib import closing
from functools import partial
from itertools import islice
from typing import NamedTuple

from webmine.evidence.loops import one_blas_thread
from webmine.gather.queries.asking import Asker
from webmine.gather.queries.links import templates_digest
from webmine.gather.visits.analyst import Analyst, AnalystApart
from webmine.gather.visits.judging import Judged
from webmine.gather.visits.visiting import Visit
from webmine.gather.visits.waves import pick_seeds, visit_all, wave_size
from webmine.language import Language
from webmine.progress import Progress
from webmine.session.frontier import Frontier, State, Stop
from webmine.session.status import count_pairs, count_verified_about

WAVES_AHEAD = 6  # waves under way, so that some are asking while another is judged
LONG_RUN = 5_000  # queries that are worth a second process
DECAY = 0.5  # of priority, with each step from a seed


class Wave(NamedTuple):
    visits: list[Visit]
    task: asyncio.Task[Judged | None]  # None if a query went unasked


class Crawl:
    """Visits the frontier's best phrases until the asker stops or none is left."""

    def __init__(self, asker: Asker, language: Language, snippets: int, progress: Progress) -> None:
        self._asker, self._language, self._snippets, self._progress = asker, language, snippets, progress
        self._session, self._frontier = asker.answers.session, Frontier(asker.answers)
        self._templates = templates_digest(language)
        self._verified = count_pairs(self._session, "verified")
        self._under_way: dict[int, Wave] = {}

    async def run(self, seeds: list[str]) -> int:
        """Gives the number of visits in which a query failed."""
        failed = 0
        kind = AnalystApart if self._asker.room > LONG_RUN else Analyst
        with one_blas_thread(), closing(kind(self._language)) as analyst:
            if not seeds and not self._frontier.seeds():
                seeds = await pick_seeds(self._asker, self._snippets, analyst)
            with self._session.db.atomic():
                self._frontier.add_seeds(seeds)
                effort = self._asker.budget.effort(len(self._frontier.seeds()), self._asker.capabilities)
                self._frontier.reopen(effort, self._templates)
            try:
                while self._start_waves(effort, analyst):
                    number, wave = next(iter(self._under_way.items()))
                    if not (judged := await self._wait_for(wave)):
                        await asyncio.wait([other.task for other in self._under_way.values()])  # They are paid for.
                        break
                    self._commit(wave, judged)
                    del self._under_way[number]
                    failed += sum(visit.inquiry.failed for visit in wave.visits)
            finally:
                await self._abandon()
        return failed

    def _start_waves(self, effort: int, analyst: Analyst) -> bool:
        with self._session.db.atomic():
            planned = self._frontier.plan(WAVES_AHEAD, wave_size, effort, self._templates)
        for number, (allowed, stops) in islice(planned.items(), WAVES_AHEAD):
            if number not in self._under_way:
                visits = [Visit(stop, self._asker, self._language, allowed, self._snippets) for stop in stops]
                turn = partial(self._turn, list(self._under_way.values()))
                self._under_way[number] = Wave(visits, asyncio.create_task(visit_all(visits, analyst, turn)))
        return bool(self._under_way)

    async def _turn(self, earlier: list[Wave], queries: int) -> bool:
        """Wait until so many queries could take nothing from the earlier waves, so that the budget always runs out at
        the same query. False if one of those was cut short."""
        while unfinished := [wave for wave in earlier if not wave.task.done()]:
            if queries + sum(visit.inquiry.left for wave in unfinished for visit in wave.visits) <= self._asker.room:
                break
            await asyncio.wait([wave.task for wave in unfinished], timeout=0.05)
        return all(wave.task.result() for wave in earlier if wave.task.done())

    async def _wait_for(self, wave: Wave) -> Judged | None:
        while not wave.task.done():
            self._progress("Queries", self._asker.queries, self._asker.budget.queries)
            self._progress("Verified pairs", self._verified, None)
            await asyncio.wait([wave.task], timeout=0.25)
        return wave.task.result()

    def _commit(self, wave: Wave, judged: Judged) -> None:
        """A wave's verdicts, the phrases that they lead to and the end of its visits: all or none."""
        phrases = [visit.stop.phrase for visit in wave.visits]
        with self._session.db.atomic():
            for visit in wave.visits:
                self._record(visit, "failed" if visit.inquiry.failed else "visited")
                _, depth, priority = visit.stop
                leads = judged.leads(visit.stop.phrase, visit.shortlist)
                self._frontier.add(Stop(lead, depth + 1, DECAY * priority * worth) for lead, worth in leads)
            self._verified -= count_verified_about(self._session, phrases)
            judged.store(self._session, [visit.stop.phrase for visit in wave.visits if visit.inquiry.failed])
            self._verified += count_verified_about(self._session, phrases)
            self._frontier.log_wave(len(phrases), self._verified)

    async def _abandon(self) -> None:
        """Unfinished visits stay planned, with a note of what they got, so that it counts in the results."""
        for wave in self._under_way.values():
            wave.task.cancel()
        await asyncio.gather(*(wave.task for wave in self._under_way.values()), return_exceptions=True)
        with self._session.db.atomic():
            for wave in self._under_way.values():
                for visit in wave.visits:
                    if visit.inquiry.answers:
                        self._record(visit, "planned")

    def _record(self, visit: Visit, state: State) -> None:
        self._frontier.record(visit.stop.phrase, state, self._asker.answers.ids(visit.inquiry.answers))
