"""The words of a text, and what the company they keep says of each: its kind, its case and its base form."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import repeat
from typing import NamedTuple

import numpy as np

from webmine.evidence import kinds as k
from webmine.evidence.loops import compiled
from webmine.evidence.text import Portion, Text, Workers, portions
from webmine.language import Language
from webmine.language.inflection import FORMS, Form
from webmine.text import tokenize
from webmine.text.passages import CAPITAL, UPPER

RARE, NUMBER = 1, 2  # stand-ins, after 0 for a sentence's end
STAND_INS = ["", "<rare>", "<number>"]

SORTAL, EXCLUSION, GENITIVE, LOOKS_PLURAL, EDGE = 1, 2, 4, 8, 16  # roles
BASE, PLURAL, PAST, PARTICIPLE, GERUND, COMPARATIVE, SUPERLATIVE = range(1 + len(FORMS))  # forms

# Columns of the counts: the kind before a word, the kind after it, then these.
INSIDE, CAPITALS, UPPERS, MODIFYING = range(2 * k.KINDS, 2 * k.KINDS + 4)


class Traits(NamedTuple):
    """One value a word in each array."""

    count: np.ndarray  # type: ignore[assignment]
    kind: np.ndarray
    roles: np.ndarray
    form: np.ndarray
    lemma: np.ndarray  # the word that this one is counted with: "ran" with "run", but "building" with itself
    stem: np.ndarray  # its base form even where the two are counted apart
    verbal: np.ndarray  # how far it keeps a verb's company, not a noun's
    modifying: np.ndarray  # how often, after a determiner, a content word follows it
    capital: np.ndarray  # how often it has a capital inside a sentence
    upper: np.ndarray


@dataclass
class Vocabulary:
    """Words by falling frequency, after the stand-ins."""

    words: list[str]
    traits: Traits

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def forms(self) -> dict[int, list[str]]:
        """The words that are counted with each lemma that has inflections, itself first."""
        forms: dict[int, list[str]] = {}
        inflected = np.flatnonzero(self.traits.lemma != np.arange(len(self.words)))
        for word, lemma in zip(inflected.tolist(), self.traits.lemma[inflected].tolist(), strict=True):
            forms.setdefault(lemma, [self.words[lemma]]).append(self.words[word])
        return forms

    def translate(self, words: Sequence[str]) -> np.ndarray:
        return _translation(self.numbers, words)

    def spelling(self, word: int, bar: float) -> str:
        """The word with its capitals, if it has them more often than `bar`."""
        text = self.words[word]
        if self.traits.capital[word] <= bar:
            return text
        return text.upper() if self.traits.upper[word] > 0.5 else text.capitalize()

    def extended(self, other: "Vocabulary") -> "Vocabulary":
        """This vocabulary, then the words that only the other has."""
        new = np.array([n for n, word in enumerate(other.words) if word not in self.numbers], np.int64)
        words = self.words + [other.words[n] for n in new]
        renumbered = self.translate(other.words)
        renumbered[new] = np.arange(len(self.words), len(words))
        added = other.traits._replace(lemma=renumbered[other.traits.lemma], stem=renumbered[other.traits.stem])
        traits = Traits(*(np.r_[own, more[new]] for own, more in zip(self.traits, added, strict=True)))
        return Vocabulary(words, traits._replace(lemma=traits.lemma[traits.lemma]))


def learn_vocabulary(
    text: Text, fresh: Sequence[np.ndarray], language: Language, wanted: Iterable[str], least: int, workers: Workers
) -> Vocabulary:
    """The words that occur `least` times, and those of the language's templates and of the wanted phrases."""
    counts = np.asarray(text.word_counts)
    frequent = np.flatnonzero(counts >= least)
    known, wanted_words = text.words, {token for phrase in wanted for token in tokenize(phrase)}
    ranked = [known[n] for n in frequent[np.argsort(-counts[frequent], kind="stable")].tolist()]
    words = list(dict.fromkeys([*STAND_INS, *ranked, *sorted({*language.words, *wanted_words})]))
    kinds = np.array([k.END, k.NOMINAL, k.NUMERAL] + [k.kind_of(w, language.word_classes) for w in words[3:]], np.uint8)
    numbers = {word: number for number, word in enumerate(words)}
    parts = portions(text, fresh, _translation(numbers, known))
    company = sum(workers.map("Counting words", partial(_portion_company, kinds), parts), np.zeros(1, np.float32))
    traits = _traits(company, kinds)
    for role, members in (SORTAL, language.sortals), (EXCLUSION, language.exclusions), (GENITIVE, language.genitives):
        traits.roles[[numbers[word] for word in members if word in numbers]] |= role
    traits.roles[[numbers[word] for word in language.slot_edges]] |= EDGE
    _find_bases(words, numbers, traits, company, language)
    _pool_leanings(traits, company)
    return Vocabulary(words, traits)


def _translation(numbers: dict[str, int], words: Sequence[str]) -> np.ndarray:
    translation = np.fromiter(map(numbers.get, words, repeat(RARE)), np.int32, len(words))
    rare = np.flatnonzero(translation == RARE)
    translation[rare[np.array([words[n][0].isdigit() for n in rare.tolist()], bool)]] = NUMBER
    return translation


def _portion_company(kinds: np.ndarray, portion: Portion) -> np.ndarray:
    return _count_company(*portion.read(), kinds)


