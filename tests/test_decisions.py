import pytest
import small_session
from hypothesis import given
from hypothesis import strategies as st
from small_session import VERDICTS, alternations, insert

from webmine import WebmineError
from webmine.session import Session, lookup
from webmine.session.decisions import Review, decide


@pytest.fixture
def path(tmp_path):
    return small_session.build(tmp_path / "run.db")


def review(path, *reviews):
    with Session(path) as session:
        return decide(session, [Review(*fields) for fields in reviews])


def mine_again(path, verdicts, forget_phrases=False):
    with Session(path, write=True) as session, session.db.atomic():
        session.db.execute("DELETE FROM verdicts")
        insert(session, "verdicts", verdicts)
        if forget_phrases:
            session.db.execute("DELETE FROM phrases")


def test_without_decisions_the_view_is_the_verdicts(path):
    assert alternations(path) == {row[:2]: (*row[2:], None) for row in VERDICTS}


def test_accept_reject_and_relabel(path):
    outcomes = review(
        path, ("cocoa", "coffee", "accept"), ("coffee", "tea", "reject"), ("coffee", "java", "accept", "narrower")
    )
    rows = alternations(path)
    assert outcomes == ["accepted", "rejected", "relabelled"]
    assert rows["cocoa", "coffee"] == ("sibling", 1.0, "verified", "accepted")
    assert rows["coffee", "java"] == ("narrower", 1.0, "verified", "relabelled")
    assert ("coffee", "tea") not in rows
    assert len(rows) == len(VERDICTS) - 1


def test_a_pair_is_found_in_any_case_order_and_inflection(path):
    assert review(path, ("COFFEES", "Espressos", "accept", "narrower")) == ["accepted"]
    rows = alternations(path)
    assert rows["coffee", "espresso"][0] == "narrower"
    assert len(rows) == len(VERDICTS)


def test_relabelling_as_unconfirmed_rejects(path):
    assert review(path, ("coffee", "tea", "accept", "unconfirmed")) == ["rejected"]


@pytest.mark.parametrize("stored", [("coffee", "espresso"), ("espressos", "coffees"), ("coffees", "espresso")])
@pytest.mark.parametrize("action", ["accept", "reject"])
def test_a_decision_covers_the_pair_however_a_later_mine_stores_it(path, stored, action):
    review(path, ("espresso", "coffee", action))
    mine_again(path, [(*stored, "sibling", 0.3, "inferred")])
    kept = {("espresso", "coffee"): ("broader", 1.0, "verified", "accepted")}
    assert alternations(path) == (kept if action == "accept" else {})


def test_an_accepted_pair_outlives_its_verdict_and_its_phrases(path):
    review(path, ("drinks", "coffee", "accept"))
    mine_again(path, [("a", "b", "sibling", 0.9, "verified")], forget_phrases=True)
    assert alternations(path)["drinks", "coffee"][0] == "narrower"
    with Session(path) as session:
        assert [pair[:3] for pair in lookup.alternations_of(session, lookup.resolve(session, "drink"))] == [
            ("drinks", "coffee", "narrower")
        ]


def test_rejecting_one_inflection_as_a_variant_leaves_the_others(path):
    review(path, ("drinking", "drink", "reject"))
    assert ("drink", "drinks") in alternations(path)
    assert ("drink", "drinking") not in alternations(path)


def test_a_pair_that_was_never_judged_can_be_added(path):
    review(path, ("tea", "chai", "accept", "narrower"))
    assert alternations(path)["tea", "chai"][0] == "narrower"


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (("tea", "TEA", "reject"), "itself"),
        (("tea", "coffee", "accept", "cousin"), "not a relation"),
        (("tea", "coffee", "adore"), "not an action"),
        (("coffee", "mud", "accept"), "no relation"),
        (("tea", " ", "reject"), "no tokens"),
    ],
)
def test_a_bad_review_stores_none_of_its_batch(path, bad, cause):
    before = alternations(path)
    with pytest.raises(WebmineError, match=cause):
        review(path, ("coffee", "java", "reject"), bad)
    assert alternations(path) == before


def test_decisions_need_no_writers_lock(path):
    with Session(path, write=True):
        assert review(path, ("coffee", "tea", "reject")) == ["rejected"]


@given(
    st.lists(
        st.tuples(
            st.permutations(
                [st.sampled_from(["espresso", "Espressos"]), st.sampled_from(["coffee", "coffees"])]
            ).flatmap(lambda sides: st.tuples(*sides)),
            st.sampled_from([("reject",), ("undo",), ("accept", "sibling"), ("accept", "opposite")]),
        ),
        min_size=1,
        max_size=4,
    )
)
def test_only_the_last_review_of_a_pair_counts(tmp_path_factory, reviews):
    path = small_session.build(tmp_path_factory.mktemp("review") / "run.db")
    review(path, *((*pair, *action) for pair, action in reviews))
    last = reviews[-1][1]
    relations = [row[0] for pair, row in alternations(path).items() if "espresso" in " ".join(pair)]
    assert relations == {"reject": [], "undo": ["broader"], "accept": list(last[1:])}[last[0]]
