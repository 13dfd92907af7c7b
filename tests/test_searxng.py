import pytest
from services import ask_one, searx_reply, status, texts

from webmine.errors import SourceRefused

TIN = "metals such as tin"
HITS = [f"We sell {n} metals such as tin." for n in range(7)]
TIMED_OUT = [["duckduckgo", "Zeitüberschreitung"]]


def searx(server, phrase=TIN, **options):
    return ask_one(f"searxng+{server.url}", phrase, **options)


def test_pages_are_read_until_one_adds_nothing_and_any_total_is_ignored(serve):
    server = serve(
        searx_reply(*HITS[:4], "", "Tin is a metal.", number_of_results=8400), searx_reply(*HITS[4:], first=9)
    )
    answer = searx(server, engines="brave")
    assert (answer.outcome, answer.count, texts(answer)) == ("at_least", 7, HITS)
    assert [seen.query["pageno"] for seen in server.seen] == ["1", "2", "3"]
    assert server.seen[0].path == "/search"
    assert server.seen[0].query == {
        "q": f'"{TIN}"',
        "format": "json",
        "engines": "brave",
        "language": "en",
        "pageno": "1",
    }


def test_an_empty_reply_is_only_nothing_seen(serve):
    assert searx(serve(searx_reply()))[:2] == ("at_least", 0)


def test_no_hits_beside_failed_engines_is_a_failure_that_is_not_retried_at_once(serve):
    answer = searx(serve(searx_reply(unresponsive_engines=TIMED_OUT)))
    assert (answer.outcome, answer.count, answer.requests, answer.permanent) == ("failed", None, 1, False)


def test_hits_beside_failed_engines_are_still_a_lower_bound(serve):
    assert searx(serve(searx_reply(*HITS, unresponsive_engines=TIMED_OUT)))[:2] == ("at_least", 7)


def test_commands_are_sent_as_plain_words(serve):
    server = serve(searx_reply())
    searx(server, '!!g :fr <3 "!wp tin!')
    assert server.seen[0].query["q"] == '"g fr 3 wp tin!"'


def test_a_phrase_that_an_engine_would_skip_is_not_sent(serve):
    assert searx(serve(searx_reply()), "x" * 498)[3:] == ("phrase too long", 0, True)


def test_json_switched_off_is_explained(serve):
    with pytest.raises(SourceRefused, match=r"search\.formats"):
        searx(serve(status(403, "Forbidden")))
