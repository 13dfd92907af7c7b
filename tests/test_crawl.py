import asyncio
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from zlib import crc32

import pytest
from services import QUICK, QUICK_FLAGS, status, wiki_reply

import webmine
from webmine.bundled import bundled
from webmine.corpus import Index
from webmine.gather import crawl, replay
from webmine.gather.visits import waves
from webmine.session import Session
from webmine.sources import SourceOptions
from webmine.sources.service import Service

ARTICLES = bundled("fixtures/demo") / "articles"
STORED = Path(__file__).parent.parent / "fixtures" / "format_1" / "crawl.db"
SEEDS = ["espresso", "Granite", "gasoline"]
QUERIES = 600


def rows(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


def stored_answers(path):
    return rows(
        path,
        """SELECT phrase, snippet_limit, outcome, count, data FROM queries LEFT JOIN snippets ON query = id
        ORDER BY 1, 2""",
    )


def exported(cli, path):
    return cli("export", path, "--all", "--min-score", 0).stdout


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    path = tmp_path_factory.mktemp("crawl") / "articles.idx"
    webmine.index(ARTICLES, path)
    return path


@pytest.fixture(scope="module")
def unbroken(index):
    webmine.crawl(index.with_name("run.db"), SEEDS, source=index, max_queries=QUERIES)
    return index.with_name("run.db")


@pytest.fixture
def session(unbroken, tmp_path):
    return Path(shutil.copy(unbroken, tmp_path))


@pytest.fixture
def wiki(index):
    """Answers a MediaWiki search from the index."""
    opened = Index(index)

    def search(seen):
        ((count, snippets),) = opened.search([seen.query["srsearch"].strip('"')], int(seen.query["srlimit"]))
        return wiki_reply(count, *(snippet.text for snippet in snippets))

    return search


def test_a_crawl_verifies_pairs_and_goes_beyond_its_seeds(cli, unbroken):
    verified = {frozenset((row.phrase, row.alternative)) for row in webmine.export(unbroken, min_score=0)}
    assert {frozenset(("granite", "rock")), frozenset(("gasoline", "petrol"))} <= verified
    summary = webmine.status(unbroken)
    assert summary.queries == len(stored_answers(unbroken)) == QUERIES
    assert summary.visited > len(SEEDS)
    table = dict(line.split("\t") for line in cli("status", unbroken).stdout.splitlines())
    assert int(table["zeros"]) == rows(unbroken, "SELECT count(*) FROM queries WHERE count = 0")[0][0]
    assert float(table["verified pairs per thousand queries"]) == round(1000 * summary.pairs["verified"] / QUERIES, 1)


def test_a_finished_crawl_asks_nothing_more_and_a_larger_budget_goes_on(cli, session):
    before = stored_answers(session)
    result = cli("crawl", session, "--max-queries", QUERIES)
    assert (result.exit_code, stored_answers(session)) == (0, before)
    assert "Asked 0 queries" in result.stderr
    assert "Reading all answers" not in result.stderr
    assert webmine.crawl(session, max_queries=QUERIES + 30).queries == 30
    assert set(before) < set(stored_answers(session))


def test_kills_at_any_moment_change_nothing(cli, index, unbroken, tmp_path):
    """Each run is killed as it begins its nth statement of a kind, inside a transaction or not."""
    script = """if True:
        import os, sqlite3, sys, webmine.cli
        connect, kind, left = sqlite3.connect, sys.argv.pop(1), [int(sys.argv.pop(1))]
        def trace(statement):
            left[0] -= kind in statement[:200]
            left[0] or os.kill(os.getpid(), 9)
        sqlite3.connect = lambda *args, **options: (c := connect(*args, **options)).set_trace_callback(trace) or c
        webmine.cli.main()"""
    path, kept = tmp_path / "run.db", []
    command = ["crawl", path, *SEEDS, "--source", index, "--max-queries", str(QUERIES)]
    moments = {"CREATE TABLE": 5, "INSERT OR REPLACE INTO queries": 99, "INSERT INTO waves": 1, "INSERT INTO arrays": 9}
    for kind, nth in moments.items():
        run = subprocess.run([sys.executable, "-c", script, kind, str(nth), *command], capture_output=True, text=True)
        assert run.returncode == -signal.SIGKILL, run.stderr
        kept += rows(path, "SELECT * FROM queries") if kind != "CREATE TABLE" else []
    assert cli(*command).exit_code == 0
    assert set(kept) <= set(rows(path, "SELECT * FROM queries"))
    assert stored_answers(path) == stored_answers(unbroken)
    assert exported(cli, path) == exported(cli, unbroken)


def test_a_long_run_reads_in_another_process_and_nothing_else_changes(cli, index, unbroken, tmp_path):
    """The script has no guard around its call, which would make a `multiprocessing` worker run it again."""
    path, script = tmp_path / "run.db", tmp_path / "script.py"
    script.write_text(f"""if True:
        import os, webmine, webmine.gather.crawl
        webmine.gather.crawl.LONG_RUN = 0
        webmine.crawl({str(path)!r}, {SEEDS}, source={str(index)!r}, max_queries={QUERIES})
        print(os.times().children_user > 0)""")
    environment = os.environ | {"PYTHONPATH": str(Path(webmine.__file__).parent.parent)}
    assert subprocess.check_output([sys.executable, script], text=True, env=environment) == "True\n"
    assert stored_answers(path) == stored_answers(unbroken)
    assert exported(cli, path) == exported(cli, unbroken)


def test_failures_and_timing_do_not_change_what_is_asked(serve, wiki, tmp_path, monkeypatch):
    monkeypatch.setattr(waves, "WAVE_SIZE", 1)  # So that several waves are under way, and share queries.
    results, tried = [], set()

    def flaky(seen):
        """The first try fails for a fifth of the phrases."""
        phrase = seen.query["srsearch"]
        fails = phrase not in tried and crc32(phrase.encode()) % 5 == 0
        tried.add(phrase)
        return status(500) if fails else wiki

    for name, reply in ("clean", wiki), ("flaky", flaky):
        options = SourceOptions(**QUICK, concurrency=1 if name == "clean" else 8, attempts=3)
        source = f"mediawiki+{serve(reply).url}/api.php"
        report = webmine.crawl(tmp_path / name, SEEDS, source=source, max_queries=150, options=options)
        assert (report.queries, report.requests > 150, report.failed_visits) == (150, name == "flaky", 0)
        results.append([answer[:4] for answer in stored_answers(tmp_path / name)])
    assert results[0] == results[1]


@pytest.mark.parametrize("queries", [70, 170])
def test_the_budget_runs_out_where_it_would_if_waves_went_one_at_a_time(index, tmp_path, monkeypatch, queries):
    monkeypatch.setattr(waves, "WAVE_SIZE", 1)
    seeds, turn = ["water", "rock", "coffee", "engine"], crawl.Crawl._turn
    together = webmine.crawl(tmp_path / "together", seeds, source=index, max_queries=queries, snippets=3)
    monkeypatch.setattr(crawl.Crawl, "_turn", lambda self, earlier, _: turn(self, earlier, 10**9))
    webmine.crawl(tmp_path / "in turn", seeds, source=index, max_queries=queries, snippets=3)
    assert together.stopped == "the budget of queries is spent"
    assert stored_answers(tmp_path / "together") == stored_answers(tmp_path / "in turn")


def test_a_failed_query_leaves_pairs_pending_until_the_next_run(cli, serve, wiki, tmp_path):
    path, broken = tmp_path / "run.db", {'"waters"'}
    server = serve(lambda seen: status(500) if seen.query["srsearch"] in broken else wiki)
    command = ["crawl", path, "water", f"--source=mediawiki+{server.url}/api.php", "--max-queries=200", *QUICK_FLAGS]
    statuses = "SELECT DISTINCT status FROM verdicts WHERE 'water' IN (phrase, alternative)"
    result = cli(*command)
    assert (result.exit_code, "HTTP 500" in result.stderr) == (1, True)
    assert "failures: server error (HTTP 500)\t1" in cli("status", path).stdout
    assert ("pending",) in rows(path, statuses)
    broken.clear()
    server.seen.clear()
    assert cli(*command, "--max-queries=300").exit_code == 0
    assert server.seen[0].query["srsearch"] == '"waters"'
    assert len(server.seen) == 1 + 100
    assert ("inferred",) in rows(path, statuses)


def test_a_refusal_stops_the_crawl_with_its_reason_and_no_password(cli, serve, wiki, tmp_path):
    server = serve(*[wiki] * 5, status(403))
    source = f"mediawiki+{server.url.replace('//', '//me:hunter2@')}/api.php"
    result = cli("crawl", tmp_path / "run.db", "granite", "--source", source, *QUICK_FLAGS)
    assert (result.exit_code, len(server.seen)) == (1, 6)
    assert "access denied" in result.stderr
    assert b"hunter2" not in (tmp_path / "run.db").read_bytes() + result.output.encode()


def test_ctrl_c_ends_the_asking_and_keeps_the_results(cli, serve, wiki, tmp_path):
    def interrupt(seen):
        os.kill(os.getpid(), signal.SIGINT)
        return wiki

    source = f"mediawiki+{serve(*[wiki] * 10, interrupt, wiki).url}/api.php"
    result = cli("crawl", tmp_path / "run.db", "granite", "--source", source, *QUICK_FLAGS)
    assert (result.exit_code, "Stopped: interrupted." in result.stderr) == (0, True)
    assert sum(webmine.status(tmp_path / "run.db").pairs.values()) > 0


def test_results_can_be_read_during_a_crawl_and_a_second_writer_is_refused(cli, index, tmp_path):
    path, seen = tmp_path / "run.db", []

    def look(stage, done, total):
        if stage == "Verified pairs" and done and not seen:
            commands = ["status"], ["show", "granite"], ["export", "--min-score=0"], ["replay"]
            seen.extend(cli(command, path, *rest) for command, *rest in commands)

    webmine.crawl(path, "granite", source=index, max_queries=300, progress=look)
    assert [result.exit_code for result in seen] == [0, 0, 0, 1]
    assert all("rock" in result.stdout for result in seen[1:3])
    assert "Another webmine command is writing" in seen[3].stderr


def test_a_full_disk_stops_the_crawl_and_it_resumes_when_there_is_room(cli, index, unbroken, tmp_path, monkeypatch):
    def cramped(*arguments, connect=sqlite3.connect, **options):
        connection = connect(*arguments, **options)
        if "run.db-lock" not in str(arguments[0]):
            connection.execute(f"PRAGMA max_page_count = {pages + 12}")
        return connection

    path = tmp_path / "run.db"
    Session(path, create=True).close()
    ((pages,),) = rows(path, "PRAGMA page_count")
    command = ["crawl", path, *SEEDS, "--source", index, "--max-queries", QUERIES]
    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", cramped)
        result = cli(*command)
    assert (result.exit_code, "The disk is full" in result.stderr) == (1, True)
    assert 0 < len(stored_answers(path)) < QUERIES
    assert cli(*command).exit_code == 0
    assert exported(cli, path) == exported(cli, unbroken)


def test_a_services_session_replays_with_no_socket(cli, serve, wiki, tmp_path, monkeypatch):
    path, source = tmp_path / "run.db", f"mediawiki+{serve(wiki).url}/api.php"
    webmine.crawl(path, "granite", source=source, max_queries=40, options=SourceOptions(**QUICK))
    before = exported(cli, path)
    with monkeypatch.context() as patch:
        patch.setattr(socket.socket, "connect", None)
        patch.setattr(Service, "__init__", None)
        assert cli("replay", path).exit_code == 0
    assert exported(cli, path) == before
    assert "rock" in before


def test_with_no_seed_it_picks_its_own_also_inside_an_event_loop(index, tmp_path):
    async def notebook():
        return webmine.crawl(tmp_path / "run.db", source=index, max_queries=160)

    assert asyncio.run(notebook()).summary.pairs["verified"] > 0
    assert rows(tmp_path / "run.db", "SELECT count(*) FROM frontier WHERE depth = 0") == [(12,)]


def test_a_budget_of_disk_leaves_out_the_evidence_and_keeps_the_results(index, tmp_path):
    report = webmine.crawl(tmp_path / "run.db", SEEDS, source=index, max_megabytes=0.3)
    assert report.stopped == "the budget of disk space is spent"
    assert report.summary.pairs["verified"] > 0
    assert (tmp_path / "run.db").stat().st_size < 0.6e6


def test_a_seed_that_the_text_lacks_ends_the_crawl(cli, index, tmp_path):
    result = cli("crawl", tmp_path / "run.db", "--file", "-", "--source", index, input="zyzzyva\n")
    assert "no phrase is left to visit" in result.stderr
    assert "zyzzyva" in result.stderr


def test_a_moved_index_keeps_its_answers_and_a_changed_one_is_asked_again(index, session, tmp_path):
    moved = shutil.copytree(index, tmp_path / "moved.idx")
    assert webmine.crawl(session, source=moved, max_queries=QUERIES).queries == 0
    (tmp_path / "new.txt").write_text("Espresso is a drink. Some like espresso or tea.")
    shutil.rmtree(moved)
    webmine.index(tmp_path / "new.txt", moved)
    assert webmine.crawl(session, max_queries=QUERIES).queries > 0
    assert rows(session, "SELECT DISTINCT count FROM answers WHERE phrase = 'espresso'") == [(2,)]
    assert not rows(session, "SELECT * FROM verdicts WHERE 'granite' IN (phrase, alternative)")


def test_a_paid_service_needs_a_budget_and_a_dry_run_costs_nothing(cli, serve, tmp_path):
    server = serve(status(500))
    command = ["crawl", tmp_path / "run.db", "tea", "--source", f"serpapi+{server.url}/search"]
    key = {"SERPAPI_API_KEY": "secret"}
    assert "costs money" in cli(*command, env=key).stderr
    estimate = cli(*command, "--max-queries=100", "--rate=2", "--dry-run", env=key).stdout
    assert estimate.splitlines()[1].split("\t")[:3] == ["100", "300", "150"]
    assert not server.seen
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tea"], "no source yet"),
        (["tea", "--source", "absent.idx"], "absent.idx"),
        ([" ", "--source", "INDEX"], "no token"),
        (["--file", "absent.txt", "--source", "INDEX"], "absent.txt"),
        (["tea", "--source", "INDEX", "--max-queries", "-1"], "from 0 up"),
        (["tea", "--source", "INDEX", "--max-time", "soon"], "such as 90s"),
        (["tea", "--source", "INDEX", "--snippets", "0"], "from 1 to"),
    ],
)
def test_bad_input_is_refused_before_a_session_is_made(cli, index, tmp_path, arguments, cause):
    result = cli("crawl", tmp_path / "run.db", *(index if part == "INDEX" else part for part in arguments))
    assert result.exit_code != 0
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())


