"""The part of a session's Evidence that says how terms are used, which loads much faster than all of it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from webmine.errors import WebmineError
from webmine.evidence import kinds as k
from webmine.evidence import windows as w
from webmine.evidence.inventory import Inventory
from webmine.evidence.links import CHANNELS, DIRECT
from webmine.evidence.spaces import Space
from webmine.session import Session, arrays
from webmine.session.evidence import finished_evidence
from webmine.text import join_tokens, phrase_key

_BLOCK = 4_096


class Terms:
    """Each array is read from the open session when it is first needed."""

    def __init__(self, session: Session) -> None:
        self.session, self.stored = session, finished_evidence(session)
        self.language = self.stored.language
        self.inventory: Inventory = self.load("inventory", Inventory)
        self.usage: np.ndarray = self.load("reading/usage", np.ndarray)
        self.seen = self.usage[:, w.SEEN].copy()

    def load(self, name: str, kind: Any) -> Any:
        return arrays.load(self.session, f"{self.stored.origin}/{name}", kind)

    @cached_property
    def syntax(self) -> Space:
        return self.load("likeness/syntax", Space)

    @cached_property
    def topic(self) -> Space:
        return self.load("likeness/topic", Space)

    @cached_property
    def ties(self) -> csr_array:
        return self.load("links/ties", csr_array)

    @cached_property
    def syntax_words(self) -> csr_array:
        return self.load("reading/syntax/weights", csr_array)

    @cached_property
    def topic_words(self) -> csr_array:
        return self.load("reading/topic/weights", csr_array)

    @cached_property
    def equivalence(self) -> csr_array:
        name = f"{self.stored.origin}/equivalence"
        if not self.session.db.execute("SELECT 1 FROM arrays WHERE name = ?", [name]).fetchone():
            raise WebmineError(f"{self.session.path} is unfinished. Run `webmine {self.stored.origin}` on it again.")
        return self.load("equivalence", csr_array)

    def tied(self, terms: np.ndarray, channel: str) -> csr_array:
        """A row for each of the terms: its ties to all others in one channel of `Links`."""
        rows = self.ties[terms]
        partners, channels = np.divmod(rows.indices, CHANNELS)
        kept = np.flatnonzero(channels == DIRECT.index(channel))
        parts = rows.data[kept], partners[kept], np.searchsorted(kept, rows.indptr)
        return csr_array(parts, (len(terms), len(self.seen)))

    def habits(self, terms: np.ndarray) -> np.ndarray:
        """Vectors that are alike for terms with the same kinds of word around them."""
        return np.sqrt(self.usage[terms, : 2 * k.KINDS] / (2 * self.seen[terms, None] + 2))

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


def products(vectors: np.ndarray, queries: np.ndarray) -> np.ndarray:
    """Each half-precision vector times each query, without a copy of them all in full precision."""
    columns = queries.astype(np.float32).T
    return np.concatenate(
        [vectors[at : at + _BLOCK].astype(np.float32, copy=False) @ columns for at in range(0, len(vectors), _BLOCK)]
    )


def best(scores: np.ndarray, most: int) -> np.ndarray:
    """The positions of the highest scores, highest first."""
    floor = np.partition(scores, -most)[-most] if len(scores) > most else -np.inf
    high = np.flatnonzero(scores >= floor)
    return high[np.argsort(-scores[high], kind="stable")[:most]]
