"""Reading template hits from a text. A hit is `whole` when both slots hold whole constituents, and partial when one
holds only a head or the parse is in doubt. Partial hits inform verdicts but never verify one."""

import numpy as np

from webmine.evidence import kinds as k
from webmine.evidence import patterns as p
from webmine.evidence.hits import pack_hit
from webmine.evidence.loops import compiled, inlined, step, wide
from webmine.evidence.slots import (
    LONGEST_LIST,
    Filler,
    Page,
    add_member,
    are_alike,
    category_after,
    filler_after,
    filler_before,
    is_open,
    is_plural,
    outer_end,
    outer_start,
    past_aside,
    walk_back,
    walk_on,
)
from webmine.evidence.vocabulary import EXCLUSION, GENITIVE, SORTAL

ECHO_REACH = 30  # tokens
_ROOM = 1 << 13  # more than one token can add


@compiled
def match_templates(page: Page, patterns: p.Patterns) -> np.ndarray:
    """Rows of (packed hit, sentence). Where wordings overlap, as "is a" and "is a type of" do, the longest holds."""
    ids, kinds = page.tokens.ids, page.tokens.kinds
    hits = np.zeros((len(ids) // 4 + 2 * _ROOM, 2), np.int64)  # Row 0 holds the size and the current sentence.
    hits[0, 0] = 1
    members = np.zeros((LONGEST_LIST + 1, 2), np.int64)
    for at in range(2, len(ids) - 1):
        if hits[0, 0] + _ROOM > len(hits):
            hits = np.concatenate((hits, hits))
        hits[0, 1] += ids[at] == 0
        if page.found.single[at] >= 0 and k.NOMINAL <= kinds[at] <= k.VERBAL:
            _read_echoes(ids, kinds, page.found.single, at, patterns.echo, hits)
        after_slot = k.NOMINAL <= kinds[at - 1] <= k.VERBAL or kinds[at - 1] == k.QUOTE or kinds[at - 1] == k.CLOSING
        if after_slot and patterns.first[ids[at]] < patterns.first[ids[at] + 1]:
            _read_wordings(page, patterns, at, members, hits)
    return hits[1 : hits[0, 0]]


@inlined
def _read_wordings(page: Page, patterns: p.Patterns, at: int, members: np.ndarray, hits: np.ndarray) -> None:
    ids, longest = page.tokens.ids, 0
    for number in range(patterns.first[ids[at]], patterns.first[ids[at] + 1]):
        length = patterns.wordings[number, p.SUFFIX] - patterns.wordings[number, p.INFIX]
        if length < longest:
            break
        if _stands(ids, at, patterns.words, patterns.wordings[number, p.INFIX], length):  # noqa: SIM102
            if _read_wording(page, patterns.wordings[number], patterns.words, at, members, hits):
                longest = length


@inlined
def _stands(ids: np.ndarray, at: int, words: np.ndarray, first: int, length: int) -> bool:
    offset = 0
    while offset < length and at >= 0 and ids[at + offset] == words[first + offset]:
        offset += 1
    return offset == length


@inlined
def _read_wording(
    page: Page, wording: np.ndarray, words: np.ndarray, at: int, members: np.ndarray, hits: np.ndarray
) -> bool:
    ids, kinds, reading, template = page.tokens.ids, page.tokens.kinds, wording[p.READING], wording[p.TEMPLATE]
    prefix, suffix = wording[p.INFIX] - wording[p.PREFIX], wording[p.STOP] - wording[p.SUFFIX]
    left = filler_before(page, at if reading == p.RENAMING else past_aside(page, at - 1, -1) + 1)
    if not left.end or (wording[p.LEFT_PLURAL] and not is_plural(page, left)):
        return False
    opening = left.start
    while not _stands(ids, opening - prefix, words, wording[p.PREFIX], prefix):
        opening -= 1
        if opening < outer_start(page, left):
            return False
    start = at + wording[p.SUFFIX] - wording[p.INFIX]
    right = (
        category_after(page, start) if reading == p.CATEGORY and not wording[p.SWAPPED] else filler_after(page, start)
    )
    if not right.end or (wording[p.RIGHT_PLURAL] and not is_plural(page, right)):
        return False
    if not _stands(ids, outer_end(page, right), words, wording[p.SUFFIX], suffix):
        return False

    before = outer_start(page, left) - 1
    if wording[p.SUBJECT] and kinds[before] > k.CLOSING and not k.CONJUNCTION <= kinds[before] <= k.SUBORDINATOR:
        return True  # "The best form of coffee is ..." says nothing of coffee.
    if reading == p.CATEGORY:
        if not page.traits.roles[ids[before]] & EXCLUSION:
            _add_members(page, wording, left, right, at, members, hits)
    elif reading == p.LIST:
        third = filler_after(page, outer_end(page, right) + suffix)
        if third.end:
            _add_list(page, template, left, right, third, members, hits)
        return third.end > 0
    elif reading == p.COORDINATION:
        _add_coordination(page, wording, left, right, hits)
    else:
        # In "the capital of Peru (Lima)" and "rye, oats, or barley," the left slot is part of something larger.
        attached = prefix == 0 and page.traits.roles[ids[before]] & GENITIVE
        listed = kinds[at] == k.COMMA and kinds[at + 1] == k.CONJUNCTION and walk_back(page, left, members, 0, False)
        whole = reading == p.HEADS or (left.whole and right.whole and not (attached or listed or is_open(page, right)))
        _add(hits, wording[p.SWAPPED], left.term, right.term, template, whole)
    return True


@step
def _add_members(
    page: Page, wording: np.ndarray, left: Filler, right: Filler, at: int, members: np.ndarray, hits: np.ndarray
) -> None:
    """A category's head is a category too, so "soft metals such as tin" gives "metal". A member's head is no member."""
    ids, kinds = page.tokens.ids, page.tokens.kinds
    category, member = (left, right) if wording[p.SWAPPED] else (right, left)
    size = add_member(members, 0, member, not is_open(page, member) and kinds[member.end - 1] == k.NOMINAL)
    if wording[p.SWAPPED]:
        size = walk_on(page, member, members, size)
    elif wording[p.LEFT_PLURAL] or kinds[at] == k.CONJUNCTION or kinds[at + 1] == k.CONJUNCTION:
        size = walk_back(page, member, members, size, wording[p.LEFT_PLURAL] != 0)
    sure = not is_open(page, category) and not page.traits.roles[ids[category.end - 1]] & SORTAL
    head = page.found.single[category.end - 1]
    for row in range(size):
        _add(hits, 0, members[row, 0], category.term, wording[p.TEMPLATE], sure and members[row, 1] != 0)
        if head != category.term:
            _add(hits, 0, members[row, 0], wide(head), wording[p.TEMPLATE], False)


@step
def _add_list(
    page: Page, template: int, first: Filler, second: Filler, third: Filler, members: np.ndarray, hits: np.ndarray
) -> None:
    size = add_member(members, 0, second, True)
    size = add_member(members, size, third, are_alike(page, second, third) and not is_open(page, third))
    if page.tokens.kinds[outer_start(page, second) - 1] != k.COMMA:
        size, second = add_member(members, size, first, are_alike(page, first, second)), first
    size = walk_back(page, second, members, size, False)
    for a in range(size):
        for b in range(a):
            _add(hits, 0, members[a, 0], members[b, 0], template, members[a, 1] != 0 and members[b, 1] != 0)


@step
def _add_coordination(page: Page, wording: np.ndarray, left: Filler, right: Filler, hits: np.ndarray) -> None:
    """In "hot and cold water" the words beside the conjunction are the pair."""
    ids, modifying, single = page.tokens.ids, page.traits.modifying, page.found.single
    swapped, template = wording[p.SWAPPED], wording[p.TEMPLATE]
    nearest_left, nearest_right = wide(single[left.end - 1]), wide(single[right.start])
    if right.end - right.start > 1 and modifying[ids[left.end - 1]] > 0.65:
        _add(hits, swapped, nearest_left, nearest_right, template, modifying[ids[right.start]] > 0.5)
        return
    whole = left.whole and right.whole and are_alike(page, left, right)
    _add(hits, swapped, left.term, right.term, template, whole)
    if not whole and right.end - right.start > 1 and left.end - left.start == 1:
        _add(hits, swapped, nearest_left, nearest_right, template, False)


@inlined
def _read_echoes(ids: np.ndarray, kinds: np.ndarray, single: np.ndarray, at: int, echo: int, hits: np.ndarray) -> None:
    """Words in the same company within one sentence, as in "high tide ... low tide", are usually in contrast."""
    if ids[at + 1] == 0:
        return
    for other in range(at + 2, at + ECHO_REACH):
        if ids[other] == 0:
            break
        before, after = ids[other - 1] == ids[at - 1], ids[other + 1] == ids[at + 1]
        if (before or after) and kinds[other] == kinds[at]:
            content = (before and k.NOMINAL <= kinds[at - 1] <= k.VERBAL) or (after and kinds[at + 1] == k.NOMINAL)
            if content or (before and after and kinds[at - 1] != k.COMMA):
                _add(hits, 0, wide(single[at]), wide(single[other]), echo, False)


@step
def _add(hits: np.ndarray, swapped: int, left: int, right: int, template: int, whole: bool) -> None:
    if left >= 0 and right >= 0 and left != right and hits[0, 0] < len(hits):
        x, y = (right, left) if swapped else (left, right)
        hits[hits[0, 0], 0], hits[hits[0, 0], 1] = pack_hit(x, y, template, whole), hits[0, 1]
        hits[0, 0] += 1
