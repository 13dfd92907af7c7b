"""Windows: the words around a sample of each term's occurrences, and how the term is used in all of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from webmine.evidence import kinds as k
from webmine.evidence.boundaries import BOUNDARY
from webmine.evidence.loops import compiled, mix, step
from webmine.evidence.slots import Page
from webmine.evidence.vocabulary import GENITIVE, NUMBER, PLURAL, RARE

# Columns of a window: two tokens on each side as written, then the nearest content words on each side, as lemmas.
LEFT_2, LEFT_1, RIGHT_1, RIGHT_2, LEFT_CONTENT = range(5)
CONTENT_WORDS = 5
RIGHT_CONTENT = LEFT_CONTENT + CONTENT_WORDS
WIDTH = RIGHT_CONTENT + CONTENT_WORDS
CONTEXT_WORDS = 1 << 16  # only the commonest words are told apart in a window
WINDOWS_PER_TERM = 4_000
_REACH = 25  # tokens searched for content words

# Columns of a term's usage: the kind before it, the kind after it, then these.
SEEN, NAMED, PLURALS, INFLECTED, AS_VERB, CLOSED, BEFORE_GENITIVE = range(2 * k.KINDS, 2 * k.KINDS + 7)
USAGES = BEFORE_GENITIVE + 1


@dataclass
class Windows:
    """Rows grouped by term."""

    offsets: np.ndarray
    words: np.ndarray
    sentence: np.ndarray


def read_windows(page: Page, keep: np.ndarray, first_sentence: int) -> tuple[Windows, np.ndarray]:
    """The windows, of which each term keeps its share in `keep`, and the usage counts."""
    offsets, words, sentence, usage = _read_windows(page, keep, first_sentence)
    return Windows(offsets, words, sentence), usage


def merge_windows(parts: list[Windows]) -> Windows:
    """Empties `parts` as it goes, to spare memory."""
    offsets = np.sum([part.offsets for part in parts], axis=0)
    merged = Windows(offsets, np.empty((offsets[-1], WIDTH), np.uint16), np.empty(offsets[-1], np.uint32))
    cursors = offsets[:-1].copy()
    while parts:
        part = parts.pop(0)
        _append(part.offsets, part.words, part.sentence, cursors, merged.words, merged.sentence)
    return merged


def label(words: Sequence[str], window: Sequence[int], columns: Sequence[int]) -> tuple[list[str], list[str]]:
    """The tokens of a window's columns, before the term and after it."""
    before = [words[window[column]] for column in columns if column <= LEFT_1 and window[column]]
    return before, [words[window[column]] for column in columns if column > LEFT_1 and window[column]]


@compiled
def _read_windows(
    page: Page, keep: np.ndarray, first_sentence: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    ids, found = page.tokens.ids, page.found
    usage, offsets = np.zeros((len(keep), USAGES), np.float32), np.zeros(len(keep) + 1, np.int64)
    kept = np.zeros(len(found.term), np.bool_)
    for at in range(len(found.term)):
        term = found.term[at]
        kept[at] = (mix(mix(first_sentence, at), term) >> 30) * 2.0**-33 < keep[term]
        if kept[at]:
            _count_usage(page, found.start[at], found.end[at], 1 / min(keep[term], 1), usage[term])
            offsets[term + 1] += 1
    offsets = np.cumsum(offsets)
    words, sentences = np.zeros((offsets[-1], WIDTH), np.uint16), np.empty(offsets[-1], np.uint32)
    cursors, sentence, position = offsets[:-1].copy(), first_sentence, 2
    for at in range(len(found.term)):
        if kept[at]:
            while position < found.start[at]:
                sentence += ids[position] == 0
                position += 1
            row = cursors[found.term[at]]
            cursors[found.term[at]] += 1
            sentences[row] = sentence
            _read_side(page, np.int64(found.start[at]) - 1, -1, words[row], LEFT_1, LEFT_CONTENT)
            _read_side(page, np.int64(found.end[at]), 1, words[row], RIGHT_1, RIGHT_CONTENT)
    return offsets, words, sentences, usage


@step
def _count_usage(page: Page, start: int, end: int, weight: float, usage: np.ndarray) -> None:
    (ids, named, _, kinds, strength), traits = page.tokens, page.traits
    usage[kinds[start - 1]] += weight
    usage[k.KINDS + kinds[end]] += weight
    usage[SEEN] += weight
    usage[NAMED] += weight * (named[start] and named[end - 1])
    usage[PLURALS] += weight * (traits.form[ids[end - 1]] == PLURAL)
    usage[INFLECTED] += weight * (traits.form[ids[start]] > PLURAL)
    usage[AS_VERB] += weight * (kinds[start] == k.VERBAL)
    usage[CLOSED] += weight * (strength[start] >= BOUNDARY and strength[end] >= BOUNDARY)
    usage[BEFORE_GENITIVE] += weight * (traits.roles[ids[end]] & GENITIVE != 0)


@step
def _read_side(page: Page, at: int, direction: int, window: np.ndarray, near: int, content: int) -> None:
    ids, kinds, taken = page.tokens.ids, page.tokens.kinds, 0
    for distance in range(_REACH):
        word, kind = ids[at + direction * distance], kinds[at + direction * distance]
        if word == 0 or taken == CONTENT_WORDS:
            break
        if distance < 2:
            window[near + direction * distance] = (
                NUMBER if kind == k.NUMERAL else word if word < CONTEXT_WORDS else RARE
            )
        if kind == k.NOMINAL or kind == k.VERBAL:
            lemma = page.traits.lemma[word]
            if page.traits.kind[word] == k.NOMINAL:
                window[content + taken] = lemma if RARE < lemma < CONTEXT_WORDS else 0
                taken += 1


@compiled
def _append(
    offsets: np.ndarray,
    words: np.ndarray,
    sentences: np.ndarray,
    cursors: np.ndarray,
    all_words: np.ndarray,
    all_sentences: np.ndarray,
) -> None:
    for term in range(len(cursors)):
        for row in range(offsets[term], offsets[term + 1]):
            for column in range(WIDTH):
                all_words[cursors[term], column] = words[row, column]
            all_sentences[cursors[term]] = sentences[row]
            cursors[term] += 1
