"""Finding frames in a text: a few words between two noun phrases, or before one, and what fills those slots."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence import kinds as k
from webmine.evidence.boundaries import BOUNDARY, Marked
from webmine.evidence.inventory import Lookup
from webmine.evidence.loops import compiled, inlined, mix, slot_of, step
from webmine.evidence.vocabulary import BASE, GENITIVE, GERUND, NUMBER, PARTICIPLE, PAST

LONGEST = 8  # tokens between the slots
MOST_FRAMES = 6_000  # with one slot, and with two
MOST_USES = 3_000  # kept of one frame
NO_SLOT, NO_TERM = -2, -1  # as fillers; a pronoun, a number and a rare word are no term
COPULA, DENIAL, RELATIVE, VERB, MODIFIER, OF = 1, 2, 4, 8, 16, 32  # cues


class Uses(NamedTuple):
    """One value for each occurrence of a frame. A frame with one slot has it last, so its `first` is `NO_SLOT`."""

    frame: np.ndarray  # a hash of its lemmas and voice
    first: np.ndarray
    last: np.ndarray
    sentence: np.ndarray
    words: np.ndarray  # a row each, padded with 0


class Frames(NamedTuple):
    """Frames, the commonest first, with a sample of their uses and their usual wordings."""

    occurrences: np.ndarray
    slots: np.ndarray
    frame: np.ndarray  # These four have a value for each use, in order of frame.
    first: np.ndarray
    last: np.ndarray
    sentence: np.ndarray
    wording_frame: (
        np.ndarray
    )  # These three have a row for each wording, in order of frame and then the commonest first.
    wording_count: np.ndarray
    wording: np.ndarray


class Lexicon(NamedTuple):
    """What frames are read with. The arrays have one value a word."""

    lemma: np.ndarray
    stem: np.ndarray
    form: np.ndarray
    cues: np.ndarray
    lookup: Lookup


def lexicon_of(evidence: Evidence) -> Lexicon:
    vocabulary, language, traits = evidence.vocabulary, evidence.language, evidence.vocabulary.traits
    inflected = np.isin(traits.form, (PAST, PARTICIPLE, GERUND))
    cues = (VERB * (np.bincount(traits.stem, inflected, len(inflected)) > 0)[traits.stem]).astype(np.uint8)
    cues[(traits.modifying > 0.75) & (traits.capital < 0.5)] |= MODIFIER
    cues[traits.roles & GENITIVE != 0] |= OF
    for cue, words in (COPULA, language.copulas), (DENIAL, language.denials), (RELATIVE, language.relatives):
        cues[[vocabulary.numbers[word] for word in words if word in vocabulary.numbers]] |= cue
    return Lexicon(traits.lemma, traits.stem, traits.form, cues, evidence.inventory.lookup)


def read_frames(tokens: Marked, lexicon: Lexicon, first_sentence: int) -> Uses:
    hashes, rows = _find_uses(tokens, lexicon, first_sentence)
    first, last, sentence, start, end = rows.T.copy()
    places = start[:, None] + np.arange(LONGEST, dtype=np.int32)
    return Uses(hashes.copy(), first, last, sentence, tokens.ids[places * (places < end[:, None])])


def recurring(parts: Sequence[Uses], least: int) -> Uses:
    """The uses of the frames that occur `least` times, and of a few that share a bucket with one."""
    uses = Uses(*map(np.concatenate, zip(*parts, strict=True)))
    buckets = uses.frame >> 41
    kept = np.flatnonzero(np.bincount(buckets)[buckets] >= least)
    return Uses(*(column[kept] for column in uses))


def pool_frames(parts: Sequence[Uses], least: int) -> Frames:
    uses = recurring(parts, least)
    _, example, frame, count = np.unique(uses.frame, return_index=True, return_inverse=True, return_counts=True)
    slots = 1 + (uses.first[example] != NO_SLOT)
    ranked = np.argsort(-count, kind="stable")[: np.count_nonzero(count >= least)]
    chosen = ranked[np.where(slots[ranked] == 1, *(np.cumsum(slots[ranked] == n) for n in (1, 2))) <= MOST_FRAMES]
    number = np.full(len(count), -1, np.int32)
    number[chosen] = np.arange(len(chosen))
    sampled = np.random.default_rng(0).random(len(frame)) * count[frame] < MOST_USES
    rows = np.flatnonzero(sampled & (number[frame] >= 0))
    rows = rows[np.argsort(number[frame[rows]], kind="stable")]
    owner, words = number[frame[rows]], uses.words[rows]

    _, first, times = np.unique(_hash_rows(owner, words), return_index=True, return_counts=True)
    order = np.lexsort((first, -times, owner[first]))
    first, times = first[order], times[order]
    times = np.round(times * np.maximum(count[chosen][owner[first]] / MOST_USES, 1)).astype(np.int32)
    fillers = uses.first[rows], uses.last[rows], uses.sentence[rows]
    return Frames(count[chosen], slots[chosen], owner, *fillers, owner[first], times, words[first])


@compiled
def _find_uses(tokens: Marked, lexicon: Lexicon, first_sentence: int) -> tuple[np.ndarray, np.ndarray]:
    """Each use's hash, and a row of its two fillers, its sentence, and where its words start and end."""
    ids, kinds, room = tokens.ids, tokens.kinds, len(tokens.ids)
    hashes, rows, size, sentence = np.empty(room, np.int64), np.empty((room, 5), np.int32), 0, first_sentence
    chunk = 0  # where the latest run of nominal words began
    for at in range(2, len(ids) - 1):
        sentence += ids[at] == 0
        start, state, end, first = at + 1, 0, 0, NO_TERM
        if kinds[at] == k.NOMINAL:
            chunk = at if tokens.strength[at] >= BOUNDARY else chunk
            if tokens.strength[at + 1] >= BOUNDARY and not lexicon.cues[ids[at]] & MODIFIER:
                start, state, end = _after_noun(tokens, lexicon, chunk, at + 1)
                first = _term(ids, lexicon, chunk, at + 1) if end else NO_TERM
        elif kinds[at] == k.SUBJECT and not lexicon.cues[ids[at]] & RELATIVE:
            state, end = _predicate(tokens, lexicon, start)
        elif k.DEFINITE <= kinds[at] <= k.INDEFINITE:
            (state, end), start, first = _noun(tokens, lexicon, at), at, NO_SLOT
        if end and end - start <= LONGEST:
            last = _filler(tokens, lexicon, end)
            if last >= 0 or (last == NO_TERM and first >= 0):
                hashes[size], row = mix(state, first == NO_SLOT), rows[size]
                row[0], row[1], row[2], row[3], row[4] = first, last, sentence, start, end
                size += 1
    return hashes[:size], rows[:size]


