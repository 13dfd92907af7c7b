"""The tokeniser: UTF-8 in, the spans of its tokens and the ends of its sentences out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from webmine.text.characters import (
    APOSTROPHE,
    INVISIBLE,
    LETTER,
    LINE_BREAK,
    LOWER,
    MARK,
    SPACE,
    STOP,
    TEXT_END,
    WIDE_STOP,
    classes_for,
)
from webmine.text.jit import Kernel, helper

_ABBREVIATIONS = (
    "Mr Mrs Ms Dr Prof St Mt Ft Jr Sr Gen Col Capt Lt Sgt Rev Gov Sen Inc Ltd Co Corp Bros No Nos Vol vol Fig fig Eq "
    "vs cf ca al approx viz pp Ph lit var sp spp syn tsp tbsp oz lb lbs Jan Feb Aug Sept Oct Nov Dec"
)
_OPENERS = "The This That These There It Its In He She They We His Her Their However But When If After As For"
_CLITICS = "s t d m re ve ll"


def _codes(words: str) -> tuple[int, ...]:
    return tuple(int.from_bytes(word.encode()) for word in words.split())


_ABBREVIATION_CODES, _OPENER_CODES, _CLITIC_CODES = _codes(_ABBREVIATIONS), _codes(_OPENERS), _codes(_CLITICS)
_PERIOD, _COMMA = b".,"
_LOWER_CASE = 0x2020  # the bits that turn the code of up to two ASCII letters to lower case

# How the tokens so far could end a sentence.
_OPEN, _ABBREVIATED, _STOPPED, _ENDED = range(4)


class Spans(NamedTuple):
    """Byte offsets of tokens. An empty span ends each sentence."""

    starts: np.ndarray
    ends: np.ndarray
    text_ends: np.ndarray  # for each text, the number of spans up to its end


def encode(texts: Sequence[str]) -> bytes:
    """Texts as the scanner reads them: UTF-8, each closed by a zero byte."""
    joined = "\0".join([*texts, ""])
    if joined.count("\0") != len(texts):
        return encode([text.replace("\0", " ") for text in texts])
    return joined.encode(errors="replace")


def scan(data: bytes, *, split: bool = True) -> Spans:
    """Tokenise encoded texts. Without `split`, each text is one sentence."""
    room = 2 * len(data)  # pages that are never written cost nothing
    starts, ends, text_ends = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(len(data), np.int32)
    spans, texts = _scan(len(data), data, classes_for(data), split, starts, ends, text_ends)
    return Spans(starts[:spans], ends[:spans], text_ends[:texts])


@helper
def _character(data: bytes, classes: np.ndarray, at: int) -> tuple[int, int]:
    """The class of the character at an offset, and the offset after it."""
    lead = data[at]
    if lead < 0x80:
        return classes[lead], at + 1
    size = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    code = lead & (0x7F >> size)
    for following in range(at + 1, at + size):
        code = code << 6 | data[following] & 0x3F
    return classes[code], at + size


@helper
def _word_end(data: bytes, classes: np.ndarray, at: int) -> int:
    while True:
        kind, after = _character(data, classes, at)
        if kind > INVISIBLE and not (
            (data[at] == _PERIOD or data[at] == _COMMA) and 48 <= data[at - 1] <= 57 and 48 <= data[after] <= 57
        ):
            return at
        at = after


@helper
def _code(data: bytes, start: int, end: int) -> int:
    """A short word as one number; 0 for a long one."""
    code = 0
    if end - start < 8:
        for at in range(start, end):
            code = code << 8 | data[at]
    return code


@helper
def _symbol_end(data: bytes, classes: np.ndarray, kind: int, at: int, after_word: bool) -> int:
    """A symbol takes its marks along. An apostrophe takes the rest of its word, and "'s" is one token anywhere."""
    following, after = _character(data, classes, at)
    if kind == APOSTROPHE and following <= LETTER:
        end = _word_end(data, classes, at)
        if after_word or _code(data, at, end) | _LOWER_CASE >> (8 if end - at == 1 else 0) in _CLITIC_CODES:
            return end
    while MARK <= following <= INVISIBLE:
        at = after
        following, after = _character(data, classes, at)
    return at


@helper
def _period_state(data: bytes, classes: np.ndarray, start: int, end: int) -> int:
    """What a period means straight after this token."""
    kind, after = _character(data, classes, start)
    while _character(data, classes, after)[0] == MARK:
        after = _character(data, classes, after)[1]
    if kind <= LETTER and after == end:
        return _OPEN if kind == LOWER and start > 0 and data[start - 1] == _PERIOD else _ABBREVIATED  # e.g.
    return _ABBREVIATED if _code(data, start, end) in _ABBREVIATION_CODES else _STOPPED


@Kernel
def _scan(
    data: bytes, classes: np.ndarray, split: bool, starts: np.ndarray, ends: np.ndarray, text_ends: np.ndarray
) -> tuple[int, int]:
    spans = texts = sentence_start = at = 0
    state, spaced, after_word = _OPEN, False, False
    while at < len(data):
        kind, end = _character(data, classes, at)
        if kind == SPACE or (kind == LINE_BREAK and not split):
            at, spaced, after_word = end, True, False
            continue
        if kind == INVISIBLE:
            at = end
            continue

        if kind <= MARK:
            end, after_word = _word_end(data, classes, end), True
        elif kind < SPACE:
            symbol_end = _symbol_end(data, classes, kind, end, after_word)
            after_word = kind == APOSTROPHE and symbol_end > end and _character(data, classes, end)[0] <= LETTER
            end = symbol_end

        breaks = kind >= LINE_BREAK
        if state != _OPEN and split and not breaks:
            trails = APOSTROPHE <= kind <= WIDE_STOP and (kind >= STOP or not spaced)
            if not trails:
                breaks = state == _ENDED or (
                    spaced and kind != LOWER and (state == _STOPPED or _code(data, at, end) in _OPENER_CODES)
                )
                state = _OPEN
        if breaks and spans > sentence_start:
            starts[spans] = ends[spans] = at
            spans = sentence_start = spans + 1

        if kind < SPACE:
            if kind == WIDE_STOP:
                state = _ENDED
            elif kind == STOP:
                follows = data[at] == _PERIOD and spans > sentence_start and not spaced
                state = _period_state(data, classes, starts[spans - 1], ends[spans - 1]) if follows else _STOPPED
            starts[spans], ends[spans] = at, end
            spans += 1
        else:
            state, after_word = _OPEN, False
            if kind == TEXT_END:
                text_ends[texts] = spans
                texts += 1
        at, spaced = end, False
    return spans, texts
