import csv
import io
import subprocess
import sys

import networkx as nx
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from small_session import MARKUP, insert

import webmine
from webmine.cli.tree_drawing import draw_tree
from webmine.records import Snippet
from webmine.session import Session, lookup, meaning
from webmine.session.decisions import Review, decide
from webmine.structure.taxonomy.hierarchy import without_cycles

VERDICTS = [
    ("brie", "cheese", "broader", 0.9, "verified"),
    ("cheese", "feta", "narrower", 0.8, "verified"),
    ("cheese", "food", "broader", 0.9, "verified"),
    ("brie", "food", "broader", 0.95, "verified"),  # A path implies it.
    ("food", "feta", "broader", 0.7, "verified"),  # It would close a cycle.
    ("tofu", "cheese", "broader", 0.9, "inferred"),
    ("chalk", "cheese", "broader", 0.1, "verified"),
    ("eggplant", "aubergine", "equivalent", 0.9, "verified"),
    ("aubergine", "food", "broader", 0.8, "verified"),
    ("eggplant", "plant", "broader", 0.8, "verified"),
    ("fern", "plant", "broader", 0.9, "verified"),
    ("plant", "organism", "broader", 0.9, "verified"),
    ("refinery", "plant", "broader", 0.9, "verified"),
    ("plant", "facility", "broader", 0.9, "verified"),
    ("plant", "factory", "equivalent", 0.9, "verified"),
    ("spy", "plant", "broader", 0.9, "verified"),
]
MARKS = [("plant", "refinery", 2), ("plant", "facility", 2), ("plant", "factory", 2), ("plant", "spy", 0)]


@pytest.fixture
def path(tmp_path):
    counts = dict.fromkeys([key for row in VERDICTS for key in row[:2]], 5) | {"eggplant": 9, "plant": 20, "feta": 7}
    with Session(tmp_path / "run.db", create=True) as session:
        insert(session, "phrases", [(key, key, key, count) for key, count in counts.items()])
        insert(session, "phrases", [("cheeses", "cheeses", "cheese", 0)])
        insert(session, "verdicts", VERDICTS)
        insert(session, "sense_marks", MARKS, "(phrase, alternative, sense)")
        (quote,) = session.add_quotes([Snippet("We stock cheeses such as feta.", "Shop", "")])
        insert(session, "support", [("cheese", "feta", 0, "template", "Ys such as X", quote)])
        session.db.conn.commit()
    return session.path


def review(path, *reviews):
    with Session(path) as session:
        decide(session, [Review(*fields) for fields in reviews])


def rows(output):
    return list(csv.DictReader(io.StringIO(output), dialect="excel-tab"))


def test_the_taxonomy_has_only_sure_edges_that_nothing_implies_or_contradicts(path):
    assert {*webmine.tree(path).edges} == {
        ("cheese", "brie"),
        ("cheese", "feta"),
        ("food", "cheese"),
        ("food", "eggplant"),
        ("plant", "eggplant"),
        ("plant", "fern"),
        ("organism", "plant"),
        ("plant #2", "refinery"),
        ("facility", "plant #2"),
    }


def test_equivalents_are_merged_sense_by_sense(path):
    graph = webmine.tree(path)
    assert graph.nodes["eggplant"]["equivalents"] == ["aubergine"]
    assert (graph.nodes["plant"]["equivalents"], graph.nodes["plant #2"]["equivalents"]) == ([], ["factory"])
    assert webmine.tree(path, "Aubergine").graph["focus"] == ["eggplant"]


def test_no_path_changes_sense(path):
    assert nx.ancestors(webmine.tree(path, "refinery"), "refinery") == {"plant #2", "facility"}
    assert webmine.tree(path, "plant").graph["focus"] == ["plant", "plant #2"]


def test_skos_keeps_senses_apart(cli, path):
    graph = rdflib.Graph().parse(data=cli("export", path, "--format", "skos").stdout, format="turtle")
    above = graph.transitive_objects(rdflib.URIRef("urn:webmine:concept:refinery"), rdflib.SKOS.broader)
    assert {iri.removeprefix("urn:webmine:concept:") for iri in above} == {"refinery", "plant:2", "facility"}


