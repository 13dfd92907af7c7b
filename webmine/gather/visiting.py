"""A visit: all that a crawl asks about one phrase."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from itertools import chain
from typing import TypeVar

from webmine.gather.asking import Asker
from webmine.gather.budget import OWN_SEEDS
from webmine.gather.candidates import Context, Skim, Subject, specific_contexts
from webmine.gather.findings import findings_of
from webmine.gather.judging import Judged, judge_shortlists
from webmine.gather.links import links_of
from webmine.gather.planning import Inquiry
from webmine.language import Language
from webmine.session.answers import Query
from webmine.session.frontier import Stop
from webmine.sources import Answer
from webmine.text import join_tokens, tokenize

T = TypeVar("T")

# Shares of a visit's effort. What a step leaves goes to the candidates.
HALF_FILLED = (0.10, 0.06, 0.04)  # for each word that the queries grow by
CONTEXTS, FILLED, LISTS = 0.28, 0.22, 0.02
# The most snippets for a query; the visited phrase itself gets all that the crawl allows.
SLOT_SNIPPETS, CANDIDATE_SNIPPETS, FILLED_SNIPPETS = 70, 100, 20
# A wave judges so many candidates of each phrase, from so many snippets of them and of the phrase.
SHORTLIST, SHORTLIST_SAMPLE, PHRASE_SAMPLE = 30, 30, 200


class Visit:
    """Each step asks once, so the visits of a wave can take their steps together and in a fixed order."""

    def __init__(self, stop: Stop, asker: Asker, language: Language, effort: int, snippets: int) -> None:
        self.stop, self.inquiry = stop, Inquiry(asker, language, effort, snippets)
        self.contexts: list[Context] = []
        self.candidates: list[str] = []
        self._language, self._effort, self._snippets = language, effort, snippets
        self._forms = self.inquiry.forms(stop.phrase)

    async def ask_phrase(self) -> None:
        await self.inquiry.ask(self._forms, self._snippets, len(self._forms), bare=True)

    def choose_contexts(self) -> None:
        snippets = findings_of(self.inquiry.answers.items()).snippets
        self.contexts = specific_contexts(self._forms, snippets, self._language)[: self._share(CONTEXTS)]

    async def ask_contexts(self) -> None:
        await self.inquiry.ask((context.words for context in self.contexts), SLOT_SNIPPETS, len(self.contexts))

    def subject(self) -> Subject:
        counts = {query.phrase: answer.count or 0 for query, answer in self.inquiry.answers.items()}
        return Subject(self.stop.phrase, {c: counts.get(join_tokens(c.words), 0) for c in self.contexts})

    async def ask_half_filled(self, share: float) -> None:
        await self.inquiry.ask_half_filled(self.stop.phrase, SLOT_SNIPPETS, self._share(share))

    async def ask_candidates(self) -> None:
        """If every sentence with the phrase is known, no filled template has more to tell, and none is saved for."""
        saved = 0 if all(map(self.inquiry.covers, self._forms)) else self._share(FILLED + LISTS)
        queries = (tuple(tokenize(candidate)) for candidate in self.candidates)
        await self.inquiry.ask(queries, CANDIDATE_SNIPPETS, self.inquiry.left - saved, bare=True)

    def sample(self) -> Iterator[tuple[Query, Answer]]:
        """The answers for the phrase and its shortlist, thinned evenly."""
        most = dict.fromkeys(self.candidates[:SHORTLIST], SHORTLIST_SAMPLE)
        most |= dict.fromkeys(map(join_tokens, self._forms), PHRASE_SAMPLE)
        for query, answer in self.inquiry.answers.items():
            if query.phrase in most:
                yield (
                    query,
                    answer._replace(snippets=answer.snippets[:: len(answer.snippets) // most[query.phrase] + 1]),
                )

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

    if not await step(visit.ask_phrase() for visit in visits):
        return None
    for visit in visits:
        await _analyse(analysis, visit.choose_contexts)
    for share in HALF_FILLED:
        await step(visit.ask_half_filled(share) for visit in visits)
    if not await step(visit.ask_contexts() for visit in visits):
        return None
    skim = await _analyse(analysis, _skim, visits, language)
    if not await step(visit.ask_candidates() for visit in visits):
        return None
    judged = await _analyse(analysis, _judge, visits, skim, language)
    await step(visit.ask_filled(judged) for visit in visits)
    return judged if await step(visit.ask_lists(judged) for visit in visits) else None


async def pick_seeds(asker: Asker, language: Language, snippets: int, analysis: Executor) -> list[str]:
    """Phrases that often stand beside the commonest links of several words, such as "and other"."""
    inquiry = Inquiry(asker, language, OWN_SEEDS, snippets)
    links = [link.words for link in links_of(language, punctuation=False) if len(link.words) > 1]
    await inquiry.ask(links, snippets, inquiry.left)
    text = findings_of(inquiry.answers.items()).snippets
    return [] if inquiry.cut_short else (await _analyse(analysis, Skim, text, language)).seeds()[:OWN_SEEDS]


def _skim(visits: Sequence[Visit], language: Language) -> Skim:
    subjects = [visit.subject() for visit in visits]
    found = findings_of(chain.from_iterable(visit.inquiry.answers.items() for visit in visits))
    skim = Skim(found.snippets, language, subjects)
    for visit, subject in zip(visits, subjects, strict=True):
        visit.candidates = skim.candidates(subject)
    return skim


def _judge(visits: Sequence[Visit], skim: Skim, language: Language) -> Judged:
    """These verdicts only steer the crawl and show its progress, so a sample of the answers is enough."""
    shortlists = {visit.stop.phrase: visit.candidates[:SHORTLIST] for visit in visits}
    found = findings_of(chain.from_iterable(visit.sample() for visit in visits))
    found.snippets.extend(skim.quotes([*shortlists]))
    return judge_shortlists(found, shortlists, skim.inventory, language)


async def _analyse(analysis: Executor, work: Callable[..., T], *arguments: object) -> T:
    return await asyncio.get_running_loop().run_in_executor(analysis, work, *arguments)