@compiled
def _count_company(ids: np.ndarray, flags: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    company = np.zeros((len(kinds), MODIFYING + 1), np.float32)
    for at in range(2, len(ids) - 1):
        word, before, after = ids[at], kinds[ids[at - 1]], kinds[ids[at + 1]]
        company[word, before] += 1
        company[word, k.KINDS + after] += 1
        if before > k.QUOTE or before == k.COMMA:
            company[word, INSIDE] += 1
            company[word, CAPITALS] += flags[at] & CAPITAL != 0
            company[word, UPPERS] += flags[at] & UPPER != 0
        company[word, MODIFYING] += k.DEFINITE <= before <= k.POSSESSIVE and after == k.NOMINAL
    return company


def _leanings(company: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How often each word has a verb's company, and a noun's."""
    before, after = company[:, : k.KINDS].T, company[:, k.KINDS : 2 * k.KINDS].T
    as_verb = before[[k.MODAL, k.SUBJECT]].sum(axis=0) + before[[k.AUXILIARY, k.INFINITIVE]].sum(axis=0) / 2
    as_verb += after[[k.DEFINITE, k.INDEFINITE, k.DETERMINER, k.OBJECT]].sum(axis=0) + before[k.ADVERB] / 2
    as_noun = before[k.DEFINITE : k.POSSESSIVE + 1].sum(axis=0)
    return as_verb, as_noun + (before[k.PREPOSITION] + after[k.AUXILIARY] + after[k.MODAL]) / 2


def _traits(company: np.ndarray, kinds: np.ndarray) -> Traits:
    (as_verb, as_noun), inside = _leanings(company), np.maximum(company[:, INSIDE], 1)
    verbal, capital = (as_verb + 0.2) / (as_verb + as_noun + 2), company[:, CAPITALS] / inside
    modifying = (company[:, MODIFYING] + 0.3) / (company[:, k.DEFINITE : k.POSSESSIVE + 1].sum(axis=1) + 1)
    verbal[RARE], modifying[RARE], capital[RARE] = 0.05, 0, 0
    blank, same = np.zeros(len(kinds), np.uint8), np.arange(len(kinds), dtype=np.int32)
    count, upper = company[:, : k.KINDS].sum(axis=1), company[:, UPPERS] / inside
    return Traits(count, kinds, blank, blank.copy(), same, same.copy(), verbal, modifying, capital, upper)


def _pool_leanings(traits: Traits, company: np.ndarray) -> None:
    """A word with little evidence of its own leans as its inflections do. Only verbs have a past or a gerund."""
    as_verb, as_noun = _leanings(company)
    conjugated = (traits.form >= PAST) & (traits.form <= GERUND)
    verbs, nouns = (np.bincount(traits.stem, cues, len(cues)) for cues in (as_verb + conjugated, as_noun))
    family = ((verbs + 0.2) / (verbs + nouns + 2))[traits.stem]
    traits.verbal[NUMBER:] = ((as_verb + 2 * family) / (as_verb + as_noun + 2))[NUMBER:]


def _find_bases(
    words: list[str], numbers: dict[str, int], traits: Traits, company: np.ndarray, language: Language
) -> None:
    """Fill in forms, stems and lemmas. Rules say what a word may be a form of, and counts say whether it is."""
    content = [word for word, kind in zip(words, traits.kind.tolist(), strict=True) if kind == k.NOMINAL]
    traits.roles[[numbers[word] for word in content if language.inflection.looks_plural(word)]] |= LOOKS_PLURAL
    count, infinitives = traits.count, company[:, k.MODAL] + company[:, k.INFINITIVE] * traits.verbal
    objects = company[:, k.KINDS + k.DEFINITE : k.KINDS + k.POSSESSIVE].sum(axis=1)

    def fits(word: int, form: Form, base: int) -> bool:
        if form == "plural":
            same_case = abs(traits.capital[word] - traits.capital[base]) < 0.6 and traits.capital[word] < 0.8
            return same_case and count[word] < 20 * (count[base] + 1)
        if form in ("comparative", "superlative"):
            forms = (language.inflection.inflect(words[base], degree) for degree in ("comparative", "superlative"))
            return traits.modifying[base] > 0.5 and all(form in numbers for form in forms)
        return traits.capital[word] < 0.8 and infinitives[base] + 1 > count[word] / 100

    for inflected, analyses in language.inflection.analyses(content).items():
        word = numbers[inflected]
        fitting = [(form, numbers[base]) for form, base in analyses if fits(word, form, numbers[base])]
        if fitting:
            form, base = max(fitting, key=lambda fit: (count if fit[0] == "plural" else infinitives)[fit[1]])
            traits.form[word], traits.stem[word] = 1 + FORMS.index(form), base
            # "Frightened" and "building" have lives of their own; "carried" and "carrying" do not.
            adjectival = count[word] > 3 * count[base] and objects[word] < count[word] / 20
            if form == "plural" or (traits.form[word] < COMPARATIVE and traits.verbal[word] > 0.5 and not adjectival):
                traits.lemma[word] = base
    traits.roles[traits.form == PLURAL] |= LOOKS_PLURAL
    traits.roles[:] |= traits.roles[traits.lemma] & SORTAL
    # "Founded" is a form of "found", and that of "find", but of the two steps only a plural's holds: "findings".
    themselves = np.arange(len(words))
    traits.lemma[:] = np.where(traits.lemma[traits.lemma] == traits.lemma, traits.lemma, themselves)
    chained = (traits.stem[traits.stem] != traits.stem) & (traits.form != PLURAL)
    traits.stem[chained] = themselves[chained]
    traits.stem[:] = traits.stem[traits.stem]
