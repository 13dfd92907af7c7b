"""A sentence with one phrase in square brackets: its context, and other phrases put in its place."""

import re

import numpy as np

from webmine.errors import WebmineError
from webmine.evidence import kinds as k
from webmine.evidence import windows as w
from webmine.evidence.boundaries import mark
from webmine.evidence.contexts import SYNTAX
from webmine.evidence.vocabulary import BASE, PARTICIPLE, PAST, PLURAL, RARE, Vocabulary
from webmine.language import Language
from webmine.language.inflection import FORMS
from webmine.text import join_tokens, tokenize

MAX_CHARACTERS = 2_000
_BLOCKS = {columns[0]: block for block, columns in SYNTAX.contexts}
_BEFORE_A_BASE = (k.END, k.MODAL, k.INFINITIVE, k.SUBJECT)
_BRACKETED = re.compile(r"([^\[\]]*)\[([^\[\]]*)\]([^\[\]]*)")


def split_marked(sentence: str) -> tuple[str, str, str]:
    """The text before the brackets, inside them and after them."""
    if len(sentence) > MAX_CHARACTERS:
        raise WebmineError(f"A sentence may have at most {MAX_CHARACTERS:,} characters; this has {len(sentence):,}.")
    parts = _BRACKETED.fullmatch(sentence)
    if not parts or not tokenize(parts[2]):
        raise WebmineError('Put exactly one phrase in square brackets, as in "a [hard] task".')
    return parts[1], parts[2].strip(), parts[3]


