import csv
import gzip
import io
import shutil
import sqlite3
from pathlib import Path

import pytest
from cluster import cluster  # noqa: F401

import webmine
from webmine.bundled import bundled
from webmine.corpus import build_index
from webmine.readers import read_documents

ARTICLES = bundled("fixtures/demo") / "articles"
OWN = '[[templates]]\npattern = "X ranks among Ys"\nrelation = "broader"\n'


def exported(session):
    webmine.export(session, text := io.StringIO(), all=True, min_score=0)
    return text.getvalue()


def stages_of(session, **settings):
    stages = []
    webmine.mine(session, progress=lambda stage, *_: stages.append(stage), **settings)
    return set(stages)


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    session = tmp_path_factory.mktemp("mined") / "run.db"
    webmine.mine(session, source=ARTICLES)
    return session


@pytest.fixture
def texts(tmp_path):
    return shutil.copytree(ARTICLES, tmp_path / "texts")


def test_the_export_is_typed_scored_and_quoted(cli, mined):
    rows = list(csv.DictReader(io.StringIO(cli("export", mined).stdout), dialect="excel-tab"))
    found = {(row["phrase"], row["alternative"]): row for row in rows}
    assert found["granite", "rock"]["relation"] == "broader"
    assert "granite" in found["granite", "rock"]["quote"].lower()
    assert {"equivalent", "broader", "sibling"} <= {row["relation"] for row in rows}
    assert all(row["status"] == "verified" and row["quote"] for row in rows)
    assert len({frozenset(pair) for pair in found}) == len(rows)


def test_every_verdict_has_quotes_of_the_right_kind(mined):
    query = """SELECT DISTINCT status, (SELECT kind FROM support s
        WHERE s.phrase = v.phrase AND s.alternative = v.alternative AND rank = 0) FROM verdicts v"""
    kinds = set(sqlite3.connect(mined).execute(query))
    assert kinds - {("verified", "rule"), ("inferred", "template")} == {
        ("verified", "template"),
        ("inferred", "context"),
    }


def test_replay_needs_no_index(texts, tmp_path):
    session = tmp_path / "run.db"
    webmine.mine(session, source=texts)
    before = exported(session)
    shutil.rmtree(tmp_path / "run.db.idx")
    shutil.rmtree(texts)
    webmine.replay(session)
    assert exported(session) == before


def test_a_mine_stored_in_format_1_opens_and_replays(tmp_path):
    session, stored = tmp_path / "run.db", Path(__file__).parent.parent / "fixtures/format_1/mined.db.gz"
    session.write_bytes(gzip.decompress(stored.read_bytes()))
    assert "granite\trock\tbroader" in exported(session)
    webmine.replay(session)
    assert "granite\trock\tbroader" in exported(session)


def test_an_interrupted_run_keeps_its_finished_stages(mined, tmp_path):
    def interrupt(stage, done, total):
        if stage == "Finding neighbours":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        webmine.mine(tmp_path / "run.db", source=ARTICLES, progress=interrupt)
    stages = stages_of(tmp_path / "run.db", source=ARTICLES)
    assert "Finding neighbours" in stages
    assert not stages & {"Counting words", "Reading contexts and templates"}
    assert exported(tmp_path / "run.db") == exported(mined)


def test_changed_files_and_templates_are_read_again(texts, tmp_path):
    session, templates = texts / "run.db", tmp_path / "own.toml"
    webmine.mine(session, source=texts)
    assert "Counting words" not in stages_of(session)
    (texts / "more.txt").write_text("The shawm ranks among instruments. Gneiss is a type of rock.")
    webmine.mine(session)
    assert "gneiss\trock\tbroader" in exported(session).lower()
    assert "X ranks among Ys" not in exported(session)
    templates.write_text(OWN)
    webmine.mine(session, templates=[templates])
    assert "X ranks among Ys" in exported(session)


def test_a_text_too_small_says_so(cli, tmp_path):
    (tmp_path / "note.txt").write_text("Hello there.")
    result = cli("mine", tmp_path / "run.db", "--source", tmp_path / "note.txt")
    assert result.exit_code == 1
    assert "only 3 tokens" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "no source yet"),
        (["--source", "nowhere"], "no file or folder"),
        (["--source", "wikipedia"], "webmine crawl"),
    ],
)
def test_a_bad_source_leaves_no_session(cli, tmp_path, arguments, cause):
    result = cli("mine", tmp_path / "run.db", *arguments)
    assert result.exit_code == 1
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())


def test_a_text_with_no_sentence_ends_gives_short_quotes(tmp_path):
    text = " ".join(path.read_text().lower().replace(".", ";").replace("\n", " ") for path in ARTICLES.iterdir())
    (tmp_path / "run-on.txt").write_text(text.replace("?", ";").replace("!", ";").replace("#", ""))
    webmine.mine(tmp_path / "run.db", source=tmp_path / "run-on.txt")
    rows = {(row.phrase, row.alternative): row for row in webmine.export(tmp_path / "run.db", all=True, min_score=0)}
    assert "granite" in rows["granite", "rock"].quote
    assert max(len(row.quote) for row in rows.values()) < 2_000


def test_a_cluster_gives_the_same_export_though_a_worker_dies(cluster, tmp_path):  # noqa: F811
    build_index(read_documents([ARTICLES]), tmp_path / "idx", shard_bytes=8_000)
    webmine.mine(tmp_path / "local.db", source=tmp_path / "idx")
    with cluster.losing_a_worker():
        webmine.mine(tmp_path / "spread.db", source=tmp_path / "idx", scheduler=cluster.address)
    assert exported(tmp_path / "spread.db") == exported(tmp_path / "local.db")


def test_phrases_keep_the_capitals_inside_them(tmp_path):
    uses = ["We tested the {} again.", "They like {} a lot.", "It needs more {} now.", "Topics such as {} matter."]
    lines = [use.format(pair) for pair in ("NaOH and KOH", "pH and salinity", "McCoy and O'Hara") for use in uses]
    (tmp_path / "text.txt").write_text("\n".join([*lines, "SALINITY AND PH", "Salinity and pH matter."]))
    webmine.mine(tmp_path / "run.db", source=tmp_path / "text.txt")
    written = {phrase for row in webmine.export(tmp_path / "run.db", all=True, min_score=0) for phrase in row[:2]}
    assert {"NaOH", "KOH", "pH", "salinity", "McCoy"} <= written
