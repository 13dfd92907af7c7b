"""A sentence as chunks: runs of words that Evidence's boundaries hold together, each with the part that it plays."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from webmine.evidence import kinds as k
from webmine.evidence.vocabulary import GERUND, PARTICIPLE, PAST
from webmine.structure.brackets.leaves import Word

MODIFIER = 0.8  # the share of its uses before a noun from which a word is a modifier
APART = 0.75  # the strength of a boundary that parts two nouns


class Part(Enum):
    NOUN = auto()
    PRONOUN = auto()
    VERB = auto()
    PARTICIPLE = auto()  # a verb that needs no subject
    AUXILIARY = auto()
    INFINITIVE = auto()
    GENITIVE = auto()
    PREPOSITION = auto()
    SUBORDINATOR = auto()
    ADVERB = auto()
    ASIDE = auto()
    # These only separate chunks.
    CONJUNCTION = auto()
    COMMA = auto()
    STOP = auto()


SEPARATORS = (Part.CONJUNCTION, Part.COMMA, Part.STOP)
_PARTS = {
    k.SUBJECT: Part.PRONOUN,
    k.OBJECT: Part.PRONOUN,
    k.AUXILIARY: Part.AUXILIARY,
    k.MODAL: Part.AUXILIARY,
    k.INFINITIVE: Part.INFINITIVE,
    k.PREPOSITION: Part.PREPOSITION,
    k.SUBORDINATOR: Part.SUBORDINATOR,
    k.CONJUNCTION: Part.CONJUNCTION,
    k.ADVERB: Part.ADVERB,
    k.COMMA: Part.COMMA,
}
_DETERMINERS = (k.DEFINITE, k.INDEFINITE, k.DETERMINER)
_NOTHING = Word(-1, False, k.END, False, 1, 0, 0, False, False)


@dataclass(slots=True)
class Chunk:
    part: Part
    words: list[Word]
    after: set[Part]  # the separators before it

    @property
    def start(self) -> int:
        return self.words[0].position

    @property
    def end(self) -> int:
        return self.words[-1].position + 1


def chunks_of(words: Sequence[Word]) -> list[Chunk]:
    """Quotation marks are passed over, and what stands in brackets is one chunk."""
    words = [word for word in words if word.kind != k.QUOTE]
    chunks: list[Chunk] = []
    separators: set[Part] = set()
    at = 0
    while at < len(words):
        word, end, last = words[at], _aside_end(words, at), chunks[-1] if chunks and not separators else None
        part = Part.ASIDE if end > at + 1 else _part(word, last, words[at + 1] if at + 1 < len(words) else _NOTHING)
        if part in SEPARATORS:
            separators.add(part)
        elif last and last.part == part and _goes_on(last, word):
            last.words.append(word)
        else:
            chunks.append(Chunk(part, words[at:end], separators))
            separators = set()
        at = end
    return chunks


def _aside_end(words: Sequence[Word], start: int) -> int:
    depth = 0
    for at in range(start, len(words)):
        depth += (words[at].kind == k.OPENING) - (words[at].kind == k.CLOSING)
        if depth <= 0:
            return at + 1
    return start + 1


def _part(word: Word, last: Chunk | None, following: Word) -> Part:
    if word.stop or word.genitive:
        return Part.STOP if word.stop else Part.GENITIVE
    if word.kind == k.VERBAL and not (last and _lacks_its_noun(last)):
        return _verbal_part(word, last.part if last else None, following)
    if word.kind == k.INFINITIVE and following.kind not in (k.VERBAL, k.AUXILIARY, k.MODAL):
        return Part.PREPOSITION
    if word.kind == k.CONJUNCTION and last and last.words[-1].kind == following.kind == k.NOMINAL:
        joins_modifiers = min(last.words[-1].modifying, following.modifying) > MODIFIER  # "social and economic change"
        return Part.NOUN if joins_modifiers else Part.CONJUNCTION
    return _PARTS.get(word.kind, Part.NOUN)


def _lacks_its_noun(chunk: Chunk) -> bool:
    last = chunk.words[-1]
    modified = len(chunk.words) > 1 and last.kind == k.NOMINAL and last.modifying > MODIFIER
    return modified or last.kind in (k.DEFINITE, k.INDEFINITE, k.POSSESSIVE)


def _verbal_part(word: Word, before: Part | None, following: Word) -> Part:
    """Adjectives and adverbs keep a verb's company too, but have none of its forms."""
    modifies = following.kind == k.NOMINAL and word.modifying > 0.5
    if not word.inflects:
        return Part.NOUN if modifies or word.modifying < 0.5 else Part.ADVERB
    if modifies and word.form in (PAST, PARTICIPLE) and before in (Part.GENITIVE, Part.PREPOSITION, Part.VERB):
        return Part.NOUN
    passive = word.form == PAST and before != Part.PRONOUN and following.kind == k.PREPOSITION
    return Part.PARTICIPLE if word.form in (PARTICIPLE, GERUND) or passive else Part.VERB


def _goes_on(chunk: Chunk, word: Word) -> bool:
    """Whether a word joins the chunk before it, which plays the same part."""
    last = chunk.words[-1]
    if chunk.part != Part.NOUN:
        return word.kind == k.MODAL  # "could n't"
    if word.kind in _DETERMINERS:
        return last.kind in (*_DETERMINERS, k.POSSESSIVE, k.DEGREE)
    return not (word.kind == last.kind == k.NOMINAL and word.strength > APART)
