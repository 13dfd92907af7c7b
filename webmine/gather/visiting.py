"""A visit: all that a crawl asks about one phrase."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from concurrent.futures import Executor
from itertools import chain
from typing import TypeVar

from webmine.gather.asking import Asker
from webmine.gather.budget import OWN_SEEDS
from webmine.gather.candidates import Context, Subject, rank_candidates, rank_seeds, specific_contexts
from webmine.gather.findings import Findings, findings_of
from webmine.gather.judging import Judged, judge_findings
from webmine.gather.links import links_of
from webmine.gather.planning import Inquiry
from webmine.language import Language
from webmine.session.frontier import Stop
from webmine.text import tokenize

T = TypeVar("T")

# Shares of a visit's effort. What a step leaves goes to the candidates.
HALF_FILLED = (0.10, 0.06, 0.04)  # for each word that the queries grow by
CONTEXTS, FILLED, LISTS = 0.35, 0.12, 0.02
# The most snippets for a query; the visited phrase itself gets all that the crawl allows.
SLOT_SNIPPETS, CANDIDATE_SNIPPETS, FILLED_SNIPPETS = 100, 150, 20


class Visit:
    """Each step asks once, so the visits of a wave can take their steps together and in a fixed order."""

    def __init__(self, stop: Stop, asker: Asker, language: Language, effort: int, snippets: int) -> None:
        self.stop, self.inquiry = stop, Inquiry(asker, language, effort, snippets)
        self.contexts: list[Context] = []
        self._language, self._effort, self._snippets = language, effort, snippets
        self._forms = self.inquiry.forms(stop.phrase)

    async def ask_phrase(self) -> None:
        await self.inquiry.ask(self._forms, self._snippets, len(self._forms), bare=True)

    def choose_contexts(self) -> None:
        snippets = findings_of(self.inquiry.answers.items()).snippets
        self.contexts = specific_contexts(self._forms, snippets, self._language)[: self._share(CONTEXTS)]

    async def ask_contexts(self) -> None:
        await self.inquiry.ask((context.words for context in self.contexts), SLOT_SNIPPETS, len(self.contexts))

    async def ask_half_filled(self, share: float) -> None:
        await self.inquiry.ask_half_filled(self.stop.phrase, SLOT_SNIPPETS, self._share(share))

    async def ask_candidates(self, candidates: Iterable[str]) -> None:
        """If every sentence with the phrase is known, no filled template has more to tell, and none is saved for."""
        saved = 0 if all(map(self.inquiry.covers, self._forms)) else self._share(FILLED + LISTS)
        queries = (tuple(tokenize(candidate)) for candidate in candidates)
        await self.inquiry.ask(queries, CANDIDATE_SNIPPETS, self.inquiry.left - saved, bare=True)

    async def ask_filled(self, judged: Judged) -> None:
        most = self.inquiry.left - self._share(LISTS)
        await self.inquiry.ask_filled(judged.doubts(self.stop.phrase), FILLED_SNIPPETS, most)

    async def ask_lists(self, judged: Judged) -> None:
        doubts, siblings = judged.doubts(self.stop.phrase), judged.siblings(self.stop.phrase)
        await self.inquiry.ask_lists(doubts, siblings, FILLED_SNIPPETS, self._share(LISTS))

    def _share(self, share: float) -> int:
        return round(share * self._effort)


async def visit_all(visits: Sequence[Visit], language: Language, analysis: Executor) -> Judged | None:
    """Take a wave through its steps, reading its answers off the event loop. None if a query went unasked."""

    async def step(asks: Iterable[Awaitable[None]]) -> bool:
        await asyncio.gather(*asks)
        return not any(visit.inquiry.cut_short for visit in visits)

    def findings() -> Findings:
        return findings_of(chain.from_iterable(visit.inquiry.answers.items() for visit in visits))

    phrases = [visit.stop.phrase for visit in visits]
    if not await step(visit.ask_phrase() for visit in visits):
        return None
    for visit in visits:
        await _analyse(analysis, visit.choose_contexts)
    for share in HALF_FILLED:
        await step(visit.ask_half_filled(share) for visit in visits)
    if not await step(visit.ask_contexts() for visit in visits):
        return None
    subjects = [Subject(visit.stop.phrase, visit.contexts) for visit in visits]
    candidates = await _analyse(analysis, lambda: rank_candidates(subjects, findings().snippets, language))
    if not await step(map(Visit.ask_candidates, visits, candidates)):
        return None
    judged = await _analyse(analysis, lambda: judge_findings(findings(), phrases, language))
    await step(visit.ask_filled(judged) for visit in visits)
    return judged if await step(visit.ask_lists(judged) for visit in visits) else None


async def pick_seeds(asker: Asker, language: Language, snippets: int, analysis: Executor) -> list[str]:
    """Phrases that often stand beside the commonest links of several words, such as "and other"."""
    inquiry = Inquiry(asker, language, OWN_SEEDS, snippets)
    links = [link.words for link in links_of(language, punctuation=False) if len(link.words) > 1]
    await inquiry.ask(links, snippets, inquiry.left)
    text = findings_of(inquiry.answers.items()).snippets
    return [] if inquiry.cut_short else (await _analyse(analysis, lambda: rank_seeds(text, language)))[:OWN_SEEDS]


async def _analyse(analysis: Executor, work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(analysis, work)