class Marked:
    """The sentence in the words of a vocabulary."""

    def __init__(self, before: str, phrase: str, after: str, vocabulary: Vocabulary, language: Language) -> None:
        self.vocabulary, self.traits, self.inflection = vocabulary, vocabulary.traits, language.inflection
        self.before, self.phrase, self.after = before, phrase, after
        self.left, self.tokens, self.right = map(tokenize, (self.before, self.phrase, self.after))
        ids = np.r_[0, 0, vocabulary.translate([*self.left, *self.tokens, *self.right]), 0].astype(np.int32)
        start, end = 2 + len(self.left), 2 + len(self.left) + len(self.tokens)
        self.words, self._sides = ids[start:end].tolist(), (ids[start - 1 :: -1], ids[end:])
        self.kinds = mark(ids, np.zeros(len(ids), np.uint8), self.traits).kinds[[start - 1, start]]
        head = self.words[self._head(self.words)]
        self.form, self._pooled = int(self.traits.form[head]), self.traits.lemma[head] != head
        word, self._verb = vocabulary.words[head], self.traits.verbal[head] > 0.5 and self.kinds[0] in _BEFORE_A_BASE
        if self.form == BASE and self.inflection.is_irregular_past(word) and self._is_finite():
            self.form, self._pooled = PAST, True
        if self.form == PAST and self._is_participle():
            self.form = PARTICIPLE

    def topic(self) -> np.ndarray:
        """The lemmas of the nearest content words on each side."""
        words = np.concatenate([self._content(side)[: w.CONTENT_WORDS] for side in self._sides])
        return self.traits.lemma[words[words > RARE]]

    def collocates(self) -> list[tuple[int, int]]:
        """The content words that touch the phrase, each with the block of its `SYNTAX` contexts that faces it."""
        lemmas = zip((self.traits.lemma[side[0]] for side in self._sides), (w.RIGHT_1, w.LEFT_1), strict=True)
        return [(int(lemma), _BLOCKS[side]) for lemma, side in lemmas if self.traits.kind[lemma] == k.NOMINAL]

    def contexts(self) -> list[int]:
        """The words around the phrase, as columns of the `SYNTAX` view of contexts."""
        places = (w.LEFT_1, w.LEFT_2, w.LEFT_CONTENT), (w.RIGHT_1, w.RIGHT_2, w.RIGHT_CONTENT)
        columns = []
        for side, (first, second, content) in zip(self._sides, places, strict=True):
            words = *zip((first, second), side, strict=False), *((content, word) for word in self._content(side)[:1])
            lemmas = ((place, int(self.traits.lemma[word])) for place, word in words)
            columns += [_BLOCKS[place] * w.CONTEXT_WORDS + lemma for place, lemma in lemmas if lemma < w.CONTEXT_WORDS]
        return columns

    def repeats(self, words: list[int]) -> bool:
        """Whether a term holds the bracketed phrase's content words, or has none that the sentence lacks."""
        theirs, ours = self._stems(words), self._stems(self.words)
        return ours <= theirs or theirs <= ours | {*self.traits.stem[self.topic()].tolist()}

    def inflected(self, words: list[int]) -> list[str] | None:
        """A term's tokens in the form that the bracketed phrase has; None if the text never shows that form."""
        traits, numbers, at = self.traits, self.vocabulary.numbers, self._head(words)
        tokens, head = [self.vocabulary.words[word] for word in words], words[at]
        # "Frightened" is counted apart from "frighten", so it may be an adjective, which "afraid" can replace.
        if self.form == BASE and self._verb:
            forms = [self.vocabulary.words[traits.stem[head]]]
        elif self.form == BASE or not (self._pooled or traits.verbal[head] > 0.5):
            forms = [self.vocabulary.words[traits.lemma[head]]]
        else:
            form, base = FORMS[self.form - 1], self.vocabulary.words[traits.stem[head]]
            usual = self.inflection.inflect(base, form)
            kind = "past" if usual == self.inflection.inflect(base, "past") else form
            forms = [usual, *(other for its_kind, other in self.inflection.forms(base) if its_kind == kind)]
        if not (forms := [form for form in forms if form in numbers]):
            return None
        tokens[at] = max(forms, key=lambda form: traits.count[numbers[form]])
        return tokens

    def around(self, tokens: list[str], left: int, right: int) -> str:
        """The tokens with so many neighbours on each side."""
        before = self.left[len(self.left) - left :]
        if before and before[-1] in self.inflection.articles.values():
            before[-1] = self.inflection.article(tokens[0])
        return join_tokens([*before, *tokens, *self.right[:right]])

    def cased(self, text: str) -> str:
        """A replacement in the capitals of the phrase, where they are the sentence's and not the phrase's own."""
        if self.traits.capital[self.words[0]] > 0.6 and self.left:
            return text
        if self.phrase.isupper() and len(self.phrase) > 1 and self.traits.upper[self.words[0]] < 0.5:
            return text.upper()
        return text[0].upper() + text[1:] if self.phrase[0].isupper() else text

    def rewritten(self, text: str) -> str:
        """The sentence with the replacement, and the article that it takes."""
        before = self.before
        if self.left and self.left[-1] in self.inflection.articles.values():
            article = self.inflection.article(text.lower())
            before = re.sub(
                r"\w+(?=\s*$)", lambda old: article.capitalize() if old[0][0].isupper() else article, before
            )
        return before + text + self.after

    def _content(self, words: np.ndarray) -> np.ndarray:
        return words[self.traits.kind[words] == k.NOMINAL]

    def _stems(self, words: list[int]) -> set[int]:
        content = [word for word in words if self.traits.kind[word] in (k.NOMINAL, k.ADVERB)]
        return {*self.traits.stem[content or words].tolist()}

    def _head(self, words: list[int]) -> int:
        """Which word takes the inflection: a verb's first, or a noun's last before any function word."""
        linked = next((at for at, word in enumerate(words) if at and self.traits.kind[word] > k.VERBAL), len(words))
        verb = self.traits.verbal[words[0]] > 0.5 or (
            self.kinds[1] == k.VERBAL and self.traits.form[words[0]] != PLURAL
        )
        return 0 if verb and not (self.traits.kind[words] == k.HYPHEN).any() else linked - 1

    def _is_finite(self) -> bool:
        """For a word such as "cut" or "left", which may or may not be a past."""
        before, kind = self.kinds
        return before in (k.SUBJECT, k.AUXILIARY) or (before == k.NOMINAL and kind == k.VERBAL)

    def _is_participle(self) -> bool:
        kinds = self.traits.kind[self._sides[0][:4]].tolist()
        adverb_first = kinds[0] == k.NOMINAL and self.traits.verbal[self._sides[0][0]] > 0.5
        return next((kind for kind in kinds[int(adverb_first) :] if kind not in (k.ADVERB, k.DEGREE)), 0) == k.AUXILIARY
