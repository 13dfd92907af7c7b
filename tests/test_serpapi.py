import pytest
from services import ask_one, serp_reply, status, texts

from webmine.errors import SourceRefused
from webmine.sources import open_source

OTTERS = "otters such as teapots"
MISSES = [f"Otters play near {n} teapots, such as these." for n in range(10)]
HITS = [f"We saw {n} otters such as teapots." for n in range(30)]


def google(server, phrase=OTTERS, **options):
    return ask_one(f"serpapi+{server.url}", phrase, key="hush/key", **options)


def test_the_request_and_an_estimate(serve):
    server = serve(serp_reply(8400, *HITS[:3]))
    answer = google(server, 'otters "such" as teapots*', limit=30)
    assert server.seen[0].path == "/search.json"
    assert server.seen[0].query == {
        "engine": "google",
        "q": f'"{OTTERS}"',
        "nfpr": "1",
        "filter": "0",
        "hl": "en",
        "gl": "us",
        "start": "0",
        "api_key": "hush/key",
    }
    assert answer.requests == 1
    assert google(server)[:2] == ("estimate", 8400)


@pytest.mark.parametrize("limit", [30, None])
@pytest.mark.parametrize("real", [0, 2])
def test_when_quotes_are_dropped_the_total_is_not_the_phrases(serve, real, limit):
    answer = google(serve(serp_reply(8400, *MISSES[real:], *HITS[:real])), limit=limit)
    assert (answer.outcome, answer.count, texts(answer)) == ("at_least", real, HITS[:real] if limit else [])


@pytest.mark.parametrize("total", [0, None, 3, "about 9"])
def test_a_meaningless_total_gives_a_lower_bound(serve, total):
    assert google(serve(serp_reply(total, *HITS[:7])))[:2] == ("at_least", 7)


def test_a_total_of_ten_with_more_pages_is_not_believed(serve):
    assert google(serve(serp_reply(10, *HITS[:10], more=True)), limit=None)[:2] == ("at_least", 10)


def test_empty_states_are_zero_despite_an_error_text_or_other_results(serve):
    empty = serp_reply(None, state="Fully empty", error="No results for this query.")
    respelt = serp_reply(8400, *MISSES, state="Empty showing fixed spelling results")
    assert google(serve(empty))[:3] == google(serve(respelt))[:3] == ("exact", 0, ())


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        (None, ("estimate", 8400)),
        ("Showing results for exact spelling despite spelling suggestion", ("estimate", 8400)),
        ("Some results for exact spelling but showing fixed spelling", ("at_least", 2)),
        ("Something new", ("at_least", 2)),
    ],
)
def test_the_state_decides_whether_the_total_is_used(serve, state, expected):
    assert google(serve(serp_reply(8400, *HITS[:2], state=state)))[:2] == expected


@pytest.mark.parametrize("state", ["Queued", "Processing", "Error"])
def test_an_unfinished_search_is_no_answer(serve, state):
    unfinished = serp_reply(0, state="Fully empty", search_metadata={"status": state})
    assert google(serve(unfinished)).error == "search did not finish"


def test_paging_stops_at_the_last_page_at_the_limit_and_when_pages_bring_nothing(serve):
    def page(seen):
        start = int(seen.query["start"])
        return serp_reply(900, *HITS[start : start + 10], first=start, more=start < 20)

    server = serve(page)
    assert texts(google(server, limit=100)) == HITS
    assert [seen.query["start"] for seen in server.seen] == ["0", "10", "20"]
    assert google(server, limit=15).requests == 2
    assert google(serve(serp_reply(8400, *MISSES, more=True))).requests == 1


def test_a_page_that_fails_fails_the_answer(serve):
    assert google(serve(serp_reply(900, *HITS[:10], more=True), status(503))).outcome == "failed"


def test_the_hourly_limit_is_retried(serve):
    server = serve(status(429, {"error": "Hourly throughput exceeded."}), serp_reply(900, HITS[0]))
    assert google(server).count == 900


@pytest.mark.parametrize(("code", "error"), [(401, "Invalid key"), (403, "No access"), (429, "Run out of searches")])
def test_a_bad_key_or_spent_quota_is_a_refusal_that_hides_the_key(serve, code, error):
    server = serve(status(code, {"error": f"{error}: hush/key in /search?api_key=hush%2Fkey"}))
    with pytest.raises(SourceRefused, match=error) as refusal:
        google(server)
    assert "hush" not in str(refusal.value)
    assert len(server.seen) == 1


def test_a_bad_parameter_or_long_phrase_is_not_retried(serve):
    server = serve(status(400, {"error": "Bad parameter."}))
    assert google(server).permanent and google(server, "word " * 33).permanent
    assert len(server.seen) == 1


def test_it_is_marked_as_paid_and_needs_a_key(monkeypatch):
    monkeypatch.setenv("SERPAPI_API_KEY", "hush")
    assert open_source("serpapi").capabilities.paid
    monkeypatch.delenv("SERPAPI_API_KEY")
    with pytest.raises(SourceRefused, match="SERPAPI_API_KEY"):
        open_source("serpapi")