@step
def _term(ids: np.ndarray, lexicon: Lexicon, start: int, end: int) -> int:
    """The longest term that ends a noun phrase."""
    for first in range(max(start, end - LONGEST), end - 1):
        state = 0
        for at in range(first, end):
            state = mix(state, lexicon.lemma[ids[at]])
        term = lexicon.lookup.table[slot_of(lexicon.lookup.table, state), 1]
        if term >= 0:
            return term
    return int(lexicon.lookup.single[lexicon.lemma[ids[end - 1]]])


@inlined
def _filler(tokens: Marked, lexicon: Lexicon, start: int) -> int:
    """The term of the noun phrase that starts here, or `NO_SLOT` if none does."""
    kinds, counted = tokens.kinds, False
    if kinds[start - 1] == k.PREPOSITION and kinds[start] == k.NUMERAL and kinds[start + 1] == k.NOMINAL:
        return NO_SLOT  # In "wrote over 100 songs" the preposition is not the verb's.
    while kinds[start] == k.QUOTE or k.DEFINITE <= kinds[start] <= k.DETERMINER or kinds[start] == k.NUMERAL:
        counted, start = kinds[start] == k.NUMERAL, start + 1
    if kinds[start] != k.NOMINAL:
        return NO_TERM if counted else NO_SLOT
    end = start + 1
    while tokens.strength[end] < BOUNDARY:
        end += 1
    unfinished = kinds[end] == k.POSSESSIVE or lexicon.cues[tokens.ids[end - 1]] & MODIFIER
    return NO_SLOT if unfinished else _term(tokens.ids, lexicon, start, end)


@inlined
def _after_noun(tokens: Marked, lexicon: Lexicon, chunk: int, at: int) -> tuple[int, int, int]:
    """The start, hash and end of the frame after a noun phrase. One that a preposition governs is no subject."""
    ids, kinds = tokens.ids, tokens.kinds
    if kinds[at] != k.AUXILIARY and kinds[at] != k.COMMA and lexicon.lookup.starts[lexicon.lemma[ids[at]]]:
        state, end = _link(tokens, lexicon, at)
        if end:
            return at, state, end
    if _is_bare_link(tokens, lexicon, at):
        return at, mix(mix(mix(0, ids[at]), ids[at + 1]), ids[at + 2]), at + 3
    at += kinds[at] == k.QUOTE
    if kinds[at] == k.OPENING:
        while kinds[at] != k.END and kinds[at - 1] != k.CLOSING:
            at += 1
    comma = kinds[at] == k.COMMA
    before = chunk - 1 - (k.DEFINITE <= kinds[chunk - 1] <= k.DETERMINER)
    if lexicon.cues[ids[at + comma]] & RELATIVE:
        at += comma + 1
    elif not comma and k.PREPOSITION <= kinds[before] <= k.INFINITIVE:
        return at, 0, 0
    elif kinds[at] == k.VERBAL and (kinds[chunk - 1] == k.AUXILIARY or kinds[chunk - 1] == k.DEGREE):
        return at, 0, 0  # "is best known for"
    state, end = _predicate(tokens, lexicon, at)
    return at, state, end


