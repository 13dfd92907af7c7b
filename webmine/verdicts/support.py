"""What to show for each verdict: its hits by template, and the sentences that bear it out."""

from dataclasses import dataclass

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence.contexts import FRAMES
from webmine.evidence.loops import compiled, in_blocks, run_starts
from webmine.evidence.windows import LEFT_1
from webmine.language import FAMILIES
from webmine.text import join_tokens
from webmine.verdicts.verdicts import VERIFIED, Verdicts, supporting_hits

QUOTES = 3  # for a pair, each from another template


@dataclass
class HitCounts:
    verdict: np.ndarray
    template: np.ndarray
    swapped: np.ndarray
    count: np.ndarray


@dataclass
class Quoted:
    """Rows by verdict, best first."""

    verdict: np.ndarray
    kind: list[str]
    label: list[str]
    sentence: np.ndarray


def template_support(evidence: Evidence, verdicts: Verdicts) -> tuple[HitCounts, Quoted]:
    """The quotes come from the templates that say most, as `FAMILIES` ranks them, each sentence once."""
    templates = evidence.language.templates
    owner, hits, swapped, bearing = supporting_hits(evidence, verdicts.pairs, verdicts.relation)
    template = hits.template
    vagueness = np.array([FAMILIES[t.relation].index(t.family) for t in templates])
    rows = np.flatnonzero(bearing > 0)
    rows = rows[np.lexsort((-hits.count[rows], vagueness[template[rows]], owner[rows]))]
    rows = rows[np.sort(np.unique(owner[rows] << 32 | hits.sentence[rows], return_index=True)[1])]
    rows = rows[ranks(owner[rows]) < QUOTES]
    labels = [templates[number].pattern for number in template[rows].tolist()]
    quoted = Quoted(owner[rows], ["template"] * len(rows), labels, hits.sentence[rows])
    return HitCounts(owner, template, swapped, hits.count), quoted


def context_support(evidence: Evidence, verdicts: Verdicts) -> Quoted:
    """For pairs that nothing verifies, each term quoted in the most telling context that they share."""
    rows = np.flatnonzero(verdicts.status != VERIFIED)
    entries = best_shared_frames(evidence, verdicts.pairs[rows])
    rows, entries = rows[entries[:, 0] >= 0], entries[entries[:, 0] >= 0]
    labels = [
        f"{before} _ {after}".strip() for before, after in zip(*frame_words(evidence, entries[:, 0]), strict=True)
    ]
    twice = [label for label in labels for _ in range(2)]
    return Quoted(rows.repeat(2), ["context"] * len(twice), twice, evidence.reading.frames.sentence[entries.ravel()])


def best_shared_frames(evidence: Evidence, pairs: np.ndarray) -> np.ndarray:
    """For each pair, where that frame stands among each term's weights; -1 if they share none."""
    frames = evidence.reading.frames
    parts = (
        frames.weights.indptr,
        frames.weights.indices,
        frames.weights.data,
        frames.words,
        frames.bits,
        _frame_columns(),
    )
    return np.concatenate(in_blocks(lambda start, end: _best_shared(*parts, pairs[start:end]), len(pairs), 1 << 14))


def frame_words(evidence: Evidence, entries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The text before and after the slot of each frame. A rare word shows as "…" and a number as "#"."""
    frames = evidence.reading.frames
    words = ["", "…", "#", *evidence.vocabulary.words[3:]]
    used = frames.words[entries] * _frame_columns()[frames.weights.indices[entries] >> frames.bits]
    halves, position = np.unique(np.ascontiguousarray(used, np.uint16).view(np.uint32), return_inverse=True)
    texts = [
        join_tokens([words[w] for w in half if w]) for half in halves.view(np.uint16).reshape(-1, LEFT_1 + 1).tolist()
    ]
    before, after = np.array(texts, object)[position.reshape(-1, 2).T]
    return before, after


def ranks(groups: np.ndarray) -> np.ndarray:
    """Each row's place within its run of equal values."""
    starts = run_starts(groups)
    return np.arange(len(groups)) - starts.repeat(np.diff(np.r_[starts, len(groups)]))


def _frame_columns() -> np.ndarray:
    return np.array([[column in columns for column in range(4)] for _, columns in FRAMES.contexts])


@compiled
def _best_shared(
    offsets: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    words: np.ndarray,
    bits: int,
    used: np.ndarray,
    pairs: np.ndarray,
) -> np.ndarray:
    best, held = np.full((len(pairs), 2), -1, np.int64), np.zeros(1 << 15, np.int64)
    for pair in range(len(pairs)):
        a, b, most = pairs[pair, 0], pairs[pair, 1], 0.0
        for entry in range(offsets[a], offsets[a + 1]):
            held[columns[entry] * 0x9E3779B1 >> 17 & 0x7FFF] = entry
        for entry in range(offsets[b], offsets[b + 1]):
            other, block = held[columns[entry] * 0x9E3779B1 >> 17 & 0x7FFF], columns[entry] >> bits
            if offsets[a] <= other < offsets[a + 1] and columns[other] == columns[entry]:
                worth = min(weights[entry], weights[other]) * (2.0 if used[block, 1] and used[block, 2] else 1.0)
                for column in range(4):  # Columns are hashes, so compare the words; stand-ins tell little.
                    if used[block, column]:
                        worth *= (words[entry, column] == words[other, column]) * (
                            1 if words[entry, column] > 2 else 0.3
                        )
                if worth > most:
                    best[pair, 0], best[pair, 1], most = other, entry, worth
    return best
