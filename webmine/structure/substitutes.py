"""Replacements for a phrase in a sentence: terms that may mean the same, ranked by how they fit there."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from webmine.evidence import kinds as k
from webmine.evidence import windows as w
from webmine.evidence.sparse import unit_rows
from webmine.session import lookup
from webmine.structure.marked import Marked
from webmine.structure.meaning import LEAST_EQUIVALENCE
from webmine.structure.terms import Terms, best, products
from webmine.text import join_tokens

COMMONEST = 60_000  # Rarer terms are offered only on the strength of a verdict or a tie.
NEAREST = 150  # candidates taken by likeness alone, and again by likeness and fit
TIES = ("beside", "against", "alias", "part", "echo")
# How many words to the left and right of a candidate are counted with it. A source that costs gets the first four.
SPANS = ((0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2), (3, 0), (0, 3))

# Fitted by `benchmarks/suggestions.py --fit`.
WEIGHTS = {
    "equivalence": 0.89,
    "syntax": 2.77,
    "topic fit": 4.61,
    "frequency": 0.27,
    "frequency gap": -0.22,
    "habits": 2.68,
    "named": -1.71,
    "form": 0.58,
    "against": -2.12,
    "part": -2.29,
    "echo": 1.68,
    "short spans": 0.26,
    "long spans": 0.25,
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
        self._equivalence = terms.equivalence[[target]].toarray()[0]
        for term, pair in self.pairs.items():
            if pair.relation == "equivalent":  # `verify` and reviewers have had their say since.
                self._equivalence[term] = pair.score
        self._context, self._sense = self._topics()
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
            text, pair = self.marked.cased(self._spelled(row)), self.pairs.get(self.candidates[row])
            relation = pair.relation if pair and pair.relation != "unconfirmed" else ""
            attested = self.attested.get(row, ("", None))
            found.append(
                Suggestion(text, float(odds[row] / odds.sum()), relation, self.marked.rewritten(text), *attested)
            )
        return found

    def _topics(self) -> tuple[np.ndarray, np.ndarray]:
        """Unit vectors for the sentence's topic, and for those of the target's usual topics that agree with it."""
        space, usual = self.terms.topic, self.terms.topic_words[[self.target]]
        context = _unit(unit_rows(space.basis[np.isin(space.contexts, self.marked.topic())].astype("f")).sum(axis=0))
        _, rows, entries = np.intersect1d(space.contexts, usual.indices, return_indices=True)
        topics = unit_rows(space.basis[rows].astype("f"))
        return context, _unit(usual.data[entries] * np.maximum(topics @ context, 0) ** 3 @ topics)

    def _pool(self) -> np.ndarray:
        terms, target = self.terms, np.array([self.target])
        syntax = products(terms.syntax.vectors[:COMMONEST], terms.syntax.vectors[target])[:, 0]
        queries = np.array([terms.topic.vectors[self.target], self._context, self._sense])
        topic, fit, sense = products(terms.topic.vectors[:COMMONEST], queries).T
        alike = syntax + 0.04 * np.log1p(terms.seen[:COMMONEST])
        nearest = [best(alike + extra, NEAREST) for extra in (0.5 * topic, 0.5 * fit + 0.5 * sense)]
        tied = [terms.tied(target, channel).indices for channel in ("alias", "beside", "up")]
        return np.unique(np.concatenate([*nearest, *tied, np.flatnonzero(self._equivalence)]))

    def _wordings(self, pool: np.ndarray) -> dict[tuple[str, ...], int]:
        """Candidates by their inflected tokens. None holds the phrase itself, or is known to be no replacement."""
        inventory, traits, wordings = self.terms.inventory, self.marked.traits, {}
        own = {traits.stem[word] for word in self.marked.words if traits.kind[word] == k.NOMINAL} or {
            *self.marked.words
        }
        for term in pool.tolist():
            words, pair = inventory.words(term), self.pairs.get(term)
            barred = pair and (pair.decision == "rejected" or pair.relation == "opposite")
            barred = barred or (pair and pair.decision and pair.relation == "sibling")
            if not barred and not own <= {*traits.stem[words]} and (tokens := self.marked.inflected(words)):
                wordings.setdefault(tuple(tokens), term)
        return wordings

    def _features(self) -> dict[str, np.ndarray]:
        terms, pool, target, traits = self.terms, self.candidates, np.array([self.target]), self.marked.traits
        topic, frequency = terms.topic.vectors[pool].astype("f"), np.log1p(terms.seen[pool])
        written = [traits.count[terms.inventory.vocabulary.translate(tokens)] for tokens in self.wordings]
        counts = np.bincount(traits.lemma, traits.count)
        pooled = [counts[traits.lemma[terms.inventory.words(term)]] for term in pool.tolist()]
        words = self.marked.topic()
        features = {
            "equivalence": np.log(np.maximum(self._equivalence[pool], LEAST_EQUIVALENCE)),
            "syntax": terms.syntax.vectors[pool].astype("f") @ terms.syntax.vectors[self.target].astype("f"),
            "topic fit": topic @ self._context,
            "sense fit": topic @ self._sense,
            "topic words": terms.topic_words[pool][:, words[words < w.CONTEXT_WORDS]].sqrt().sum(axis=1),
            "frequency": frequency,
            "frequency gap": np.abs(frequency - np.log1p(terms.seen[self.target])),
            "habits": terms.habits(pool) @ terms.habits(target)[0],
            "named": np.abs(np.subtract(*(terms.usage[t, w.NAMED] / (terms.seen[t] + 1) for t in (pool, target)))),
            "form": np.array([np.log((a + 1) / (b + 1)).sum() for a, b in zip(written, pooled, strict=True)]),
        }
        for channel in TIES:
            theirs = terms.tied(pool, channel)[:, target].toarray()[:, 0]
            features[channel] = np.sqrt(np.maximum(terms.tied(target, channel).toarray()[0, pool], theirs))
        return features

    def _spelled(self, row: int) -> str:
        vocabulary, term = self.terms.inventory.vocabulary, int(self.candidates[row])
        if self.wordings[row] == [vocabulary.words[word] for word in self.terms.inventory.words(term)]:
            return lookup.spelling(self.terms.session, self.terms.inventory.key(term))
        return join_tokens([vocabulary.spelling(word, 0.9) for word in vocabulary.translate(self.wordings[row])])


def _unit(vector: np.ndarray) -> np.ndarray:
    return unit_rows(vector[None])[0]
