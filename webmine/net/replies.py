"""What a request gives: a reply, or a failure with a short cause that holds no URL and no secret."""

from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from time import time
from typing import Any, NamedTuple

import orjson

from webmine.errors import WebmineError

RATE_LIMITED = "rate limit reached"
BUDGET_SPENT = "request budget spent"


class RequestFailed(WebmineError):
    """A request that gave nothing usable. Asking again later may work."""


class Retry(RequestFailed):
    """A failure that may pass within seconds, so the client tries again."""


class Throttled(Retry):
    """The service asks for a pause, which every request to it then observes."""

    def __init__(self, cause: str = RATE_LIMITED) -> None:
        super().__init__(cause)


class Rejected(RequestFailed):
    """The same request will always fail."""


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]  # names ignore case
    body: bytes
    url: str  # where the reply came from, after any redirects; it may hold secrets
    media_type: str
    charset: str | None

    def checked(self) -> "Reply":
        """This reply, if its status is a success."""
        if self.status == 429:
            raise Throttled
        if self.status == 408 or self.status >= 500:
            raise Retry(f"server error (HTTP {self.status})")
        if self.status >= 300:
            raise Rejected(f"{'redirected' if self.status < 400 else 'rejected'} (HTTP {self.status})")
        return self

    def json(self) -> Any:
        """The body as JSON, whatever the status; None if it is anything else."""
        try:
            return orjson.loads(self.body)
        except orjson.JSONDecodeError:
            return None

    @property
    def retry_after(self) -> float | None:
        """The pause that the service asks for, given in seconds or as a date."""
        value = self.headers.get("Retry-After", "").strip()
        if value.replace(".", "", 1).isdecimal():
            return float(value)
        date = parsedate_tz(value)
        return max(0.0, mktime_tz(date) - time()) if date and date[0] < 10_000 else None
