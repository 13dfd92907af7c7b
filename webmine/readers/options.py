"""What users can set on reading, and what they learn of it."""

from collections import Counter
from dataclasses import dataclass, field
from math import inf
from typing import Any

from webmine.errors import WebmineError

POLITE_RATE = 2  # requests a second to one site
FORMATS = ("text", "markdown", "html", "jsonl", "json", "csv", "tsv", "parquet", "wikiextractor", "warc", "pdf", "docx")


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None  # by default, a file's name tells, or else its first bytes
    encoding: str | None = None  # by default, what a web page declares, or else UTF-8
    text_column: str = "text"  # in JSON, "a.b" is the field b inside a
    title_column: str = "title"
    url_column: str = "url"
    follow: bool = False  # crawl the site of each URL
    max_pages: int = 1000  # addresses to fetch from each site
    # As in `SourceOptions`, where None stands for the default.
    rate: float | None = None  # requests a second, unless robots.txt asks for fewer
    timeout: float | None = None
    attempts: int | None = None
    backoff: float | None = None
    contact: str | None = None  # for the User-Agent; WEBMINE_CONTACT by default

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise WebmineError(f"{self.format!r} is not an input format. Use one of: {', '.join(FORMATS)}.")
        if self.max_pages < 1:
            raise WebmineError(f"--max-pages must be at least 1, not {self.max_pages}.")
        if wrong := [name for name, value in self.request_limits.items() if not 0 < value < inf]:
            raise WebmineError(f"--{wrong[0]} must be a number above 0.")
        try:
            b"a".decode(self.encoding or "utf-8", "replace")
        except (LookupError, ValueError):
            raise WebmineError(f"{self.encoding!r} is not an encoding. Try utf-8, cp1252 or utf-16.") from None

    @property
    def request_limits(self) -> dict[str, Any]:
        limits = {name: getattr(self, name) for name in ("rate", "timeout", "attempts", "backoff")}
        return {"rate": POLITE_RATE} | {name: value for name, value in limits.items() if value is not None}


@dataclass
class ReadReport:
    """What was read and what was left out, filled in as reading goes on."""

    files: int = 0
    documents: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    examples: dict[str, str] = field(default_factory=dict)  # the first thing skipped for each reason

    def skip(self, reason: str, name: str, count: int = 1) -> None:
        self.skipped[reason] += count
        self.examples.setdefault(reason, name)

    def notes(self) -> list[str]:
        """A line for each reason to skip something."""
        return [
            f"Skipped {reason}: {count:,} ({'first: ' * (count > 1)}{self.examples[reason]})"
            for reason, count in self.skipped.most_common()
        ]
