import shutil
import sqlite3
from contextlib import closing

import pytest
from services import QUICK, status, wiki_reply

import webmine
from webmine.bundled import bundled
from webmine.session import Session
from webmine.session.decisions import Review, decide
from webmine.sources import SourceOptions
from webmine.structure.ranking.marked import Marked, split_marked
from webmine.structure.ranking.terms import Terms
from webmine.text import tokenize

ARTICLES = bundled("fixtures/demo") / "articles"
TABLES = ("sense_marks", "classes", "taxonomy")
INSTRUMENTS = {"clarinet", "bassoon", "trumpet", "trombone", "tuba", "violin", "viola", "cello", "saxophone", "horn"}
FORMS = """We will buy a tart, and they will bake a pie. She bought the tarts, and he baked the pies.
They will take the cake, and we will eat the cake. He took the cakes, and she ate the cakes.
It has taken the apple, and it has eaten the apples. The child will take up the bow. The children took up the bow."""


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    path = tmp_path_factory.mktemp("mined") / "run.db"
    webmine.mine(path, source=ARTICLES)
    return path


@pytest.fixture
def copy(mined, tmp_path):
    return shutil.copy(mined, tmp_path / "copy.db")


def tables(path):
    with closing(sqlite3.connect(path)) as connection:
        return [connection.execute(f"SELECT * FROM {table}").fetchall() for table in TABLES]


def reject(path, phrase, alternative):
    with Session(path) as session:
        decide(session, [Review(phrase, alternative, "reject")])


def move_source(path, source):
    with Session(path) as session, session.db.atomic():
        session.set("mine evidence", session.setting("mine evidence") | {"source": str(source)})


def replacements(path, sentence, **settings):
    return [suggestion.replacement for suggestion in webmine.suggest(path, sentence, **settings)]


def test_replay_needs_no_index_and_gives_the_same_structures(mined, copy, tmp_path):
    move_source(copy, tmp_path / "gone.idx")
    with Session(copy) as session, session.db.atomic():
        for table in "sense_marks", "class_members", "concept_links":
            session.db.execute(f"DELETE FROM {table}")
    webmine.replay(copy)
    assert tables(copy) == tables(mined) and all(tables(mined))


def test_expand_lists_more_of_the_set(cli, mined):
    found = webmine.expand(mined, ["Flute", "oboe"], limit=4)
    assert len({member.member for member in found} & INSTRUMENTS) >= 3
    assert [member.score for member in found] == sorted((member.score for member in found), reverse=True)
    printed = cli("expand", mined, "flute", "oboe", "--limit", 4).stdout.splitlines()
    assert [line.split("\t")[0] for line in printed] == ["member", *(member.member for member in found)]


def test_a_member_comes_with_a_quote_that_has_it_and_a_seed(mined):
    quoted = [member for member in webmine.expand(mined, ["flute", "oboe"]) if member.quote]
    assert quoted and all(m.member in m.quote.lower() and m.sibling in m.quote.lower() for m in quoted)


def test_expand_leaves_out_what_a_reviewer_rejected(copy):
    (first,) = webmine.expand(copy, "flute", limit=1)
    reject(copy, first.member, "flute")
    assert first.member not in [member.member for member in webmine.expand(copy, "flute")]


def test_a_crawled_session_has_them_all(mined, tmp_path):
    path = tmp_path / "crawl.db"
    webmine.crawl(path, ["flute", "oboe", "gasoline"], source=f"{mined}.idx", max_queries=900)
    assert {member.member for member in webmine.expand(path, ["flute", "oboe"], limit=5)} & INSTRUMENTS
    assert "petrol" in replacements(path, "The engine burns [gasoline].")
    assert any({*found.members} & INSTRUMENTS for found in webmine.show(path, "oboe").classes)
    assert tables(path)[-1] and webmine.tree(path).number_of_edges() == len(tables(path)[-1])


def test_suggest_offers_an_equivalent_with_evidence(mined):
    found = {suggestion.replacement: suggestion for suggestion in webmine.suggest(mined, "The price of [gasoline]")}
    assert found["petrol"].sentence == "The price of petrol" and "gasoline" not in found
    attested = [suggestion for suggestion in found.values() if suggestion.hits]
    assert attested and webmine.count(f"{mined}.idx", [s.attested for s in attested]) == [s.hits for s in attested]


