import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array

from webmine.bundled import bundled
from webmine.evidence import Sample, neighbours, read_evidence
from webmine.evidence.sparse import strongest_of_product, unit_rows
from webmine.language import load_language
from webmine.readers import read_documents
from webmine.records import RELATIONS, Snippet
from webmine.verdicts import STATUSES, judge, propose
from webmine.verdicts.consensus import TIED_BY, Consensus
from webmine.verdicts.linking import derived_pairs, linking_terms
from webmine.verdicts.model import REVERSED

ENGLISH = load_language()


@pytest.fixture(scope="module")
def evidence():
    return read_evidence(Sample(list(read_documents([bundled("fixtures/demo") / "articles"]))), ENGLISH)


def verdict(evidence, *pair):
    judged = judge(evidence, evidence.inventory.find(pair)[None])
    return RELATIONS[judged.relation[0]], STATUSES[judged.status[0]]


@pytest.mark.parametrize(
    ("phrase", "alternative", "relation"),
    [
        ("gasoline", "petrol", "equivalent"),
        ("granite", "rock", "broader"),
        ("rock", "granite", "narrower"),
        ("wheat", "barley", "sibling"),
    ],
)
def test_hits_verify_a_relation(evidence, phrase, alternative, relation):
    assert verdict(evidence, phrase, alternative) == (relation, "verified")


def test_a_word_is_never_equivalent_to_its_negation():
    text = "".join(f"They are able (or unable) to {verb}. " for verb in ("swim", "read", "pay", "vote", "sleep"))
    evidence = read_evidence(Sample([Snippet(text + "He was able, also called unable.")]), ENGLISH)
    judged = judge(evidence, evidence.inventory.find(["able", "unable"])[None], least=0)
    assert judged.probabilities[0, RELATIONS.index("equivalent")] == 0


def test_phrases_of_function_words_are_told_from_others(evidence):
    phrases = ["instead of", "because of", "olive oil", "because"]
    assert linking_terms(evidence)[evidence.inventory.find(phrases)].tolist() == [True, True, False, False]
    pairs = evidence.inventory.find(["instead of", "rather than", "instead of", "olive oil"]).reshape(2, 2)
    near, far = judge(evidence, pairs).probabilities[:, RELATIONS.index("equivalent")]
    assert near > 10 * far


def test_a_phrase_is_paired_with_its_adverb():
    uses = [
        "She broke the {} vase {}.",
        "He dropped the {} cup {}.",
        "They found the {} key {}.",
        "I hit a {} nail {}.",
    ]
    ways = ("by accident", "accidentally", "in an accident")
    text = " ".join(use.format(kind, way) for use in uses for kind in ("old", "new", "red") for way in ways)
    evidence = read_evidence(Sample([Snippet(text)]), ENGLISH, wanted=["by accident"])
    assert np.column_stack(derived_pairs(evidence)).tolist() == [evidence.inventory.find(ways[:2]).tolist()]
    assert sorted(evidence.inventory.find(ways[:2]).tolist()) in propose(evidence).tolist()


def test_a_noun_is_not_paired_with_a_phrase_that_brings_a_preposition():
    uses = ["Birds {} {} fly away.", "Trees {} {} lose leaves.", "Rain {} {} falls hard."]
    text = " ".join(
        use.format(link, season) for use in uses for link in ("in", "of") for season in ("spring", "autumn")
    )
    evidence = read_evidence(Sample([Snippet(text)]), ENGLISH, wanted=["in autumn"])
    others = {evidence.inventory.key(term) for term in propose(evidence, ["spring"])[:, 1]}
    assert "autumn" in others
    assert "in autumn" not in others


def test_a_verdict_does_not_depend_on_what_is_judged_with_it(evidence):
    pairs = propose(evidence)
    together = judge(evidence, pairs).probabilities[::500]
    alone = [judge(evidence, pair[None]).probabilities[0] for pair in pairs[::500]]
    assert np.allclose(together, alone, atol=1e-4)


