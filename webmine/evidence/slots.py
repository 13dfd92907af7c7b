"""What fills a slot: the constituent that starts or ends beside a template's words, and the lists it is part of."""

from typing import NamedTuple

import numpy as np

from webmine.evidence import kinds as k
from webmine.evidence.boundaries import BOUNDARY, Marked
from webmine.evidence.inventory import Found
from webmine.evidence.loops import inlined, step, wide
from webmine.evidence.vocabulary import GENITIVE, LOOKS_PLURAL, SORTAL, Traits

LONGEST_SLOT = 12  # tokens
LONGEST_ASIDE = 40
LONGEST_LIST = 16


class Page(NamedTuple):
    """A text with all that slots are read from."""

    tokens: Marked
    found: Found
    traits: Traits


class Filler(NamedTuple):
    term: int  # the constituent, or else its head; -1 if neither is a term
    whole: bool
    start: int
    end: int  # 0 if no constituent is there


@inlined
def filler_before(page: Page, end: int) -> Filler:
    kinds, found = page.tokens.kinds, page.found
    end -= kinds[end - 1] == k.QUOTE
    if not k.NOMINAL <= kinds[end - 1] <= k.VERBAL:
        return Filler(-1, False, 0, 0)
    start = end - 1
    while page.tokens.strength[start] < BOUNDARY and end - start < LONGEST_SLOT:
        start -= 1
    longest = found.up_to_here[end - 1]
    if longest < 0:
        return Filler(-1, False, start, end)
    first = wide(found.start[longest])
    whole = first <= start and page.tokens.strength[first] >= BOUNDARY
    return Filler(wide(found.term[longest]), whole, min(start, first), end)


@step
def filler_after(page: Page, start: int) -> Filler:
    kinds, found, strength = page.tokens.kinds, page.found, page.tokens.strength
    for _ in range(3):
        start += kinds[start] == k.QUOTE or k.DEFINITE <= kinds[start] <= k.DETERMINER
    if not k.NOMINAL <= kinds[start] <= k.VERBAL:
        return Filler(-1, False, 0, 0)
    longest = found.from_here[start]
    reach = wide(found.end[longest]) if longest >= 0 else start + 1
    end = reach
    while strength[end] < BOUNDARY and end - start < LONGEST_SLOT:
        end += 1
    if kinds[end] == k.POSSESSIVE:
        return Filler(-1, False, start, end)
    if longest >= 0 and end == reach:
        return Filler(wide(found.term[longest]), True, start, end)
    head = found.up_to_here[end - 1]
    return Filler(wide(found.term[head]) if head >= 0 and found.start[head] >= start else -1, False, start, end)


@step
def category_after(page: Page, start: int) -> Filler:
    """The noun in "a very old, dark and bitter kind of beer": "beer"."""
    ids, kinds, traits = page.tokens.ids, page.tokens.kinds, page.traits
    filler = Filler(-1, False, 0, 0)
    for _ in range(5):
        start += kinds[start] == k.DEGREE
        filler = filler_after(page, start)
        if not filler.end:
            break
        last, following = ids[filler.end - 1], kinds[filler.end]
        if (traits.roles[last] & SORTAL and traits.roles[ids[filler.end]] & GENITIVE) or (
            traits.modifying[last] > 0.75 and (following == k.COMMA or following == k.CONJUNCTION)
        ):
            start = filler.end + 1
        elif kinds[filler.end - 1] == k.VERBAL and k.NOMINAL <= following <= k.VERBAL:
            start = filler.end
        else:
            return filler
    return Filler(-1, False, 0, 0)


@inlined
def outer_start(page: Page, filler: Filler) -> int:
    """Where a filler starts with its determiners and opening quotation mark."""
    kinds, start = page.tokens.kinds, filler.start
    while filler.start - start < 3 and (kinds[start - 1] == k.QUOTE or k.DEFINITE <= kinds[start - 1] <= k.DETERMINER):
        start -= 1
    return start


@inlined
def outer_end(page: Page, filler: Filler) -> int:
    return filler.end + (page.tokens.kinds[filler.end] == k.QUOTE)


@inlined
def past_aside(page: Page, at: int, direction: int) -> int:
    """The token beyond the bracketed aside that starts (or, going back, ends) at this one; itself if none does."""
    kinds = page.tokens.kinds
    near, far = (k.OPENING, k.CLOSING) if direction > 0 else (k.CLOSING, k.OPENING)
    if kinds[at] == near:
        for distance in range(1, LONGEST_ASIDE):
            kind = kinds[at + direction * distance]
            if kind == far:
                return at + direction * (distance + 1)
            if kind == k.END or kind == near:
                break
    return at


@inlined
def is_plural(page: Page, filler: Filler) -> bool:
    return page.traits.roles[page.tokens.ids[filler.end - 1]] & LOOKS_PLURAL != 0


@inlined
def is_open(page: Page, filler: Filler) -> bool:
    """Whether the constituent goes on with "of"."""
    return page.traits.roles[page.tokens.ids[filler.end]] & GENITIVE != 0


@inlined
def are_alike(page: Page, first: Filler, second: Filler) -> bool:
    """Whether two fillers could be members of one list: both names, both verbs, or both common nouns."""
    named, kinds = page.tokens.named, page.tokens.kinds
    return named[first.end - 1] == named[second.end - 1] and kinds[first.end - 1] == kinds[second.end - 1]


@inlined
def add_member(members: np.ndarray, size: int, filler: Filler, whole: bool) -> int:
    members[size, 0], members[size, 1] = filler.term, filler.whole and whole
    return size + 1


@step
def walk_back(page: Page, filler: Filler, members: np.ndarray, size: int, conjunction: bool) -> int:
    """Add the members of the list that ends in this filler, as rows of (term, whole). Gives the new size."""
    kinds = page.tokens.kinds
    while size < LONGEST_LIST:
        at = separator = outer_start(page, filler) - 1
        at -= conjunction and kinds[at] == k.CONJUNCTION
        at -= kinds[at] == k.COMMA
        if at == separator:
            break
        member = filler_before(page, past_aside(page, at, -1) + 1)
        if not member.end or not are_alike(page, member, filler):
            break
        opener = outer_start(page, member) - 1
        if kinds[opener] == k.PREPOSITION and kinds[opener - 1] == k.END:  # "In winter, swans and geese ..."
            break
        size, filler, conjunction = add_member(members, size, member, True), member, False
    return size


@step
def walk_on(page: Page, filler: Filler, members: np.ndarray, size: int) -> int:
    """Add the members of the list that starts with this filler, if it ends as a list does. Gives the new size."""
    kinds, first = page.tokens.kinds, size
    while size < LONGEST_LIST:
        at = separator = past_aside(page, outer_end(page, filler), 1)
        at += kinds[at] == k.COMMA
        comma, last = at > separator, kinds[at] == k.CONJUNCTION
        member = filler_after(page, at + last)
        if at + last == separator or not member.end or kinds[member.start] != kinds[filler.start]:
            break
        if last and (kinds[at + 1] == k.DETERMINER or (comma and size == first)):  # "and other ...", or a new clause
            return size
        size, filler = add_member(members, size, member, not is_open(page, member)), member
        if last:
            return size
    following = kinds[outer_end(page, filler)]
    return size if following <= k.CLOSING or size == first else size - 1
