"""Forms: tokens just as they are written, each with the space before it. A sentence is its forms end to end."""

import numpy as np

from webmine.text.characters import INVISIBLE, SPACE, class_of, fold
from webmine.text.lexicon import Lexicon, packed
from webmine.text.scanner import scan

CAPITAL, UPPER, GLUED = 1, 2, 4  # first letter upper; all upper; no space before it


def number_forms(data: bytes, forms: Lexicon) -> tuple[np.ndarray, np.ndarray]:
    """Encoded texts as form numbers, 0 ending each sentence, and where each text ends among them."""
    starts, ends, text_ends = scan(data)
    is_token = starts != ends
    np.copyto(starts[1:], ends[:-1], where=is_token[1:] & is_token[:-1])
    return forms.add(data, starts, ends), text_ends


def fold_forms(forms: Lexicon) -> tuple[Lexicon, np.ndarray, np.ndarray]:
    """The words that forms fold to, and each form's word number and flags."""
    written = forms.strings()
    tokens = [form.lstrip(" ") for form in written]
    tokens = [token if "!" <= token < "\x7f" else _unspaced(token) for token in tokens]
    flags = bytes(
        CAPITAL * token[:1].isupper() + UPPER * token.isupper() + GLUED * (len(token) == len(form))
        for form, token in zip(written, tokens, strict=True)
    )
    words = Lexicon()
    word_of_form = words.add(*packed(list(map(fold, tokens))))
    return words, word_of_form, np.frombuffer(b"\0" + flags[1:], np.uint8)


def _unspaced(form: str) -> str:
    start = 0
    while start < len(form) and class_of(form[start]) in (SPACE, INVISIBLE):
        start += 1
    return form[start:]
