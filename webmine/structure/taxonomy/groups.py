"""Sets of phrases that all mean the same. Sameness is not transitive: "shore" is a "bank", and so is "lender"."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import TypeVar

Term = TypeVar("Term", bound=Hashable)


def groups(pairs: Sequence[tuple[Term, Term]], *, overlapping: bool) -> Iterator[list[Term]]:
    """Groups in which every two terms are one of the pairs, grown from the best pair down.

    Overlapping groups cover every pair. Otherwise each term is in one group at most.
    """
    neighbours: dict[Term, dict[Term, None]] = defaultdict(dict)  # best first
    for first, second in pairs:
        neighbours[first][second] = neighbours[second][first] = None
    memberships: dict[Term, set[int]] = defaultdict(set)
    for number, (first, second) in enumerate(pairs):
        ours, theirs = memberships[first], memberships[second]
        if not ours.isdisjoint(theirs) if overlapping else ours or theirs:
            continue
        group = [first, second]
        for term in min(neighbours[first], neighbours[second], key=len):
            if (overlapping or not memberships[term]) and all(term in neighbours[member] for member in group):
                group.append(term)
        for term in group:
            memberships[term].add(number)
        yield group
