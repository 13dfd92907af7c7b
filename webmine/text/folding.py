"""Many short texts at once, as sentences that a plain substring test can search."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from webmine.text.characters import fold
from webmine.text.scanner import encode, scan


class Sentence(NamedTuple):
    origin: int  # the position of its text
    written: str
    folded: str  # its folded tokens, with a space before and after each


def folded_sentences(texts: Sequence[str]) -> list[Sentence]:
    data = encode(texts)
    starts, ends, text_ends = scan(data)
    if not len(starts):
        return []
    closing = np.flatnonzero(starts == ends)
    # Each token is copied with one more byte, which becomes a space, or a line break where a sentence ends.
    sizes = ends - starts + 1
    after = np.cumsum(sizes)
    spaced = np.frombuffer(data, np.uint8)[np.repeat(ends + 1 - after, sizes) + np.arange(after[-1])]
    spaced[after - 1] = ord(" ")
    spaced[after[closing] - 1] = ord("\n")
    lines = spaced[:-1].tobytes().decode().split("\n")
    origins = np.searchsorted(text_ends, closing, side="right").tolist()
    firsts, lasts = [starts[0], *starts[closing[:-1] + 1].tolist()], ends[closing - 1].tolist()
    return [
        Sentence(origin, data[first:last].decode(), " " + _fold_line(line))
        for origin, first, last, line in zip(origins, firsts, lasts, lines, strict=True)
    ]


def _fold_line(line: str) -> str:
    return fold(line) if line.isascii() else " ".join(map(fold, line.split(" ")))
