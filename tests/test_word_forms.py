import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_text import CONTRASTS, SPACINGS, SPELLINGS, STRANGERS

import webmine
from webmine.session import Session
from webmine.session.lookup import resolve
from webmine.session.word_forms import word_forms_of
from webmine.structure.forms.letters import difference, inner_letters, one_slip_apart, without_accents
from webmine.structure.forms.spellings import spacing_rule, spelling_rule


@pytest.fixture(scope="module")
def variants(made_up):
    return {frozenset(map(str.lower, row[:2])): row for row in webmine.export(made_up, relations=["variant"])}


def rows(session, query):
    with sqlite3.connect(session) as connection:
        return connection.execute(query).fetchall()


@pytest.mark.parametrize("pair", [*SPELLINGS, *SPACINGS, ("tec", "tidal energy council")])
def test_a_variant_is_verified_and_quoted_under_its_rule(made_up, variants, pair):
    assert variants[frozenset(pair)].status == "verified"
    (finding,) = webmine.show(made_up, *pair).findings
    quoted = " ".join(quote.text.lower() for quote in finding.quotes if quote.kind == "rule")
    assert all(phrase in quoted for phrase in pair)


@pytest.mark.parametrize("pair", [*CONTRASTS, *STRANGERS, ("qrx", "harvest mouse")])
def test_words_that_only_look_alike_are_not_variants(variants, pair):
    assert frozenset(pair) not in variants


def test_rules_come_from_the_text_with_their_support(made_up):
    assert rows(made_up, "SELECT rule, support, pairs FROM word_rules WHERE kind = 'spelling'") == [("-our/-or", 5, 6)]
    ((support,),) = rows(made_up, "SELECT support FROM word_rules WHERE kind = 'inflection' AND rule = '-s'")
    assert support > 140


def test_every_verified_variant_has_a_rule(made_up):
    verified = rows(
        made_up, "SELECT phrase, alternative FROM verdicts WHERE (relation, status) = ('variant', 'verified')"
    )
    assert set(verified) == set(rows(made_up, "SELECT phrase, alternative FROM support WHERE kind = 'rule'"))


def test_inflections_are_all_listed_but_few_are_exported(made_up, variants):
    inflections = rows(made_up, "SELECT phrase, form FROM word_forms WHERE kind = 'inflection'")
    assert ("lantern", "lanterns") in inflections
    assert 0 < sum(frozenset(pair) in variants for pair in inflections) <= 3


def test_a_phrase_has_its_forms_from_either_side(made_up):
    with Session(made_up) as session:
        for typed, other in SPELLINGS[0], SPELLINGS[0][::-1]:
            (form,) = word_forms_of(session, resolve(session, typed))
            assert form[:4] == (other, "spelling", "-our/-or", 5)
            assert other in form.quote.text.split()


def test_verify_applies_the_stored_rules(made_up_copy):
    found = webmine.verify(made_up_copy, [("color", "colour"), STRANGERS[0]])
    assert [(v.relation, v.status) == ("variant", "verified") for v in found] == [True, False]
    assert sum(found[0][5:12]) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("first", "second", "rule"),
    [("color", "colour", "-our/-or"), ("oedema", "edema", "oe-/e-"), ("centre", "center", "-ter/-tre")],
)
def test_a_spelling_rule_has_one_name_in_either_order(first, second, rule):
    assert spelling_rule(first, second) == spelling_rule(second, first) == rule


def test_spacing_rules():
    pairs = ("x-ray", "x ray"), ("email", "e-mail"), ("airbag", "air bag"), ("café", "cafe")
    assert [spacing_rule(*pair) for pair in pairs] == ["hyphen/space", "hyphen/closed", "space/closed", "accent/none"]
    assert without_accents("naïve йод") == "naive йод"


@pytest.mark.parametrize(
    ("short", "long", "inner"),
    [("mph", "miles per hour", 0), ("dna", "deoxyribonucleic acid", 1), ("fbi", "federal bureau of investigation", 0),
     ("ac", "average cost curve", None), ("mit", "institute of technology", None)],
)  # fmt: skip
def test_an_abbreviation_must_cover_every_content_word(short, long, inner):
    words = long.split()
    assert inner_letters(short, words, [word in ("per", "of") for word in words]) == inner


@given(st.text("abc", min_size=1, max_size=6), st.text("abc", min_size=1, max_size=6))
def test_a_difference_turns_one_spelling_into_the_other(first, second):
    old, new = difference(first, second)
    padded = f" {first} "
    changed = {padded[:at] + new + padded[at + len(old) :] for at in range(len(padded)) if padded.startswith(old, at)}
    assert f" {second} " in changed


@given(st.sets(st.text("aé", min_size=2, max_size=6), max_size=12))
def test_slips_are_those_that_a_plain_search_finds(words):
    def slips(word):
        for at, letter in enumerate(word if len(word) >= 3 else ""):
            head, tail = word[:at], word[at + 1 :]
            yield from (head + tail, head + "a" + tail, head + "é" + tail, head + tail[:1] + letter + tail[1:])
        yield word[:-2] if len(word) >= 5 else word

    plain = {tuple(sorted((word, slip))) for word in words for slip in slips(word) if slip in words and slip != word}
    assert one_slip_apart([*words], 3) == sorted(plain)
