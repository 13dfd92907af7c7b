"""Many sentences at once, as arrays of word numbers."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from webmine.text.forms import CAPITAL, GLUED, UPPER, fold_forms, number_forms
from webmine.text.lexicon import Lexicon
from webmine.text.scanner import encode

__all__ = ["CAPITAL", "GLUED", "UPPER", "Passages"]


@dataclass
class Passages:
    ids: np.ndarray  # int32; 0 ends every sentence
    flags: np.ndarray  # uint8 for each id: CAPITAL, UPPER, GLUED. A sentence's first token is GLUED; its end has none.
    words: list[str]  # id -> folded token; words[0] == ""

    @classmethod
    def from_texts(cls, texts: Iterable[str]) -> tuple["Passages", np.ndarray]:
        """The texts' sentences, and for each sentence the position of its text."""
        forms = Lexicon()
        tokens, text_ends = number_forms(encode(list(texts)), forms)
        words, word_of_form, flags = fold_forms(forms)
        origin = np.searchsorted(text_ends, np.flatnonzero(tokens == 0), side="right")
        return cls(word_of_form[tokens], flags[tokens], words.strings()), origin
