"""Fits the model's two passes, the second on what the first makes of each text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fitting.boosting import boost
from fitting.examples import Examples, joined
from fitting.training import train
from webmine.evidence import Evidence
from webmine.verdicts.consensus import Consensus
from webmine.verdicts.features import Features
from webmine.verdicts.forest import Forest
from webmine.verdicts.model import Model
from webmine.verdicts.weighing import first_pass, surroundings


class Lesson(NamedTuple):
    """The examples from one text."""

    kind: str
    evidence: Evidence
    pairs: np.ndarray
    examples: Examples


def fit_passes(lessons: Sequence[Lesson], *, reserving: bool) -> tuple[Model, Model, Forest, list[Examples]]:
    """Also gives each lesson's examples as the second pass sees them."""

    def taught(parts: Sequence[Examples]) -> Examples:
        return joined([part.take(~part.reserved) if reserving else part for part in parts])

    first = train(taught([lesson.examples for lesson in lessons]), hidden=(128, 32))
    reconsidered = [with_consensus(lesson, first) for lesson in lessons]
    examples = taught(reconsidered)
    return first, train(examples, hidden=(256, 64)), boost(examples), reconsidered


def with_consensus(lesson: Lesson, first: Model) -> Examples:
    _, evidence, pairs, examples = lesson
    around = surroundings(evidence, pairs)
    consensus = Consensus(len(evidence), around, first_pass(Features(evidence, around), first, around))
    return Examples(*(part.astype(np.float16) for part in consensus.added_to(examples[:3], *pairs.T)), *examples[3:])
