"""Variants: pairs of terms that a spelling rule, their spacing or an abbreviation's letters bear out."""

from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence import kinds as k
from webmine.evidence.loops import distinct, keyed_pairs, pair_keys
from webmine.records import RELATIONS
from webmine.structure.forms.comparing import Compared, Comparer
from webmine.structure.forms.letters import EDGE, difference, inner_letters
from webmine.structure.forms.spellings import (
    ACCENT,
    HYPHEN_OR_SPACE,
    SAME_CLASS,
    SHORTEST,
    bare_letters,
    learn_spelling_rules,
    same_letters,
    spacing_rule,
    spelling_rule,
)
from webmine.verdicts import Verdicts
from webmine.verdicts.support import best_shared_frames

VARIANT = RELATIONS.index("variant")
LONGEST_ABBREVIATION = 8
SHORTEST_NAME = 7
FEW_USES = 10  # Below this, contexts say too little to gainsay an alias hit.

Fit = tuple[str, str, float]  # kind, rule and score


class Variant(NamedTuple):
    """Two keys that differ as a rule says. The score is 0 if the evidence does not bear them out."""

    phrase: str
    form: str
    kind: str
    rule: str
    score: float
    sentence: int
    form_sentence: int


class Variants(NamedTuple):
    pairs: np.ndarray  # of terms
    found: list[Variant]  # for each pair


def find_variants(evidence: Evidence, verdicts: Verdicts) -> Variants:
    """Learn the spelling rules, and test the pairs that they, the letters, alias hits or the verdicts suggest."""
    if not len(evidence):
        return Variants(np.zeros((0, 2), np.int64), [])
    compare = Comparer(evidence)
    rules = learn_spelling_rules(compare)
    proposed = verdicts.pairs[verdicts.probabilities[:, VARIANT] > 0.1]
    pairs = np.concatenate([*rules.values(), same_letters(evidence), _aliases(compare), proposed]).astype(np.int64)
    return explain(compare, keyed_pairs(distinct(pair_keys(pairs))), rules)


def _aliases(compare: Comparer) -> np.ndarray:
    """Pairs with an alias hit and the same first letter."""
    hits, inventory = compare.evidence.reading.hits, compare.evidence.inventory
    hits = hits.take(hits.whole & compare.equates[hits.template])
    initials = np.array([word[:1] for word in inventory.vocabulary.words])[inventory.tokens[inventory.offsets[:-1]]]
    return np.column_stack([hits.x, hits.y])[initials[hits.x] == initials[hits.y]]


def explain(compare: Comparer, pairs: np.ndarray, rules: Collection[str]) -> Variants:
    """Those of the pairs whose letters fit a rule."""
    evidence = compare.evidence
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    letters = bare_letters(evidence, pairs.ravel())
    columns = zip(*(column.tolist() for column in compare(pairs)), strict=True)
    rows, found = [], []
    for row, ((a, b), values, sentences) in enumerate(
        zip(pairs.tolist(), columns, _examples(evidence, pairs), strict=True)
    ):
        compared, keys = Compared(*values), (evidence.inventory.key(a), evidence.inventory.key(b))
        if letters[2 * row] == letters[2 * row + 1]:
            fits = [*_as_respacing(compare, keys, compared)]
        else:
            fits = [*_as_respelling(compare, keys, compared, rules), *_as_abbreviation(compare, a, b, compared)]
        if fits and min(sentences) >= 0:
            rows.append(row)
            kind, rule, score = fits[0]
            found.append(Variant(*keys, kind, rule, score, *sentences))
    return Variants(pairs[rows], found)


def _in_context(compare: Comparer, pair: Compared, leniency: float = 1.0) -> float:
    """A score, or 0 unless the pair shares contexts. Where the letters leave little doubt, less of that will do."""
    alike = pair.likeness >= compare.bar / leniency**2 and pair.usage >= SAME_CLASS / leniency**0.5
    return float((alike and not pair.contrasted) * (1 + pair.likeness) / 2)


def _as_respacing(compare: Comparer, keys: tuple[str, str], pair: Compared) -> Iterator[Fit]:
    rule = spacing_rule(*keys)
    if rule != ACCENT or len(keys[0]) >= (SHORTEST_NAME if pair.named else SHORTEST - 1):
        yield "spacing", rule, _in_context(compare, pair, 1.4 if rule == HYPHEN_OR_SPACE else 1.2)


def _as_respelling(compare: Comparer, keys: tuple[str, str], pair: Compared, rules: Collection[str]) -> Iterator[Fit]:
    """Names that look alike are seldom one name, so they need an alias hit."""
    if (rule := spelling_rule(*keys)) in rules and not pair.named:
        yield "spelling", rule, _in_context(compare, pair, 1.2)
    elif pair.aliases and min(map(len, keys)) >= (SHORTEST_NAME if pair.named else SHORTEST):
        changed = "".join(difference(*keys, context=0))
        inside = not any(EDGE in side for side in difference(*keys))
        if inside and changed.isalpha() and len(changed) <= 3:
            stated = bool(pair.seen < FEW_USES and not pair.contrasted)
            yield "spelling", "stated respelling", max(_in_context(compare, pair), 0.6 * stated)


def _as_abbreviation(compare: Comparer, a: int, b: int, pair: Compared) -> Iterator[Fit]:
    """Initials need one alias hit. Letters from inside words fit by chance too, so they also need shared contexts."""
    vocabulary, inventory = compare.evidence.vocabulary, compare.evidence.inventory
    for short, long in ((a, b), (b, a)) if pair.aliases else ():
        (word, *rest), words = inventory.words(short), inventory.words(long)
        text, tokens = vocabulary.words[word], [vocabulary.words[number] for number in words]
        if rest or word in words or len(text) > min(LONGEST_ABBREVIATION, len("".join(tokens)) / 2):
            continue
        kinds = vocabulary.traits.kind[words].tolist()
        optional = [kind != k.NOMINAL or before == k.HYPHEN for before, kind in pairwise([k.END, *kinds])]
        inner = inner_letters(text, tokens, optional) if kinds[0] == kinds[-1] == k.NOMINAL else None
        if inner is not None:
            marked = vocabulary.traits.upper[word] > 0.5 or pair.aliases > 1
            fits = not inner or (marked and pair.likeness >= compare.bar / 2)
            score = 1 - (1 + inner / len(text)) / (3 + pair.aliases)
            yield "abbreviation", "inner letters" if inner else "initials", float(fits * score)


def _examples(evidence: Evidence, pairs: np.ndarray) -> list[list[int]]:
    """A sentence for each term: in a context that the two share, or else in any, or else in a hit; -1 if none."""
    frames, hits = evidence.reading.frames, evidence.reading.hits
    sentences = np.full(pairs.shape, -1)
    owner, found = hits.between(pairs.ravel(), pairs[:, ::-1].ravel())
    sentences[owner // 2] = found.sentence[:, None]
    shared, offsets = best_shared_frames(evidence, pairs), frames.weights.indptr
    entries = np.where(shared >= 0, shared, np.where(offsets[pairs] < offsets[pairs + 1], offsets[pairs], -1))
    sentences[entries >= 0] = frames.sentence[entries[entries >= 0]]
    return sentences.tolist()
