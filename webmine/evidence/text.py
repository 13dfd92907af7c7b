"""The text that Evidence is read from: a whole index, or the snippets that a crawl brought back."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol, TypeVar

import numpy as np

from webmine.evidence.loops import compiled, mix, run_starts
from webmine.progress import Progress, silent
from webmine.records import Snippet
from webmine.text import sentences
from webmine.text.passages import Passages

T = TypeVar("T")

SAMPLE_SHARD_SENTENCES = 200_000
PIECE_TOKENS = 1 << 18


class Shard(Protocol):
    @property
    def sentences(self) -> int: ...

    def read(self) -> tuple[np.ndarray, np.ndarray]:
        """Word numbers and flags, as in `Passages`."""


class Text(Protocol):
    """Sentences in shards, numbered from 0. An `Index` is one."""

    @property
    def words(self) -> Sequence[str]: ...

    @property
    def word_counts(self) -> np.ndarray: ...

    @property
    def shards(self) -> Sequence[Shard]: ...

    def quotes(self, numbers: np.ndarray, /) -> list[Snippet]: ...


@dataclass
class _HeldShard:
    ids: np.ndarray
    flags: np.ndarray
    sentences: int

    def read(self) -> tuple[np.ndarray, np.ndarray]:
        return self.ids, self.flags


class Sample:
    """Snippets as a Text."""

    def __init__(self, snippets: Sequence[Snippet]) -> None:
        self._snippets = snippets
        passages, self._origin = Passages.from_texts(snippet.text for snippet in snippets)
        self.words = passages.words
        self.word_counts = np.bincount(passages.ids, minlength=len(self.words))
        bounds, size = np.r_[0, np.flatnonzero(passages.ids == 0) + 1], len(self._origin)
        self.shards = []
        for first in range(0, max(size, 1), SAMPLE_SHARD_SENTENCES):
            last = min(first + SAMPLE_SHARD_SENTENCES, size)
            span = slice(bounds[first], bounds[last])
            self.shards.append(_HeldShard(passages.ids[span], passages.flags[span], last - first))

    def quotes(self, numbers: np.ndarray) -> list[Snippet]:
        origins = self._origin[numbers]
        firsts, ends = np.searchsorted(self._origin, origins), np.searchsorted(self._origin, origins, side="right")
        return [
            snippet if end - first == 1 else snippet._replace(text=sentences(snippet.text)[number - first])
            for number, origin, first, end in zip(numbers, origins, firsts, ends, strict=True)
            for snippet in [self._snippets[origin]]
        ]


@dataclass
class Portion:
    """A shard as Evidence reads it: in the numbers of a Vocabulary, and with repeated sentences emptied."""

    shard: Shard
    first_sentence: int
    fresh: np.ndarray  # for each sentence, whether this is its first time
    translation: np.ndarray

    def read(self) -> tuple[np.ndarray, np.ndarray]:
        """Two sentence ends come before the text and one more after it, so loops can look around without checking."""
        ids, flags = self.shard.read()
        return _translate(
            np.require(ids, np.int32, "W"), np.require(flags, np.uint8, "W"), self.fresh, self.translation
        )


def pieces(portion: Portion) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
    """A portion's words and flags in padded pieces that fit a processor's cache, each with its first sentence."""
    ids, flags = portion.read()
    ends = np.flatnonzero(ids == 0)[1:-1]
    cuts = np.unique(np.r_[np.searchsorted(ends, np.arange(0, ends[-1], PIECE_TOKENS)), len(ends) - 1]).tolist()
    for first, last in list(pairwise(cuts)) or [(0, 0)]:
        span = slice(ends[first] + 1, ends[last] + 1)
        yield np.pad(ids[span], (2, 1)), np.pad(flags[span], (2, 1)), portion.first_sentence + first


@dataclass
class Workers:
    """Runs a function over shards, here or through an executor, and reports how far it is."""

    executor: Executor | None = None
    progress: Progress = silent

    def map(self, stage: str, work: Callable[..., T], shards: Sequence[object]) -> Iterator[T]:
        self.progress(stage, 0, len(shards))
        for done, result in enumerate(self.executor.map(work, shards) if self.executor else map(work, shards), 1):
            yield result
            self.progress(stage, done, len(shards))


def fresh_sentences(text: Text, workers: Workers) -> list[np.ndarray]:
    """For each shard, which of its sentences have not been seen before."""
    parts = list(workers.map("Finding repeated sentences", _shard_hashes, text.shards))
    hashes = np.concatenate(parts)
    order = np.argsort(hashes)
    fresh = np.zeros(len(hashes), bool)
    if len(order):
        fresh[np.minimum.reduceat(order, run_starts(hashes[order]))] = True
    return np.split(fresh, np.cumsum([len(part) for part in parts])[:-1])


def portions(text: Text, fresh: Sequence[np.ndarray], translation: np.ndarray, first: int = 0) -> list[Portion]:
    firsts = np.cumsum([first, *map(len, fresh)]).tolist()
    return [Portion(*parts, translation) for parts in zip(text.shards, firsts, fresh, strict=False)]


def _shard_hashes(shard: Shard) -> np.ndarray:
    return _sentence_hashes(np.require(shard.read()[0], np.int32, "W"), shard.sentences)


@compiled
def _sentence_hashes(ids: np.ndarray, size: int) -> np.ndarray:
    hashes = np.zeros(size, np.int64)
    sentence = state = 0
    for word in ids:
        if word:
            state = mix(state, word)
        else:
            hashes[sentence] = state
            sentence, state = sentence + 1, 0
    return hashes


@compiled
def _translate(
    ids: np.ndarray, flags: np.ndarray, fresh: np.ndarray, translation: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    words, marks = np.zeros(len(ids) + 3, np.int32), np.zeros(len(ids) + 3, np.uint8)
    size, sentence = 2, 0
    for at in range(len(ids)):
        if ids[at] == 0 or fresh[sentence]:
            words[size], marks[size] = translation[ids[at]], flags[at]
            size += 1
        sentence += ids[at] == 0
    return words[: size + 1], marks[: size + 1]
