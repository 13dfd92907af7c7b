"""One numbering of words for all shards. It only grows, so adding shards leaves the old ones as they are."""

from pathlib import Path

import numpy as np

from webmine.corpus.arrays import Arrays, write_arrays
from webmine.text.lexicon import Lexicon, lines

_LEXICON_ARRAYS = ("text", "offsets", "keys", "slots")


class Vocabulary:
    def __init__(self, stored: Arrays | None = None) -> None:
        self.lexicon, self.counts = Lexicon(), np.zeros(1, np.int64)
        if stored:
            self.counts = stored["counts"]
            self.lexicon = Lexicon(**{name: stored[name] for name in _LEXICON_ARRAYS}, size=len(self.counts))

    def merge(self, words: bytes, counts: np.ndarray, target: Path) -> int:
        """Take in a shard's words, and write how its numbers and ours correspond. Returns that file's checksum."""
        ids = self.lexicon.add(*lines(words))
        self.counts = np.pad(self.counts, (0, self.lexicon.size - len(self.counts)))
        self.counts[ids] += counts
        order = np.argsort(ids).astype(np.int32)
        return write_arrays(target, {"shared": ids[order], "own": order})

    def write(self, target: Path) -> int:
        lexicon = self.lexicon.trimmed()
        return write_arrays(
            target, {name: getattr(lexicon, name) for name in _LEXICON_ARRAYS} | {"counts": self.counts}
        )
