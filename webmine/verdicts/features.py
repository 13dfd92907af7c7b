"""The features of a pair. None names a word: they say how two terms are used, and how they stand to each other."""

from collections.abc import Iterator

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence import kinds as k
from webmine.evidence import windows as w
from webmine.evidence.contexts import Contexts
from webmine.evidence.links import CHANNELS, DIRECT, GROUPS, INDIRECT, template_groups
from webmine.evidence.sparse import unit_rows
from webmine.evidence.spellings import cores
from webmine.language import FAMILIES
from webmine.verdicts.overlaps import block_totals, dots, entries, meetings, shared_contexts
from webmine.verdicts.spelling import compare_spellings

# What each group of features gives: columns that hold both ways, those of a towards b, and those of b towards a.
Columns = tuple[list[np.ndarray], list[np.ndarray], list[np.ndarray]]

_FAMILIES = [family for families in FAMILIES.values() for family in families]
_BOTH_WAYS = [_FAMILIES.index(family) for family in (*FAMILIES["sibling"], *FAMILIES["opposite"])]
_ONE_WAY = [n for n in range(len(_FAMILIES)) if n not in _BOTH_WAYS]
_BEFORE = [k.END, k.COMMA, k.NOMINAL, k.VERBAL, k.DEFINITE, k.INDEFINITE, k.DETERMINER, k.PREPOSITION, k.INFINITIVE]
_BEFORE += [k.CONJUNCTION, k.AUXILIARY, k.MODAL, k.SUBJECT, k.DEGREE, k.NUMERAL]
_AFTER = [k.MARK, k.COMMA, k.NOMINAL, k.VERBAL, k.DEFINITE, k.PREPOSITION, k.INFINITIVE, k.SUBORDINATOR, k.AUXILIARY]
_USAGES = [*_BEFORE, *(k.KINDS + kind for kind in _AFTER), *range(w.NAMED, w.USAGES)]
_COARSE_RANKS = 48, 32  # the leading directions of the syntax and topic spaces
# The paths that are read: between any two direct channels, and from an indirect one straight on or back as it came.
_PATHS = np.array(
    [(p, q) for p in range(len(DIRECT)) for q in range(p)]
    + [(len(DIRECT) + n, q) for n, (first, _) in enumerate(INDIRECT) for q in (0, DIRECT.index(first))]
).T


