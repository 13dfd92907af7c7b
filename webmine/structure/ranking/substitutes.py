"""Replacements for a phrase in a sentence: terms that may mean the same, ranked by how they fit there."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from webmine.evidence import kinds as k
from webmine.evidence import windows as w
from webmine.session import lookup
from webmine.structure.meaning.storing import LEAST_EQUIVALENCE
from webmine.structure.ranking.marked import Marked
from webmine.structure.ranking.terms import Channel, Terms, best, channel_of, products
from webmine.structure.usage import habits

COMMONEST = 60_000  # Rarer terms are offered only on the strength of a verdict or a tie.
NEAREST = 150  # candidates taken by likeness alone, again by likeness and fit, and a third as many by collocation
TIES: dict[str, Channel] = {
    **{channel: channel for channel in ("alias", "up", "down", "against", "part", "echo")},
    "above a neighbour": ("near", "up"),
}
# How many words to the left and right of a candidate are counted with it. A source that costs gets the first four.
SPANS = ((0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2), (3, 0), (0, 3))

# Fitted by `benchmarks/suggestions.py --fit`.
WEIGHTS = {
    "equivalence": 0.86,
    "overlap": 7.31,
    "topical overlap": 8.61,
    "same topic": -2.43,
    "topic fit": 0.32,
    "topic words": 0.15,
    "habits": 0.94,
    "named": -1.47,
    "longer": -0.64,
    "form": 0.21,
    "alias": 0.72,
    "up": 0.62,
    "against": -1.07,
    "part": -1.87,
    "echo": 0.75,
    "down": 1.29,
    "above a neighbour": 0.43,
    "neighbours": 0.1,
    "short spans": 0.19,
    "long spans": 0.14,
}


class Suggestion(NamedTuple):
    """`attested` is the longest stretch of the new sentence that the source has, and `hits` how often."""

    replacement: str
    score: float  # its share of the odds among all candidates
    relation: str  # to the phrase out of context, if the session has a verdict
    sentence: str
    attested: str
    hits: int | None


class Substitution:
    """The candidates for one sentence. `features` come from the session, and `weigh_counts` adds the source's."""

    def __init__(self, terms: Terms, marked: Marked, target: int) -> None:
        self.terms, self.marked, self.target = terms, marked, target
        phrase = lookup.resolve(terms.session, marked.phrase)
        pairs = lookup.alternations_of(terms.session, phrase, rejected=True) if phrase else []
        found = terms.inventory.find(pair.alternative for pair in pairs).tolist()
        self.pairs = {term: pair for term, pair in zip(found, pairs, strict=True) if term >= 0}
        self._equivalence = terms.equivalence(target)
        for term, pair in self.pairs.items():
            if pair.relation == "equivalent":  # `verify` and reviewers have had their say since.
                self._equivalence[term] = pair.score
        self._context, self._row = terms.topic_of(marked.topic()), np.array([target])
        self._ties, self._contexts = terms.ties[self._row], terms.syntax_words[self._row]
        wordings = self._wordings(self._pool())
        self.wordings, self.candidates = [list(tokens) for tokens in wordings], np.array([*wordings.values()], int)
        self.features = self._features()
        self.attested: dict[int, tuple[str, int]] = {}

    def scores(self, weights: Mapping[str, float] = WEIGHTS) -> np.ndarray:
        return np.sum([weights[name] * values for name, values in self.features.items() if name in weights], axis=0)

    def queries(self, rows: Sequence[int], spans: Sequence[tuple[int, int]]) -> dict[tuple[int, int], list[str]]:
        """For each span that the sentence is long enough for, a phrase to count for each of these candidates."""
        fitting = [span for span in spans if span[0] <= len(self.marked.left) and span[1] <= len(self.marked.right)]
        queries = {span: [self.marked.around(self.wordings[row], *span) for row in rows] for span in fitting}
        return queries if len(queries) > 1 and len(rows) else {}

    def weigh_counts(self, rows: Sequence[int], counts: Mapping[str, int]) -> None:
        """How much more often each candidate has the sentence's neighbours than the others do.

        A span of which any query has no count says nothing.
        """
        short, long, queries = np.zeros(len(self.candidates)), np.zeros(len(self.candidates)), self.queries(rows, SPANS)
        known = {span: phrases for span, phrases in queries.items() if all(phrase in counts for phrase in phrases)}
        alone = np.array([counts[phrase] + 1.0 for phrase in known.pop((0, 0), [])])
        for span in sorted(known, key=sum) if len(alone) else ():
            hits = np.array([counts[phrase] for phrase in known[span]], float)
            expected = alone * hits.sum() / alone.sum()
            (short if sum(span) == 1 else long)[list(rows)] += np.log((hits + 0.5) / (expected + 0.5))
            for row, phrase in zip(rows, known[span], strict=True):
                self.attested |= {row: (phrase, counts[phrase])} if counts[phrase] else {}
        self.features |= {"short spans": short, "long spans": long}

    def suggestions(self, limit: int) -> list[Suggestion]:
        scores = self.scores()
        odds, found = np.exp(scores - scores.max(initial=-np.inf)), []
        for row in best(scores, limit).tolist():
            text, pair = (
                self.marked.cased(self.terms.spelling(self.wordings[row])),
                self.pairs.get(self.candidates[row]),
            )
            relation = pair.relation if pair and pair.relation != "unconfirmed" else ""
            attested = self.attested.get(row, ("", None))
            found.append(
                Suggestion(text, float(odds[row] / odds.sum()), relation, self.marked.rewritten(text), *attested)
            )
        return found

    def _pool(self) -> np.ndarray:
        terms = self.terms
        syntax = products(terms.syntax, terms.syntax[self._row], COMMONEST)[:, 0]
        topic, fit = products(terms.topic, np.vstack([terms.topic[self._row], self._context]), COMMONEST).T
        alike = syntax + 0.04 * np.log1p(terms.seen[:COMMONEST])
        nearest = [best(alike + extra, NEAREST) for extra in (0.5 * topic, 0.7 * fit)]
        fillers = self._fillers()
        nearest.append(fillers[best(alike[fillers], NEAREST // 3)])
        tied = [channel_of(self._ties, channel).indices for channel in ("alias", "beside", "up")]
        return np.unique(np.concatenate([*nearest, *tied, np.flatnonzero(self._equivalence)]))

    def _fillers(self) -> np.ndarray:
        """What else stands beside the words that touch the phrase. It finds a rarer sense: "power station"."""
        single, found = self.terms.inventory.lookup.single, [np.zeros(0, int)]
        for lemma, block in self.marked.collocates():
            blocks, words = np.divmod(self.terms.syntax_words[single[[lemma]].clip(0)].indices, w.CONTEXT_WORDS)
            found.append(single[words[(blocks == block) & (single[lemma] >= 0)]])
        fillers = np.concatenate(found)
        return fillers[(fillers >= 0) & (fillers < COMMONEST)]

    def _wordings(self, pool: np.ndarray) -> dict[tuple[str, ...], int]:
        """Candidates by their inflected tokens, less those that are known to be no replacement."""
        wordings: dict[tuple[str, ...], int] = {}
        for term in pool.tolist():
            words, pair = self.terms.inventory.words(term), self.pairs.get(term)
            denied = pair and (pair.decision == "rejected" or pair.relation == "opposite")
            denied = denied or (pair and pair.decision and pair.relation == "sibling")
            if not denied and not self.marked.repeats(words) and (tokens := self.marked.inflected(words)):
                wordings.setdefault(tuple(tokens), term)
        return wordings

    def _features(self) -> dict[str, np.ndarray]:
        terms, pool, traits = self.terms, self.candidates, self.marked.traits
        written = [traits.count[terms.inventory.vocabulary.translate(tokens)] for tokens in self.wordings]
        counts = np.bincount(traits.lemma, traits.count)
        pooled = [counts[traits.lemma[terms.inventory.words(term)]] for term in pool.tolist()]
        words, topic = self.marked.topic(), terms.topic[pool].astype(np.float32)
        theirs, ours = terms.usage[pool], terms.usage[self._row]
        features = {
            "equivalence": np.log(np.maximum(self._equivalence[pool], LEAST_EQUIVALENCE)),
            **self._overlaps(),
            "same topic": topic @ terms.topic[self._row][0].astype(np.float32),
            "topic fit": topic @ self._context,
            "topic words": terms.topic_words[pool][:, words[words < w.CONTEXT_WORDS]].sqrt().sum(axis=1),
            "longer": np.array([len(tokens) > len(self.marked.tokens) for tokens in self.wordings], float),
            "habits": habits(theirs) @ habits(ours)[0],
            "named": np.abs(np.subtract(*(usage[:, w.NAMED] / (usage[:, w.SEEN] + 1) for usage in (theirs, ours)))),
            "form": np.array([np.log((a + 1) / (b + 1)).sum() for a, b in zip(written, pooled, strict=True)]),
        }
        ties = terms.ties[pool]
        for name, channel in TIES.items():
            back = channel_of(ties, channel)[:, self._row].toarray()[:, 0] * (channel not in ("up", "down"))
            features[name] = np.sqrt(np.maximum(channel_of(self._ties, channel).toarray()[0, pool], back))
        return features

    def _overlaps(self) -> dict[str, np.ndarray]:
        """How far each candidate has the target's contexts, those of them on the sentence's topic, and its own."""
        terms, ours, theirs = self.terms, self._contexts, self.terms.syntax_words[self.candidates]
        shared, words = np.minimum(theirs[:, ours.indices].toarray(), ours.data), ours.indices % w.CONTEXT_WORDS
        named = terms.inventory.lookup.single[words]
        topical = np.maximum(terms.topic[named.clip(0)].astype(np.float32) @ self._context, 0)
        topical *= (named >= 0) & (self.marked.traits.kind[words] == k.NOMINAL)
        return {
            "overlap": np.sqrt(2 * shared.sum(axis=1) / (theirs.sum(axis=1) + ours.sum() + 1)),
            "topical overlap": np.sqrt(shared @ topical / (ours.data @ topical + 1e-6)),
            "neighbours": theirs[:, self.marked.contexts()].sum(axis=1),
        }
