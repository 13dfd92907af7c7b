"""How two spellings differ, and whether a short one abbreviates a long one."""

import unicodedata
from collections.abc import Sequence
from functools import cache

EDGE = " "  # stands before and after a word


def difference(first: str, second: str, context: int = 1) -> tuple[str, str]:
    """What is left of each spelling without the start and end that they share, but for `context` letters of each."""
    first, second = EDGE + first + EDGE, EDGE + second + EDGE
    start = _shared_start(first[:-1], second[:-1])
    end = _shared_start(first[start:][::-1], second[start:][::-1])
    start, end = max(start - context, 0), max(end - context, 0)
    return first[start : len(first) - end], second[start : len(second) - end]


def _shared_start(first: str, second: str) -> int:
    at, shorter = 0, min(len(first), len(second))
    while at < shorter and first[at] == second[at]:
        at += 1
    return at


def rule_name(first: str, second: str) -> str:
    """("our", "or") is "-our/-or", and (" oes", " es") is "oes-/es-"."""
    return "/".join(f"{side.strip()}-" if side.startswith(EDGE) else f"-{side.strip()}" for side in (first, second))


def without_accents(text: str) -> str:
    """Only Latin letters lose theirs: in other scripts a mark makes another letter."""
    return text if text.isascii() else "".join(map(_plain_letter, text))


@cache
def _plain_letter(letter: str) -> str:
    plain = unicodedata.normalize("NFD", letter)[0]
    return plain if plain.isascii() else letter


def inner_letters(short: str, words: Sequence[str], optional: Sequence[bool]) -> int | None:
    """The fewest letters of `short` that are not initials, where each word gives its initial and then any of its
    letters in order, and `optional` words may give none. None if there is no such reading."""
    costs = {0: 0}  # letters of `short` accounted for -> inner letters used
    for word, skippable in zip(words, optional, strict=True):
        following = dict(costs) if skippable else {}
        for done, cost in costs.items():
            if short[done : done + 1] == word[0]:
                letters, taken = iter(word[1:]), 1
                while True:
                    following[done + taken] = min(following.get(done + taken, len(short)), cost + taken - 1)
                    if done + taken == len(short) or short[done + taken] not in letters:
                        break
                    taken += 1
        costs = following
    return costs.get(len(short))
