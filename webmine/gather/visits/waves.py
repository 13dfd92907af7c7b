"""A wave: visits that take their steps together, and whose answers are read as one text."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import NamedTuple

from webmine.evidence.inventory import Inventory
from webmine.gather.queries.asking import Asker
from webmine.gather.queries.budget import OWN_SEEDS
from webmine.gather.queries.findings import Findings, findings_of
from webmine.gather.queries.links import links_of
from webmine.gather.queries.planning import Inquiry
from webmine.gather.visits.analyst import Analyst
from webmine.gather.visits.candidates import Skim, Subject
from webmine.gather.visits.judging import Judged, judge_shortlists
from webmine.gather.visits.visiting import HALF_FILLED, Visit
from webmine.language import Language
from webmine.records import Snippet
from webmine.session.answers import Query
from webmine.sources import Answer

Answered = Sequence[tuple[Query, Answer]]

WAVE_SIZE = 10  # visits
GROWTH, MOST_GROWTH = 80, 3  # Waves grow by their first size over so many waves, up to so many times that size.
SMALL_TEXT = 5_000  # snippets that are always read whole


class Skimmed(NamedTuple):
    candidates: list[list[str]]  # for each visit
    quotes: list[Snippet]  # of the visited phrases' template hits
    common: Inventory


def wave_size(number: int, depth: int) -> int:
    """Stored answers serve more of each visit as a crawl goes on. So later waves hold more visits, unless they lead
    with a seed, and each brings about as many new queries."""
    return int(WAVE_SIZE * min(1 + number / GROWTH, MOST_GROWTH)) if depth else WAVE_SIZE


async def visit_all(visits: Sequence[Visit], analyst: Analyst, turn: Callable[[int], Awaitable[bool]]) -> Judged | None:
    """Take a wave through its steps. None if a query went unasked.

    It waits its `turn` for the most queries that the next steps may ask.
    """

    async def step(asks: Iterable[Awaitable[None]]) -> bool:
        await asyncio.gather(*asks)
        return not any(visit.inquiry.cut_short for visit in visits)

    if not await turn(sum(visit.opening for visit in visits)):
        return None
    if not await step(visit.ask_phrase() for visit in visits):
        return None
    for visit in visits:
        visit.choose_contexts()
        await asyncio.sleep(0)
    for share in HALF_FILLED:
        await step(visit.ask_half_filled(share) for visit in visits)
    if not await step(visit.ask_contexts() for visit in visits):
        return None
    answered = [answer for visit in visits for answer in visit.inquiry.answers.items()]
    skimmed = await analyst.run(_skim, answered, [visit.subject() for visit in visits])
    for visit, candidates in zip(visits, skimmed.candidates, strict=True):
        visit.candidates = candidates
    if not await turn(sum(visit.inquiry.left for visit in visits)):
        return None
    if not await step(visit.ask_candidates() for visit in visits):
        return None
    answered = [answer for visit in visits for answer in visit.sample()]
    judged = await analyst.run(_judge, answered, {visit.stop.phrase: visit.shortlist for visit in visits}, skimmed)
    await step(visit.ask_filled(judged) for visit in visits)
    return judged if await step(visit.ask_lists(judged) for visit in visits) else None


async def pick_seeds(asker: Asker, snippets: int, analyst: Analyst) -> list[str]:
    """Phrases that often stand beside the commonest links of several words, such as "and other"."""
    inquiry = Inquiry(asker, analyst.language, OWN_SEEDS, snippets)
    links = [link.words for link in links_of(analyst.language, punctuation=False) if len(link.words) > 1]
    await inquiry.ask(links, snippets, inquiry.left)
    return [] if inquiry.cut_short else await analyst.run(_seeds, [*inquiry.answers.items()])


def _seeds(language: Language, answered: Answered) -> list[str]:
    return Skim(findings_of(answered).snippets, language).seeds()[:OWN_SEEDS]


def _skim(language: Language, answered: Answered, subjects: Sequence[Subject]) -> Skimmed:
    skim = Skim(_sample(answered, len(subjects)).snippets, language, subjects)
    phrases = [subject.phrase for subject in subjects]
    return Skimmed(list(map(skim.candidates, subjects)), skim.quotes(phrases), skim.common_terms())


def _judge(language: Language, answered: Answered, shortlists: dict[str, list[str]], skimmed: Skimmed) -> Judged:
    found = _sample(answered, len(shortlists))
    found.snippets.extend(skimmed.quotes)
    return judge_shortlists(found, shortlists, skimmed.common, language)


def _sample(answered: Answered, visits: int) -> Findings:
    """A larger wave reads no more than one of the first size: its verdicts only steer the crawl and show progress."""
    snippets, counts = findings_of(answered)
    size = min(len(snippets), max(SMALL_TEXT, len(snippets) * WAVE_SIZE // visits))
    return Findings([snippets[at * len(snippets) // size] for at in range(size)], counts)
