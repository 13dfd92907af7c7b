import csv
import io
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pytest
import small_session
from hypothesis import given
from hypothesis import strategies as st

import webmine
from webmine.explorer.highlighting import cropped, highlight, wording
from webmine.explorer.search import near_matches
from webmine.session import Session
from webmine.session.decisions import Review, decide


@pytest.fixture
def path(tmp_path):
    return small_session.build(tmp_path / "run.db")


def table(result):
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout), dialect="excel-tab"))


def on_a_terminal(*args):
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm", "COLUMNS": "160"}
    with subprocess.Popen([sys.executable, "-m", "webmine", *map(str, args)], stdout=theirs, env=env) as process:
        os.close(theirs)
        output = b""
        with suppress(OSError):  # Linux ends a terminal with an error.
            while chunk := os.read(ours, 4096):
                output += chunk
    os.close(ours)
    assert process.returncode == 0
    return re.sub(r"\x1b\[[0-9;]*m", "", output.decode())


def test_alternations_come_from_both_sides_by_relation(cli, path):
    rows = table(cli("show", path, "Coffees"))
    assert list(rows[0])[:5] == ["phrase", "alternative", "relation", "score", "status"]
    assert [(row["alternative"], row["relation"], row["status"]) for row in rows] == [
        ("Java", "equivalent", "verified"),
        ("drinks", "broader", "verified"),
        ("espresso", "narrower", "verified"),
        ("tea", "sibling", "verified"),
        ("cocoa", "sibling", "inferred"),
    ]
    espresso = rows[2]
    assert espresso["hits"] == "espresso is a type of coffee = 3; coffee and espresso = 1"
    assert espresso["no_hits"] == "such as"
    assert (espresso["quote"], espresso["url"]) == ("Espresso is a type of coffee.", "https://example.org/b")


def test_limit_and_unconfirmed(path):
    profile = webmine.show(path, "coffee", limit=1)
    assert profile.omitted == {"sibling": 1, "unconfirmed": 1}
    assert profile.occurrences == 95
    assert profile.contexts == [("a cup of", "", 10), ("", "is brewed", 4)]
    assert webmine.show(path, "coffee", unconfirmed=True).findings[-1].alternative == "mud"


@pytest.mark.parametrize(
    ("pair", "hits"), [(("espresso", "coffee"), ("3", "0")), (("coffees", "espresso"), ("0", "3"))]
)
def test_a_pair_has_every_template_and_every_quote(cli, path, pair, hits):
    rows = table(cli("show", path, *pair))
    templates = {row["label"]: (row["hits"], row["hits_swapped"]) for row in rows if row["kind"] == "template"}
    assert templates == {
        "X is a type of Y": hits,
        "X and Y": ("0", "1") if pair[0] == "espresso" else ("1", "0"),
        "Ys such as X": ("0", "0"),
        "X ( or Y )": ("0", "0"),
    }
    assert [row["title"] for row in rows if row["kind"] == "quote"] == ["Brewing", "Menu"]


def test_decisions_rule_what_is_shown(path):
    with Session(path) as session:
        decide(session, [Review("tea", "coffee", "reject"), Review("coffee", "espresso", "accept", "sibling")])
    found = {finding.alternative: finding for finding in webmine.show(path, "coffee").findings}
    assert "tea" not in found
    assert (found["espresso"].relation, len(found["espresso"].quotes)) == ("sibling", 2)
    assert webmine.show(path, "coffee", "tea").findings[0].decision == "rejected"


def test_senses_classes_and_the_taxonomy_are_shown(cli, path):
    small_session.add_meaning(path)
    senses = {row["alternative"]: row["sense"] for row in table(cli("show", path, "java"))}
    assert senses == {"coffee": "1", "island": "2", "Bali": "2"}
    java = cli("show", path, "java", "--text").stdout
    assert all(text in java for text in ("2. island, Bali", "1. drink > Java", "2. island > Java"))
    assert "drink: coffee, tea" in cli("show", path, "tea", "--text").stdout


