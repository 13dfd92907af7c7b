"""Windows: the words around a sample of each term's occurrences, and how the term is used in all of them."""

from dataclasses import dataclass

import numpy as np

from webmine.evidence import kinds as k
from webmine.evidence.boundaries import BOUNDARY
from webmine.evidence.loops import compiled, inlined, mix
from webmine.evidence.slots import Page
from webmine.evidence.vocabulary import GENITIVE, NUMBER, PLURAL, RARE

# Columns of a window: two tokens on each side as written, then the nearest content words on each side, as lemmas.
LEFT_2, LEFT_1, RIGHT_1, RIGHT_2, LEFT_CONTENT = range(5)
CONTENT_WORDS = 5
RIGHT_CONTENT = LEFT_CONTENT + CONTENT_WORDS
WIDTH = RIGHT_CONTENT + CONTENT_WORDS
CONTEXT_WORDS = 1 << 16  # only the commonest words are told apart in a window
WINDOWS_PER_TERM = 4_000
MOST_WINDOWS = 50_000_000  # in all, which bounds memory whatever the size of the text

# Columns of a term's usage: the kind before it, the kind after it, then these.
SEEN, NAMED, PLURALS, INFLECTED, AS_VERB, CLOSED, BEFORE_GENITIVE = range(2 * k.KINDS, 2 * k.KINDS + 7)
USAGES = BEFORE_GENITIVE + 1


@dataclass
class Windows:
    """Rows grouped by term."""

    offsets: np.ndarray
    words: np.ndarray
    sentence: np.ndarray


Loose = tuple[np.ndarray, np.ndarray, np.ndarray]  # windows in the order of the text: term, words, sentence


def window_shares(expected: np.ndarray, first: int) -> np.ndarray:
    """The share of its occurrences that each term keeps. Terms before `first` keep none."""
    most = float(WINDOWS_PER_TERM)
    while np.minimum(expected[first:], most).sum() > MOST_WINDOWS:
        most *= 0.9
    return np.where(np.arange(len(expected)) < first, 0, most / expected).astype(np.float32)


def group_windows(parts: list[Loose], terms: int) -> Windows:
    """Empties `parts` as it goes, to spare memory."""
    offsets = np.r_[0, np.cumsum(sum(np.bincount(part[0], minlength=terms) for part in parts))]
    grouped = Windows(offsets, np.empty((offsets[-1], WIDTH), np.uint16), np.empty(offsets[-1], np.uint32))
    cursors = offsets[:-1].copy()
    while parts:
        _distribute(*parts.pop(0), cursors, grouped.words, grouped.sentence)
    return grouped


@compiled
def read_windows(page: Page, keep: np.ndarray, first_sentence: int, usage: np.ndarray) -> Loose:
    """The windows, of which each term keeps its share in `keep`. Adds to the `usage` counts."""
    ids, found = page.tokens.ids, page.found
    kept, size = np.empty(len(found.term), np.int32), 0
    for at in range(len(found.term)):
        kept[size] = at
        size += (mix(mix(first_sentence, at), found.term[at]) >> 30) * 2.0**-33 < keep[found.term[at]]
    terms = found.term[kept[:size]]
    words, sentences = np.zeros((size, WIDTH), np.uint16), np.empty(size, np.uint32)
    nearby, lemmas, passed = _context_words(page)
    sentence, position = first_sentence, 2
    for row in range(size):
        start, end = found.start[kept[row]], found.end[kept[row]]
        while position < start:
            sentence += ids[position] == 0
            position += 1
        sentences[row] = sentence
        _count_usage(page, start, end, 1 / min(keep[terms[row]], 1), usage[terms[row]])
        words[row, LEFT_1], words[row, RIGHT_1] = nearby[start - 1], nearby[end]
        words[row, LEFT_2], words[row, RIGHT_2] = (
            nearby[start - 2] * (ids[start - 1] > 0),
            nearby[end + 1] * (ids[end] > 0),
        )
        for first, direction, column in (passed[start] - 1, -1, LEFT_CONTENT), (passed[end] + 0, 1, RIGHT_CONTENT):
            for distance in range(CONTENT_WORDS):
                if lemmas[first + direction * distance] < 0:
                    break
                words[row, column + distance] = lemmas[first + direction * distance]
    return terms, words, sentences


@compiled
def _context_words(page: Page) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each token as a context; the content words' lemmas, with -1 between sentences; and how many precede a token."""
    ids, kinds, size = page.tokens.ids, page.tokens.kinds, 0
    nearby, lemmas, passed = np.empty(len(ids), np.uint16), np.empty(len(ids), np.int32), np.empty(len(ids), np.int32)
    for at in range(len(ids)):
        word, lemma = ids[at], page.traits.lemma[ids[at]]
        nearby[at] = NUMBER if kinds[at] == k.NUMERAL else word if word < CONTEXT_WORDS else RARE
        passed[at], lemmas[size] = size, -1 if word == 0 else lemma if RARE < lemma < CONTEXT_WORDS else 0
        size += (word == 0) | (page.traits.kind[word] == k.NOMINAL)
    return nearby, lemmas, passed


@inlined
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


@compiled
def _distribute(
    terms: np.ndarray,
    words: np.ndarray,
    sentences: np.ndarray,
    cursors: np.ndarray,
    all_words: np.ndarray,
    all_sentences: np.ndarray,
) -> None:
    for row in range(len(terms)):
        place = cursors[terms[row]]
        cursors[terms[row]] += 1
        all_sentences[place] = sentences[row]
        for column in range(WIDTH):
            all_words[place, column] = words[row, column]
