"""What users can set on a search service."""

from dataclasses import dataclass, field
from math import inf

from webmine.errors import WebmineError


@dataclass(frozen=True)
class SourceOptions:
    """Settings for a source. None stands for the service's own polite default. A local index ignores them all."""

    rate: float | None = None  # requests a second
    concurrency: int | None = None  # requests under way at once
    batch: int | None = None  # phrases in one request, where the service takes several
    timeout: float | None = None  # seconds for one reply
    attempts: int | None = None  # tries for one request
    backoff: float | None = None  # seconds before the first retry
    max_requests: int | None = None  # the source sends no more than this, retries and pages included
    contact: str | None = None  # for the User-Agent; WEBMINE_CONTACT by default
    key: str | None = field(default=None, repr=False)  # the service's environment variable by default
    # These choose what is searched, so they become part of the source's name.
    text_field: str | None = None
    title_field: str | None = None
    url_field: str | None = None
    index: str | None = None  # infini-gram's
    engines: str | None = None  # SearXNG's, separated by commas

    def __post_init__(self) -> None:
        for name in ("rate", "concurrency", "batch", "timeout", "attempts", "backoff"):
            value = getattr(self, name)
            if value is not None and not 0 < value < inf:
                raise WebmineError(f"{name} must be a number above 0, not {value}")


DEFAULT_OPTIONS = SourceOptions()
