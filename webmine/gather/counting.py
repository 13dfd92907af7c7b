"""Counting phrases through a session, so that no count is asked for twice."""

from collections.abc import Sequence
from pathlib import Path

from webmine.gather.queries.asking import open_asker
from webmine.gather.queries.budget import Budget
from webmine.progress import Progress
from webmine.session import Session
from webmine.session.answers import totals
from webmine.sources import Answer, Capabilities, SourceOptions

AT_ONCE = 1_000  # phrases


async def count_through(
    path: str | Path, source: str | Path, options: SourceOptions, phrases: Sequence[str], progress: Progress
) -> tuple[list[Answer], Capabilities]:
    """An answer for each phrase, and what the source can do. What went unasked is a failure with the reason."""
    answers: list[Answer | None] = []
    with Session(path, create=True) as session:
        budget = Budget(queries=totals(session).queries + len(phrases))
        async with open_asker(session, source, options, budget) as asker:
            for start in range(0, len(phrases), AT_ONCE):
                progress("Counting", start, len(phrases))
                answers += await asker.ask(phrases[start : start + AT_ONCE], 0)
    return [answer or Answer("failed", None, error=asker.stopped) for answer in answers], asker.capabilities
