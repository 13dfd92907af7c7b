"""Wikipedia, or any other MediaWiki, through the Action API's search."""

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple
from urllib.parse import urljoin

from webmine.net.client import Policy, Tally
from webmine.net.replies import Rejected, Reply, Retry, Throttled
from webmine.sources.base import Answer, Capabilities
from webmine.sources.checking import Page, checked_answer, excerpts, plain_texts
from webmine.sources.options import DEFAULT_OPTIONS, SourceOptions
from webmine.sources.service import Service, quoted_words, text_of, whole

MAX_QUERY = 300  # characters, quote marks included
MAX_PAGE = 500
MAX_RESULTS = 10_000
FIXED = {
    "action": "query",
    "list": "search",
    "format": "json",
    "formatversion": "2",
    "srwhat": "text",
    "srinfo": "totalhits",
    "srprop": "snippet",
    "maxlag": "5",
}


class Results(NamedTuple):
    total: int | None
    pages: dict[int, Page]
    continuation: dict[str, str]


class MediaWiki(Service):
    kind = "mediawiki"
    defaults: ClassVar[Mapping[str, str]] = {"namespace": "0"}
    policy = Policy(rate=2, concurrency=1, backoff=5)
    capabilities = Capabilities("exact", "pages", punctuation=False, snippets=MAX_PAGE, snippets_per_request=MAX_PAGE)

    def __init__(self, spec: str, options: SourceOptions = DEFAULT_OPTIONS) -> None:
        super().__init__(spec, options)
        self._page_url = urljoin(self.url, "index.php?curid=")
        if not self.contact:
            raise self.refusal(
                "wikis ask who is searching. Give an e-mail or web address with --contact or WEBMINE_CONTACT."
            )

    async def look_up(self, phrase: str, limit: int, tally: Tally) -> Answer:
        query = quoted_words(phrase, "*?")
        if len(query) > MAX_QUERY:
            raise Rejected("phrase too long")
        wanted = min(limit, MAX_RESULTS)
        params = FIXED | {"srsearch": query, "srnamespace": self.settings["namespace"]}
        pages: dict[int, Page] = {}
        total = None
        while len(pages) < wanted:
            params["srlimit"] = str(min(wanted - len(pages), MAX_PAGE))
            results = await self.ask(self.url, self._read, tally, params=params)
            total = results.total if total is None else total
            is_new = results.pages.keys() - pages.keys()
            pages |= results.pages
            if not is_new or not results.continuation:
                break
            params |= results.continuation
        return checked_answer(phrase, list(pages.values()), limit, total=total, exact=True)

    def _read(self, reply: Reply) -> Results:
        data = self.data(reply)
        if "error" in data:
            raise self._error(data["error"])
        if "search" in data.get("warnings", ()):  # A search that timed out says so only here.
            raise Retry("partial results")
        total = data["query"].get("searchinfo", {}).get("totalhits")
        hits = data["query"]["search"]
        texts = plain_texts([text_of(hit.get("snippet")) for hit in hits])
        return Results(
            None if total is None else whole(total),
            {hit["pageid"]: self._page(hit, text) for hit, text in zip(hits, texts, strict=True)},
            {name: str(value) for name, value in data.get("continue", {}).items()},
        )

    def _page(self, hit: dict[str, Any], text: str) -> Page:
        fragments = [fragment for line in text.split("\n") for fragment in excerpts(line)]
        return Page(fragments, text_of(hit["title"]), f"{self._page_url}{hit['pageid']}")

    def _error(self, error: dict[str, str]) -> Exception:
        code = error["code"]
        if code in ("maxlag", "ratelimited"):
            return Throttled("the wiki is lagging") if code == "maxlag" else Throttled()
        if code in ("readapidenied", "permissiondenied", "badvalue", "nosrsearch") or code.endswith("-disabled"):
            return self.refusal(f"{code}: {error.get('info')}")
        if code.endswith(("too-long", "parse-error", "offset-too-large")):
            return Rejected(self.quoted(code))
        return Retry(self.quoted(code))


class Wikipedia(MediaWiki):
    kind = "wikipedia"
    endpoint = "https://en.wikipedia.org/w/api.php"
