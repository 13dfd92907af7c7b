"""Term × context matrices, weighted by how specific each context is to the term."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from webmine.evidence import windows as w
from webmine.evidence.loops import compiled, in_blocks, inlined, mix
from webmine.evidence.sparse import keep_largest, stack_rows
from webmine.evidence.windows import Windows


class View(NamedTuple):
    """A way to read contexts from a window. Each kind of context has a block of the matrix's columns."""

    contexts: tuple[tuple[int, tuple[int, ...]], ...]  # block, and the window's columns that make the context
    most: int  # contexts kept for a term
    as_written: bool  # whether words keep their inflection, and contexts an example, so that they can be quoted


SYNTAX = View(
    tuple(enumerate([(w.LEFT_1,), (w.LEFT_2,), (w.LEFT_CONTENT,), (w.RIGHT_1,), (w.RIGHT_2,), (w.RIGHT_CONTENT,)])),
    most=700,
    as_written=False,
)
TOPIC = View(tuple((0, (column,)) for column in range(w.LEFT_CONTENT, w.WIDTH)), most=200, as_written=False)
FRAMES = View(
    tuple(
        enumerate(
            [
                (w.LEFT_2, w.LEFT_1),
                (w.RIGHT_1, w.RIGHT_2),
                (w.LEFT_1, w.RIGHT_1),
                (w.LEFT_2, w.LEFT_1, w.RIGHT_1),
                (w.LEFT_1, w.RIGHT_1, w.RIGHT_2),
            ]
        )
    ),
    most=250,
    as_written=True,
)
SMOOTHING = 0.75  # Raising contexts' counts to this power keeps rare ones from looking too specific.
_BLOCK = 2_048
_SHARE = 1 << 23  # of the windows, for one task. Each has its own table of totals.
_SLOTS = 1 << 17  # for counting one term's contexts: well above what its windows can hold


@dataclass
class Contexts:
    weights: csr_array
    totals: np.ndarray  # how often each context was seen with any term
    bits: int  # A context's column is its block, shifted by this, plus its word or a hash of its words.
    counts: np.ndarray  # These three have a row for each weight, if the view is as written.
    words: np.ndarray
    sentence: np.ndarray

    def followed_by(self, other: "Contexts") -> "Contexts":
        weights = csr_array(vstack([self.weights, other.weights]))
        examples = (
            np.r_[self.counts, other.counts],
            np.r_[self.words, other.words],
            np.r_[self.sentence, other.sentence],
        )
        return Contexts(weights, self.totals, self.bits, *examples)


def weigh_contexts(windows: Windows, view: View, lemmas: np.ndarray, background: Contexts | None = None) -> Contexts:
    """The root of positive pointwise mutual information times log count, against these windows or a `background`."""
    recipes = np.array([[block, *columns, -1, -1, -1][:5] for block, columns in view.contexts])
    blocks, size = int(recipes[:, 0].max()) + 1, len(windows.offsets) - 1
    pooled = np.arange(w.CONTEXT_WORDS, dtype=np.int32)
    if not view.as_written:
        lemmas = lemmas[: w.CONTEXT_WORDS]
        pooled[: len(lemmas)] = np.where(lemmas < w.CONTEXT_WORDS, lemmas, pooled[: len(lemmas)])
    if background:
        bits, totals = background.bits, background.totals
    else:
        bits = int(np.clip(np.log2(len(windows.words) + 1) + 2, 16, 22)) if view.as_written else 16
        every = windows.words
        sums = in_blocks(lambda *span: _totals(every[slice(*span)], recipes, pooled, bits, blocks), len(every), _SHARE)
        totals = sum(sums[1:], sums[0])
    seen = np.flatnonzero(totals)
    smoothed = totals[seen] ** SMOOTHING
    surprise = np.zeros(len(totals), np.float32)
    surprise[seen] = np.log(np.bincount(seen >> bits, smoothed, blocks)[seen >> bits] / smoothed)
    own = 0 if background else 1  # whether the totals include the term's own windows

    def weigh(start: int, end: int) -> tuple[np.ndarray, ...]:
        offsets = windows.offsets[start : end + 1]
        return _weigh(offsets, windows.words, recipes, pooled, bits, totals, surprise, own, view.most)

    parts = in_blocks(weigh, size, _BLOCK)
    counts, rows = (np.concatenate([part[n][: None if view.as_written else 0] for part in parts]) for n in (3, 4))
    words = windows.words[:, : w.LEFT_CONTENT][rows]
    return Contexts(stack_rows(parts, len(totals)), totals, bits, counts, words, windows.sentence[rows])


