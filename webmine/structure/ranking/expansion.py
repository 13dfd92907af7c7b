"""More members of a set: terms that are used like its members, listed with the same others, and under the same."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from webmine.session import Session, lookup
from webmine.session.lookup import Pair
from webmine.structure.ranking.terms import Terms, best, channel_of, products
from webmine.structure.usage import habits
from webmine.text import tokenize

POOL = 2_000  # the terms, closest by their vectors, whose contexts and ties are compared
WEIGHTS = {
    "syntax": 0.8,
    "topic": 0.8,
    "habits": 1.5,
    "shared syntax": 4.1,
    "shared topics": 2.6,
    "least topic overlap": 4.7,
    "beside": 3.1,
    "up": 1.7,
}


class Member(NamedTuple):
    """A new member, with the given one that it is most surely a sibling of, if any, and a quote that shows it."""

    member: str
    score: float
    sibling: str
    quote: str
    title: str
    url: str


def ranked_members(terms: Terms, seeds: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Other terms, the likeliest first, and their scores from 0 to 1."""
    given = np.array(seeds)
    syntax = products(terms.syntax, terms.syntax[given].mean(axis=0, keepdims=True, dtype="f"), len(terms.seen))[:, 0]
    topic = products(terms.topic, terms.topic[given], len(terms.seen)).min(axis=1)  # of every seed, to pick one sense
    pool = best(syntax + topic + 0.1 * np.log1p(terms.seen), POOL)
    stems = terms.inventory.stems
    pool = pool[~np.isin(stems[pool], stems[given]) & (terms.seen[pool] > 0)]
    likeness = {"syntax": syntax[pool], "topic": topic[pool]}
    likeness["habits"] = habits(terms.usage[pool]) @ habits(terms.usage[given]).mean(axis=0)
    likeness["shared syntax"], _ = _overlaps(terms.syntax_words[given], terms.syntax_words[pool])
    likeness["shared topics"], likeness["least topic overlap"] = _overlaps(
        terms.topic_words[given], terms.topic_words[pool]
    )
    theirs, ours = terms.ties[pool], terms.ties[given]
    for channel in "beside", "up":
        likeness[channel] = np.sqrt(channel_of(theirs, channel) @ channel_of(ours, channel).mean(axis=0))
    scores = sum(weight * likeness[name] for name, weight in WEIGHTS.items()) / sum(WEIGHTS.values())
    order = best(np.asarray(scores), len(pool))
    return pool[order], np.clip(scores, 0, 1)[order]


def more_members(terms: Terms, seeds: Sequence[int]) -> Iterator[Member]:
    """The ranked members, each in one inflection, less the seeds' other names and what a reviewer has ruled out."""
    session, inventory, met = terms.session, terms.inventory, set()
    keys = [inventory.key(seed) for seed in seeds]
    for term, score in zip(*(column.tolist() for column in ranked_members(terms, seeds)), strict=True):
        key = inventory.key(term)
        pairs = [pair for seed in keys if (pair := lookup.find_pair(session, seed, key))]
        if inventory.stems[term] not in met and not any(map(_rules_out, pairs)):
            met.add(inventory.stems[term])
            yield Member(terms.spelling(tokenize(key)), score, *_evidence(session, pairs))


def _overlaps(seeds: csr_array, others: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """How far each of the others has the contexts that most seeds have, and its least overlap with any one seed."""
    columns = np.unique(seeds.indices)
    ours, theirs = seeds[:, columns].toarray(), others[:, columns].tocoo()

    def shared(weights: np.ndarray) -> np.ndarray:
        return np.bincount(theirs.row, np.minimum(theirs.data, weights[theirs.col]), others.shape[0])

    usual, sizes = np.quantile(ours, 0.5, axis=0, method="lower"), others.sum(axis=1)
    least = np.min([2 * shared(seed) / (sizes + seed.sum() + 1) for seed in ours], axis=0)
    return np.sqrt(shared(usual) / (usual.sum() + 1)), np.sqrt(least)


def _rules_out(pair: Pair) -> bool:
    if pair.decision:
        return pair.decision == "rejected" or pair.relation not in ("sibling", "opposite")
    return pair.status == "verified" and pair.relation in ("variant", "broader")


def _evidence(session: Session, pairs: list[Pair]) -> tuple[str, str, str, str]:
    siblings = [pair for pair in pairs if pair.relation in ("sibling", "opposite")]
    if not siblings:
        return "", "", "", ""
    surest = max(siblings, key=lambda pair: (pair.status == "verified", pair.score))
    # A shared context has a quote for each phrase, and only a template's is sure to hold the new member.
    quotes = [quote for quote in lookup.quotes_of(session, *surest[:2]) if quote.kind == "template"]
    return lookup.spelling(session, surest.phrase), *(quotes[0][:3] if quotes else ("", "", ""))
