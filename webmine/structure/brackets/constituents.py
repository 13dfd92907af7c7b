"""Constituents: each chunk starts one, which runs on until a gap is too strong for it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from webmine.evidence import kinds as k
from webmine.structure.brackets.chunks import Chunk, Part, chunks_of
from webmine.structure.brackets.gaps import FINITE, NOUNS, Gap, gaps_of
from webmine.structure.brackets.leaves import Word

Span = tuple[int, int]

# The strongest gap that a constituent crosses, by the part that starts it.
REACH = {
    Part.NOUN: Gap.MODIFIER,
    Part.PREPOSITION: Gap.MODIFIER,
    Part.GENITIVE: Gap.MODIFIER,
    Part.VERB: Gap.INNER_VERB,
    Part.PARTICIPLE: Gap.INNER_VERB,
    Part.SUBORDINATOR: Gap.SECOND_VERB,
    Part.AUXILIARY: Gap.SECOND_VERB,
    Part.INFINITIVE: Gap.SECOND_VERB,
}


def constituents(words: Sequence[Word]) -> tuple[set[Span], dict[int, float]]:
    """Spans of leaves, none crossing another, and the strength of the boundary before each leaf, from 0 to 1."""
    spans: set[Span] = set()
    strengths = dict.fromkeys((word.position for word in words), 1.0)
    pending = [words]
    while pending:
        chunks = chunks_of(pending.pop())
        gaps = gaps_of(chunks)
        spans.update((chunks[start].start, chunks[end - 1].end) for start, end in _over_chunks(chunks, gaps))
        for (before, chunk), gap in zip(pairwise(chunks), gaps[1:], strict=True):
            strengths |= dict.fromkeys(range(before.end, chunk.start + 1), gap / Gap.STOP)
        for chunk in chunks:
            strengths |= dict.fromkeys(range(chunk.start + 1, chunk.end), 0.0)
            if chunk.part == Part.ASIDE:
                pending.append(chunk.words[1:-1])
            else:
                strengths |= {word.position: word.strength / Gap.STOP for word in chunk.words[1:]}
                spans.update(_within(chunk))
    return spans, strengths


def _over_chunks(chunks: Sequence[Chunk], gaps: Sequence[Gap]) -> Iterator[Span]:
    """From the right, so that a constituent takes in the later ones whole."""
    size, gaps = len(chunks), [*gaps, Gap.STOP]
    ends = [0] * size
    for at in reversed(range(size)):
        part, before, end = chunks[at].part, chunks[at - 1].part if at else None, at + 1
        yield at, end
        reach = REACH.get(part, 0)
        if part in NOUNS and gaps[at] in (Gap.CONJUNCTION, Gap.LIST):  # The first member of a list holds the others.
            reach = Gap.GENITIVE
        while gaps[end] <= reach:
            end = ends[end]
        yield at, end
        if part in NOUNS and before in (Part.SUBORDINATOR, Part.VERB) and gaps[end] == Gap.INNER_VERB:
            end = ends[end]
        elif part in NOUNS and gaps[at] >= Gap.MAIN_VERB:  # A subject runs up to its verb.
            verb = next(later for later in range(end, size + 1) if gaps[later] >= Gap.MAIN_VERB)
            end = verb if gaps[verb] == Gap.MAIN_VERB and chunks[verb].part not in NOUNS else end
        elif part in FINITE and gaps[at] not in (Gap.COMPLEMENT, Gap.SECOND_VERB):
            while gaps[end] == Gap.SECOND_VERB:
                end = ends[end]
        yield at, end
        ends[at] = end
    cuts = [at for at, gap in enumerate(gaps) if gap >= Gap.CLAUSE]
    yield from pairwise(cuts) if len(cuts) > 2 else ()


def _within(chunk: Chunk) -> Iterator[Span]:
    """Possessors and hyphenated words."""
    start = chunk.start
    for word, following in pairwise(chunk.words):
        if word.kind == k.POSSESSIVE:
            yield chunk.start, word.position + 1
        if not word.joined:
            start = word.position
        elif not following.joined:
            yield start, word.position + 1
