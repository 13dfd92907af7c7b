"""Exports, each read by its real consumer where there is one."""

import csv
import gzip
import io
import json
import os
import re
import subprocess
import sys
from collections import Counter
from importlib import import_module
from itertools import combinations

import networkx as nx
import pytest
import rdflib
import small_session
from hypothesis import given
from hypothesis import strategies as st
from rdflib.namespace import SKOS
from services import call

import webmine
from webmine.exports import tables
from webmine.exports.characters import one_line
from webmine.exports.formats import FORMATS
from webmine.readers import read_pairs
from webmine.records import Snippet
from webmine.session import Session
from webmine.session.decisions import Review, decide
from webmine.structure.taxonomy.groups import groups
from webmine.text import phrase_key, tokenize

AWKWARD = ["=1+1", "-ish", "a, b", "c++", "a|b", "<b> & \"c\" \\ 'd'", "#tag", "x => y", "bell\x07\uffff"]


@pytest.fixture
def run(tmp_path):
    return small_session.build(tmp_path / "run.db")


@pytest.fixture
def session_of(tmp_path):
    """A session of (phrase, alternative, relation) rows, best first and verified unless they say otherwise."""

    def build(*rows):
        texts = list(dict.fromkeys(text for row in rows for text in row[:2]))
        phrases = [(phrase_key(text), text, phrase_key(text), 100 - at) for at, text in enumerate(texts)]
        verdicts = [
            (phrase_key(phrase), phrase_key(other), relation, *(rest or (0.99 - at / 100, "verified")))
            for at, (phrase, other, relation, *rest) in enumerate(rows)
        ]
        with Session(tmp_path / "own.db", create=True) as session, session.db.atomic():
            small_session.insert(session, "phrases", phrases, "(key, text, lemma, count)")
            small_session.insert(session, "verdicts", verdicts, "(phrase, alternative, relation, score, status)")
        return tmp_path / "own.db"

    return build


def consumer(module):
    return (
        import_module(module)
        if os.environ.get("CI")
        else pytest.importorskip(module, reason="needs the `consumers` extra")
    )


def exported(session, format, **options):
    webmine.export(session, out := io.StringIO(), format=format, **options)
    return out.getvalue()


def triples(session, **options):
    return [row[:3] for row in webmine.export(session, **options)]


def rules(session, **options):
    return exported(session, "solr", **options).splitlines()[1:]


def test_tsv_has_verified_rows_best_first_with_their_best_quote(cli, run):
    header, *rows = csv.reader(io.StringIO(cli("export", run).stdout), "excel-tab")
    assert header[:6] == ["phrase", "alternative", "relation", "score", "status", "decision"]
    assert [float(row[3]) for row in rows] == [0.95, 0.9, 0.9, 0.85, 0.8, 0.8, 0.7, 0.6, 0.6]
    assert dict(zip(header[6:], rows[2][6:], strict=True)) == {
        "hits": "4",
        "evidence": "X is a type of Y",
        "quote": "Espresso is a type of coffee.",
        "title": "Brewing",
        "url": "https://example.org/b",
    }
    assert rows[7][:2] == ["coffee", "Java"]
    assert "\x1b" not in str(rows[8][8:]) + "".join(rows[8])


@pytest.mark.parametrize(
    "options, expected",
    [
        ({}, "a"),
        ({"all": True}, "ac"),
        ({"all": True, "min_score": 0}, "acb"),
        ({"statuses": "inferred"}, "c"),
        ({"statuses": "pending"}, "ef"),
        ({"relations": "unconfirmed"}, "d"),
        ({"relations": "opposite"}, ""),
    ],
)
def test_filters(session_of, options, expected):
    session = session_of(
        ("a", "x", "sibling", 0.9, "verified"),
        ("b", "x", "sibling", 0.2, "verified"),
        ("c", "x", "sibling", 0.8, "inferred"),
        ("d", "x", "unconfirmed", 0.1, "inferred"),
        ("e", "x", "sibling", 0.7, "pending"),
        ("f", "x", "unconfirmed", 0.0, "pending"),
    )
    assert "".join(row.phrase for row in webmine.export(session, **options)) == expected


