"""What every source of counts and snippets looks like from above."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from webmine.errors import SourceRefused
from webmine.records import Snippet

Outcome = Literal["exact", "estimate", "at_least", "failed"]


class Answer(NamedTuple):
    """What a source said of one phrase. Every snippet holds the phrase within one sentence."""

    outcome: Outcome
    count: int | None  # type: ignore[assignment]  # None if and only if the query failed
    snippets: Sequence[Snippet] = ()
    error: str = ""  # the cause of a failure: short, free of secrets, and the same for failures of one kind
    requests: int = 0  # what the answer cost, retries included; a batch's cost stands on its first answer
    permanent: bool = False  # the failure lies in this phrase, so asking again is useless and there is no outage


class RefusedMidway(SourceRefused):
    """A refusal with an answer for each phrase of the call, so that those already paid for are not lost."""

    def __init__(self, message: str, answers: Sequence[Answer] = ()) -> None:
        super().__init__(message)
        self.answers = answers


@dataclass(frozen=True)
class Capabilities:
    """What a source can do and what it costs."""

    counts: Literal["exact", "estimate", "none"]
    unit: Literal["occurrences", "sentences", "pages"]
    punctuation: bool  # whether punctuation in a phrase is matched
    snippets: int  # the most snippets worth asking for one phrase
    batch: int = 1  # the most phrases worth sending in one call
    concurrency: int = 1  # calls worth having under way at once
    snippets_per_request: int | None = None  # None if one request brings them all
    rate: float | None = None  # requests a second, if paced
    paid: bool = False


class Source(Protocol):
    """Counts and snippets for many phrases at once, one answer a phrase, in order.

    A query that fails is an answer with the outcome `failed`. Only `SourceRefused` is raised. A service may revise
    `fingerprint` and `capabilities` during its first call, and `count([])` is enough for that.
    """

    name: str  # opens the same source again, and holds no secret
    fingerprint: str  # changes when the text behind the source does, where that can be known
    capabilities: Capabilities

    async def count(self, phrases: Sequence[str]) -> Sequence[Answer]: ...

    async def search(self, phrases: Sequence[str], limit: int) -> Sequence[Answer]: ...

    async def close(self) -> None: ...
