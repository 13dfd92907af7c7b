"""Spelling rules: changes of one letter that, word after word, leave contexts and word class as they were."""

from collections import defaultdict
from functools import cache

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence import kinds as k
from webmine.structure.forms.comparing import Comparer
from webmine.structure.forms.letters import difference, one_slip_apart, rule_name, without_accents

SHORTEST = 5  # letters in the longer spelling
LEAST_SUPPORT = 3
LEAST_SHARE = 0.6  # of the pairs that differ by a rule, those that must share contexts
MOST_CONTRASTED = 0.25
SAME_CLASS = 0.85  # the likeness of usage from which two terms are of one word class
ACCENT, HYPHEN_OR_SPACE = "accent/none", "hyphen/space"


def spelling_rule(first: str, second: str) -> str:
    return rule_name(*sorted(difference(first, second), key=lambda side: (-len(side), side)))


def learn_spelling_rules(compare: Comparer) -> dict[str, np.ndarray]:
    """Each well-attested rule, with all the pairs of terms that differ by it."""
    terms, stems = _common_words(compare), compare.evidence.inventory.stems
    looks_plural = compare.evidence.language.inflection.looks_plural
    by_rule: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for first, second in one_slip_apart([*terms], SHORTEST):
        if stems[terms[first]] != stems[terms[second]] and looks_plural(first) == looks_plural(second):
            by_rule[spelling_rule(first, second)].append((terms[first], terms[second]))
    frequent = {rule: np.array(pairs) for rule, pairs in by_rule.items() if len(pairs) >= LEAST_SUPPORT}
    return {rule: pairs for rule, pairs in frequent.items() if _is_attested(compare, pairs)}


def _is_attested(compare: Comparer, pairs: np.ndarray) -> bool:
    """Derivations such as -ism/-ist change the usage, and affixes such as macro-/micro- are contrasted."""
    compared = compare(pairs)
    support = np.count_nonzero((compared.likeness >= compare.bar) & ~compared.contrasted)
    return bool(
        support >= max(LEAST_SUPPORT, LEAST_SHARE * len(pairs))
        and compared.contrasted.mean() <= MOST_CONTRASTED
        and np.median(compared.usage) >= SAME_CLASS
        and np.median(compared.syntax) >= compare.bar
    )


def _common_words(compare: Comparer) -> dict[str, int]:
    vocabulary, single = compare.evidence.vocabulary, compare.evidence.inventory.lookup.single
    words = np.flatnonzero((single >= 0) & (vocabulary.traits.kind == k.NOMINAL))
    words = words[~compare.evidence.named[single[words]]].tolist()
    return {text: int(single[word]) for word in words if (text := vocabulary.words[word]).isalpha()}


def bare_letters(evidence: Evidence, terms: np.ndarray) -> list[str]:
    """The terms' letters, without inflection, accents, hyphens or spaces. Those of "1-2" and "12" stay apart."""
    inventory, vocabulary = evidence.inventory, evidence.vocabulary

    @cache
    def bare(word: int) -> str:
        text = vocabulary.words[word]
        return "" if text == "-" else f" {text}" if text[0].isdigit() else without_accents(text)

    lemmas, offsets = vocabulary.traits.lemma[inventory.tokens].tolist(), inventory.offsets.tolist()
    return ["".join(map(bare, lemmas[offsets[term] : offsets[term + 1]])) for term in terms.tolist()]


def same_letters(evidence: Evidence) -> np.ndarray:
    """Each term that has the letters of a commoner one, after that one."""
    first: dict[str, int] = {}
    letters = bare_letters(evidence, np.arange(len(evidence)))
    pairs = [(other, term) for term, text in enumerate(letters) if (other := first.setdefault(text, term)) != term]
    return np.array(pairs, np.int64).reshape(-1, 2)


def spacing_rule(first: str, second: str) -> str:
    """What sets apart two keys with the same letters."""
    if without_accents(first) == without_accents(second):
        return ACCENT
    if first.count("-") == second.count("-"):
        return "space/closed"
    return "hyphen/closed" if first.count(" ") == second.count(" ") else HYPHEN_OR_SPACE
