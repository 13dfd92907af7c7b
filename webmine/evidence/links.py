"""Ties between terms, from hits and from likeness. Following two in a row smooths over the hits that a text lacks:
a neighbour of "stoat" is a "weasel", and a weasel is a "mammal"."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack

from webmine.evidence.hits import Hits
from webmine.evidence.inventory import Inventory
from webmine.evidence.neighbours import Neighbours
from webmine.evidence.spaces import Space, learn_space
from webmine.evidence.sparse import (
    informative,
    main_directions,
    square_matrix,
    strongest,
    strongest_of_product,
    times_dense,
    unit_sparse_rows,
)
from webmine.language import Language

# What a hit says, coarsely. The first five follow the templates' relations.
GROUPS = ("broader", "equivalent", "sibling", "opposite", "unconfirmed", "echo")
DIRECT = ("self", "near", "up", "down", "beside", "against", "alias", "part", "negation", "echo", "kin")
INDIRECT = (
    ("near", "up"),
    ("beside", "up"),
    ("near", "against"),
    ("near", "negation"),
    ("near", "alias"),
    ("kin", "against"),
    ("kin", "near"),
)
CHANNELS = len(DIRECT) + len(INDIRECT)
TIES = 40  # kept for a term in each channel
PARTIAL = 0.3  # what a partial hit counts for
RANK = 64
KIN = 16  # how far a word's relatives are sought in alphabetical order


@dataclass
class Links:
    ties: csr_array  # the column is partner * CHANNELS + channel; a term's ties in one channel have unit length
    totals: np.ndarray  # term × (as X, as Y) × group: hits
    member: np.ndarray  # member[x] · category[y] is the low-rank estimate of how far x is a y
    category: np.ndarray
    company: np.ndarray  # unit vectors, alike for terms that are listed with the same others


def template_groups(language: Language) -> np.ndarray:
    """The group of each template, then of echoes. A denial has none."""
    groups = [-1 if template.against else GROUPS.index(template.relation) for template in language.templates]
    return np.array([*groups, GROUPS.index("echo")], np.int8)


def link_terms(inventory: Inventory, hits: Hits, neighbours: Neighbours, topic: Space, language: Language) -> Links:
    size, group, x, y = len(inventory), template_groups(language)[hits.template], hits.x, hits.y
    weight = np.sqrt(hits.count, dtype=np.float32) * np.where(hits.whole, np.float32(1), np.float32(PARTIAL))
    counts = [square_matrix(weight[rows], x[rows], y[rows], size) for n in range(len(GROUPS)) for rows in [group == n]]
    up, alias, beside, against, part, echo = counts
    totals = np.array([[matrix.sum(axis=axis) for matrix in counts] for axis in (1, 0)], np.float32).transpose(2, 0, 1)
    up, beside, identity = informative(up), informative(_both_ways(beside)), csr_array(eye_array(size, dtype="f"))
    nearest = np.arange(size).repeat(neighbours.terms.shape[1])
    words = _common_words(inventory)
    direct = {
        "self": identity,
        "near": square_matrix(
            np.maximum(neighbours.similarity, 0).ravel() ** 3, nearest, neighbours.terms.ravel(), size
        ),
        "up": up,
        "down": csr_array(up.T),
        "beside": beside,
        "against": informative(_both_ways(against)),
        "alias": informative(_both_ways(alias)),
        "part": informative(_both_ways(part)),
        "negation": _both_ways(_negations(words, language, size)),
        "echo": informative(_both_ways(echo)),
        "kin": _both_ways(_kin(words, topic.vectors, size)),
    }
    ties = {name: unit_sparse_rows(strongest(direct[name], TIES)) for name in DIRECT}
    indirect = [strongest_of_product(ties[first], ties[second], TIES // 2) for first, second in INDIRECT]
    category = main_directions(up, int(np.clip(size // 200, 2, RANK)), passes=3)[0]
    return Links(
        interleaved([*ties.values(), *indirect]),
        np.ascontiguousarray(totals),
        times_dense(up, category).astype(np.float16),
        (category * np.sqrt(size)).astype(np.float16),
        learn_space(beside, RANK * 2, totals[:, :, GROUPS.index("sibling")].sum(axis=1)).vectors,
    )


def interleaved(channels: Sequence[csr_array]) -> csr_array:
    """Up to `CHANNELS` square matrices as one, laid out as `Links.ties` is."""
    stacked, size = csr_array(hstack(channels, format="csr")), channels[0].shape[0]
    channel, partner = np.divmod(stacked.indices, max(size, 1))
    columns = (partner * CHANNELS + channel).astype(np.int32)
    return csr_array((stacked.data, columns, stacked.indptr.astype(np.int32)), (size, size * CHANNELS))


def _both_ways(matrix: csr_array) -> csr_array:
    return csr_array(matrix + matrix.T)


def _common_words(inventory: Inventory) -> dict[str, int]:
    """The terms that are one word and no name, in alphabetical order."""
    vocabulary, single = inventory.vocabulary, inventory.lookup.single
    words = np.flatnonzero((single >= 0) & (vocabulary.traits.capital < 0.5))
    return dict(sorted(zip([vocabulary.words[word] for word in words.tolist()], single[words].tolist(), strict=True)))


def _negations(terms: dict[str, int], language: Language, size: int) -> csr_array:
    """Words tied to themselves with a negating prefix: a weak but plentiful sign of opposites."""
    pairs = [
        (term, terms[word[len(prefix) :]])
        for prefix in language.negations
        for word, term in terms.items()
        if word.startswith(prefix) and len(word) > len(prefix) + 3 and word[len(prefix) :] in terms
    ]
    negated, plain = np.array(pairs, np.int32).reshape(-1, 2).T
    return square_matrix(np.ones(len(pairs)), negated, plain, size)


def _kin(terms: dict[str, int], topics: np.ndarray, size: int) -> csr_array:
    """Words that start alike and keep the same company, as "slow", "slowly" and "slowness" do."""
    words, pairs = list(terms), []
    for at, word in enumerate(words):
        start = word[: max(4, len(word) - 3)]
        relatives = takewhile(lambda other: other.startswith(start), words[at + 1 : at + KIN])  # noqa: B023
        pairs += [(terms[word], terms[other]) for other in relatives if len(word) > 3]
    a, b = np.array(pairs, np.int32).reshape(-1, 2).T
    likeness = np.einsum("ij,ij->i", topics[a].astype(np.float32), topics[b].astype(np.float32))
    return square_matrix(np.maximum(likeness - 0.1, 0), a, b, size)