def test_rows_are_turned_to_the_phrase_or_relation_asked_for(run):
    assert triples(run, phrases="Coffees") == [
        ("coffee", "drinks", "broader"),
        ("coffee", "espresso", "narrower"),
        ("coffee", "tea", "sibling"),
        ("coffee", "Java", "equivalent"),
    ]
    assert triples(run, phrases="coffee", relations="narrower") == [("coffee", "espresso", "narrower")]
    assert [row[0] for row in triples(run, relations="broader")] == ["coffee", "espresso", "tea", "drink"]


def test_jsonl_has_the_evidence_from_the_rows_side(run):
    (row,) = map(json.loads, exported(run, "jsonl", phrases="coffee", relations="narrower").splitlines())
    assert row["hits"] == [
        {"template": "X and Y", "forward": 1, "backward": 0},
        {"template": "X is a type of Y", "forward": 0, "backward": 3},
    ]
    assert [quote["title"] for quote in row["quotes"]] == ["Brewing", "Menu"]
    assert json.loads(exported(run, "jsonl", phrases="mud"))["quotes"][0]["title"] == small_session.MARKUP


def test_decisions_rule_every_format_and_keep_their_evidence(run):
    with Session(run) as session:
        decide(session, [Review("java", "coffee", "reject"), Review("coffees", "espresso", "accept", "equivalent")])
    for format in FORMATS:
        assert not re.search(r"\bjava\b", exported(run, format).lower())
        assert "espresso" in exported(run, format, min_score=1)
    (row,) = webmine.export(run, min_score=1)
    assert (row.relation, row.decision, row.hits, row.title) == ("equivalent", "relabelled", 4, "Brewing")


@pytest.mark.parametrize("name, dialect", [("a.csv", "excel"), ("a.tsv", "excel-tab")])
def test_no_cell_is_a_formula_and_the_pairs_read_back(session_of, tmp_path, name, dialect):
    pairs = [(text, "plain") for text in ["=1+1", "-ish", "@home", "＋a", "a;=b", "'=c"]]
    webmine.export(session_of(*[(*pair, "sibling") for pair in pairs]), tmp_path / name)
    with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
        cells = [row["phrase"] for row in csv.DictReader(file, dialect=dialect)]
    assert cells == ["'=1+1", "'-ish", "'@home", "'＋a", "a;'=b", "''=c"]
    assert read_pairs(tmp_path / name) == pairs


def test_solr_drops_and_reports_what_an_engine_would_refuse_or_misread(cli, session_of):
    same = [
        *combinations(["plus", "+", "as well as"], 2),
        ("star", "*"),
        ("c++", "cpp"),
        ("US", "America"),
        ("K", "kelvin"),
    ]
    result = cli("export", session_of(*[(*pair, "equivalent") for pair in same]), "--format", "solr")
    assert result.stdout.splitlines()[1:] == ["plus, as well as"]
    assert "no letter or digit: 2 (+, *)" in result.stderr
    assert all(f"1 ({term})" in result.stderr for term in ("c++", "US/America", "K"))


