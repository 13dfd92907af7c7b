"""Which runs of words are phrases: those that recur, hold together, and start and end on boundaries."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from webmine.evidence import kinds as k
from webmine.evidence.boundaries import BOUNDARY, Marked, mark
from webmine.evidence.loops import compiled, mix, run_starts, step
from webmine.evidence.text import Portion, Workers
from webmine.evidence.vocabulary import GENITIVE, GERUND, NUMBER, PAST, Traits
from webmine.language import Language

MAX_WORDS = 6
MAX_TOKENS = 7  # hyphens are tokens too
SHAPE_TOKENS = 5
LETTERS = " WPDASC'"  # of the shapes in a language file; each is a digit in base 8
PART, WHOLE = 1, 2  # what a shape can be of a listed one
_PLACE_BITS = 25  # A run is sorted as one number: its hash, whether it is inflected, whether closed, length and place.
_BLOCK = 1 << 22


class Runs(NamedTuple):
    """Runs of words, pooled over their inflections."""

    hashes: np.ndarray
    counts: np.ndarray  # columns: all, closed by a boundary at both ends, uninflected
    plain: np.ndarray  # an example's words, uninflected where there is such a one, padded with 0
    usual: np.ndarray  # another, in whichever form came up
    shape: np.ndarray  # 0 for a compound


def find_phrases(
    parts: Sequence[Portion], traits: Traits, language: Language, least: int, workers: Workers
) -> tuple[np.ndarray, np.ndarray]:
    """The phrases of several words, as padded rows of word numbers, and roughly how often each occurs."""
    shapes = _shape_table(language)
    count = partial(_portion_runs, traits, _letter_table(), shapes, min(least, 2))
    gathered: list[Runs] = []
    for found in workers.map("Finding phrases", count, parts):
        gathered.append(found)
        if sum(len(runs.hashes) for runs in gathered[1:]) > max(len(gathered[0].hashes), 4 * _BLOCK):
            gathered = [_pooled(gathered)]
    runs = _pooled(gathered)
    runs = Runs(*(column[runs.counts[:, 0] >= (least + 1) // 2] for column in runs))
    total, _, uninflected = runs.counts.T
    keep = _are_phrases(runs, shapes[runs.shape] == WHOLE, traits, least)
    # Show "take part in" and "corn syrup", but "United States".
    plain = uninflected >= np.where(traits.verbal[runs.plain[:, 0]] > 0.5, 0.02, 0.12) * total
    return np.where(plain[:, None], runs.plain, runs.usual)[keep], total[keep]


def _are_phrases(runs: Runs, shaped: np.ndarray, traits: Traits, least: int) -> np.ndarray:
    total, closed, _ = runs.counts.T
    glue, lead, trail, extended = _cohesion(runs, traits.lemma, np.bincount(traits.lemma, traits.count)).T
    tight = min(4.0, 0.3 * np.log(traits.count.sum() + 1))  # A small text cannot show as much.
    words, kinds = runs.usual, traits.kind[runs.usual]
    lengths, hyphens = (words > 0).sum(axis=1), (kinds == k.HYPHEN).sum(axis=1)
    first, last = words[:, 0], words[np.arange(len(words)), lengths - 1]
    content, genitive = traits.kind == k.NOMINAL, traits.roles & GENITIVE != 0
    opens, closes, name = ~content[first], ~content[last], traits.capital > 0.7
    verbs = np.bincount(traits.stem, np.isin(traits.form, (PAST, GERUND)), len(content)) > 0
    verb = verbs[traits.stem[first]] & (traits.verbal[first] > 0.15) & ~name[first]

    common, frequent = closed >= 4 * least, closed >= 10 * least
    holds = (
        glue >= np.where(frequent, 0.75, np.where(common, 0.9, 1.1)) * tight
    )  # Common words make looser ones: power plant.
    compound = (runs.shape == 0) & (holds | (lengths == 2 * hyphens + 1)) & (closed >= 0.6 * least)
    particle = verb & (traits.kind[last] == k.PREPOSITION) & (trail >= 0.005) & (glue >= 0.65 * tight)  # burn out
    bound = (trail >= 0.15) | ((trail >= 0.015) & (glue >= 0.55 * tight)) | particle  # The last word belongs here.
    nameless = ~name[words].any(axis=1)
    adverbial = (kinds[:, 0] == k.PREPOSITION) & ~genitive[first] & nameless & (traits.form[last] != GERUND)
    rules = [
        (opens & closes & (lengths == 2), np.maximum(lead, trail) >= 0.1),  # instead of, even though
        (opens & closes & (kinds[:, 0] == k.INDEFINITE), genitive[last] & (lead >= 0.2) & (trail >= 0.5)),  # a lot of
        (opens & closes, adverbial & (lead >= np.where(frequent, 0.25, 0.4)) & (trail >= 0.25)),  # in spite of
        (opens & ~adverbial, nameless & (lengths == 2) & (lead >= 0.3) & (closed >= 100 * least)),  # of course
        (opens, common & (lead >= np.where(lengths > 2, 0.35, 0.02))),  # by accident, on the other hand
        (closes & (lengths == 2), bound & nameless),  # due to, give up
        (closes, verb & bound & nameless & (glue >= 0.6 * tight)),  # take part in
        (verb, nameless & (glue >= 1.2 * tight)),  # take place, come into effect
        ((lengths == 2) & (traits.verbal[last] < 0.5), nameless & (glue >= 1.1 * tight)),  # identical twin
    ]
    # Otherwise: bird of prey, Parkinson's disease, Newcastle upon Tyne
    tied = (genitive[words] | (kinds == k.POSSESSIVE)).any(axis=1) | (name[first] & name[last])
    by_type = np.select([case for case, _ in rules], [test for _, test in rules], tied & (glue >= 1.1 * tight))
    unfinished = ~closes & opens & (lengths > 2) & (traits.modifying[last] > 0.55)  # in the early
    linking = shaped & by_type & ~unfinished & (glue >= 0.4 * tight) & (extended < 0.7) & (closed >= 0.55 * total)
    recurs = (closed >= np.where(common & (extended < 0.5), 0.15, 0.3) * total) & (lengths - 2 * hyphens <= MAX_WORDS)
    return recurs & (compound | (linking & (closed >= max(3, 1.5 * least))))


def _letter_table() -> np.ndarray:
    letters = np.zeros(k.KINDS, np.int64)
    for letter, kinds in {
        "W": (k.NOMINAL, k.VERBAL, k.ADVERB, k.DEGREE),
        "P": (k.PREPOSITION, k.INFINITIVE),
        "D": (k.DEFINITE, k.DETERMINER),
        "A": (k.INDEFINITE,),
        "S": (k.SUBORDINATOR,),
        "C": (k.CONJUNCTION,),
        "'": (k.POSSESSIVE,),
    }.items():
        letters[list(kinds)] = LETTERS.index(letter)
    return letters


def _shape_table(language: Language) -> np.ndarray:
    def code(shape: str) -> int:
        return int("".join(str(LETTERS.index(letter)) for letter in shape), 8)

    table = np.zeros(8**SHAPE_TOKENS, np.uint8)
    for shape in language.shapes:
        table[[code(shape[start:end]) for end in range(len(shape) + 1) for start in range(end)]] = PART
    table[[code(shape) for shape in language.shapes]] = WHOLE
    return table


def _portion_runs(traits: Traits, letters: np.ndarray, shapes: np.ndarray, least: int, portion: Portion) -> Runs:
    ids, flags = portion.read()
    found = []
    for start in range(0, len(ids), 1 << _PLACE_BITS):
        block = slice(start, start + (1 << _PLACE_BITS))
        tokens = mark(ids[block], flags[block], traits)
        keys = np.concatenate(
            [_run_keys(tokens, traits, letters, shapes, at, at + _BLOCK) for at in range(0, len(tokens.ids), _BLOCK)]
        )
        keys.sort()
        found.append(Runs(*_count_runs(keys, tokens, traits.lemma, letters, least)))
    return _pooled(found)


@compiled
def _run_keys(
    tokens: Marked, traits: Traits, letters: np.ndarray, shapes: np.ndarray, first: int, last: int
) -> np.ndarray:
    ids, named, joined, kinds, strength = tokens
    first, last = max(first, 2), min(last, len(ids) - 1)
    keys, size = np.empty(max(last - first, 0) * (MAX_TOKENS - 1), np.int64), 0
    for start in range(first, last):
        state = shape = inflected = 0
        compound = kinds[start] == k.NOMINAL
        determined = k.DEFINITE <= kinds[start - 1] <= k.POSSESSIVE
        for at in range(start, min(start + MAX_TOKENS, len(ids) - 1)):
            word, letter = ids[at], letters[kinds[at]]
            if word <= NUMBER or letter == 0 or joined[start]:
                break
            compound &= at == start or strength[at] < BOUNDARY
            shape = shape * 8 + letter
            if not compound and (shape >= len(shapes) or shapes[shape] == 0 or joined[at]):
                break
            state = mix(state, traits.lemma[word])
            inflected |= traits.lemma[word] != word
            if at == start or joined[at + 1] or not (letter <= 2 or letter == 5):
                continue
            closed = strength[start] >= BOUNDARY and strength[at + 1] >= BOUNDARY
            if letter != 1 and letters[kinds[start]] == 1:  # "The type of" is a noun, and the start of something else.
                closed &= not determined
            elif letter == 1 and not compound and not named[at] and letters[kinds[start]] == 2:
                closed &= kinds[at] != k.VERBAL  # "To be" or "by using" only starts a clause.
            tail = (inflected << 4 | closed << 3 | at - start) << _PLACE_BITS | start
            keys[size] = (state >> 30) << 30 | tail
            size += 1
    return keys[:size]


@compiled
def _count_runs(
    keys: np.ndarray, tokens: Marked, lemmas: np.ndarray, letters: np.ndarray, least: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    room = len(keys) // least
    hashes, counts, shapes = np.empty(room, np.int64), np.empty((room, 3), np.int32), np.empty(room, np.int16)
    plain, usual = np.zeros((room, MAX_TOKENS), np.int32), np.zeros((room, MAX_TOKENS), np.int32)
    size = start = 0
    while start < len(keys):
        end, closed, uninflected = start, 0, 0
        while end < len(keys) and keys[end] >> 30 == keys[start] >> 30:
            closed += keys[end] >> 28 & 1
            uninflected += 1 - (keys[end] >> 29 & 1)
            end += 1
        if end - start >= least:
            # Examples come from the middle, where a rare run that shares this one's short hash cannot be.
            _copy_run(keys[start + (uninflected or end - start) // 2], tokens, letters, plain[size])
            shapes[size] = _copy_run(keys[(start + end) // 2], tokens, letters, usual[size])
            hashes[size] = hash_run(usual[size], 0, MAX_TOKENS, lemmas)
            counts[size, 0], counts[size, 1], counts[size, 2] = end - start, closed, uninflected
            size += 1
        start = end
    return hashes[:size].copy(), counts[:size].copy(), plain[:size].copy(), usual[:size].copy(), shapes[:size].copy()


@step
def _copy_run(key: int, tokens: Marked, letters: np.ndarray, row: np.ndarray) -> int:
    """Write a key's words into the row, and give their shape."""
    start, shape, compound = key & ((1 << _PLACE_BITS) - 1), 0, True
    for offset in range((key >> _PLACE_BITS & 7) + 1):
        row[offset] = tokens.ids[start + offset]
        shape = shape * 8 + letters[tokens.kinds[start + offset]]
        compound &= offset == 0 or tokens.strength[start + offset] < BOUNDARY
    return 0 if compound else shape


