"""What holds for every search service: names, secrets, failures, and checking snippets."""

import re
import subprocess
import sys
from base64 import b64encode
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from services import CUT, DROP, QUICK, STALL, ask, ask_one, searx_reply, serp_reply, status, texts, wiki_reply

import webmine
from webmine.errors import SourceRefused, WebmineError
from webmine.net.replies import BUDGET_SPENT
from webmine.sources import SourceOptions, is_service, open_source
from webmine.sources.checking import Page, checked_answer, excerpts, plain_texts
from webmine.sources.service import quoted_words
from webmine.text import find_phrase, sentences

TIN = "metals such as tin"
HIT = "Soft metals such as tin melt early."
GOOD = {
    "mediawiki": wiki_reply(260, HIT),
    "searxng": searx_reply(HIT),
    "serpapi": serp_reply(260, HIT),
    "infinigram": {"count": 260, "approx": False},
}
KINDS = [*GOOD, "opensearch"]
FAULTS = {
    "stall": STALL,
    "drop": DROP,
    "cut": CUT,
    "throttled in HTML": status(429, "<h1>Too many requests</h1>"),
    "server error": status(500, "oops"),
    "empty body": status(200),
    "a page for people": status(200, "<html>Sign in</html>"),
    "other JSON": {"hello": 1},
    "a JSON list": [],
}


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setenv("SERPAPI_API_KEY", "hush-key")
    monkeypatch.delenv("WEBMINE_CONTACT", raising=False)


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_lasting_fault_is_a_failure_and_never_a_zero(serve, kind, fault):
    server = serve(FAULTS[fault])
    answer = ask_one(f"{kind}+{server.url}/x", TIN, limit=None, attempts=2, timeout=0.1 if fault == "stall" else 30)
    assert (answer.outcome, answer.count, answer.requests, answer.permanent) == ("failed", None, 2, False)
    assert answer.error and "hush" not in answer.error and "127.0.0.1" not in answer.error


@pytest.mark.parametrize("fault", sorted(FAULTS.keys() - {"stall"}))
@pytest.mark.parametrize("kind", GOOD)
def test_a_passing_fault_costs_a_request_and_changes_nothing_else(serve, kind, fault):
    clean = ask_one(f"{kind}+{serve(GOOD[kind]).url}", TIN, limit=None)
    retried = ask_one(f"{kind}+{serve(FAULTS[fault], GOOD[kind]).url}", TIN, limit=None)
    assert clean.count == (1 if kind == "searxng" else 260)
    assert retried == clean._replace(requests=clean.requests + 1)


def test_a_timeout_and_then_an_answer_gives_the_answer(serve):
    assert ask_one(f"mediawiki+{serve(STALL, GOOD['mediawiki']).url}", TIN, timeout=0.5, attempts=10).count == 260


@pytest.mark.parametrize("kind", KINDS)
def test_a_service_that_is_down_fails(serve, kind):
    with_nobody_listening = serve({})
    with_nobody_listening.stop()
    answer = ask_one(f"{kind}+{with_nobody_listening.url}/x", TIN)
    assert (answer.outcome, answer.error) == ("failed", "cannot connect")


@pytest.mark.parametrize("kind", GOOD)
@pytest.mark.parametrize("phrase", ["", " \n", "x" * 5000, "\ud800"])
def test_what_is_no_phrase_is_never_sent(serve, kind, phrase):
    server = serve(GOOD[kind])
    answer = ask_one(f"{kind}+{server.url}", phrase)
    assert (answer.outcome, answer.permanent, answer.requests, server.seen) == ("failed", True, 0, [])


@pytest.mark.parametrize("kind", KINDS)
def test_redirects_are_never_followed(serve, kind):
    elsewhere = serve({})
    with pytest.raises(SourceRefused, match="redirected"):
        ask_one(f"{kind}+{serve(status(302, Location=elsewhere.url)).url}/x", TIN)
    assert not elsewhere.seen


def test_a_refusal_stops_the_asking_and_keeps_what_was_paid_for(serve):
    server = serve(serp_reply(260, HIT), status(429, {"error": "Your account has run out of searches."}))
    with pytest.raises(SourceRefused, match="quota is spent") as refusal:
        ask(f"serpapi+{server.url}", TIN, "b", "c", "d")
    assert [(a.count, a.requests) for a in refusal.value.answers] == [(260, 1), (None, 1), (None, 0), (None, 0)]
    assert len(server.seen) == 2