@pytest.mark.parametrize(
    "pairs, reason",
    [
        ([("X-ray", "x ray", "variant")], "hyphenations"),
        ([("during", "occur during", "equivalent")], "part of the other"),
        ([("less than", "greater than", "equivalent", 0.9, "inferred")], "with function words"),
        ([("free health care", "free healthcare", "variant")], "a shorter rule covers"),
        ([("RA", "right ascension", "variant"), ("RA", "rheumatoid arthritis", "variant")], "several meanings"),
        ([("PET", "positron emission tomography", "variant")], "another case"),
    ],
)
def test_solr_leaves_out_true_pairs_that_would_harm_a_search(session_of, pairs, reason):
    session = session_of(
        ("health care", "healthcare", "variant"),
        ("instead of", "rather than", "equivalent"),
        ("CTA", "computed tomography angiography", "variant"),
        ("CTA", "computerized tomography angiography", "variant"),
        *pairs,
    )
    with Session(session) as opened, opened.db.atomic():
        (quote,) = opened.add_quotes([Snippet("Cta scans, like CTA and PET scans, can be run on a pet.")])
        uses = [("cta", "computed tomography angiography"), ("pet", "positron emission tomography")]
        small_session.insert(opened, "support", [(*pair, 0, "rule", "", quote) for pair in uses])
    report = webmine.export(session, out := io.StringIO(), format="solr")
    sound = ["health care, healthcare", "instead of, rather than", "cta, computed tomography angiography"]
    assert out.getvalue().splitlines()[1:] == [*sound, "cta, computerized tomography angiography"]
    assert [len(dropped) for why, dropped in report.dropped.items() if reason in why] == [len(pairs)]


def test_solr_has_an_inflection_only_on_a_reviewers_word(run):
    assert rules(run) == ["coffee, java"]
    with Session(run) as session:
        decide(session, [Review("drink", "drinks", "accept")])
    assert rules(run) == ["drink, drinks", "coffee, java"]


def test_solr_never_chains_senses(session_of):
    same = [
        ("bank", "shore"),
        ("bank", "lender"),
        ("shore", "coast"),
        ("car", "auto"),
        ("auto", "motor"),
        ("car", "motor"),
    ]
    session = session_of(*[(*pair, "equivalent") for pair in same])
    assert rules(session) == ["bank, shore", "bank, lender", "shore, coast", "car, auto, motor"]


@given(st.lists(st.sampled_from(list(combinations(range(7), 2))), unique=True))
def test_groups_hold_only_the_pairs_given(pairs):
    covering, apart = (list(groups(pairs, overlapping=overlapping)) for overlapping in (True, False))
    assert {pair for group in covering for pair in combinations(sorted(group), 2)} == set(pairs)
    assert {pair for group in apart for pair in combinations(sorted(group), 2)} <= set(pairs)
    assert sum(map(len, apart)) == len(set().union(*apart))


def test_solr_takes_strong_inferred_pairs_and_one_way_rules_on_request(session_of):
    session = session_of(
        ("tumor", "tumour", "variant", 0.9, "inferred"),
        ("big", "large", "equivalent", 0.6, "inferred"),
        ("espresso", "coffee", "broader"),
        ("coffee", "latte", "narrower"),
        ("coffee", "iced coffee", "narrower"),
        ("coffee", "tea", "sibling"),
    )
    assert rules(session) == ["tumor, tumour"]
    assert rules(session, all=True) == ["tumor, tumour", "big, large"]
    assert rules(session, one_way=True) == ["tumor, tumour", "coffee => coffee, espresso, latte"]


def test_synonyms_work_in_opensearch(session_of, opensearch):
    same = [("gasoline", "Petrol"), ("instead of", "rather than"), ("bank", "shore"), ("bank", "lender")]
    same += [(text, f"other{at}") for at, text in enumerate([*AWKWARD, "+", "½", "x-ray", "St. John's wort"])]
    session = session_of(*[(*pair, "equivalent") for pair in same], ("espresso", "coffee", "broader"))
    synonyms = {"type": "synonym_graph", "synonyms": exported(session, "solr", one_way=True).splitlines()}
    analyzer = {"tokenizer": "standard", "filter": ["lowercase", "mined"]}
    field = {"type": "text", "analyzer": "standard", "search_analyzer": "mined"}
    analysis = {"filter": {"mined": synonyms}, "analyzer": {"mined": analyzer}}
    call("PUT", opensearch, {"settings": {"analysis": analysis}, "mappings": {"properties": {"text": field}}})
    for text in ("petrol", "rather than", "shore", "espresso", "coffee", "other2"):
        call("POST", f"{opensearch}/_doc?refresh=true", {"text": text})

    def found(query):
        hits = call("POST", f"{opensearch}/_search", {"query": {"match": {"text": query}}})["hits"]["hits"]
        return {hit["_source"]["text"] for hit in hits}

    assert [found(query) for query in ("gasoline", "instead of", "a, b", "bank", "lender", "coffee", "espresso")] == [
        *({text} for text in ("petrol", "rather than", "other2", "shore")),
        set(),
        {"coffee", "espresso"},
        {"espresso"},
    ]