class Features:
    """The one feature function. What it needs of each term is worked out once, for the terms of the `pairs` alone."""

    def __init__(self, evidence: Evidence, pairs: np.ndarray) -> None:
        self.evidence, self.cores, spelled = evidence, cores(evidence.spellings), evidence.spellings
        reading, likeness, links = evidence.reading, evidence.likeness, evidence.links
        used = np.bincount(pairs.ravel(), minlength=len(evidence)) > 0
        words = spelled.terms[np.repeat(used, np.diff(spelled.offsets))]
        used[words[words >= 0]] = True
        terms, self.rows = np.flatnonzero(used), np.cumsum(used, dtype=np.int32) - 1  # each one's row in what follows
        self.spellings = spelled._replace(terms=np.where(spelled.terms < 0, -1, self.rows[spelled.terms]))
        shares = reading.usage[terms] / np.maximum(evidence.seen[terms], 1)[:, None]
        spaces = [likeness.syntax.vectors[terms], likeness.topic.vectors[terms], links.company[self.cores[terms]]]
        spaces += [unit_rows(np.sqrt(shares[:, side : side + k.KINDS])) for side in (0, k.KINDS)]
        spaces += [unit_rows(spaces[n][:, :rank].astype(np.float32)) for n, rank in enumerate(_COARSE_RANKS)]
        self.spaces = [vectors.astype(np.float32) for vectors in spaces]
        self.member, self.category = links.member[terms].astype(np.float32), links.category[terms].astype(np.float32)
        views = reading.syntax, reading.topic, reading.frames
        self.views = [(view, block_totals(*_arrays(view), terms)) for view in views]
        self.heads = evidence.vocabulary.traits.lemma[evidence.inventory.tokens[evidence.inventory.offsets[1:] - 1]]
        self.families = np.array([*(_FAMILIES.index(t.family) for t in evidence.language.templates), 0])
        self.groups = template_groups(evidence.language)
        self.group_totals = np.maximum(links.totals[:, 0].sum(axis=0), 1)
        self.terms = np.column_stack(list(self._of_terms(terms, shares))).astype(np.float32)

    def __call__(self, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Three matrices with a row for each pair, as in `Columns`."""
        a, b = a.astype(np.int32), b.astype(np.int32)
        # "Larger than" fills no template, but what is known of "larger" holds for it.
        apart = self.cores[a] != self.cores[b]
        x, y = np.where(apart, self.cores[a], a), np.where(apart, self.cores[b], b)
        groups = [self._likeness(a, b), self._contexts(a, b), self._hits(x, y), self._paths(x, y), self._spelling(a, b)]
        shared, forward, backward = (
            np.concatenate(
                [part.reshape(len(a), -1) for group in groups for part in group[n]], axis=1, dtype=np.float32
            )
            for n in range(3)
        )
        return shared, forward, backward

    def _of_terms(self, terms: np.ndarray, shares: np.ndarray) -> Iterator[np.ndarray]:
        evidence, spelled, core = self.evidence, self.spellings, self.cores[terms]
        seen, nearest, totals = evidence.seen[terms], evidence.likeness.neighbours, evidence.links.totals[core]
        hits, similarity = np.c_[totals[:, :, 0], totals.sum(axis=1)[:, 1:]], nearest.similarity[terms]
        yield from (np.log1p(seen), np.sqrt(shares[:, _USAGES]))
        yield from (np.log1p(hits), np.sqrt(hits / (evidence.seen[core, None] + 5)))
        yield np.log((seen + 1) / (evidence.seen.sum() + 1))
        yield from (similarity[:, 0], similarity[:, :8].mean(axis=1), similarity[:, -1])
        yield np.log1p(seen) - np.log1p(evidence.seen[nearest.terms[terms, :8]]).mean(axis=1)
        yield from (np.log1p(np.linalg.norm(vectors, axis=1)) for vectors in (self.member, self.category))
        windows = np.minimum(seen, w.WINDOWS_PER_TERM)
        yield from (np.log1p(totals[:, :, 0].sum(axis=1) / np.sqrt(windows + 1)) for _, totals in self.views)
        starts, ends = spelled.offsets[terms], spelled.offsets[terms + 1]
        yield from (np.minimum(ends - starts, 4), np.log(np.diff(spelled.letter_offsets)[terms]))
        yield from (spelled.content[starts], spelled.content[ends - 1])
        yield evidence.vocabulary.traits.upper[self.heads[terms]]

    def _likeness(self, a: np.ndarray, b: np.ndarray) -> Columns:
        similarities = [dots(vectors, vectors, self.rows[a], self.rows[b]) for vectors in self.spaces]
        joint, nearest = 0.6 * similarities[0] + 0.4 * similarities[1], self.evidence.likeness.neighbours.similarity

        def towards(x: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
            rank = np.log1p((nearest[x] > joint[:, None] + 1e-3).sum(axis=1))
            kind_of = np.arcsinh(dots(self.member, self.category, self.rows[x], self.rows[y]))
            return [self.terms[self.rows[x]], rank, joint / np.maximum(nearest[x, 0], 0.1), kind_of]

        return similarities, towards(a, b), towards(b, a)

    def _contexts(self, a: np.ndarray, b: np.ndarray) -> Columns:
        columns: Columns = [], [], []
        for view, totals in self.views:
            sums, of_a, of_b = shared_contexts(*_arrays(view), a, b), totals[self.rows[a]], totals[self.rows[b]]
            columns[0].extend([np.sqrt(sums[:, :, 0] / (of_a[:, :, 1] * of_b[:, :, 1])), np.log1p(sums[:, :, 1])])
            columns[1].append(np.sqrt(sums[:, :, 2] / of_a[:, :, 0]))
            columns[2].append(np.sqrt(sums[:, :, 3] / of_b[:, :, 0]))
        topic = _arrays(self.evidence.reading.topic)[:3]  # whether one is found near the other
        columns[1].append(np.log1p(entries(*topic, a, self.heads[b])))
        columns[2].append(np.log1p(entries(*topic, b, self.heads[a])))
        return columns

    def _hits(self, a: np.ndarray, b: np.ndarray) -> Columns:
        (whole_ab, all_ab), (whole_ba, all_ba) = self._count_hits(a, b), self._count_hits(b, a)
        totals = self.evidence.links.totals

        def towards(x: np.ndarray, y: np.ndarray, whole: np.ndarray, every: np.ndarray) -> list[np.ndarray]:
            expected = totals[x, 0] * totals[y, 1] / self.group_totals
            share = np.sqrt(np.minimum(every / (totals[x, 0] + 1), 4))
            other_share = np.sqrt(np.minimum(every[:, :2] / (totals[y, 1, :2] + 1), 4))
            return [
                np.log1p(whole[:, _ONE_WAY]),
                np.log1p(every),
                np.log1p(every / (expected + 0.01)),
                share,
                other_share,
            ]

        both_ways = np.log1p(whole_ab[:, _BOTH_WAYS] + whole_ba[:, _BOTH_WAYS])
        variety = np.log1p(((whole_ab + whole_ba) > 0).sum(axis=1))
        return [both_ways, variety], towards(a, b, whole_ab, all_ab), towards(b, a, whole_ba, all_ba)

    def _count_hits(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Whole hits by family, and all hits by group."""
        pair, hits = self.evidence.reading.hits.between(x, y)
        template, size = hits.template, len(x)
        whole = np.bincount(
            pair * len(_FAMILIES) + self.families[template], hits.count * hits.whole, size * len(_FAMILIES)
        )
        group = self.groups[template]
        every = np.bincount(pair * len(GROUPS) + np.maximum(group, 0), hits.count * (group >= 0), size * len(GROUPS))
        return whole.astype(np.float32).reshape(size, -1), every.astype(np.float32).reshape(size, -1)

    def _paths(self, a: np.ndarray, b: np.ndarray) -> Columns:
        ties = self.evidence.links.ties
        met = meetings(ties.indptr, ties.indices, ties.data, a, b).reshape(len(a), -1)
        (p, q), same = _PATHS, np.arange(1, CHANNELS)
        shared, forward, backward = (
            np.sqrt(met.take(x * CHANNELS + y, axis=1)) for x, y in ((same, same), (q, p), (p, q))
        )
        return [shared], [forward], [backward]

    def _spelling(self, a: np.ndarray, b: np.ndarray) -> Columns:
        shared, (forward, backward) = compare_spellings(self.spellings, self.spaces[0], a, b)
        return [shared], [forward], [backward]


def _arrays(view: Contexts) -> tuple[np.ndarray, np.ndarray, np.ndarray, int, int]:
    weights = view.weights
    return weights.indptr, weights.indices, weights.data, view.bits, weights.shape[1] >> view.bits
