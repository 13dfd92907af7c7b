"""A sentence's tree, as a record and as bracketed text."""

from collections import Counter
from typing import NamedTuple

from webmine.structure.brackets.constituents import Span, constituents
from webmine.structure.brackets.leaves import WordReader, found_leaves, given_leaves

MAX_LEAVES = 1_000
MAX_CHARACTERS = 20_000


class Tree(NamedTuple):
    """`text` is "(X (X the cat) sat)". An empty sentence has an empty tree, and so has one that is `refused`."""

    text: str
    leaves: list[str]
    spans: list[Span]  # of two or more leaves, in the order in which they open
    strengths: list[float]  # of the boundary between each leaf and the next, from 0 to 1
    refused: str = ""  # why

    @property
    def row(self) -> tuple[str, str]:
        """The tree and its strengths, as they are stored."""
        return self.text, " ".join(map(str, self.strengths))


def tree_of(sentence: str, read: WordReader, *, tokenized: bool) -> Tree:
    if len(sentence) > MAX_CHARACTERS:
        return Tree("", [], [], [], f"longer than {MAX_CHARACTERS:,} characters, the limit for a sentence")
    leaves = given_leaves(sentence) if tokenized else found_leaves(sentence)
    if not 0 < len(leaves) <= MAX_LEAVES:
        return Tree("", [], [], [], f"longer than {MAX_LEAVES:,} tokens, the limit for a sentence" * bool(leaves))
    found, strengths = constituents(read(leaves))
    spans = sorted({(0, len(leaves))} | {(a, b) for a, b in found if b - a > 1}, key=lambda span: (span[0], -span[1]))
    texts, opened, closed = [leaf.text for leaf in leaves], Counter(a for a, _ in spans), Counter(b for _, b in spans)
    text = " ".join("(X " * opened[at] + _escaped(leaf) + ")" * closed[at + 1] for at, leaf in enumerate(texts))
    return Tree(text, texts, spans, [round(strengths[at], 2) for at in range(1, len(leaves))])


def _escaped(leaf: str) -> str:
    return leaf.replace("(", "-LRB-").replace(")", "-RRB-")
