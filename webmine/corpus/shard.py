"""One part of an index: some documents' text, with its suffixes sorted."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from webmine.corpus.arrays import Arrays, damaged
from webmine.corpus.bigrams import may_occur
from webmine.corpus.manifest import ShardEntry
from webmine.corpus.matching import find_ranges, keep_matches
from webmine.corpus.packing import unpack
from webmine.corpus.queries import Queries
from webmine.corpus.spelling import pick_lines, sentences_around, spell, split_lines
from webmine.records import Snippet


class Matches(NamedTuple):
    lows: np.ndarray  # each phrase's first suffix
    counts: np.ndarray
    long: dict[int, np.ndarray]  # for phrases longer than DEPTH, the positions themselves


class Shard:
    """Pickles as its path, so that it can be sent to a worker."""

    def __init__(self, folder: Path, entry: ShardEntry) -> None:
        self.folder, self.entry = folder, entry
        self.tokens, self.sentences = entry.tokens, entry.sentences
        self._arrays = Arrays(folder / f"{entry.name}.shard", entry.checksum)
        self._words = Arrays(folder / f"{entry.name}.words", entry.words_checksum)
        self._bits = entry.token_bits

    def __reduce__(self) -> tuple[type["Shard"], tuple[Path, ShardEntry]]:
        return Shard, (self.folder.absolute(), self.entry)

    def read(self) -> tuple[np.ndarray, np.ndarray]:
        """All the text: word numbers in the index's vocabulary, 0 ending each sentence, and their flags."""
        shared = np.empty(len(self._words["own"]), np.int32)
        shared[self._words.checked("own")] = self._words.checked("shared")
        word_of_form = np.repeat(shared, np.diff(self._arrays.checked("first_form")))
        tokens = unpack(self._arrays.checked("tokens"), self._bits, self.tokens + self.sentences)
        self._arrays.release()
        return word_of_form[tokens], self._arrays.checked("form_flags")[tokens]

    def match(self, queries: Queries) -> Matches:
        arrays, ends = self._arrays, queries.ends
        tokens, first_form = arrays["tokens"], arrays["first_form"]
        words = self._own_numbers(queries.words)[queries.tokens]
        possible = may_occur(words, ends, arrays["bigrams"])
        sorted_text = tokens, self._bits, arrays["suffixes"], first_form, arrays["first_rank"], arrays["signposts"]
        with self._reading():
            lows, highs = find_ranges(possible, words, ends, *sorted_text).T
        matches = Matches(lows, highs - lows, {})
        for query in queries.long:
            if lows[query] < highs[query]:
                positions = arrays["suffixes"][lows[query] : highs[query]].copy()
                phrase = words[ends[query] - 1 - queries.lengths[query] : ends[query] - 1]
                kept = keep_matches(len(positions) * len(phrase), phrase, positions, tokens, self._bits, first_form)
                matches.counts[query], matches.long[query] = kept, positions[:kept]
        return matches

    def snippets(self, matches: Matches, query: np.ndarray, nth: np.ndarray, lengths: np.ndarray) -> list[Snippet]:
        """The sentence around the nth match of each query. Queries are in order."""
        with self._reading():
            starts = self._arrays["suffixes"][matches.lows[query] + nth]
            for long, positions in matches.long.items():
                picks = slice(*np.searchsorted(query, [long, long + 1]))
                starts[picks] = positions[nth[picks]]
            ends = starts + lengths[query]
            sentences_around(self._arrays["tokens"], self._bits, starts, ends)
            return self._quote(starts, ends)

    def quotes(self, sentences: np.ndarray) -> list[Snippet]:
        starts = self._arrays["sentence_starts"]
        with self._reading():
            quotes = self._quote(starts[sentences], starts[sentences + 1] - 1)
        self._arrays.release()
        return quotes

    def _own_numbers(self, words: np.ndarray) -> np.ndarray:
        """The index's word numbers as this shard's; 0 for a word that it lacks."""
        shared = self._words["shared"]
        at = np.minimum(shared.searchsorted(words), len(shared) - 1)
        own = self._words["own"][at] * (shared[at] == words)
        if own.view(np.uint32).max() >= len(shared):
            raise damaged(self._words.path, "has changed")
        return own

    def _quote(self, starts: np.ndarray, ends: np.ndarray) -> list[Snippet]:
        arrays = self._arrays
        texts = split_lines(
            spell(arrays["tokens"], self._bits, starts, ends, arrays["form_text"], arrays["form_offsets"])
        )
        sources, source = np.unique(np.searchsorted(arrays["text_ends"], starts, side="right"), return_inverse=True)
        numbers = (2 * sources[:, None] + (0, 1)).ravel()
        labels = np.array(split_lines(pick_lines(numbers, arrays["label_text"], arrays["label_offsets"])), object)
        fields = zip(map(str.lstrip, texts), labels[2 * source].tolist(), labels[2 * source + 1].tolist(), strict=True)
        return list(map(tuple.__new__, repeat(Snippet), fields))  # type: ignore[arg-type]  # thrice as fast as Snippet()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (IndexError, ValueError) as error:
            raise damaged(self._arrays.path, "has changed") from error