@step
def hash_run(row: np.ndarray, start: int, end: int, lemmas: np.ndarray) -> int:
    state = 0
    for at in range(start, end):
        if row[at]:
            state = mix(state, lemmas[row[at]])
    return state


def _pooled(parts: Sequence[Runs]) -> Runs:
    """Counts added up by hash, each with the examples of the part that had most."""
    hashes, counts = (np.concatenate([part[column] for part in parts]) for column in (0, 1))
    order = np.argsort(hashes)
    starts = run_starts(hashes[order])
    if not len(starts):
        return parts[0]
    best = np.maximum.reduceat(counts[order, 0].astype(np.int64) << 32 | order, starts) & 0xFFFFFFFF
    examples = (np.concatenate([part[column] for part in parts])[best] for column in (2, 3, 4))
    return Runs(hashes[best], np.add.reduceat(counts[order], starts).astype(np.int32), *examples)


@compiled
def _cohesion(runs: Runs, lemmas: np.ndarray, lemma_counts: np.ndarray) -> np.ndarray:
    """Four columns: mutual information at the weakest split; the share of the rest's uses that come with the first
    word, and with the last; and the share of the run's own uses that its commonest longer run takes."""
    measures, total = np.zeros((len(runs.hashes), 4)), lemma_counts.sum()
    for run in range(len(runs.hashes)):
        row, count = runs.usual[run], runs.counts[run, 0]
        length, glue = np.count_nonzero(row), 99.0
        for split in range(1, length):
            left, before = _part_count(runs, row, 0, split, lemmas, lemma_counts)
            right, after = _part_count(runs, row, split, length, lemmas, lemma_counts)
            if left and right:
                glue = min(glue, np.log(count * total / (left * right)))
            if right and measures[run, 1] == 0:
                measures[run, 1] = count / right
            if left:
                measures[run, 2] = count / left
            if before >= 0 and split >= length - 2:
                measures[before, 3] = max(measures[before, 3], count / left)
            if after >= 0 and split <= 2:
                measures[after, 3] = max(measures[after, 3], count / right)
        measures[run, 0] = glue
    return measures


@compiled
def _part_count(
    runs: Runs, row: np.ndarray, start: int, end: int, lemmas: np.ndarray, lemma_counts: np.ndarray
) -> tuple[float, int]:
    """How often a part of a run occurs (0 if that was not counted), and which run it is (-1 if none)."""
    if end - start == 1:
        return lemma_counts[lemmas[row[start]]], -1
    key = hash_run(row, start, end, lemmas)
    at = np.searchsorted(runs.hashes, key)
    return (float(runs.counts[at, 0]), at) if at < len(runs.hashes) and runs.hashes[at] == key else (0.0, -1)
