"""Many phrases as one array of word numbers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from webmine.corpus.sorting import DEPTH
from webmine.text.characters import fold
from webmine.text.lexicon import Lexicon, packed
from webmine.text.scanner import encode, scan
from webmine.text.strings import MAX_PHRASE_CHARACTERS, phrase_tokens


class Queries(NamedTuple):
    tokens: np.ndarray  # positions in `words`; 0 ends each phrase
    ends: np.ndarray  # where each phrase ends in `tokens`, after its 0
    lengths: np.ndarray  # of each phrase, in tokens
    words: np.ndarray  # each distinct token's number in the index's vocabulary, or -1
    long: list[int]  # the phrases that are longer than suffixes are sorted


def parse_queries(phrases: Sequence[str], vocabulary: Lexicon) -> Queries:
    if max(map(len, phrases)) > MAX_PHRASE_CHARACTERS:
        phrase_tokens(max(phrases, key=len))  # raises
    data = encode(phrases)
    starts, ends, phrase_ends = scan(data, split=False)
    lengths = np.diff(phrase_ends, prepend=np.int32(0)) - 1
    if lengths.min() < 1:
        phrase_tokens(phrases[int(lengths.argmin())])  # raises
    written = Lexicon()
    tokens = written.add(data, starts, ends)
    words = vocabulary.find(*packed(list(map(fold, written.strings()))))
    return Queries(tokens, phrase_ends, lengths, words, np.flatnonzero(lengths > DEPTH).tolist())
