"""Templates as tables of word numbers, ready to be matched."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from webmine.evidence import kinds as k
from webmine.evidence.vocabulary import Vocabulary
from webmine.language import Language, Template
from webmine.language.templates import ARTICLE, Slot
from webmine.text import tokenize

# How a template's slots are read.
CATEGORY, RENAMING, COORDINATION, LIST, HEADS = range(5)
_READINGS = {"broader": CATEGORY, "equivalent": RENAMING, "sibling": COORDINATION, "opposite": COORDINATION}

# Columns of a wording. Its words run from PREFIX to INFIX to SUFFIX to STOP; the first two slots flank the infix.
TEMPLATE, READING, SWAPPED, LEFT_PLURAL, RIGHT_PLURAL, SUBJECT, PREFIX, INFIX, SUFFIX, STOP = range(10)


class Patterns(NamedTuple):
    wordings: np.ndarray  # by the first word of the infix, then longest infix first
    words: np.ndarray
    first: np.ndarray  # word -> the first wording whose infix starts with it or a later word
    echo: int  # the number after the last template's


def compile_patterns(language: Language, vocabulary: Vocabulary) -> Patterns:
    rows, words = [], list[int]()
    for number, template in enumerate(language.templates):
        reading = LIST if "Z" in template.slots else _READINGS.get(template.relation, HEADS)
        for (left, right, *_), stretches in _stretches(template, language):
            bounds = [len(words)]
            for stretch in stretches[:3]:
                words += vocabulary.translate(stretch).tolist()
                bounds.append(len(words))
            infix = words[bounds[1]]
            subject = bounds[0] == bounds[1] and vocabulary.traits.kind[infix] == k.AUXILIARY
            row = number, reading, left.name == "Y", left.number == "s", right.number == "s", subject, *bounds
            rows.append((infix, bounds[1] - bounds[2], *row))
    table = np.array(sorted(rows), np.int64).reshape(-1, STOP + 3)
    first = np.searchsorted(table[:, 0], np.arange(len(vocabulary.words) + 1)).astype(np.int32)
    return Patterns(np.ascontiguousarray(table[:, 2:]), np.array(words, np.int32), first, len(language.templates))


def _stretches(template: Template, language: Language) -> Iterator[tuple[list[Slot], list[list[str]]]]:
    """Each wording as its slots, and the tokens before, between and after them."""
    articles = sorted(language.inflection.articles.values()) or [""]
    for wording in template.wordings:
        for parts in product(*(articles if part == ARTICLE else [part] for part in wording)):
            stretches: list[list[str]] = [[]]
            for part in parts:
                if isinstance(part, Slot):
                    stretches.append([])
                else:
                    stretches[-1] += tokenize(part)
            yield [part for part in parts if isinstance(part, Slot)], stretches
