"""The one pass over the text that word forms and frames add to Evidence's own. It is kept, so replay needs no text."""

from concurrent.futures import Executor
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np

from webmine.evidence import Evidence, Text
from webmine.evidence.boundaries import mark
from webmine.evidence.evidence import least_count
from webmine.evidence.text import Portion, Workers, pieces, portions
from webmine.evidence.vocabulary import Traits
from webmine.progress import Progress
from webmine.structure.forms.inflections import FormPlan, Inflections, compare_forms, plan_forms, read_forms
from webmine.structure.frames.reading import Frames, Lexicon, Uses, lexicon_of, pool_frames, read_frames, recurring

MOST_TOKENS = 100_000_000  # Of a longer text, shards are read at even steps.


class SecondReading(NamedTuple):
    inflections: Inflections
    frames: Frames


def read_again(
    evidence: Evidence, text: Text, fresh: list[np.ndarray], executor: Executor | None, progress: Progress
) -> SecondReading:
    tokens, plan = int(np.sum(text.word_counts)), plan_forms(evidence)
    parts = portions(text, fresh, evidence.vocabulary.translate(text.words))[:: ceil((tokens + 1) / MOST_TOKENS)]
    least = 1 + least_count(min(tokens, MOST_TOKENS))
    work = partial(
        _read_portion, evidence.vocabulary.traits, plan, lexicon_of(evidence), ceil(least / len(parts) / 1.5)
    )
    sums, sentences, uses = zip(
        *Workers(executor, progress).map("Reading word forms and frames", work, parts), strict=True
    )
    inflections = compare_forms(evidence, plan, np.sum(sums, axis=0), np.max(sentences, axis=0))
    return SecondReading(inflections, pool_frames(uses, least))


def _read_portion(
    traits: Traits, plan: FormPlan, lexicon: Lexicon, least: int, portion: Portion
) -> tuple[np.ndarray, np.ndarray, Uses]:
    rows, uses = plan.row.max() + 1, []
    sums, sentences = np.zeros((rows, plan.vectors.shape[1]), np.float32), np.full(rows, -1)
    for ids, flags, first_sentence in pieces(portion):
        tokens = mark(ids, flags, traits)
        read_forms(tokens, plan, first_sentence, sums, sentences)
        uses.append(read_frames(tokens, lexicon, first_sentence))
    return sums, sentences, recurring(uses, least)
