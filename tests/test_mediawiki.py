"""Scripted replies for what needs CirrusSearch, and a real wiki for the envelope, paging and errors."""

import json
import re
from urllib.parse import urlencode
from urllib.request import urlopen
from uuid import uuid4

import pytest
from services import ask, ask_one, call, status, texts, wiki_reply

from webmine.errors import SourceRefused, WebmineError
from webmine.sources import SourceOptions, open_source
from webmine.sources.mediawiki import FIXED

TIN = "metals such as tin"
HIT = "Soft metals such as tin melt."


def wiki(server, phrase=TIN, **options):
    return ask_one(f"mediawiki+{server.url}/w/api.php", phrase, **options)


def test_the_request(serve):
    server = serve(wiki_reply(0))
    assert wiki(server, 'why? a "b" c\\ d*')[:2] == ("exact", 0)
    (seen,) = server.seen
    assert seen.query == {
        "action": "query",
        "list": "search",
        "format": "json",
        "formatversion": "2",
        "srsearch": '"why a b c d"',
        "srwhat": "text",
        "srnamespace": "0",
        "srlimit": "30",
        "srinfo": "totalhits",
        "srprop": "snippet",
        "maxlag": "5",
    }
    assert re.fullmatch(r"webmine/\S+ \(tests@example.org\) aiohttp/\S+", seen.headers["User-Agent"])
    assert "gzip" in seen.headers["Accept-Encoding"]


def test_tags_are_stripped_before_unescaping(serve):
    server = serve(wiki_reply(1, '&lt;b&gt; <span class="searchmatch">metal</span>s such as tin &amp;amp; lead'))
    (snippet,) = wiki(server).snippets
    assert snippet == ("<b> metals such as tin &amp; lead", "P1", f"{server.url}/w/index.php?curid=1")


def test_a_snippet_without_the_phrase_is_dropped(serve):
    answer = wiki(serve(wiki_reply(260, HIT, HIT, "Tin is an element.")))
    assert (answer.outcome, answer.count, texts(answer)) == ("estimate", 260, [HIT, HIT])


def test_a_missing_total_is_not_zero(serve):
    assert wiki(serve(wiki_reply(None, HIT, HIT)))[:2] == ("at_least", 2)


def test_only_a_search_warning_means_partial_results(serve):
    assert wiki(serve(wiki_reply(0, warnings={"search": {"warnings": "Timed out."}}))).error == "partial results"
    assert wiki(serve(wiki_reply(0, warnings={"main": {"warnings": "Deprecated."}}))).count == 0


@pytest.mark.parametrize("code", ["maxlag", "ratelimited", "cirrussearch-too-busy-error", "cirrussearch-backend-error"])
def test_passing_errors_are_retried(serve, code):
    assert wiki(serve({"error": {"code": code, "info": ""}}, wiki_reply(260, HIT))).count == 260


def test_lag_is_waited_out(serve):
    server = serve(status(200, {"error": {"code": "maxlag"}}, Retry_After=0.3), wiki_reply(260, HIT))
    wiki(server)
    assert server.seen[1].at - server.seen[0].at >= 0.3


@pytest.mark.parametrize("code", ["query-too-long", "parse-error", "offset-too-large"])
def test_errors_in_the_query_are_final(serve, code):
    assert wiki(serve({"error": {"code": f"cirrussearch-{code}"}}))[3:] == (f"cirrussearch-{code}", 1, True)


def test_the_length_limit_includes_the_quote_marks(serve):
    answers = ask(f"mediawiki+{serve(wiki_reply(0)).url}", "x" * 298, "x" * 299, "?!")
    assert [answer.requests for answer in answers] == [1, 0, 0]


def test_wikipedia_needs_a_contact_and_is_asked_gently(monkeypatch):
    monkeypatch.delenv("WEBMINE_CONTACT", raising=False)
    with pytest.raises(SourceRefused, match="--contact or WEBMINE_CONTACT"):
        open_source("wikipedia")
    with pytest.raises(WebmineError, match="control characters"):
        open_source("wikipedia", SourceOptions(contact="me\r\nX-Other: 1"))
    monkeypatch.setenv("WEBMINE_CONTACT", "tests@example.org")
    capabilities = open_source("wikipedia").capabilities
    assert (capabilities.rate, capabilities.concurrency) == (2, 1)


@pytest.fixture(scope="module")
def word(mediawiki):
    """A new word that five pages of the real wiki hold."""
    word = f"ore{uuid4().hex}"
    for number in range(5):
        edit = {"action": "edit", "format": "json", "token": "+\\", "title": f"{word} {number}"}
        with urlopen(mediawiki, urlencode(edit | {"text": f"Tin & {word} fill cart {number}."}).encode()) as reply:
            assert json.load(reply)["edit"]["result"] == "Success"
    return word


def test_real_wiki_counts_and_snippets(mediawiki, word):
    some, none = ask(f"mediawiki+{mediawiki}", f"{word} fill", f"absent{word}")
    assert (some[:2], none[:2]) == (("exact", 5), ("exact", 0))
    assert sorted(texts(some)) == [f"Tin & {word} fill cart {number}." for number in range(5)]
    page = re.search(r"curid=(\d+)", some.snippets[0].url)[1]
    about = call("GET", f"{mediawiki}?action=query&format=json&pageids={page}")
    assert about["query"]["pages"][page]["title"] == some.snippets[0].title


def test_real_wiki_paging(mediawiki, word, monkeypatch):
    monkeypatch.setattr("webmine.sources.mediawiki.MAX_PAGE", 2)
    answer = ask_one(f"mediawiki+{mediawiki}", word)
    assert (answer.count, len(set(answer.snippets)), answer.requests) == (5, 5, 3)


def test_real_wiki_errors(mediawiki, monkeypatch):
    with pytest.raises(SourceRefused, match="Check the URL"):
        ask_one(f"mediawiki+{mediawiki.replace('api.php', 'absent.php')}", TIN)
    assert ask_one(f"mediawiki+{mediawiki}?namespace=999", TIN).outcome == "failed"
    monkeypatch.setitem(FIXED, "maxlag", "-9")
    assert ask_one(f"mediawiki+{mediawiki}", TIN, attempts=1).error == "the wiki is lagging"