def test_frames_and_word_forms_are_shown(cli, path):
    small_session.add_syntax(path)
    (rule,) = table(cli("show", path, "X brewed Y"))
    assert (rule["phrase"], rule["alternative"]) == ("X brews Y", "Y is made by X")
    assert rule["alternative_quote"] == "Tea is made by the café."
    frame, tea = (cli("show", path, typed, "--text").stdout for typed in ("X brews Y", "tea"))
    assert all(text in frame for text in ("Y is made by X", "“The café brews tea.” — Menu", "Y: DRINK"))
    assert all(text in tea for text in ("teas  (inflection -s", "X brews Y  (3× as Y)"))
    assert "Near matches: X brews Y" in cli("show", path, "X brews up Y").stderr


def test_the_taxonomy_follows_decisions_made_since_it_was_built(path):
    small_session.add_meaning(path)
    assert webmine.show(path, "coffee").taxonomy[1].edges == [("drink", "coffee")]
    with Session(path) as session:
        decide(session, [Review("coffee", "drink", "reject"), Review("coffee", "mud", "accept", "broader")])
    assert webmine.show(path, "coffee").taxonomy[1].edges == [("mud", "coffee")]


def test_the_terminal_has_hits_zeros_quotes_and_sources(path):
    output = on_a_terminal("show", path, "espresso")
    for text in (
        "BROADER",
        "3× espresso is a type of coffee",
        "0× such as",
        "coffee.” — Brewing, https://example.org/b",
    ):
        assert text in output
    assert "0× for equivalent: X (or Y)" in on_a_terminal("show", path, "espresso", "coffee")


@pytest.mark.parametrize("args", [["mud"], ["mud", "<b>"]])
def test_corpus_text_cannot_steer_the_terminal(path, args):
    output = on_a_terminal("show", path, *args)
    assert "[bold]:cat:" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["cofee"], "'cofee' is not in run.db. Near matches: coffee."),
        (["zebra"], "Crawl from it"),
        (["tea", "mud"], "webmine verify"),
        ([" "], "no tokens"),
    ],
)
def test_what_cannot_be_shown_is_an_error(cli, path, args, message):
    result = cli("show", path, *args)
    assert result.exit_code == 1
    assert message in result.stderr


@pytest.mark.parametrize(
    ("typed", "matches"),
    [
        ("cof", ["coffee", "coffin", "coffee bean"]),  # Phrases with a relation come first.
        ("esrpesso", ["espresso"]),
        ("cafe\u0301", ["café"]),
        ("green tea", ["tea"]),
        ("%", []),
    ],
)
def test_near_matches(path, typed, matches):
    with Session(path) as session:
        assert near_matches(session, typed, 5) == matches


def test_show_loads_no_heavy_library(path):
    command = [sys.executable, "-X", "importtime", "-m", "webmine", "show", path, "coffee"]
    loaded = set(re.findall(r"\| +(\w+)", subprocess.run(command, capture_output=True, text=True, check=True).stderr))
    assert "sqlite_utils" in loaded
    assert not loaded & {"numba", "scipy", "aiohttp", "networkx"}


def test_a_template_reads_in_its_first_wording():
    assert wording("Ys [,] such as|like X(s) , Z(s)", "Y-fronts", "garment") == "garment(s) such as Y-fronts, …"


def test_the_longer_phrase_is_marked_whole():
    assert highlight("Green tea is a tea, not a steak.", ["tea"], ["green tea"]) == [
        ("Green tea", "alternative"),
        (" is a ", ""),
        ("tea", "phrase"),
        (", not a steak.", ""),
    ]


@given(st.lists(st.one_of(st.text(max_size=60), st.sampled_from([" tea ", " Green tea "]))).map("".join))
def test_marking_loses_no_text_and_cropping_no_mark(text):
    pieces = highlight(text, ["tea"], ["green tea"])
    assert "".join(piece for piece, _ in pieces) == text
    assert [piece for piece in cropped(pieces, 10) if piece[1]] == [piece for piece in pieces if piece[1]]


def test_a_pipe_gets_utf8_in_any_locale(path):
    command = [sys.executable, "-m", "webmine", "show", path, "café", "--text"]
    assert "café" in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"}).decode()