def test_depth_and_limit(path):
    assert {*webmine.tree(path, "food")} == {"food", "cheese", "eggplant"}
    assert {*webmine.tree(path, "food", depth=None)} == {"food", "cheese", "eggplant", "brie", "feta"}
    assert [*webmine.tree(path, "cheese", limit=1).succ["cheese"]] == ["feta"]
    with pytest.raises(webmine.WebmineError, match="depth must be at least 1"):
        webmine.tree(path, "food", depth=0)


def test_a_rejection_frees_the_edge_that_it_implied(cli, path):
    assert not webmine.tree(path).has_edge("food", "brie")
    review(path, ("brie", "cheeses", "reject"))
    exported = {(row["broader"], row["narrower"]) for row in rows(cli("export", path, "--table", "taxonomy").stdout)}
    assert ("food", "brie") in exported and ("cheese", "brie") not in exported
    review(path, ("brie", "cheese", "undo"))
    assert [*webmine.tree(path, "brie").pred["brie"]] == ["cheese"]


def test_accepted_pairs_join_in_any_inflection_and_win_a_cycle(path):
    review(path, ("gouda", "cheeses", "accept", "broader"), ("food", "feta", "accept"), ("spy", "plant", "accept"))
    graph = webmine.tree(path)
    assert {("cheese", "gouda"), ("feta", "food"), ("plant", "spy")} <= {*graph.edges}
    assert not graph.has_edge("cheese", "feta")


def test_a_pipe_gets_edges_with_their_quotes(cli, path):
    found = {row["narrower"]: row for row in rows(cli("tree", path, "Cheeses").stdout)}
    assert {*found} == {"cheese", "brie", "feta"}
    assert (found["feta"]["broader"], found["feta"]["quote"]) == ("cheese", "We stock cheeses such as feta.")


def test_a_terminal_gets_a_drawing_that_text_cannot_steer(path, capsys):
    with Session(path) as session, session.db.atomic():
        session.db.execute("UPDATE phrases SET text = ? WHERE key = 'food'", [MARKUP])
    draw_tree(webmine.tree(path, "cheese", limit=1), 1)
    drawing = capsys.readouterr().out
    assert "[bold]:cat:" in drawing and "\x1b[2J" not in drawing
    assert drawing.index("broader") < drawing.index("narrower") < drawing.index("feta") < drawing.index("and 1 more")


def test_phrases_outside_the_taxonomy(cli, path):
    unknown, unplaced = cli("tree", path, "chese"), cli("tree", path, "tofu")
    assert unknown.exit_code == 1 and "Near matches: cheese" in unknown.stderr
    assert rows(unplaced.stdout) == [] and "not in the taxonomy" in unplaced.stderr


def test_senses_follow_reviews(cli, path):
    review(path, ("fern", "plant", "reject"))
    expected = {1: {"eggplant", "organism"}, 2: {"refinery", "facility", "factory"}}
    with Session(path) as session:
        senses = meaning.senses_of(session, lookup.resolve(session, "plant"))
    assert {number: {pair.alternative for pair in pairs} for number, pairs in senses} == expected
    exported = {
        (int(row["sense"]), row["alternative"]) for row in rows(cli("export", path, "--table", "senses").stdout)
    }
    assert exported == {(sense, key) for sense, keys in expected.items() for key in keys}


def test_classes_follow_reviews(path):
    def members():
        with Session(path) as session:
            return [found[1:] for found in meaning.classes_of(session, lookup.resolve(session, "brie"))]

    with Session(path) as session, session.db.atomic():
        insert(session, "class_names", [(1, "cheese")])
        insert(session, "class_members", [(1, n, key, "brie", 0.5) for n, key in enumerate(["feta", "brie", "tofu"])])
    assert members() == [("cheese", ["feta", "brie", "tofu"])]
    review(path, ("cheeses", "tofu", "reject"), ("feta", "cheese", "accept"))
    assert members() == [("cheese", ["feta", "brie"])]


def test_tree_starts_without_numba(path):
    code = f"import sys, webmine; webmine.tree({str(path)!r}, 'cheese'); print({{'numba', 'scipy'}} & {{*sys.modules}})"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), unique=True))
def test_an_edge_is_dropped_only_if_better_ones_lead_back(edges):
    graph, better = without_cycles(edges), nx.empty_graph(7, nx.DiGraph)
    assert nx.is_directed_acyclic_graph(graph)
    for start, end in edges:
        assert graph.has_edge(start, end) != nx.has_path(better, end, start)
        if graph.has_edge(start, end):
            better.add_edge(start, end)
