from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from webmine.records import RELATIONS
from webmine.structure.meaning.classes import find_classes
from webmine.structure.meaning.graph import SIBLING, graph_of
from webmine.structure.meaning.senses import find_senses
from webmine.verdicts import Verdicts

METALS, PLANETS = ["tin", "zinc", "lead", "iron"], ["mars", "venus", "saturn"]
TOPICS = [[*METALS, "mercury"], PLANETS, ["metal"], ["planet"], ["thing"], ["car"]]
WORDS = [word for topic in TOPICS for word in topic]
PAIRS = [
    *((a, b, "sibling") for members in (METALS, PLANETS) for a, b in combinations([*members, "mercury"], 2)),
    *((member, "metal", "broader") for member in [*METALS, "mercury"]),
    *(("planet", member, "narrower") for member in [*PLANETS, "mercury"]),
    *((member, "thing", "broader") for member in [*METALS, *PLANETS, "car"]),
    ("mercury", "car", "broader"),
]


def analyse(pairs):
    """Words of one topic have the same vector, which is unlike all others."""
    terms = np.array([[WORDS.index(a), WORDS.index(b)] for a, b, _ in pairs], np.int64).reshape(-1, 2)
    relations, scores = np.array([RELATIONS.index(pair[2]) for pair in pairs], np.int8), np.full(len(pairs), 0.8)
    graph = graph_of(Verdicts(terms, scores, scores, relations, scores, np.zeros(len(pairs))), len(WORDS))
    vectors = np.repeat(np.eye(len(TOPICS), dtype=np.float16), [len(topic) for topic in TOPICS], axis=0)
    senses = find_senses(graph, vectors, vectors, np.full(len(WORDS), 50, np.float32))
    return graph, senses, find_classes(graph, senses)


def senses_of(word, graph, senses):
    found = {}
    for edge in np.flatnonzero(graph.term == WORDS.index(word)):
        found.setdefault(senses[edge], set()).add(WORDS[graph.alternative[edge]])
    return found


def test_alternatives_fall_into_senses_with_their_broader_terms():
    graph, senses, _ = analyse(PAIRS)
    assert senses_of("mercury", graph, senses) == {1: {*METALS, "metal"}, 2: {*PLANETS, "planet"}, 0: {"car"}}
    assert {*senses_of("tin", graph, senses)} == {1}


def test_a_word_joins_a_class_for_each_sense_and_classes_take_the_most_specific_name():
    graph, _, (names, number, edge) = analyse(PAIRS)
    classes = {WORDS[name]: {WORDS[term] for term in graph.term[edge[number == n]]} for n, name in enumerate(names)}
    assert classes == {"metal": {*METALS, "mercury"}, "planet": {*PLANETS, "mercury"}}


def test_siblings_with_no_shared_broader_term_are_no_class():
    assert len(analyse([pair for pair in PAIRS if pair[2] == "sibling"])[2].names) == 0


@given(st.dictionaries(st.sampled_from([*combinations(WORDS, 2)]), st.sampled_from(["sibling", *RELATIONS[:-1]])))
def test_any_verdicts_give_senses_numbered_from_one_and_members_tied_to_siblings(relations):
    graph, senses, classes = analyse([(*pair, relation) for pair, relation in relations.items()])
    assert (graph.term[graph.back] == graph.alternative).all()
    for word in WORDS:
        numbers = {*senses_of(word, graph, senses)} - {0}
        assert numbers == {*range(1, len(numbers) + 1)}
    assert (graph.relation[classes.edge] == SIBLING).all()
    assert len({*zip(classes.number, graph.term[classes.edge], strict=True)}) == len(classes.edge)
