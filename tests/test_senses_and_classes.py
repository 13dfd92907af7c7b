import random
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

import webmine
from webmine.records import RELATIONS
from webmine.structure.meaning.classes import find_classes
from webmine.structure.meaning.clusters import ALIKE, _average_linkage, find_clusters
from webmine.structure.meaning.graph import SIBLING, graph_of
from webmine.structure.meaning.senses import Senses
from webmine.verdicts import Verdicts

METALS, PLANETS = ["tin", "zinc", "lead", "iron"], ["mars", "venus", "saturn"]
TOPICS = [[*METALS, "mercury", "brass"], PLANETS, ["metal", "heavy metal"], ["planet"], ["thing"], ["car"]]
WORDS = [word for topic in TOPICS for word in topic]
SIBLINGS = [(a, b, "sibling") for members in (METALS, PLANETS) for a, b in combinations([*members, "mercury"], 2)]
PAIRS = [
    *SIBLINGS,
    *((member, "metal", "broader") for member in [*METALS, "mercury"]),
    *(("planet", member, "narrower") for member in [*PLANETS, "mercury"]),
    *((member, "thing", "broader") for member in [*METALS, *PLANETS, "car"]),
    ("mercury", "car", "broader"),
]


def graph_from(pairs):
    terms = np.array([[WORDS.index(a), WORDS.index(b)] for a, b, _ in pairs], np.int64).reshape(-1, 2)
    relations, scores = np.array([RELATIONS.index(pair[2]) for pair in pairs], np.int8), np.full(len(pairs), 0.8)
    return graph_of(Verdicts(terms, scores, scores, relations, scores, np.zeros(len(pairs))), len(WORDS))


def grouped(word, graph, labels):
    found = {}
    for edge in np.flatnonzero(graph.term == WORDS.index(word)):
        found.setdefault(labels[edge], set()).add(WORDS[graph.alternative[edge]])
    return found


def classes_from(pairs):
    """Only "mercury" has a second sense."""
    graph, heads = graph_from(pairs), np.array([WORDS.index("metal") if " " in word else -1 for word in WORDS])
    celestial = np.isin(graph.alternative, [*map(WORDS.index, [*PLANETS, "planet"])])
    names, number, edge = find_classes(graph, 1 + (celestial & (graph.term == WORDS.index("mercury"))), heads)
    assert (graph.relation[edge] == SIBLING).all()
    assert len({*zip(number, graph.term[edge], strict=True)}) == len(edge)
    return {WORDS[name]: {WORDS[term] for term in graph.term[edge[number == n]]} for n, name in enumerate(names)}


def test_alternatives_fall_into_clusters_with_their_broader_terms():
    graph = graph_from(PAIRS)
    vectors = np.repeat(np.eye(len(TOPICS), dtype=np.float16), [len(topic) for topic in TOPICS], axis=0) * 0.7
    clusters = grouped("mercury", graph, find_clusters(graph.matrix(graph.score), graph, vectors, vectors).of_edge)
    assert [clusters[number] for number in sorted(clusters)] == [{"car"}, {*METALS, "metal"}, {*PLANETS, "planet"}]


@given(st.integers(0, 1_000), st.integers(2, 40))
def test_clusters_are_those_of_scipys_average_linkage(seed, size):
    points = np.random.default_rng(seed).standard_normal((size, 6)).astype(np.float32)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    ours, theirs = (
        _average_linkage(points @ points.T),
        fcluster(linkage(points, "average", "cosine"), 1 - ALIKE, "distance"),
    )
    assert ((ours[:, None] == ours) == (theirs[:, None] == theirs)).all()


def test_a_sense_with_one_alternative_is_none_and_leaves_no_gap():
    graph = graph_from(PAIRS)
    marks = np.array([{"car": 2, "mars": 3, "venus": 3}.get(WORDS[other], 1) for other in graph.alternative])
    senses = grouped("mercury", graph, Senses(graph.keys, marks, marks, None).of(graph)[0])
    assert (senses[0], senses[2], len(senses)) == ({"car"}, {"mars", "venus"}, 3)


def test_a_word_joins_a_class_for_each_sense_and_classes_take_the_most_specific_name():
    assert classes_from(PAIRS) == {"metal": {*METALS, "mercury"}, "planet": {*PLANETS, "mercury"}}


def test_a_name_that_fits_only_some_members_gives_way_to_its_head():
    under = [("tin", "metal"), ("iron", "metal"), *((word, "heavy metal") for word in ["zinc", "lead", "mercury"])]
    assert classes_from([*SIBLINGS, *((*pair, "broader") for pair in under)]) == {"metal": {*METALS, "mercury"}}


def test_a_sibling_that_is_known_to_be_something_else_is_no_member():
    pairs = [*PAIRS, *(("brass", metal, "sibling") for metal in METALS)]
    assert "brass" in classes_from(pairs)["metal"]
    assert "brass" not in classes_from([*pairs, ("brass", "car", "broader")])["metal"]


def test_siblings_with_no_shared_broader_term_are_no_class():
    assert classes_from(SIBLINGS) == {}


@given(st.dictionaries(st.sampled_from([*combinations(WORDS, 2)]), st.sampled_from(["sibling", *RELATIONS[:-1]])))
def test_any_verdicts_give_classes_of_three_or_more_without_their_name(relations):
    for name, members in classes_from([(*pair, relation) for pair, relation in relations.items()]).items():
        assert len(members) >= 3
        assert name not in members


INSTRUMENTS = ["guitar", "drum", "cello", "violin", "piano", "banjo", "flute", "oboe", "tuba", "harp", "viola", "organ"]
FISH = ["trout", "salmon", "perch", "pike", "carp", "herring", "mackerel", "haddock", "tuna", "sturgeon"]


def two_senses():
    """The word "bass" is listed with instruments and with fish, but otherwise used as an instrument."""
    draw = random.Random(0)
    nonsense = ["".join(letters) for letters in product("bdfgklmnptvz", "aeiou", "bdgkmnptvz", "aiou", "kmn")]
    draw.shuffle(nonsense)
    others = [[nonsense.pop() for _ in range(8)] for _ in range(40)]
    for members in INSTRUMENTS, FISH, *others:
        company = [nonsense.pop() for _ in range(6)]
        for word in [*members, *["bass"] * (members is INSTRUMENTS)] * 30:
            yield "The {0} {word} {1} is in the {2} of the {3}.".format(*draw.sample(company, 4), word=word)
        for first, second in combinations([*members, *["bass"] * (members in (INSTRUMENTS, FISH))], 2):
            yield f"The {draw.choice(company)} has {first} and {second} in it."
            yield f"It is either {second} or {first} for the {draw.choice(company)}."


@pytest.fixture(scope="module")
def ambiguous(tmp_path_factory):
    folder = tmp_path_factory.mktemp("senses")
    (folder / "text.txt").write_text("\n\n".join(two_senses()), encoding="utf-8")
    webmine.mine(folder / "run.db", source=folder / "text.txt")
    return folder / "run.db"


def test_a_sense_that_only_hits_bear_out_is_shown_with_quotes(ambiguous):
    profile = webmine.show(ambiguous, "bass")
    first, second = profile.senses.values()
    assert {*first} <= {*INSTRUMENTS}
    assert {*second} <= {*FISH}
    assert all("bass" in finding.quotes[0].text for finding in profile.findings if finding.sense == 2)
    assert not webmine.show(ambiguous, "trout").senses
