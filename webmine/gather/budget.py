"""What a run may spend."""

from dataclasses import astuple, dataclass, fields
from math import inf

from webmine.errors import WebmineError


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
