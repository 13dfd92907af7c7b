"""Google through SerpApi: every page of ten results is paid for, and the total is an estimate at best."""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple

from webmine.net.client import Policy, Tally
from webmine.net.replies import Rejected, Reply, Retry
from webmine.sources.base import Answer, Capabilities
from webmine.sources.checking import Page, checked_answer, excerpts
from webmine.sources.options import DEFAULT_OPTIONS, SourceOptions
from webmine.sources.service import Service, quoted_words, text_of

PAGE = 10
MAX_WORDS = 32  # Google is reported to ignore the rest.
EMPTY_STATES = ("Fully empty", "Empty showing fixed spelling results")
EXACT_STATES = (None, "Results for exact spelling", "Showing results for exact spelling despite spelling suggestion")


class Results(NamedTuple):
    pages: dict[str, Page]
    total: int | None = None
    empty: bool = False
    more: bool = False


class SerpApi(Service):
    kind = "serpapi"
    endpoint = "https://serpapi.com"
    defaults: ClassVar[Mapping[str, str]] = {"hl": "en", "gl": "us"}
    policy = Policy(rate=1, concurrency=1, timeout=90, backoff=5)
    capabilities = Capabilities(
        "estimate", "pages", punctuation=False, snippets=30, snippets_per_request=PAGE, paid=True
    )

    def __init__(self, spec: str, options: SourceOptions = DEFAULT_OPTIONS) -> None:
        super().__init__(spec, options)
        if not self.key:
            raise self.refusal("there is no key. Set SERPAPI_API_KEY.")

    async def look_up(self, phrase: str, limit: int, tally: Tally) -> Answer:
        query = quoted_words(phrase, "*")
        if len(query.split()) > MAX_WORDS:
            raise Rejected("phrase too long")
        url = self.url if self.url.endswith(("/search", "/search.json")) else f"{self.url}/search.json"
        params = {"engine": "google", "q": query, "nfpr": 1, "filter": 0, **self.settings, "api_key": self.key}
        pages: dict[str, Page] = {}
        total = None
        answer = Answer("at_least", 0)
        for start in range(0, limit, PAGE):
            results = await self.ask(url, self._read, tally, params=params | {"start": start})
            if start == 0:
                if results.empty:
                    return Answer("exact", 0)
                total = results.total
            pages |= results.pages
            known, answer = answer, checked_answer(phrase, list(pages.values()), limit, total=total, exact=False)
            if not results.more or len(answer.snippets) in (len(known.snippets), limit):
                break
        return answer

    def _read(self, reply: Reply) -> Results:
        said = reply.json()
        error = text_of(said.get("error")) if isinstance(said, dict) else ""
        if reply.status in (401, 403):
            raise self.refusal(f"the key was refused (HTTP {reply.status}). Check SERPAPI_API_KEY. {error}".strip())
        if reply.status == 429 and "out of searches" in error.lower():
            raise self.refusal(f"the quota is spent. {error}")
        data = self.data(reply)
        if data["search_metadata"]["status"] != "Success":
            raise Retry("search did not finish")
        about = data.get("search_information") or {}
        state = about.get("organic_results_state")
        if state in EMPTY_STATES:
            return Results({}, empty=True)
        if error:
            raise Retry("search did not finish")
        pages = [
            Page(excerpts(text_of(result.get("snippet"))), text_of(result.get("title")), text_of(result["link"]))
            for result in data.get("organic_results", ())
        ]
        if not pages and state is None:
            raise Retry("unexpected reply")
        total = about.get("total_results")
        more = "next" in data.get("serpapi_pagination", ())
        # A total that the first page already exhausts, though more pages follow, is a known fault.
        credible = state in EXACT_STATES and type(total) is int and not (more and total <= len(pages))
        return Results({page.url: page for page in pages}, total if credible else None, more=more)
