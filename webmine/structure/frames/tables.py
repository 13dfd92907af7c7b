"""The rows of the session's tables of frames."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from webmine.evidence.loops import run_starts
from webmine.evidence.sparse import rows_of, strongest, strongest_of_product
from webmine.records import RELATIONS
from webmine.session.frames import longest_word
from webmine.structure.frames.paraphrases import Rules, find_rules
from webmine.structure.frames.slots import Slots
from webmine.structure.tables import Quote, Tables
from webmine.verdicts import Verdicts
from webmine.verdicts.support import ranks

FILLERS = 8  # stored for a slot
WORDINGS = 12  # and for a frame
LEAST_MEMBERS = 3  # fillers that must belong to a slot's class
LEAST_SHARE = 0.2  # and their share of the slot's weight


def frame_tables(slots: Slots, verdicts: Verdicts, quote: Quote) -> Tables:
    frames, texts, size = slots.frames, slots.texts, slots.size
    classes, rules = _classes(slots, verdicts), find_rules(slots)
    usual, examples = _examples(slots), _rule_examples(slots, rules)
    quoted = np.r_[np.arange(size), rules.frame, rules.alternative % size]
    sentences = np.r_[usual, np.where(examples[1:] < 0, usual[quoted[size:]].reshape(2, -1), examples[1:]).ravel()]
    quotes = quote(sentences, slots.head_terms[quoted])
    binary = (frames.slots == 2).tolist()
    x_classes = [classes[frame if two else size + frame] for frame, two in enumerate(binary)]
    y_classes = [classes[size + frame] if two else None for frame, two in enumerate(binary)]
    frame_rows = zip(
        texts, frames.slots.tolist(), frames.occurrences.tolist(), x_classes, y_classes, quotes, strict=False
    )
    turned = str.maketrans("XY", "YX")
    rule_rows = zip(
        [texts[frame] for frame in rules.frame.tolist()],
        ranks(rules.frame).tolist(),
        [texts[b] if b < size else texts[b - size].translate(turned) for b in rules.alternative.tolist()],
        rules.score.astype(float).round(4).tolist(),
        examples[0].tolist(),
        quotes[size : size + len(rules.frame)],
        quotes[size + len(rules.frame) :],
        strict=True,
    )
    tables = {
        "frames": [*frame_rows],
        "frame_wordings": _wordings(slots),
        "frame_fillers": sorted(_fillers(slots)),
        "frame_rules": [*rule_rows],
    }
    return {name: [row for row in rows if row[0]] for name, rows in tables.items()}


def _wordings(slots: Slots) -> list[tuple[str, str, int, str]]:
    """A frame's own name comes first, so that it leads to that frame whichever other has the wording too."""
    frames, texts = slots.frames, slots.texts
    rank = ranks(frames.wording_frame)
    rows = np.flatnonzero((rank < WORDINGS) & ((frames.wording_count > 1) | (rank < WORDINGS // 2)))
    owners = frames.wording_frame[rows]
    written = slots.written(frames.wording[rows], frames.slots[owners])
    found = zip(written, (texts[frame] for frame in owners.tolist()), frames.wording_count[rows].tolist(), strict=True)
    named = ((*row, longest_word(row[0])) for row in found if row[1])
    return sorted(named, key=lambda row: (row[0], row[0] != row[1], -row[2]))


def _fillers(slots: Slots) -> Iterator[tuple[str, str, int, str, str, int]]:
    evidence, typical = slots.evidence, strongest(csr_array(slots.weights * slots.counts.sqrt()), FILLERS)
    row = rows_of(typical)
    order = np.lexsort((typical.indices, -typical.data, row))
    row, terms = row[order], typical.indices[order]
    counts = slots.counts[row, terms].astype(int).tolist() if len(row) else []
    names = {term: (evidence.inventory.key(term), evidence.spelling(term)) for term in set(terms.tolist())}
    is_y = (row >= slots.size) & (slots.frames.slots[row % slots.size] == 2)
    columns = (row % slots.size).tolist(), is_y.tolist(), ranks(row).tolist(), terms.tolist(), counts
    for frame, y, rank, term, count in zip(*columns, strict=True):
        yield slots.texts[frame], "XY"[y], rank, *names[term], count


def _classes(slots: Slots, verdicts: Verdicts) -> list[str | None]:
    """For each slot, the broader term that covers most of its fillers, the more specific the better."""
    evidence, weights = slots.evidence, slots.weights
    up, down = (verdicts.relation == RELATIONS.index(name) for name in ("broader", "narrower"))
    member, kind = np.r_[verdicts.pairs[up], verdicts.pairs[down, ::-1]].astype(np.int32).T
    sure = np.minimum(2 * np.r_[verdicts.score[up], verdicts.score[down]], 1).astype(np.float32)
    belongs = csr_array((sure, (member, kind)), (len(evidence), len(evidence)))
    shares = csr_array((weights.data**2, weights.indices, weights.indptr), weights.shape)
    covered = strongest_of_product(shares, belongs, 4)
    row = rows_of(covered)
    strong = np.flatnonzero(covered.data >= LEAST_SHARE)
    row, kinds = row[strong], covered.indices[strong]
    members = (weights[row] != 0).multiply(csr_array(belongs.T)[kinds] != 0).sum(axis=1)
    worth = (members >= LEAST_MEMBERS) * covered.data[strong] / np.log(10 + belongs.sum(axis=0)[kinds])
    order = np.lexsort((kinds, -worth, row))
    best = order[run_starts(row[order])]
    names = {
        slot: evidence.spelling(term)
        for slot, term, fit in zip(row[best], kinds[best], worth[best], strict=True)
        if fit
    }
    return [names.get(slot) for slot in range(2 * slots.size)]


def _examples(slots: Slots) -> np.ndarray:
    """For each frame, a sentence with the most typical filler of its last slot."""
    frames, best = slots.frames, strongest(slots.weights[slots.size :], 1)
    typical = np.full(slots.size, -1)
    typical[rows_of(best)] = best.indices
    sentences = np.full(slots.size, -1)
    for uses in slice(None), frames.last == typical[frames.frame]:
        sentences[frames.frame[uses]] = frames.sentence[uses]
    return sentences


def _rule_examples(slots: Slots, rules: Rules) -> np.ndarray:
    """Three rows: how many pairs of fillers a rule's frames share, and each one's sentence with the rarest; or -1."""
    (matrix, pairs), examples = slots.anchors, np.full((3, len(rules.frame)), -1)
    commonness = slots.evidence.seen[pairs].astype(float).prod(axis=1)
    for rule, frames in enumerate(zip(rules.frame.tolist(), rules.alternative.tolist(), strict=True)):
        ours, theirs = (slice(*matrix.indptr[frame : frame + 2]) for frame in frames)
        shared, *places = np.intersect1d(matrix.indices[ours], matrix.indices[theirs], True, True)
        examples[0, rule] = len(shared)
        if len(shared):
            rarest = commonness[shared].argmin()
            examples[1:, rule] = matrix.data[ours][places[0][rarest]] - 1, matrix.data[theirs][places[1][rarest]] - 1
    return examples