def test_ppdb_has_six_fields_in_both_directions(session_of, tmp_path):
    session = session_of(("chest X-ray", "chest scan", "broader"), ("a|||b", "c", "sibling"))
    result = webmine.export(session, tmp_path / "a.ppdb.gz")
    features = "PPDB2.0Score=0.9900 Verified=1"
    assert gzip.decompress((tmp_path / "a.ppdb.gz").read_bytes()).decode().splitlines() == [
        f"[NP] ||| chest x - ray ||| chest scan ||| {features} ||| 0-0 1-1 2-1 3-1 ||| ForwardEntailment",
        f"[NP] ||| chest scan ||| chest x - ray ||| {features} ||| 0-0 1-1 1-2 1-3 ||| ReverseEntailment",
    ]
    assert sum(map(len, result.dropped.values())) == 1
    assert read_pairs(tmp_path / "a.ppdb.gz")[1] == ("chest scan", "chest x - ray")


def test_nlpaug_finds_paraphrases_in_ppdb_by_part_of_speech(session_of, tmp_path):
    ppdb = consumer("nlpaug.model.word_dict.ppdb")
    same = [("car", "auto"), ("big", "large"), ("start", "begin"), ("nerve cell", "brain cell")]
    forms = [("cars", "bigger"), ("biggest", "started"), ("starting", "starts")]
    session = session_of(*[(*pair, "equivalent") for pair in same], *[(*pair, "unconfirmed") for pair in forms])
    webmine.export(session, tmp_path / "a.ppdb")
    found = ppdb.Ppdb(tmp_path / "a.ppdb").predict
    asked = [("auto", "n"), ("large", "a"), ("begin", "v"), ("nerve cell", "n"), ("begin", "n")]
    assert [found(*query) for query in asked] == [["car"], ["big"], ["start"], ["brain cell"], []]


def test_a_moses_table_parses_strictly_and_is_escaped_as_its_tokeniser_does(session_of):
    escape = consumer("sacremoses").MosesTokenizer().escape_xml
    texts = [*AWKWARD[:-1], "a ||| b", "[x]"]
    lines = exported(session_of(*[(text, "plain word", "equivalent") for text in texts]), "moses").splitlines()
    assert lines == sorted(lines, key=str.encode)
    chances = Counter()
    for source, target, scores, alignment in (line.split(" ||| ") for line in lines):
        inverse, _, direct, _ = numbers = [float(score) for score in scores.split(" ")]
        assert all(0 < number <= 1 for number in numbers)
        chances.update({("source", source): direct, ("target", target): inverse})
        ours, theirs = zip(*(map(int, point.split("-")) for point in alignment.split(" ")), strict=True)
        assert (max(ours), max(theirs)) == (source.count(" "), target.count(" "))
    assert list(chances.values()) == pytest.approx([1] * len(chances), abs=1e-4)
    assert {phrase for _, phrase in chances} == {escape(" ".join(tokenize(text))) for text in [*texts, "plain word"]}


