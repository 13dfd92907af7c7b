"""How two spellings differ, and whether a short one abbreviates a long one."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np

EDGE = " "  # stands before and after a word
LONGEST = 24  # letters of a word that is compared with all others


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


def ending_rule(base: str, form: str) -> str:
    """Such as "-s", "-y/-ies" or "-an/-en"."""
    start = _shared_start(base, form)
    return rule_name(base[start:], form[start:]).removeprefix("-/")


def one_slip_apart(words: Sequence[str], shortest: int) -> list[tuple[str, str]]:
    """Pairs with a letter dropped, changed or swapped with the next, or with the last two dropped, in order.

    A word's hash is a weighted sum of its letters, so the hashes of all its slips follow from running sums.
    """
    words = sorted(word for word in words if shortest - 1 <= len(word) < LONGEST)
    letters = np.array(words, f"U{LONGEST}").view(np.uint32).reshape(-1, LONGEST).astype(np.int64)
    weights = np.random.default_rng(0).integers(1 << 62, size=LONGEST)
    sums, shifted = np.cumsum(letters * weights, axis=1), np.cumsum(letters * np.roll(weights, 1), axis=1)
    hashes, lengths = sums[:, -1], np.count_nonzero(letters, axis=1)
    word, at = np.nonzero(letters * (lengths >= shortest)[:, None])
    own, long = letters[word, at] * weights[at], np.flatnonzero(lengths >= shortest + 2)
    dropped = sums[word, at] - own + shifted[word, -1] - shifted[word, at]
    swapped = hashes[word] + (letters[word, at + 1] - letters[word, at]) * (weights[at] - weights[at + 1])
    slips, owners = np.r_[dropped, swapped, sums[long, lengths[long] - 3]], np.r_[word, word, long]
    numbers, found = dict(zip(hashes.tolist(), range(len(words)), strict=True)), np.isin(slips, hashes)
    pairs = {(owner, numbers[slip]) for owner, slip in zip(owners[found].tolist(), slips[found].tolist(), strict=True)}

    blanked = hashes[word] - own - weights[at]
    order = np.argsort(blanked, kind="stable")
    starts = np.flatnonzero(np.r_[True, np.diff(blanked[order]) != 0, True])
    for run in np.flatnonzero(np.diff(starts) > 1).tolist():
        pairs.update(combinations(word[order[starts[run] : starts[run + 1]]].tolist(), 2))
    return sorted({(words[min(pair)], words[max(pair)]) for pair in pairs if pair[0] != pair[1]})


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
