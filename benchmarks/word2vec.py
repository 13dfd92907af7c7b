"""The peers: gensim's word2vec, trained on the words of an index, and read as users read embedding neighbours."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors, Word2Vec

from webmine.corpus import Index
from webmine.workers import CORES

SETTINGS = {"skip-gram": {"sg": 1, "window": 2}, "CBOW": {"sg": 0, "window": 5}}
COMMONEST, NEIGHBOURS = 50_000, 10


def write_words(index: Index, path: Path) -> None:
    """A sentence a line, in lower case and without punctuation."""
    words = np.array([f"{word} " if word[-1:].isalnum() else "" for word in index.words], object)
    words[0] = "\n"
    with path.open("w", encoding="utf-8") as file:
        for shard in index.shards:
            file.write("".join(words[shard.read()[0]]))


def train(words: Path, name: str) -> tuple[KeyedVectors, float]:
    """The vectors, and the seconds that they took in gensim's fastest mode, which reads a prepared file."""
    began = time.perf_counter()
    model = Word2Vec(corpus_file=str(words), vector_size=200, epochs=5, min_count=20, workers=CORES, **SETTINGS[name])
    return model.wv, time.perf_counter() - began


def neighbours(vectors: KeyedVectors) -> Iterator[tuple[str, str, float, float]]:
    """Each common word with its nearest: the cosine, and the cosine less both words' mean to their nearest (CSLS)."""
    unit, words = vectors.get_normed_vectors()[:COMMONEST], vectors.index_to_key
    nearest, cosines = [], []
    for start in range(0, len(unit), 1_000):
        block = unit[start : start + 1_000] @ unit.T
        np.fill_diagonal(block[:, start:], -1)
        nearest.append(np.argpartition(block, -NEIGHBOURS)[:, -NEIGHBOURS:].copy())
        cosines.append(np.take_along_axis(block, nearest[-1], axis=1))
    others, cosine = np.concatenate(nearest), np.concatenate(cosines)
    crowding = cosine.mean(axis=1)
    for (word, place), value in np.ndenumerate(cosine):
        other = others[word, place]
        yield words[word], words[other], value, 2 * value - crowding[word] - crowding[other]


def similarity(vectors: KeyedVectors, first: str, second: str) -> float:
    """The cosine of two phrases' mean vectors; the lowest score if either has no known word."""
    sides = [[word for word in phrase.lower().split() if word in vectors] for phrase in (first, second)]
    return float(vectors.n_similarity(*sides)) if all(sides) else -1.0
