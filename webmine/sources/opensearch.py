"""OpenSearch and Elasticsearch: many phrases in each request, through `_msearch`."""

import asyncio
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar
from urllib.parse import urlsplit
from zlib import crc32

import orjson

from webmine.errors import SourceRefused, WebmineError
from webmine.net.client import Policy, Tally
from webmine.net.replies import Rejected, Reply, RequestFailed, Retry, Throttled
from webmine.records import Snippet
from webmine.sources.base import Answer, Capabilities, RefusedMidway
from webmine.sources.checking import Page, checked_answer
from webmine.sources.opensearch_mapping import TOKENS_FIELD, Layout, Unsearchable, read_layout
from webmine.sources.options import DEFAULT_OPTIONS, SourceOptions
from webmine.sources.service import (
    COUNT_SAMPLE,
    MALFORMED,
    REFUSED,
    Service,
    failed,
    sendable,
    text_of,
    whole,
    with_words,
)
from webmine.text import tokenize

MAX_RESULTS = 10_000  # the default of index.max_result_window
HITS_PER_REQUEST = 10_000  # keeps a reply well under the client's size limit
HIGHLIGHT = {"type": "unified", "boundary_scanner": "sentence", "fragment_size": 600, "number_of_fragments": 5}
NDJSON = {"Content-Type": "application/x-ndjson"}

log = logging.getLogger(__name__)


