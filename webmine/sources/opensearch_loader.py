"""Loading a corpus into OpenSearch, a sentence to a document.

The text goes into a new index, and the user's name becomes an alias of it only at the end. So a load that is
interrupted is never searched, and leaves the one before it in place.
"""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from secrets import token_hex
from typing import Any, NamedTuple

import numpy as np
import orjson

from webmine.errors import WebmineError
from webmine.net.client import Tally
from webmine.net.replies import Reply, RequestFailed, Throttled
from webmine.progress import Progress, silent
from webmine.records import Document
from webmine.sources.opensearch import NDJSON, OpenSearch, ndjson
from webmine.sources.opensearch_mapping import LOADED_MAPPING, TOKENS_FIELD, mark
from webmine.sources.options import DEFAULT_OPTIONS, SourceOptions
from webmine.text.passages import Passages
from webmine.text.scanner import encode, scan

BULK_BYTES = 4 << 20


class Loaded(NamedTuple):
    name: str  # of the source, without secrets
    documents: int
    sentences: int
    tokens: int


async def load(
    documents: Iterable[Document], spec: str, options: SourceOptions = DEFAULT_OPTIONS, progress: Progress = silent
) -> Loaded:
    """Make `opensearch+URL/NAME` hold these documents. Only an index that webmine loaded is ever replaced."""
    if not spec.startswith(("opensearch+", "elasticsearch+")):
        raise WebmineError("Of the services, only opensearch+URL can be loaded with a corpus.")
    loader = _Loader(spec, options)
    try:
        return await loader.load(_Rows(documents), progress)
    except RequestFailed as failure:
        raise WebmineError(f"Loading {loader.name} failed: {failure}.") from None
    finally:
        await loader.close()


