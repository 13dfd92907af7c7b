import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webmine.errors import WebmineError
from webmine.records import Snippet
from webmine.session import Session, schema


@pytest.fixture
def path(tmp_path):
    with Session(tmp_path / "a run #1?.db", create=True) as session:
        session.set("source", "wiki.idx")
    return session.path


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def spoil(path):
    data = path.read_bytes()
    path.write_bytes(data[:100] + b"\xff" * (len(data) - 100))


def test_a_closed_session_is_one_file(path):
    assert list(path.parent.iterdir()) == [path]
    with Session(path) as session:
        assert (session.setting("source"), session.setting("absent", 3)) == ("wiki.idx", 3)


@pytest.mark.parametrize("command", [["status"], ["replay"], ["crawl", "tea"]])
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_text("phrase\talternative\n" * 20), "not an SQLite database"),
        (lambda path: run_sql(path, "PRAGMA application_id = 0"), "some other SQLite database"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer version of webmine (format 99"),
        (spoil, "is corrupt"),
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), "is corrupt"),
    ],
)
def test_a_file_that_is_no_usable_session_is_refused_untouched(cli, path, command, damage, message):
    damage(path)
    before = path.read_bytes()
    result = cli(command[0], path, *command[1:])
    assert result.exit_code == 1
    assert message in result.stderr
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_missing_session_is_named_and_not_made(cli, tmp_path):
    for command in ("status", "replay"):
        assert "There is no session at" in cli(command, tmp_path / "none.db").stderr
    assert "is a folder" in cli("status", tmp_path).stderr
    assert not list(tmp_path.iterdir())
    with pytest.raises(WebmineError, match="there is no folder"):
        Session(tmp_path / "absent" / "run.db", create=True)


def test_a_failed_migration_leaves_a_file_that_can_be_made_again(tmp_path, monkeypatch):
    def apply_then_fail(db):
        apply(db)
        raise KeyboardInterrupt

    apply = schema.migrations.apply
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(schema.migrations, "apply", apply_then_fail)
        Session(tmp_path / "run.db", create=True)
    with pytest.raises(WebmineError, match="it is empty"):
        Session(tmp_path / "run.db")
    with Session(tmp_path / "run.db", create=True) as session:
        assert session.db["queries"].count == 0


def test_a_second_writer_is_refused_while_readers_work(cli, path):
    link = path.with_name("link.db")
    link.symlink_to(path)
    with Session(path, write=True) as writer, writer.db.atomic():
        writer.set("source", "uncommitted")
        for name in (path, link):
            with pytest.raises(WebmineError, match="Another webmine command is writing"):
                Session(name, write=True)
        assert "source\twiki.idx" in cli("status", path).stdout
    Session(path, write=True).close()


def test_a_killed_writer_frees_the_lock(path):
    script = "import sys; from webmine.session import Session; s = Session(sys.argv[1], write=True); print(); input()"
    with subprocess.Popen(
        [sys.executable, "-uc", script, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        child.stdout.readline()
        with pytest.raises(WebmineError, match="Another webmine command"):
            Session(path, write=True)
        child.kill()
    Session(path, write=True).close()


def test_a_read_only_session_is_read_without_making_files(path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *args: False)  # Permissions do not bind root.
    with pytest.raises(WebmineError, match="is read-only"), Session(path) as session:
        assert session.setting("source") == "wiki.idx"
        assert list(path.parent.iterdir()) == [path]
        session.set("source", "other")


def test_a_full_disk_is_a_clear_error_and_loses_nothing(path):
    with pytest.raises(WebmineError, match="The disk is full"), Session(path, write=True) as session:
        session.db.execute("PRAGMA max_page_count = 1")
        session.add_quotes([Snippet("tea " * 100_000)])
    with Session(path) as session:
        assert session.setting("source") == "wiki.idx"
        assert session.db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_quotes_come_back_in_order_and_are_stored_once(path):
    @given(st.lists(st.text(max_size=3)))
    def check(texts):
        snippets = [Snippet(text, "title", "url") for text in texts]
        assert session.quotes(session.add_quotes(snippets)) == snippets

    with Session(path, write=True) as session:
        check()
        assert session.db.execute("SELECT count(*) = count(DISTINCT text) FROM quotes").fetchone() == (1,)


def test_status_loads_no_heavy_library(path):
    script = "import sys, webmine; webmine.status(sys.argv[1]); print(*{'numba', 'scipy', 'aiohttp'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script, path]).split() == []
