"""An index answers as a scan of its text would."""

import asyncio
import pickle
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kernels import either_way  # noqa: F401

from webmine.corpus import Index, build_index, shard_building
from webmine.corpus.sorting import DEPTH, sort_suffixes
from webmine.corpus.spelling import WINDOW
from webmine.errors import WebmineError
from webmine.records import Document, Snippet
from webmine.sources import open_source
from webmine.text import join_tokens, sentences, token_spans, tokenize

pytestmark = pytest.mark.usefixtures("either_way")

STORED = Path(__file__).parent.parent / "fixtures" / "format_1" / "index"
PIECES = ["tin", "Tin", " ", " ", " ", ". ", ", ", "\n", "é", "e\u0301", "'s", "中", "7", "extraordinarily", "\u00ad"]
texts = st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


def scan_counts(texts, longest):
    counts = Counter()
    for text in texts:
        for tokens in map(tokenize, sentences(text)):
            for length in range(1, longest + 1):
                counts.update(tuple(tokens[at : at + length]) for at in range(len(tokens) - length + 1))
    return counts


@given(st.lists(texts, max_size=6), st.sampled_from([30, 10_000]))
def test_counts_and_quotes_on_random_unicode(tmp_path_factory, texts, shard_bytes):
    texts = [text.replace("\0", " ") for text in [*texts, "tin"]]
    documents = [Document(text, f"title {at}", f"url {at}") for at, text in enumerate(texts)]
    index = build_index(documents, tmp_path_factory.mktemp("index"), shard_bytes=shard_bytes)
    expected = scan_counts(texts, 4)
    running = [token for text in texts for token, _, _ in token_spans(text)]  # runs over sentences and documents
    phrases = [join_tokens(running[at : at + n]) for n in range(1, 5) for at in range(len(running))] + ["absent tin"]
    assert index.count(phrases).tolist() == [expected[tuple(tokenize(phrase))] for phrase in phrases]
    quotes = [Snippet(sentence, title, url) for text, title, url in documents for sentence in sentences(text)]
    assert index.quotes(range(len(quotes))[::-1]) == quotes[::-1]


@pytest.mark.parametrize(("words", "length"), [("a", 60), ("ab", 40), ("aaaaaaaaab", 30), ("abcdefghijkl", 9)])
def test_counts_in_repetitive_text(tmp_path, words, length):
    pick = random.Random(0)
    lines = [" ".join(pick.choices(words, k=pick.randint(1, length))) for _ in range(200)] * 2
    index = build_index([Document("\n".join(lines))], tmp_path / "index", shard_bytes=9_000)
    expected = scan_counts(lines, DEPTH + 4)
    asked = pick.sample(sorted(expected), min(len(expected), 300))
    asked += [(*phrase[:-1], pick.choice(words)) for phrase in asked]
    assert index.count([" ".join(phrase) for phrase in asked]).tolist() == [expected[phrase] for phrase in asked]
    long = [" ".join(phrase) for phrase in asked[:40]]
    for phrase, (count, snippets) in zip(long, index.search(long, 3), strict=True):
        assert len(snippets) == min(count, 3)
        assert all(phrase in snippet.text for snippet in snippets)


def test_sorting_when_two_words_do_not_fit_in_a_key(monkeypatch):
    monkeypatch.setattr("webmine.corpus.sorting._KEY_BITS", 12)
    words = np.random.default_rng(0).choice([0, 1, 2, 2, 2, 2, 2], 2000).astype(np.int32)
    words[-1] = 0
    starts = [0, 0, (words == 1).sum(), (words > 0).sum()]

    def key(at):
        return words[at : at + DEPTH].tolist()[: words[at:].argmin()]

    order = sort_suffixes(words, np.array(starts, np.int32))
    assert [key(at) for at in order] == sorted(key(at) for at in np.flatnonzero(words))


