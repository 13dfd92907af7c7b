"""What Evidence says of pairs of terms that look alike: whether they are used alike, and what is said of the two."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence import kinds as k
from webmine.evidence.sparse import unit_rows

LEAST_LIKENESS = 0.35
CHANCE_PAIRS = 4_000
# These may join two spellings of one word, so they neither equate nor contrast.
NEUTRAL_FAMILIES = ("or", "slash", "that is")


class Compared(NamedTuple):
    """One value a pair in each array."""

    likeness: np.ndarray  # of their contexts
    syntax: np.ndarray  # of the words right beside them
    usage: np.ndarray  # of the kinds of word beside them, which tells word classes apart
    aliases: np.ndarray  # sentences that give one as a name for the other
    contrasted: np.ndarray  # whether they are more often listed or opposed
    named: np.ndarray  # whether either is a name
    seen: np.ndarray  # how often the rarer occurs


class Comparer:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        templates = evidence.language.templates
        relations = [None if template.family in NEUTRAL_FAMILIES else template.relation for template in templates]
        # After the templates come echoes: two terms in the same context within one sentence.
        self.equates = np.array([relation == "equivalent" for relation in relations] + [False])
        self._contrasts = np.array([relation in ("sibling", "opposite") for relation in relations] + [False])

    @cached_property
    def bar(self) -> float:
        """The likeness from which two terms share contexts: more than 99 in 100 random pairs do."""
        a, b = np.random.default_rng(0).integers(len(self.evidence), size=(2, CHANCE_PAIRS))
        return max(LEAST_LIKENESS, float(np.quantile(self._likeness(a, b)[0], 0.99)))

    def __call__(self, pairs: np.ndarray) -> Compared:
        evidence, (a, b) = self.evidence, pairs.T
        company = [unit_rows(np.sqrt(evidence.reading.usage[terms, : 2 * k.KINDS])) for terms in (a, b)]
        owner, hits = evidence.reading.hits.between(pairs.ravel(), pairs[:, ::-1].ravel())
        aliases, contrasts = (
            np.bincount(owner // 2, hits.count * hits.whole * counted[hits.template], len(pairs))
            for counted in (self.equates, self._contrasts)
        )
        named, seen = evidence.named[pairs].any(axis=1), evidence.seen[pairs].min(axis=1)
        return Compared(*self._likeness(a, b), _dots(*company), aliases, contrasts > aliases + seen / 500, named, seen)

    def _likeness(self, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        spaces = self.evidence.likeness.syntax, self.evidence.likeness.topic
        syntax, topic = (_dots(space.vectors[a], space.vectors[b]) for space in spaces)
        return (syntax + topic) / 2, syntax


def _dots(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", first.astype(np.float32), second.astype(np.float32))