def test_consensus_follows_a_sibling_to_its_category():
    stoat, weasel, mammal, tool = range(4)
    first = np.eye(len(RELATIONS), dtype="f")[[RELATIONS.index("sibling"), RELATIONS.index("broader")]]
    consensus = Consensus(4, np.array([[stoat, weasel], [weasel, mammal]]), first)
    _, forward, _ = consensus.added_to([np.zeros((2, 0))] * 3, np.array([stoat, stoat]), np.array([mammal, tool]))
    paths = forward[:, : len(TIED_BY) ** 2].reshape(2, len(TIED_BY), len(TIED_BY))
    assert np.argwhere(paths).tolist() == [[0, TIED_BY.index("sibling"), TIED_BY.index("narrower")]]


def test_unrelated_words_are_unconfirmed(evidence):
    assert verdict(evidence, "granite", "bee") == ("unconfirmed", "inferred")


def test_the_order_of_a_pair_only_turns_its_relation(evidence):
    pairs = propose(evidence)[::20]
    ahead, reverse = judge(evidence, pairs), judge(evidence, pairs[:, ::-1])
    assert np.array_equal(ahead.probabilities, reverse.probabilities[:, REVERSED[:-1]])
    assert np.allclose(ahead.probabilities.sum(axis=1), 1, atol=1e-5)


def test_nothing_is_verified_without_a_hit(evidence):
    verdicts = judge(evidence, propose(evidence))
    verified = verdicts.pairs[verdicts.status == STATUSES.index("verified")]
    hits = evidence.reading.hits.take(evidence.reading.hits.whole)
    assert len(verified) > 100
    assert set(map(frozenset, verified.tolist())) <= set(map(frozenset, zip(hits.x, hits.y, strict=True)))


def test_a_focus_limits_the_candidates_and_comes_first(evidence):
    pairs = propose(evidence, ["Metals", "not in the text"])
    assert {evidence.inventory.key(term) for term in pairs[:, 0]} == {"metal"}
    assert "gold" in {evidence.inventory.key(term) for term in pairs[:, 1]}


def test_the_inventory_holds_phrases_but_no_fragments_or_numerals(evidence):
    assert (evidence.inventory.find(["olive oil", "instead of", "rather than", "because of"]) >= 0).all()
    assert (evidence.inventory.find(["of the", "of the most", "is a", "and the", "three", "100"]) < 0).all()


def test_inflections_are_one_term(evidence):
    assert len(set(evidence.inventory.find(["bee", "Bees", "BEE"]))) == 1


def test_a_form_of_a_form_is_another_word():
    text = " ".join(
        f"We {verb} the {thing}." for verb in ("can find", "found", "founded") for thing in ("club", "firm")
    )
    evidence = read_evidence(Sample([Snippet(text)]), ENGLISH)
    find, found, founded = evidence.inventory.stems[evidence.inventory.find(["find", "found", "founded"])]
    assert find == found != founded


@given(st.lists(st.text("ab c,.()-'\"é\n", max_size=40) | st.sampled_from(["such as", "a, b and c"]), max_size=6))
def test_any_text_gives_sound_verdicts(texts):
    evidence = read_evidence(Sample([Snippet(" ".join(texts))]), ENGLISH)
    assert np.isfinite(judge(evidence, propose(evidence)).probabilities).all()


@given(st.integers(0, 1_000), st.integers(1, 6))
def test_a_pruned_product_keeps_the_largest_entries(seed, most):
    left, right = (random_array((12, 12), density=0.4, format="csr", dtype="f", rng=seed + n) for n in range(2))
    kept, full = strongest_of_product(left, right, most).toarray(), (left @ right).toarray()
    assert np.allclose(np.sort(kept)[:, -most:], np.sort(full)[:, -most:], atol=1e-2)
    assert (np.count_nonzero(kept, axis=1) <= most).all()


def test_clustered_search_finds_nearly_all_exact_neighbours(monkeypatch):
    random = np.random.default_rng(0)
    vectors = unit_rows((random.normal(size=(60, 32)).repeat(50, axis=0) + random.normal(size=(3_000, 32))).astype("f"))
    exact = neighbours.find_neighbours(vectors, np.arange(3_000)).terms[:, :5]
    monkeypatch.setattr(neighbours, "EXACT_PAIRS", 0)
    found = neighbours.find_neighbours(vectors, np.arange(3_000)).terms
    assert (exact[:, :, None] == found[:, None, :]).any(axis=2).mean() > 0.9
