"""Evidence in a session: kept stage by stage, so that an interrupted run goes on, and loaded without its text."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from webmine.errors import WebmineError
from webmine.evidence import Evidence, Text
from webmine.evidence.evidence import STAGES
from webmine.language import Language
from webmine.session import arrays
from webmine.session.file import Session

Origin = Literal["mine", "crawl"]


class StoredEvidence:
    """The Evidence that a `mine` or a `crawl` left, and the quotes that have been fetched for it."""

    def __init__(self, session: Session, origin: Origin) -> None:
        self.session, self.origin = session, origin
        self._state = session.setting(f"{origin} evidence", {"stages": []})

    @classmethod
    def best(cls, session: Session) -> "StoredEvidence | None":
        """A whole text says more than a crawl's sample of it."""
        return next((stored for stored in (cls(session, "mine"), cls(session, "crawl")) if stored.finished), None)

    @property
    def finished(self) -> bool:
        return self._state["stages"][-1:] == [[*STAGES][-1]]

    @property
    def source(self) -> str:
        return self._state["source"]

    @property
    def fingerprint(self) -> str:
        return self._state["fingerprint"]

    @property
    def language(self) -> Language:
        return Language(self._state["language"])

    def begin(self, source: str, fingerprint: str, language: Language) -> None:
        """Drop what was read from another text, or with other templates."""
        state = {"source": source, "fingerprint": fingerprint, "language": language.definition}
        with self.session.db.atomic():
            if any(self._state.get(name) != state[name] for name in ("fingerprint", "language")):
                arrays.forget(self.session, self.origin)
                self._state = {"stages": []}
            self._remember(**state)

    def keep(self, stage: str, compute: Callable[[], Any]) -> Any:
        """For `read_evidence`: a stage's stored result, or else a new one, stored whole or not at all."""
        if stage in self._state["stages"]:
            return arrays.load(self.session, f"{self.origin}/{stage}", STAGES[stage])
        value = compute()
        with self.session.db.atomic():
            arrays.save(self.session, f"{self.origin}/{stage}", value)
            self._remember(stages=[*self._state["stages"], stage])
        return value

    def load(self) -> Evidence:
        stages = (arrays.load(self.session, f"{self.origin}/{stage}", kind) for stage, kind in [*STAGES.items()][1:])
        return Evidence(self.language, *stages)

    def quote_ids(self, sentences: np.ndarray, text: Text | None) -> np.ndarray:
        """The ids of distinct sentences, in order, as stored quotes. With no text, those not yet stored have -1."""
        name, ids = f"{self.origin}/quoted", np.full(len(sentences), -1)
        known = arrays.load(self.session, name, np.ndarray) if self._state.get("quoted") else np.zeros((2, 0), np.int64)
        _, ours, theirs = np.intersect1d(sentences, known[0], assume_unique=True, return_indices=True)
        ids[ours] = known[1, theirs]
        if text is not None and len(new := np.flatnonzero(ids < 0)):
            with self.session.db.atomic():
                ids[new] = self.session.add_quotes(text.quotes(sentences[new]))
                arrays.forget(self.session, name)
                arrays.save(self.session, name, np.c_[known, [sentences[new], ids[new]]])
                self._remember(quoted=True)
        return ids

    def _remember(self, **changes: Any) -> None:
        self._state = self._state | changes
        self.session.set(f"{self.origin} evidence", self._state)


def load_evidence(session: Session) -> Evidence:
    return finished_evidence(session).load()


def finished_evidence(session: Session) -> StoredEvidence:
    if stored := StoredEvidence.best(session):
        return stored
    raise WebmineError(f"{session.path} holds no evidence yet. Run `webmine mine` or `webmine crawl` to its end first.")
