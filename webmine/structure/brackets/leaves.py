"""The leaves of a tree, and what a session's Evidence knows of each."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from webmine.evidence import kinds as k
from webmine.evidence.boundaries import mark
from webmine.evidence.vocabulary import GENITIVE, GERUND, NUMBER, PAST, RARE, Traits, Vocabulary
from webmine.language import Language
from webmine.text import token_spans, tokenize
from webmine.text.passages import CAPITAL, GLUED

ENDING = 3  # letters by which an unknown word is likened to known ones
LEAST_COUNT = 3  # A word seen less often is as good as unknown.
STOPS = {*".;:?!—–…", "--", "..."}
ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "``": '"', "''": '"'}
_ROUND = str.maketrans("[]{}", "()()")
_UNBROKEN = re.compile(r"(?:[^\W\d_]\.){2,}|\d+(?:[.,:]\d+)+|\w+(?:[.@]\w+)+")  # U.S., 1,000.5, ann@example.org


class Leaf(NamedTuple):
    text: str
    glued: bool  # to the leaf before it


class Word(NamedTuple):
    """A leaf as Evidence would mark it."""

    position: int
    stop: bool  # a mark that ends a clause
    kind: int
    joined: bool
    strength: float  # of the boundary before it
    form: int
    modifying: float
    genitive: bool
    inflects: bool  # as a verb does


def given_leaves(sentence: str) -> list[Leaf]:
    """What spaces separate. A hyphen on its own is taken to join its neighbours."""
    texts = sentence.split()
    return [Leaf(text, "-" in (before, text)) for before, text in zip(["", *texts], texts, strict=False)]


def found_leaves(sentence: str) -> list[Leaf]:
    """The tokens as they are written, but with numbers, initials and addresses in one piece."""
    inside = {at for match in _UNBROKEN.finditer(sentence) for at in range(match.start() + 1, match.end())}
    leaves: list[Leaf] = []
    reached = 0
    for _, start, end in token_spans(sentence):
        before = leaves.pop() if start in inside and leaves else Leaf("", start == reached)
        leaves.append(before._replace(text=before.text + sentence[start:end]))
        reached = end
    return leaves


class WordReader:
    """Reads leaves as a vocabulary's words. An unknown word takes after the rarer words that end as it does."""

    def __init__(self, vocabulary: Vocabulary, language: Language) -> None:
        self._relatives = language.relatives
        self._vocabulary, traits = vocabulary, vocabulary.traits
        verbs = np.bincount(traits.stem, np.isin(traits.form, (PAST, GERUND)), len(traits.stem)) > 0
        self._inflects = verbs[traits.stem]
        least = np.clip(traits.count[0] / 10_000, LEAST_COUNT, 20)  # The first count is that of sentences.
        common = np.flatnonzero((traits.kind == k.NOMINAL) & (traits.capital < 0.5) & (traits.count >= least))
        self._by_ending: dict[str, list[int]] = defaultdict(list)
        for word in common[::-1].tolist():
            self._by_ending[vocabulary.words[word][-ENDING:]].append(word)
        self._read: dict[str, tuple[int, int]] = {}

    def __call__(self, leaves: Sequence[Leaf]) -> list[Word]:
        texts = [ESCAPES.get(leaf.text, leaf.text) for leaf in leaves]
        self._read.update((text, self._behaviour(text)) for text in texts if text not in self._read)
        ids, kinds = np.array([(0, k.END), (0, k.END), *map(self._read.get, texts), (0, k.END)], np.int32).T
        traits = Traits(*(column[ids] for column in self._vocabulary.traits))._replace(kind=kinds.astype(np.uint8))
        flags = [CAPITAL * text[0].isupper() | GLUED * leaf.glued for text, leaf in zip(texts, leaves, strict=True)]
        marked = mark(np.arange(len(ids), dtype=np.int32), np.array([0, 0, *flags, 0], np.uint8), traits)
        in_context = marked.kinds, marked.joined, marked.strength
        anywhere = traits.form, traits.modifying, traits.roles & GENITIVE != 0, self._inflects[ids]
        columns = (column[2:-1].tolist() for column in (*in_context, *anywhere))
        return list(map(Word, range(len(texts)), (text in STOPS for text in texts), *columns))

    def _behaviour(self, text: str) -> tuple[int, int]:
        """The word that a leaf behaves as, and its kind."""
        tokens = tokenize(text.translate(_ROUND)) or ["."]
        words = [token for token in tokens if token[-1].isalnum()]
        if not words:
            return RARE, k.kind_of(tokens[-1], {})
        if len(words) > 1 and not words[-1].startswith("'"):  # "well-known", "U.S.", "3.5"
            return RARE, k.NUMERAL if words[0][0].isdigit() and words[-1][0].isdigit() else k.NOMINAL
        number = self._number(words[-1])
        return number, k.SUBORDINATOR if words[-1] in self._relatives else int(self._vocabulary.traits.kind[number])

    def _number(self, word: str) -> int:
        number, traits = self._vocabulary.numbers.get(word), self._vocabulary.traits
        if number and (traits.kind[number] != k.NOMINAL or traits.count[number] >= LEAST_COUNT):
            return number
        if word[0].isdigit():
            return NUMBER
        alike = sorted(self._by_ending.get(word[-ENDING:], [])[:101], key=traits.verbal.__getitem__)
        return alike[len(alike) // 2] if alike else number or RARE
