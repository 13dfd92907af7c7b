"""Importing decisions from an edited export."""

import pytest
import small_session

import webmine
from webmine.session import Session
from webmine.session.decisions import Review, decide


@pytest.fixture
def run(tmp_path):
    return small_session.build(tmp_path / "run.db")


@pytest.fixture
def edited(run, tmp_path):
    def export_and_edit(*changes, name="edited.tsv"):
        webmine.export(run, tmp_path / name, all=True)
        text = (tmp_path / name).read_text("utf-8")
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return export_and_edit


def decisions(run):
    return {row[:3]: row.decision for row in webmine.export(run, all=True) if row.decision}


def test_edits_become_decisions(cli, run, edited):
    path = edited(
        ("Java\tequivalent", "Java\tNarrower "),
        ("0.88\tinferred\t", "0.88\tinferred\tAccept"),
        ("0.85\tverified\t", "0.85\tverified\treject"),
        ("\turl\n", "\turl\nmud\tsludge\tequivalent\n"),
    )
    assert cli("review", run, path).stderr == "2 accepted, 1 relabelled, 1 rejected, 0 undone, 7 unchanged.\n"
    assert decisions(run) == {
        ("cocoa", "coffee", "sibling"): "accepted",
        ("coffee", "Java", "narrower"): "relabelled",
        ("mud", "sludge", "equivalent"): "accepted",
    }
    assert ("coffee", "tea") not in small_session.alternations(run)


@pytest.mark.parametrize("name", ["a.tsv", "a.csv", "a.jsonl"])
def test_an_unedited_export_changes_nothing_even_after_later_decisions(run, edited, name):
    with Session(run) as session:
        decide(session, [Review("cocoa", "coffee", "accept"), Review("tea", "drink", "accept", "sibling")])
    path = edited(name=name)
    with Session(run) as session:
        decide(session, [Review("coffee", "tea", "reject"), Review("coffee", "java", "accept", "variant")])
    before = small_session.alternations(run)
    assert webmine.review(run, path).unchanged == 10
    assert small_session.alternations(run) == before


def test_a_decision_can_be_undone(run, edited):
    webmine.review(run, edited(("Java\tequivalent", "Java\tvariant")))
    assert webmine.review(run, edited(("relabelled", "undo"))).undone == 1
    assert not decisions(run)


def test_an_old_verdict_is_not_taken_for_an_edit(run, edited):
    path = edited()
    with Session(run, write=True) as session, session.db.atomic():
        session.db.execute("UPDATE verdicts SET relation = 'sibling', score = 0.7 WHERE alternative = 'java'")
    with pytest.raises(webmine.WebmineError, match="changed since the export, and is now sibling"):
        webmine.review(run, path)


@pytest.mark.parametrize(
    "change, message",
    [
        (("Java\tequivalent", "Java\tsynonym"), "line 10: 'synonym' is not a relation"),
        (("0.6\tverified\t", "0.6\tverified\tmaybe"), "line 10: 'maybe' is not a decision"),
        (("phrase\talternative", "a\tb"), "no header row with the columns phrase, alternative"),
    ],
)
def test_one_bad_row_stores_nothing(cli, run, edited, change, message):
    result = cli("review", run, edited(("0.88\tinferred\t", "0.88\tinferred\taccept"), change))
    assert result.exit_code == 1
    assert message in result.stderr
    assert not decisions(run)