def test_moses_is_escaped_sorted_and_normalised(session_of):
    session = session_of(
        ("car", "auto", "equivalent", 0.9, "verified"),
        ("car", "r&d|", "equivalent", 0.6, "verified"),
        ("car", "bus", "sibling"),
    )
    assert exported(session, "moses").splitlines() == [
        "auto ||| car ||| 0.6 0.9 1 0.9 ||| 0-0",
        "car ||| auto ||| 1 0.9 0.6 0.9 ||| 0-0",
        "car ||| r &amp; d &#124; ||| 1 0.6 0.4 0.6 ||| 0-0 0-1 0-2 0-3",
        "r &amp; d &#124; ||| car ||| 0.4 0.6 1 0.6 ||| 0-0 1-0 2-0 3-0",
    ]


def test_rdflib_reads_skos_that_keeps_the_integrity_rules(session_of):
    session = session_of(
        ("coffee", "java", "equivalent"),
        ("java", "island", "equivalent"),
        ("espresso", "java", "broader"),
        ("drink", "coffee", "narrower"),
        ("drink", "espresso", "broader"),
        ("espresso", "drink!", "sibling"),
        ("ristretto", "espresso", "broader"),
        ("ristretto", "drink", "sibling"),
        *[(text, "coffee", "sibling") for text in AWKWARD],
    )
    graph = rdflib.Graph().parse(data=exported(session, "skos"), format="turtle")
    name = {concept: str(label) for concept, label in graph.subject_objects(SKOS.prefLabel)}

    def linked(kind):
        return {(name[one], name[other]) for one, other in graph.subject_objects(kind)}

    assert [(name[concept], label) for concept, label in graph.subject_objects(SKOS.altLabel)] == [
        ("coffee", rdflib.Literal("java", lang="en"))
    ]
    assert linked(SKOS.closeMatch) == {("coffee", "island"), ("island", "coffee")}
    assert linked(SKOS.broader) == {("ristretto", "espresso"), ("espresso", "coffee"), ("coffee", "drink")}
    assert linked(SKOS.narrower) == {pair[::-1] for pair in linked(SKOS.broader)}
    assert {other for one, other in linked(SKOS.related) if one == "coffee"} == {*AWKWARD[:-1], "bell"}
    assert ("ristretto", "drink") not in linked(SKOS.related)


def test_skos_calls_no_other_language_english(run):
    with Session(run) as session:
        session.set("languages", [{"words": {"definite": "der die das"}, "templates": []}])
    labels = rdflib.Graph().parse(data=exported(run, "skos"), format="turtle").objects(None, SKOS.prefLabel)
    assert {label.language for label in labels} == {None}


@given(st.lists(st.tuples(st.text('a ,"\t\né'), st.none() | st.integers(0, 2) | st.floats(0, 2))))
def test_cells_are_written_as_the_csv_module_would(rows):
    for format, dialect in (
        ("csv", {"quoting": csv.QUOTE_NONNUMERIC}),
        ("tsv", {"delimiter": "\t", "lineterminator": "\n"}),
    ):
        tables.write_rows(["a", "b"], rows, format, ours := io.StringIO())
        csv.writer(theirs := io.StringIO(), **dialect).writerows([("a", "b"), *((one_line(a), b) for a, b in rows)])
        assert ours.getvalue() == theirs.getvalue()


def test_networkx_reads_graphml(session_of):
    text = exported(session_of(*[(text, "thing", "broader", 0.75, "verified") for text in AWKWARD]), "graphml")
    graph = nx.parse_graphml(text)
    graph = nx.relabel_nodes(graph, dict(graph.nodes(data="label")))
    assert set(graph.predecessors("thing")) == {*AWKWARD[:-1], "bell"}
    assert graph.edges["c++", "thing"] == {"relation": "broader", "score": 0.75, "status": "verified", "hits": 0}


def test_any_table_can_be_exported(cli, run):
    rows = cli("export", run, "--table", "contexts", "--format", "jsonl").stdout.splitlines()
    assert json.loads(rows[0]) == {"phrase": "coffee", "before": "", "after": "is brewed", "count": 4}


