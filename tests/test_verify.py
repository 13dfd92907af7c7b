import asyncio
import csv
import io
import shutil

import pytest
from services import QUICK_FLAGS, status

import webmine
from webmine.bundled import bundled

ARTICLES = bundled("fixtures/demo") / "articles"
PAIRS = [("granite", "rock"), ("Rocks", "granite"), ("petrol", "gasoline"), ("granite", "bee"), ("granite", "rock")]
RELATIONS = ["broader", "narrower", "equivalent", "unconfirmed", "broader"]


def table(result):
    return list(csv.DictReader(io.StringIO(result.stdout), dialect="excel-tab"))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    webmine.index(ARTICLES, folder / "idx")
    webmine.mine(folder / "run.db", source=folder / "idx")
    return folder


@pytest.fixture
def session(original, tmp_path):
    return shutil.copy(original / "run.db", tmp_path)


def test_one_row_for_each_pair_in_order(cli, session):
    rows = table(cli("verify", session, "--pairs", "-", input="".join(f"{a};{b}\n" for a, b in PAIRS)))
    assert [(row["phrase"], row["alternative"]) for row in rows] == PAIRS
    assert [row["relation"] for row in rows] == RELATIONS
    assert [*rows[0]][:7] == ["phrase", "alternative", "relation", "score", "status", "p_equivalent", "p_variant"]
    assert rows[0]["p_broader"] == rows[1]["p_narrower"] == rows[0]["score"]
    assert min(float(rows[n]["similarity"]) for n in (0, 2)) > float(rows[3]["similarity"]) + 0.2


def test_a_verified_pair_keeps_its_quotes(cli, session):
    webmine.verify(session, [("rock", "granite")])
    assert "granite" in webmine.export(session, phrases="granite", relations="broader")[0].quote
    assert cli("show", session, "granite", "rock").exit_code == 0


def test_a_new_session_needs_only_a_source(original, tmp_path):
    verdicts = webmine.verify(tmp_path / "new.db", PAIRS[:3], source=original / "idx")
    assert [(verdict.relation, verdict.status) for verdict in verdicts] == [(r, "verified") for r in RELATIONS[:3]]
    assert "granite" in str(webmine.show(tmp_path / "new.db", "rock"))


def test_it_works_inside_an_event_loop(session):
    async def notebook():
        return webmine.verify(session, [("cup of hot coffee", "coffee")])

    assert len(asyncio.run(notebook())) == 1


def test_an_unknown_word_has_the_lowest_scores(session):
    (verdict,) = webmine.verify(session, [("zzyzx", "rock")])
    assert (verdict.relation, verdict.score, verdict.p_broader, verdict.similarity) == ("unconfirmed", 0, 0, 0)


def test_unseen_phrases_are_graded_by_their_words(session):
    near, far = webmine.verify(
        session, [("purple petrol can", "purple gasoline can"), ("purple petrol can", "old bee")]
    )
    assert near.similarity > far.similarity + 0.3


def test_a_source_out_of_reach_leaves_only_new_phrases_pending(cli, tmp_path):
    webmine.mine(tmp_path / "run.db", source=ARTICLES)
    shutil.rmtree(tmp_path / "run.db.idx")
    result = cli("verify", tmp_path / "run.db", "--pairs", "-", input="granite,rock\nzzyzx,rock\n")
    assert [row["status"] for row in table(result)] == ["verified", "pending"]
    assert result.exit_code == 1
    assert "out of reach" in result.stderr


def test_failed_queries_are_pending_and_spoil_nothing(cli, session, serve):
    before = cli("export", session, "--all", "--min-score", 0).stdout
    inferred = next(row for row in webmine.export(session, all=True, min_score=0) if row.status == "inferred")
    source = f"searxng+{serve(status(500)).url}"
    result = cli("verify", session, inferred.phrase, inferred.alternative, "--source", source, *QUICK_FLAGS)
    assert (result.exit_code, table(result)[0]["status"]) == (1, "pending")
    assert cli("export", session, "--all", "--min-score", 0).stdout == before


def test_inferred_pairs_are_confirmed_elsewhere_and_replayed(cli, session, tmp_path):
    rows = webmine.export(session, all=True, min_score=0)
    best = next(row for row in rows if row.status == "inferred" and row.relation == "sibling")
    a, b = best.phrase, best.alternative
    (tmp_path / "web.txt").write_text(f"We saw {a} and {b}.\nIt was {b} or {a}.\nThere are {a}, {b} and sundries.")
    webmine.index(tmp_path / "web.txt", tmp_path / "web.idx")
    verdicts = webmine.verify(session, source=tmp_path / "web.idx", max_queries=1_000)
    assert {a.lower(), b.lower()} in [{v.phrase, v.alternative} for v in verdicts if v.status == "verified"]
    assert webmine.status(session).sources[0].queries <= 1_000
    after = cli("export", session, "--all", "--min-score", 0).stdout
    assert "We saw" in after or "It was" in after or "sundries" in after
    shutil.rmtree(tmp_path / "web.idx")
    webmine.replay(session)
    assert cli("export", session, "--all", "--min-score", 0).stdout == after


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["one"], "two phrases"), ([], "Give pairs"), ([" ", "rock"], "token"), (["--pairs", "no"], "no")],
)
def test_bad_input_is_refused(cli, session, arguments, cause):
    result = cli("verify", session, *arguments)
    assert result.exit_code != 0
    assert cause in result.stderr


def test_templates_that_a_mined_session_cannot_use_are_refused_and_forgotten(cli, session, tmp_path):
    own = '{ family = "alias", relation = "equivalent", pattern = "X , alias Y", example = "maize, alias corn" }'
    (tmp_path / "own.toml").write_text(f"templates = [{own}]")
    result = cli("verify", session, "granite", "rock", "--templates", tmp_path / "own.toml")
    assert result.exit_code == 1
    assert "webmine mine" in result.stderr
    assert cli("replay", session).exit_code == 0