@inlined
def _column(words: np.ndarray, row: int, recipes: np.ndarray, recipe: int, pooled: np.ndarray, bits: int) -> int:
    """A context's column, or -1 where a window has no content word."""
    value = np.int64(pooled[words[row, recipes[recipe, 1]]])
    if recipes[recipe, 2] >= 0:
        value = value << 16 | pooled[words[row, recipes[recipe, 2]]]
        if recipes[recipe, 3] >= 0:
            value = value << 16 | pooled[words[row, recipes[recipe, 3]]]
        value = mix(0, value) >> (63 - bits)
    elif value == 0 and recipes[recipe, 1] >= w.LEFT_CONTENT:
        return -1
    return recipes[recipe, 0] << bits | value


@compiled
def _totals(words: np.ndarray, recipes: np.ndarray, pooled: np.ndarray, bits: int, blocks: int) -> np.ndarray:
    totals = np.zeros(blocks << bits, np.float32)
    for row in range(len(words)):
        for recipe in range(len(recipes)):
            column = _column(words, row, recipes, recipe, pooled, bits)
            if column >= 0:
                totals[column] += 1
    return totals


@compiled
def _weigh(
    offsets: np.ndarray,
    words: np.ndarray,
    recipes: np.ndarray,
    pooled: np.ndarray,
    bits: int,
    totals: np.ndarray,
    surprise: np.ndarray,
    own: int,
    most: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    terms = len(offsets) - 1
    lengths, size, room = np.zeros(terms, np.int32), 0, min(terms * most, (offsets[-1] - offsets[0]) * len(recipes))
    columns, weights = np.empty(room, np.int32), np.empty(room, np.float32)
    counts, examples = np.empty(room, np.uint16), np.empty(room, np.int64)
    slots = np.empty(_SLOTS, np.int32)  # a hash table of the term's contexts: positions in `seen`
    seen, scores = np.empty((_SLOTS // 2, 3), np.int32), np.empty(_SLOTS // 2, np.float32)  # column, count, example
    logs = np.log(np.arange(1, _SLOTS + 1).astype(np.float32))
    block_sizes = np.empty(len(totals) >> bits, np.int32)
    for term in range(terms):
        first = offsets[term]
        rows = min(offsets[term + 1] - first, _SLOTS // 2 // len(recipes))
        mask, count = min(_SLOTS, 4 << int(np.log2(rows * len(recipes) + 1))) - 1, 0
        slots[: mask + 1] = -1
        block_sizes[:] = 0
        for row in range(rows):
            for recipe in range(len(recipes)):
                column = _column(words, first + row, recipes, recipe, pooled, bits)
                if column < 0:
                    continue
                slot = (column * 0x9E3779B1 >> 15) & mask
                while slots[slot] >= 0 and seen[slots[slot], 0] != column:
                    slot = (slot + 1) & mask
                if slots[slot] < 0:
                    slots[slot], seen[count, 0], seen[count, 1], seen[count, 2] = count, column, 0, row
                    count += 1
                seen[slots[slot], 1] += 1
                block_sizes[column >> bits] += 1
        for at in range(count):
            column, times = seen[at, 0], seen[at, 1]
            information = logs[times - 1] - logs[block_sizes[column >> bits] - 1] + surprise[column]
            shared = totals[column] > own * times
            scores[at] = max(information, 0) * logs[times] if shared else 0
        keep_largest(scores, count, most)
        for at in range(count):
            if scores[at] > 0:
                columns[size], weights[size] = seen[at, 0], np.sqrt(scores[at])
                counts[size], examples[size] = seen[at, 1], first + seen[at, 2]
                size += 1
                lengths[term] += 1
    return lengths, columns[:size].copy(), weights[:size].copy(), counts[:size].copy(), examples[:size].copy()
