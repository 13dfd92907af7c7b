"""Seed lists, pair lists and tables, as people save them."""

import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webmine import WebmineError
from webmine.readers import read_pairs, read_phrases, read_table
from webmine.readers.formulas import guard, unguard

PAIRS = [("corn syrup", "honey"), ("café", "bistro")]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="list.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "content",
    [
        "corn syrup\thoney\ncafé\tbistro",
        "\ufeffcorn syrup, honey\r\n\r\n café ,bistro\r\n,\r\n",
        '"corn syrup";"honey"\r"café";"bistro"\r',
        "word1\tword2\tlabel\ncorn syrup\thoney\tTrue\ncafé\tbistro\tFalse\n",
        "Pairs to check,,\n,,\nID,Phrase 1,Phrase 2\n1,corn syrup,honey\n2,café,bistro\n",
        "alternative|phrase\nhoney|corn syrup\nbistro|café\n",
        "ours,theirs,rating\ncorn syrup,honey,1.5\ncafé,bistro,4\n",
        "left\tright\trelation\ncorn syrup\thoney\tsibling\ncafé\tbistro\tequivalent\n",
        "corn syrup\thoney\t0.5\ncafé\tbistro\t1\n",
        "corn syrup\thoney\tsibling\ncafé\tbistro\tequivalent\n",
        "# from the glossary, 2nd edition\ncorn syrup\thoney\n# more\ncafé\tbistro\n",
        "# food, drink\ncorn syrup,honey\ncafé,bistro\n",
        "sep=;\ncorn syrup;honey\ncafé\0;bistro\n",
        "My pairs\n\ncorn syrup,honey\ncafé,bistro\n",
        "[NN] ||| corn syrup ||| honey ||| A=1 ||| 0-0 ||| Exclusion\n[NN] ||| café ||| bistro ||| A=1 ||| ||| X\n",
        gzip.compress("corn syrup ||| honey ||| 0.5\ncafé ||| bistro ||| 0.5\n".encode()),
        '{"phrase": "corn syrup", "alternative": "honey"}\n{"phrase": "café", "alternative": "bistro"}\n',
    ],
)
def test_pair_lists(saved, content):
    assert read_pairs(saved(content)) == PAIRS


@pytest.mark.parametrize(
    "first", [("left", "right"), ("source", "target"), ("word", "term"), ("a", "b"), ("#", "hash")]
)
def test_a_first_pair_is_not_taken_for_a_header(saved, first):
    assert read_pairs(saved("\t".join(first) + "\nhot\tcold\n")) == [first, ("hot", "cold")]


def test_a_later_pair_is_not_taken_for_a_header(saved):
    pairs = [("hot", "cold"), ("hyponym", "hypernym"), ("word", "synonym"), ("up", "down")]
    assert read_pairs(saved("".join(f"{a}\t{b}\n" for a, b in pairs))) == pairs


def test_unquoted_tsv_keeps_its_quotes_commas_and_repeats(saved):
    pairs = [('" yes', "no , sir"), ("a , b", 'c "'), ('" so "', "thus"), ("a , b", 'c "')]
    assert read_pairs(saved("phrase1\tphrase2\n" + "".join(f"{a}\t{b}\n" for a, b in pairs))) == pairs


cells = st.text("ab ,;\t\"'é", min_size=1).map(str.strip).filter(lambda cell: cell and "\t" not in cell)


@given(st.lists(st.tuples(cells, cells), max_size=5), st.sampled_from(",;\t"), st.booleans())
def test_whatever_a_csv_writer_wrote_is_read_back(tmp_path_factory, pairs, separator, quote_all):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, quoting=int(quote_all)).writerows([("phrase", "alternative"), *pairs])
    path = tmp_path_factory.getbasetemp() / "pairs.csv"
    path.write_bytes(out.getvalue().encode())
    assert read_pairs(path) == pairs


@pytest.mark.parametrize(
    "content, message",
    [
        ("hot\tcold\nwarm\n", "line 2: expected two phrases"),
        ("hot cold\nup down\n", "line 1: expected two phrases"),
        ("hot,cold\nbig,large,huge\n", "line 2: 3 cells where 2 are expected"),
        ("id,ours,theirs\n1,hot,cold\n", "Name them phrase and alternative"),
        ("word2,notes\nhot,cold\n", "Name them phrase and alternative"),
        ("1,hot,cold\n2,up,down\n", "Name them phrase and alternative"),
        ("hot\t" + "x" * 3000, "line 1: longer than 2,000 characters"),
        ("café\tbistro".encode("cp1252"), "--encoding"),
        (b"PK\x03\x04\x14\x00", "Save it as CSV"),
    ],
)
def test_a_bad_pair_list_names_its_fault(saved, content, message):
    with pytest.raises(WebmineError, match=message):
        read_pairs(saved(content))


@pytest.mark.parametrize(
    "name, content",
    [
        ("seeds.txt", "\ufeffword\r\n\r\n  yes, please \r\n"),
        ("seeds.csv", 'Seeds to try,\n\nNote,Seed\n,word\nnew,"yes, please"\n'),
        ("seeds.csv", "# saved today\nphrase\nword\nyes, please\n"),
        ("counts.txt", "phrase\tcount\nword\t3\nyes, please\t0\n"),
    ],
)
def test_phrase_lists(saved, name, content):
    assert read_phrases(saved(content, name)) == ["word", "yes, please"]


@pytest.mark.parametrize(
    "content", ['rye\nword\n"yes, please"\n', "rye\nword\nyes, please\n", "rye;\nword;\nyes, please;"]
)
def test_a_column_with_no_header(saved, content):
    assert read_phrases(saved(content, "seeds.csv")) == ["rye", "word", "yes, please"]


def test_tables_give_rows_with_their_lines(saved):
    path = saved("Review\n\nPhrase;Alternative;My note\nhot;cold\n\n'=1;'-ish;fine\n".encode("utf-16"))
    assert read_table(path, ["phrase"], encoding="utf-16") == [
        {"phrase": "hot", "alternative": "cold", "my_note": "", "#": "4"},
        {"phrase": "=1", "alternative": "-ish", "my_note": "fine", "#": "6"},
    ]
    with pytest.raises(WebmineError, match="no header row with the columns score"):
        read_table(path, ["score"], encoding="utf-16")


@given(st.text("a'=+-@＝,; "))
def test_guarding_a_cell_stops_formulas_and_loses_nothing(cell):
    assert unguard(guard(cell)) == cell
    assert not any(part.startswith(tuple("=+-@＝")) for part in guard(cell).replace(";", ",").split(","))


def test_a_header_that_lacks_half_the_pair_is_no_pair(tmp_path):
    (tmp_path / "a.csv").write_text("phrase,score\nrye,0.5\n")
    with pytest.raises(WebmineError, match="line 1: cannot tell which columns"):
        read_pairs(tmp_path / "a.csv")
