import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from kernels import either_way  # noqa: F401

from webmine.errors import WebmineError
from webmine.text import find_phrase, join_tokens, phrase_key, sentences, token_spans, tokenize
from webmine.text.lexicon import Lexicon, packed
from webmine.text.passages import CAPITAL, GLUED, UPPER, Passages

pytestmark = pytest.mark.usefixtures("either_way")

TRICKY = [
    *"aAsStéßİǅŉ12.,!?'’‘\"”()-$ \n\t\0中。ʼ≠",
    "\u0301",
    "\u0345",
    "\u00ad",
    "\u200b",
    "\ufe0f",
    "ll",
    "Mr",
    "The",
]
texts = st.text() | st.lists(st.sampled_from(TRICKY), max_size=14).map("".join)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("X-rays, and/or MRI", "x - rays , and / or mri"),
        ("Don’t touch Parkinson's o'clock", "don 't touch parkinson 's o 'clock"),
        ("'s disease, 'salt' and the dogs' bowls", "'s disease , ' salt ' and the dogs ' bowls"),
        ("3.5 of 1,000, or 7. B12", "3.5 of 1,000 , or 7 . b12"),
        ("CAFÉ cafe\u0301 Straße ﬁsh", "café café strasse fish"),
        ("\ufeffco\u00adop\u200berate \u200b now", "cooperate now"),
        ("“tea”\u00a0non\u2011stop", '" tea " non - stop'),
        ("中文 Привет नमस्ते", "中 文 привет नमस्ते"),
        ("a\0b\ud800", "a b ?"),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens.split()


@pytest.mark.parametrize(
    "expected",
    [
        ["I like tea.", "Is it hot?", "Yes!", "42 cups."],
        ["Mr. Vale met J. R. Holt at St. Ives vs. Leeds."],
        ["Metals, e.g. Tin or i.e. The Alloy, melt in the U.S. Mint."],
        ["It has vitamin C.", "The rest is water."],
        ["“Is it?” she asked.", "“It is.”", "(Quite so.)", "Then rain."],
        ["It costs 3.5 coins, etc. and more at example.Org today."],
        ["Wait . . .", "Now."],
        ["天黑了。", "「走吧！」", "好"],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_line_break_always_ends_a_sentence():
    assert sentences("one\r\n\r\n  two Mr.\u2028three \n") == ["one", "two Mr.", "three"]


@pytest.mark.parametrize(
    "key", ["x-ray", "parkinson's disease", "and/or", "such as a, b", "tin (or lead)", "e.g. u.s. law", "$5", "中文"]
)
def test_keys_are_spaced_as_people_write(key):
    assert phrase_key(key.upper()) == key
    assert join_tokens(tokenize(key)) == key


@pytest.mark.parametrize(("phrase", "cause"), [("", "no tokens"), (" \u200b\n", "no tokens"), ("a " * 1001, "longer")])
def test_bad_phrases(phrase, cause):
    with pytest.raises(WebmineError, match=cause):
        phrase_key(phrase)


def test_find_phrase():
    text = "Café au lait. Is a drink, such as CAFÉ, hot?"
    assert text[slice(*find_phrase(text, "such as cafe\u0301"))] == "such as CAFÉ"
    assert find_phrase(text, "drink such as") is None
    assert text[slice(*find_phrase(text, "drink such as", punctuation=False))] == "drink, such as"
    assert find_phrase(text, "lait is", punctuation=False) is None
    assert find_phrase(text, ",", punctuation=False) is None


@settings(max_examples=400)
@given(texts)
@example("a'b 's'll")
def test_a_key_has_its_phrase_s_tokens(text):
    if tokens := tokenize(text):
        assert tokenize(phrase_key(text)) == tokens


@settings(max_examples=200)
@given(texts)
def test_composed_and_decomposed_text_match(text):
    assert tokenize(unicodedata.normalize("NFD", text)) == tokenize(unicodedata.normalize("NFC", text))


@given(texts)
def test_spans_point_at_their_tokens(text):
    for token, start, end in token_spans(text):
        assert "".join(tokenize(text[start:end])) == token


@given(st.lists(texts, max_size=4))
def test_passages_agree_with_the_tokeniser(texts):
    passages, origin = Passages.from_texts(texts)
    assert [passages.words[word] for word in passages.ids if word] == [t for text in texts for t in tokenize(text)]
    assert origin.tolist() == [at for at, text in enumerate(texts) for _ in sentences(text)]


def test_passages_keep_case_and_spacing_in_flags():
    passages, _ = Passages.from_texts(["Tin, TIN\u00a0tin"])
    assert passages.ids.tolist() == [1, 2, 1, 1, 0]
    assert passages.flags.tolist() == [CAPITAL | GLUED, GLUED, CAPITAL | UPPER, 0, 0]


def test_a_lexicon_grows_and_tells_similar_strings_apart():
    strings = [f"{'x' * (number % 23)}{number}" for number in range(9000)]
    lexicon = Lexicon()
    assert np.array_equal(lexicon.add(*packed(strings * 2)), np.tile(np.arange(1, 9001), 2))
    assert lexicon.strings() == ["", *strings]
    assert lexicon.find(*packed([strings[22], strings[22][:-1] + "y", ""])).tolist() == [23, -1, 0]


def test_short_texts_need_no_numba():
    code = "import sys, webmine.text as t; t.sentences('Él vino. Sí.'); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