class _Rows:
    """Documents as the bodies of `_bulk` requests, with running totals."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.documents = self.sentences = self.tokens = 0
        self.digest = sha256()
        self._lines = self._read(documents)

    def next_body(self) -> bytes:
        body = bytearray()
        for lines in self._lines:
            body += lines
            if len(body) >= BULK_BYTES:
                break
        self.digest.update(body)
        return bytes(body)

    def _read(self, documents: Iterable[Document]) -> Iterator[bytes]:
        remaining = iter(documents)
        while batch := _take(remaining):
            self.documents += len(batch)
            for position, sentence, tokens in _split([document.text for document in batch]):
                self.sentences += 1
                self.tokens += tokens.count(" ") + 1
                row = {
                    TOKENS_FIELD: tokens,
                    "text": sentence,
                    "title": batch[position].title,
                    "url": batch[position].url,
                }
                yield ndjson(({"index": {"_id": f"{self.sentences:012}"}}, row))  # With ids, a retry adds no copies.


def _take(documents: Iterator[Document]) -> list[Document]:
    """Enough documents to tokenise at once."""
    batch, size = [], 0
    while size < BULK_BYTES and (document := next(documents, None)):
        batch.append(document)
        size += len(document.text) + 1
    return batch


def _split(texts: list[str]) -> Iterator[tuple[int, str, str]]:
    """For each sentence: the position of its text, the sentence as written, and its tokens separated by spaces."""
    passages, origin = Passages.from_texts(texts)
    words = np.array(["\n", *passages.words[1:]], object)
    tokens = [line.strip(" ") for line in " ".join(words[passages.ids].tolist()).split("\n")[:-1]]
    data = encode(texts)
    spans = scan(data)
    last = np.flatnonzero(spans.starts == spans.ends) - 1
    first = np.append(0, last + 2)[:-1]
    bounds = zip(spans.starts[first].tolist(), spans.ends[last].tolist(), strict=True)
    return zip(origin.tolist(), (data[start:end].decode() for start, end in bounds), tokens, strict=True)


class _Loader(OpenSearch):
    async def load(self, rows: _Rows, progress: Progress) -> Loaded:
        server, _, alias = self.url.rpartition("/")
        if set(alias) & set("*,%") or alias.startswith("_"):
            raise WebmineError(f"{self.name}: name one index to load, not a pattern.")
        holders = await self._call("GET", f"{self.url}/_mapping", missing_ok=True)
        if any(mark(index["mappings"]) is None for index in holders.values()) or alias in holders:
            raise WebmineError(f"{self.name} already exists and webmine did not load it. Choose another name.")

        index = f"{alias}-webmine-{token_hex(4)}"
        mappings = LOADED_MAPPING | {"_meta": {"webmine": {"alias": alias}}}
        await self._call("PUT", f"{server}/{index}", {"settings": {"refresh_interval": -1}, "mappings": mappings})
        try:
            await self._fill(f"{server}/{index}", rows, progress)
            finished = {"alias": alias, "fingerprint": rows.digest.hexdigest()[:32]}
            await self._call("PUT", f"{server}/{index}/_mapping", {"_meta": {"webmine": finished}})
        except BaseException:
            with suppress(WebmineError):
                await self._call("DELETE", f"{server}/{index}")
            raise

        # Earlier loads under this name go, whether they finished or were killed.
        loads = await self._call("GET", f"{server}/{alias}-webmine-*/_mapping")
        stale = {name for name, old in loads.items() if (mark(old["mappings"]) or {}).get("alias") == alias} - {index}
        actions = [{"add": {"index": index, "alias": alias}}]
        actions += [{"remove": {"index": name, "alias": alias}} for name in holders.keys() - stale]
        actions += [{"remove_index": {"index": name}} for name in stale]
        await self._call("POST", f"{server}/_aliases", {"actions": actions})
        with suppress(RequestFailed):  # One segment is searched faster. The server merges in its own time.
            await self._call("POST", f"{server}/{index}/_forcemerge?max_num_segments=1&wait_for_completion=false")
        return Loaded(self.name, rows.documents, rows.sentences, rows.tokens)

    async def _fill(self, url: str, rows: _Rows, progress: Progress) -> None:
        sending: set[asyncio.Task[None]] = set()
        try:
            while body := await asyncio.to_thread(rows.next_body):
                sending.add(asyncio.create_task(self._send(url, body)))
                progress("Loading documents", rows.documents, None)
                if len(sending) >= self.capabilities.concurrency:
                    done, _ = await asyncio.wait(sending, return_when=asyncio.FIRST_COMPLETED)
                    await asyncio.gather(*done)
                    sending -= done
            await asyncio.gather(*sending)
        finally:
            for task in sending:
                task.cancel()
            await asyncio.gather(*sending, return_exceptions=True)
        if not rows.sentences:
            raise WebmineError("The input holds no text, so nothing was loaded.")
        await self._call("PUT", f"{url}/_settings", {"refresh_interval": None})
        await self._call("POST", f"{url}/_refresh")
        held = (await self._call("GET", f"{url}/_count"))["count"]
        if held != rows.sentences:
            raise WebmineError(f"{self.name} holds {held:,} of the {rows.sentences:,} sentences sent. Load it again.")

    async def _send(self, url: str, body: bytes) -> None:
        def read(reply: Reply) -> None:
            data = self.data(reply)
            if data["errors"]:
                error = next(item["index"]["error"] for item in data["items"] if "error" in item["index"])
                raise self._problem(error)

        params = {"filter_path": "errors,items.*.error"}
        await self.ask(f"{url}/_bulk", read, Tally(), method="POST", params=params, body=body, headers=NDJSON)

    async def _call(self, method: str, url: str, body: object = None, *, missing_ok: bool = False) -> dict[str, Any]:
        def read(reply: Reply) -> dict[str, Any]:
            if reply.status == 400:
                raise self._problem(reply.json()["error"])
            return {} if missing_ok and reply.status == 404 else self.data(reply)

        content = None if body is None else orjson.dumps(body)
        return await self.ask(
            url, read, Tally(), method=method, body=content, headers={"Content-Type": "application/json"}
        )

    def _problem(self, error: dict[str, str]) -> RequestFailed:
        cause = self.quoted(f"{error['type']}: {error.get('reason')}")
        passing = ("rejected_execution", "circuit_breaking", "cluster_block", "unavailable_shards")
        return Throttled(cause) if any(kind in error["type"] for kind in passing) else RequestFailed(cause)
