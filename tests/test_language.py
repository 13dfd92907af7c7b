import pytest
from hypothesis import given
from hypothesis import strategies as st

from webmine import WebmineError
from webmine.language import load_language

ENGLISH = load_language()
OWN = '[[templates]]\npattern = "X, that famous Y"\nrelation = "broader"\n'


def template(pattern):
    return next(template for template in ENGLISH.templates if template.pattern == pattern)


def load(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "own.toml"
    path.write_bytes(text.encode(encoding))
    return load_language([path])


@pytest.mark.parametrize(
    ("pattern", "x", "y", "query"),
    [
        ("X is|was a(n) Y", "oboe", "instrument", "oboe is an instrument"),
        ("X is|was a(n) Y", "metre", "unit", "metre is a unit"),
        ("X is|was a(n) Y", "noon", "hour", "noon is an hour"),
        ("Xs are|were Ys", "field mouse", "bird of prey", "field mice are birds of prey"),
        ("Xs and Ys are both", "cherry", "peach", "cherries and peaches are both"),
        ("Xs are|were Ys", "sheep", "x-ray", "sheep are x-rays"),
    ],
)
def test_filling_supplies_articles_and_plurals(pattern, x, y, query):
    assert ENGLISH.filled(template(pattern), x, y)[0] == query


def test_a_list_takes_a_third_member():
    queries = ENGLISH.filled(template("a(n) X or a(n) Y or a(n) Z"), "oboe", "flute", "organ")
    assert queries == ["an oboe or a flute or an organ"]


@pytest.mark.parametrize(
    ("phrase", "form", "inflected"),
    [
        ("take part in", "past", "took part in"),
        ("take part in", "participle", "taken part in"),
        ("stop", "gerund", "stopping"),
        ("carry out", "participle", "carried out"),
        ("tie", "gerund", "tying"),
    ],
)
def test_a_verb_is_inflected_on_its_first_word(phrase, form, inflected):
    assert ENGLISH.inflect(phrase, form, verb=True) == inflected


@given(st.text("abcdehilmnorstuy", min_size=3, max_size=9))
def test_every_form_is_traced_to_its_base(word):
    forms = list(ENGLISH.inflection.forms(word))
    analyses = ENGLISH.inflection.analyses([word, *(inflected for _, inflected in forms)])
    assert all((form, word) in analyses[inflected] for form, inflected in forms)


@pytest.mark.parametrize("text", [OWN, "\ufeff" + OWN, OWN.replace("\n", "\r\n"), OWN.replace("broader", "Broader")])
def test_own_templates_join_the_built_in_ones(tmp_path, text):
    *built_in, own = load(tmp_path, text).templates
    assert built_in == ENGLISH.templates
    assert (own.relation, own.family, own.slots) == ("broader", "such as", ["X", "Y"])


def test_a_file_with_function_words_is_a_language_of_its_own(tmp_path):
    german = load(tmp_path, OWN.replace("X, that famous Y", "Y wie X") + '[words]\ndefinite = "Der die das"')
    assert [template.pattern for template in german.templates] == ["Y wie X"]
    assert german.is_function_word("der")
    assert not german.is_function_word("the")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OWN.replace("famous Y", "famous X"), "lacks the slot Y"),
        (OWN.replace("X, that", "Y, that"), "lacks the slot X"),
        (OWN.replace("X, that famous Y", "X Y"), "between its slots"),
        (OWN.replace("X, that famous Y", "X and Y and X"), "names a slot twice"),
        (OWN.replace("X, that famous Y", "X [,] Y"), "between its slots"),
        (OWN.replace("famous", "a|b " * 12), "wordings"),
        (OWN.replace("broader", "wider"), "one of: broader"),
        (OWN + 'family = "alias"', "must be one of"),
        (OWN + "weight = 3", "unknown key `weight`"),
        (OWN.replace("templates", "template"), "unknown key `template`"),
        (OWN + "[words]\narticle = 'le'", "unknown key `article`"),
        (OWN + "[inflection]\nplural = [['(', 's']]", "malformed"),
        ("pattern = X", "line 1"),
        ("", "no templates"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, text, cause):
    with pytest.raises(WebmineError, match=r"own\.toml") as refusal:
        load(tmp_path, text)
    assert cause in str(refusal.value)


def test_another_encoding_is_named(tmp_path):
    with pytest.raises(WebmineError, match="UTF-8"):
        load(tmp_path, OWN, "utf-16")
