"""The inventory: the words and phrases that Evidence is kept for, and where they stand in a text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from webmine.evidence import kinds as k
from webmine.evidence.boundaries import Marked
from webmine.evidence.loops import compiled, mix, slot_of
from webmine.evidence.vocabulary import NUMBER, Traits, Vocabulary
from webmine.text import join_tokens, tokenize

MAX_TERMS = 600_000  # past this many, the rarest are left out
STANDING_ALONE = (k.NOMINAL, k.PREPOSITION, k.SUBORDINATOR, k.ADVERB, k.DEGREE)


class Lookup(NamedTuple):
    single: np.ndarray  # lemma -> term, or -1
    starts: np.ndarray  # lemma -> whether a longer term starts with it
    table: np.ndarray  # hash of lemmas -> term, or -1 for what only starts one


class Found(NamedTuple):
    """The terms in a text."""

    term: np.ndarray  # each occurrence, by its start
    start: np.ndarray
    end: np.ndarray
    single: np.ndarray  # for each token, the term that it is alone, or -1
    from_here: np.ndarray  # the longest occurrence from this token to a content word, or -1
    up_to_here: np.ndarray  # the longest from a content word to this token


@dataclass
class Inventory:
    """Terms, each a run of words that stands for all its inflections."""

    vocabulary: Vocabulary
    tokens: np.ndarray  # word numbers, term after term
    offsets: np.ndarray
    expected: np.ndarray  # roughly how often each occurs

    def __len__(self) -> int:
        return len(self.expected)

    @cached_property
    def lookup(self) -> Lookup:
        return _index_terms(self.vocabulary.traits.lemma[self.tokens], self.offsets, len(self.vocabulary.words))

    @cached_property
    def stems(self) -> np.ndarray:
        """For each term, the first one that differs from it only in inflection, hyphens or spaces."""
        traits = self.vocabulary.traits
        hashes = _hash_terms(np.where(traits.kind == k.HYPHEN, -1, traits.stem)[self.tokens], self.offsets)
        _, first, group = np.unique(hashes, return_index=True, return_inverse=True)
        return first[group]

    def words(self, term: int) -> list[int]:
        return self.tokens[self.offsets[term] : self.offsets[term + 1]].tolist()

    def key(self, term: int) -> str:
        return join_tokens([self.vocabulary.words[word] for word in self.words(term)])

    def inflections(self, term: int) -> set[str]:
        """Other keys of the term: with its first word inflected if that is a verb, or else its head noun."""
        words, vocabulary = self.words(term), self.vocabulary
        traits, tokens = vocabulary.traits, [vocabulary.words[word] for word in words]
        linked = next((at for at, word in enumerate(words) if at and traits.kind[word] > k.VERBAL), len(words))
        head = 0 if traits.verbal[words[0]] > 0.5 else linked - 1
        forms = vocabulary.forms.get(int(traits.lemma[words[head]]), ())
        return {join_tokens([*tokens[:head], form, *tokens[head + 1 :]]) for form in forms if form != tokens[head]}

    def find(self, phrases: Iterable[str]) -> np.ndarray:
        """The term of each phrase, in whatever case or inflection, or -1."""
        tokens, offsets = _flatten([self.vocabulary.translate(tokenize(phrase)) for phrase in phrases])
        hashes = _hash_terms(self.vocabulary.traits.lemma[tokens], offsets)
        return _look_up(hashes, self.lookup.table)

    def extended(self, vocabulary: Vocabulary, phrases: Iterable[str], afresh: bool = False) -> "Inventory":
        """These terms, then the phrases that are not among them; `afresh`, all the phrases, each hiding its old term.

        The vocabulary extends this inventory's with the phrases' words.
        """
        rows = [vocabulary.translate(tokenize(phrase)) for phrase in phrases]
        tokens, offsets = _flatten(rows)
        hashes = _hash_terms(vocabulary.traits.lemma[tokens], offsets)
        firsts = np.sort(np.unique(hashes, return_index=True)[1])
        new = firsts[afresh | (_look_up(hashes[firsts], self.lookup.table) < 0)]
        tokens, offsets = _flatten([rows[n] if len(rows[n]) > 1 else vocabulary.traits.lemma[rows[n]] for n in new])
        offsets = np.r_[self.offsets, self.offsets[-1] + offsets[1:]]
        return Inventory(vocabulary, np.r_[self.tokens, tokens], offsets, np.r_[self.expected, np.ones(len(new))])


def take_inventory(vocabulary: Vocabulary, phrases: np.ndarray, phrase_counts: np.ndarray, least: int) -> Inventory:
    """The words that occur `least` times, with the phrases, the commonest first."""
    traits = vocabulary.traits
    counts = np.bincount(traits.lemma, traits.count, len(traits.lemma))
    letters = np.array([len(word) > 1 or not word.isascii() for word in vocabulary.words])
    words = np.flatnonzero((counts >= least) & np.isin(traits.kind, STANDING_ALONE) & letters)
    words = words[words > NUMBER]
    rows = np.zeros((len(words), phrases.shape[1]), np.int32)
    rows[:, 0] = words
    expected = np.r_[counts[words], phrase_counts]
    order = np.argsort(-expected, kind="stable")[:MAX_TERMS]
    rows = np.r_[rows, phrases][order]
    return Inventory(vocabulary, rows[rows > 0], np.r_[0, np.cumsum((rows > 0).sum(axis=1))], expected[order])


def _flatten(rows: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    return np.concatenate([np.zeros(0, np.int32), *rows]), np.cumsum([0, *map(len, rows)])


@compiled
def _hash_terms(words: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    hashes = np.zeros(len(offsets) - 1, np.int64)
    for term in range(len(hashes)):
        for word in words[offsets[term] : offsets[term + 1]]:
            if word >= 0:
                hashes[term] = mix(hashes[term], word)
    return hashes


@compiled
def _look_up(hashes: np.ndarray, table: np.ndarray) -> np.ndarray:
    terms = np.empty(len(hashes), np.int64)
    for at in range(len(hashes)):
        terms[at] = table[slot_of(table, hashes[at]), 1]
    return terms


@compiled
def _index_terms(lemmas: np.ndarray, offsets: np.ndarray, size: int) -> Lookup:
    single, starts = np.full(size, -1, np.int32), np.zeros(size, np.bool_)
    table = np.zeros((2 << int(np.log2(1.3 * len(lemmas) + 1)), 2), np.int64)
    table[:, 1] = -1
    for term in range(len(offsets) - 1):
        state = slot = 0
        for at in range(offsets[term], offsets[term + 1]):
            state = mix(state, lemmas[at])
            slot = slot_of(table, state)
            table[slot, 0] = state
        table[slot, 1] = term
        if offsets[term + 1] - offsets[term] == 1:
            single[lemmas[offsets[term]]] = term
        else:
            starts[lemmas[offsets[term]]] = True
    return Lookup(single, starts, table)


@compiled
def find_terms(tokens: Marked, traits: Traits, lookup: Lookup) -> Found:
    """Terms may overlap, but none is part of a hyphenated word, and a common word in a name is not that word."""
    ids, named, joined, kinds, _ = tokens
    terms, starts, ends = np.empty(len(ids), np.int32), np.empty(len(ids), np.int32), np.empty(len(ids), np.int32)
    single = np.full(len(ids), -1, np.int32)
    from_here, up_to_here = single.copy(), single.copy()
    size = name_end = 0
    for start in range(2, len(ids) - 1):
        if ids[start] == 0 or joined[start]:
            continue
        lemma = traits.lemma[ids[start]]
        state, term, at = mix(0, lemma), lookup.single[lemma], start
        in_name = named[start - 1] or named[start + 1]
        if named[start] and (start < name_end or traits.capital[lemma] < (0.5 if in_name else 0.25)):
            term = -1
        while True:
            if term >= 0 and not joined[at + 1]:
                if size == len(terms):
                    terms, starts, ends = _doubled(terms), _doubled(starts), _doubled(ends)
                terms[size], starts[size], ends[size] = term, start, at + 1
                if at == start:
                    single[at] = term
                elif named[start] and named[at]:
                    name_end = max(name_end, at + 1)
                if k.NOMINAL <= kinds[start] <= k.VERBAL and k.NOMINAL <= kinds[at] <= k.VERBAL:
                    from_here[start] = size
                    if up_to_here[at] < 0:
                        up_to_here[at] = size
                size += 1
            at += 1
            if not lookup.starts[lemma] or ids[at] == 0:
                break
            state = mix(state, traits.lemma[ids[at]])
            slot = slot_of(lookup.table, state)
            if lookup.table[slot, 0] == 0:
                break
            term = lookup.table[slot, 1]
    return Found(terms[:size], starts[:size], ends[:size], single, from_here, up_to_here)


@compiled
def _doubled(array: np.ndarray) -> np.ndarray:
    return np.concatenate((array, array))