def test_pages_and_retries_stay_within_the_budget(serve):
    server = serve(status(500), serp_reply(260, HIT, more=True))
    answers = ask(f"serpapi+{server.url}", TIN, TIN, max_requests=2)
    assert [(a.error, a.permanent, a.requests) for a in answers] == [(BUDGET_SPENT, False, 2), (BUDGET_SPENT, False, 0)]
    assert len(server.seen) == 2


@pytest.mark.parametrize(
    ("spec", "options", "name", "url"),
    [
        ("wikipedia", {}, "wikipedia", "https://en.wikipedia.org/w/api.php"),
        (
            "infinigram",
            {"index": "v4_pileval_llama"},
            "infinigram?index=v4_pileval_llama",
            "https://api.infini-gram.io",
        ),
        ("serpapi?api_key=hush&gl=uk", {}, "serpapi?gl=uk", "https://serpapi.com"),
        ("searxng+http://ann:hush@host:8888/", {}, "searxng+http://host:8888", "http://host:8888"),
        (
            "opensearch+http://ann:h/u?s#h@host/d",
            {"text_field": "b"},
            "opensearch+http://host/d?text_field=b",
            "http://host/d",
        ),
    ],
)
def test_a_name_holds_no_secret_and_reopens_the_same_source(spec, options, name, url):
    source = open_source(spec, SourceOptions(**QUICK, **options))
    again = open_source(source.name, SourceOptions(**QUICK))
    assert (source.name, source.url) == (again.name, again.url) == (name, url)
    assert source.settings == again.settings


def test_credentials_come_from_the_url_or_from_that_kinds_variable(serve, monkeypatch):
    server = serve(GOOD["mediawiki"])
    ask_one(f"mediawiki+{server.url.replace('//', '//ann:p%40ss@')}", TIN)
    monkeypatch.setenv("OPENSEARCH_CREDENTIALS", "ann:other")
    ask_one(f"mediawiki+{server.url}", TIN)
    monkeypatch.setenv("MEDIAWIKI_CREDENTIALS", "ann:p@ss")
    ask_one(f"mediawiki+{server.url}", TIN)
    basic = f"Basic {b64encode(b'ann:p@ss').decode()}"
    assert [seen.headers.get("Authorization") for seen in server.seen] == [basic, None, basic]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("http://ann:hush@host/docs", "KIND\\+URL"),
        ("solr+http://ann:hush@host/docs", "'solr' is not a kind of source"),
        ("opensearch", "needs a valid http"),
        ("opensearch+ann:hush@host:9200/docs", "needs a valid http"),
        ("opensearch+http://ann:hush@host:port/docs", "needs a valid http"),
        ("opensearch+http://ann:hush@host:9200", "names no index"),
        ("opensearch+http://ann:12/hush@host/docs", "Percent-encode"),
        ("opensearch+http://ann:a@b/hush@host/docs", "Percent-encode"),
        ("searxng+http://host?password=hush", "takes only: engines, language"),
    ],
)
def test_a_bad_spec_is_explained_without_its_secret(spec, message):
    with pytest.raises(WebmineError, match=message) as error:
        open_source(spec)
    assert "hush" not in str(error.value)


@pytest.mark.parametrize("option", [{"rate": 0}, {"concurrency": -1}, {"timeout": float("nan")}, {"batch": 0}])
def test_senseless_options_are_refused(option):
    with pytest.raises(WebmineError, match="above 0"):
        SourceOptions(**option)


def test_paths_are_not_services():
    assert not any(map(is_service, ["wiki.idx", "./wikipedia", "c++ notes", "a/b+c", "", Path("serpapi")]))


def check(phrase, *fragments, total, exact=True):
    answer = checked_answer(
        phrase, [Page([text], url=str(n)) for n, text in enumerate(fragments)], 30, total=total, exact=exact
    )
    return answer.outcome, answer.count, texts(answer)


def test_a_snippet_is_cut_to_the_sentence_with_the_phrase():
    assert check(TIN, f"Read on. {HIT} Lead too.", total=1) == ("exact", 1, [HIT])


def test_a_match_across_a_sentence_end_is_no_hit():
    text = "We drank espresso. Is a type of coffee so strong legal?"
    assert check("espresso is a type of coffee", text, total=1) == ("at_least", 0, [])


def test_a_total_that_includes_a_few_false_hits_is_an_estimate():
    assert check(TIN, HIT, HIT, "Of metals. Such as tin.", total=260)[:2] == ("estimate", 260)


