"""What a run may spend."""

from dataclasses import astuple, dataclass, fields
from math import ceil, inf

from webmine.errors import WebmineError
from webmine.sources.base import Capabilities, Source

LEAST_EFFORT, MOST_EFFORT = 12, 200  # queries for one visit
OWN_SEEDS = 12  # for a crawl that is given none


@dataclass(frozen=True)
class Budget:
    """Limits, or None for none. Time counts from the start of this run; the others are the session's totals."""

    queries: int | None = None
    requests: int | None = None  # retries and further pages included
    seconds: float | None = None
    megabytes: float | None = None  # the size of the session file

    def __post_init__(self) -> None:
        for field, value in zip(fields(self), astuple(self), strict=True):
            if value is not None and not 0 <= value < inf:
                raise WebmineError(f"A budget of {field.name} must be a number from 0 up, not {value}.")

    def check_for(self, source: Source) -> None:
        if source.capabilities.paid and self.requests is None and self.queries is None:
            raise WebmineError(f"Each request to {source.name} costs money: set --max-requests or --max-queries.")

    def effort(self, seeds: int, capabilities: Capabilities) -> int:
        """The queries that one visit may take: fewer if the budget would not otherwise reach every seed."""
        affordable = min(_or_inf(self.queries), _or_inf(self.requests) / requests_per_query(capabilities))
        return int(max(LEAST_EFFORT, min(MOST_EFFORT, affordable / max(seeds, 1))))


def requests_per_query(capabilities: Capabilities) -> float:
    """For a query with all the snippets that the source gives, if nothing fails."""
    return (
        ceil(capabilities.snippets / (capabilities.snippets_per_request or capabilities.snippets)) / capabilities.batch
    )


def _or_inf(limit: int | None) -> float:
    return inf if limit is None else limit
