"""The HTTP layer. Waits are checked only from below, so a slow machine cannot fail them."""

import asyncio
import gzip
import time
from email.utils import formatdate

import pytest
from hypothesis import given
from hypothesis import strategies as st
from services import CUT, DROP, STALL, status

from webmine.net.client import Client, Policy
from webmine.net.redaction import public_url, redact
from webmine.net.replies import BUDGET_SPENT, Rejected, Reply, RequestFailed


def get(*urls, **policy):
    """Each URL's reply or failure, all asked at once."""

    async def replies():
        async with Client(Policy(**{"backoff": 0.01} | policy)) as client:
            return await asyncio.gather(*map(client.get, urls), return_exceptions=True)

    return asyncio.run(replies())


def test_requests_retries_and_redirects_are_paced_from_the_very_first(serve):
    server = serve({}, status(500), status(302, Location="/moved"), DROP, {})
    start = time.monotonic()
    replies = get(*[server.url] * 6, rate=20, concurrency=6)
    assert [reply.status for reply in replies] == [200] * 6
    assert len(server.seen) == 9
    assert all(seen.at - start >= number / 20 for number, seen in enumerate(server.seen))


def test_no_more_requests_are_under_way_than_allowed(serve):
    """A third request can set out only when one of the first two has timed out."""
    server = serve(STALL, STALL, {})
    start = time.monotonic()
    get(*[server.url] * 4, concurrency=2, timeout=0.2, attempts=1)
    assert sum(seen.at - start < 0.2 for seen in server.seen) <= 2


def test_retry_after_holds_back_every_request(serve):
    server = serve(status(429, "<h1>Slow down</h1>", Retry_After=1), {})
    assert [reply.status for reply in get(server.url, server.url, concurrency=1)] == [200, 200]
    assert all(seen.at - server.seen[0].at >= 1 for seen in server.seen[1:])


def test_during_a_very_long_pause_requests_fail_unsent(serve):
    server = serve(status(429, Retry_After=3600), {})
    assert list(map(str, get(server.url, server.url, concurrency=1))) == ["rate limit reached"] * 2
    assert len(server.seen) == 1


def test_retry_after_is_read_as_seconds_or_a_date():
    def pause(value):
        return Reply(429, {"Retry-After": value}, b"", "", "", None).retry_after

    assert (pause("2"), pause("0.5"), pause("Mon, 01 Jan 2001 00:00:00 GMT")) == (2, 0.5, 0)
    assert 500 < pause(formatdate(time.time() + 600, usegmt=True)) <= 600
    assert pause("soon") is pause("-1") is pause("nan") is pause("") is None


def test_waits_double(serve):
    server = serve(status(503))
    get(server.url, backoff=0.05)
    times = [seen.at for seen in server.seen]
    assert len(times) == 4
    assert all(times[n + 1] - times[n] >= 0.05 * 2**n for n in range(3))


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (STALL, "timed out"),
        (DROP, "connection lost"),
        (CUT, "reply cut short or malformed"),
        (status(429, "<html>"), "rate limit reached"),
        (status(502, "<html>"), "server error (HTTP 502)"),
    ],
)
def test_a_passing_fault_is_retried_and_a_lasting_one_is_named_without_the_url(serve, reply, cause):
    timeout = 0.5 if reply is STALL else 30
    assert get(serve(reply, {"fine": 1}).url, timeout=timeout, attempts=20)[0].json() == {"fine": 1}
    (failure,) = get(serve(reply).url + "?api_key=hush", timeout=timeout, attempts=1)
    assert isinstance(failure, RequestFailed) and not isinstance(failure, Rejected)
    assert (str(failure), failure.__cause__, failure.__context__) == (cause, None, None)


def test_a_client_error_is_not_retried(serve):
    server = serve(status(404))
    assert isinstance(get(server.url)[0], Rejected)
    assert len(server.seen) == 1


@pytest.mark.parametrize(
    "reply", [status(200, "x" * 5000), status(200, gzip.compress(bytes(5000)), Content_Encoding="gzip")]
)
def test_a_reply_past_the_size_limit_is_refused(serve, reply):
    url = serve(reply).url
    assert str(get(url, max_bytes=4999)[0]) == "reply larger than 4,999 bytes"
    assert len(get(url, max_bytes=5000)[0].body) == 5000


def test_the_budget_counts_retries_and_is_never_overshot(serve):
    server = serve({}, DROP, status(500))
    failures = get(*[server.url] * 4, max_requests=5, concurrency=1)[1:]
    assert list(map(str, failures)) == [BUDGET_SPENT] * 3
    assert len(server.seen) == 5


def test_a_password_does_not_follow_a_redirect_to_another_server(serve):
    other = serve({})
    first = serve(status(302, Location=other.url))
    get(first.url.replace("//", "//ann:hush@"))
    assert "Authorization" in first.seen[0].headers and "Authorization" not in other.seen[0].headers


@pytest.mark.parametrize(
    ("target", "cause"), [("/", "too many redirects"), ("file:///x", "not a valid http or https URL")]
)
def test_bad_redirects_are_rejected(serve, target, cause):
    assert str(get(serve(status(302, Location=target)).url)[0]) == cause


def test_a_download_starts_afresh_after_a_cut_and_has_no_size_limit(serve, tmp_path):
    async def download(url):
        async with Client(Policy(backoff=0.01, max_bytes=10)) as client:
            await client.download(url, tmp_path / "file")

    asyncio.run(download(serve(CUT, status(200, "whole" * 100)).url))
    assert (tmp_path / "file").read_text() == "whole" * 100


@pytest.mark.parametrize(
    ("url", "public"),
    [
        ("http://ann:hush@host/a?api_key=hush&page=2&access_token=hush", "http://host/a?page=2"),
        ("http://host:9200/@ann?author=ann", "http://host:9200/@ann?author=ann"),
        ("http://ann:hush@host/@ann?field=@a", "http://host/@ann?field=@a"),
        ("http://host/wiki/A:b@c", "http://host/wiki/A:b@c"),
    ],
)
def test_public_url(url, public):
    assert public_url(url) == public


@given(st.text("ab:/?#% &") | st.text("ab@:% &"))
def test_a_password_is_removed_however_it_is_spelt(password):
    assert public_url(f"https://ann:x{password}@host:9200/docs") == "https://host:9200/docs"


def test_redact_covers_encoded_forms():
    assert redact("a b/c, a%20b%2Fc, a+b%2Fc", ["a b/c", ""]) == "***, ***, ***"
