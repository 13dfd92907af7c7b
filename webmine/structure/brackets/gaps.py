"""The gaps between a sentence's chunks, each with how strongly a constituent ends there."""

from collections.abc import Sequence
from enum import IntEnum

from webmine.structure.brackets.chunks import Chunk, Part

FINITE = (Part.VERB, Part.AUXILIARY)
VERBS = (*FINITE, Part.PARTICIPLE)
NOUNS = (Part.NOUN, Part.PRONOUN)
HEADS = (*VERBS, Part.INFINITIVE, Part.GENITIVE, Part.PREPOSITION, Part.SUBORDINATOR)  # These take what follows.


class Gap(IntEnum):
    """From the weakest to the strongest. This order, with the reach of each part, is all that was chosen on trees."""

    COMPLEMENT = 1  # sat | on
    GENITIVE = 2  # a cup | of
    CONJUNCTION = 3  # tea and | coffee
    LIST = 4  # tea , | coffee
    MODIFIER = 5  # tea | that cooled
    PREPOSITION = 6  # drank tea | in
    ADJUNCT = 7  # drank tea , | when
    INNER_VERB = 8  # because the tea | cooled
    SECOND_VERB = 9  # boiled and | cooled
    MAIN_VERB = 10  # the tea | cooled
    CLAUSE = 11  # it cooled , and | we
    STOP = 12


_AFTER_A_PHRASE = {
    Part.GENITIVE: Gap.GENITIVE,
    Part.ASIDE: Gap.GENITIVE,
    Part.PARTICIPLE: Gap.MODIFIER,
    Part.PREPOSITION: Gap.PREPOSITION,
    Part.INFINITIVE: Gap.PREPOSITION,
}


def gaps_of(chunks: Sequence[Chunk]) -> list[Gap]:
    """The gap before each chunk. Each subordinator claims a finite verb; the first unclaimed is the main verb."""
    parts, gaps = _parts(chunks), []
    has_verb, claims = False, 0
    last_finite = max((at for at, part in enumerate(parts) if part in FINITE), default=-1)
    for at, (chunk, part, before) in enumerate(zip(chunks, parts, [None, *parts], strict=False)):
        if part == Part.PARTICIPLE and before in NOUNS and at > last_finite and not (has_verb or chunk.after):
            part = Part.VERB
        if at == 0 or Part.STOP in chunk.after:
            gap, has_verb, claims = Gap.STOP, part in FINITE, 0
        elif (
            chunk.after
            and not claims
            and _starts_clause(chunks, at)
            and (not has_verb or Part.CONJUNCTION in chunk.after)
        ):
            gap, has_verb = Gap.CLAUSE if has_verb else Gap.MAIN_VERB, False
        elif Part.CONJUNCTION in chunk.after and part in VERBS:
            gap = Gap.SECOND_VERB
        elif part in FINITE and (chunk.after or before not in HEADS or before == Part.SUBORDINATOR):
            if claims:
                gap, claims = Gap.COMPLEMENT if before == Part.SUBORDINATOR else Gap.INNER_VERB, claims - 1
            elif has_verb:
                gap = Gap.SECOND_VERB if chunk.after else Gap.INNER_VERB
            else:
                gap, has_verb = Gap.MAIN_VERB, True
        else:
            gap = _local_gap(before, chunk, part, parts[at + 1] if at + 1 < len(parts) else None)
        claims += part == Part.SUBORDINATOR
        gaps.append(gap)
    return gaps


def _parts(chunks: Sequence[Chunk]) -> list[Part]:
    """An adverb counts as the verb that it stands before."""
    parts = [chunk.part for chunk in chunks]
    for at in reversed(range(len(parts) - 1)):
        if parts[at] == Part.ADVERB and parts[at + 1] in VERBS and not chunks[at + 1].after:
            parts[at] = parts[at + 1]
    return parts


def _starts_clause(chunks: Sequence[Chunk], at: int) -> bool:
    """Whether a noun starts here, and a finite verb comes before any separator or subordinator."""
    ends = (c for c in chunks[at + 1 :] if c.after or c.part in (*FINITE, Part.SUBORDINATOR))
    end = next(ends, None) if chunks[at].part in NOUNS else None
    return end is not None and end.part in FINITE and not end.after


def _local_gap(before: Part | None, chunk: Chunk, part: Part, following: Part | None) -> Gap:
    if chunk.after and part in NOUNS and before in (*NOUNS, Part.ASIDE):
        return Gap.LIST if Part.COMMA in chunk.after else Gap.CONJUNCTION
    if part == Part.SUBORDINATOR and following in FINITE and before not in HEADS:
        return Gap.MODIFIER
    if chunk.after:
        return Gap.ADJUNCT
    return Gap.COMPLEMENT if before in HEADS and part != Part.ASIDE else _AFTER_A_PHRASE.get(part, Gap.ADJUNCT)
