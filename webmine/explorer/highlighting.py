"""Marking a pair in its quotes and templates."""

import re
from collections.abc import Iterable
from typing import Literal

from webmine.text import token_spans, tokenize

Role = Literal["", "phrase", "alternative"]
Marked = list[tuple[str, Role]]  # a text in pieces, each plain or one side of the pair

SLOT = re.compile(r"\b([XYZ])(s\b|\(s\)|\b)")
OPTIONAL_MARK = re.compile(r"\[\W+\]")
LOOSE_SPACE = re.compile(r" (?=[,:)])|(?<=\() ")


def highlight(text: str, phrases: Iterable[str], alternatives: Iterable[str]) -> Marked:
    """Cut a text at every form of either side. The longest match wins, so "tea" never splits "green tea"."""
    roles: dict[tuple[str, ...], Role] = {tuple(tokenize(form)): "phrase" for form in phrases}
    roles |= {tuple(tokenize(form)): "alternative" for form in alternatives}
    longest_first = sorted(roles, key=len, reverse=True)
    spans = token_spans(text)
    tokens = tuple(token for token, _, _ in spans)
    pieces: Marked = []
    done = 0
    for at, (_, start, _) in enumerate(spans):
        form = next((form for form in longest_first if tokens[at : at + len(form)] == form), None)
        if form and start >= done:
            end = spans[at + len(form) - 1][2]
            pieces += [(text[done:start], ""), (text[start:end], roles[form])]
            done = end
    return [piece for piece in (*pieces, (text[done:], "")) if piece[0]]


def cropped(pieces: Marked, margin: int = 90) -> Marked:
    """Shorten the plain stretches of a quote to about `margin` characters on either side of each mark."""

    def crop(at: int, text: str) -> str:
        after_mark, before_mark = at > 0 or len(pieces) == 1, at < len(pieces) - 1
        if len(text) <= margin * (after_mark + before_mark):
            return text
        head = text[:margin].rsplit(" ", 1)[0] + " " if after_mark else ""
        tail = " " + text[-margin:].split(" ", 1)[-1] if before_mark else ""
        return f"{head}…{tail}"

    return [(text if role else crop(at, text), role) for at, (text, role) in enumerate(pieces)]


def wording(pattern: str, x: str = "X", y: str = "Y") -> str:
    """A template's first wording, for reading: "Y(s) [,] such as|like X(s)" gives "Y such as X"."""
    fillers = {"X": x, "Y": y, "Z": "…"}

    def fill(slot: re.Match[str]) -> str:
        filler = fillers[slot[1]]
        return filler + "(s)" * (slot[2] == "s" and not filler.endswith("s"))

    words = (word.strip("[]").split("|")[0] for word in pattern.split() if not OPTIONAL_MARK.fullmatch(word))
    return SLOT.sub(fill, LOOSE_SPACE.sub("", " ".join(words)))