def test_replay_needs_no_source_and_gives_the_same_export(cli, session, monkeypatch):
    before = exported(cli, session)
    with closing(sqlite3.connect(session)) as connection:
        connection.executescript("DELETE FROM verdicts; DELETE FROM hits; DELETE FROM support; DELETE FROM arrays")
    monkeypatch.delattr(Index, "__init__")
    monkeypatch.setattr(socket.socket, "connect", None)
    assert cli("replay", session).exit_code == 0
    assert exported(cli, session) == before
    assert len(before.splitlines()) > 20


def test_a_large_session_is_read_in_blocks(session, monkeypatch):
    ((snippets,),) = rows(session, "SELECT total(snippets) FROM queries")
    monkeypatch.setattr(replay, "BLOCK_SNIPPETS", snippets / 20)
    totals = []
    webmine.replay(session, progress=lambda stage, _, total: stage == "Reading all answers" and totals.append(total))
    assert totals[0] > 2
    assert "rock" in str(webmine.show(session, "granite"))


def test_new_templates_name_the_queries_that_they_lack_and_a_crawl_asks_them(cli, index, tmp_path):
    path, templates = tmp_path / "run.db", tmp_path / "mine.toml"
    templates.write_text('[[templates]]\npattern = "X resembles Y"\nrelation = "sibling"\n')
    webmine.crawl(path, "water", source=index, max_queries=200, snippets=3)
    result = cli("replay", path, "--templates", templates)
    assert result.exit_code == 1
    assert "water resembles" in result.stdout.splitlines()
    webmine.crawl(path, max_queries=400)
    assert "water resembles" not in webmine.replay(path).lacking


def test_a_crawl_adds_to_mined_results_and_refuses_other_templates(cli, index, tmp_path):
    path, templates = tmp_path / "run.db", tmp_path / "mine.toml"
    templates.write_text('[[templates]]\npattern = "X resembles Y"\nrelation = "sibling"\n')
    webmine.mine(path, source=index)
    mined = sum(webmine.status(path).pairs.values())
    assert "mined with other templates" in cli("crawl", path, "granite", "--templates", templates).stderr
    assert sum(webmine.crawl(path, "granite", max_queries=50).summary.pairs.values()) >= mined
    before = exported(cli, path)
    webmine.replay(path)
    assert exported(cli, path) == before


def test_format_1_still_opens_and_replays(cli, tmp_path):
    path = shutil.copy(STORED, tmp_path)
    assert webmine.status(path).queries == 150
    assert "petrol" in exported(cli, path)
    assert webmine.replay(path).summary.pairs["verified"] > 0
    assert "granite" in cli("show", path, "granite").stdout
