"""Using a source for one job, and closing it."""

import asyncio
from collections.abc import Sequence

from webmine.errors import SourceRefused
from webmine.progress import Progress
from webmine.sources.base import Answer, Source

OUTAGE = 10  # calls that fail in a row before the remaining phrases are given up


async def search_one(source: Source, phrase: str, limit: int) -> Answer:
    try:
        return (await source.search([phrase], limit))[0]
    finally:
        await source.close()


async def count_all(source: Source, phrases: Sequence[str], progress: Progress) -> list[Answer]:
    """An answer for each phrase, asking for a repeated one once. A refusal is raised only if nothing was answered."""
    distinct = list(dict.fromkeys(phrases))
    size = source.capabilities.batch
    batches = (distinct[start : start + size] for start in range(0, len(distinct), size))
    answers: dict[str, Answer] = {}
    refusals: list[SourceRefused] = []
    failures = 0

    async def work() -> None:
        nonlocal failures
        while not refusals and failures < OUTAGE and (batch := next(batches, None)):
            try:
                found = await source.count(batch)
            except SourceRefused as refusal:
                refusals.append(refusal)
                found = getattr(refusal, "answers", ())
                answers.update(pair for pair in zip(batch, found, strict=False) if pair[1].outcome != "failed")
            else:
                answers.update(zip(batch, found, strict=True))
                failures = failures + 1 if all(a.outcome == "failed" and not a.permanent for a in found) else 0
            progress("Counting", len(answers), len(distinct))

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(source.capabilities.concurrency):
                workers.create_task(work())
    finally:
        await source.close()
    if refusals and not answers:
        raise refusals[0]
    unasked = Answer("failed", None, error=str(refusals[0]) if refusals else "not asked after repeated failures")
    return [answers.get(phrase, unasked) for phrase in phrases]
