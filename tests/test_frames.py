import shutil
import sqlite3

import pytest

import webmine
from webmine.bundled import bundled
from webmine.session import Session
from webmine.session.frames import find_frame, frames_filled_by, is_frame, known_frame
from webmine.session.lookup import resolve
from webmine.structure.syntax import TABLES


@pytest.fixture(scope="module")
def session(made_up):
    with Session(made_up) as opened:
        yield opened


def tables(path):
    with sqlite3.connect(path) as connection:
        return {table: connection.execute(f"SELECT * FROM {table}").fetchall() for table in (*TABLES, "verdicts")}


def test_a_passive_is_a_rule_with_swapped_slots_and_quotes_of_one_fact(session):
    rule = find_frame(session, "X wrote Y").rules[0]
    assert (rule.alternative, rule.shared) == ("Y was written by X", 60)
    _, person, _, _, work = rule.quote.text.rstrip(".").split()
    assert rule.alternative_quote.text == f"The {work} was written by {person}."


def test_an_opposite_is_no_rule_though_it_has_the_same_fillers(session):
    assert find_frame(session, "X unlocked Y").rules[0].alternative == "X unbolted Y"
    assert "X sealed Y" not in [rule.alternative for rule in find_frame(session, "X opened Y").rules]


def test_slots_keep_the_names_that_were_typed(session):
    frame = find_frame(session, "Y was  Painted by X")
    assert (frame.frame, [slot.name for slot in frame.slots]) == ("Y was painted by X", ["Y", "X"])
    assert frame.rules[0].alternative == "X painted Y"


def test_tenses_are_wordings_of_one_frame(session):
    assert find_frame(session, "x will write y") == find_frame(session, "X wrote Y")


def test_a_denial_is_no_example(session):
    assert not session.db.execute("SELECT * FROM frame_wordings WHERE wording LIKE '%burned%'").fetchall()


def test_a_frame_with_one_slot_has_fillers_and_their_class(session):
    frame = find_frame(session, "a cup of X")
    (slot,) = frame.slots
    assert (frame.occurrences, slot.name, slot.kind) == (24, "X", "drink")
    assert sorted(slot.fillers) == [("cider", 6), ("cocoa", 6), ("coffee", 6), ("tea", 6)]
    assert "a cup of" in frame.quote.text
    assert ("a cup of X", "X", 6) in frames_filled_by(session, resolve(session, "Tea"), 10)


def test_a_linking_phrase_is_a_frame(session):
    _, replaced = find_frame(session, "X in place of Y").slots
    assert replaced.fillers == [("water", 24)]


def test_an_unknown_frame_gets_near_matches(session):
    with pytest.raises(webmine.WebmineError, match=r"not in .* Near matches: .*X painted Y"):
        known_frame(session, "X is the painter of Y")


@pytest.mark.parametrize("typed", ["X", "X Y", "X wrote X", "X-ray", "x-ray of y", "coffee", "X \u200b Y", ""])
def test_other_text_is_no_frame(session, typed):
    assert not is_frame(typed)
    assert find_frame(session, typed) is None


def test_replay_needs_no_text_and_gives_the_same_tables(tmp_path):
    shutil.copytree(bundled("fixtures/demo") / "articles", tmp_path / "text")
    webmine.mine(tmp_path / "run.db", source=tmp_path / "text")
    before = tables(tmp_path / "run.db")
    for folder in "text", "run.db.idx":
        shutil.rmtree(tmp_path / folder)
    webmine.replay(tmp_path / "run.db")
    assert before["frames"]
    assert before["word_forms"]
    assert tables(tmp_path / "run.db") == before


def test_a_crawl_gives_frames_word_forms_and_trees(made_up, tmp_path):
    seeds = ["wrote", "written", "write", "colour", "tec"]
    webmine.crawl(tmp_path / "run.db", seeds, source=f"{made_up}.idx", max_queries=400)
    with Session(tmp_path / "run.db") as crawled:
        assert "Y was written by X" in [rule.alternative for rule in find_frame(crawled, "X wrote Y").rules]
    before = tables(tmp_path / "run.db")
    assert any({"tec", "tidal energy council"} == set(row[:2]) for row in before["word_forms"])
    assert "(X wrote (X the letter))" in webmine.bracket(tmp_path / "run.db", "She wrote the letter")[0].text
    webmine.replay(tmp_path / "run.db")
    assert tables(tmp_path / "run.db") == before
