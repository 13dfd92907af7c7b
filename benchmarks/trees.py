"""Treebank files, and unlabelled sentence F1 as work on grammar induction scores it."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

PUNCTUATION = {",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"}
DEVELOPMENT = 1_000  # the first trees of GUM, on which the settings were chosen
Span = tuple[int, int]


class GoldTree(NamedTuple):
    leaves: list[str]
    is_word: list[bool]
    spans: set[Span]

    def scored(self, spans: Iterable[Span]) -> set[Span]:
        """Spans over the words alone, without single words and the whole sentence."""
        before = [0, *accumulate(self.is_word)]
        return {(a, b) for start, end in spans for a, b in [(before[start], before[end])] if 1 < b - a < before[-1]}


def read_trees(path: Path) -> list[GoldTree]:
    return [_tree(line) for line in path.read_text(encoding="utf-8").splitlines()]


def _tree(line: str) -> GoldTree:
    tree, starts = GoldTree([], [], set()), []
    for tag, leaf, bracket in re.findall(r"\(([^\s()]+) ([^\s()]+)\)|([()])", line):
        if bracket == "(":
            starts.append(len(tree.leaves))
        elif bracket == ")":
            tree.spans.add((starts.pop(), len(tree.leaves)))
        elif tag != "-NONE-":
            tree.leaves.append(leaf)
            tree.is_word.append(tag not in PUNCTUATION)
    return tree


def right_branching(tree: GoldTree) -> set[Span]:
    return {(start, len(tree.leaves)) for start in range(len(tree.leaves))}


def sentence_f1(trees: Sequence[GoldTree], guesses: Iterable[Iterable[Span]]) -> float:
    """The mean over the sentences that have a span to find, out of 100."""
    pairs = ((tree.scored(tree.spans), tree.scored(guess)) for tree, guess in zip(trees, guesses, strict=True))
    scores = [2 * len(gold & guess) / (len(gold) + len(guess)) for gold, guess in pairs if gold]
    return 100 * sum(scores) / len(scores)