class OpenSearch(Service):
    kind = "opensearch"
    defaults: ClassVar[Mapping[str, str]] = {"text_field": "text", "title_field": "title", "url_field": "url"}
    policy = Policy(rate=None, concurrency=4, timeout=120)
    capabilities = Capabilities("exact", "pages", punctuation=False, snippets=300, batch=50)

    def __init__(self, spec: str, options: SourceOptions = DEFAULT_OPTIONS) -> None:
        super().__init__(spec, options)
        if not urlsplit(self.url).path:
            raise WebmineError(f"{self.name} names no index. Add one, as in {self.name.partition('?')[0]}/docs.")
        if self.key:
            self.headers["Authorization"] = f"ApiKey {self.key}"
        self.capabilities = replace(self.capabilities, batch=options.batch or self.capabilities.batch)
        self._layout: Layout | None = None
        self._checking = asyncio.Lock()
        self._unreported = Tally()
        self._offset_option = "max_analyzer_offset"

    async def count(self, phrases: Sequence[str]) -> Sequence[Answer]:
        return await self.search(phrases, 0)

    async def search(self, phrases: Sequence[str], limit: int) -> Sequence[Answer]:
        """With no phrases, this only reads the mapping, which settles `capabilities` and `fingerprint`."""
        answers = dict.fromkeys(range(len(phrases)), REFUSED)
        size = max(1, min(self.capabilities.batch, HITS_PER_REQUEST // max(limit, 1)))
        try:
            layout = await self._checked_layout()
            for start in range(0, len(phrases), size):
                await self._search_batch(layout, dict(enumerate(phrases[start : start + size], start)), limit, answers)
        except RequestFailed as failure:  # The mapping's, so no fault of any phrase.
            answers = dict.fromkeys(answers, Answer("failed", None, error=str(failure)))
        except SourceRefused as refusal:
            raise RefusedMidway(str(refusal), self._with_cost(answers)) from None
        return self._with_cost(answers)

    def data(self, reply: Reply) -> dict[str, Any]:
        if reply.status == 404:
            raise self.refusal("there is no such index.")
        return super().data(reply)

    def _with_cost(self, answers: dict[int, Answer]) -> list[Answer]:
        if answers:
            answers[0] = answers[0]._replace(requests=self._unreported.requests)
            self._unreported.requests = 0
        return list(answers.values())

    async def _checked_layout(self) -> Layout:
        async with self._checking:
            if self._layout is None:
                self._layout = await self.ask(f"{self.url}/_mapping", self._read_mapping, self._unreported)
        return self._layout

    def _read_mapping(self, reply: Reply) -> Layout:
        if reply.status == 400:
            raise self.refusal("that is not a usable index name (HTTP 400).")
        try:
            layout = read_layout(self.data(reply), self.settings["text_field"])
        except Unsearchable as problem:
            raise self.refusal(str(problem)) from None
        self.fingerprint = layout.fingerprint
        if layout.loaded:
            self.capabilities = replace(self.capabilities, unit="sentences", punctuation=True)
        if layout.analysers:
            self.capabilities = replace(self.capabilities, counts="estimate")
            log.warning(
                "%s: the analyser %s may stem or drop words, so counts are estimates. Prefer a field that uses the "
                "standard analyser.",
                self.name,
                self.quoted(", ".join(sorted(layout.analysers))),
            )
        return layout

    async def _search_batch(
        self, layout: Layout, phrases: dict[int, str], limit: int, answers: dict[int, Answer]
    ) -> None:
        """Fill in `answers`. Entries fail one by one, and a retry holds only those that did."""
        waiting = {}
        for position, phrase in phrases.items():
            try:
                waiting[position] = sendable(phrase) if layout.loaded else with_words(sendable(phrase))
            except Rejected as failure:
                answers[position] = failed(failure)

        def body() -> bytes:
            header = {"allow_partial_search_results": False}
            return ndjson(line for phrase in waiting.values() for line in (header, self._query(layout, phrase, limit)))

        def read(reply: Reply) -> None:
            if reply.status == 400 and b"[max_analyzer_offset]" in reply.body:
                self._offset_option = "max_analyzed_offset"  # Elasticsearch's spelling
                raise Retry("unknown highlighting option")
            retry = None
            for position, entry in list(zip(waiting, self.data(reply)["responses"], strict=True)):
                try:
                    answers[position] = self._answer(layout, waiting[position], limit, entry)
                except Rejected as failure:
                    answers[position] = failed(failure)
                except (Retry, *MALFORMED) as failure:
                    retry = failure
                    continue
                del waiting[position]
            if retry:
                raise retry

        try:
            if waiting:
                await self.ask(f"{self.url}/_msearch", read, self._unreported, method="POST", body=body, headers=NDJSON)
        except RequestFailed as failure:
            if isinstance(failure, Rejected) and len(waiting) > 1:  # Too large, perhaps, or spoilt by one phrase.
                items = list(waiting.items())
                for half in (items[: len(items) // 2], items[len(items) // 2 :]):
                    await self._search_batch(layout, dict(half), limit, answers)
            else:
                answers |= dict.fromkeys(waiting, failed(failure))

    def _query(self, layout: Layout, phrase: str, limit: int) -> dict[str, Any]:
        field, text = (TOKENS_FIELD, " ".join(tokenize(phrase))) if layout.loaded else (self._field("text"), phrase)
        match = {"match_phrase": {field: {"query": text, "slop": 0}}}
        size = min(limit, MAX_RESULTS) if limit or layout.loaded else COUNT_SAMPLE
        if not size:
            return {"query": match, "size": 0, "track_total_hits": True}
        # A repeatable random sample: ranking by relevance would favour headings and other short documents.
        shuffle = {"seed": crc32(phrase.encode()) >> 1, "field": "_seq_no"}
        query = {
            "query": {"function_score": {"query": match, "random_score": shuffle, "boost_mode": "replace"}},
            "size": size,
            "track_total_hits": True,
        }
        if layout.loaded:
            return query
        highlight = {"pre_tags": [""], "post_tags": [""], self._offset_option: 999_999, "fields": {field: HIGHLIGHT}}
        return query | {"_source": [self._field("title"), self._field("url")], "highlight": highlight}

    def _answer(self, layout: Layout, phrase: str, limit: int, entry: dict[str, Any]) -> Answer:
        if "error" in entry:
            raise self._error(entry)
        shards = entry["_shards"]
        if entry["timed_out"] or entry.get("terminated_early") or shards["failed"] or not shards["total"]:
            raise Retry("partial results")
        hits = entry["hits"]["hits"]
        total = whole(entry["hits"]["total"]["value"])
        if layout.loaded:
            answer = Answer("exact", total, [Snippet(**hit["_source"]) for hit in hits])
        else:
            answer = checked_answer(phrase, list(map(self._page, hits)), limit, total=total, exact=not layout.analysers)
        return answer if entry["hits"]["total"]["relation"] == "eq" else answer._replace(outcome="at_least")

    def _error(self, entry: dict[str, Any]) -> Exception:
        status, kind = entry.get("status", 500), self.quoted(entry["error"]["type"])
        if status in (401, 403, 404) or kind == "index_closed_exception":
            return self.refusal(f"{kind}: {entry['error'].get('reason')}")
        if status == 429:
            return Throttled()
        return Rejected(kind) if status == 400 else Retry(kind)

    def _page(self, hit: dict[str, Any]) -> Page:
        source = hit.get("_source", {})
        fragments = [text_of(fragment) for fragment in hit.get("highlight", {}).get(self._field("text"), ())]
        return Page(fragments, _value(source, self._field("title")), _value(source, self._field("url")))

    def _field(self, role: str) -> str:
        return self.settings[f"{role}_field"]


def ndjson(lines: Iterable[object]) -> bytes:
    return b"".join(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE) for line in lines)


def _value(source: object, path: str) -> str:
    """The text at a dotted path of a stored document, or the first of several."""
    if isinstance(source, list):
        return _value(source[0], path) if source else ""
    if not isinstance(source, dict):
        return "" if path else text_of(source)
    head, _, rest = (path, "", "") if path in source else path.partition(".")
    return _value(source.get(head), rest)
