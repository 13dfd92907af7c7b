"""A local index as a source."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from webmine.corpus import Index
from webmine.sources.base import Answer, Capabilities


class LocalSource:
    """Exact counts at no cost. The work runs in a thread, so that the event loop stays free."""

    capabilities = Capabilities(counts="exact", unit="occurrences", punctuation=True, snippets=1_000, batch=20_000)

    def __init__(self, path: str | Path) -> None:
        self.index = Index(path)
        self.name = str(Path(path).resolve())
        self.fingerprint = self.index.fingerprint

    async def count(self, phrases: Sequence[str]) -> Sequence[Answer]:
        counts = (await asyncio.to_thread(self.index.count, phrases)).tolist()
        answers = {count: Answer("exact", count) for count in set(counts)}
        return [answers[count] for count in counts]

    async def search(self, phrases: Sequence[str], limit: int) -> Sequence[Answer]:
        return [Answer("exact", *found) for found in await asyncio.to_thread(self.index.search, phrases, limit)]

    async def close(self) -> None:
        """The index's files are let go with the last reference to it."""
