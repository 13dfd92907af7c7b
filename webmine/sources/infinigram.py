"""infini-gram: exact token counts over trillions of tokens. Case and punctuation both matter."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any, ClassVar, TypeVar

import orjson

from webmine.net.client import Policy, Tally
from webmine.net.replies import Rejected, Reply, Throttled
from webmine.sources.base import Answer, Capabilities
from webmine.sources.checking import Page, checked_answer
from webmine.sources.service import Service, text_of, whole

T = TypeVar("T")

MAX_QUERY = 1000  # characters
SNIPPET_TOKENS = 100


class InfiniGram(Service):
    kind = "infinigram"
    endpoint = "https://api.infini-gram.io"
    defaults: ClassVar[Mapping[str, str]] = {"index": "v4_dolma-v1_7_llama"}
    policy = Policy(rate=5, concurrency=1, backoff=2)
    capabilities = Capabilities("exact", "occurrences", punctuation=True, snippets=30, snippets_per_request=1)

    async def look_up_count(self, phrase: str, tally: Tally) -> Answer:
        return await self._query("count", phrase, _count, tally)

    async def look_up(self, phrase: str, limit: int, tally: Tally) -> Answer:
        total, picks = await self._query("find", phrase, lambda data: _spread(data, limit), tally)
        pages = [
            await self._query("get_doc_by_rank", phrase, _page, tally, s=shard, rank=rank, max_disp_len=SNIPPET_TOKENS)
            for shard, rank in picks
        ]
        return checked_answer(phrase, pages, limit, total=total, exact=True, punctuation=True)

    async def _query(self, kind: str, phrase: str, read: Callable[[Any], T], tally: Tally, **extra: int) -> T:
        if " AND " in f" {phrase} " or " OR " in f" {phrase} ":
            raise Rejected("upper-case AND and OR are operators that cannot be escaped")
        if len(phrase) > MAX_QUERY:
            raise Rejected("phrase too long")
        body = orjson.dumps({"index": self.settings["index"], "query_type": kind, "query": phrase, **extra})
        headers = {"Content-Type": "application/json"}
        return await self.ask(
            self.url, lambda reply: read(self.data(reply)), tally, method="POST", body=body, headers=headers
        )

    def data(self, reply: Reply) -> dict[str, Any]:
        if reply.status == 403:
            raise Throttled
        if reply.status == 400:
            raise self.refusal(f"{(reply.json() or {}).get('error', 'bad request')} Check --index.")
        data = super().data(reply)
        if "error" in data:
            raise Rejected("phrase too long" if "long" in str(data["error"]) else "query rejected")
        return data


def _count(data: dict[str, Any]) -> Answer:
    return Answer("estimate" if data.get("approx") else "exact", whole(data["count"]))


def _spread(data: dict[str, Any], limit: int) -> tuple[int, list[tuple[int, int]]]:
    """The count, and (shard, rank) picks spaced evenly over it: neighbours in rank share their following text."""
    total = whole(data["cnt"])
    wanted = min(limit, total)
    offsets = [(2 * pick + 1) * total // (2 * wanted) for pick in range(wanted)]
    picks = []
    for shard, (start, end) in enumerate(data["segment_by_shard"]):
        picks += [(shard, start + offset) for offset in offsets if 0 <= offset < end - start]
        offsets = [offset - (end - start) for offset in offsets]
    return total, picks


def _page(data: dict[str, Any]) -> Page:
    if data.get("blocked"):
        return Page([])
    metadata = data.get("metadata")
    try:
        about = orjson.loads(metadata) if isinstance(metadata, str) else metadata
    except orjson.JSONDecodeError:
        about = None
    return Page([_join([text for text, _ in data["spans"] if text])], _field(about, "title"), _field(about, "url"))


def _join(spans: Sequence[str]) -> str:
    """Each span is decoded by itself. If no join has a space, the tokeniser dropped them, so they are put back."""
    if any(left[-1] == " " or right[0] == " " for left, right in pairwise(spans)):
        return "".join(spans)
    return "".join(f" {span}" if span[0].isalnum() or span[0] in "([“" else span for span in spans).lstrip()


def _field(metadata: object, name: str) -> str:
    """Each index nests its metadata differently."""
    if not isinstance(metadata, dict):
        return ""
    return text_of(metadata.get(name)) or _field(metadata.get("metadata"), name)