@inlined
def _is_bare_link(tokens: Marked, lexicon: Lexicon, at: int) -> bool:
    """Whether a preposition, a singular noun with no article and "of" start here: "in place of"."""
    ids, kinds = tokens.ids, tokens.kinds
    if kinds[at] != k.PREPOSITION or lexicon.cues[ids[at]] & OF or kinds[at + 1] != k.NOMINAL or tokens.named[at + 1]:
        return False
    return ids[at + 1] > NUMBER and lexicon.form[ids[at + 1]] == BASE and lexicon.cues[ids[at + 2]] & OF != 0


@inlined
def _link(tokens: Marked, lexicon: Lexicon, start: int) -> tuple[int, int]:
    """The hash and end of a term with no verb that ends in a preposition, such as "instead of"; else end 0."""
    state, table = 0, lexicon.lookup.table
    for at in range(start, start + LONGEST):
        if tokens.kinds[at] <= k.HYPHEN or tokens.kinds[at] == k.VERBAL or tokens.kinds[start] == k.NOMINAL:
            break
        state = mix(state, lexicon.lemma[tokens.ids[at]])
        if at > start:
            slot = slot_of(table, state)
            if table[slot, 0] == 0:
                break
            if table[slot, 1] >= 0 and k.PREPOSITION <= tokens.kinds[at] <= k.INFINITIVE:
                return state, at + 1
    return 0, 0


@step
def _predicate(tokens: Marked, lexicon: Lexicon, start: int) -> tuple[int, int]:
    """The hash and end of "wrote", "has been written by", "is the author of" or ", the author of"; else end 0."""
    ids, kinds, cues = tokens.ids, tokens.kinds, lexicon.cues
    copula = kinds[start] == k.COMMA
    at = start + copula
    if copula and not k.DEFINITE <= kinds[at] <= k.INDEFINITE:
        return 0, 0
    while kinds[at] == k.AUXILIARY or kinds[at] == k.MODAL or kinds[at] == k.ADVERB:
        if cues[ids[at]] & DENIAL:
            return 0, 0
        copula |= cues[ids[at]] & COPULA != 0
        at += 1
    if kinds[at] != k.VERBAL:
        if not copula and (at == start or kinds[at - 1] != k.AUXILIARY):
            return 0, 0
        state, end = _noun(tokens, lexicon, at)
        return mix(state, 2 + copula), end
    form, state, end = lexicon.form[ids[at]], mix(0, lexicon.stem[ids[at]]), at + 1
    if kinds[end] == k.INFINITIVE and kinds[end + 1] == k.VERBAL:  # "is used to make"
        state, end = mix(mix(state, ids[end]), lexicon.stem[ids[end + 1]]), end + 2
    elif (  # "took part in", where the verb and the noun make a term
        kinds[end] == k.NOMINAL
        and kinds[end + 1] == k.PREPOSITION
        and _term(ids, lexicon, at, end + 1) != lexicon.lookup.single[lexicon.lemma[ids[end]]]
    ):
        state, end = mix(state, lexicon.stem[ids[end]]), end + 1
    state, end = _prepositions(tokens, state, end)
    direct, verb = end == at + 1, cues[ids[at]] & VERB != 0
    if (not verb and (direct or not copula)) or (at == start and (form == GERUND or (form == PARTICIPLE and direct))):
        return 0, 0
    return mix(state, copula and direct and form != GERUND), end


@step
def _noun(tokens: Marked, lexicon: Lexicon, at: int) -> tuple[int, int]:
    """The hash and end of a common noun or adjective of one or two words, with a preposition after it; else end 0."""
    start = at = at + (k.DEFINITE <= tokens.kinds[at] <= k.INDEFINITE)
    state = 0
    while at < start + 2 and tokens.kinds[at] == k.NOMINAL and not tokens.named[at] and tokens.ids[at] > NUMBER:
        state, at = mix(state, lexicon.lemma[tokens.ids[at]]), at + 1
    state, end = _prepositions(tokens, state, at)
    return state, end * (start < at < end)


@inlined
def _prepositions(tokens: Marked, state: int, at: int) -> tuple[int, int]:
    kinds = tokens.kinds
    for _ in range(2):
        if kinds[at] == k.PREPOSITION or (kinds[at] == k.INFINITIVE and kinds[at + 1] != k.VERBAL):
            state, at = mix(state, tokens.ids[at]), at + 1
    return state, at


@compiled
def _hash_rows(frame: np.ndarray, words: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(words), np.int64)
    for row in range(len(words)):
        hashes[row] = mix(0, frame[row])
        for word in words[row]:
            hashes[row] = mix(hashes[row], word)
    return hashes