def test_a_service_that_drops_symbols_does_not_count_them():
    assert check("C++", "C is old.", "C# is not.", "C++ is big.", total=900) == ("at_least", 1, ["C++ is big."])
    assert check("C++", "C++ is big.", total=900)[0] == "estimate"


def test_a_count_that_includes_other_punctuation_is_an_estimate():
    assert check("ores, such as", "Ores, such as tin.", total=1)[:2] == ("exact", 1)
    assert check("ores, such as", "Ores (such as tin).", total=1) == ("estimate", 1, ["Ores (such as tin)."])


def test_no_match_spans_an_ellipsis():
    pages = [Page(excerpts("rare metals ... such as tin")), Page(excerpts("rare metals… such as tin"))]
    assert not checked_answer(TIN, pages, 30, total=None, exact=False).snippets


@given(
    st.lists(st.lists(st.sampled_from(["tin", "Tin", "ore", "Ore", ".", ","]), max_size=8).map(" ".join), max_size=5),
    st.none() | st.integers(0, 9),
)
def test_every_snippet_holds_the_phrase_and_no_count_is_below_the_pages_seen(fragments, total):
    _, count, found = check("tin ore", *fragments, total=total)
    assert all(find_phrase(sentence, "tin ore", punctuation=False) for sentence in found)
    assert count >= sum(bool(find_phrase(text, "tin ore", punctuation=False)) for text in fragments)


PIECES = [
    "tin",
    "TIN",
    "öre",
    "O\u0308re",
    "ti\u00adn",
    "’s",
    "'s",
    "_",
    "-",
    ". ",
    ".",
    " ",
    "\u00a0",
    "\n",
    "\0",
    "錫",
]


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=9).map("".join), max_size=4),
    st.sampled_from(["tin", "öre", "tin öre", "tin's", "tin-öre", "錫"]),
    st.booleans(),
)
def test_checking_a_page_at_once_agrees_with_finding_the_phrase_in_each_sentence(fragments, phrase, punctuation):
    answer = checked_answer(phrase, [Page(fragments)], 99, total=None, exact=False, punctuation=punctuation)
    every = dict.fromkeys(sentence for text in fragments for sentence in sentences(text.replace("\0", " ")))
    assert texts(answer) == [text for text in every if find_phrase(text, phrase, punctuation)]


@pytest.mark.parametrize("first", ["a", "a<!--", "a<b", "<b>a", "a\ue000"])
def test_broken_markup_stays_within_its_snippet(first):
    assert plain_texts([first, "<b>tin</b> &amp;lt; lead", ""])[1:] == ["tin &lt; lead", ""]


@given(st.text('a "\\*?!:<“\n'))
def test_a_phrase_cannot_leave_its_quotes_or_start_a_command(noise):
    inner = re.fullmatch('"([^"\\\\*“\n]+)"', quoted_words(f"{noise}a{noise}", "*", commands="!:<"))[1]
    assert not any(word[0] in "!:<" for word in inner.split(" "))


def test_the_documented_third_party_source_works(serve, tmp_path, monkeypatch):
    page = (Path(__file__).parents[1] / "docs" / "sources.md").read_text(encoding="utf-8")
    (tmp_path / "webmine_solr.py").write_text(re.search(r"```python\n(# webmine_solr.*?)```", page, re.DOTALL)[1])
    group, name, target = re.search(r'\[project.entry-points."(.*)"\]\n(\w+) = "(.*)"', page).groups()
    installed = tmp_path / "webmine_solr-1.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: webmine-solr\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(f"[{group}]\n{name} = {target}\n")
    monkeypatch.syspath_prepend(tmp_path)
    found = {"responseHeader": {}, "response": {"numFound": 260, "docs": [{"id": "7", "text": f"Read on. {HIT}"}]}}
    server = serve(status(503), found)

    answer = webmine.search(f"solr+{server.url}/solr/docs", TIN, options=SourceOptions(**QUICK))

    assert (answer.outcome, answer.count, texts(answer), answer.requests) == ("exact", 260, [HIT], 2)
    assert (server.seen[0].path, server.seen[0].query["phrase"]) == ("/solr/docs/select", TIN)


def test_importing_the_package_loads_no_network_library():
    code = (
        "import sys, webmine.sources, webmine.cli.searching; print({'aiohttp', 'asyncio', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
