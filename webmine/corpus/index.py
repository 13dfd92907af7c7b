"""A finished index, opened for counting, searching and reading."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from webmine.corpus.arrays import Arrays
from webmine.corpus.manifest import read_manifest
from webmine.corpus.queries import parse_queries
from webmine.corpus.shard import Shard
from webmine.corpus.vocabulary import Vocabulary
from webmine.records import Snippet
from webmine.workers import CORES

T = TypeVar("T")

_PHRASES_A_THREAD = range(5_000, 250_000)  # fewer don't pay for a thread; more would only take memory


class Found(NamedTuple):
    occurrences: int
    snippets: list[Snippet]


class Index:
    """Opening maps the files and reads next to nothing. Any number of threads may use it."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.manifest = manifest = read_manifest(self.path)
        self.shards = [Shard(self.path, entry) for entry in manifest.shards]
        self.documents = manifest.documents
        self.tokens = sum(shard.tokens for shard in self.shards)
        self.sentences = sum(shard.sentences for shard in self.shards)
        contents = repr([tuple(entry[1:]) for entry in manifest.shards])  # without the files' random names
        self.fingerprint = hashlib.sha256(contents.encode()).hexdigest()[:16]
        self._stored = Arrays(self.path / manifest.vocabulary, manifest.vocabulary_checksum)
        self._lexicon = Vocabulary(self._stored).lexicon

    @cached_property
    def words(self) -> list[str]:
        """Each word number's folded token; number 0 is ""."""
        return self.checked_vocabulary().lexicon.strings()

    @property
    def word_counts(self) -> np.ndarray:
        return self._stored.checked("counts")

    def checked_vocabulary(self) -> Vocabulary:
        self._stored.check_all()
        return Vocabulary(self._stored)

    def count(self, phrases: Sequence[str]) -> np.ndarray:
        """How often each phrase occurs."""
        return np.concatenate([np.zeros(0, np.int64), *_in_parts(self._count, phrases, 1)])

    def search(self, phrases: Sequence[str], limit: int) -> list[Found]:
        """Each phrase's count, and a snippet for each of up to `limit` occurrences, spread evenly over all of them."""
        return list(chain.from_iterable(_in_parts(lambda part: self._search(part, limit), phrases, 1 + limit)))

    def quotes(self, sentence_numbers: Sequence[int] | np.ndarray) -> list[Snippet]:
        """Whole sentences, numbered from 0 through the shards in order."""
        numbers = np.asarray(sentence_numbers, np.int64)
        if len(numbers) and not 0 <= numbers.min() <= numbers.max() < self.sentences:
            raise IndexError("no such sentence")
        firsts = np.cumsum([0] + [shard.sentences for shard in self.shards])
        owners = np.searchsorted(firsts, numbers, side="right") - 1
        return _gathered(owners, lambda at, picks: self.shards[at].quotes(numbers[picks] - firsts[at]))

    def _count(self, phrases: Sequence[str]) -> np.ndarray:
        queries = parse_queries(phrases, self._lexicon)
        return sum((shard.match(queries).counts for shard in self.shards), np.zeros(len(phrases), np.int64))

    def _search(self, phrases: Sequence[str], limit: int) -> list[Found]:
        queries = parse_queries(phrases, self._lexicon)
        matches = [shard.match(queries) for shard in self.shards]
        counts = np.stack([found.counts for found in matches], axis=1).astype(np.int64)
        totals = counts.sum(axis=1)
        taken = totals.clip(max=min(max(limit, 0), self.tokens))
        ends = np.cumsum(taken)
        query = np.repeat(np.arange(len(phrases)), taken)
        pick = np.arange(len(query)) - (ends - taken)[query]

        # With all matches numbered in a row, phrase by phrase and shard by shard, take the middles of equal stretches.
        firsts = np.cumsum(counts) - counts.ravel()
        numbers = firsts[query * len(matches)] + (2 * pick + 1) * totals[query] // (2 * taken[query])
        cells = np.searchsorted(firsts, numbers, side="right") - 1
        nth = numbers - firsts[cells]
        snippets = _gathered(
            cells % len(matches),
            lambda at, picks: self.shards[at].snippets(matches[at], query[picks], nth[picks], queries.lengths),
        )
        spans = zip(totals.tolist(), (ends - taken).tolist(), ends.tolist(), strict=True)
        return [Found(total, snippets[start:end]) for total, start, end in spans]


def _gathered(owners: np.ndarray, fetch: Callable[[int, np.ndarray], list[Snippet]]) -> list[Snippet]:
    """Ask each shard for the snippets that it owns, and put them back in order."""
    snippets = np.empty(len(owners), object)
    for at in np.flatnonzero(np.bincount(owners)).tolist():
        picks = np.flatnonzero(owners == at)
        snippets[picks] = np.fromiter(fetch(at, picks), object, len(picks))
    return snippets.tolist()


def _in_parts(job: Callable[[Sequence[str]], T], phrases: Sequence[str], weight: int) -> Iterable[T]:
    """Share many phrases among the cores."""
    least, most = max(_PHRASES_A_THREAD.start // max(weight, 1), 1), _PHRASES_A_THREAD.stop
    size = min(max(-(-len(phrases) // CORES), least), most)
    parts = [phrases[start : start + size] for start in range(0, len(phrases), size)]
    if len(parts) < 2:
        return map(job, parts)
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(job, parts))
