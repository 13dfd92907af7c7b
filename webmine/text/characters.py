"""What each character is to the scanner, and how tokens are folded for matching."""

import sys
import unicodedata
from collections.abc import Iterable
from functools import cache

import numpy as np

# The order matters: the scanner tests ranges of classes.
LOWER, LETTER, DIGIT, MARK, INVISIBLE = range(5)  # these continue a word
SYMBOL, APOSTROPHE, CLOSER, STOP, WIDE_STOP, SPACE, LINE_BREAK, TEXT_END = range(5, 13)

_LISTED = {
    TEXT_END: "\0",
    LINE_BREAK: "\n\r\v\f\x85\u2028\u2029",
    APOSTROPHE: "'‘’",
    CLOSER: '"”“»«›',
    STOP: ".!?।؟",
    WIDE_STOP: "。！？",  # needs no space after it
    LETTER: "\u0345",  # a mark that folds to a letter
}
_CLASS_OF = {character: kind for kind, characters in _LISTED.items() for character in characters}
_BY_CATEGORY = {"Ll": LOWER, "Nd": DIGIT, "Cf": INVISIBLE, "Cc": SPACE, "Zs": SPACE, "Pe": CLOSER}
_BY_MAJOR_CATEGORY = {"L": LETTER, "N": LETTER, "M": MARK}
_PLAIN = str.maketrans("‘’‚‛“”„‟‐‑", "''''\"\"\"\"--")
_ASSIGNED = (range(0x20000), range(0xE0000, 0xE1000))  # elsewhere there are only ideographs and private characters

_classes = np.full(sys.maxunicode + 1, SYMBOL, np.uint8)


def is_ideograph(character: str) -> bool:
    return (
        "\u3400" <= character <= "\u9fff"
        or "\uf900" <= character <= "\ufaff"
        or "\U00020000" <= character < "\U00040000"
    )


def class_of(character: str) -> int:
    if character in _CLASS_OF:
        return _CLASS_OF[character]
    if is_ideograph(character):
        return SYMBOL
    if "\ufe00" <= character <= "\ufe0f" or "\U000e0100" <= character <= "\U000e01ef":  # variation selectors
        return INVISIBLE
    category = unicodedata.category(character)
    return _BY_CATEGORY.get(category, _BY_MAJOR_CATEGORY.get(category[0], SYMBOL))


def classes_for(data: bytes) -> np.ndarray:
    """A table from code point to class that covers this UTF-8 text. Short texts pay for their own characters only."""
    if len(data) > 20_000 and not data.isascii():
        _classify_all()
    elif not data.isascii():
        _classify(character for character in set(data.decode()) if character > "\x7f")
    return _classes


def _classify(characters: Iterable[str]) -> None:
    table = _classes.data
    for character in characters:
        table[ord(character)] = class_of(character)


@cache
def _classify_all() -> None:
    for codes in _ASSIGNED:
        _classify(map(chr, codes))


def fold(token: str) -> str:
    """A token as it is matched: one case, composed accents, straight quotes, nothing invisible."""
    if token.isascii():
        return token.lower()
    if not token.isalpha():
        token = "".join(character for character in token.translate(_PLAIN) if class_of(character) != INVISIBLE)
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", token).casefold())


_classify(map(chr, range(128)))
