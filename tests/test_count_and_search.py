import asyncio
import csv
import os
import re
import subprocess
import sys

import pytest
from services import QUICK_FLAGS, searx_reply, serp_reply, status, wiki_reply

import webmine

TEXT = 'Soft metals such as tin melt. We like [/b] "Metals such as lead" \x1b[31mtoo.\nTin is dull.'


@pytest.fixture(scope="module")
def index(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("searching")
    (folder / "notes.txt").write_text(TEXT)
    assert cli("index", folder / "notes.txt", "-o", folder / "notes.idx").exit_code == 0
    return folder / "notes.idx"


def rows(result):
    return list(csv.reader(result.stdout.splitlines(), dialect="excel-tab"))


def test_count_gives_a_row_for_each_input_in_order(cli, index):
    result = cli("count", index, "Tin", "gold", "--file", "-", input="metals such as\ntin\n")
    assert rows(result) == [["phrase", "count"], ["Tin", "2"], ["gold", "0"], ["metals such as", "2"], ["tin", "2"]]


def test_the_api_takes_one_phrase_or_many_also_inside_an_event_loop(index):
    async def notebook():
        return webmine.count(index, iter(["tin", "gold"])), webmine.search(index, "such as", limit=1)

    counts, answer = asyncio.run(notebook())
    assert (counts, counts.outcomes, counts.unit) == ([2, 0], ["exact", "exact"], "occurrences")
    assert (answer.count, len(answer.snippets)) == (2, 1)
    assert (webmine.count(str(index), "such as"), webmine.count(index, [])) == ([2], [])


def test_counting_locally_imports_nothing_for_the_network(index):
    code = f"import sys, webmine; webmine.count({str(index)!r}, 'tin'); print('aiohttp' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_search_splits_each_sentence_at_the_phrase(cli, index):
    result = cli("search", index, "METALS such as tin")
    assert [row[:3] for row in rows(result)] == [["left", "match", "right"], ["Soft ", "metals such as tin", " melt."]]
    assert "Count: 1." in result.stderr


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_on_a_terminal_snippets_line_up_and_stay_text(index):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "webmine", "search", index, "such as"]
    subprocess.run(command, stdout=theirs, env=os.environ | {"COLUMNS": "100"}, check=True)
    shown = os.read(ours, 10_000).decode()
    os.close(ours), os.close(theirs)
    assert "[/b]" in shown and "\x1b[31m" not in shown
    first, second = re.sub("\x1b.*?m", "", shown).splitlines()
    assert first.index("such as") == second.index("such as")


@pytest.mark.parametrize("command", ["count", "search"])
def test_bad_input_is_named(cli, index, tmp_path, serve, command):
    server = serve({})
    for source, phrase, cause in [
        (index, " ", "no tokens"),
        (f"searxng+{server.url}", " ", "no tokens"),
        (tmp_path / "absent.idx", "tin", "absent.idx"),
    ]:
        result = cli(command, source, phrase)
        assert (result.exit_code, result.stdout) == (1, "") and cause in result.stderr
    assert not server.seen


def test_an_index_named_like_a_service_is_not_mistaken_for_it(index, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "searxng").symlink_to(index)
    with pytest.raises(webmine.WebmineError, match=r"Write \./searxng"):
        webmine.count("searxng", "tin")
    assert webmine.count("./searxng", "tin") == [2]


def test_a_failed_count_prints_no_number_and_fails_the_command(cli, serve):
    server = serve(lambda seen: status(429, "<html>") if "lead" in seen.query["srsearch"] else wiki_reply(9, "Tin."))
    result = cli("count", f"mediawiki+{server.url}", "tin", "lead", "tin", *QUICK_FLAGS)
    tin = ["tin", "9", "exact", "pages"]
    assert rows(result) == [["phrase", "count", "outcome", "unit"], tin, ["lead", "", "failed", "pages"], tin]
    assert result.exit_code == 1 and "1 of 3 phrases: rate limit" in result.stderr
    assert len(server.seen) == 1 + 4

    result = cli("search", f"mediawiki+{server.url}", "lead", *QUICK_FLAGS)
    assert (result.exit_code, result.stdout) == (1, "") and "rate limit" in result.stderr


def test_estimates_and_lower_bounds_are_marked(cli, serve):
    google, searx = (
        f"serpapi+{serve(serp_reply(8400, 'Tin.')).url}?api_key=k",
        f"searxng+{serve(searx_reply('Tin.')).url}",
    )
    assert rows(cli("count", google, "tin", *QUICK_FLAGS))[1] == ["tin", "8400", "estimate", "pages"]
    assert rows(cli("count", searx, "tin", *QUICK_FLAGS))[1] == ["tin", "1", "at_least", "pages"]
    assert "about 8,400" in cli("search", google, "tin", *QUICK_FLAGS).stderr
    assert "at least 1" in cli("search", searx, "tin", *QUICK_FLAGS).stderr


def test_web_text_cannot_become_a_spreadsheet_formula(cli, serve):
    result = cli("search", f"searxng+{serve(searx_reply('=SUM(A1) of tin')).url}", "tin", *QUICK_FLAGS)
    assert rows(result)[1][:2] == ["'=SUM(A1) of ", "tin"]


def test_counts_paid_for_before_a_refusal_are_printed(cli, serve):
    server = serve(serp_reply(8400, "Tin."), status(401, {"error": "Key hush was revoked."}))
    result = cli("count", f"serpapi+{server.url}", "tin", "lead", "gold", *QUICK_FLAGS, env={"SERPAPI_API_KEY": "hush"})
    assert [row[1] for row in rows(result)[1:]] == ["8400", "", ""]
    assert result.exit_code == 1 and "revoked" in result.stderr and "hush" not in result.output
    assert len(server.seen) == 2


def test_a_refusal_is_not_cached_and_the_next_run_sends_only_what_was_refused(cli, serve, tmp_path):
    def limited(seen):
        welcome = len(server.seen) <= 3 or "me@example.org" in seen.headers["User-Agent"]
        return {"count": len(seen.json()["query"]), "approx": False} if welcome else status(429, "<h1>Slow down</h1>")

    server, phrases = serve(limited), ["x" * length for length in range(1, 9)]
    command = ["count", f"infinigram+{server.url}", *phrases, "--session", tmp_path / "counts.db"]
    command += ["--rate=1000", "--backoff=0.001"]

    def counts(result):
        return [line.split("\t")[1] for line in result.stdout.splitlines()[1:]]

    first, sent = cli(*command, env={"WEBMINE_CONTACT": ""}), len(server.seen)
    assert (first.exit_code, counts(first)) == (1, ["1", "2", "3", "", "", "", "", ""])
    assert "rate limit" in first.stderr
    second = cli(*command, "--contact=me@example.org")
    assert (second.exit_code, counts(second)) == (0, list("12345678"))
    assert [seen.json()["query"] for seen in server.seen[sent:]] == phrases[3:]
    assert cli("replay", tmp_path / "counts.db").exit_code == 0


def test_a_dead_service_is_not_asked_for_every_phrase(cli, serve):
    server = serve(status(503))
    result = cli("count", f"searxng+{server.url}", *range(50), "--attempts=1", *QUICK_FLAGS)
    assert (result.exit_code, len(rows(result)), len(server.seen)) == (1, 51, 10)


def test_a_corpus_loaded_by_the_index_command_can_be_counted(cli, index, opensearch):
    assert cli("index", index.with_suffix(".txt"), "-o", f"opensearch+{opensearch}").exit_code == 0
    assert webmine.count(f"opensearch+{opensearch}", ["tin", "metals such as", "gold"]) == [2, 2, 0]
