import re
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import webmine
from webmine.bundled import bundled
from webmine.session import Session
from webmine.session.evidence import load_evidence
from webmine.session.lookup import resolve
from webmine.structure.brackets.leaves import WordReader
from webmine.structure.brackets.trees import MAX_LEAVES, tree_of

TOKENS = "the a cat Anna wrote painted was that and , ; . ( ) \" - of in to not 's 3.5 f(x) could n't 猫 \u200b"


@pytest.fixture(scope="module")
def read(made_up):
    with Session(made_up) as session:
        evidence = load_evidence(session)
    return WordReader(evidence.vocabulary, evidence.language)


@pytest.mark.parametrize(
    ("sentence", "tree"),
    [
        ("the cat wrote", "(X (X the cat) wrote)"),
        ("Anna wrote a tale of the sea", "(X Anna (X wrote (X (X a tale) (X of (X the sea)))))"),
        ("In the end , we painted it .", "(X (X In (X the end)) , we (X painted it) .)"),
        ("The man who wrote it was here", "(X (X (X The man) (X who (X wrote it))) (X was here))"),
        ("a cup ( of tea )", "(X (X a cup) (X -LRB- (X of tea) -RRB-))"),
        ("we wrote it , and they painted it", "(X (X we (X wrote it)) , and (X they (X painted it)))"),
        ("Hello", "(X Hello)"),
    ],
)
def test_trees(read, sentence, tree):
    assert tree_of(sentence, read, tokenized=True).text == tree


def test_an_unknown_word_takes_after_those_with_its_ending(read):
    assert tree_of("the cat glinted the sea", read, tokenized=True).text == "(X (X the cat) (X glinted (X the sea)))"


def test_raw_text_keeps_its_case_and_its_numbers(read):
    leaves = tree_of("Anna's U.S. tour (1,000.5 km) didn't end.", read, tokenized=False).leaves
    assert leaves == ["Anna", "'s", "U.S.", "tour", "(", "1,000.5", "km", ")", "didn", "'t", "end", "."]


@given(st.lists(st.sampled_from(TOKENS.split()), min_size=1, max_size=30))
def test_any_tokens_give_a_tree_with_exactly_those_leaves(read, tokens):
    tree = tree_of(" ".join(tokens), read, tokenized=True)
    escaped = [token.replace("(", "-LRB-").replace(")", "-RRB-") for token in tokens]
    assert re.sub(r"\(X |\)", "", tree.text).split() == escaped
    assert tree.spans[0] == (0, len(tokens))
    assert not any(a < c < b < d for (a, b), (c, d) in combinations(tree.spans, 2))
    assert len(tree.strengths) == len(tokens) - 1
    assert all(0 <= strength <= 1 for strength in tree.strengths)


@given(st.text(max_size=40), st.booleans())
def test_any_text_gives_balanced_brackets(read, text, tokenized):
    tree = tree_of(text, read, tokenized=tokenized)
    assert tree.text.count("(") == tree.text.count(")") == len(tree.spans)


def test_deep_nesting_at_the_limit(read):
    assert len(tree_of("( " * (MAX_LEAVES // 2) + ") " * (MAX_LEAVES // 2), read, tokenized=True).leaves) == MAX_LEAVES


def test_a_line_in_gives_a_line_out_and_a_long_one_is_refused(cli, made_up):
    lines = ["the cat wrote", "", "word " * (MAX_LEAVES + 1), "x" * 30_000, "  ", "the end"]
    result = cli("bracket", made_up, input="\r\n".join(lines))
    assert result.stdout.split("\n") == ["(X (X the cat) wrote)", "", "", "", "", "(X the end)", ""]
    assert "line 3: longer than 1,000 tokens" in result.stderr
    assert "line 4: longer than 20,000 characters" in result.stderr
    assert result.exit_code == 1


def test_the_subject_ends_at_the_strongest_boundary(cli, made_up, tmp_path):
    (tmp_path / "in.txt").write_text("the cat wrote a tale\n", encoding="utf-8-sig")
    tree, numbers = cli("bracket", made_up, tmp_path / "in.txt", "--strengths").stdout.split("\t")
    strengths = [float(number) for number in numbers.split()]
    assert (tree, len(strengths), strengths.index(max(strengths))) == ("(X (X the cat) (X wrote (X a tale)))", 4, 1)


def test_saved_trees_can_be_exported(cli, made_up_copy):
    webmine.bracket(made_up_copy, "the cat wrote\n\nthe cat wrote", save=True)
    rows = cli("export", made_up_copy, "--table", "brackets").stdout.splitlines()
    assert [row.split("\t")[:2] for row in rows] == [["sentence", "tree"], ["the cat wrote", "(X (X the cat) wrote)"]]


def test_a_phrase_shows_its_constituents(cli, tmp_path):
    webmine.mine(tmp_path / "run.db", source=bundled("fixtures/demo") / "articles")
    rows = [
        row.split("\t") for row in cli("export", tmp_path / "run.db", "--table", "phrase_brackets").stdout.splitlines()
    ]
    with Session(tmp_path / "run.db") as session:
        phrase, tree, _ = next(row for row in rows[1:] if resolve(session, row[0]))
    assert tree == webmine.bracket(tmp_path / "run.db", tree.replace("(X ", "").replace(")", ""))[0].text
    assert tree.count("(X") > 1
    assert tree in cli("show", tmp_path / "run.db", phrase, "--text").stdout


def test_a_session_without_evidence_is_refused(cli, tmp_path):
    Session(tmp_path / "blank.db", create=True).close()
    assert "holds no evidence yet" in cli("bracket", tmp_path / "blank.db", input="a cat").stderr