def test_suggest_follows_reviews(copy):
    reject(copy, "petrol", "gasoline")
    assert "petrol" not in replacements(copy, "The price of [gasoline]", limit=1_000)


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms")
    (folder / "forms.txt").write_text(FORMS)
    webmine.mine(folder / "run.db", source=[ARTICLES, folder / "forms.txt"])
    with Session(folder / "run.db") as session:
        terms = Terms(session)
    return lambda sentence: Marked(*split_marked(sentence), terms.inventory.vocabulary, terms.language)


@pytest.mark.parametrize(
    ("sentence", "term", "expected"),
    [
        ("She sold the [cakes].", "child", "She sold the children."),
        ("She sold a [cake].", "apple", "She sold an apple."),
        ("An [apple] fell.", "pie", "A pie fell."),
        ("[Cakes] fell.", "pie", "Pies fell."),
        ("TWO [CAKES]", "pie", "TWO PIES"),
        ("She [bought] it.", "eat", "She ate it."),
        ("She has not [bought] it.", "eat", "She has not eaten it."),
        ("She [cut] it.", "eat", "She ate it."),
        ("She [left] it.", "eat", "She ate it."),
        ("She will [cut] it.", "eat", "She will eat it."),
        ("She [bought] the bow.", "take up", "She took up the bow."),
        ("She [bought] it.", "apple", None),
    ],
)
def test_a_replacement_takes_the_form_of_the_phrase(marked, sentence, term, expected):
    slot = marked(sentence)
    tokens = slot.inflected(slot.vocabulary.translate(tokenize(term)).tolist())
    assert (tokens and slot.rewritten(slot.cased(" ".join(tokens)))) == expected


def test_a_candidate_may_not_repeat_the_phrase_or_its_sentence(marked):
    slot = marked("The child ate the [cakes].")
    repeats = {
        term: slot.repeats(slot.vocabulary.translate(term.split()).tolist())
        for term in ("apple cake", "children", "pie")
    }
    assert repeats == {"apple cake": True, "children": True, "pie": False}


def test_a_lost_index_is_reported_and_the_session_still_answers(cli, copy, tmp_path):
    move_source(copy, tmp_path / "gone.idx")
    result = cli("suggest", copy, "The price of [gasoline]")
    assert "petrol" in result.stdout and "out of reach" in result.stderr
    assert cli("suggest", copy, "The price of [gasoline]", "--max-queries", 0).stderr == ""


def test_a_service_is_asked_once_and_its_counts_move_the_ranking(copy, serve):
    sentence = "The price of [gasoline] rose"
    runner_up = replacements(copy, sentence, max_queries=0)[1]

    def reply(seen):
        query = seen.query["srsearch"].lower()
        return wiki_reply(10**9 if runner_up in query or not ("of " in query or "rose" in query) else 0)

    server = serve(reply)
    move_source(copy, f"mediawiki+{server.url}/api.php")
    for _ in range(2):
        assert replacements(copy, sentence, max_queries=8, options=SourceOptions(**QUICK))[0] == runner_up
        assert len(server.seen) == 8


def test_failed_counts_are_not_zeros(copy, serve):
    sentence = "The price of [gasoline] rose"
    unasked = webmine.suggest(copy, sentence, max_queries=0)
    move_source(copy, f"mediawiki+{serve(status(500)).url}/api.php")
    failed = webmine.suggest(copy, sentence, options=SourceOptions(**QUICK, attempts=1))
    assert failed.stopped and failed == unasked


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["expand", "flute", "obeo"], "Near matches: oboe"),
        (["expand", " "], "at least one word"),
        (["expand", *["flute"] * 101], "from 1 to 100"),
        (["suggest", "a [fluet] solo"], "Near matches: flute"),
        (["suggest", "a flute solo"], "exactly one phrase"),
        (["suggest", "a [flute] [solo]"], "exactly one phrase"),
        (["suggest", "a [ ] solo"], "exactly one phrase"),
        (["suggest", "a [flute]" + " solo" * 500], "at most 2,000 characters"),
    ],
)
def test_bad_input_gets_a_plain_message(cli, mined, arguments, message):
    result = cli(arguments[0], mined, *arguments[1:])
    assert result.exit_code == 1 and message in result.stderr


def test_a_session_with_no_evidence_says_so(tmp_path):
    Session(tmp_path / "run.db", create=True).close()
    with pytest.raises(webmine.WebmineError, match="no evidence yet"):
        webmine.expand(tmp_path / "run.db", "flute")
