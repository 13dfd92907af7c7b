"""Inflections, tested one by one. Evidence counts a form with its base, so here each gets contexts of its own."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence import kinds as k
from webmine.evidence.boundaries import Marked
from webmine.evidence.loops import mix, step
from webmine.evidence.sparse import unit_rows
from webmine.evidence.vocabulary import COMPARATIVE
from webmine.language.inflection import FORMS
from webmine.structure.forms.letters import ending_rule
from webmine.structure.forms.variants import Variant

DIMENSIONS = 64  # of the topic space
SAMPLED = 80  # occurrences of a form
REACH = 6  # tokens on each side
LEAST_SUPPORT = 12  # Spurious endings, as in tou/toi, have less.


class Inflections(NamedTuple):
    """One value for each inflected word."""

    word: np.ndarray
    base: np.ndarray
    likeness: np.ndarray  # of its contexts and its base's; 0 if no more than nine in ten random pairs have
    sentence: np.ndarray
    base_sentence: np.ndarray


class FormPlan(NamedTuple):
    """Which words to gather contexts for, with one value a word in each array."""

    row: np.ndarray  # where its contexts are summed, or -1
    share: np.ndarray  # of its occurrences to read
    lemma: np.ndarray
    term: np.ndarray  # or -1
    vectors: np.ndarray  # for each term


def plan_forms(evidence: Evidence) -> FormPlan:
    traits, wanted = evidence.vocabulary.traits, np.union1d(*_inflected(evidence))
    row = np.full(len(traits.count), -1, np.int32)
    row[wanted] = np.arange(len(wanted))
    vectors = evidence.likeness.topic.vectors[:, :DIMENSIONS].astype(np.float32)
    share = (SAMPLED / np.maximum(traits.count, 1)).astype(np.float32)
    return FormPlan(row, share, traits.lemma, evidence.inventory.lookup.single[traits.lemma], vectors)


def _inflected(evidence: Evidence) -> tuple[np.ndarray, np.ndarray]:
    """Words and their bases. Not "building" or "frightened", which have lives of their own."""
    traits, single = evidence.vocabulary.traits, evidence.inventory.lookup.single
    base = np.where(traits.form >= COMPARATIVE, traits.stem, traits.lemma)
    seen = np.minimum(traits.count, traits.count[base]) > 0
    words = np.flatnonzero((base != np.arange(len(base))) & (single[base] >= 0) & seen)
    return words, base[words]


@step
def read_forms(tokens: Marked, plan: FormPlan, first_sentence: int, sums: np.ndarray, sentences: np.ndarray) -> None:
    """For each row, add up the vectors of the words around it, and note a sentence if it has none yet."""
    ids, sentence = tokens.ids, first_sentence
    for at in range(2, len(ids) - 1):
        word, row = ids[at], plan.row[ids[at]]
        sentence += word == 0
        if row < 0 or tokens.named[at] or tokens.joined[at] or (mix(sentence, at) >> 30) * 2.0**-33 >= plan.share[word]:
            continue
        if sentences[row] < 0:
            sentences[row] = sentence
        for direction in (-1, 1):
            for near in range(at + direction, at + direction * (REACH + 1), direction):
                if ids[near] == 0:
                    break
                term = plan.term[ids[near]]
                if term >= 0 and tokens.kinds[near] <= k.VERBAL and plan.lemma[ids[near]] != plan.lemma[word]:
                    total, vector = sums[row], plan.vectors[term]
                    for dimension in range(len(total)):
                        total[dimension] += vector[dimension]


def compare_forms(evidence: Evidence, plan: FormPlan, sums: np.ndarray, sentences: np.ndarray) -> Inflections:
    words, base_words = _inflected(evidence)
    forms, bases = plan.row[words], plan.row[base_words]
    contexts = unit_rows(sums)
    contexts = unit_rows(contexts - contexts.sum(axis=0) / max(len(contexts), 1))
    likeness = np.einsum("ij,ij->i", contexts[forms], contexts[bases])
    by_chance = np.einsum("ij,ij->i", contexts[forms], contexts[np.random.default_rng(0).permutation(bases)])
    likeness[likeness <= np.quantile(np.r_[by_chance, 0], 0.9)] = 0
    seen = np.minimum(sentences[forms], sentences[bases]) >= 0
    columns = words, base_words, np.clip(likeness, 0, 1), sentences[forms], sentences[bases]
    return Inflections(*(column[seen] for column in columns))


def inflection_variants(evidence: Evidence, inflections: Inflections) -> Iterator[Variant]:
    """Each form after its base, the commonest first. A change that few words share must be the language's usual one."""
    words, forms = evidence.vocabulary.words, evidence.vocabulary.traits.form
    rows = [*zip(*(column.tolist() for column in inflections), strict=True)]
    changes = [ending_rule(words[base], words[word]) for word, base, *_ in rows]
    uses = Counter(change for change, (_, _, likeness, *_) in zip(changes, rows, strict=True) if likeness)
    for change, (word, base, likeness, sentence, base_sentence) in zip(changes, rows, strict=True):
        form, attested = FORMS[forms[word] - 1], uses[change] >= LEAST_SUPPORT
        if attested or evidence.language.inflection.inflect(words[base], form) == words[word]:
            rule = change if uses[change] > 2 else f"other {form}"
            score = (likeness > 0) * (1 + likeness) / 2
            yield Variant(words[base], words[word], "inflection", rule, score, base_sentence, sentence)
