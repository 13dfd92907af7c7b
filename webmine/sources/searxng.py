"""SearXNG: snippets from other engines, with no count, so every answer is a lower bound."""

from collections.abc import Mapping
from itertools import count
from typing import ClassVar

from webmine.net.client import Policy, Tally
from webmine.net.replies import Rejected, Reply, RequestFailed
from webmine.sources.base import Answer, Capabilities
from webmine.sources.checking import Page, checked_answer, excerpts, plain_texts
from webmine.sources.service import Service, quoted_words, text_of

MAX_QUERY = 499  # characters: a longer query skips DuckDuckGo without a word


class SearXNG(Service):
    kind = "searxng"
    defaults: ClassVar[Mapping[str, str]] = {"engines": "", "language": "en"}
    policy = Policy(rate=0.5, concurrency=1, backoff=5)
    capabilities = Capabilities("none", "pages", punctuation=False, snippets=30, snippets_per_request=10)

    async def look_up(self, phrase: str, limit: int, tally: Tally) -> Answer:
        query = quoted_words(phrase, "*", commands="!:<?")
        if len(query) > MAX_QUERY:
            raise Rejected("phrase too long")
        url = self.url.removesuffix("/search") + "/search"
        params = {"q": query, "format": "json"} | {name: value for name, value in self.settings.items() if value}
        pages: dict[str, Page] = {}
        answer = Answer("at_least", 0)
        for number in count(1):
            found, engines_failed = await self.ask(url, self._read, tally, params=params | {"pageno": number})
            pages |= found
            known, answer = answer.count, checked_answer(phrase, list(pages.values()), limit, total=None, exact=False)
            if engines_failed and not answer.count:
                raise RequestFailed("engines did not respond")  # They stay suspended for minutes: no quick retry.
            if answer.count == known or len(pages) >= limit:
                break
        return answer

    def _read(self, reply: Reply) -> tuple[dict[str, Page], bool]:
        if reply.status == 403:
            raise self.refusal("JSON is switched off (HTTP 403). Add json to search.formats in its settings.yml.")
        data = self.data(reply)
        pages = [
            Page(excerpts(*plain_texts([text_of(result.get("content"))])), text_of(result.get("title")), url)
            for result in data["results"]
            if (url := text_of(result.get("url")))
        ]
        return {page.url: page for page in pages}, bool(data.get("unresponsive_engines"))