def test_exports_are_the_same_in_every_process_and_load_no_heavy_library(run, tmp_path):
    code = f"""import sys, webmine
for format in {list(FORMATS)}: webmine.export(sys.argv[1], sys.stdout, format=format, all=True)
assert not {{"numba", "scipy", "aiohttp"}} & set(sys.modules)"""
    environments = ({"PYTHONHASHSEED": seed, "PYTHONUTF8": "1"} for seed in "12")
    first, second = (subprocess.check_output([sys.executable, "-c", code, run], env=env) for env in environments)
    assert first == second


@pytest.mark.parametrize("format", FORMATS.values(), ids=FORMATS)
def test_the_extension_tells_the_format(run, tmp_path, format):
    path = tmp_path / f"out{format.suffixes[0].upper()}"
    assert webmine.export(run, path).format == format.name
    assert path.read_bytes().decode("utf-8-sig") == exported(run, format.name)


def test_a_target_is_replaced_only_when_complete(run, tmp_path, monkeypatch):
    def interrupted(chosen):
        yield ["a row"]
        raise KeyboardInterrupt

    (folder := tmp_path / "out").mkdir()
    (target := folder / "a.tsv").write_text("old")
    target.chmod(0o640)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(tables, "rows_of", interrupted)
        webmine.export(run, target)
    assert [path.read_text() for path in folder.iterdir()] == ["old"]
    (link := tmp_path / "link.tsv").symlink_to(target)
    webmine.export(run, link)
    assert target.read_text().startswith("phrase\t")
    assert target.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("--format tsv -o run.db", "the session itself"),
        ("--format tsv -o run.db-wal", "the session itself"),
        ("-o link.tsv", "the session itself"),
        ("--format tsv -o other.db", "is a database"),
        ("-o a.xlsx", "Choose one with --format"),
        ("-o missing/a.tsv", "Cannot write missing/a.tsv: No such file"),
        ("--phrase teapot", "holds nothing on 'teapot'"),
        ("--min-score 50", "from 0 to 1"),
        ("--format solr --relation opposite", "solr cannot hold opposite"),
        ("--one-way", "is for --format solr"),
        ("--table arrays", "no table 'arrays' to export"),
        ("--table hits --all", "--table takes no filter"),
    ],
)
def test_bad_requests_name_their_cause_and_harm_nothing(cli, run, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "link.tsv").symlink_to(run)
    (tmp_path / "other.db").write_bytes(before := run.read_bytes())
    result = cli("export", "run.db", *arguments.split())
    assert result.exit_code == 1
    assert message in result.stderr
    assert run.read_bytes() == (tmp_path / "other.db").read_bytes() == before


def test_an_empty_export_says_so(cli, run):
    assert "No alternation passed" in cli("export", run, "--min-score", "1").stderr


def test_an_unfinished_session_does_not_empty_an_earlier_export(cli, tmp_path):
    Session(tmp_path / "run.db", create=True).close()
    (target := tmp_path / "a.tsv").write_text("old")
    result = cli("export", tmp_path / "run.db", "-o", target)
    assert (result.exit_code, "no results yet" in result.stderr, target.read_text()) == (1, True, "old")


def test_an_opposite_needs_a_higher_score_unless_one_is_given(session_of):
    path = session_of(
        ("hot", "cold", "opposite", 0.5, "verified"),
        ("air", "sea", "opposite", 0.4, "verified"),
        ("tin", "zinc", "sibling", 0.36, "verified"),
    )
    assert [row.phrase for row in webmine.export(path)] == ["hot", "tin"]
    assert [row.phrase for row in webmine.export(path, min_score=0.35)] == ["hot", "air", "tin"]


def test_an_abbreviation_of_two_letters_is_no_search_synonym(session_of):
    path = session_of(("TV", "tidal volume", "variant"), ("ERV", "expiratory reserve volume", "variant"))
    webmine.export(path, rules := io.StringIO(), format="solr")
    assert "erv" in rules.getvalue() and "tidal" not in rules.getvalue()
