"""Templates as tables of word numbers, ready to be matched."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, chain, product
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
    wordings, tokens = _wordings(language)
    words = vocabulary.translate(tokens)
    infix, table = words[wordings[:, INFIX]], wordings.copy()
    table[:, SUBJECT] &= vocabulary.traits.kind[infix] == k.AUXILIARY
    order = np.lexsort((table[:, INFIX] - table[:, SUFFIX], infix))
    first = np.searchsorted(infix[order], np.arange(len(vocabulary.words) + 1)).astype(np.int32)
    return Patterns(table[order], words, first, len(language.templates))


@lru_cache(maxsize=4)
def _wordings(language: Language) -> tuple[np.ndarray, list[str]]:
    """The table of wordings with their tokens, before a vocabulary numbers them. Any that may have a subject does."""
    rows, tokens = [], list[str]()
    for number, template in enumerate(language.templates):
        reading = LIST if "Z" in template.slots else _READINGS.get(template.relation, HEADS)
        for (left, right, *_), stretches in _stretches(template, language):
            bounds = [*accumulate(map(len, stretches[:3]), initial=len(tokens))]
            tokens += chain(*stretches[:3])
            plural = left.number == "s", right.number == "s"
            rows.append((number, reading, left.name == "Y", *plural, not stretches[0], *bounds))
    return np.array(rows, np.int64).reshape(-1, STOP + 1), tokens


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
