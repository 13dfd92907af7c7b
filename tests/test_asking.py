import asyncio
import zlib
from dataclasses import replace

import orjson
import pytest
from services import QUICK, status, wiki_reply

from webmine.errors import WebmineError
from webmine.gather.queries.asking import PROBE, Asker, open_asker
from webmine.gather.queries.budget import Budget
from webmine.records import Snippet
from webmine.session import Session
from webmine.session.answers import Answers
from webmine.session.status import summarise
from webmine.sources import SourceOptions

OPTIONS = SourceOptions(**QUICK, attempts=1)
UNLIMITED = Budget()


@pytest.fixture
def session(tmp_path):
    with Session(tmp_path / "run.db", create=True) as session:
        yield session


def phrase_of(seen):
    return seen.query["srsearch"].strip('"')


def found(seen):
    return wiki_reply(0) if phrase_of(seen) == "nothing" else wiki_reply(260, f"We saw {phrase_of(seen)} there.")


def asked(server):
    return [phrase_of(seen) for seen in server.seen]


def ask(session, server, *rounds, budget=UNLIMITED, options=OPTIONS, **settings):
    """The counts of the last round ("unasked" or None for none), and the asker."""

    async def run():
        async with open_asker(session, f"mediawiki+{server.url}/api.php", options, budget, **settings) as asker:
            return [await asker.ask(phrases, 10) for phrases in rounds][-1], asker

    answers, asker = asyncio.run(run())
    return [answer.count if answer else "unasked" for answer in answers], asker


def test_zero_failed_and_unasked_stay_distinct_and_only_failures_are_asked_again(session, serve):
    broken = {"lead"}
    server = serve(lambda seen: status(500) if phrase_of(seen) in broken else found)
    phrases = ["tin", "nothing", "lead", "tin", "zinc"]
    counts, asker = ask(session, server, phrases, budget=Budget(queries=3))
    assert counts == [260, 0, None, 260, "unasked"]
    assert (asker.stopped, asker.faulty, list(asker.lacking)) == ("the budget of queries is spent", False, ["zinc"])
    (source,) = summarise(session).sources
    assert (source.queries, source.zeros, source.failures) == (3, 1, {"server error (HTTP 500)": 1})
    assert source.requests == len(server.seen)

    broken.clear()
    server.seen.clear()
    assert ask(session, server, phrases, budget=Budget(queries=3))[0] == [260, 0, 260, 260, "unasked"]
    assert asked(server) == ["lead"]
    (source,) = summarise(session).sources
    assert (source.queries, source.cache_hits, source.failures) == (3, 2, {})


def test_answers_are_served_offline_and_read_well_in_sql(session, serve):
    ask(session, serve(found), ["tin"])
    (answers,) = Answers.all(session)
    tin, zinc = asyncio.run(Asker(answers).ask(["tin", "zinc"], 10))
    assert ([snippet.text for snippet in tin.snippets], zinc) == (["We saw tin there."], None)
    (row,) = session.db["answers"].rows
    assert (row["phrase"], row["outcome"], row["count"], row["source"]) == ("tin", "exact", 260, answers.name)
    assert row["asked_at"] > "2020"


def test_snippets_are_packed_as_an_sqlite_archive_would(session, serve):
    ask(session, serve(wiki_reply(9, *(f"We saw tin in mine number {n}." for n in range(9)))), ["tin"])
    ((size, data),) = session.db.execute("SELECT size, data FROM snippets")
    assert len(data) < size == len(zlib.decompress(data))
    assert Snippet(*(column[3] for column in orjson.loads(zlib.decompress(data)))).text.endswith("number 3.")


def test_a_query_under_way_is_not_sent_twice(session, serve):
    async def run():
        async with open_asker(session, f"mediawiki+{server.url}/api.php", OPTIONS, Budget()) as asker:
            return await asyncio.gather(asker.ask(["tin", "lead"], 10), asker.ask(["lead"], 10))

    server = serve(found)
    first, second = asyncio.run(run())
    assert first[1] == second[0]
    assert sorted(asked(server)) == ["lead", "tin"]


def test_an_outage_is_waited_out_with_probes_alone(session, serve):
    server, stages = serve(found, *[status(503)] * 6, found), []
    rest = [f"metal {letter}" for letter in "abcdefgh"]
    counts, asker = ask(session, server, ["tin"], rest, patient=True, progress=lambda stage, *_: stages.append(stage))
    assert (counts, asker.stopped) == ([260] * 8, "")
    assert asked(server)[1:8] == ["metal a", *[PROBE] * 6]
    assert sorted(asked(server)[8:]) == rest
    assert "HTTP 503" in stages[0]
    assert summarise(session).sources[0][1:3] == (9, len(server.seen))


def test_time_ends_a_pause(session, serve):
    server = serve(found, status(503))
    options = replace(OPTIONS, backoff=600)
    counts, asker = ask(session, server, ["tin"], ["lead"], patient=True, budget=Budget(seconds=2), options=options)
    assert (counts, asker.stopped, asker.faulty) == ([None], "the time is up", False)


def test_a_source_that_never_answered_is_not_waited_for(session, serve):
    counts, asker = ask(session, serve(status(429)), ["tin", "lead", "zinc"], patient=True)
    assert counts == [None, "unasked", "unasked"]
    assert asker.faulty
    assert "rate limit" in asker.stopped


def test_a_refusal_stops_all_asking_and_keeps_what_was_answered(session, serve):
    server = serve(found, status(401))
    counts, asker = ask(session, server, ["tin", "lead", "zinc", "iron"])
    assert (counts[0], counts[2:], len(server.seen)) == (260, ["unasked"] * 2, 2)
    assert asker.faulty
    assert "access denied" in asker.stopped


def test_the_budget_of_requests_counts_retries_and_holds_across_runs(session, serve):
    server, options = serve(status(500), found), replace(OPTIONS, attempts=4)
    for _ in range(2):
        counts, asker = ask(session, server, ["tin", "lead", "zinc"], budget=Budget(requests=3), options=options)
        assert (counts, asker.stopped) == ([260, 260, "unasked"], "the budget of requests is spent")
    assert len(server.seen) == 3


def test_the_budget_of_disk_stops_the_asking(session, serve):
    server = serve(found)
    counts, asker = ask(session, server, ["tin"], budget=Budget(megabytes=0.01))
    assert (counts, asker.stopped, server.seen) == (["unasked"], "the budget of disk space is spent", [])


@pytest.mark.parametrize("limits", [{"queries": -1}, {"seconds": float("nan")}, {"megabytes": float("inf")}])
def test_a_meaningless_budget_is_refused(limits):
    with pytest.raises(WebmineError, match="must be a number from 0 up"):
        Budget(**limits)
