import csv
import io
import shlex
import socket

import webmine
from webmine.bundled import bundled
from webmine.session import Session
from webmine.session.decisions import Review, decide


def test_the_text_is_long_enough_and_labelled_outside_what_is_mined():
    text = " ".join(path.read_text(encoding="utf-8") for path in (bundled("fixtures/demo") / "articles").iterdir())
    assert len(text.split()) >= 10_000
    assert "model-written" in (bundled("fixtures/demo") / "README.md").read_text(encoding="utf-8")
    assert "model-written" not in text


def test_the_demo_finds_quoted_pairs_offline_and_its_next_steps_work(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(socket, "getaddrinfo")
    result = cli("demo", "new folder/inside")
    assert result.exit_code == 0, result.output
    rows = list(csv.DictReader(io.StringIO(result.stdout), dialect="excel-tab"))
    assert {"equivalent", "broader", "sibling"} <= {row["relation"] for row in rows}
    assert all(row["status"] == "verified" and row["quote"] for row in rows)
    steps = [shlex.split(line)[1:] for line in result.stderr.splitlines() if line.startswith("  webmine ")]
    assert [cli(*step).exit_code for step in steps if step[0] in ("show", "export")] == [0, 0]


def test_with_no_folder_the_session_is_kept_in_a_temporary_one(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    result = webmine.demo()
    assert result.session.is_relative_to(tmp_path)
    best = result.findings[0]
    assert webmine.show(result.session, best.phrase, best.alternative).findings == [best]


def test_decisions_survive_a_new_mine_and_a_replay(tmp_path):
    path, (rejected, relabelled, *_) = webmine.demo(tmp_path)
    with Session(path) as session:
        decide(session, [Review(*rejected[:2], "reject"), Review(*relabelled[:2], "accept", "opposite")])
    webmine.mine(path, source=sorted((bundled("fixtures/demo") / "articles").iterdir())[1:])
    webmine.replay(path)
    exported = {frozenset((row.phrase.lower(), row.alternative.lower())): row.relation for row in webmine.export(path)}
    assert frozenset(map(str.lower, rejected[:2])) not in exported
    assert exported[frozenset(map(str.lower, relabelled[:2]))] == "opposite"
