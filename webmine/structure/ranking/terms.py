"""The part of a session's Evidence that says how terms are used, which loads much faster than all of it."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from webmine.errors import WebmineError
from webmine.evidence import windows as w
from webmine.evidence.inventory import Inventory
from webmine.evidence.links import CHANNELS, DIRECT, INDIRECT
from webmine.evidence.sparse import unit_rows
from webmine.session import Session, arrays
from webmine.session.array_rows import StoredArray, StoredMatrix
from webmine.session.evidence import finished_evidence
from webmine.text import join_tokens, phrase_key

_BLOCK = 2_048
Channel = str | tuple[str, str]  # of `Links`


class Terms:
    """Of the large arrays, only the rows that are asked for are read from the open session."""

    def __init__(self, session: Session) -> None:
        self.session, self.stored = session, finished_evidence(session)
        self.language, origin = self.stored.language, self.stored.origin
        self.inventory: Inventory = arrays.load(session, f"{origin}/inventory", Inventory)
        self.usage = StoredArray(session, f"{origin}/reading/usage")
        self.seen = np.concatenate([block[:, w.SEEN].copy() for block in _blocks(self.usage, len(self.usage))])
        self.syntax, self.topic, self._topic_basis, self._topic_contexts = (
            StoredArray(session, f"{origin}/likeness/{name}")
            for name in ("syntax/vectors", "topic/vectors", "topic/basis", "topic/contexts")
        )
        self.ties, self.syntax_words, self.topic_words = (
            StoredMatrix(session, f"{origin}/{name}")
            for name in ("links/ties", "reading/syntax/weights", "reading/topic/weights")
        )

    def equivalence(self, term: int) -> np.ndarray:
        """Each term's chance of being equivalent to this one."""
        name = f"{self.stored.origin}/equivalence"
        if not self.session.db.execute("SELECT 1 FROM arrays WHERE name = ?", [name]).fetchone():
            raise WebmineError(f"{self.session.path} is unfinished. Run `webmine {self.stored.origin}` on it again.")
        return StoredMatrix(self.session, name)[np.array([term])].toarray()[0]

    def topic_of(self, lemmas: np.ndarray) -> np.ndarray:
        """A unit vector in the space of topics for a context of these words, or zeros."""
        words = self._topic_basis[np.flatnonzero(np.isin(self._topic_contexts[:], lemmas))].astype(np.float32)
        return unit_rows(unit_rows(words).sum(axis=0, keepdims=True))[0]

    def spelling(self, tokens: Sequence[str]) -> str:
        """A phrase in its usual case. The session has that only for phrases with a verdict, and not for inflections."""
        vocabulary = self.inventory.vocabulary
        query = "SELECT text FROM phrases WHERE key = ? AND count > 0"
        stored = self.session.db.execute(query, [join_tokens(tokens)]).fetchone()
        return stored[0] if stored else join_tokens([vocabulary.spelling(n, 0.8) for n in vocabulary.translate(tokens)])

    def find(self, phrase: str) -> int | None:
        """The term of a phrase that the text has, in whatever case or inflection."""
        term = int(self.inventory.find([phrase_key(phrase)])[0])
        return term if term >= 0 and self.seen[term] > 0 else None


def channel_of(ties: csr_array, channel: Channel) -> csr_array:
    """Rows of `Terms.ties` in one channel, with a column for each term."""
    partners, channels = np.divmod(ties.indices, CHANNELS)
    kept = np.flatnonzero(channels == (*DIRECT, *INDIRECT).index(channel))
    parts = ties.data[kept], partners[kept], np.searchsorted(kept, ties.indptr)
    return csr_array(parts, (ties.shape[0], ties.shape[1] // CHANNELS))


def products(vectors: StoredArray, queries: np.ndarray, most: int) -> np.ndarray:
    """Each of the first `most` vectors times each query, without ever holding them all."""
    columns = queries.astype(np.float32).T
    return np.concatenate([block.astype(np.float32) @ columns for block in _blocks(vectors, most)])


def _blocks(array: StoredArray, most: int) -> Iterator[np.ndarray]:
    return (array[at : min(at + _BLOCK, most)] for at in range(0, max(min(len(array), most), 1), _BLOCK))


def best(scores: np.ndarray, most: int) -> np.ndarray:
    """The positions of the highest scores, highest first."""
    floor = np.partition(scores, -most)[-most] if len(scores) > most else -np.inf
    high = np.flatnonzero(scores >= floor)
    return high[np.argsort(-scores[high], kind="stable")[:most]]