def test_snippets_keep_case_spacing_and_source(tmp_path):
    document = Document("First one.  The  CAFÉ’s\ttin-roof (old)!\nLast", "Two\nlines", "https://example.org/a")
    index = build_index([Document("Other text."), document], tmp_path / "index")
    snippet = Snippet("The  CAFÉ’s\ttin-roof (old)!", "Two lines", "https://example.org/a")
    assert index.search(["cafe\u0301's TIN", "one. the", "old"], 5) == [(1, [snippet]), (0, []), (1, [snippet])]
    assert index.search(["old"], 0) == [(1, [])]
    assert index.search([], 5) == [] == index.quotes([]) == index.count([]).tolist()


def test_snippets_are_spread_evenly_and_reproducibly(tmp_path):
    documents = [Document(f"Tin number {number}.", str(number // 100)) for number in range(1000)]
    first, second = (build_index(documents, tmp_path / name, shard_bytes=6_000) for name in "ab")
    [(count, snippets)] = first.search(["tin"], 50)
    assert count == 1000 and len(set(snippets)) == 50 and len(first.shards) > 1
    assert all(4 <= taken <= 6 for taken in Counter(snippet.title for snippet in snippets).values())
    assert second.search(["tin"], 50) == [(count, snippets)] and second.fingerprint == first.fingerprint


def test_a_huge_sentence_gives_a_window(tmp_path):
    index = build_index([Document("la " * 3000 + "needle" + " do" * 3000)], tmp_path / "index")
    assert index.search(["needle"], 1)[0].snippets[0].text == "la " * WINDOW + "needle" + " do" * WINDOW


def test_shards_read_in_one_vocabulary_after_pickling(tmp_path, monkeypatch):
    monkeypatch.setattr(shard_building, "MAX_TOKENS", 2)
    monkeypatch.setattr("webmine.corpus.batches._CHUNK_CHARACTERS", 1)
    index = build_index([Document("Tin melts."), Document("Lead melts, TIN too")], tmp_path / "index")
    read = [pickle.loads(pickle.dumps(shard)).read() for shard in index.shards]
    words = [[index.words[word] for word in ids] for ids, _ in read]
    assert words == [["tin", "melts", ".", ""], ["lead", "melts", ",", "tin", "too", ""]]
    assert read[1][1].tolist() == [5, 0, 4, 3, 0, 0]
    assert index.word_counts[index.words.index("tin")] == 2
    assert (index.tokens, index.sentences, index.documents) == (8, 2, 2)


def test_many_phrases_keep_their_order(monkeypatch):
    monkeypatch.setattr("webmine.corpus.index._PHRASES_A_THREAD", range(1, 7))
    assert Index(STORED).count(["tin", "zinc", "such as"] * 10).tolist() == [3, 0, 2] * 10


@pytest.mark.parametrize(("phrase", "cause"), [(" ", "no tokens"), ("tin " * 600, "longer than")])
def test_bad_phrases_are_refused(phrase, cause):
    with pytest.raises(WebmineError, match=cause):
        Index(STORED).count(["tin", phrase])


def test_format_1_still_opens():
    """Its hashes were computed by another process: interpreted and compiled kernels must both agree with them."""
    index = Index(STORED)
    assert index.count(["metals such as tin", "ELECTROMAGNETICALLY", "café’s", "tin lead"]).tolist() == [1, 1, 1, 0]
    assert index.count(index.words[1:]).tolist() == index.word_counts[1:].tolist()
    snippet = Snippet("The café’s drinks, such as espresso, come in tin cups.", "Drinks", "https://example.org/drinks")
    assert index.search(["espresso"], 5) == [(1, [snippet])]
    assert len(index.shards) == 2


def test_an_index_is_a_source():
    source = open_source(STORED)
    assert [answer[:2] for answer in asyncio.run(source.count(["tin", "zinc"]))] == [("exact", 3), ("exact", 0)]
    [answer] = asyncio.run(source.search(["tin"], 2))
    assert (answer.count, len(answer.snippets)) == (3, 2)
    assert open_source(source.name).fingerprint == source.fingerprint
